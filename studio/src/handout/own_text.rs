//! Tells ARES's part of a handout file from the instructor's own text.
//!
//! ARES's part lies between two comments. The second has a hash of each paragraph, which shows what
//! someone has added, and whether ARES would now write the same.

use ares_grader::hash::hash_of;

const START: &str = "<!-- ARES writes from here to its end mark. Your own text, above or below that part, stays. -->";
const END: &str = "<!-- The end of ARES's part:";
/// The headings in a handout of the first release, which has no marks.
const UNMARKED_HEADINGS: [&str; 8] = [
    "# This semester's rules",
    "## Points",
    "## What an agent can do",
    "## What an agent knows",
    "## Talking",
    "## What this semester adds",
    "## Computing",
    "## Getting started",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct OwnText {
    above: String,
    below: String,
    pub found: Found,
}

/// How well the instructor's text could be told from ARES's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Found {
    #[default]
    Apart,
    /// Paragraphs that were added or changed within ARES's part now follow it.
    Moved,
    /// The file has no marks, so text under one of ARES's headings is taken for ARES's.
    ByHeadings,
}

impl OwnText {
    pub fn of(handout: &str) -> Self {
        let handout = handout.replace("\r\n", "\n");
        let Some(Marked { above, part, hashes, below }) = Marked::of(&handout) else {
            return Self::by_headings(&handout);
        };
        let is_own = |paragraph: &String| !hashes.contains(&hash(paragraph).as_str());
        let moved = Vec::from_iter(paragraphs(part).into_iter().filter(is_own));
        let found = if moved.is_empty() { Found::Apart } else { Found::Moved };
        let below = joined(moved.iter().map(String::as_str).chain([below]));
        Self { above: above.to_owned(), below, found }
    }

    fn by_headings(handout: &str) -> Self {
        let (mut own, mut is_ours, mut is_code) = (Self::default(), false, false);
        for line in handout.lines() {
            is_code ^= line.starts_with("```");
            if !is_code && (line.starts_with("# ") || line.starts_with("## ")) {
                is_ours = UNMARKED_HEADINGS.contains(&line.trim_end());
            }
            if is_ours {
                own.found = Found::ByHeadings;
            } else {
                let side = if own.found == Found::Apart { &mut own.above } else { &mut own.below };
                side.extend([line, "\n"]);
            }
        }
        own
    }

    /// The whole file, with `part` as ARES's.
    pub fn around(&self, part: &str) -> String {
        let end = format!("{END} {} -->", hashes(part).join(" "));
        joined([&self.above, START, part, &end, &self.below]) + "\n"
    }
}

/// Whether ARES wrote something other than `part` into this file. An unmarked file does not tell.
pub fn is_stale(handout: &str, part: &str) -> bool {
    Marked::of(handout).is_some_and(|marked| marked.hashes != hashes(part))
}

struct Marked<'a> {
    above: &'a str,
    part: &'a str,
    hashes: Vec<&'a str>,
    below: &'a str,
}

impl<'a> Marked<'a> {
    fn of(handout: &'a str) -> Option<Self> {
        let (before, rest) = handout.split_once(END)?;
        let (above, part) = before.split_once(START).unwrap_or(("", before));
        let (hashes, below) = rest.split_once("-->")?;
        Some(Self { above, part, hashes: hashes.split_whitespace().collect(), below })
    }
}

fn joined<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    let pieces = pieces.into_iter().map(|piece| piece.trim_end().trim_start_matches('\n'));
    Vec::from_iter(pieces.filter(|piece| !piece.is_empty())).join("\n\n")
}

fn paragraphs(text: &str) -> Vec<String> {
    let lines = Vec::from_iter(text.lines());
    let blocks = lines.split(|line| line.trim().is_empty()).filter(|block| !block.is_empty());
    blocks.map(|block| block.join("\n")).collect()
}

fn hashes(part: &str) -> Vec<String> {
    paragraphs(part).iter().map(|paragraph| hash(paragraph)).collect()
}

/// An editor may wrap lines anew, which changes no word.
fn hash(paragraph: &str) -> String {
    format!("{:.6}", hash_of(&Vec::from_iter(paragraph.split_whitespace())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_unmarked_handout_keeps_the_sections_that_are_not_ours() {
        let old =
            "CS 101\n\n# This semester's rules\n\nold\n\n## Due\n\nFriday\n\n## Points\n\nold\n";
        let own = OwnText::of(old);
        assert_eq!(own.found, Found::ByHeadings);
        assert_eq!((own.above.trim(), own.below.trim()), ("CS 101", "## Due\n\nFriday"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn own_text_survives_wherever_it_is_put(own in "Own[a-z #é]{0,20}x", at in 0..6_usize) {
            let mut blocks = paragraphs(&OwnText::default().around("# Old\n\nold rule\n\nsame"));
            blocks.insert(at, own.clone());
            let edited = blocks.join("\r\n\r\n");
            prop_assert!(is_stale(&edited, "# New\n\nsame"));
            let again = OwnText::of(&edited).around("# New\n\nsame");
            prop_assert!(again.contains(&own) && !again.contains("old rule"));
            prop_assert!(!is_stale(&again, "# New\n\nsame"));
            prop_assert_eq!(OwnText::of(&again).around("# New\n\nsame"), again);
        }
    }
}
