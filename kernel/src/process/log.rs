//! An agent's stderr and stray output, and the kernel's notes to its author.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::task::{Context, Waker};

use ares_protocol::AgentId;
use ares_wid::Setting;

use super::Process;
use super::lines::Lines;
use crate::LogLine;
use crate::failure::{ShortPaths, Tail, quoted};
use crate::limits::LOG_BYTES;
use crate::system::Reader;

const ROUND_EXCERPT_BYTES: usize = 2 << 10;
const GAME_EXCERPT_BYTES: usize = 256 << 10;
const BUILD_HEAD_BYTES: usize = 1 << 20;
/// Java's deepest stack trace has 1,024 lines, and its error comes first.
const TAIL_BYTES: usize = 128 << 10;

pub struct Log {
    /// The round that notes are marked with. It is 0 at start-up.
    round: u32,
    stderr: Option<Reader>,
    /// The start of a build's output. An agent's is not kept.
    head: Option<Vec<u8>>,
    tail: VecDeque<u8>,
    /// How much has entered the tail since the turn began.
    recent: usize,
    /// What the agent writes is a stack that the kernel asked for, and enters only the tail.
    is_muted: bool,
    sink: Sink,
    lines: Option<Lines>,
    /// For the replay and for lines. The file has what was written.
    paths: ShortPaths,
}

struct Sink {
    file: Option<(File, PathBuf)>,
    room: usize,
    at_line_start: bool,
    error: Option<anyhow::Error>,
    /// This round's share of the replay, and what is left of the game's.
    excerpt: Vec<u8>,
    excerpt_room: usize,
}

impl Log {
    pub fn new(file: Option<(File, PathBuf)>) -> Self {
        let sink = Sink {
            file,
            room: LOG_BYTES,
            at_line_start: true,
            error: None,
            excerpt: Vec::new(),
            excerpt_room: GAME_EXCERPT_BYTES,
        };
        Self {
            round: 0,
            stderr: None,
            head: None,
            tail: VecDeque::new(),
            recent: 0,
            is_muted: false,
            sink,
            lines: None,
            paths: ShortPaths::default(),
        }
    }

    /// From now on it keeps each line for [`Self::take_lines`].
    pub fn keep_lines_of(&mut self, agent: AgentId) {
        self.lines = Some(Lines::new(agent));
    }

