//! Downloads from the Hugging Face hub: resumable, and checked against a hash.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use ureq::config::ConfigBuilder;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Body, RequestBuilder};

use crate::contents::Contents;
use crate::error::{At, Error};
use crate::{Monitor, Progress, catalogue, import};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(300);

/// How long one request may stream. The download then asks for the rest, so only a stall fails.
const BODY_TIMEOUT: Duration = Duration::from_secs(60);

const BUFFER_BYTES: usize = 1 << 20;

/// The files of a model at one commit.
#[derive(Clone, Deserialize)]
pub struct Listing {
    pub repository: String,
    pub revision: String,
    pub files: Vec<RemoteFile>,
}

#[derive(Clone, Deserialize)]
pub struct RemoteFile {
    pub name: String,
    pub size: Option<u64>,
    /// In hex: the SHA-256 of the content or, for a small file, its git blob id.
    pub hash: String,
}

/// What every HTTP client of ours starts from: the system's certificates, and a time to connect in.
pub fn http_config() -> ConfigBuilder<AgentScope> {
    Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .root_certs(RootCerts::PlatformVerifier)
                .build(),
        )
        .user_agent(concat!("diorama/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
}

pub struct Hub {
    endpoint: String,
    token: Option<String>,
    agent: Agent,
}

impl Hub {
    /// The hub that `HF_ENDPOINT` names, or the public one, with the token in `HF_TOKEN`.
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let endpoint = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        Self::new(&endpoint, variable("HF_TOKEN"))
    }

    pub fn new(endpoint: &str, token: Option<String>) -> Self {
        let config = http_config()
            .timeout_recv_response(Some(RESPONSE_TIMEOUT))
            .timeout_recv_body(Some(BODY_TIMEOUT));
        Self {
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token,
            agent: config.build().into(),
        }
    }

    /// Downloads what an import needs into a folder under `parent`. Returns that and the commit.
    pub fn fetch(
        &self,
        repository: &str,
        revision: Option<&str>,
        parent: &Path,
        monitor: &dyn Monitor,
    ) -> Result<(PathBuf, String), Error> {
        let listing = match catalogue::pinned(repository, revision) {
            Some(listing) => listing.clone(),
            None => self.list(repository, revision.unwrap_or("main"))?,
        };
        // A branch may move between two tries, and the files of two commits must not mix.
        let folder = parent.join(hex::encode(&Sha256::digest(&listing.revision)[..8]));
        fs::create_dir_all(&folder).at(&folder)?;
        for file in &listing.files {
            if file.name.ends_with(".safetensors") {
                import::check(&folder)?;
            }
            self.download(&listing, file, &folder, monitor)?;
        }
        Ok((folder, listing.revision))
    }

    /// Resolves a branch, tag or commit, and lists the files that an import needs.
    fn list(&self, repository: &str, revision: &str) -> Result<Listing, Error> {
        #[derive(Deserialize)]
        struct Info {
            sha: String,
            siblings: Vec<Sibling>,
        }
        #[derive(Deserialize)]
        struct Sibling {
            rfilename: String,
        }
        let what = format!("{repository}@{revision}");
        let url = format!(
            "{}/api/models/{repository}/revision/{}",
            self.endpoint,
            revision.replace('/', "%2F")
        );
        let mut response = self.send(self.agent.get(url), &what)?;
        let info: Info = response
            .body_mut()
            .read_json()
            .map_err(|error| self.failure(error, &what))?;
        let mut listing = Listing {
            repository: repository.to_owned(),
            revision: info.sha,
            files: Vec::new(),
        };
        let names: Vec<_> = info.siblings.into_iter().map(|it| it.rfilename).collect();
        for name in Contents::among(&names).files {
            listing.files.push(self.describe(&listing, name)?);
        }
        Ok(listing)
    }

    /// The hub gives a file's hash before it redirects to where the content is.
    fn describe(&self, listing: &Listing, name: String) -> Result<RemoteFile, Error> {
        let request = self
            .agent
            .head(self.url(listing, &name))
            .config()
            .max_redirects(0)
            .build();
        let response = self.send(request, &name)?;
        let header = |name| response.headers().get(name)?.to_str().ok();
        let hash = header("x-linked-etag")
            .or(header("etag"))
            .unwrap_or_default();
        let direct_size = header("content-length").filter(|_| response.status().is_success());
        Ok(RemoteFile {
            hash: hash.trim_start_matches("W/").trim_matches('"').to_owned(),
            size: header("x-linked-size")
                .or(direct_size)
                .and_then(|size| size.parse().ok()),
            name,
        })
    }

    /// Downloads a file into `folder`, where it appears under its own name only once it is checked.
    pub(crate) fn download(
        &self,
        listing: &Listing,
        file: &RemoteFile,
        folder: &Path,
        monitor: &dyn Monitor,
    ) -> Result<(), Error> {
        let (whole, partial) = (
            folder.join(&file.name),
            folder.join(format!("{}.part", file.name)),
        );
        if whole.exists() {
            return Ok(());
        }
        let parent = whole.parent().unwrap_or(folder);
        fs::create_dir_all(parent).at(parent)?;
        let output = File::options()
            .append(true)
            .create(true)
            .open(&partial)
            .at(&partial)?;
        let length = || output.metadata().map(|it| it.len()).at(&partial);
        if file.size.is_none() {
            output.set_len(0).at(&partial)?;
        }
        while file
            .size
            .is_none_or(|size| length().is_ok_and(|length| length < size))
        {
            let before = length()?;
            match self.append(listing, file, &output, &partial, monitor) {
                Ok(()) => break,
                Err(Error::Interrupted { .. }) if length()? > before => {}
                Err(error) => return Err(error),
            }
        }
        monitor.proceed(Progress::stage(format!("Checking {}", file.name)))?;
        let digest = match file.hash.len() {
            40 => digest(
                Sha1::new_with_prefix(format!("blob {}\0", length()?)),
                &partial,
            )?,
            _ => digest(Sha256::new(), &partial)?,
        };
        if digest != file.hash {
            fs::remove_file(&partial).at(&partial)?;
            return Err(Error::Corrupt(file.name.clone()));
        }
        output.sync_all().at(&partial)?;
        fs::rename(&partial, &whole).at(&whole)
    }

    /// Asks for what `output` still lacks, and writes as much of it as comes.
    fn append(
        &self,
        listing: &Listing,
        file: &RemoteFile,
        mut output: &File,
        path: &Path,
        monitor: &dyn Monitor,
    ) -> Result<(), Error> {
        let mut done = output.metadata().at(path)?.len();
        let mut request = self.agent.get(self.url(listing, &file.name));
        if done > 0 {
            request = request.header("Range", format!("bytes={done}-"));
        }
        let response = self.send(request, &file.name)?;
        if done > 0 && response.status() != 206 {
            output.set_len(0).at(path)?;
            done = 0;
        }
        let mut body = response.into_body().into_reader();
        let mut buffer = vec![0; BUFFER_BYTES];
        let interrupted = |cause: String| Error::Interrupted {
            file: file.name.clone(),
            cause,
        };
        loop {
            monitor.proceed(Progress {
                stage: format!("Downloading {}", file.name),
                done,
                total: file.size.unwrap_or(0),
                counts_bytes: true,
            })?;
            match body
                .read(&mut buffer)
                .map_err(|error| interrupted(error.to_string()))?
            {
                0 if file.size.is_some_and(|size| done < size) => {
                    return Err(interrupted("it ended early".to_owned()));
                }
                0 => return Ok(()),
                count => {
                    output.write_all(&buffer[..count]).at(path)?;
                    done += count as u64;
                }
            }
        }
    }

    fn url(&self, listing: &Listing, file: &str) -> String {
        format!(
            "{}/{}/resolve/{}/{file}",
            self.endpoint, listing.repository, listing.revision
        )
    }

    fn send(
        &self,
        mut request: RequestBuilder<ureq::typestate::WithoutBody>,
        what: &str,
    ) -> Result<Response<Body>, Error> {
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        request.call().map_err(|error| self.failure(error, what))
    }

    fn failure(&self, error: ureq::Error, what: &str) -> Error {
        match error {
            ureq::Error::StatusCode(status @ (429 | 500..)) => Error::HubDown(status),
            ureq::Error::StatusCode(status) => Error::Refused {
                what: what.to_owned(),
                status,
            },
            other => Error::Unreachable {
                host: self.endpoint.clone(),
                cause: other.to_string(),
            },
        }
    }
}

/// The hash of a file, in hex.
pub(crate) fn digest(mut hasher: impl Digest, path: &Path) -> Result<String, Error> {
    let mut file = File::open(path).at(path)?;
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        match file.read(&mut buffer).at(path)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
