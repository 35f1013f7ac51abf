//! What can be granted.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::{Error, Range};

/// A scheme, a host and a port, in one spelling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin(String);

impl Origin {
    pub fn of(url: &Url) -> Option<Self> {
        matches!(url.scheme(), "http" | "https").then(|| Self(url.origin().ascii_serialization()))
    }

    /// The range that it lies in, as far as that is known without looking a name up.
    pub(crate) fn evident_range(&self) -> Range {
        match Url::parse(&self.0).ok().as_ref().and_then(Url::host) {
            Some(Host::Ipv4(address)) => Range::of(address.into()),
            Some(Host::Ipv6(address)) => Range::of(address.into()),
            Some(Host::Domain("localhost")) => Range::Loopback,
            _ => Range::Public,
        }
    }

    /// Whether others on the way could read a request.
    pub(crate) fn is_exposed(&self) -> bool {
        self.0.starts_with("http:") && self.evident_range() != Range::Loopback
    }
}

impl FromStr for Origin {
    type Err = Error;

    /// A path is refused: the grant would be wider than it reads.
    fn from_str(text: &str) -> Result<Self, Error> {
        let is_bare =
            |url: &Url| url.path() == "/" && url.query().is_none() && url.username().is_empty();
        let url = Url::parse(text.trim())
            .ok()
            .filter(|url| is_bare(url) && !text.contains('*'));
        url.as_ref()
            .and_then(Self::of)
            .ok_or_else(|| Error::BadOrigin(text.to_owned()))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Thing {
    /// A folder and all below it. Writing includes reading.
    Folder {
        path: PathBuf,
        writes: bool,
    },
    Net(Origin),
    /// Lets granted hosts lie in this range.
    Range(Range),
    /// The host adds it to each request to the origin: as this header, or else as a bearer token.
    Secret {
        name: String,
        origin: Origin,
        header: Option<String>,
    },
}

impl Thing {
    /// The arguments of `diorama plugin grant` that name it.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let words = |words: &[&str]| words.iter().map(|it| it.to_string()).collect();
        match self {
            Self::Folder { path, writes } => words(&[
                if *writes { "--write" } else { "--read" },
                &path.to_string_lossy(),
            ]),
            Self::Net(origin) => words(&["--net", &origin.0]),
            Self::Range(Range::Loopback) => words(&["--loopback"]),
            Self::Range(_) => words(&["--private"]),
            Self::Secret {
                name,
                header: Some(header),
                ..
            } => words(&["--secret", name, "--header", header]),
            Self::Secret { name, .. } => words(&["--secret", name]),
        }
    }
}

impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder {
                path,
                writes: false,
            } => write!(f, "read {}", path.display()),
            Self::Folder { path, .. } => write!(f, "read and write {}", path.display()),
            Self::Net(origin) => write!(f, "reach {origin}"),
            Self::Range(Range::Loopback) => write!(f, "reach granted hosts on this machine"),
            Self::Range(_) => write!(f, "reach granted hosts on a private network"),
            Self::Secret { name, origin, .. } => {
                write!(f, "have the secret {name} sent to {origin}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_has_one_spelling_and_nothing_but_scheme_host_and_port() {
        let read = |text: &str| text.parse::<Origin>().ok().map(|it| it.0);
        assert_eq!(
            read("HTTPS://Example.com:443/"),
            read("https://example.com")
        );
        assert_eq!(read("http://0x7f.1:80").unwrap(), "http://127.0.0.1");
        for wider in [
            "example.com",
            "https://example.com/api",
            "https://*.example.com",
            "ftp://example.com",
        ] {
            assert_eq!(read(wider), None, "{wider}");
        }
    }
}
