//! The system's file dialogs, on a thread of their own.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use diorama_session::PICTURE_ENDINGS;
use diorama_tree::NodeId;
use rfd::FileDialog;

/// `rfd` answers alike when the user cancels and when there is no dialog. Nobody cancels this fast.
const TOO_SOON: Duration = Duration::from_millis(250);

const TABLE_ENDINGS: [&str; 8] = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "json", "jsonl"];

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// For this list, or the likeliest one.
    Import(Option<String>),
    /// For a file input that takes these endings.
    Input(NodeId, Vec<String>),
    Logo,
    ExportRows(NodeId),
    Share {
        with_data: bool,
    },
    Pictures,
}

pub struct Asking {
    pub purpose: Purpose,
    answer: JoinHandle<Result<Option<PathBuf>, String>>,
}

impl Asking {
    /// `name` is the world's, from which a name to save under is made.
    pub fn start(purpose: Purpose, name: String, context: egui::Context) -> Self {
        let asked = purpose.clone();
        let answer = std::thread::spawn(move || {
            let started = Instant::now();
            let path = ask(&asked, &name);
            // Later, so that the thread has ended by the time the window looks.
            context.request_repaint_after(Duration::from_millis(50));
            match path.is_none() && started.elapsed() < TOO_SOON {
                true => Err("this desktop has no file dialog; install xdg-desktop-portal or zenity. Files can also be dropped on the window, and the command line can export".to_owned()),
                false => Ok(path),
            }
        });
        Self { purpose, answer }
    }

    pub fn is_answered(&self) -> bool {
        self.answer.is_finished()
    }

    pub fn answer(self) -> Result<Option<PathBuf>, String> {
        self.answer.join().unwrap_or(Ok(None))
    }
}

fn ask(purpose: &Purpose, name: &str) -> Option<PathBuf> {
    let titled = |title: &str| FileDialog::new().set_title(title);
    let save = |dialog: FileDialog, name: String, ending| {
        dialog.set_file_name(format!("{name}.{ending}")).save_file()
    };
    match purpose {
        Purpose::Open => titled("Open")
            .add_filter(
                "Worlds, programs and tables",
                &[&["world", "py"][..], &TABLE_ENDINGS].concat(),
            )
            .pick_file(),
        Purpose::Import(_) => titled("Import rows")
            .add_filter("Tables", &TABLE_ENDINGS)
            .pick_file(),
        Purpose::Input(_, endings) if endings.is_empty() => titled("Choose a file").pick_file(),
        Purpose::Input(_, endings) => titled("Choose a file")
            .add_filter(endings.join(", "), endings)
            .pick_file(),
        Purpose::Logo => titled("Choose a logo")
            .add_filter("Pictures", &PICTURE_ENDINGS)
            .pick_file(),
        Purpose::ExportRows(_) => save(
            titled("Export rows")
                .add_filter("CSV", &["csv"])
                .add_filter("JSON", &["json"]),
            name.to_owned(),
            "csv",
        ),
        Purpose::Share { .. } => save(
            titled("Export a copy").add_filter("Worlds", &["world"]),
            format!("{name}-copy"),
            "world",
        ),
        Purpose::Pictures => save(
            titled("Export pictures").add_filter("PNG", &["png"]),
            name.to_owned(),
            "png",
        ),
    }
}
