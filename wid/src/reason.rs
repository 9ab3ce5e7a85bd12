//! Why an agent failed: a cause, then any lines of its stderr after `| `, then any advice.

/// What a language's runtime prints after the error itself.
const AFTERWORDS: [&str; 2] = ["Node.js v", "note: run with"];

/// The last quoted line, passing over the frames of a stack trace.
pub fn last_words(reason: &str) -> Option<&str> {
    let quoted = reason.lines().rev().filter_map(|line| line.strip_prefix("| "));
    let mut quoted = quoted.filter(|line| !line.trim().is_empty());
    let tells = |line: &&str| {
        !line.starts_with(|c: char| c.is_whitespace() || matches!(c, '}' | '\\'))
            && !AFTERWORDS.iter().any(|start| line.starts_with(start))
    };
    quoted.clone().find(tells).or_else(|| quoted.next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_words_are_the_error_in_each_language() {
        for (stderr, wanted) in [
            ("\n| Traceback\n|   import ares\n| No module\nAdvice.", Some("No module")),
            ("\n| Exception: no\n| \tat Agent.main(Agent.java:3)", Some("Exception: no")),
            ("\n| Error: no\n|     at f {\n| }\n| \n| Node.js v20", Some("Error: no")),
            ("\n| panicked at:\n| no\n| note: run with `RUST_BACKTRACE=1`", Some("no")),
            ("\n|   indented", Some("  indented")),
            ("", None),
        ] {
            assert_eq!(last_words(&format!("exited{stderr}")), wanted);
        }
    }
}
