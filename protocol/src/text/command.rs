//! Commands in the bracket grammar.

use nom::Parser;
use nom::combinator::cut;

use super::{drawing, fact, ids, payload, write_payload};
use crate::syntax::{
    Parsed, Piece, SyntaxError, bracketed, direction, expected, first, literal, location, number,
    one_of, rest_as_text, then, whole, word,
};
use crate::words::{APPENDIX_A, Words, put};
use crate::{Action, Address, Command, Form, Message};

#[derive(Clone)]
enum Verb {
    Connect,
    Move,
    Observe,
    Send,
    Plain(Action),
    EndTurn,
}

const VERBS: [(&str, Verb); 8] = [
    ("END_TURN", Verb::EndTurn),
    ("MOVE", Verb::Move),
    ("TEAM_DIG", Verb::Plain(Action::Dig)),
    ("SAVE_SURV", Verb::Plain(Action::Save)),
    ("SLEEP", Verb::Plain(Action::Sleep)),
    ("OBSERVE", Verb::Observe),
    ("SEND_MESSAGE", Verb::Send),
    ("CONNECT", Verb::Connect),
];

/// It is not among the verbs, which the framed dialects share.
const REPORT_ERROR: &str = "REPORT_ERROR";

/// `forms` are the commands of the rule families that are on.
pub fn read_command(line: &[u8], forms: &[Form]) -> Result<Command, SyntaxError> {
    let is_meant = |form: &&Form| {
        word(line).is_ok_and(|(_, verb)| verb.eq_ignore_ascii_case(form.name.as_bytes()))
    };
    if let Some(form) = forms.iter().find(is_meant) {
        let command = whole(line, fact::fact)?;
        form.check(&command).map_err(|cause| SyntaxError { column: 1, cause })?;
        return Ok(Command::Act(command.into()));
    }
    if line.trim_ascii().eq_ignore_ascii_case(REPORT_ERROR.as_bytes()) {
        return Ok(Command::ReportError);
    }
    if drawing::is_drawing(line) {
        return whole(line, drawing::drawing).map(Command::Draw);
    }
    whole(line, command(&APPENDIX_A, 0, message))
}

/// Any command, in these `words`. `message` reads what stands between a message's brackets.
pub(crate) fn command<'a>(
    words: &'static Words,
    rows: i32,
    mut message: impl Piece<'a, Message>,
) -> impl Piece<'a, Command> {
    move |input: &'a [u8]| {
        let (input, verb) = one_of("a command", VERBS.into_iter()).parse(input)?;
        match verb {
            Verb::EndTurn => Ok((input, Command::EndTurn)),
            Verb::Plain(action) => Ok((input, Command::Act(action))),
            Verb::Move => bracketed(direction(words.stay_put))
                .map(|direction| Command::Act(Action::Move { direction }))
                .parse(input),
            Verb::Observe => bracketed(location(words.axes.keys()))
                .map(|at| Command::Act(Action::Observe { at: words.axes.read(at.into(), rows) }))
                .parse(input),
            Verb::Send => bracketed(|inside| message.parse(inside)).map(Command::Send).parse(input),
            Verb::Connect if literal("(").parse(input).is_err() => {
                Ok((input, Command::Connect { team: None }))
            }
            Verb::Connect => bracketed(cut(rest_as_text))
                .map(|team| Command::Connect { team: Some(team).filter(|name| !name.is_empty()) })
                .parse(input),
        }
    }
}

fn message(input: &[u8]) -> Parsed<'_, Message> {
    let head = (first("NumTo", number), then("MsgSize", number), then("ID_List", ids));
    let (rest, ((count, _, mut to), payload)) = (head, payload).parse(input)?;
    if count == 0 {
        to.clear();
    } else if to.is_empty() {
        return expected(input, "NumTo 0 for a broadcast, or an ID in the list");
    }
    Ok((rest, Message { to: to.into_iter().map(Address::Agent).collect(), payload }))
}

/// Appends one line. Team addresses cannot be said in this dialect, and are left out.
pub fn write_command(command: &Command, out: &mut Vec<u8>) {
    match command {
        Command::Connect { team: None } => put!(out; "CONNECT"),
        Command::Connect { team: Some(team) } => put!(out; "CONNECT ( ", team.as_str(), " )"),
        Command::Draw(drawing) => drawing::write(drawing, out),
        Command::Misdrawn(_) | Command::Replaced { .. } => return,
        Command::ReportError => put!(out; REPORT_ERROR),
        Command::EndTurn => put!(out; "END_TURN"),
        Command::Act(Action::Move { direction }) => put!(out; "MOVE ( ", direction.word(), " )"),
        Command::Act(Action::Dig) => put!(out; "TEAM_DIG"),
        Command::Act(Action::Save) => put!(out; "SAVE_SURV"),
        Command::Act(Action::Sleep) => put!(out; "SLEEP"),
        Command::Act(Action::Observe { at }) => {
            put!(out; "OBSERVE ( ROW ", at.row, " , COL ", at.col, " )");
        }
        Command::Act(Action::Family(command)) => fact::write(command, out),
        Command::Send(Message { to, payload }) => {
            put!(out; "SEND_MESSAGE ( NumTo ", to.len(), " , MsgSize ", payload.0.len());
            put!(out; " , ID_List ( ");
            for address in to {
                if let Address::Agent(id) = address {
                    put!(out; "ID ", id.0, " , ");
                }
            }
            put!(out; ")");
            write_payload(payload, out);
        }
    }
    out.push(b'\n');
}
