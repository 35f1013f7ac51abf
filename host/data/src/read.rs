//! Opens a file and hands it to the reader of its format.

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Error, Options, Table, delimited, json, workbook};

const DELIMITED_EXTENSIONS: [&str; 2] = ["csv", "tsv"];
const JSON_EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];
const WORKBOOK_EXTENSIONS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

/// How zip archives (xlsx, ods) and compound files (xls) begin.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

/// Whether the extension, in any case, is that of a format that [`read`] knows.
pub fn is_table_file(path: &Path) -> bool {
    has_extension(path, &DELIMITED_EXTENSIONS)
        || has_extension(path, &JSON_EXTENSIONS)
        || has_extension(path, &WORKBOOK_EXTENSIONS)
}

/// Reads the table in a file. A file with an unknown extension is read as delimited text.
pub fn read(path: &Path, options: &Options) -> Result<Table, Error> {
    if path.is_dir() {
        return Err(Error::Folder(path.to_owned()));
    }
    let bytes = fs::read(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::Missing(path.to_owned()),
        _ => Error::File {
            path: path.to_owned(),
            cause,
        },
    })?;
    // The content decides, because many exports named `.xls` are text.
    if WORKBOOK_SIGNATURES.iter().any(|it| bytes.starts_with(it)) {
        return workbook::read(&bytes, options);
    }
    let text = decode(&bytes);
    if text.trim().is_empty() {
        Err(Error::Empty)
    } else if is_binary(&text) {
        Err(Error::Binary)
    } else if is_markup(&text) {
        Err(Error::Markup)
    } else if has_extension(path, &JSON_EXTENSIONS) {
        json::read(&text)
    } else {
        delimited::read(&text, options)
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Exports leave a stray NUL here and there, so it takes more than a few control characters.
fn is_binary(text: &str) -> bool {
    let start = || text.chars().take(4096);
    let controls = start().filter(|it| it.is_control() && !it.is_whitespace());
    controls.count() > 2 + start().count() / 25
}

fn is_markup(text: &str) -> bool {
    let start: String = text.trim_start().chars().take(16).collect();
    let start = start.to_lowercase();
    let openings = ["<!doctype", "<html", "<?xml", "<table", "<meta"];
    openings.iter().any(|opening| start.starts_with(opening))
}
