//! What a front end may have to tell the user.

use std::io;
use std::path::PathBuf;

use diorama_state::EventId;
use diorama_tree::{Fault, Refusal};

use crate::Preview;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] diorama_state::Error),
    #[error(transparent)]
    Plugin(#[from] diorama_runtime::Error),
    #[error(transparent)]
    Plugins(#[from] diorama_plugins::Error),
    #[error(transparent)]
    Grants(#[from] diorama_grants::Error),
    #[error("only the user may give `{0}` its value, and a plugin tried to")]
    NotForPlugins(String),
    #[error("the world does not run on the installed version, and stays on its own: {0}")]
    BadUpgrade(Fault),
    #[error(
        "the builder writes Python, and this world is drawn by the plugin `{0}`; give it a program with `--program`"
    )]
    NotScripted(String),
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
    #[error("the present program was not written by a model, so there is no request to try again")]
    NothingToRetry,
    #[error("{} cannot be read: {cause}", path.display())]
    BadSettings { path: PathBuf, cause: String },
    #[error("the server cannot be added: {0}")]
    BadServer(String),
    #[error("cannot import {file}: {cause}")]
    Data {
        file: String,
        cause: diorama_data::Error,
    },
    #[error("nothing was imported from {file}: {problem}")]
    UnfitFile { file: String, problem: String },
    #[error(
        "the program does not run on the stored data, and was not saved: {0}. It runs without that data, so have it allow for the older values, or give the variable a new name"
    )]
    UnfitData(Fault),
    #[error("the program has no list `{name}`; {}", match &lists[..] {
        [] => format!("it needs one such as `{name} = state([])`"),
        lists => format!("its lists are {}", lists.join(", ")),
    })]
    NoSuchList { name: String, lists: Vec<String> },
    #[error(
        "nothing was imported, since the list has rows; choose --append, --append-new or --replace\n{0}"
    )]
    ListHasRows(Box<Preview>),
    #[error(
        "the program has no variable `{0}` for a picture; add `{0} = state(None)` and `image({0})` to it first"
    )]
    NoPlaceForPicture(String),
    #[error("{problem}; choose one with `--table` from [{}]", choices.join(", "))]
    WhichTable {
        problem: String,
        choices: Vec<String>,
    },
    #[error("{} is not a PNG, JPEG, GIF, WebP or SVG picture", .0.display())]
    NotAPicture(PathBuf),
    #[error("{} is larger than the {} MB that a world takes in one file", path.display(), limit / 1_000_000)]
    FileTooLarge { path: PathBuf, limit: u64 },
    #[error("there was no {what} at step {step}; `diorama state --at {step}` lists what there was")]
    NothingToBring { what: String, step: EventId },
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
