//! Fetches a component from an OCI registry.

use std::time::Duration;

use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};

use crate::Error;

/// What `wkg oci push` calls a component, and what older tools do.
const LAYERS: [&str; 3] = [
    "application/wasm",
    "application/vnd.wasm.content.layer.v1+wasm",
    "application/vnd.module.wasm.content.layer.v1+wasm",
];

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pulled {
    pub bytes: Vec<u8>,
    pub name: String,
    /// With the digest of its manifest.
    pub reference: String,
}

/// The client checks the manifest and the layer against their digests.
pub async fn pull(source: &str) -> Result<Pulled, Error> {
    let text = source.strip_prefix("oci://").unwrap_or(source);
    // A mistyped path must not be looked for in a default registry.
    let reference = text
        .parse::<Reference>()
        .ok()
        .filter(|it| text.starts_with(&format!("{}/", it.registry())));
    let reference = reference.ok_or_else(|| Error::BadSource(source.to_owned()))?;
    let is_local = matches!(
        reference.registry().split(':').next(),
        Some("localhost" | "127.0.0.1")
    );
    let client = Client::new(ClientConfig {
        protocol: if is_local {
            ClientProtocol::Http
        } else {
            ClientProtocol::Https
        },
        connect_timeout: Some(PATIENCE),
        read_timeout: Some(PATIENCE),
        ..ClientConfig::default()
    });
    let failed = |cause: String| Error::Registry {
        reference: source.to_owned(),
        cause,
    };
    let image = client
        .pull(&reference, &RegistryAuth::Anonymous, LAYERS.into())
        .await
        .map_err(|error| {
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            failed(causes.last().map(ToString::to_string).unwrap_or_default())
        })?;
    let [layer] = <[_; 1]>::try_from(image.layers)
        .map_err(|_| failed("it has more than one layer".to_owned()))?;
    Ok(Pulled {
        bytes: layer.data.into(),
        name: reference
            .repository()
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned(),
        reference: reference
            .clone_with_digest(image.digest.unwrap_or_default())
            .whole(),
    })
}
