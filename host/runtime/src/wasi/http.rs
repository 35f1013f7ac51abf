//! Sends a guest's HTTP requests. Each hop is checked, goes to the very addresses that were
//! checked, and gets the secrets for its own origin.

use std::net::SocketAddr;
use std::sync::Arc;

use bytes::Bytes;
use diorama_grants::{Authority, Credential, Origin, Refusal};
use http::header::{ACCEPT_ENCODING, AUTHORIZATION, CONTENT_LENGTH, COOKIE, HOST, LOCATION};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, Limited, StreamBody};
use url::Url;
use wasmtime_wasi_http::{
    Error, RequestOptions, WasiBody, WasiHttpCtxView, WasiHttpHooks, WasiHttpView,
};

use super::mask::Mask;
use crate::sandbox::Sandbox;

const MAX_REDIRECTS: usize = 10;

type Done = Box<dyn Future<Output = Result<(), Error>> + Send>;

#[derive(Clone)]
pub struct Network {
    authority: Arc<Authority>,
    max_body: usize,
    /// Bodies are read whole, so only so many requests are under way at once.
    turns: Arc<tokio::sync::Semaphore>,
}

impl WasiHttpView for Sandbox {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView {
            ctx: &mut self.http.0,
            hooks: &mut self.http.1,
            table: &mut self.table,
        }
    }
}

impl WasiHttpHooks for Network {
    fn send_request(
        &mut self,
        request: Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Done,
    ) -> Box<dyn Future<Output = Result<(Response<WasiBody>, Done), Error>> + Send> {
        let network = self.clone();
        Box::new(async move {
            Ok((
                network.send(request).await?,
                Box::new(async { Ok(()) }) as Done,
            ))
        })
    }
}

fn denied(_: Refusal) -> Error {
    Error::HttpRequestDenied
}

fn failed(error: reqwest::Error) -> Error {
    // A redirect's address may hold a secret.
    let error = error.without_url();
    let cause =
        std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source()).last();
    Error::InternalError(cause.map(ToString::to_string))
}

impl Network {
    const AT_ONCE: usize = 8;

    pub fn new(authority: Arc<Authority>, max_body: usize) -> Self {
        Self {
            authority,
            max_body,
            turns: Arc::new(tokio::sync::Semaphore::new(Self::AT_ONCE)),
        }
    }

    /// Follows redirects of GET and HEAD. Any other comes back to the guest.
    async fn send(self, request: Request<WasiBody>) -> Result<Response<WasiBody>, Error> {
        let _turn = self.turns.acquire().await;
        let (
            http::request::Parts {
                method,
                uri,
                mut headers,
                ..
            },
            body,
        ) = request.into_parts();
        let mut url = Url::parse(&uri.to_string()).map_err(|_| Error::HttpRequestUriInvalid)?;
        let mut body = Limited::new(body, self.max_body)
            .collect()
            .await
            .map_err(|_| Error::HttpRequestBodySize(None))?
            .to_bytes();
        let mut mask = Mask::default();
        headers.remove(HOST);
        for _ in 0..=MAX_REDIRECTS {
            let response = self
                .hop(
                    &method,
                    &url,
                    headers.clone(),
                    std::mem::take(&mut body),
                    &mut mask,
                )
                .await?;
            let follows =
                [Method::GET, Method::HEAD].contains(&method) && response.status().is_redirection();
            let Some(location) = response.headers().get(LOCATION).filter(|_| follows) else {
                return Ok(masked(response, mask));
            };
            // A server may repeat a secret in the address that it sends us to.
            let mut location = location.as_bytes().to_vec();
            mask.hide(&mut location);
            let next = url
                .join(&String::from_utf8_lossy(&location))
                .map_err(|_| Error::HttpRequestUriInvalid)?;
            if next.origin() != url.origin() {
                headers.remove(AUTHORIZATION);
                headers.remove(COOKIE);
            }
            headers.remove(CONTENT_LENGTH);
            url = next;
        }
        Err(Error::LoopDetected)
    }

    async fn hop(
        &self,
        method: &Method,
        url: &Url,
        mut headers: HeaderMap,
        body: Bytes,
        mask: &mut Mask,
    ) -> Result<reqwest::Response, Error> {
        let origin = Origin::of(url).ok_or(Error::HttpRequestUriInvalid)?;
        let asked = format!("{method} {origin}{}", url.path());
        if method == Method::CONNECT || method == Method::TRACE {
            return Err(denied(
                self.authority
                    .forbid(&asked, "that method makes a tunnel or an echo"),
            ));
        }
        self.authority.origin(&asked, &origin).map_err(denied)?;
        let (authority, target, what) = (Arc::clone(&self.authority), url.clone(), asked.clone());
        let checked = tokio::task::spawn_blocking(
            move || -> Result<(Vec<SocketAddr>, Vec<Credential>), Error> {
                let addresses = target
                    .socket_addrs(|| None)
                    .map_err(|_| Error::DestinationNotFound)?;
                addresses
                    .iter()
                    .try_for_each(|it| authority.address(&what, it.ip()))
                    .map_err(denied)?;
                Ok((
                    addresses,
                    authority.credentials(&what, &origin).map_err(denied)?,
                ))
            },
        );
        let (addresses, credentials) = checked.await.map_err(|_| Error::InternalError(None))??;
        for Credential { header, secret } in credentials {
            let value = if header.is_some() {
                secret.clone()
            } else {
                format!("Bearer {secret}")
            };
            let (Ok(name), Ok(value)) = (
                header.map_or(Ok(AUTHORIZATION), HeaderName::try_from),
                HeaderValue::try_from(value),
            ) else {
                return Err(denied(self.authority.forbid(
                    &asked,
                    "its secret, or the name of its header, does not fit into a header",
                )));
            };
            headers.insert(name, value);
            mask.secrets.push(secret.into_bytes());
        }
        if !mask.secrets.is_empty() {
            // A secret could not be found in a compressed reply, or in a part of one.
            headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
            headers.remove(http::header::RANGE);
        }
        self.authority.uses(&asked).map_err(denied)?;
        let mut client = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses);
        if url.scheme() == "http" {
            // Reading the system's certificates takes milliseconds.
            client = client.tls_certs_only([]);
        }
        let request = client
            .build()
            .map_err(failed)?
            .request(method.clone(), url.clone());
        request
            .headers(headers)
            .body(body)
            .send()
            .await
            .map_err(failed)
    }
}

fn masked(response: reqwest::Response, mask: Mask) -> Response<WasiBody> {
    let (status, mut headers) = (response.status(), response.headers().clone());
    for value in headers.values_mut() {
        let mut bytes = value.as_bytes().to_vec();
        mask.hide(&mut bytes);
        *value = HeaderValue::from_bytes(&bytes).unwrap_or(HeaderValue::from_static(""));
    }
    let pieces = futures_util::stream::try_unfold(Some((response, mask)), |open| async move {
        let Some((mut response, mut mask)) = open else {
            return Ok(None);
        };
        let (bytes, open) = match response.chunk().await.map_err(failed)? {
            Some(piece) => (mask.pass(&piece), Some((response, mask))),
            None => (mask.finish(), None),
        };
        Ok(Some((Frame::data(Bytes::from(bytes)), open)))
    });
    let mut reply = Response::new(StreamBody::new(pieces).boxed_unsync());
    (*reply.status_mut(), *reply.headers_mut()) = (status, headers);
    reply
}
