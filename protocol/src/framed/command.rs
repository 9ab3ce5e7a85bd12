//! Commands whose ids are pairs and whose payloads are counted.

use nom::Parser;
use nom::sequence::delimited;

use super::words;
use crate::syntax::{
    Parsed, SyntaxError, expected, first, list, literal, number, then, whole, word,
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
    let pair = delimited(literal("["), (first("ID", number), then("GID", number)), literal("]"))
        .map(|(number, team)| address_of(Member { team: TeamId(team), number }, roster));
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

fn address_of(member: Member, roster: &Roster) -> Address {
    if member.number == 0 {
        return Address::Team { team: member.team };
    }
    let packed = member.team.0.min(PAIR_MASK) << PAIR_BITS | member.number.min(PAIR_MASK);
    Address::Agent(roster.agent(member).unwrap_or(AgentId(NOBODY | packed)))
}

pub(crate) fn pair_of(address: Address, roster: &Roster) -> Member {
    match address {
        Address::Team { team } => Member { team, number: 0 },
        Address::Agent(id) => roster.member(id).unwrap_or(Member {
            team: TeamId(id.0 >> PAIR_BITS & PAIR_MASK),
            number: id.0 & PAIR_MASK,
        }),
    }
}
