//! The lines of a process's stderr that a failure quotes.

use super::traceback::Located;

pub const LINES: usize = 12;
const LINE_CHARS: usize = 300;

/// Java announces the options that ARES gives it.
pub fn is_noise(line: &str) -> bool {
    line.starts_with("Picked up JAVA_TOOL_OPTIONS")
}

pub fn shortened(line: &str) -> String {
    line.chars().take(LINE_CHARS).collect()
}

pub(super) fn useful_lines(stderr: &str) -> Vec<&str> {
    stderr.lines().filter(|line| !line.trim().is_empty() && !is_noise(line)).collect()
}

pub fn last_lines(stderr: &str) -> Vec<String> {
    around(&useful_lines(stderr), None)
}

/// The last lines, unless they would leave out the start of the error.
pub(super) fn around(lines: &[&str], error: Option<&Located>) -> Vec<String> {
    let last = lines.len().saturating_sub(LINES);
    let first = error.filter(|it| it.error_line < last).map_or(last, |it| it.first_to_quote);
    lines[first..].iter().take(LINES).copied().map(shortened).collect()
}
