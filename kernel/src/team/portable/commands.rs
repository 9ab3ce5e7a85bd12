//! Respells a command that was written on Windows, or for its author's own Python.

use std::collections::BTreeSet;
use std::path::Path;

use super::names::Names;
use crate::team::files::{self, File};
use crate::team::find_program;

pub const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
const PYTHONS: [&str; 4] = ["python", "python3", "pythonw", "py"];
/// The word after one of these names a program.
const BEFORE_PROGRAM: [&str; 10] =
    ["&&", "||", "|", ";", "exec", "env", "/usr/bin/env", "#!/usr/bin/env", "then", "else"];
const PERSONAL_FOLDERS: [&str; 2] = ["/Users/", "/home/"];

pub struct Commands<'a> {
    pub names: Names<'a>,
    team: &'a Path,
    has_build: bool,
    makes_venv: bool,
    /// The programs that the team's own commands write.
    outputs: BTreeSet<&'a str>,
    /// The Python files that start by themselves on Windows, but not here.
    plain_python: BTreeSet<&'a str>,
}

impl<'a> Commands<'a> {
    pub fn new(team: &'a Path, files: &'a [File], build: &'a str) -> Self {
        let scripts = files.iter().filter(|file| file.has_ending(&["sh"])).map(|file| &*file.text);
        let written = scripts.chain([build]).flat_map(|script| {
            let pairs = script.split_whitespace().zip(script.split_whitespace().skip(1));
            pairs.filter(|(flag, _)| *flag == "-o").map(|(_, path)| path)
        });
        let projects = files.iter().filter(|file| file.is_project_file());
        let listed = projects.flat_map(|file| file.text.split([' ', '\t', '\r', '\n', '=', ':']));
        let outputs = written.chain(listed.filter(|word| word.ends_with(".exe")));
        let is_plain_python = |file: &&File| {
            file.has_ending(&["py"]) && !(file.is_executable && file.text.starts_with("#!"))
        };
        Self {
            plain_python: files.iter().filter(is_plain_python).map(|file| &*file.path).collect(),
            names: Names::of(files),
            team,
            has_build: !build.is_empty(),
            makes_venv: build.contains("venv"),
            outputs: outputs.map(files::name).collect(),
        }
    }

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
                _ if previous == "-m" => self.module(bare),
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
        if PYTHONS.contains(&files::name(plain)) && self.is_on_another_computer(word) {
            return "python3".to_owned();
        }
        // A compiler on Windows adds `.exe`, and its shell looks in the current folder.
        let keeps_ending = self.outputs.contains(files::name(word))
            || (!self.has_build && (word.contains('/') || self.names.has(word)));
        let program = self.path(if keeps_ending { word } else { plain });
        let is_here = !program.contains('/') && self.names.has(&program);
        let is_plain_python = self.plain_python.contains(program.trim_start_matches("./"));
        match &*files::ending(&program) {
            "py" if is_here || is_plain_python => format!("python3 {program}"),
            "sh" | "exe" if is_here => format!("./{program}"),
            _ if self.outputs.contains(&*program) && find_program(&program).is_none() => {
                format!("./{program}")
            }
            _ => program,
        }
    }

    fn is_on_another_computer(&self, python: &str) -> bool {
        let is_personal = PERSONAL_FOLDERS.iter().any(|folder| python.starts_with(folder));
        (is_personal || !python.starts_with(['#', '$', '/']))
            && !self.makes_venv
            && !self.team.join(python).is_file()
    }

    /// The true spelling of a Python module.
    fn module(&self, name: &str) -> Option<String> {
        let path = self.names.spelling(&format!("{}.py", name.replace('.', "/")))?;
        Some(path.strip_suffix(".py")?.replace('/', "."))
    }

    fn path(&self, word: &str) -> String {
        // Without an ending, it may be a program that the build has yet to write.
        let is_handed_in =
            files::name(word).contains('.') || (word.contains('/') && !self.has_build);
        let whole = is_handed_in.then(|| self.names.spelling(word)).flatten();
        let pattern = || {
            let (folder, pattern) = word.rsplit_once('/').filter(|(_, name)| name.contains('*'))?;
            Some(format!("{}/{pattern}", self.names.spelling(folder)?))
        };
        whole.or_else(pattern).unwrap_or_else(|| word.to_owned())
    }
}
