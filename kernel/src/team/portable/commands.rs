//! Respells a command that was written on Windows, or for its author's own Python.

use std::path::Path;

use super::names::Names;
use crate::team::files::{self, File};

pub const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
const PYTHONS: [&str; 4] = ["python", "python3", "pythonw", "py"];
/// The word after one of these names a program.
const BEFORE_PROGRAM: [&str; 10] =
    ["&&", "||", "|", ";", "exec", "env", "/usr/bin/env", "#!/usr/bin/env", "then", "else"];
const PERSONAL_FOLDERS: [&str; 2] = ["/Users/", "/home/"];

pub struct Commands<'a> {
    pub team: &'a Path,
    pub files: &'a [File],
    pub names: &'a Names<'a>,
    /// Empty where the team has none.
    pub build: &'a str,
}

impl Commands<'_> {
    pub fn mend(&self, script: &str) -> String {
        let mut mended = String::with_capacity(script.len());
        let (mut is_program, mut previous) = (true, "");
        for piece in script.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            let bare = word.trim_end_matches(';').trim_matches(['"', '\'']);
            let is_setting = bare.split_once('=').is_some_and(|(name, _)| !name.starts_with('-'));
            let respelt = match bare {
                _ if bare.is_empty() || is_setting => None,
                _ if is_program => Some(self.program(bare)),
                // The version that Windows's `py` is asked for.
                _ if previous == "py" && bare.starts_with("-3") => Some(String::new()),
                _ if CLASS_PATH_FLAGS.contains(&previous) => {
                    Some(Vec::from_iter(bare.split([';', ':']).map(|it| self.path(it))).join(":"))
                }
                _ if previous == "cd" => self.names.spelling(bare),
                _ => Some(self.path(bare)),
            };
            mended += &respelt.map_or(piece.to_owned(), |new| piece.replacen(bare, &new, 1));
            if !word.is_empty() {
                is_program = (is_program && is_setting)
                    || BEFORE_PROGRAM.contains(&word)
                    || word.ends_with(';');
                previous = word;
            }
            is_program |= piece.ends_with('\n') && previous != "\\";
        }
        mended
    }

    fn program(&self, word: &str) -> String {
        let plain = word.strip_suffix(".exe").unwrap_or(word);
        let is_elsewhere = !self.team.join(word).is_file()
            && !self.build.contains("venv")
            && !word.starts_with(['#', '$'])
            && (!word.starts_with('/') || PERSONAL_FOLDERS.iter().any(|it| word.starts_with(it)));
        if PYTHONS.contains(&files::name(plain)) && is_elsewhere {
            return "python3".to_owned();
        }
        // A compiler on Windows adds `.exe`, and its shell looks in the current folder.
        let keeps_ending = self.is_built(files::name(word))
            || (self.build.is_empty() && (word.contains('/') || self.names.has(word)));
        let program = if keeps_ending { word } else { plain };
        if !program.contains('/') && self.is_output(program) {
            return format!("./{program}");
        }
        let is_in_folder = self.files.iter().find(|file| file.path.eq_ignore_ascii_case(program));
        match is_in_folder {
            Some(file) if file.has_ending(&["py"]) => format!("python3 {}", file.path),
            Some(file) if file.has_ending(&["sh", "exe"]) => format!("./{}", file.path),
            _ => self.path(program),
        }
    }

    /// Whether the `build` names this as the program that it writes.
    fn is_output(&self, name: &str) -> bool {
        let words = Vec::from_iter(self.build.split_whitespace());
        words.windows(2).any(|pair| pair[0] == "-o" && files::name(pair[1]) == name)
    }

    fn is_built(&self, name: &str) -> bool {
        let may_build = |file: &&File| file.is_project_file() || file.has_ending(&["sh"]);
        let writes_it = |file: &File| {
            file.text.contains(&format!("-o {name}"))
                || (file.is_project_file() && file.text.contains(name))
        };
        name.ends_with(".exe")
            && (self.is_output(name) || self.files.iter().filter(may_build).any(writes_it))
    }

    fn path(&self, word: &str) -> String {
        // Without an ending, it may be a program that the build has yet to write.
        let is_handed_in =
            files::name(word).contains('.') || (word.contains('/') && self.build.is_empty());
        let whole = is_handed_in.then(|| self.names.spelling(word)).flatten();
        let pattern = || {
            let (folder, pattern) = word.rsplit_once('/').filter(|(_, name)| name.contains('*'))?;
            Some(format!("{}/{pattern}", self.names.spelling(folder)?))
        };
        whole.or_else(pattern).unwrap_or_else(|| word.to_owned())
    }
}
