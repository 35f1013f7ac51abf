//! What can go wrong between naming a model and reading its text.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "`{0}` is neither a folder nor a model name; a name looks like `owner/model` or \
         `owner/model@revision`"
    )]
    BadName(String),
    #[error("{0} is not installed; `diorama model list` shows what is")]
    NotInstalled(String),
    #[error(
        "cannot reach {host} ({cause}). Check the network connection and try again; a download \
         resumes where it stopped. Offline, `--model FOLDER` uses a model that is already on disk"
    )]
    Unreachable { host: String, cause: String },
    #[error("the download of {file} stopped ({cause}). Try again; it resumes where it stopped")]
    Interrupted { file: String, cause: String },
    #[error(
        "the hub does not serve {what} (HTTP {status}). Check the name and revision; for a gated \
         model, set HF_TOKEN"
    )]
    Refused { what: String, status: u16 },
    #[error(
        "the hub is busy or down (HTTP {0}). Try again later; a download resumes where it stopped"
    )]
    HubDown(u16),
    #[error("{0} does not have the hash that it should, and was deleted. Try again")]
    Corrupt(String),
    #[error(
        "the disk is full at {}. Free some space, or set DIORAMA_HOME to a folder on another disk, \
         and try again; what was downloaded is kept", .0.display()
    )]
    DiskFull(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("this model cannot be used: {0}")]
    Unsupported(String),
    #[error("ONNX Runtime is not available: {0}. To use a copy of your own, set ORT_DYLIB_PATH")]
    NoLibrary(String),
    #[error(
        "the model failed to run: {0}. If this persists, `diorama model remove` and pull it again"
    )]
    Run(String),
    #[error(
        "the request and the program need more than the {0} tokens that the model can hold; shorten one of them"
    )]
    ContextFull(usize),
    #[error("the GPU cannot be used: {0}. `--device auto` or `--device cpu` uses the processor")]
    Gpu(String),
    #[error("`{0}` is no device; choose auto, cpu or gpu")]
    BadDevice(String),
    #[error("cancelled")]
    Cancelled,
}

impl<R> From<ort::Error<R>> for Error {
    fn from(error: ort::Error<R>) -> Self {
        Self::Run(error.to_string())
    }
}

/// Names the path in an error of the file system.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        let path = path.to_owned();
        self.map_err(|cause| match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::DiskFull(path),
            _ => Error::File { path, cause },
        })
    }
}
