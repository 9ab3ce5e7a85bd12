//! One submission's code, read for comparison.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use ares_files::system::with_slashes;

use super::files;
use super::findings::Lines;
use super::hashes::{self, Hashes};
use super::kits::{Kits, Part};
use super::lexer::{self, Syntax};
use super::path_finder;
use crate::hash::hash_of_file;

/// A longer file is generated, and is only compared as a whole.
const MOST_FILE_BYTES: u64 = 1 << 20;
/// The same for a submission's largest files, once this many tokens have been read.
const MOST_TOKENS: usize = 200_000;

pub struct Source {
    pub path: String,
    pub hashes: Hashes,
    /// What was handed out in its language.
    pub kits: &'static Kits,
}

impl Source {
    pub fn new(path: &Path, text: &str, syntax: Syntax) -> Self {
        let (path, hashes) = (with_slashes(path), Hashes::new(text, syntax));
        Self { path, hashes, kits: Kits::of(syntax) }
    }

    fn part(&self) -> Option<Part> {
        self.kits.part(self.hashes.essence)
    }
}

#[derive(Default)]
pub struct Program {
    /// The same for the same code, whatever its files are called. `None` if there is no code.
    pub identity: Option<u64>,
    pub is_starter: bool,
    /// Without the files of the starter and the SDK that are unchanged.
    pub sources: Vec<Source>,
    /// The files that are compared only as a whole: built programs, weights, and what is too long.
    pub unread: Vec<String>,
    /// Where it has the full SDK's path finder.
    pub path_finder: Option<Lines>,
}

impl Program {
    pub fn read(root: &Path) -> io::Result<Self> {
        let (mut sources, mut whole, mut built) = (Vec::new(), Vec::new(), Vec::new());
        let (mut tokens, mut is_compiled) = (0, false);
        for (size, path) in files::list(root)? {
            let mut bytes = Vec::new();
            File::open(root.join(&path))?.take(MOST_FILE_BYTES).read_to_end(&mut bytes)?;
            let text = lexer::decode(&bytes);
            if files::holds_weights(&path) {
                whole.push(path);
            } else if text.contains('\0') {
                built.extend(files::may_be_built(&path).then_some(path));
            } else if let Some(syntax) = files::syntax(&path, &text) {
                is_compiled |= matches!(syntax, Syntax::C | Syntax::Rust);
                if size > MOST_FILE_BYTES || tokens > MOST_TOKENS {
                    whole.push(path);
                } else {
                    let source = Source::new(&path, &text, syntax);
                    tokens += source.hashes.runs.lines.len();
                    sources.push(source);
                }
            }
        }
        // Beside sources that are compiled, a binary is left over from the team's own build.
        if is_compiled {
            built.clear();
        }
        let mut unread = Vec::new();
        for path in whole.into_iter().chain(built) {
            let (hash, _) = hash_of_file(&root.join(&path))?;
            unread.push((with_slashes(&path), hashes::of_bytes(hash.as_bytes())));
        }
        Ok(Self::new(sources, unread))
    }

    /// `unread` has the path and the hash of each file that is compared only as a whole.
    pub fn new(mut sources: Vec<Source>, unread: Vec<(String, u64)>) -> Self {
        let (unread, mut hashes): (Vec<_>, Vec<_>) = unread.into_iter().unzip();
        hashes.extend(sources.iter().filter_map(|source| source.hashes.exact));
        hashes.sort_unstable();
        let has_starter = sources.iter().any(|source| source.part() == Some(Part::Starter));
        let path_finder = path_finder::find(&sources);
        sources.retain(|source| source.part().is_none());
        let adds_nothing = unread.is_empty() && sources.iter().all(|it| it.hashes.does_nothing);
        Self {
            identity: (!hashes.is_empty()).then(|| hashes::combine(hashes)),
            is_starter: has_starter && adds_nothing,
            sources,
            unread,
            path_finder,
        }
    }
}
