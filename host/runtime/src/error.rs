//! How a call into a plugin fails.

use std::time::Duration;

use diorama_tree::Fault;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The plugin itself says that the program or the request is at fault.
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("stopped after running for {} seconds; look for a loop that never ends", .0.as_secs_f32())]
    Timeout(Duration),
    #[error("stopped for using more than {} MiB of memory; look for a list or text that grows without end", .0 >> 20)]
    Memory(usize),
    #[error("stopped, since a grant that it was using has ended")]
    Revoked,
    #[error("the plugin crashed ({0}); a value may be too large or nested too deeply")]
    Trap(String),
    /// A crash or a limit, in a plugin that is not built in.
    #[error("the plugin `{name}` {what}")]
    Stopped { name: String, what: String },
    #[error("the plugin `{name}` cannot be loaded: {cause}")]
    Load { name: String, cause: String },
    /// A plugin is not installed, or cannot run as things stand.
    #[error("{0}")]
    Unavailable(String),
}

impl Error {
    /// The failure as a program's author, or an error node, is told of it.
    pub fn into_fault(self) -> Fault {
        match self {
            Self::Fault(fault) => fault,
            other => Fault::new(other.to_string()),
        }
    }

    pub(crate) fn load(name: &str, cause: impl std::fmt::Display) -> Self {
        Self::Load {
            name: name.to_owned(),
            cause: format!("{cause:#}"),
        }
    }

    pub(crate) fn in_plugin(self, name: &str) -> Self {
        let what = match self {
            Self::Fault(_) => return self,
            Self::Trap(cause) => format!("crashed: {cause}"),
            Self::Timeout(time) => {
                format!("was stopped at its limit of {} seconds", time.as_secs_f32())
            }
            Self::Memory(bytes) => {
                format!("was stopped at its limit of {} MiB of memory", bytes >> 20)
            }
            Self::Revoked => format!("was {self}"),
            other => format!("stopped, since {other}"),
        };
        Self::Stopped {
            name: name.to_owned(),
            what,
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
