//! Finds from the source code which teams kept the starter, and which share code.
//!
//! `lexer` and `statements` reduce a file to its tokens, `hashes` to hashes, and `matching` finds
//! the programs that share them. `class` puts these steps together.

mod class;
mod extra_code;
mod files;
mod findings;
mod hashes;
mod kits;
mod lexer;
mod matching;
mod path_finder;
mod program;
mod statements;
#[cfg(test)]
mod tests;

use crate::plan::Plan;
use crate::results::folder::Folder;
pub use extra_code::ExtraCode;
use findings::CopiedPathFinder;
pub use findings::{Author, Findings};
pub use path_finder::path_finder_in;
use program::Program;

/// Compares the folder's own copies. What cannot be read is a finding too, and stops no marks.
pub fn find(folder: &Folder, plan: &Plan) -> Findings {
    let (extra, mut problems) = match ExtraCode::load(folder) {
        Ok(extra) => (extra, Vec::new()),
        Err(problem) => (ExtraCode::default(), vec![problem.to_string()]),
    };
    problems.extend(extra.changed(folder));
    let stored = plan.students().filter(|(_, entry)| !entry.hash().is_empty());
    let class = stored.map(|(_, entry)| Author {
        name: entry.name().to_owned(),
        earlier: None,
        folder: format!("submissions/{}", entry.hash()),
    });
    let mut read = |stored: &str, whose: &str| {
        Program::read(&folder.path(stored)).unwrap_or_else(|error| {
            problems.push(format!("the code of {whose} in {stored} cannot be read: {error}"));
            Program::default()
        })
    };
    let teams = Vec::from_iter(class.chain(extra.earlier).map(|author| {
        let program = read(&author.folder, &author.label());
        (author, program)
    }));
    let handed_out = Vec::from_iter(extra.handed_out.iter().map(|it| read(it, "the instructor")));
    let is_withheld = plan.rules.iter().any(|entry| entry.rules.is_path())
        && handed_out.iter().all(|given| given.path_finder.is_none());
    let suspects = teams.iter().filter(|(author, _)| is_withheld && author.earlier.is_none());
    let with_lines = |(team, program): &(Author, Program)| {
        Some(CopiedPathFinder { team: team.clone(), lines: program.path_finder.clone()? })
    };
    let path_finder = suspects.filter_map(with_lines).collect();
    Findings { problems, path_finder, ..class::compare(teams, &handed_out) }
}
