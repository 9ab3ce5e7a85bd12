//! The error with which a language's runtime ended a program, and where it arose.

use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::pattern;

/// A launch script or a runtime may write a few lines after the error.
const MOST_LINES_AFTER: usize = 12;
const MOST_FRAMES: usize = 24;
const MESSAGE_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traceback {
    /// Such as `KeyError`, `java.lang.NullPointerException` or `panic`.
    pub error_type: String,
    pub message: String,
    /// The innermost comes first, and none is repeated.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub file: String,
    pub line: u32,
}

/// A traceback, and the index of its last line.
type Found = Option<(Traceback, usize)>;

impl Traceback {
    /// `None` if `stderr` does not end in one: an earlier error was caught, or the program went on.
    pub fn at_end_of(stderr: &str) -> Option<Self> {
        let lines = Vec::from_iter(stderr.lines().filter(|line| !line.trim().is_empty()));
        let found = [python, java, node, rust, c].into_iter().filter_map(|read| read(&lines));
        let (traceback, last) = found.max_by_key(|&(_, last)| last)?;
        (lines.len() - last <= MOST_LINES_AFTER).then_some(traceback)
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

fn frame(found: &Captures<'_>) -> Option<Frame> {
    Some(Frame { file: part(found, "file").to_owned(), line: part(found, "line").parse().ok()? })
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
    Some((Traceback::new(part(&error, "type"), part(&error, "message"), frames), last))
}

fn java(lines: &[&str]) -> Found {
    let start = pattern!(
        r#"^(Exception in thread ".*?" |Caused by: )(?<type>[\w.$]+)(: (?<message>.*))?$"#
    );
    let place = pattern!(r"^\tat (?<package>.*\.)?[^.]+\.[^.]+\((?<file>[^():]+):(?<line>\d+)\)");
    let (first, error) = last_match(lines, start)?;
    let with_folder = |line: &&str| {
        let found = place.captures(line)?;
        let Frame { file, line } = frame(&found)?;
        Some(Frame { file: part(&found, "package").replace('.', "/") + &file, line })
    };
    let last = first + lines[first..].iter().rposition(|line| line.starts_with('\t')).unwrap_or(0);
    let frames = lines[first..].iter().filter_map(with_folder);
    Some((Traceback::new(part(&error, "type"), part(&error, "message"), frames), last))
}

fn node(lines: &[&str]) -> Found {
    let (last, _) = last_match(lines, pattern!(r"^Node\.js v\d"))?;
    let (caret, _) = last_match(&lines[..last], pattern!(r"^\s*\^+\s*$")).unzip();
    let report = &lines[caret.unwrap_or(0).saturating_sub(2)..last];
    let start = pattern!(r"^(?<type>\w*(Error|Exception))( \[\w+\])?(: (?<message>.*))?$");
    let error = report.iter().find_map(|line| start.captures(line))?;
    let place = pattern!(
        r"^(    at (.*? \(|async )?)?(?<file>[^\s()][^()]*?):(?<line>\d+)(:\d+\)?( \{)?)?$"
    );
    let frames = report.iter().filter_map(|line| frame(&place.captures(line)?));
    Some((Traceback::new(part(&error, "type"), part(&error, "message"), frames), last))
}

fn rust(lines: &[&str]) -> Found {
    let start = pattern!(r"^thread '.*'( \(\d+\))? panicked at (?<file>.+):(?<line>\d+):\d+:$");
    let (first, found) = last_match(lines, start)?;
    let message = lines.get(first + 1).unwrap_or(&"");
    Some((Traceback::new("panic", message, frame(&found).into_iter()), first))
}

fn c(lines: &[&str]) -> Found {
    let end = pattern!(
        r"^[^:]*: (?<file>[^:]+):(?<line>\d+): .*: Assertion .* failed\.$|^terminate called after throwing an instance of '(?<type>.+)'$"
    );
    let (last, found) = last_match(lines, end)?;
    let error_type = found.name("type").map_or("assertion", |name| name.as_str());
    Some((Traceback::new(error_type, "", frame(&found).into_iter()), last))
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
