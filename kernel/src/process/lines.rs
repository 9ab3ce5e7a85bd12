//! Cuts an agent's log into lines, for a front end that shows them as they come.

use ares_protocol::AgentId;

use crate::LogLine;
use crate::failure::BacktraceFilter;
use crate::failure::quoted::is_noise;
use crate::limits::LOG_BYTES;

/// A longer line is given in pieces.
const LINE_BYTES: usize = 4096;

pub struct Lines {
    agent: AgentId,
    /// The start of a line with no end yet.
    open: Vec<u8>,
    ready: Vec<LogLine>,
    /// What is left of the log's limit.
    room: usize,
    backtraces: BacktraceFilter,
}

impl Lines {
    pub fn new(agent: AgentId) -> Self {
        Self {
            agent,
            open: Vec::new(),
            ready: Vec::new(),
            room: LOG_BYTES,
            backtraces: BacktraceFilter::default(),
        }
    }

    pub fn print(&mut self, round: u32, bytes: &[u8]) {
        for &byte in bytes {
            let starts_a_character = byte & 0xc0 != 0x80;
            if byte == b'\n' {
                self.open.pop_if(|last| *last == b'\r');
                self.take_open(round);
                continue;
            } else if self.open.len() >= LINE_BYTES + if starts_a_character { 0 } else { 4 } {
                self.take_open(round);
            }
            self.open.push(byte);
        }
    }

    pub fn note(&mut self, round: u32, note: &str) {
        self.end_line(round);
        note.lines().for_each(|line| self.add(round, line.to_owned(), true));
    }

    /// Gives a line that lacks its end, so that it keeps its round.
    pub fn end_line(&mut self, round: u32) {
        if !self.open.is_empty() {
            self.take_open(round);
        }
    }

    pub fn take(&mut self) -> Vec<LogLine> {
        std::mem::take(&mut self.ready)
    }

    fn take_open(&mut self, round: u32) {
        let text = String::from_utf8_lossy(&self.open).into_owned();
        self.open.clear();
        if self.backtraces.keeps(&text) && !is_noise(&text) {
            self.add(round, text, false);
        }
    }

    fn add(&mut self, round: u32, text: String, is_note: bool) {
        if self.room == 0 {
            return;
        }
        let agent = self.agent;
        self.room = self.room.saturating_sub(text.len() + 1);
        self.ready.push(LogLine { agent, round, text, is_note });
        if self.room == 0 {
            let text = format!("the log ends here, at its limit of {} MiB", LOG_BYTES >> 20);
            self.ready.push(LogLine { agent, round, text, is_note: true });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
        let mut lines = Lines::new(AgentId(1));
        pieces.into_iter().for_each(|piece| lines.print(1, piece));
        lines.end_line(1);
        lines.take().into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let printed = "é\r\n\nhalf".as_bytes();
        for size in 1..=printed.len() {
            assert_eq!(texts(printed.chunks(size)), ["é", "", "half"]);
        }
    }

    #[test]
    fn a_long_line_is_cut_between_characters_and_a_flood_ends() {
        let long = "€".repeat(LINE_BYTES);
        let pieces = texts([long.as_bytes()]);
        assert_eq!((pieces.len(), pieces.concat()), (3, long));
        let flood = texts([vec![b'x'; 2 * LOG_BYTES].as_slice()]);
        assert!(flood.last().unwrap().starts_with("the log ends here"));
        assert!(flood.concat().len() < LOG_BYTES + 2 * LINE_BYTES);
    }
}
