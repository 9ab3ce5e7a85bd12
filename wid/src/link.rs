//! What the kernel and the WID process say to each other. Both ends are the same build.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use ares_protocol::{AgentId, Fact, Turn};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::GameSpec;
use crate::game::{Dropped, Outbox};
use crate::outcome::{Entrant, Protection};
use crate::remarks::Remarks;
use crate::replay::TurnRecord;

#[derive(BorshSerialize, BorshDeserialize)]
pub enum Request {
    /// Answered by `Json<Result<(), Problem>>`.
    Open(Box<GameSpec>, Json<Recording>),
    /// Answered by a `Welcome`.
    Join { team: String },
    /// Answered by a `Map`.
    Map(AgentId),
    /// Answered by a [`Step`].
    Start(Json<(Vec<Entrant>, Protection)>),
    /// With what a person dropped in. Answered by a [`Step`].
    Play(Vec<TurnRecord>, Vec<Fact>),
    /// With the remarks on each agent. Answered by `Json<Outcome>`.
    Finish(Json<Vec<Remarks>>),
}

/// Where the lines of a game's replay go.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    pub file: Option<PathBuf>,
    /// Whether each step brings its line along, for a viewer.
    pub is_watched: bool,
}

#[derive(BorshSerialize, BorshDeserialize)]
#[borsh(init = deliver)]
pub struct Step {
    /// By agent: its next turn, or `None` once it has left the game.
    pub turns: Vec<Option<Turn>>,
    pub notes: Vec<(AgentId, Dropped)>,
    pub game_over: bool,
    pub line: Option<Vec<u8>>,
    /// Joins the turns only on arrival, so that a broadcast crosses the link once.
    pub(crate) outbox: Outbox,
}

impl Step {
    fn deliver(&mut self) {
        std::mem::take(&mut self.outbox).deliver(&mut self.turns);
    }
}

/// Carries a rare message as JSON, which spares its types a second encoding.
pub struct Json<T>(pub T);

impl<T: Serialize> BorshSerialize for Json<T> {
    fn serialize<W: Write>(&self, to: &mut W) -> io::Result<()> {
        BorshSerialize::serialize(&serde_json::to_vec(&self.0)?, to)
    }
}

impl<T: DeserializeOwned> BorshDeserialize for Json<T> {
    fn deserialize_reader<R: Read>(from: &mut R) -> io::Result<Self> {
        Ok(Self(serde_json::from_slice(&Vec::<u8>::deserialize_reader(from)?)?))
    }
}

/// One end of the link. Each message is a length and its bytes, sent in one write.
pub struct Link<R, W> {
    from: io::BufReader<R>,
    to: W,
    buffer: Vec<u8>,
}

impl<R: Read, W: Write> Link<R, W> {
    pub fn new(from: R, to: W) -> Self {
        Self { from: io::BufReader::with_capacity(1 << 16, from), to, buffer: Vec::new() }
    }

    pub fn send(&mut self, message: &impl BorshSerialize) -> io::Result<()> {
        self.buffer.clear();
        self.buffer.extend([0; 8]);
        message.serialize(&mut self.buffer)?;
        let length = self.buffer.len() as u64 - 8;
        self.buffer[..8].copy_from_slice(&length.to_le_bytes());
        self.to.write_all(&self.buffer)
    }

    pub fn receive<T: BorshDeserialize>(&mut self) -> io::Result<T> {
        let length = u64::deserialize_reader(&mut self.from)?;
        self.buffer.resize(length as usize, 0);
        self.from.read_exact(&mut self.buffer)?;
        T::try_from_slice(&self.buffer)
    }

    /// Waits for the next message, and says whether the other end has gone instead.
    pub(crate) fn is_closed(&mut self) -> io::Result<bool> {
        Ok(io::BufRead::fill_buf(&mut self.from)?.is_empty())
    }
}
