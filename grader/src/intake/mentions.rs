//! Which names a team's code uses.

use std::collections::HashSet;

use super::fault::Fault;
use super::kinds;
use super::tree::{self, Tree};

/// Reading more would cost time, and show nothing new of how a team starts.
const MOST_BYTES: usize = 4 << 20;

/// The words and file names in a team's sources, scripts and build files.
#[derive(Default)]
pub struct Mentions(HashSet<String>);

impl Mentions {
    pub fn of(tree: &Tree) -> Result<Self, Fault> {
        let mut mentions = Self::default();
        mentions.add_all(tree)?;
        Ok(mentions)
    }

    pub fn add_all(&mut self, tree: &Tree) -> Result<(), Fault> {
        let code = tree::leaves(tree).into_iter().filter(|(name, node)| {
            // The names may still be those that a browser gave.
            let name = name.strip_suffix(".txt").filter(|it| it.contains('.')).unwrap_or(name);
            let is_text =
                kinds::is_code(name, node) || kinds::has_ending(name, &["toml", "h", "hpp"]);
            // The SDK names none of a team's files, but has many words that one may be called.
            !kinds::is_sdk(name)
                && (is_text || kinds::is_shell(name))
                && !kinds::has_ending(name, &["jar", "class"])
        });
        let mut read = 0;
        for (_, node) in code {
            let text = node.text()?;
            self.add(&text);
            read += text.len();
            if read > MOST_BYTES {
                break;
            }
        }
        Ok(())
    }

    pub fn add(&mut self, text: &str) {
        let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        for name in text.split(|c: char| !is_part(c) && c != '.') {
            self.0.extend(name.split('.').chain([name]).map(str::to_owned));
        }
        // A name with spaces or brackets is in quotation marks, perhaps within a quoted command.
        for quoted in text.lines().flat_map(|line| line.split(['"', '\'', '/'])) {
            self.0.insert(quoted.trim_end_matches('\\').to_owned());
        }
    }

    /// Whether the code has this whole file name.
    pub fn names(&self, file: &str) -> bool {
        self.0.contains(file)
    }

    /// Whether the code names the file, or imports it without its ending.
    pub fn uses(&self, file: &str) -> bool {
        self.names(file) || self.names(kinds::stem(file))
    }
}
