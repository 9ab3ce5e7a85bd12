//! The error with which a language's runtime ended a program, and where it arose.

use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::quoted::useful_lines;
use super::{Frame, pattern};

/// A launch script or a runtime may write a few lines after the error.
const MOST_LINES_AFTER: usize = 12;
/// More than Java's deepest stack trace has.
const MOST_FRAMES: usize = 2000;
const MESSAGE_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traceback {
    /// Such as `KeyError`, `java.lang.NullPointerException` or `panic`.
    pub error_type: String,
    pub message: String,
    /// The innermost comes first, and none is repeated.
    pub frames: Vec<Frame>,
}

/// A traceback, and where it stands among the lines.
pub(super) struct Located {
    pub traceback: Traceback,
    pub error_line: usize,
    /// Where a quote starts that shows the error and the frames next to it.
    pub first_to_quote: usize,
    last: usize,
}

type Found = Option<Located>;

impl Located {
    /// The last one in `lines`. Only one in the `recent` last lines may have many lines after it,
    /// as a long message has: an earlier error was caught, or the program went on.
    pub fn find(lines: &[&str], recent: usize) -> Option<Self> {
        let found = [python, java, node, rust, c].into_iter().filter_map(|read| read(lines));
        let found = found.max_by_key(|found| found.last)?;
        (lines.len() - found.last <= MOST_LINES_AFTER.max(recent)).then_some(found)
    }
}

impl Traceback {
    /// `None` if `stderr` does not end in one.
    pub fn at_end_of(stderr: &str) -> Option<Self> {
        Located::find(&useful_lines(stderr), 0).map(|found| found.traceback)
    }

    /// `lead` lines before the error's are worth quoting.
    fn at(self, error_line: usize, lead: usize, last: usize) -> Found {
        let first_to_quote = error_line.saturating_sub(lead);
        Some(Located { traceback: self, error_line, first_to_quote, last })
    }

    fn new(error_type: &str, message: &str, innermost_first: impl Iterator<Item = Frame>) -> Self {
        let mut frames = Vec::new();
        for frame in innermost_first {
            if frames.len() < MOST_FRAMES && !frames.contains(&frame) {
                frames.push(frame);
            }
        }
        let [error_type, message] =
            [error_type, message].map(|text| text.chars().take(MESSAGE_CHARS).collect());
        Self { error_type, message, frames }
    }
}

fn last_match<'a>(lines: &[&'a str], pattern: &Regex) -> Option<(usize, Captures<'a>)> {
    lines.iter().enumerate().rev().find_map(|(index, line)| Some((index, pattern.captures(line)?)))
}

fn part<'a>(found: &Captures<'a>, name: &str) -> &'a str {
    found.name(name).map_or("", |part| part.as_str())
}

pub(super) fn frame(found: &Captures<'_>) -> Option<Frame> {
    Some(Frame {
        file: part(found, "file").replace('\\', "/"),
        line: part(found, "line").parse().ok()?,
    })
}

fn is_indented(line: &&&str) -> bool {
    line.starts_with([' ', '\t'])
}

