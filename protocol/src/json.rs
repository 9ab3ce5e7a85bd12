//! The `json` dialect: one object to a line, and one line each way per turn.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::{
    Action, Address, AgentId, Briefing, Command, Context, Direction, Drawing, Fact, Form, Message,
    Notice, SyntaxError, Turn, Welcome,
};

/// An agent's first line.
pub const CONNECT: &str = r#"{"connect":{}}"#;

/// A line from the kernel.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Heard {
    Welcome {
        #[serde(flatten)]
        welcome: Welcome,
        briefing: Briefing,
    },
    Team {
        team: Vec<AgentId>,
    },
    Turn(Turn),
    Unknown {
        reason: String,
    },
    Death,
    Disconnect,
    /// Clients skip lines that they do not know.
    #[serde(other)]
    Other,
}

impl Heard {
    pub fn from_line(line: &[u8]) -> Result<Self, SyntaxError> {
        serde_json::from_slice(line).map_err(syntax_error)
    }
}

/// An agent's whole turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reply {
    pub action: Option<Action>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
}

impl Reply {
    pub fn write(&self, out: &mut Vec<u8>) {
        write_value(self, out);
        out.push(b'\n');
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Told<'a> {
    Welcome(&'a Welcome),
    Team { team: &'a [AgentId] },
    Turn(&'a Turn),
    Unknown { reason: String },
    Death,
    Disconnect,
}

/// Unknown keys are refused so that a stray print of some other object does not end a turn.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Said {
    connect: Option<Connect>,
    #[serde(default, deserialize_with = "present")]
    action: Option<Option<Action>>,
    messages: Option<Vec<Message>>,
    /// The turn's earlier actions. They never count, and are given only so that they are logged.
    #[serde(default)]
    replaced: Vec<Action>,
    drawings: Option<Box<RawValue>>,
    #[serde(default)]
    report_error: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Connect {
    team: Option<String>,
}

fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<Action>>, D::Error> {
    Option::deserialize(from).map(Some)
}

pub(crate) fn read_commands(
    line: &[u8],
    forms: &[Form],
    commands: &mut Vec<Command>,
) -> Result<(), SyntaxError> {
    let refuse = |cause: &str| Err(SyntaxError { column: 1, cause: cause.to_owned() });
    if !line.trim_ascii_start().starts_with(b"{") {
        return refuse("expected a JSON object");
    }
    match serde_json::from_slice(line).map_err(syntax_error)? {
        Said {
            connect: Some(Connect { team }),
            action: None,
            messages: None,
            drawings: None,
            ..
        } => {
            let team = team.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
            commands.push(Command::Connect { team });
        }
        Said { connect: None, action, messages, replaced, drawings, report_error }
            if action.is_some() || messages.is_some() =>
        {
            if let Some(Some(Action::Family(command))) = &action
                && let Err(cause) = check(command, forms)
            {
                // The fault is in the word that the cause quotes, or else in the action's name.
                let word = cause.split('`').nth(1).unwrap_or(&command.name).as_bytes();
                let start = line.windows(word.len().max(1)).position(|found| found == word);
                return Err(SyntaxError { column: start.unwrap_or(0) + 1, cause });
            }
            let (action, messages) = (action.flatten(), messages.unwrap_or_default());
            let by_message = action.is_none() && !messages.is_empty();
            commands.extend(
                replaced.into_iter().map(|action| Command::Replaced { action, by_message }),
            );
            commands.extend(messages.into_iter().map(Command::Send));
            commands.extend(action.map(Command::Act));
            commands.extend(drawings.iter().flat_map(|drawings| read_drawings(drawings)));
            commands.extend(report_error.then_some(Command::ReportError));
            commands.push(Command::EndTurn);
        }
        Said { connect: None, drawings: Some(drawings), .. } => {
            commands.extend(read_drawings(&drawings))
        }
        _ => return refuse(r#"expected "action" or "messages", or "connect" alone"#),
    }
    Ok(())
}

/// Any action that is not a well-formed classic one reads as a family's.
fn check(command: &Fact, forms: &[Form]) -> Result<(), String> {
    let name = command.name.as_ref();
    if let Some(form) = forms.iter().find(|form| form.name == name) {
        return form.check(command);
    }
    let unknown = |what: &str, word: &str, known: Vec<String>| {
        format!("unknown {what} `{word:.40}`, expected one of `{}`", known.join("`, `"))
    };
    Err(match (name, command.word("direction")) {
        ("move", Some(word)) => {
            let known = Direction::AROUND.into_iter().chain([Direction::StayPut]);
            unknown("direction", word, known.map(|it| it.word().to_lowercase()).collect())
        }
        ("move", None) => r#"expected a "direction", such as "north_west""#.to_owned(),
        ("observe", _) => r#"expected "at": [row, column]"#.to_owned(),
        _ => {
            let known = ["move", "dig", "save", "sleep", "observe"].into_iter();
            let known = known.chain(forms.iter().map(|form| form.name));
            unknown("action", name, known.map(str::to_owned).collect())
        }
    })
}

fn read_drawings(drawings: &RawValue) -> Vec<Command> {
    let Ok(sets) = serde_json::from_str::<BTreeMap<String, &RawValue>>(drawings.get()) else {
        return vec![Command::Misdrawn(
            "expected an object with a list of shapes for each set".to_owned(),
        )];
    };
    let read = |(set, shapes): (String, &RawValue)| match serde_json::from_str(shapes.get()) {
        _ if !Drawing::is_name(set.as_bytes()) => {
            Command::Misdrawn(format!("expected {}", Drawing::NAME_RULE))
        }
        Ok(shapes) => Command::Draw(Drawing { set, shapes }),
        Err(error) => Command::Misdrawn(format!("in {set}, {}", cause(&error))),
    };
    sets.into_iter().map(read).collect()
}

pub(crate) fn write_notice(notice: Notice<'_>, context: Context<'_>, out: &mut Vec<u8>) {
    match notice {
        Notice::Welcome { welcome, briefing, .. } => {
            // The briefing is large and already JSON, so it is spliced in as the last key.
            write_value(&Told::Welcome(welcome), out);
            out.pop();
            out.extend_from_slice(br#","briefing":"#);
            // With room for the line's end, which would otherwise double the buffer.
            out.reserve(briefing.len() + 2);
            out.extend_from_slice(briefing);
            out.push(b'}');
        }
        Notice::Turn(turn) if addresses_a_team(turn) => {
            let mut turn = turn.clone();
            for mail in &mut turn.mail {
                mail.to = context.roster.spell_out(&mail.to);
            }
            write_value(&Told::Turn(&turn), out);
        }
        Notice::Turn(turn) => write_value(&Told::Turn(turn), out),
        Notice::Team(team) => write_value(&Told::Team { team }, out),
        Notice::Unknown(error) => write_value(&Told::Unknown { reason: error.to_string() }, out),
        Notice::Death => write_value(&Told::Death, out),
        Notice::Disconnect => write_value(&Told::Disconnect, out),
        Notice::RoundEnd => return,
    }
    out.push(b'\n');
}

pub(crate) fn write_briefing(briefing: &Briefing) -> Vec<u8> {
    let mut out = Vec::new();
    write_value(briefing, &mut out);
    out
}

fn addresses_a_team(turn: &Turn) -> bool {
    turn.mail.iter().flat_map(|mail| &mail.to).any(|to| matches!(to, Address::Team { .. }))
}

fn write_value(value: &impl Serialize, out: &mut Vec<u8>) {
    let mut writer = serde_json::Serializer::with_formatter(out, OneLine);
    value.serialize(&mut writer).expect("protocol types have only string keys");
}

/// JSON allows these characters in a string, but some line readers break at them.
struct OneLine;

impl serde_json::ser::Formatter for OneLine {
    fn write_string_fragment<W>(&mut self, out: &mut W, mut text: &str) -> io::Result<()>
    where
        W: ?Sized + io::Write,
    {
        let breaks_lines =
            |&(_, c): &(usize, char)| matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}');
        while let Some((offset, separator)) = text.char_indices().find(breaks_lines) {
            write!(out, "{}\\u{:04x}", &text[..offset], u32::from(separator))?;
            text = &text[offset + separator.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

fn syntax_error(error: serde_json::Error) -> SyntaxError {
    SyntaxError { column: error.column().max(1), cause: cause(&error) }
}

/// The message without the position that serde_json appends.
pub fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    text.strip_suffix(&position).unwrap_or(&text).to_owned()
}
