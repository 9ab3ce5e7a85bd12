//! Speaks a dialect in a world of three rows, where agents 1 and 2 are red and agent 3 is blue.

use ares_protocol::{
    Address, AgentId, Command, Context, Dialect, Form, Key, Mail, Message, Notice, Payload, Roster,
    SyntaxError, Turn,
};

/// Two commands of the fire family, and one that has a key of each kind.
pub const FORMS: &[Form] = &[
    Form::placed("extinguish"),
    Form::bare("refill"),
    Form::placed("paint").with(&[Key::number("coats"), Key::word("colour", &["red", "blue"])]),
];

fn in_context<T>(speak: impl FnOnce(Context<'_>) -> T) -> T {
    let mut roster = Roster::default();
    for team in ["red", "red", "blue"] {
        roster.join(team);
    }
    speak(Context { rows: 3, roster: &roster, forms: FORMS })
}

pub fn read(dialect: Dialect, message: impl AsRef<[u8]>) -> Result<Vec<Command>, SyntaxError> {
    let mut commands = Vec::new();
    let outcome = in_context(|context| dialect.read(message.as_ref(), context, &mut commands));
    assert!(outcome.is_ok() || commands.is_empty(), "a refused message must count for nothing");
    outcome.map(|()| commands)
}

/// The lines, or the texts of the frames, that tell `notice`.
pub fn written(dialect: Dialect, notice: Notice<'_>) -> Vec<String> {
    let mut bytes = Vec::new();
    in_context(|context| dialect.write(notice, context, &mut bytes));
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    if !dialect.is_framed() {
        let line = |line: &[u8]| text(line.strip_suffix(b"\n").expect("a whole line"));
        return bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect();
    }
    let (mut frames, mut rest) = (Vec::new(), bytes.as_slice());
    while !rest.is_empty() {
        let (length, after) = rest.split_first_chunk().expect("a whole length");
        let (frame, after) = after.split_at(u32::from_le_bytes(*length) as usize);
        frames.push(text(frame.strip_suffix(b"\0").expect("a closing NUL")));
        rest = after;
    }
    frames
}

pub fn agents(ids: &[u32]) -> Vec<Address> {
    ids.iter().map(|&id| Address::Agent(AgentId(id))).collect()
}

pub fn send(to: Vec<Address>, payload: impl AsRef<[u8]>) -> Command {
    Command::Send(Message { to, payload: Payload(payload.as_ref().to_vec()) })
}

/// A turn with one message from agent 1.
pub fn mailed(to: Vec<Address>, payload: impl AsRef<[u8]>) -> Turn {
    let payload = Payload(payload.as_ref().to_vec());
    Turn { mail: vec![Mail { from: AgentId(1), to, payload }], ..Turn::default() }
}