fn python(lines: &[&str]) -> Found {
    let place = pattern!(r#"^  File "(?<file>.*)", line (?<line>\d+)"#);
    let (innermost, _) = last_match(lines, place)?;
    let last = innermost + lines[innermost..].iter().take_while(is_indented).count();
    let error = pattern!(r"^(?<type>[^\s:]+)(: (?<message>.*))?$").captures(lines.get(last)?)?;
    let above = lines[..=innermost].iter().rev().take_while(is_indented);
    let frames = above.filter_map(|line| frame(&place.captures(line)?));
    Traceback::new(part(&error, "type"), part(&error, "message"), frames).at(last, 7, last)
}

pub(super) fn java_frame(line: &str) -> Option<Frame> {
    let place = pattern!(r"^\tat (?<package>.*\.)?[^.]+\.[^.]+\((?<file>[^():]+):(?<line>\d+)\)");
    let found = place.captures(line)?;
    let Frame { file, line } = frame(&found)?;
    Some(Frame { file: part(&found, "package").replace('.', "/") + &file, line })
}

fn java(lines: &[&str]) -> Found {
    let start = pattern!(
        r#"^(Exception in thread ".*?" |Caused by: )(?<type>[\w.$]+)(: (?<message>.*))?$"#
    );
    let (first, error) = last_match(lines, start)?;
    let last = first + lines[first..].iter().rposition(|line| line.starts_with('\t')).unwrap_or(0);
    // A cause leaves out the frames that it shares with the errors above it.
    let outermost =
        lines[..=first].iter().rposition(|line| line.starts_with("Exception in thread"));
    let outer = &lines[outermost.unwrap_or(first)..first];
    let frames = lines[first..].iter().chain(outer).filter_map(|line| java_frame(line));
    Traceback::new(part(&error, "type"), part(&error, "message"), frames).at(first, 0, last)
}

pub(super) fn node_frame(line: &str) -> Option<Frame> {
    let place = pattern!(
        r"^(    at (.*? \(|async )?)?(?<file>[^\s()][^()]*?):(?<line>\d+)(:\d+\)?( \{)?)?$"
    );
    frame(&place.captures(line)?)
}

fn node(lines: &[&str]) -> Found {
    let (last, _) = last_match(lines, pattern!(r"^Node\.js v\d"))?;
    let (caret, _) = last_match(&lines[..last], pattern!(r"^\s*\^+\s*$")).unzip();
    let first = caret.unwrap_or(0).saturating_sub(2);
    let report = &lines[first..last];
    let start = pattern!(r"^(?<type>\w*(Error|Exception))( \[\w+\])?(: (?<message>.*))?$");
    let (lead, error) =
        report.iter().enumerate().find_map(|(index, line)| Some((index, start.captures(line)?)))?;
    let frames = report.iter().filter_map(|line| node_frame(line));
    let traceback = Traceback::new(part(&error, "type"), part(&error, "message"), frames);
    traceback.at(first + lead, lead.min(3), last)
}

fn rust(lines: &[&str]) -> Found {
    let start = pattern!(r"^thread '.*'( \(\d+\))? panicked at (?<file>.+):(?<line>\d+):\d+:$");
    let (first, found) = last_match(lines, start)?;
    let message = lines.get(first + 1).unwrap_or(&"");
    Traceback::new("panic", message, frame(&found).into_iter()).at(first, 0, first)
}

fn c(lines: &[&str]) -> Found {
    let end = pattern!(
        r"^[^:]*: (?<file>[^:]+):(?<line>\d+): .*: Assertion .* failed\.$|^terminate called after throwing an instance of '(?<type>.+)'$"
    );
    let (last, found) = last_match(lines, end)?;
    let error_type = found.name("type").map_or("assertion", |name| name.as_str());
    Traceback::new(error_type, "", frame(&found).into_iter()).at(last, 0, last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gist(stderr: &str) -> Option<String> {
        let Traceback { error_type, frames, .. } = Traceback::at_end_of(stderr)?;
        let places = frames.iter().map(|Frame { file, line }| format!(" {file}:{line}"));
        Some(error_type + &String::from_iter(places))
    }

    const PYTHON: &str = "Traceback (most recent call last):\n  File \"agent.py\", line 9, in <module>\n    \
                          main()\n  File \"lib/plan.py\", line 4, in main\n    d[1]\n    ~^^^\nKeyError: 1\n";

    #[test]
    fn each_language_gives_the_type_and_the_places() {
        for (stderr, wanted) in [
            (PYTHON, "KeyError lib/plan.py:4 agent.py:9"),
            (
                "  File \"a.py\", line 1\n    (\n    ^\nSyntaxError: never closed\ndone",
                "SyntaxError a.py:1",
            ),
            (
                "Exception in thread \"main\" java.lang.IllegalStateException: a\nb\n\
                 \tat java.base/java.util.List.of(List.java:7)\n\tat red.team.Bot$1.run(Bot.java:12)\n\
                 \tat Agent.main(Agent.java:3)\n\tat Agent.main(Agent.java:3)",
                "java.lang.IllegalStateException java/base/java/util/List.java:7 red/team/Bot.java:12 Agent.java:3",
            ),
            (
                "agent.mjs:3\nnull.x;\n     ^\n\nTypeError: Cannot read\n    at act (agent.mjs:3:6)\n    \
                 at async my lib/b.mjs:8:1\n\nNode.js v20.1.0",
                "TypeError agent.mjs:3 my lib/b.mjs:8",
            ),
            (
                "thread 'main' (7) panicked at src/main.rs:5:9:\nno\nnote: run with",
                "panic src/main.rs:5",
            ),
            ("agent: agent.c:12: main: Assertion `x > 1' failed.", "assertion agent.c:12"),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what(): at",
                "std::out_of_range",
            ),
        ] {
            assert_eq!(gist(stderr).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn an_error_that_the_program_outlived_is_not_its_last() {
        assert_eq!(gist(&format!("{PYTHON}{}", "thinking\n".repeat(20))), None);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn what_came_before_changes_nothing(
            before in "(\\PC{0,20}\n|\tat a.b\\(c:1\\)\n|Node.js v1\n|\\^\n|  File \"x\", line 1\n){0,9}"
        ) {
            let _ = Traceback::at_end_of(&before);
            proptest::prop_assert_eq!(gist(&format!("{before}{PYTHON}")), gist(PYTHON));
        }
    }
}
