//! A CSV file in which some cells can be replaced while every other byte stays.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use ares_files::load;
use ares_wid::Problem;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub const DELIMITERS: [u8; 4] = *b",;\t|";

const LARGEST_BYTES: u64 = 64 << 20;

/// `what` names the kind of file, such as "a sheet".
pub fn read(path: &Path, what: &str) -> Result<Vec<u8>, Problem> {
    if path.metadata().is_ok_and(|it| !it.is_file() || it.len() > LARGEST_BYTES) {
        let cause = format!("{what} must be a CSV file of at most {} MiB", LARGEST_BYTES >> 20);
        return Err(Problem::new(path.display(), cause));
    }
    std::fs::read(path).map_err(|error| load::unreadable(path, error))
}

pub struct Table {
    bom: Vec<u8>,
    /// What follows the byte order mark. UTF-16 is held as UTF-8, and all else as it came.
    body: Vec<u8>,
    encoding: &'static Encoding,
    pub delimiter: u8,
    /// The rows with anything in them.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    bytes: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Table {
    /// `None` for UTF-16 that could not be written back as it is.
    pub fn parse(file: &[u8], delimiter: u8) -> Option<Self> {
        let unmarked = if str::from_utf8(file).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (encoding, marked) = Encoding::for_bom(file).unwrap_or((unmarked, 0));
        let (bom, body) = file.split_at(marked);
        let (body, cell_encoding) = if encoding.is_ascii_compatible() {
            (body.to_vec(), encoding)
        } else {
            let text = encoding.decode_without_bom_handling_and_without_replacement(body)?;
            (text.into_owned().into_bytes(), UTF_8)
        };

        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        let (mut reader, mut record) = (builder.from_reader(&body[..]), csv::ByteRecord::new());
        let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
        while reader.read_byte_record(&mut record).ok()? {
            let read = record.position()?.byte() as usize..reader.position().byte() as usize;
            let decode = |cell| cell_encoding.decode_without_bom_handling(cell).0.trim().to_owned();
            let cells: Vec<_> = record.iter().map(decode).collect();
            if cells.iter().all(String::is_empty) {
                continue;
            }
            let is_content = |&at: &usize| !matches!(body[at], b'\r' | b'\n');
            let bytes = read.clone().find(is_content)?..read.clone().rfind(is_content)? + 1;
            let ends_line =
                |&at: &usize| body[at] == b'\n' || (body[at] == b'\r' && body[at + 1] != b'\n');
            line += (counted..bytes.start).filter(ends_line).count();
            counted = bytes.start;
            rows.push(Row { line, cells, bytes });
        }
        Some(Self { bom: bom.to_vec(), body, encoding, delimiter, rows })
    }

    /// Where each cell lies, quotes included, which the reader does not tell. `None` if a quote
    /// is never closed.
    pub fn places(&self, row: &Row) -> Option<Vec<Range<usize>>> {
        let (mut places, mut start, mut quoted) = (Vec::new(), row.bytes.start, false);
        // As in the reader, a quote opens only at a cell's start or right after the closing one.
        let mut after_quote = start;
        for at in row.bytes.clone() {
            if self.body[at] == b'"' && (quoted || at == start || at == after_quote) {
                (quoted, after_quote) = (!quoted, at + 1);
            } else if self.body[at] == self.delimiter && !quoted {
                places.push(start..at);
                start = at + 1;
            }
        }
        places.push(start..row.bytes.end);
        (!quoted).then_some(places)
    }

    /// The file with numbers put into one column. `numbers` go by row, in the file's order.
    pub fn with_column(&self, column: usize, numbers: &[(&Row, String)]) -> Vec<u8> {
        let (mut body, mut copied) = (Vec::new(), 0);
        for (row, number) in numbers {
            let places = self.places(row).unwrap_or_default();
            let place = places.get(column).cloned().unwrap_or(row.bytes.end..row.bytes.end);
            body.extend(&self.body[copied..place.start]);
            body.extend((places.len()..=column).map(|_| self.delimiter));
            let was_quoted = self.body[place.clone()].starts_with(b"\"");
            let quote =
                if was_quoted || number.contains(char::from(self.delimiter)) { "\"" } else { "" };
            body.extend(format!("{quote}{number}{quote}").bytes());
            copied = place.end;
        }
        body.extend(&self.body[copied..]);
        [&self.bom[..], &self.encode(&body)].concat()
    }

    fn encode<'a>(&self, body: &'a [u8]) -> Cow<'a, [u8]> {
        let order = match self.encoding {
            encoding if encoding == UTF_16LE => u16::to_le_bytes,
            encoding if encoding == UTF_16BE => u16::to_be_bytes,
            _ => return body.into(),
        };
        String::from_utf8_lossy(body).encode_utf16().flat_map(order).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stray_quotes_do_not_move_a_mark_to_another_column() {
        for (row, marked) in [
            (r#""a"b""c,,"d""#, r#""a"b""c,7,"d""#),
            (r#"a""b,,c"#, r#"a""b,7,c"#),
            (r#""a"",b",,c"#, r#""a"",b",7,c"#),
        ] {
            let table = Table::parse(row.as_bytes(), b',').unwrap();
            let written = table.with_column(1, &[(&table.rows[0], "7".to_owned())]);
            assert_eq!(String::from_utf8(written).unwrap(), marked);
        }
    }
}
