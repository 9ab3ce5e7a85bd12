//! What the comparison of a class's code found, and how it is put in words.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Findings {
    pub kept_starter: Vec<String>,
    /// They added to the starter what the tutorial or the instructor gave them, and little else.
    pub only_handed_out: Vec<String>,
    /// Nearly all that they added is code that many teams have.
    pub only_common: Vec<String>,
    pub identical: Vec<Identical>,
    pub similar: Vec<Similar>,
    /// Only in a path assignment, whose SDK has none.
    pub path_finder: Vec<CopiedPathFinder>,
    /// Teams with built programs or very long files, which were only compared as wholes.
    pub unread: Vec<(String, Vec<String>)>,
    /// Stored code that is missing or was changed.
    pub problems: Vec<String>,
    /// How many earlier submissions the class was compared with.
    pub earlier: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    /// The name of the folder or download that it came from, if it is not of this class.
    pub earlier: Option<String>,
    /// Where its files lie in the tournament's folder.
    pub folder: String,
}

/// A team that handed in the path finder of the full SDK.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CopiedPathFinder {
    pub team: Author,
    pub lines: Lines,
}

/// Submissions with the same code, apart from comments, layout and the names of files.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identical {
    pub teams: Vec<Author>,
    pub code: Code,
    /// Whether all their files are the same, byte for byte.
    pub same_bytes: bool,
}

/// Whose work some identical submissions hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Own,
    Starter,
    HandedOut,
}

/// Teams that are linked by shared code. It has just enough matches to link them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Similar {
    pub teams: Vec<Author>,
    pub matches: Vec<SimilarPair>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimilarPair {
    pub sides: [Side; 2],
    /// The longest first.
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Side {
    pub team: Author,
    /// The tokens that are neither handed out nor common, and those of them that the other has too.
    pub own: usize,
    pub shared: usize,
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Passage {
    pub tokens: usize,
    /// In the order of the match's sides.
    pub lines: [Lines; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lines {
    pub file: String,
    pub first: u32,
    pub last: u32,
}

impl fmt::Display for Lines {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "lines {} to {} of {}", self.first, self.last, self.file)
    }
}

impl Author {
    pub fn label(&self) -> String {
        match &self.earlier {
            Some(source) => format!("{} (earlier, in {source})", self.name),
            None => self.name.clone(),
        }
    }
}

impl Findings {
    /// A warning for each group of teams.
    pub fn warnings(&self) -> Vec<String> {
        let names = |teams: &[Author]| listed(Vec::from_iter(teams.iter().map(Author::label)));
        let identical = self.identical.iter().map(|Identical { teams, code, .. }| {
            let meaning = match code {
                Code::Own => "see \"Copies\" in report.html, and judge whether it is a copy",
                Code::Starter => "it is the starter, so this is no sign of copying",
                Code::HandedOut => {
                    "it is the tutorial's or was handed out, so this is no sign of copying"
                }
            };
            format!("{} handed in identical code; {meaning}", names(teams))
        });
        let similar = self.similar.iter().map(|Similar { teams, matches }| {
            let most =
                matches.iter().flat_map(|it| &it.sides).map(|it| it.share).fold(0.0, f64::max);
            format!(
                "{} share up to {:.0}% of their own code, which may be a copy; \"Copies\" in \
                 report.html gives the lines, for you to judge",
                names(teams),
                most * 100.0
            )
        });
        let path_finder = self.path_finder.iter().map(|CopiedPathFinder { team, lines }| {
            format!(
                "{} handed in a copy of the full SDK's path finder, which this assignment asks \
                 them to write: see {lines} in {}",
                team.name, team.folder
            )
        });
        let (common, handed_out) = (&self.only_common, &self.only_handed_out);
        let of_several = |names: &[String], what: &str| {
            (names.len() > 1).then(|| format!("{} have {what}", listed(names.to_vec())))
        };
        let common = of_several(
            common,
            "little but code that many teams share; unless you handed it out, read it",
        );
        let handed_out =
            of_several(handed_out, "similar code, but it is the tutorial's or was handed out");
        let cure = "run the tournament again from its settings";
        let problems =
            self.problems.iter().map(|it| format!("copies may be missed, since {it}; {cure}"));
        path_finder
            .chain(identical)
            .chain(similar)
            .chain(common)
            .chain(handed_out)
            .chain(problems)
            .collect()
    }
}

/// "a, b and c".
fn listed(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
