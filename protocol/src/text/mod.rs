//! The `text` dialect: appendix A of the ARES paper, one message to a line.

mod briefing;
mod command;
mod drawing;
mod fact;
mod percept;

pub(crate) use briefing::write_briefing;
pub(crate) use command::command;
pub use command::{read_command, write_command};
pub use fact::fact;
pub(crate) use percept::write_notice;

use nom::Parser;

use crate::syntax::{Parsed, expected, first, list, number, one_of, rest_of_brackets};
use crate::words::put;
use crate::{AgentId, Payload};

pub fn ids(input: &[u8]) -> Parsed<'_, Vec<AgentId>> {
    list(first("ID", number).map(AgentId)).parse(input)
}

/// `, MSG bytes` or `, MSG_HEX digits`, up to the closing bracket.
pub fn payload(input: &[u8]) -> Parsed<'_, Payload> {
    fn hexadecimal(input: &[u8]) -> Parsed<'_, Vec<u8>> {
        let (rest, digits) = rest_of_brackets(input)?;
        match hex::decode(digits.trim_ascii()) {
            Ok(bytes) => Ok((rest, bytes)),
            Err(_) => expected(input, "pairs of hexadecimal digits"),
        }
    }
    // The key is read as a whole word, or a misspelt `MSG_HEX` would pass as `MSG` and a payload.
    let key = one_of("MSG or MSG_HEX", [("MSG", false), ("MSG_HEX", true)].into_iter());
    match first(",", key).parse(input)? {
        (rest, true) => hexadecimal.map(Payload).parse(rest),
        (rest, false) => rest_of_brackets.map(|bytes| Payload(bytes.to_vec())).parse(rest),
    }
}

fn write_payload(payload: &Payload, out: &mut Vec<u8>) {
    // Some line readers also break at the Unicode line and paragraph separators.
    let breaks_lines = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    match std::str::from_utf8(&payload.0) {
        Ok(text) if !text.contains(breaks_lines) => put!(out; " , MSG ", text, " )"),
        _ => put!(out; " , MSG_HEX ", hex::encode(&payload.0).as_str(), " )"),
    }
}
