//! The kernel's one way into every dialect.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{
    AgentId, Briefing, Command, Form, Roster, SyntaxError, Turn, Welcome, framed, json, text,
};

/// Where clients of the framed dialects connect, on localhost. They cannot be told otherwise.
pub const FRAMED_PORT: u16 = 6001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr)]
#[serde(try_from = "String", into = "&str")]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum Dialect {
    Text,
    Json,
    #[strum(to_string = "ares-2014")]
    Ares2014,
    #[strum(to_string = "aegis-2024-09")]
    AegisSeptember2024,
    #[strum(to_string = "aegis-2024-10")]
    AegisOctober2024,
    #[strum(to_string = "aegis-2024-11")]
    AegisNovember2024,
    /// That of late November.
    #[strum(to_string = "aegis-2024")]
    Aegis2024,
    #[strum(to_string = "aegis-2024-12")]
    AegisDecember2024,
    #[strum(to_string = "aegis-2025")]
    Aegis2025,
}

/// What a dialect needs to know to translate ids and places.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub rows: i32,
    pub roster: &'a Roster,
    /// The commands of the rule families that are on.
    pub forms: &'a [Form],
}

/// Something that the kernel tells an agent.
#[derive(Clone, Copy, Debug)]
pub enum Notice<'a> {
    /// `briefing` comes from [`Dialect::briefing`]; `file` is where the agent can read it.
    Welcome {
        welcome: &'a Welcome,
        briefing: &'a [u8],
        file: &'a str,
    },
    /// The team turned out smaller or larger than the briefing said.
    Team(&'a [AgentId]),
    Turn(&'a Turn),
    RoundEnd,
    Unknown(&'a SyntaxError),
    Death,
    Disconnect,
}

impl Dialect {
    pub const ALL: [Self; 9] = [
        Self::Text,
        Self::Json,
        Self::Ares2014,
        Self::AegisSeptember2024,
        Self::AegisOctober2024,
        Self::AegisNovember2024,
        Self::Aegis2024,
        Self::AegisDecember2024,
        Self::Aegis2025,
    ];

    pub const fn name(self) -> &'static str {
        self.into_str()
    }

    /// Whether messages travel in length frames rather than lines.
    pub const fn is_framed(self) -> bool {
        !matches!(self, Self::Text | Self::Json)
    }

    pub const fn has_briefing_file(self) -> bool {
        !matches!(self, Self::Json)
    }

    /// The dialect that an agent's first line would be in.
    pub fn of_line(line: &[u8]) -> Self {
        let line = without_bom(line).trim_ascii_start();
        if line.starts_with(b"{") { Self::Json } else { Self::Text }
    }

    /// Appends the commands in one line, or in the text of one frame.
    pub fn read(
        self,
        message: &[u8],
        context: Context<'_>,
        commands: &mut Vec<Command>,
    ) -> Result<(), SyntaxError> {
        let message = without_bom(message);
        match self {
            Self::Text => commands.push(text::read_command(message, context.forms)?),
            Self::Json => json::read_commands(message, context.forms, commands)?,
            framed => commands.extend(framed::read_command(framed, message, context)?),
        }
        Ok(())
    }

    /// Appends whole lines or frames.
    pub fn write(self, notice: Notice<'_>, context: Context<'_>, out: &mut Vec<u8>) {
        match self {
            Self::Text => text::write_notice(notice, context, out),
            Self::Json => json::write_notice(notice, context, out),
            framed => framed::write_notice(framed, notice, context, out),
        }
    }

    pub fn briefing(self, briefing: &Briefing) -> Vec<u8> {
        match self {
            Self::Text => text::write_briefing(briefing),
            Self::Json => json::write_briefing(briefing),
            framed => framed::write_briefing(framed, briefing),
        }
    }
}

/// Some languages' stream writers put a byte order mark before the first line.
pub fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no dialect; choose from {all}", all = Dialect::ALL.map(Dialect::name).join(", "))]
pub struct UnknownDialect(String);

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let known = Self::ALL.into_iter().find(|dialect| name.eq_ignore_ascii_case(dialect.name()));
        known.ok_or_else(|| UnknownDialect(name.to_owned()))
    }
}

impl TryFrom<String> for Dialect {
    type Error = UnknownDialect;

    fn try_from(name: String) -> Result<Self, UnknownDialect> {
        name.parse()
    }
}
