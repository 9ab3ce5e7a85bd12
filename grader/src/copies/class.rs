//! Compares the programs of a class with the kits, with each other and with earlier ones.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::findings::{Author, Code, Findings, Identical, Side, Similar, SimilarPair};
use super::hashes::{self, RunHash};
use super::matching::{self, FEWEST_TOKENS, OwnCode, Pair};
use super::program::Program;

/// The most passages that the report shows of one pair.
const MOST_PASSAGES: usize = 20;
/// A program is mostly common code if that is this many times as long as its own.
const MOSTLY: usize = 3;

/// A program, and all who handed it in. Those of the class come first.
struct Work {
    program: Program,
    authors: Vec<Author>,
}

/// `teams` has the class first.
pub fn compare(teams: Vec<(Author, Program)>, handed_out: &[Program]) -> Findings {
    let mut findings = Findings::default();
    let (mut works, mut by_identity) = (Vec::<Work>::new(), HashMap::new());
    for (author, program) in teams {
        findings.note(&author, &program);
        // With no code, the name of the stored copy still tells whether all files are the same.
        let identity = program.identity.unwrap_or_else(|| hashes::of_bytes(stored_hash(&author)));
        let number = *by_identity.entry(identity).or_insert(works.len());
        if number == works.len() {
            works.push(Work { program, authors: Vec::new() });
        }
        works[number].authors.push(author);
    }

    let sources = handed_out.iter().flat_map(|program| &program.sources);
    let given: HashSet<RunHash> = sources.flat_map(|it| &it.hashes.runs.hashes).copied().collect();
    let mut own = Vec::from_iter(
        works.iter().map(|it| OwnCode::new(&it.program, it.authors[0].earlier.is_some(), &given)),
    );
    matching::take_out_common(&mut own);
    for (work, own) in works.iter().zip(&own).filter(|(_, own)| !own.is_earlier) {
        let identity = work.program.identity;
        let is_given = identity.is_some() && handed_out.iter().any(|it| it.identity == identity);
        findings.classify(work, own, is_given);
    }
    findings.similar = groups(&matching::pairs(&own), &works, &own);
    findings
}

fn stored_hash(author: &Author) -> &[u8] {
    Path::new(&author.folder).file_name().unwrap_or_default().as_encoded_bytes()
}

impl Findings {
    fn note(&mut self, author: &Author, program: &Program) {
        if author.earlier.is_some() {
            self.earlier += 1;
        } else if program.is_starter {
            self.kept_starter.push(author.name.clone());
        } else if !program.unread.is_empty() {
            self.unread.push((author.name.clone(), program.unread.clone()));
        }
    }

    fn classify(&mut self, Work { program, authors }: &Work, own: &OwnCode<'_>, is_given: bool) {
        let in_class = || authors.iter().filter(|author| author.earlier.is_none());
        let names = || in_class().map(|author| author.name.clone());
        // A changed starter is the team's own work, however small the change.
        let is_tutorial = program.unread.is_empty()
            && own.tokens + own.common < FEWEST_TOKENS
            && program.sources.iter().any(|it| it.kits.has_tutorial(&it.hashes.runs.hashes));
        let code = if program.is_starter {
            Code::Starter
        } else if is_given || is_tutorial {
            self.only_handed_out.extend(names());
            Code::HandedOut
        } else {
            if own.common >= FEWEST_TOKENS && own.common >= MOSTLY * own.tokens {
                self.only_common.extend(names());
            }
            Code::Own
        };
        let teams = if code == Code::Own { authors.clone() } else { in_class().cloned().collect() };
        if teams.len() > 1 {
            let same_bytes = teams.iter().all(|team| stored_hash(team) == stored_hash(&teams[0]));
            self.identical.push(Identical { teams, code, same_bytes });
        }
    }
}

/// Joins the pairs into groups. A pair that is already linked by closer ones is left out.
fn groups(pairs: &[Pair], works: &[Work], own: &[OwnCode<'_>]) -> Vec<Similar> {
    let mut leaders = Vec::from_iter(0..works.len());
    let mut links = Vec::new();
    for pair in pairs {
        let [first, second] = pair.programs.map(|program| leader(&mut leaders, program));
        if first != second {
            leaders[first.max(second)] = first.min(second);
            links.push(pair);
        }
    }
    let mut groups = BTreeMap::<usize, Similar>::new();
    for &Pair { programs, shared } in links {
        let side = |side: usize| {
            let (team, own) =
                (works[programs[side]].authors[0].clone(), own[programs[side]].tokens);
            Side { team, own, shared: shared[side], share: shared[side] as f64 / own as f64 }
        };
        let mut passages = own[programs[0]].passages(&own[programs[1]]);
        passages.truncate(MOST_PASSAGES);
        let group = groups.entry(leader(&mut leaders, programs[0])).or_default();
        group.matches.push(SimilarPair { sides: [side(0), side(1)], passages });
    }
    for (number, work) in works.iter().enumerate() {
        if let Some(group) = groups.get_mut(&leader(&mut leaders, number)) {
            group.teams.extend(work.authors.iter().cloned());
        }
    }
    groups.into_values().collect()
}

/// The first program of the group that `program` is in.
fn leader(leaders: &mut [usize], mut program: usize) -> usize {
    while leaders[program] != program {
        leaders[program] = leaders[leaders[program]];
        program = leaders[program];
    }
    program
}
