//! Files that the user puts into a world: pictures, and whatever a file input takes.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use diorama_data::text_of;
use diorama_state::{Log, hash};
use diorama_tree::{Node, Refusal, Role, Value};

use crate::Error;

const MAX_FILE_BYTES: u64 = 20_000_000;

/// A longer file gives a program no text, which would be copied into the sandbox on every action.
const MAX_TEXT_BYTES: usize = 1_000_000;

pub const PICTURE_ENDINGS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "svg"];

pub type File = Arc<[u8]>;

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

pub fn is_picture(path: &Path) -> bool {
    PICTURE_ENDINGS
        .iter()
        .any(|ending| has_ending(path, ending))
}

/// A file's content, and the record by which a program knows it. That has its name, never its path.
pub fn read(path: &Path) -> Result<(Value, File), Error> {
    let mut content = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut content))
        .map_err(Error::io(path))?;
    if content.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::FileTooLarge {
            path: path.to_owned(),
            limit: MAX_FILE_BYTES,
        });
    }
    let text = (content.len() <= MAX_TEXT_BYTES && !is_picture(path))
        .then(|| text_of(&content))
        .flatten();
    let record = Value::record([
        (
            "name",
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .as_ref()
                .into(),
        ),
        ("size", content.len().into()),
        ("hash", hash(&content).into()),
        ("text", text.into()),
    ]);
    Ok((record, content.into()))
}

/// The value for a control, with the file that it names if that is a file input.
pub fn for_input(
    control: &Node,
    value: Option<Value>,
) -> Result<(Option<Value>, Option<File>), Error> {
    let path = value
        .as_ref()
        .and_then(Value::as_text)
        .filter(|path| control.is(Role::FileInput) && !path.is_empty());
    let Some(path) = path.map(Path::new) else {
        return Ok((value, None));
    };
    let endings = control.property("types");
    if *endings != Value::None
        && !endings
            .items()
            .iter()
            .any(|it| has_ending(path, &it.to_string()))
    {
        let (label, given) = (control.label.clone(), path.display().to_string());
        return Err(Refusal::BadValue {
            label,
            expected: format!("a file that ends in one of [{endings}]"),
            given,
        }
        .into());
    }
    read(path).map(|(record, file)| (Some(record), Some(file)))
}

/// The files of a world that have been shown, or are yet to be saved.
#[derive(Default)]
pub struct Files(HashMap<String, File>);

impl Files {
    pub fn add(&mut self, files: impl IntoIterator<Item = File>) {
        self.0
            .extend(files.into_iter().map(|file| (hash(&file), file)));
    }

    pub fn get(&mut self, log: &Log, hash: &Value) -> Result<Option<File>, Error> {
        let Some(hash) = hash.as_text() else {
            return Ok(None);
        };
        if !self.0.contains_key(hash) {
            self.0.extend(
                log.file(hash)?
                    .map(|content| (hash.to_owned(), content.into())),
            );
        }
        Ok(self.0.get(hash).cloned())
    }
}
