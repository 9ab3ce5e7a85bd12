//! What a team may be told of its failures while the worlds are hidden.
//!
//! An agent that has its briefing can copy the world into anything that it writes: a message, the
//! name of an exception or of a file, an exit status. So only words of ARES's, names that the
//! language defines, and words and places in the team's own files are shown.

use std::path::Path;

use ares_files::load;
use ares_files::system::with_slashes;
use ares_kernel::{Failure, FailureKind, Frame, Sign, Stage, Traceback};
use walkdir::WalkDir;

/// A larger file is data, and no source.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

/// The errors of Python, Java, JavaScript, Rust, C and C++ themselves.
const STANDARD_ERRORS: &str = "
    ArithmeticError AssertionError AttributeError BlockingIOError BrokenPipeError EOFError Exception
    FileExistsError FileNotFoundError ImportError IndentationError IndexError IsADirectoryError
    JSONDecodeError KeyError LookupError MemoryError ModuleNotFoundError NameError
    NotADirectoryError NotImplementedError OSError OverflowError PermissionError RecursionError
    RuntimeError StatisticsError StopIteration SyntaxError TabError TimeoutError TypeError
    UnboundLocalError UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError Empty
    AccessDeniedException ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException
    ClassCastException ClassNotFoundException ConcurrentModificationException EmptyStackException
    FileNotFoundException IOException IllegalArgumentException IllegalStateException
    IndexOutOfBoundsException InputMismatchException MatchException NegativeArraySizeException
    NoClassDefFoundError NoSuchElementException NoSuchFileException NoSuchMethodError
    NullPointerException NumberFormatException OutOfMemoryError RuntimeException StackOverflowError
    StringIndexOutOfBoundsException UncheckedIOException UnsupportedOperationException
    Error RangeError ReferenceError
    panic assertion
    bad_alloc bad_array_new_length bad_function_call bad_optional_access bad_variant_access
    invalid_argument length_error logic_error out_of_range runtime_error";

/// A team's files as they were handed in.
pub struct OwnFiles {
    /// Each with its path inside the team's folder.
    texts: Vec<(String, String)>,
}

impl OwnFiles {
    pub fn read(folder: &Path) -> Self {
        let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let sources = files.filter(|file| {
            file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_SOURCE_BYTES)
        });
        let texts = sources.filter_map(|file| {
            let name = with_slashes(file.path().strip_prefix(folder).ok()?);
            Some((name, load::text(file.path()).ok()?.text))
        });
        Self { texts: texts.collect() }
    }

    /// The end of a sentence that starts with "an agent".
    pub fn tell(&self, failure: &Failure) -> String {
        if failure.stage != Stage::Playing {
            return failure.for_its_author();
        }
        let what = match (&failure.traceback, failure.kind) {
            (Some(traceback), _) => {
                // A traceback keeps only its innermost frames, which may all be a library's.
                let frames = [&failure.own_frames[..], &traceback.frames].concat();
                self.tell_traceback(&Traceback { frames, ..traceback.clone() })
            }
            (None, FailureKind::Exited) => "ended before the game was over".to_owned(),
            (None, FailureKind::Killed) => "was killed".to_owned(),
            (None, FailureKind::BrokeProtocol) => "broke the protocol".to_owned(),
            // These name a signal or a limit, and hold no text or figure of the agent's.
            (None, _) => match failure.own_frames.iter().find_map(|frame| self.place_of(frame)) {
                Some(place) => format!("{} at {place}", failure.cause),
                None => failure.cause.clone(),
            },
        };
        let is_safe = |sign: &&Sign| match sign {
            Sign::MissingPackage(name) => self.has_word(name),
            _ => true,
        };
        match failure.sign.as_ref().filter(is_safe).and_then(Sign::advice) {
            Some(advice) => format!("{what}\n{advice}"),
            None => what,
        }
    }

    /// For a game that was stored with only the text of its failures.
    pub fn tell_reason(&self, reason: &str) -> String {
        let quoted = Vec::from_iter(reason.lines().filter_map(|line| line.strip_prefix("| ")));
        let traceback = Traceback::at_end_of(&quoted.join("\n"));
        traceback.map_or("failed".to_owned(), |traceback| self.tell_traceback(&traceback))
    }

    fn tell_traceback(&self, traceback: &Traceback) -> String {
        let name = traceback.error_type.rsplit(['.', '$', ':']).next().unwrap_or_default();
        let is_known =
            STANDARD_ERRORS.split_whitespace().any(|it| it == name) || self.has_word(name);
        let error = if is_known { name } else { "an error" };
        match traceback.frames.iter().find_map(|frame| self.place_of(frame)) {
            Some(place) => format!("stopped with {error} at {place}"),
            None => format!("stopped with {error}"),
        }
    }

    /// `None` for a place in the SDK, or in no file of the team's.
    pub(super) fn place_of(&self, Frame { file, line }: &Frame) -> Option<String> {
        let file = Path::new(file.trim_start_matches("./"));
        let is_sdk =
            |part: &std::ffi::OsStr| Path::new(part).file_stem().is_some_and(|it| it == "ares");
        // Java names a file by its package, without the folders above that.
        let named = self.texts.iter().filter(|(name, _)| Path::new(name).ends_with(file));
        let (name, text) = named.min_by_key(|(name, _)| name.len())?;
        let is_own = file.file_name().is_some() && !file.iter().any(is_sdk);
        (is_own && *line as usize <= text.lines().count()).then(|| format!("{name}, line {line}"))
    }

    fn has_word(&self, word: &str) -> bool {
        let is_whole = |text: &str, start: usize| {
            let is_letter = |c: char| c.is_alphanumeric() || c == '_';
            !text[..start].ends_with(is_letter)
                && !text[start + word.len()..].starts_with(is_letter)
        };
        let mut texts = self.texts.iter().map(|(_, text)| text);
        !word.is_empty()
            && texts.any(|text| text.match_indices(word).any(|(start, _)| is_whole(text, start)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(error_type: &str, frames: &[(&str, u32)]) -> String {
        let files = [
            ("agent.py", "class Stuck(Exception):\n    pass\nmain()\n"),
            ("ares.py", "sdk\n"),
            ("src/main/java/red/Bot.java", "class Bot {}\n"),
        ];
        let own = OwnFiles { texts: files.map(|(name, text)| (name.into(), text.into())).into() };
        let frames = frames.iter().map(|&(file, line)| Frame { file: file.into(), line }).collect();
        own.tell_traceback(&Traceback {
            error_type: error_type.into(),
            message: "map".into(),
            frames,
        })
    }

    #[test]
    fn the_type_and_the_innermost_place_in_the_teams_own_files_are_told() {
        let frames = [("/usr/lib/heapq.py", 1), ("ares.py", 1), ("agent.py", 3), ("agent.py", 1)];
        assert_eq!(told("KeyError", &frames), "stopped with KeyError at agent.py, line 3");
        assert_eq!(told("__main__.Stuck", &[]), "stopped with Stuck");
        assert_eq!(
            told("java.lang.NullPointerException", &[("red/Bot.java", 1)]),
            "stopped with NullPointerException at src/main/java/red/Bot.java, line 1"
        );
    }

    #[test]
    fn a_name_or_a_line_that_the_agent_made_up_is_not() {
        let frames = [("survivor_at_3_4.py", 1), ("agent.py", 304), ("", 1)];
        assert_eq!(told("SurvivorAt3x4Error", &frames), "stopped with an error");
        assert_eq!(told("row3.col4.KeyError", &[]), "stopped with KeyError");
    }
}
