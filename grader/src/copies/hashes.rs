//! The hashes by which code is compared.

use std::collections::HashMap;

use itertools::Itertools;
use siphasher::sip::SipHasher13;

use super::lexer::{self, Kind, Syntax, Token};
use super::statements;

/// Tokens in a run, which is the shortest passage that can match.
pub const RUN: usize = 16;
/// The same for every copy of a run, whatever its names and constants.
pub type RunHash = u64;
/// A shell script up to this long that reads no input only starts the agent.
const LAUNCHER_TOKENS: usize = 60;

/// All that is kept of a file.
pub struct Hashes {
    /// The same for two files that differ only in comments and layout. `None` if it has no code.
    pub exact: Option<u64>,
    /// The same also if they differ in imports, prints and their own names.
    pub essence: u64,
    pub runs: Runs,
    /// Whether it has nothing but comments, imports and prints, or only starts the agent.
    pub does_nothing: bool,
}

impl Hashes {
    pub fn new(text: &str, syntax: Syntax) -> Self {
        let tokens = lexer::tokens(text, syntax);
        let code = statements::without_imports_and_prints(&tokens, syntax);
        let is_launcher = syntax == Syntax::Shell
            && code.len() <= LAUNCHER_TOKENS
            && !code.iter().any(|token| token.is("read") || token.is("while"));
        let exact = || combine(without_layout(&tokens, syntax).flat_map(spelling));
        Self {
            exact: (!tokens.is_empty()).then(exact),
            essence: but_for_own_names(&code, syntax),
            runs: Runs::new(&code),
            does_nothing: is_launcher || code.iter().all(Token::is_boundary),
        }
    }
}

pub fn of_bytes(bytes: &[u8]) -> u64 {
    SipHasher13::new().hash(bytes)
}

pub fn combine(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(1, |hash: u64, part| {
        (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_add(1)
    })
}

fn of_token(token: &Token<'_>) -> u64 {
    of_bytes(token.text.as_bytes())
}

/// Formatters split, indent and requote strings, so a string counts by its other characters.
fn spelling(token: &Token<'_>) -> Vec<u64> {
    let counts = |byte: &u8| !byte.is_ascii_whitespace() && !b"\\'\"".contains(byte);
    match token.kind {
        Kind::Text => token.text.bytes().filter(counts).map(|byte| !u64::from(byte)).collect(),
        Kind::Number => vec![of_bytes(token.text.replace('_', "").to_lowercase().as_bytes())],
        _ => vec![of_token(token)],
    }
}

/// Formatters add and remove parentheses, braces, commas and semicolons. Python's indents stay.
fn without_layout<'t, 'a>(
    tokens: &'t [Token<'a>],
    syntax: Syntax,
) -> impl Iterator<Item = &'t Token<'a>> {
    tokens.iter().filter(move |token| match token.kind {
        Kind::Open | Kind::Close => syntax == Syntax::Python,
        Kind::End => false,
        _ => !["(", ")", ","].iter().any(|symbol| token.is(symbol)),
    })
}

/// A hash that stays the same when the file's own names are replaced throughout. A name is taken for
/// its own if it comes more than once, and not only as a member of something else.
fn but_for_own_names(tokens: &[Token<'_>], syntax: Syntax) -> u64 {
    let mut uses = HashMap::<&str, (usize, bool)>::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, it)| it.kind == Kind::Name) {
        let (count, stands_alone) = uses.entry(token.text).or_default();
        *count += 1;
        *stands_alone |= owner(&tokens[..index]).is_none_or(|it| it.is("self") || it.is("this"));
    }
    let mut numbers = HashMap::new();
    combine(without_layout(tokens, syntax).flat_map(|token| {
        if token.kind == Kind::Name && matches!(uses[token.text], (2.., true)) {
            let next = numbers.len() as u64;
            vec![*numbers.entry(token.text).or_insert(next)]
        } else {
            spelling(token)
        }
    }))
}

/// The `a` of `a.`, `a->` or `a::`, if the tokens end so.
fn owner<'t, 'a>(before: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    match before {
        [.., owner, dot] if dot.is(".") => Some(owner),
        [.., owner, a, b] if (a.is("-") && b.is(">")) || (a.is(":") && b.is(":")) => Some(owner),
        _ => None,
    }
}

/// A file as it is searched for copied passages.
pub struct Runs {
    /// The line of each token.
    pub lines: Vec<u32>,
    /// The hash of the run that starts at each token.
    pub hashes: Vec<RunHash>,
}

impl Runs {
    /// A constant counts by its kind, and a name by how far back in the run it last came. So names
    /// can be changed freely, and yet two passages match only if they use theirs in the same way.
    fn new(tokens: &[Token<'_>]) -> Self {
        const MODIFIERS: [&str; 7] =
            ["public", "private", "protected", "static", "final", "pub", "export"];
        let is_modifier = |token: &Token<'_>| MODIFIERS.iter().any(|word| token.is(word));
        let tokens = tokens.iter().filter(|token| !token.is_boundary() && !is_modifier(token));
        let tokens = Vec::from_iter(tokens.copied());
        let mut last_use = HashMap::new();
        let shapes =
            Vec::from_iter(tokens.iter().enumerate().map(|(index, token)| match token.kind {
                Kind::Name => {
                    let name = (token.text, owner(&tokens[..index]).is_some());
                    Shape::Name {
                        back: last_use.insert(name, index).map_or(RUN, |last| index - last),
                    }
                }
                Kind::Number => Shape::Fixed(of_bytes(b"0")),
                Kind::Text => Shape::Fixed(of_bytes(b"''")),
                _ => Shape::Fixed(of_token(token)),
            }));
        let hash = |run: &[Shape]| {
            let parts = run.iter().enumerate().map(|(place, shape)| match *shape {
                Shape::Name { back } if back <= place => back as u64,
                Shape::Name { .. } => 0,
                Shape::Fixed(hash) => hash,
            });
            combine(parts)
        };
        Self {
            lines: tokens.iter().map(|token| token.line).collect(),
            hashes: shapes.windows(RUN).map(hash).collect(),
        }
    }

    /// Winnowing (Schleimer, Wilkerson and Aiken, 2003): the start of the run with the lowest hash
    /// among every `window` in a row. Two files that share that many runs both choose the same one.
    pub fn winnow(&self, window: usize) -> Vec<usize> {
        let lowest = |(start, hashes): (usize, &[RunHash])| {
            Some(start + (0..hashes.len()).min_by_key(|&index| hashes[index])?)
        };
        let windows = self.hashes.windows(window.min(self.hashes.len()).max(1));
        windows.enumerate().filter_map(lowest).dedup().collect()
    }
}

enum Shape {
    Name { back: usize },
    Fixed(u64),
}
