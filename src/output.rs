//! Writing to the terminal. Text from students and their files can never steer it.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use ares_grader::plain::count;
use ares_wid::{Problem, plain};

/// A name, kept to its one line.
pub fn name(text: &str) -> String {
    text.replace('\n', "\\n")
}

pub fn text(text: &str) -> Result<()> {
    verbatim(&plain::text(text))
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    verbatim(&plain::json(value)?)
}

/// For a format that does its own escaping. A reader that has had enough, as `head` does, is no error.
pub fn verbatim(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// A path that cannot be opened is the user's mistake, and a write that fails is not.
pub fn create(path: &Path) -> Result<File, Problem> {
    File::create(path)
        .map_err(|error| Problem::new(path.display(), format!("cannot write it: {error}")))
}

pub fn file(path: &Path, content: &str) -> Result<()> {
    create(path)?
        .write_all(content.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes files into a folder, unless any of them is there already.
pub fn new_files(folder: &Path, files: &[(PathBuf, impl AsRef<str>)]) -> Result<()> {
    let places = files.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = places.clone().find(|place| place.symlink_metadata().is_ok()) {
        let cause = "this is already there, so nothing was written; name another folder";
        return Err(Problem::new(taken.display(), cause).into());
    }
    for (place, (_, text)) in places.zip(files) {
        let unmade =
            |error| Problem::new(folder.display(), format!("cannot make the folder: {error}"));
        std::fs::create_dir_all(place.parent().unwrap_or(folder)).map_err(unmade)?;
        file(&place, text.as_ref())?;
    }
    Ok(())
}

pub fn progress(line: &str) {
    let _ = io::stderr().write_all((plain::text(line) + "\n").as_bytes());
}

pub fn warn(warning: impl std::fmt::Display) {
    progress(&format!("warning: {warning}"));
}

pub fn report(error: &anyhow::Error) {
    progress(&format!("error: {error:#}"));
}
