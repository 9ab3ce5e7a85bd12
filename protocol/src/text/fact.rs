//! A rule family's line, in either direction.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt, peek};
use nom::multi::separated_list0;
use nom::sequence::{preceded, terminated};

use crate::syntax::{Parsed, bracketed, literal, location, number, one_of, word};
use crate::words::put;
use crate::{Fact, Name, Value};

fn name(input: &[u8]) -> Parsed<'_, Name> {
    word.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase().into()).parse(input)
}

/// Without a place or a key, the brackets may be left out.
pub fn fact(input: &[u8]) -> Parsed<'_, Fact> {
    let comma = || opt(literal(","));
    let row = peek(one_of("ROW", [("ROW", ())].into_iter()));
    let place = opt(preceded(row, cut(terminated(location(["ROW", "COL"]), comma()))));
    let value = alt((number.map(Value::Number), name.map(Value::Word)));
    let values = terminated(separated_list0(literal(","), (name, cut(value))), comma());
    let inside = opt(preceded(peek(literal("(")), cut(bracketed((place, values)))));
    (name, inside.map(Option::unwrap_or_default))
        .map(|(name, (at, values))| Fact { name, at, values: values.into_iter().collect() })
        .parse(input)
}

pub(super) fn write(fact: &Fact, out: &mut Vec<u8>) {
    let start = out.len();
    put!(out; fact.name.as_ref());
    let mut separator = " ( ";
    if let Some(at) = fact.at {
        put!(out; " ( ROW ", at.row, " , COL ", at.col);
        separator = " , ";
    }
    for (key, value) in &fact.values {
        put!(out; std::mem::replace(&mut separator, " , "), key.as_ref(), " ");
        match value {
            Value::Number(number) => put!(out; *number),
            Value::Word(word) => put!(out; word.as_ref()),
        }
    }
    if separator == " , " {
        put!(out; " )");
    }
    out[start..].make_ascii_uppercase();
}
