//! Commands whose ids are pairs and whose payloads are counted.

use nom::Parser;
use nom::sequence::delimited;

use super::words;
use crate::syntax::{
    Parsed, SyntaxError, coordinate, expected, first, list, literal, number, then, whole, word,
};
use crate::{
    Address, AgentId, Command, Context, Dialect, Member, Message, Payload, Roster, TeamId, text,
};

/// `None` for `PREDICT`, the image-labelling side task of AEGIS, which is accepted and ignored.
pub(crate) fn read_command(
    dialect: Dialect,
    frame: &[u8],
    context: Context<'_>,
) -> Result<Option<Command>, SyntaxError> {
    if dialect != Dialect::Ares2014 && word(frame).is_ok_and(|(_, name)| name == b"PREDICT") {
        return Ok(None);
    }
    let message = |input| message(input, context.roster);
    whole(frame, text::command(words(dialect), context.rows, message)).map(Some)
}

fn message<'a>(input: &'a [u8], roster: &Roster) -> Parsed<'a, Message> {
    let pair = (first("ID", coordinate), then("GID", coordinate));
    let pair = delimited(literal("["), pair, literal("]")).map(|pair| address_of(pair, roster));
    let head = (first("NumTo", number), then("MsgSize", number), then("ID_List", list(pair)));
    let (input, ((_, size, to), ())) =
        (head, (literal(","), literal("MSG ")).map(drop)).parse(input)?;
    let Some(length) = bytes_in(size as usize, input) else {
        return expected(input, "as many characters as MsgSize says");
    };
    let (payload, rest) = input.split_at(length);
    Ok((rest, Message { to, payload: Payload(payload.to_vec()) }))
}

fn bytes_in(characters: usize, input: &[u8]) -> Option<usize> {
    match std::str::from_utf8(input) {
        Ok(text) => text.char_indices().nth(characters).map(|(offset, _)| offset),
        Err(_) => (characters < input.len()).then_some(characters),
    }
}

/// Other recipients see the whole address list, so a pair that names nobody has to survive the
/// trip. It travels in an id far above any real one.
const NOBODY: u32 = 1 << 30;
const PAIR_BITS: u32 = 15;
const PAIR_MASK: u32 = (1 << PAIR_BITS) - 1;
/// Old clients write -1 for an id that they do not know.
const PAIR_BIAS: i32 = 1 << (PAIR_BITS - 1);

fn address_of((number, team): (i32, i32), roster: &Roster) -> Address {
    let pack = |half: i32| (half.clamp(-PAIR_BIAS, PAIR_BIAS - 1) + PAIR_BIAS) as u32;
    let nobody = AgentId(NOBODY | pack(team) << PAIR_BITS | pack(number));
    match (number.try_into(), team.try_into().map(TeamId)) {
        (Ok(0), Ok(team)) => Address::Team { team },
        (Ok(number), Ok(team)) => {
            Address::Agent(roster.agent(Member { team, number }).unwrap_or(nobody))
        }
        _ => Address::Agent(nobody),
    }
}

/// `ID` and `GID`.
pub(crate) fn pair_of(address: Address, roster: &Roster) -> (i64, i64) {
    let unpack = |half: u32| i64::from(half & PAIR_MASK) - i64::from(PAIR_BIAS);
    match address {
        Address::Team { team } => (0, team.0.into()),
        Address::Agent(id) => match roster.member(id) {
            Some(Member { team, number }) => (number.into(), team.0.into()),
            None => (unpack(id.0), unpack(id.0 >> PAIR_BITS)),
        },
    }
}
