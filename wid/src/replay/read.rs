//! Reads a replay line by line. One that was cut short ends at its last whole round.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use ares_protocol::Action;
use flate2::bufread::MultiGzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{
    FORMAT, Header, LastLine, RoundRecord, Scorer, VERSION, check_length, version_1, version_of,
};
use crate::outcome::Outcome;
use crate::source::json_cause;
use crate::world::World;
use crate::{Problem, limits};

/// How far a file is unpacked to reach its checksum, after a line was found wrong.
const MOST_CHECKED_BYTES: u64 = 1 << 30;

pub enum Entry {
    Round(RoundRecord),
    Result(Box<Outcome>),
}

pub struct Reader {
    pub header: Header,
    pub world: World,
    lines: Lines,
    rounds: u32,
    scorer: Option<Scorer>,
}

struct Lines {
    name: String,
    file: BufReader<MultiGzDecoder<BufReader<Box<dyn Read + Send>>>>,
    line: Vec<u8>,
    number: usize,
}

/// Tells the last line from a round, however its keys are spaced or ordered.
#[derive(Deserialize)]
struct Peek {
    result: Option<serde::de::IgnoredAny>,
}

pub(crate) fn read_header(line: &[u8]) -> Result<(Header, World), String> {
    let version = version_of(line, FORMAT).ok_or_else(|| {
        match version_of(line, super::percept_log::FORMAT) {
            Some(_) => "this holds one team's percepts and no world; give it to `ares rerun`, with an agent and a team",
            None => "this is no ARES replay, or it ends within its header",
        }
    })?;
    Problem::check_version("replay", version, VERSION).map_err(|error| error.to_string())?;
    let mut header: Header = serde_json::from_slice(line).map_err(|error| json_cause(&error))?;
    if header.agents.len() > limits::AGENTS as usize {
        return Err(format!("it has more than the limit of {} agents", limits::AGENTS));
    }
    let world = header.read_world().map_err(|problem| problem.to_string())?;
    if version == 1 {
        version_1::add_round_zero(&mut header, &world);
    }
    Ok((header, world))
}

impl Reader {
    pub fn new(
        name: impl std::fmt::Display,
        file: impl Read + Send + 'static,
    ) -> Result<Self, Problem> {
        let (name, file) = (name.to_string(), Box::new(file) as Box<dyn Read + Send>);
        let file = BufReader::new(MultiGzDecoder::new(BufReader::new(file)));
        let mut lines = Lines { name, file, line: Vec::new(), number: 0 };

        let first = match lines.advance() {
            Ok(_) => lines.line.as_slice(),
            Err(problem) if lines.is_gzip() => return Err(problem),
            Err(_) => &[],
        };
        let read = read_header(first).map_err(|cause| lines.problem(cause));
        let is_whole_line = lines.line.ends_with(b"\n");
        let (header, world) =
            read.map_err(|problem| lines.damage().filter(|_| is_whole_line).unwrap_or(problem))?;
        Ok(Self { scorer: Scorer::of(&header), header, world, lines, rounds: 0 })
    }

    pub(crate) fn next_line(&mut self) -> Result<Option<&[u8]>, Problem> {
        Ok(self.lines.advance()?.then_some(&self.lines.line))
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, Problem> {
        self.read_entry().map_err(|problem| self.damage().unwrap_or(problem))
    }

    /// Reads to the end, and says whether the file fails its checksum. A flipped bit gives wrong
    /// lines long before the checksum shows it, and must not be taken for a forgery.
    pub(super) fn damage(&mut self) -> Option<Problem> {
        self.lines.damage()
    }

    fn read_entry(&mut self) -> Result<Option<Entry>, Problem> {
        if !self.lines.advance()? {
            return Ok(None);
        }
        let mut record = match self.lines.parse::<RoundRecord>() {
            Ok(record) => record,
            Err(_) if self.lines.parse::<Peek>().is_ok_and(|peek| peek.result.is_some()) => {
                return Ok(Some(Entry::Result(self.lines.parse::<LastLine<_>>()?.result)));
            }
            Err(problem) => return Err(problem),
        };
        self.rounds += 1;
        let is_whole = self.header.check_head_count(record.turns.len(), record.agents.len());
        is_whole.and(check_length(self.rounds)).map_err(|cause| self.problem(cause))?;
        for turn in &record.turns {
            if let Some(Action::Family(command)) = &turn.orders.action
                && !self.header.rules.has_command(command)
            {
                return Err(self.problem(format!("its rules have no such action: {command}")));
            }
        }
        if let Some(scorer) = &mut self.scorer {
            record.scores = scorer.scores_after(&record.events);
        }
        Ok(Some(Entry::Round(record)))
    }

    /// A problem with the line that was read last.
    pub fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        self.lines.problem(cause)
    }
}

impl Lines {
    /// Reads the next whole line that is not blank.
    fn advance(&mut self) -> Result<bool, Problem> {
        loop {
            self.line.clear();
            self.number += 1;
            match (&mut self.file).take(limits::FILE_BYTES).read_until(b'\n', &mut self.line) {
                Ok(0) => return Ok(false),
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
                Err(error) => return Err(self.problem(format!("the file is damaged: {error}"))),
                Ok(length) if length as u64 == limits::FILE_BYTES => {
                    let limit = limits::FILE_BYTES >> 20;
                    return Err(
                        self.problem(format!("this line is longer than the limit of {limit} MiB"))
                    );
                }
                Ok(_) if self.line.trim_ascii().is_empty() => {}
                Ok(_) => return Ok(self.line.ends_with(b"\n") || self.parse::<Peek>().is_ok()),
            }
        }
    }

    fn is_gzip(&self) -> bool {
        self.file.get_ref().header().is_some()
    }

    fn damage(&mut self) -> Option<Problem> {
        let error =
            io::copy(&mut (&mut self.file).take(MOST_CHECKED_BYTES), &mut io::sink()).err()?;
        Some(self.problem(format!("the file is damaged: {error}")))
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        serde_json::from_slice(&self.line).map_err(|error| self.problem(json_cause(&error)))
    }

    fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::new(&self.name, cause).on_line(self.number)
    }
}
