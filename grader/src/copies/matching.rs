//! Finds the pairs of programs that share their own code, through an index of winnowed runs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::findings::{Lines, Passage};
use super::hashes::{Hashes, RUN, RunHash};
use super::program::{Program, Source};

const WINDOW: usize = 4;
/// Less code than this is not compared, since any two teams may write it alike.
pub const FEWEST_TOKENS: usize = 50;
/// A pair is reported if it shares this many tokens, and this part of the smaller program's own.
const ENOUGH: [(usize, f64); 4] = [(FEWEST_TOKENS, 0.9), (150, 0.6), (500, 0.4), (800, 0.15)];
/// Code is common if more than a quarter of the programs have it, within these bounds. The lower
/// still finds a group that copied, and the upper keeps the work in step with the class's size.
const MOST_HOLDERS: [usize; 2] = [6, 40];
/// Two matches are one passage if at most this many tokens lie between their starts.
const LONGEST_STEP: usize = 3 * RUN;

/// Where a run starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    file: usize,
    token: usize,
}

/// What is left of a program without the code that was handed out, or is common in the class.
pub struct OwnCode<'a> {
    sources: &'a [Source],
    /// By file and token.
    is_own: Vec<Vec<bool>>,
    /// Only the first of equal runs, so that a table or a repeated block counts once.
    runs: HashMap<RunHash, Place>,
    pub is_earlier: bool,
    /// How many tokens are its own, and how many were taken out as common.
    pub tokens: usize,
    pub common: usize,
}

pub struct Pair {
    pub programs: [usize; 2],
    /// How many of each one's own tokens the other has too.
    pub shared: [usize; 2],
}

impl<'a> OwnCode<'a> {
    pub fn new(program: &'a Program, is_earlier: bool, handed_out: &HashSet<RunHash>) -> Self {
        let sources = &program.sources;
        let mut runs = HashMap::new();
        for (file, source) in sources.iter().enumerate() {
            for token in source.hashes.runs.winnow(WINDOW) {
                runs.entry(source.hashes.runs.hashes[token]).or_insert(Place { file, token });
            }
        }
        let is_own =
            sources.iter().map(|source| vec![true; source.hashes.runs.lines.len()]).collect();
        let mut code = Self { sources, is_own, runs, is_earlier, tokens: 0, common: 0 };
        code.tokens = code.covered(code.runs.values().copied());
        code.take_out(|source, hash| source.kits.runs.contains(hash) || handed_out.contains(hash));
        code
    }

    /// Returns by how many tokens the own code shrank.
    fn take_out(&mut self, is_unwanted: impl Fn(&Source, &RunHash) -> bool) -> usize {
        for (source, is_own) in self.sources.iter().zip(&mut self.is_own) {
            for (token, hash) in source.hashes.runs.hashes.iter().enumerate() {
                if is_unwanted(source, hash) {
                    is_own[token..token + RUN].fill(false);
                }
            }
        }
        self.runs.retain(|_, at| self.is_own[at.file][at.token..at.token + RUN].contains(&true));
        let before = self.tokens;
        self.tokens = self.covered(self.runs.values().copied());
        before - self.tokens
    }

    /// How many own tokens lie in the runs that start at these places.
    fn covered(&self, places: impl Iterator<Item = Place>) -> usize {
        let (mut count, mut reached) = (0, Place { file: 0, token: 0 });
        for place in places.sorted_unstable() {
            let (start, end) = (place.max(reached).token, place.token + RUN);
            count += self.is_own[place.file][start..end].iter().filter(|&&own| own).count();
            reached = Place { token: end, ..place };
        }
        count
    }

    fn lines(&self, first: Place, last: Place) -> Lines {
        let Source { path, hashes: Hashes { runs, .. }, .. } = &self.sources[first.file];
        let (first, last) = (runs.lines[first.token], runs.lines[last.token + RUN - 1]);
        Lines { file: path.clone(), first, last }
    }

    /// What both have, the longest passage first.
    pub fn passages(&self, other: &Self) -> Vec<Passage> {
        let in_both = |(hash, &own): (&RunHash, &Place)| Some([own, *other.runs.get(hash)?]);
        let matches = self.runs.iter().filter_map(in_both).sorted().collect_vec();
        let follows = |from: Place, to: Place| {
            from.file == to.file && (from.token..=from.token + LONGEST_STEP).contains(&to.token)
        };
        let chains =
            matches.chunk_by(|from, to| follows(from[0], to[0]) && follows(from[1], to[1]));
        let mut passages = Vec::from_iter(chains.map(|chain| {
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            Passage {
                tokens: self.covered(chain.iter().map(|places| places[0])),
                lines: [self.lines(first[0], last[0]), other.lines(first[1], last[1])],
            }
        }));
        passages.sort_by_key(|passage| Reverse(passage.tokens));
        passages
    }
}

/// The programs that have each run.
fn index(programs: &[OwnCode<'_>]) -> HashMap<RunHash, Vec<usize>> {
    let numbered = programs.iter().enumerate();
    numbered.flat_map(|(at, it)| it.runs.keys().map(move |&hash| (hash, at))).into_group_map()
}

/// Takes out what much of the class has, or much of the class and the earlier ones together.
pub fn take_out_common(programs: &mut [OwnCode<'_>]) {
    let most = |programs: usize| (programs / 4).clamp(MOST_HOLDERS[0], MOST_HOLDERS[1]);
    let most_in_class = most(programs.iter().filter(|program| !program.is_earlier).count());
    let is_common = |holders: &[usize]| {
        let in_class = holders.iter().filter(|&&holder| !programs[holder].is_earlier);
        holders.len() > most(programs.len()) || in_class.count() > most_in_class
    };
    let common = index(programs).into_iter().filter(|(_, holders)| is_common(holders));
    let common: HashSet<_> = common.map(|(hash, _)| hash).collect();
    for program in programs {
        program.common = program.take_out(|_, hash| common.contains(hash));
    }
}

/// The class comes first in `programs`. Two earlier programs are no pair. The closest pair is first.
pub fn pairs(programs: &[OwnCode<'_>]) -> Vec<Pair> {
    let (index, mut pairs) = (index(programs), Vec::new());
    for (first, program) in programs.iter().enumerate().filter(|(_, it)| !it.is_earlier) {
        let mut shared_with = BTreeMap::<usize, Vec<RunHash>>::new();
        for hash in program.runs.keys() {
            for &second in index[hash].iter().filter(|&&second| second > first) {
                shared_with.entry(second).or_default().push(*hash);
            }
        }
        for (second, hashes) in shared_with {
            let both = [program, &programs[second]];
            let shared = both.map(|it| it.covered(hashes.iter().map(|hash| it.runs[hash])));
            let tokens = shared[0].min(shared[1]);
            let share = tokens as f64 / both[0].tokens.min(both[1].tokens) as f64;
            if ENOUGH.iter().any(|&(fewest, least)| tokens >= fewest && share >= least) {
                pairs.push(Pair { programs: [first, second], shared });
            }
        }
    }
    pairs.sort_by_key(|pair| Reverse(pair.shared[0].min(pair.shared[1])));
    pairs
}
