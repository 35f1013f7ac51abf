//! How a call into a plugin fails.

use std::time::Duration;

use diorama_tree::Fault;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The plugin itself says that the program or the request is at fault.
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("stopped after running for {} seconds; look for a loop that never ends", .0.as_secs())]
    Timeout(Duration),
    #[error("stopped for using more than {} MiB of memory; look for a list or text that grows without end", .0 >> 20)]
    Memory(usize),
    #[error("the plugin crashed ({0}); a value may be too large or nested too deeply")]
    Trap(String),
    #[error("the plugin `{name}` cannot be loaded: {cause}")]
    Load { name: String, cause: String },
}

impl Error {
    /// The failure as a program's author, or an error node, is told of it.
    pub fn into_fault(self) -> Fault {
        match self {
            Self::Fault(fault) => fault,
            other => Fault::new(other.to_string()),
        }
    }
}

impl From<wasmtime::Error> for Error {
    fn from(error: wasmtime::Error) -> Self {
        match error.downcast_ref::<Self>() {
            Some(limit) => limit.clone(),
            None => Self::Trap(error.root_cause().to_string()),
        }
    }
}
