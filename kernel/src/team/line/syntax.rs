//! Reads an ordinary command line: the part of the language of `sh` that ARES can run by itself.

use std::iter::Peekable;
use std::str::Chars;

/// Keywords of `sh`, and those of its own commands that ARES does not have.
const SHELL_WORDS: &str = "! . alias break case command continue declare do done elif else esac eval \
    exit fi for function getopts hash if kill local printf pwd read readonly return select set shift \
    source test then time times trap type ulimit umask unalias unset until wait while";

/// Names the first part of a line that only `sh` understands.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the command needs `sh` because of {0}, and Windows has no `sh`; write it with only words, \
     quotes, NAME=value, $NAME, *, && and >, or move that work into your program"
)]
pub struct NeedsShell(String);

fn needs_shell<T>(sign: impl std::fmt::Display) -> Result<T, NeedsShell> {
    Err(NeedsShell(format!("its `{sign}`")))
}

/// One command of a line.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub when: When,
    /// The `NAME=value` before its words.
    pub settings: Vec<(String, Word)>,
    pub words: Vec<Word>,
    pub redirections: Vec<Redirection>,
}

/// How a step depends on the one that ran last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum When {
    #[default]
    Always,
    AfterSuccess,
    AfterFailure,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Bare(char),
    Quoted(String),
    Variable { name: String, is_quoted: bool },
}

#[derive(Debug, PartialEq, Eq)]
pub struct Redirection {
    pub stream: Stream,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Target {
    File { path: Word, appends: bool },
    Stream(Stream),
}

impl Word {
    /// Its text, if it has no quotes and no variables.
    pub fn bare(&self) -> Option<String> {
        self.0.iter().map(Piece::bare).collect()
    }

    /// The name and the value, if it has the form `NAME=value`.
    pub fn setting(&self) -> Option<(String, Self)> {
        let equals = self.0.iter().position(|piece| *piece == Piece::Bare('='))?;
        let name = self.0[..equals].iter().map(Piece::bare).collect::<Option<String>>()?;
        is_name(&name).then(|| (name, Self(self.0[equals + 1..].to_vec())))
    }
}

impl Piece {
    fn bare(&self) -> Option<char> {
        if let Self::Bare(character) = self { Some(*character) } else { None }
    }
}

impl Step {
    fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.words.is_empty() && self.redirections.is_empty()
    }

    fn add(&mut self, word: Word) -> Result<(), NeedsShell> {
        let is_shells = |word: &String| SHELL_WORDS.split(' ').any(|it| it == word);
        if !self.words.is_empty() {
            self.words.push(word);
        } else if let Some(setting) = word.setting() {
            self.settings.push(setting);
        } else if let Some(keyword) = word.bare().filter(is_shells) {
            return needs_shell(keyword);
        } else {
            self.words.push(word);
        }
        Ok(())
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_of_name)
}

fn is_of_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub fn parse(line: &str) -> Result<Vec<Step>, NeedsShell> {
    Reader(line.chars().peekable()).steps()
}

struct Reader<'a>(Peekable<Chars<'a>>);

