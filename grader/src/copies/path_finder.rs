//! Finds the full SDK's path finder in a hand-in, for a course in which students must write their own.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use itertools::Itertools;

use super::findings::Lines;
use super::hashes::RUN;
use super::program::{Program, Source};

/// The main loop of each SDK's search has more runs than this. Searches that were written apart share fewer.
const FEWEST_RUNS: usize = 70;

/// Where the team in `folder` has the path finder, if it has.
pub fn path_finder_in(folder: &Path) -> io::Result<Option<Lines>> {
    Ok(Program::read(folder)?.path_finder)
}

/// If the sources together have enough of it, its lines in the file that has most.
pub fn find(sources: &[Source]) -> Option<Lines> {
    let matches = |source: &Source| {
        let hashes = source.hashes.runs.hashes.iter();
        hashes.positions(|hash| source.kits.path_finder.contains(hash)).collect_vec()
    };
    let found = sources.iter().map(|source| (source, matches(source))).collect_vec();
    let mut different = HashSet::new();
    for (source, starts) in &found {
        different.extend(starts.iter().map(|&start| source.hashes.runs.hashes[start]));
    }
    if different.len() < FEWEST_RUNS {
        return None;
    }
    let (source, starts) = found.into_iter().max_by_key(|(_, starts)| starts.len())?;
    let lines = &source.hashes.runs.lines;
    let (first, last) = (lines[*starts.first()?], lines[starts.last()? + RUN - 1]);
    Some(Lines { file: source.path.clone(), first, last })
}