    pub fn take_lines(&mut self) -> Vec<LogLine> {
        let lines = self.lines.as_mut().map(Lines::take).unwrap_or_default().into_iter();
        lines.map(|line| LogLine { text: self.paths.shorten(line.text), ..line }).collect()
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn begin_round(&mut self, round: u32) {
        if self.lines.is_some() {
            self.drain();
        }
        self.lines.iter_mut().for_each(|lines| lines.end_line(self.round));
        self.round = round;
    }

    /// What came before now is no longer recent.
    pub fn mark_recent(&mut self) {
        self.recent = 0;
    }

    pub fn listen_for_stack(&mut self) {
        self.drain_all();
        self.tail.clear();
        self.is_muted = true;
    }

    pub fn of_build() -> Self {
        Self { head: Some(Vec::new()), ..Self::new(None) }
    }

    pub fn follow(&mut self, process: &Process, stderr: Reader) {
        (self.paths, self.stderr) = (ShortPaths::new(&process.own_folders), Some(stderr));
    }

    /// Takes what the runtime has seen waiting.
    pub fn catch_up(&mut self) {
        self.read(Some(&mut Context::from_waker(Waker::noop())));
    }

    /// Takes what is waiting now, and says whether there was any.
    pub fn drain(&mut self) -> bool {
        self.read(None)
    }

    /// Bounded, since a process that is being killed may still write. A pipe holds at most 1 MiB.
    pub fn drain_all(&mut self) {
        for _ in 0..17 {
            if !self.drain() {
                break;
            }
        }
    }

    fn read(&mut self, cx: Option<&mut Context<'_>>) -> bool {
        let Some(mut stderr) = self.stderr.take() else { return false };
        let length = stderr.read(cx, |bytes| {
            if let Some(head) = &mut self.head {
                head.extend(&bytes[..bytes.len().min(BUILD_HEAD_BYTES - head.len())]);
            }
            self.add_to_tail(bytes);
            if !self.is_muted {
                self.sink.write(bytes);
                self.lines.iter_mut().for_each(|lines| lines.print(self.round, bytes));
            }
        });
        self.stderr = Some(stderr);
        length.is_some()
    }

    pub fn add_to_tail(&mut self, bytes: &[u8]) {
        self.recent += bytes.len();
        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    pub fn note(&mut self, note: impl std::fmt::Display) {
        if self.lines.is_some() {
            // What the agent printed before the note is then shown before it.
            self.drain();
        }
        self.lines.iter_mut().for_each(|lines| lines.note(self.round, &note.to_string()));
        if self.sink.file.is_none() && self.sink.excerpt_space() == 0 {
            return;
        }
        let gap = if self.sink.at_line_start { "" } else { "\n" };
        let when = match self.round {
            0 => "start-up".to_owned(),
            round => format!("round {round}"),
        };
        self.sink.write(format!("{gap}[ares, {when}] {note}\n").as_bytes());
    }

    /// Keeps a line printed before `CONNECT` as if it were stderr, since it may explain a failure.
    pub fn before_connect(&mut self, line: &str) {
        self.add_to_tail(format!("{line}\n").as_bytes());
        self.note(format_args!("printed before it joined the game: {line}"));
    }

    /// What was logged since the last call, as far as a replay keeps it.
    pub fn take_excerpt(&mut self) -> String {
        let sink = &mut self.sink;
        let is_cut = !sink.excerpt.is_empty() && sink.excerpt_space() == 0;
        let mut text = self.paths.shorten(String::from_utf8_lossy(&sink.excerpt).into_owned());
        if quoted::is_noise(&text) {
            text.drain(..text.find('\n').map_or(text.len(), |end| end + 1));
        }
        sink.excerpt_room -= std::mem::take(&mut sink.excerpt).len();
        if is_cut {
            let what = if sink.excerpt_room == 0 { "game" } else { "round" };
            text += &format!(
                "\n[ares] the replay keeps no more of this {what}'s log; see {}\n",
                Setting::Logs
            );
        }
        text
    }

    /// The last lines of stderr.
    pub fn last_lines(&mut self) -> Vec<String> {
        self.drain_all();
        quoted::last_lines(&self.tail().text)
    }

    /// The end of stderr, as far as it has been read.
    pub fn tail(&mut self) -> Tail {
        let bytes = self.tail.make_contiguous();
        let (earlier, recent) = bytes.split_at(bytes.len().saturating_sub(self.recent));
        Tail::new(&String::from_utf8_lossy(earlier), &String::from_utf8_lossy(recent))
    }

    /// A compiler's later errors often follow from its first. If the last lines hold that, or there
    /// is none, they are given instead.
    pub fn lines_from_first_error(&mut self) -> Vec<String> {
        let last_lines = self.last_lines();
        let head = String::from_utf8_lossy(self.head.as_deref().unwrap_or_default());
        let is_error = |line: &str| {
            ["error:", "error[", "[ERROR]"].iter().any(|sign| line.starts_with(sign))
                || [": error:", ": fatal error:"].iter().any(|sign| line.contains(sign))
        };
        let from_error = head.lines().skip_while(|line| !is_error(line));
        let mut lines = from_error.filter(|line| !line.trim().is_empty()).map(quoted::shortened);
        let first = Vec::from_iter(lines.by_ref().take(quoted::LINES));
        if first.is_empty() || last_lines.ends_with(&first) && lines.next().is_none() {
            return last_lines;
        }
        first
    }

    pub fn close(&mut self) -> anyhow::Result<()> {
        self.drain_all();
        self.lines.iter_mut().for_each(|lines| lines.end_line(self.round));
        self.sink.error.take().map_or(Ok(()), Err)
    }
}

impl Sink {
    fn excerpt_space(&self) -> usize {
        self.excerpt_room.min(ROUND_EXCERPT_BYTES) - self.excerpt.len()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.excerpt.extend(&bytes[..bytes.len().min(self.excerpt_space())]);
        self.at_line_start = bytes.last().map_or(self.at_line_start, |&last| last == b'\n');
        let Some((file, path)) = self.file.as_mut().filter(|_| !bytes.is_empty()) else { return };
        let kept = &bytes[..bytes.len().min(self.room)];
        self.room -= kept.len();
        let mut written = file.write_all(kept);
        if self.room == 0 {
            let limit = LOG_BYTES >> 20;
            written = written
                .and(writeln!(file, "\n[ares] the log ends here, at its limit of {limit} MiB"));
        }
        self.error = written.err().map(|error| ares_files::disk::unwritable(path, error));
        if self.room == 0 || self.error.is_some() {
            self.file = None;
        }
    }
}