impl Reader<'_> {
    fn takes(&mut self, wanted: char) -> bool {
        self.0.next_if_eq(&wanted).is_some()
    }

    fn skip_blanks(&mut self) {
        while self.takes(' ') || self.takes('\t') {}
    }

    fn steps(mut self) -> Result<Vec<Step>, NeedsShell> {
        let (mut steps, mut step) = (Vec::new(), Step::default());
        loop {
            self.skip_blanks();
            let Some(&next) = self.0.peek() else { break };
            match next {
                '#' => while self.0.next_if(|&c| c != '\n').is_some() {},
                '\n' if step.is_empty() => drop(self.0.next()),
                '\n' | ';' | '&' | '|' => {
                    self.0.next();
                    let when = match next {
                        _ if step.is_empty() => return needs_shell(next),
                        '\n' | ';' => When::Always,
                        '&' if self.takes('&') => When::AfterSuccess,
                        '|' if self.takes('|') => When::AfterFailure,
                        _ => return needs_shell(next),
                    };
                    steps.push(std::mem::replace(&mut step, Step { when, ..Step::default() }));
                }
                _ => self.word_or_redirection(&mut step)?,
            }
        }
        match step.when {
            _ if !step.is_empty() => steps.push(step),
            When::Always => {}
            When::AfterSuccess | When::AfterFailure => {
                return Err(NeedsShell("its unfinished end".to_owned()));
            }
        }
        Ok(steps)
    }

    fn word_or_redirection(&mut self, step: &mut Step) -> Result<(), NeedsShell> {
        let word = self.word()?;
        let is_number = |text: &String| text.chars().all(|c| c.is_ascii_digit());
        let number = word.bare().filter(is_number).filter(|_| self.takes('>'));
        let stream = match number.as_deref() {
            // Only a backslash at the end of a line was read.
            None if word.0.is_empty() => return Ok(()),
            None => return step.add(word),
            Some("" | "1") => Stream::Output,
            Some("2") => Stream::Errors,
            Some(other) => return needs_shell(format!("{other}>")),
        };
        let is_stream = self.takes('&');
        let appends = !is_stream && self.takes('>');
        self.skip_blanks();
        let path = if self.0.peek() == Some(&'#') { Word::default() } else { self.word()? };
        let target = match (is_stream, path.bare().as_deref()) {
            (true, Some("1")) => Target::Stream(Stream::Output),
            (true, Some("2")) => Target::Stream(Stream::Errors),
            (true, _) => return needs_shell(">&"),
            (false, Some("")) => return needs_shell(">"),
            (false, _) => Target::File { path, appends },
        };
        step.redirections.push(Redirection { stream, target });
        Ok(())
    }

    fn word(&mut self) -> Result<Word, NeedsShell> {
        let mut pieces = Vec::new();
        while let Some(next) = self.0.next_if(|c| !" \t\n;&|>".contains(*c)) {
            let starts_path = matches!(pieces.last(), None | Some(Piece::Bare('=' | ':')));
            match next {
                '\'' => pieces.push(self.single_quoted()?),
                '"' => self.double_quoted(&mut pieces)?,
                '\\' if self.takes('\n') => {}
                '\\' => pieces.push(Piece::Quoted(self.0.next().unwrap_or('\\').into())),
                '$' => pieces.push(self.variable(false)?),
                '~' if starts_path => return needs_shell(next),
                '<' | '(' | ')' | '`' | '[' | '{' | '}' => return needs_shell(next),
                _ => pieces.push(Piece::Bare(next)),
            }
        }
        Ok(Word(pieces))
    }

    fn in_quotes(&mut self) -> Result<char, NeedsShell> {
        self.0.next().ok_or_else(|| NeedsShell("a quote that is not closed".to_owned()))
    }

    fn single_quoted(&mut self) -> Result<Piece, NeedsShell> {
        let mut text = String::new();
        loop {
            match self.in_quotes()? {
                '\'' => return Ok(Piece::Quoted(text)),
                other => text.push(other),
            }
        }
    }

    fn double_quoted(&mut self, pieces: &mut Vec<Piece>) -> Result<(), NeedsShell> {
        let mut text = String::new();
        loop {
            match self.in_quotes()? {
                '"' => break,
                '`' => return needs_shell('`'),
                '$' => {
                    pieces.extend([Piece::Quoted(std::mem::take(&mut text)), self.variable(true)?]);
                }
                '\\' if self.takes('\n') => {}
                '\\' => text.push(self.0.next_if(|c| "$`\"\\".contains(*c)).unwrap_or('\\')),
                other => text.push(other),
            }
        }
        pieces.push(Piece::Quoted(text));
        Ok(())
    }

    /// After a `$`.
    fn variable(&mut self, is_quoted: bool) -> Result<Piece, NeedsShell> {
        let opening = if self.takes('{') { "{" } else { "" };
        let name = String::from_iter(std::iter::from_fn(|| self.0.next_if(|&c| is_of_name(c))));
        if is_name(&name) && (opening.is_empty() || self.takes('}')) {
            return Ok(Piece::Variable { name, is_quoted });
        }
        let next = String::from_iter(self.0.next().filter(char::is_ascii_punctuation));
        needs_shell(format!("${opening}{name}{next}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_refusal_names_what_needs_a_shell() {
        for (line, sign) in [
            ("a | b", "its `|`"),
            ("a & b", "its `&`"),
            ("a $(b)", "its `$(`"),
            ("a \"${B:-c}\"", "its `${B:`"),
            ("a $1", "its `$1`"),
            ("a <b", "its `<`"),
            ("a 3>b", "its `3>`"),
            ("a ~/b", "its `~`"),
            ("a [bc].c", "its `[`"),
            ("make && A=1 source b", "its `source`"),
            ("while :; do a; done", "its `while`"),
            ("a;; b", "its `;`"),
            ("a 'b", "a quote that is not closed"),
            ("a &&\n", "its unfinished end"),
        ] {
            assert_eq!(parse(line), Err(NeedsShell(sign.to_owned())), "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_read_to_its_end_or_refused(line in "[a2é=$'\"\\\\ \n;&|>#{}*]{0,24}") {
            let steps = parse(&line).unwrap_or_default();
            prop_assert!(steps.iter().all(|step| !step.is_empty()));
        }
    }
}
