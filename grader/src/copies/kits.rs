//! The code that ARES hands out, in this release and in each earlier one: the starters, the SDKs,
//! the examples in their READMEs, the tutorial, and the code that trains and plays a policy.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ares_teams::kit;
use flate2::read::GzDecoder;

use super::files;
use super::hashes::{Hashes, RunHash};
use super::lexer::Syntax;

/// Students keep the kit that they began with, so each release adds its own here:
/// `git archive -o VERSION.tar.gz HEAD student-template docs/tutorial.md gym/examples`
const RELEASED: [&[u8]; 2] =
    [include_bytes!("released/0.1.0.tar.gz"), include_bytes!("released/0.2.0.tar.gz")];
/// The lines of the path finder in the SDKs of release 0.1.0, which did not mark them.
const UNMARKED_PATH_FINDERS: [(&str, RangeInclusive<usize>); 6] = [
    ("python/ares.py", 397..=457),
    ("java/ares/WorldMap.java", 90..=164),
    ("c/ares.c", 392..=481),
    ("rust/ares/map.rs", 138..=222),
    ("js/ares.mjs", 298..=346),
    ("js/ares.mjs", 462..=527),
];
const TUTORIAL: (&str, &str) = ("docs/tutorial.md", include_str!("../../../docs/tutorial.md"));
const TRAINING: (&str, &str) =
    ("gym/examples/lift_together.py", include_str!("../../../gym/examples/lift_together.py"));
const TESTS: &str = "test_agent.py";
/// The file of each kit that students change. The rest of its code is the SDK.
const STARTERS: [&str; 5] = ["agent.py", "Agent.java", "agent.c", "main.rs", "agent.mjs"];
/// Fewer of the tutorial's runs than this may be there by chance.
const FEWEST_TUTORIAL_RUNS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Starter,
    Sdk,
}

/// What was handed out in the languages of one syntax.
#[derive(Default)]
pub struct Kits {
    /// By each file's essence.
    files: HashMap<u64, Part>,
    pub runs: HashSet<RunHash>,
    /// Those of them that only the tutorial has.
    tutorial: HashSet<RunHash>,
    /// Those that only an SDK's path finder has.
    pub path_finder: HashSet<RunHash>,
}

impl Kits {
    /// They are read when a submission first needs them.
    pub fn of(syntax: Syntax) -> &'static Self {
        static PYTHON: LazyLock<Kits> = LazyLock::new(|| Kits::read(Syntax::Python));
        static RUST: LazyLock<Kits> = LazyLock::new(|| Kits::read(Syntax::Rust));
        static C: LazyLock<Kits> = LazyLock::new(|| Kits::read(Syntax::C));
        static NONE: LazyLock<Kits> = LazyLock::new(Kits::default);
        match syntax {
            Syntax::Python => &PYTHON,
            Syntax::Rust => &RUST,
            Syntax::C => &C,
            Syntax::Shell | Syntax::Lua => &NONE,
        }
    }

    fn read(syntax: Syntax) -> Self {
        let (mut kits, mut beside_path_finder) = (Self::default(), HashSet::new());
        for (path, text) in handed_out() {
            if path.ends_with(TUTORIAL.0) {
                kits.tutorial.extend(Hashes::new(&examples(&text, syntax), syntax).runs.hashes);
            } else if path.ends_with("README.md") {
                kits.runs.extend(Hashes::new(&examples(&text, syntax), syntax).runs.hashes);
            } else if files::syntax(&path, &text) == Some(syntax) {
                let hashes = Hashes::new(&text, syntax);
                let part = if is_starter(&path) { Part::Starter } else { Part::Sdk };
                kits.files.insert(hashes.essence, part);
                kits.runs.extend(&hashes.runs.hashes);
                let without = Hashes::new(&without_path_finder(&path, &text), syntax);
                kits.files.insert(without.essence, part);
                kits.path_finder.extend(hashes.runs.hashes);
                beside_path_finder.extend(without.runs.hashes);
            }
        }
        kits.path_finder.retain(|run| !beside_path_finder.contains(run));
        kits.runs.extend(beside_path_finder);
        kits.tutorial.retain(|run| !kits.runs.contains(run));
        kits.runs.extend(&kits.tutorial);
        kits
    }

    pub fn part(&self, essence: u64) -> Option<Part> {
        self.files.get(&essence).copied()
    }

    pub fn has_tutorial(&self, runs: &[RunHash]) -> bool {
        runs.iter().filter(|run| self.tutorial.contains(run)).count() >= FEWEST_TUTORIAL_RUNS
    }
}

fn is_starter(path: &Path) -> bool {
    STARTERS.iter().any(|name| path.ends_with(name))
}

fn without_path_finder(path: &Path, text: &str) -> String {
    let marked = kit::without_path_finder(text);
    if marked != text {
        return marked;
    }
    let is_in_it = |number: &usize| {
        let mut places = UNMARKED_PATH_FINDERS.iter();
        places.any(|(file, lines)| path.ends_with(file) && lines.contains(number))
    };
    let lines = (1..).zip(text.split_inclusive('\n'));
    lines.filter(|(number, _)| !is_in_it(number)).map(|(_, line)| line).collect()
}

/// Each file's path in the project, and its text.
pub fn handed_out() -> BTreeSet<(PathBuf, String)> {
    let mut files =
        BTreeSet::from([TUTORIAL, TRAINING].map(|(path, text)| (path.into(), text.to_owned())));
    for language in kit::LANGUAGES {
        let folder = Path::new("student-template").join(language);
        let kit = kit::files(language).into_iter();
        files.extend(kit.map(|(path, text)| (folder.join(path), text.to_owned())));
        let is_the_stubs_own = |path: &Path| is_starter(path) || path.ends_with(TESTS);
        let stubs = kit::stub_files(language).into_iter().filter(|it| is_the_stubs_own(&it.0));
        files.extend(stubs.map(|(path, text)| (folder.join(path), text)));
    }
    let (folder, policy) = (Path::new("student-template/policy"), kit::policy_files().into_iter());
    let policy = policy.filter(|(path, _)| !path.ends_with("ares.py"));
    files.extend(policy.map(|(path, text)| (folder.join(path), text.to_owned())));
    for archive in RELEASED {
        files.extend(unpack(archive).expect("the program's own archives are whole"));
    }
    files
}

fn unpack(archive: &[u8]) -> io::Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let (mut entry, mut text) = (entry?, String::new());
        entry.read_to_string(&mut text)?;
        files.push((entry.path()?.into_owned(), text));
    }
    Ok(files)
}

/// The code blocks of a Markdown page that have this syntax, one after the other.
pub fn examples(page: &str, syntax: Syntax) -> String {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let syntax_of = |label: &str| match label.split_whitespace().next()? {
        "python" => Some(Syntax::Python),
        "rust" => Some(Syntax::Rust),
        "c" | "java" | "js" => Some(Syntax::C),
        _ => None,
    };
    blocks.filter(|(label, _)| syntax_of(label) == Some(syntax)).map(|(_, code)| code).collect()
}
