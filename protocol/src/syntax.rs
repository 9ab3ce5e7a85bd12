//! The nom pieces of the bracket grammar, which reads any spacing and letter case.

use nom::bytes::complete::{tag_no_case, take_while1};
use nom::character::complete::{self as character, multispace0};
use nom::combinator::opt;
use nom::error::{ErrorKind, ParseError};
use nom::multi::separated_list0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::{Direction, Location};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {cause}")]
pub struct SyntaxError {
    pub column: usize,
    pub cause: String,
}

/// What was wanted, and how much input was left there.
#[derive(Debug)]
pub struct Expected {
    remaining: usize,
    wanted: &'static str,
}

impl ParseError<&[u8]> for Expected {
    fn from_error_kind(input: &[u8], _: ErrorKind) -> Self {
        Self { remaining: input.len(), wanted: "something else" }
    }

    fn append(_: &[u8], _: ErrorKind, other: Self) -> Self {
        other
    }

    fn or(self, other: Self) -> Self {
        if other.remaining < self.remaining { other } else { self }
    }
}

pub type Parsed<'a, T> = IResult<&'a [u8], T, Expected>;

pub trait Piece<'a, T>: Parser<&'a [u8], Output = T, Error = Expected> {}
impl<'a, T, P: Parser<&'a [u8], Output = T, Error = Expected>> Piece<'a, T> for P {}

pub fn expected<'a, T>(input: &[u8], wanted: &'static str) -> Parsed<'a, T> {
    Err(nom::Err::Error(Expected { remaining: input.trim_ascii_start().len(), wanted }))
}

/// Runs `parser` over all of `line`.
pub fn whole<'a, T>(line: &'a [u8], mut parser: impl Piece<'a, T>) -> Result<T, SyntaxError> {
    let Expected { remaining, wanted } = match parser.parse(line) {
        Ok((rest, value)) if rest.trim_ascii().is_empty() => return Ok(value),
        Ok((rest, _)) => {
            Expected { remaining: rest.trim_ascii_start().len(), wanted: "the end of the line" }
        }
        Err(nom::Err::Error(error) | nom::Err::Failure(error)) => error,
        Err(nom::Err::Incomplete(_)) => Expected { remaining: 0, wanted: "more" },
    };
    Err(SyntaxError { column: line.len() - remaining + 1, cause: format!("expected {wanted}") })
}

pub fn token<'a, T>(wanted: &'static str, parser: impl Piece<'a, T>) -> impl Piece<'a, T> {
    let mut spaced = preceded(multispace0, parser);
    move |input: &'a [u8]| spaced.parse(input).or_else(|_| expected(input, wanted))
}

pub fn literal<'a>(text: &'static str) -> impl Piece<'a, ()> {
    token(text, tag_no_case(text)).map(|_| ())
}

pub fn word(input: &[u8]) -> Parsed<'_, &[u8]> {
    token("a word", take_while1(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_'))
        .parse(input)
}

/// The one of `choices` whose name comes next.
pub fn one_of<'a, T>(
    wanted: &'static str,
    choices: impl Iterator<Item = (&'static str, T)> + Clone,
) -> impl Piece<'a, T> {
    move |input: &'a [u8]| {
        let found = word(input).ok().and_then(|(rest, word)| {
            let mut choices = choices.clone();
            let choice = choices.find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes()))?;
            Some((rest, choice.1))
        });
        found.map_or_else(|| expected(input, wanted), Ok)
    }
}

pub fn number(input: &[u8]) -> Parsed<'_, u32> {
    token("a whole number", character::u32).parse(input)
}

pub fn coordinate(input: &[u8]) -> Parsed<'_, i32> {
    token("a whole number", character::i32).parse(input)
}

pub fn boolean(input: &[u8]) -> Parsed<'_, bool> {
    one_of("TRUE or FALSE", [("TRUE", true), ("FALSE", false)].into_iter()).parse(input)
}

pub(crate) fn direction<'a>(stay_put: &'static str) -> impl Piece<'a, Direction> {
    let around = Direction::AROUND.into_iter().map(|direction| (direction.word(), direction));
    one_of("a direction, such as NORTH_WEST", around.chain([(stay_put, Direction::StayPut)]))
}

pub fn bracketed<'a, T>(inside: impl Piece<'a, T>) -> impl Piece<'a, T> {
    delimited(literal("("), inside, literal(")"))
}

/// `KEY value`
pub fn first<'a, T>(key: &'static str, value: impl Piece<'a, T>) -> impl Piece<'a, T> {
    preceded(literal(key), value)
}

/// `, KEY value`
pub fn then<'a, T>(key: &'static str, value: impl Piece<'a, T>) -> impl Piece<'a, T> {
    preceded(literal(","), first(key, value))
}

/// `( item , item , )`, with or without the last comma.
pub fn list<'a, T>(item: impl Piece<'a, T>) -> impl Piece<'a, Vec<T>> {
    bracketed(terminated(separated_list0(literal(","), item), opt(literal(","))))
}

/// `ROW 2 , COL 3`, with these two keys.
pub fn location<'a>([row, col]: [&'static str; 2]) -> impl Piece<'a, Location> {
    (first(row, coordinate), then(col, coordinate)).map(Location::from)
}

/// Everything up to the line's last closing bracket, less one space at each end.
pub(crate) fn rest_of_brackets(input: &[u8]) -> Parsed<'_, &[u8]> {
    let Some(end) = input.iter().rposition(|&byte| byte == b')') else {
        return expected(&[], ")");
    };
    let (inside, rest) = input.split_at(end);
    let inside = inside.strip_prefix(b" ").unwrap_or(inside);
    Ok((rest, inside.strip_suffix(b" ").unwrap_or(inside)))
}

pub fn rest_as_text(input: &[u8]) -> Parsed<'_, String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
    rest_of_brackets.map(text).parse(input)
}
