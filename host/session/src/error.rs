//! What a front end may have to tell the user.

use std::io;
use std::path::PathBuf;

use diorama_state::EventId;
use diorama_tree::{Fault, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] diorama_state::Error),
    #[error(transparent)]
    Plugin(#[from] diorama_runtime::Error),
    #[error(transparent)]
    Model(#[from] diorama_inference::Error),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("`{control}` failed, and nothing was changed: {fault}")]
    ActionFailed { control: String, fault: Fault },
    #[error("the program does not run, and was not saved: {0}")]
    BadProgram(Fault),
    #[error(
        "the request is empty; say what you want, such as \"a tip calculator\" or \"add a chart\""
    )]
    EmptyRequest,
    #[error("the program is empty; it could start with title(\"My world\")")]
    EmptyProgram,
    #[error("{} is not text in UTF-8 or UTF-16; save it as UTF-8", .0.display())]
    NotText(PathBuf),
    #[error(
        "the program was changed by someone else while the model wrote; nothing was saved. Ask again"
    )]
    ProgramMoved,
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("there is no home folder to keep data in; set DIORAMA_HOME")]
    NoHome,
    #[error("event {event} does not replay as it was logged: {how}")]
    Diverged { event: EventId, how: String },
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| match cause.kind() {
            io::ErrorKind::StorageFull => diorama_state::Error::DiskFull.into(),
            _ => Self::Io {
                path: path.into(),
                cause,
            },
        }
    }
}
