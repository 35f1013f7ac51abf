//! Reads people's table files into rows, and writes rows out again.
//!
//! Text files and spreadsheets become the same lines of cells, so they give the same rows. A cell
//! keeps every way it can be read until its whole column has been seen:
//!
//! ```text
//! delimited --+--> lines of cells --> header --> footer --> column --> Table --> merge
//! workbook  --+                                                          ^
//! json ------------------------------------------------------------------+
//! ```

mod cell;
mod column;
mod convention;
mod date;
mod delimited;
mod error;
mod field_type;
mod footer;
mod grid;
mod guard;
mod header;
mod json;
mod merge;
mod number;
mod options;
mod picture;
mod quotes;
mod read;
mod table;
mod text;
mod workbook;
mod write;

pub use error::Error;
pub use merge::{Merge, merge};
pub use options::{DateOrder, DecimalMark, Options};
pub use picture::picture_of;
pub use read::{is_table_file, read};
pub use table::Table;
pub use text::text_of;
pub use write::{Format, write};
