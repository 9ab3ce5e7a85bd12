//! Writing to the terminal. Text from students and their files can never steer it.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

fn steers(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\n' && c != '\t') || reorders
}

/// Shows control characters, other than line ends, as escapes.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A name, kept to its one line.
pub fn name(text: &str) -> String {
    text.replace('\n', "\\n")
}

pub fn text(text: &str) -> Result<()> {
    verbatim(&plain(text))
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    // JSON itself escapes only the controls below the space.
    let mut document = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if steers(c) {
            document += &format!("\\u{:04x}", u32::from(c));
        } else {
            document.push(c);
        }
    }
    verbatim(&(document + "\n"))
}

/// For a format that does its own escaping. A reader that has had enough, as `head` does, is no error.
pub fn verbatim(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

pub fn progress(line: &str) {
    let _ = io::stderr().write_all((plain(line) + "\n").as_bytes());
}

pub fn warn(warning: impl std::fmt::Display) {
    progress(&format!("warning: {warning}"));
}

pub fn report(error: &anyhow::Error) {
    progress(&format!("error: {error:#}"));
}

/// "1 agent", "2 agents".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
