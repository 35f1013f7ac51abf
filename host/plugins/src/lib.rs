//! The configured plugins: installing them, their load order, and what they contribute.
//!
//! Nothing is registered anywhere. Tools, widgets, commands, hooks and timers are read from the
//! plugins that are mounted at that moment, so they go when their plugin does.

mod config;
mod contributions;
mod dev;
mod hooks;
mod install;
mod mount;
mod mounted;
mod oci;
mod row;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_grants::Ledger;
use diorama_runtime::{Graphs, Line, Runtime};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

pub use self::config::{Config, Layers, syntax_error};
pub use self::contributions::{Active, Command};
pub use self::dev::Dev;
pub use self::hooks::Event;
pub use self::install::Added;
pub use self::mounted::{Entry, Mounted, State};
pub use self::row::{Component, Row};
pub use self::watch::Watcher;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Plugin(#[from] diorama_runtime::Error),
    #[error(transparent)]
    Grants(#[from] diorama_grants::Error),
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("{} cannot be changed until this is mended: {cause}", path.display())]
    BadConfig { path: PathBuf, cause: String },
    #[error(
        "`{0}` cannot name a plugin; a name has lower-case letters, digits, `-` and `_`, and starts with a letter or a digit"
    )]
    BadName(String),
    #[error("`{0}` is built in; to replace it, say so with `--as {0}`")]
    BuiltIn(String),
    #[error("there is no plugin `{0}`; `diorama plugin list` shows them")]
    Unknown(String),
    #[error("`{name}` was not added by you: its row is from {origin}")]
    NotAdded { name: String, origin: String },
    #[error("`{0}` is neither a file nor a reference such as ghcr.io/owner/name:1.0")]
    BadSource(String),
    #[error("cannot fetch {reference}: {cause}")]
    Registry { reference: String, cause: String },
    #[error("`diorama plugin dev` is already running for `{0}`")]
    AlreadyInDev(String),
    #[error("changes to plugins cannot be followed: {0}")]
    Watch(#[from] notify::Error),
    #[error("the plugin `{plugin}` refused this: {why}")]
    Refused { plugin: String, why: String },
    #[error(
        "nothing was done, since {cause}. It checks each {event}; `diorama plugin disable {plugin}` goes on without it"
    )]
    HookFailed {
        plugin: String,
        event: &'static str,
        cause: String,
    },
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

/// Hears what outside plugins say, by their name, and what is wrong with the configuration.
pub type Listener = Arc<dyn Fn(&str, &Line) + Send + Sync>;

pub struct Plugins {
    /// The data folder.
    folder: PathBuf,
    layers: Layers,
    pub runtime: Arc<Runtime>,
    listener: Listener,
    mounted: Mutex<Option<Arc<Mounted>>>,
    /// Mounts take turns, so that an older one never replaces a newer.
    mounting: Mutex<()>,
}

impl Plugins {
    pub fn new(
        data: &Path,
        cache: &Path,
        layers: Layers,
        graphs: Arc<dyn Graphs>,
        listener: Listener,
    ) -> Result<Self, Error> {
        let mut guarded = vec![data.to_owned(), cache.to_owned()];
        // Through a patch, a plugin could have another loaded.
        guarded.extend(
            layers
                .patches
                .iter()
                .map(PathBuf::from)
                .filter(|it| it.is_file()),
        );
        let ledger = Arc::new(Ledger::new(data.join("grants.db"), guarded));
        Ok(Self {
            runtime: Runtime::new(cache.join("components"), ledger, graphs)?,
            folder: data.to_owned(),
            mounted: Mutex::default(),
            mounting: Mutex::default(),
            layers,
            listener,
        })
    }

    pub fn ledger(&self) -> &Ledger {
        &self.runtime.ledger
    }

    pub fn config(&self) -> Config {
        Config::read(&self.folder, &self.layers)
    }

    /// The plugins as they were last mounted. Hold it for one event, and no longer.
    pub fn mounted(&self) -> Arc<Mounted> {
        let current = self.mounted.lock().clone();
        current.unwrap_or_else(|| self.remount())
    }

    /// Reads the configuration again. Plugins that it leaves as they were keep running.
    pub fn remount(&self) -> Arc<Mounted> {
        let _turn = self.mounting.lock();
        let last = self.mounted.lock().clone();
        let mounted = Arc::new(self.mount(self.config(), last.as_deref()));
        *self.mounted.lock() = Some(Arc::clone(&mounted));
        mounted
    }

    /// Where a version of an installed plugin is kept.
    fn stored(&self, name: &str, hash: &str) -> PathBuf {
        self.folder
            .join("plugins")
            .join(name)
            .join(format!("{hash}.wasm"))
    }
}

impl Drop for Plugins {
    fn drop(&mut self) {
        self.ledger().end_run();
    }
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn is_hash(text: &str) -> bool {
    text.len() == 64
        && text
            .bytes()
            .all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
}

pub fn check_name(name: &str) -> Result<(), Error> {
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    match name.starts_with(is_plain) && name.chars().all(|it| is_plain(it) || "-_".contains(it)) {
        true => Ok(()),
        false => Err(Error::BadName(name.to_owned())),
    }
}
