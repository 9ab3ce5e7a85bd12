//! Writing to the terminal. Text from students and their files can never steer it.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
pub use ares_grader::text::count;
use ares_wid::escape;
use comfy_table::{CellAlignment, Table, presets};

/// A name, kept to its one line.
pub fn name(text: &str) -> String {
    text.replace('\n', "\\n")
}

/// Columns of figures, and then one of text, which may have several lines.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    let figures = table.column_count().saturating_sub(1);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < figures {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    table.trim_fmt() + "\n"
}

pub fn text(text: &str) -> Result<()> {
    verbatim(&escape::text(text))
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    verbatim(&escape::json(value)?)
}

/// For a format that does its own escaping.
pub fn verbatim(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    delivered(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

/// A reader that has had enough, as `head` does, is no error.
pub fn delivered(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

pub fn progress(line: &str) {
    let _ = io::stderr().write_all((escape::text(line) + "\n").as_bytes());
}

pub fn warn(warning: impl std::fmt::Display) {
    progress(&format!("warning: {warning}"));
}

/// Ends a command with exit status 1 although nothing went wrong, as when the user quits.
#[derive(Debug)]
pub struct Stopped(pub String);

impl std::fmt::Display for Stopped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn report(error: &anyhow::Error) {
    let label = if error.is::<Stopped>() { "" } else { "error: " };
    progress(&format!("{label}{error:#}"));
}
