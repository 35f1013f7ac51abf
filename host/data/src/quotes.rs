//! Makes the quotes and line ends of delimited text regular. The `csv` crate splits whatever it is
//! given: it would take an unclosed quote to the end of the file, and misread `a, "b, c"`.

/// Text that holds one record for each entry of `lines`.
#[derive(Default)]
pub(crate) struct Records {
    text: String,
    /// The line of the file on which each record starts.
    pub lines: Vec<usize>,
    /// The line of an unclosed quote. The records end before it.
    pub unclosed: Option<usize>,
    delimiter: u8,
}

impl Records {
    /// Takes up to `limit` records, and passes over empty lines.
    pub fn scan(mut rest: &str, delimiter: u8, limit: usize) -> Self {
        let mut line = 1;
        let mut records = Self {
            delimiter,
            ..Self::default()
        };
        while !rest.is_empty() && records.lines.len() < limit {
            if !rest.starts_with(['\r', '\n']) {
                let (start, first_line) = (records.text.len(), line);
                let Some(after) = records.push_record(rest, &mut line) else {
                    records.text.truncate(start);
                    records.unclosed = Some(line);
                    break;
                };
                records.lines.push(first_line);
                rest = after;
            }
            let line_end = if rest.starts_with("\r\n") { 2 } else { 1 };
            rest = rest.get(line_end..).unwrap_or_default();
            line += 1;
        }
        records
    }

    pub fn split(&self) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_bytes())
    }

    /// Returns the text from the record's line end on, or nothing if a quote is unclosed.
    fn push_record<'a>(&mut self, mut rest: &'a str, line: &mut usize) -> Option<&'a str> {
        let delimiter = char::from(self.delimiter);
        loop {
            rest = self.push_field(rest, line)?;
            let Some(next) = rest.strip_prefix(delimiter) else {
                self.text.push('\n');
                return Some(rest);
            };
            self.text.push(delimiter);
            rest = next;
        }
    }

    fn push_field<'a>(&mut self, rest: &'a str, line: &mut usize) -> Option<&'a str> {
        let opened = rest.trim_start_matches([' ', '\u{A0}', '\u{FEFF}']);
        if !opened.starts_with('"') {
            let (field, after) = self.split_at_field_end(rest);
            self.text.push_str(field);
            return Some(after);
        }
        let (quoted, after) = opened.split_at(quoted_length(opened)?);
        let (tail, after) = self.split_at_field_end(after);
        let spans_lines = quoted.contains(['\r', '\n']);
        match (spans_lines, tail.trim().is_empty()) {
            (false, true) => self.text.push_str(quoted),
            (true, true) => {
                let quoted = quoted.replace("\r\n", "\n");
                *line += quoted.matches(['\r', '\n']).count();
                self.text.push_str(&quoted);
            }
            // The quotes of `"Big" Joe` are part of the text.
            (false, false) => {
                let escaped = [quoted, tail].concat().replace('"', "\"\"");
                self.text.extend(["\"", &escaped, "\""]);
            }
            // What seemed to close the quote opens another, on a later line.
            (true, false) => return None,
        }
        Some(after)
    }

    fn split_at_field_end<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let ends = |byte| byte == self.delimiter || byte == b'\r' || byte == b'\n';
        text.split_at(text.bytes().position(ends).unwrap_or(text.len()))
    }
}

/// The length of the quoted text at the start, with both its quotes.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length += text[length + 1..].find('"')? + 2;
    }
    Some(length)
}
