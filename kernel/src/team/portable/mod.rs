//! Lets a team that works on its author's computer work on this one. Only a build's copy is changed.

mod backslashes;
mod commands;
mod names;
mod renames;
mod unportable;

use std::path::Path;
use std::{fs, io};

use encoding_rs::Encoding;

pub use backslashes::with_slashes;
pub use commands::CLASS_PATH_FLAGS;
pub use unportable::Unportable;

use super::files::{self, File, HEADERS};
use super::{c, cargo};
use commands::Commands;

/// The files of a team, under the names that they will have once they are mended.
pub fn list(team: &Path) -> Vec<File> {
    let mut files = files::list(team);
    renames::apply(&mut files);
    files
}

pub struct Mender<'a> {
    files: &'a [File],
    commands: Commands<'a>,
    build: &'a str,
}

impl<'a> Mender<'a> {
    /// `files` are the [`list`] of `team`, and `build` is its command or empty.
    pub fn new(team: &'a Path, files: &'a [File], build: &'a str) -> Self {
        Self { files, commands: Commands::new(team, files, build), build }
    }

    pub fn command(&self, command: &str) -> String {
        self.commands.mend(&self.commands.names.mend_quoted(command))
    }

    pub fn changes_files(&self) -> bool {
        self.files.iter().any(|file| file.path != file.stored_path || self.content(file).is_some())
    }

    /// `None` where the file works as it is.
    fn content(&self, file: &File) -> Option<Vec<u8>> {
        let first_line = file.text.lines().next()?;
        let is_shell = file.has_ending(&["sh", "bash"])
            || file.name().eq_ignore_ascii_case("makefile")
            || (first_line.starts_with("#!") && first_line.ends_with("sh"));
        let is_started_by_first_line = first_line.starts_with("#!") && file.is_executable;
        let text = if is_shell {
            self.command(&file.text.replace("\r\n", "\n"))
        } else if is_started_by_first_line {
            let rest = &file.text[first_line.len()..];
            self.command(first_line)
                + &self.commands.names.mend_quoted(rest.strip_prefix('\r').unwrap_or(rest))
        } else {
            self.commands.names.mend_quoted(&file.text)
        };
        let mark = Encoding::for_bom(&file.bytes).map(|(encoding, _)| encoding);
        if mark.is_none() && file.text.as_bytes() != file.bytes && self.reads_ansi(file) {
            return (text != file.text).then(|| encoding_rs::WINDOWS_1252.encode(&text).0.into());
        }
        let skips_mark = !is_shell && !is_started_by_first_line && !file.has_ending(&["java"]);
        let is_readable = match mark {
            Some(encoding) => encoding == encoding_rs::UTF_8 && skips_mark,
            None => file.text.as_bytes() == file.bytes,
        };
        (text != file.text || !is_readable).then(|| text.into_bytes())
    }

    /// Whether its language takes bytes that are not UTF-8 as they are, or is told their encoding.
    fn reads_ansi(&self, file: &File) -> bool {
        let is_other = |name: &str| !name.trim_start().to_ascii_lowercase().starts_with("utf");
        let declares_other = |line: &str| {
            let (_, name) = line.split_once("coding:").or(line.split_once("coding="))?;
            Some(line.starts_with('#') && is_other(name))
        };
        match &*files::ending(&file.path) {
            "py" => file.text.lines().take(2).any(|line| declares_other(line) == Some(true)),
            "java" => self.build.split_once("-encoding").is_some_and(|(_, name)| is_other(name)),
            _ => c::is_source(file) || file.has_ending(&HEADERS),
        }
    }
}

/// Mends the copy in `folder`, which lies in `build_dir`, and gives the script that builds it.
pub fn prepare(script: &str, build_dir: &Path, folder: &Path) -> io::Result<String> {
    let files = list(folder);
    let mender = Mender::new(folder, &files, script);
    for file in &files {
        let (stored, place) = (folder.join(&file.stored_path), folder.join(&file.path));
        // This runs outside the sandbox, so nothing is written through a link.
        let is_direct =
            |path: &Path| !path.ancestors().take_while(|it| *it != folder).any(Path::is_symlink);
        if !is_direct(&stored) || !is_direct(&place) {
            continue;
        }
        if stored != place {
            fs::create_dir_all(place.parent().unwrap_or(folder))?;
            fs::rename(stored, &place)?;
        }
        if let Some(content) = mender.content(file) {
            fs::write(place, content)?;
        }
    }
    cargo::lower_lock_version(folder)?;
    let has_rust = files.iter().any(|file| file.has_ending(&["rs"]));
    if has_rust {
        crate::system::rust_build_script(script, build_dir)
    } else {
        Ok(script.to_owned())
    }
}
