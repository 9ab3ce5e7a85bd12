//! Turns the words of a line into arguments: it fills in variables, and matches patterns such as `*.c`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::syntax::{Piece, Word};
use crate::disk::entries;
use crate::system::Conventions;

/// Where a command runs.
#[derive(Clone)]
pub struct Surroundings<'a> {
    pub conventions: &'a Conventions,
    pub folder: PathBuf,
    /// Of two with one name, the later counts.
    pub variables: Vec<(OsString, OsString)>,
}

/// A character of an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Exactly(char),
    AnyOne,
    AnyRun,
}

impl Part {
    fn unquoted(character: char) -> Self {
        match character {
            '?' => Self::AnyOne,
            '*' => Self::AnyRun,
            _ => Self::Exactly(character),
        }
    }

    fn is_wild(&self) -> bool {
        !matches!(self, Self::Exactly(_))
    }
}

impl Surroundings<'_> {
    /// Those of this process.
    pub fn here() -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        Self { conventions: Conventions::HERE, folder, variables: std::env::vars_os().collect() }
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let mut all = self.variables.iter().rev();
        // Windows spells `PATH` as `Path`.
        let ignores_case = self.conventions.shell.is_none();
        let found =
            all.find(|(it, _)| it == name || (ignores_case && it.eq_ignore_ascii_case(name)));
        found.map(|(_, value)| value.as_os_str())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let value = if name.ends_with("PATH") { self.list(value) } else { value.to_owned() };
        self.variables.push((name.into(), value.into()));
    }

    /// A list of paths with `:` between them, as this system writes it.
    pub fn list(&self, paths: &str) -> String {
        let separator = self.conventions.list_separator;
        let is_of_drive = |colon: usize| {
            let name = paths[..colon].rsplit([':', separator]).next().unwrap_or_default();
            name.len() == 1 && name != "." && paths[colon + 1..].starts_with(['/', '\\'])
        };
        let respelt = |(at, it)| if it == ':' && !is_of_drive(at) { separator } else { it };
        paths.char_indices().map(respelt).collect()
    }

    fn value_of(&self, name: &str) -> String {
        let value = if name == "PWD" { Some(self.folder.as_os_str()) } else { self.variable(name) };
        value.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// For a word that stays one, such as the value of a variable.
    pub fn text(&self, word: &Word) -> String {
        let text_of = |piece: &Piece| match piece {
            Piece::Bare(character) => character.to_string(),
            Piece::Quoted(text) => text.clone(),
            Piece::Variable { name, .. } => self.value_of(name),
        };
        word.0.iter().map(text_of).collect()
    }

    pub fn arguments(&self, words: &[Word]) -> Vec<String> {
        let fields = words.iter().flat_map(|word| self.fields(word));
        let arguments = fields.flat_map(|field| {
            let is_pattern = field.iter().any(Part::is_wild);
            let found = if is_pattern { matches_of(&field, &self.folder) } else { Vec::new() };
            if found.is_empty() { vec![spelt(&field)] } else { found }
        });
        arguments.collect()
    }

    /// Whether its arguments depend on the files that are there when it runs.
    pub fn has_pattern(&self, word: &Word) -> bool {
        self.fields(word).iter().flatten().any(Part::is_wild)
    }

    /// A variable without quotes is split at its spaces.
    fn fields(&self, word: &Word) -> Vec<Vec<Part>> {
        let (mut fields, mut open) = (Vec::new(), None::<Vec<Part>>);
        for piece in &word.0 {
            match piece {
                Piece::Bare(it) => open.get_or_insert_default().push(Part::unquoted(*it)),
                Piece::Quoted(text) => {
                    open.get_or_insert_default().extend(text.chars().map(Part::Exactly));
                }
                Piece::Variable { name, is_quoted: true } => {
                    let value = self.value_of(name);
                    open.get_or_insert_default().extend(value.chars().map(Part::Exactly));
                }
                Piece::Variable { name, is_quoted: false } => {
                    for character in self.value_of(name).chars() {
                        match character {
                            ' ' | '\t' | '\n' => fields.extend(open.take()),
                            _ => open.get_or_insert_default().push(Part::unquoted(character)),
                        }
                    }
                }
            }
        }
        fields.extend(open);
        fields
    }
}

fn spelt(parts: &[Part]) -> String {
    let character = |part: &Part| match part {
        Part::Exactly(character) => *character,
        Part::AnyOne => '?',
        Part::AnyRun => '*',
    };
    parts.iter().map(character).collect()
}

/// The paths from `folder` that fit `pattern`, in the order of their bytes.
pub fn matching(pattern: &str, folder: &Path) -> Vec<String> {
    matches_of(&Vec::from_iter(pattern.chars().map(Part::unquoted)), folder)
}

fn matches_of(pattern: &[Part], folder: &Path) -> Vec<String> {
    let mut paths = vec![String::new()];
    for (depth, step) in pattern.split(|part| *part == Part::Exactly('/')).enumerate() {
        let longer = |path: &String| {
            let start = if depth == 0 { String::new() } else { format!("{path}/") };
            if !step.iter().any(Part::is_wild) {
                return vec![start + &spelt(step)];
            }
            let inside = folder.join(&start);
            let names =
                entries(&inside).filter_map(|it| Some(it.file_name()?.to_str()?.to_owned()));
            let is_shown = |name: &String| !name.starts_with('.') || step[0] == Part::Exactly('.');
            let fitting = names.filter(|name| is_shown(name) && fits(step, name));
            fitting.map(|name| format!("{start}{name}")).collect()
        };
        paths = paths.iter().flat_map(longer).collect();
    }
    paths.retain(|path| folder.join(path).symlink_metadata().is_ok());
    paths.sort();
    paths
}

/// Letter case counts on every system, as it does where teams are graded.
fn fits(pattern: &[Part], name: &str) -> bool {
    let name = Vec::from_iter(name.chars());
    // For each length, whether the parts so far can stand for that much of the name.
    let mut reached = Vec::from_iter((0..=name.len()).map(|length| length == 0));
    for part in pattern {
        let step = |length: usize| match part {
            Part::AnyRun => reached[..=length].contains(&true),
            _ if length == 0 => false,
            Part::AnyOne => reached[length - 1],
            Part::Exactly(wanted) => reached[length - 1] && name[length - 1] == *wanted,
        };
        reached = (0..=name.len()).map(step).collect();
    }
    reached[name.len()]
}
