//! What plugins may reach: grants, the checks against them, and the log of each use and refusal.

mod address;
mod audit;
mod authority;
mod grant;
mod ledger;
pub mod secret;
mod storage;
mod thing;

use std::path::PathBuf;

pub use address::Range;
pub use audit::Entry;
pub use authority::{Authority, Credential, Holder, Refusal};
pub use grant::{End, Grant};
pub use ledger::Ledger;
pub use thing::{Origin, Thing};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file of grants cannot be used: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error(
        "`{0}` is no scheme, host and port; write one such as https://example.com or http://localhost:8080"
    )]
    BadOrigin(String),
    #[error("that cannot be granted: {0}")]
    Ungrantable(String),
    #[error(
        "the system keyring cannot be used ({0}); a secret can also be an environment variable"
    )]
    Keyring(String),
    #[error(
        "the secret {0} is neither in the environment nor in the keyring; `diorama secret set {0}` stores it"
    )]
    NoSecret(String),
    #[error("the plugin's storage is limited to {} MiB", .0 >> 20)]
    StorageFull(usize),
}
