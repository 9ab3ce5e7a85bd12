//! Files that people write, and problems that point into them.

use std::fmt;

use ares_protocol::SyntaxError;
use toml::Spanned;
use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

use crate::{Problem, limits};

/// A named text.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Whether some bytes could not be decoded, and stand as U+FFFD.
    is_lossy: bool,
}

impl Source {
    /// Decodes UTF-8, or whatever a byte order mark says.
    pub fn new(name: impl fmt::Display, bytes: &[u8]) -> Self {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        Self { name: name.to_string(), text: text.into_owned(), is_lossy }
    }

    /// Where the first bytes that could not be decoded stand, in a TOML token of a `wanted` kind.
    pub(crate) fn undecoded(&self, wanted: impl Fn(TokenKind) -> bool) -> Option<usize> {
        let tokens = self.is_lossy.then(|| toml_parser::Source::new(&self.text).lex())?;
        tokens.filter(|token| wanted(token.kind())).find_map(|token| {
            let (start, end) = (token.span().start(), token.span().end());
            Some(start + self.text.get(start..end)?.find(char::REPLACEMENT_CHARACTER)?)
        })
    }

    pub fn problem(&self, cause: impl fmt::Display) -> Problem {
        Problem::new(&self.name, cause)
    }

    pub fn problem_at(&self, offset: usize, cause: impl fmt::Display) -> Problem {
        let before = self.text.bytes().take(offset.min(self.text.trim_end().len()));
        self.problem(cause).on_line(before.filter(|&byte| byte == b'\n').count() + 1)
    }

    pub(crate) fn toml_problem(&self, error: &toml::de::Error) -> Problem {
        let cause = without_jargon(error.message().trim());
        let Some(span) = error.span() else { return self.problem(cause) };
        self.naming_odd_space(self.problem_at(span.start, cause))
    }

    /// Adds the likely cause of a syntax error in a line that was pasted from a page.
    pub(crate) fn naming_odd_space(&self, mut problem: Problem) -> Problem {
        let line = problem.line.and_then(|line| self.text.lines().nth(line - 1));
        if line.is_some_and(|line| line.contains(is_odd_space)) {
            problem.cause += "; this line has a no-break or other special space, so retype it";
        }
        problem
    }

    pub fn json_problem(&self, error: &serde_json::Error) -> Problem {
        self.problem(json_cause(error)).on_line(error.line().max(1))
    }

    pub(crate) fn syntax_problem(&self, error: &SyntaxError) -> Problem {
        let offset = error.column - 1;
        let next = self.text.get(offset..).and_then(|rest| rest.split_whitespace().next());
        let found = next.map_or("the end of the file".to_owned(), |word| format!("{word:.30}"));
        self.problem_at(offset, format!("{}, found {found}", error.cause))
    }

    /// Parses a versioned TOML format.
    pub fn toml<T: serde::de::DeserializeOwned>(
        &self,
        format: &str,
        newest: i64,
    ) -> Result<T, Problem> {
        self.toml_up_to(limits::TOML_BYTES, format, newest)
    }

    pub(crate) fn toml_table(
        &self,
        most_bytes: usize,
        format: &str,
    ) -> Result<Spanned<DeTable<'_>>, Problem> {
        if self.text.len() > most_bytes {
            let limit = most_bytes >> 20;
            return Err(
                self.problem(format!("this {format} is larger than the limit of {limit} MiB"))
            );
        }
        if let Some(offset) = self.undecoded(|kind| kind != TokenKind::Comment) {
            let cause = "this line is not UTF-8; the file may be in Windows-1252 (\"ANSI\"), so \
                         save it again as UTF-8";
            return Err(self.problem_at(offset, cause));
        }
        DeTable::parse(&self.text).map_err(|error| self.toml_problem(&error))
    }

    pub(crate) fn toml_up_to<T: serde::de::DeserializeOwned>(
        &self,
        most_bytes: usize,
        format: &str,
        newest: i64,
    ) -> Result<T, Problem> {
        let table = self.toml_table(most_bytes, format)?;
        if let Some(version) = table.get_ref().get("version")
            && let Some(found) = version.get_ref().as_integer()
        {
            let found = i64::from_str_radix(found.as_str(), found.radix()).unwrap_or(i64::MAX);
            Problem::check_version(format, found, newest)
                .map_err(|cause| self.problem_at(version.span().start, cause))?;
        }
        T::deserialize(toml::Deserializer::from(table)).map_err(|error| self.toml_problem(&error))
    }

    /// The text with `#` and `//` comments and odd spaces blanked, so that offsets still hold.
    pub(crate) fn without_comments(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.text.len());
        for line in self.text.split_inclusive('\n') {
            let code = [line.find('#'), line.find("//")].into_iter().flatten().min();
            let code = code.unwrap_or(line.len());
            let start = bytes.len();
            bytes.extend(&line.as_bytes()[..code]);
            for (offset, space) in line[..code].match_indices(is_odd_space) {
                bytes[start + offset..][..space.len()].fill(b' ');
            }
            bytes.resize(start + line.len(), b' ');
        }
        bytes
    }
}

/// Text copied from a web page or a PDF has these, and they look like any other space.
pub(crate) fn is_odd_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// serde names Rust's types, which mean nothing to whoever wrote the file.
fn without_jargon(cause: &str) -> String {
    match cause.rsplit_once("expected ") {
        Some((found, "u8" | "u16" | "u32" | "u64" | "usize")) => {
            format!("{found}expected a whole number, not negative")
        }
        Some((found, "i32" | "i64")) => format!("{found}expected a whole number"),
        Some((found, "f32" | "f64")) => format!("{found}expected a number"),
        Some((found, "path string")) => format!("{found}expected a path in quotes"),
        Some((found, "a sequence")) => format!("{found}expected a list in [ ]"),
        Some((found, kind)) if kind == "a map" || kind.starts_with("struct ") => {
            format!("{found}expected a table of keys and values")
        }
        _ => cause.to_owned(),
    }
}

pub(crate) fn json_cause(error: &serde_json::Error) -> String {
    without_jargon(&ares_protocol::json::cause(error))
}

/// The embedded `.toml` files of a folder, by name without the ending.
pub(crate) fn embedded(
    folder: &'static include_dir::Dir<'static>,
) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    folder
        .files()
        .filter_map(|file| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents())))
}
