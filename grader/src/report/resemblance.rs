//! Finds teams that move alike on the same seeds, or handed in the same files.

use std::collections::BTreeMap;
use std::iter;

use serde::Serialize;

use crate::plan::Role;
use crate::record::REST;
use crate::results::Results;

/// The share of active turns in which two teams must do the same.
pub const ALIKE: f64 = 0.9;
/// Any two teams may agree on a few obvious moves.
pub const FEWEST_TURNS: usize = 30;
/// More would tell nothing new, and every pair in the class is compared.
const MOST_GAMES: usize = 20;

pub struct Player<'a> {
    name: &'a str,
    role: Role,
    hash: &'a str,
    /// By seed, world and rules, so that the first few cover many worlds.
    moves: BTreeMap<(usize, usize, usize), &'a str>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Findings<'a> {
    kept_starter: Vec<&'a str>,
    clusters: Vec<Cluster<'a>>,
}

/// Each member resembles at least one other.
#[derive(Debug, Default, PartialEq, Serialize)]
struct Cluster<'a> {
    students: Vec<&'a str>,
    built_in: Vec<&'a str>,
    baseline: bool,
    /// The lowest and the highest among the pairs that move alike.
    agreement: Option<[f64; 2]>,
    identical_files: Vec<Vec<&'a str>>,
}

pub fn players(results: &Results) -> Vec<Player<'_>> {
    let entries = results.plan.entries.iter();
    let mut players: Vec<_> = entries
        .map(|entry| Player {
            name: entry.name(),
            role: entry.role,
            hash: entry.hash(),
            moves: BTreeMap::new(),
        })
        .collect();
    for game in &results.games {
        let slot = &game.slot;
        if let [entry] = slot.entries[..] {
            players[entry].moves.insert((slot.seed, slot.world, slot.rules), &game.sides[0].moves);
        }
    }
    players
}

/// The teams that have the starter's files or moves.
pub fn kept_starter(results: &Results) -> Vec<&str> {
    keepers_and_others(&players(results)).0.iter().map(|player| player.name).collect()
}

/// The starters themselves are in neither.
fn keepers_and_others<'p, 'a>(
    players: &'p [Player<'a>],
) -> (Vec<&'p Player<'a>>, Vec<&'p Player<'a>>) {
    let (starters, others): (Vec<_>, Vec<_>) =
        players.iter().partition(|player| player.role == Role::Starter);
    let kept_starter = |player: &&Player<'_>| {
        let kept = |starter: &&Player<'_>| {
            player.has_files_of(starter) || player.moves_like(starter).is_some()
        };
        player.role == Role::Student && starters.iter().any(kept)
    };
    others.into_iter().partition(kept_starter)
}

pub fn find<'a>(players: &[Player<'a>]) -> Findings<'a> {
    let (keepers, others) = keepers_and_others(players);
    let mut groups: Vec<_> = (0..others.len()).collect();
    let mut agreements = Vec::new();
    for (a, b) in (0..others.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if others[a].role != Role::Student && others[b].role != Role::Student {
            continue;
        }
        let agreement = others[a].moves_like(others[b]);
        agreements.extend(agreement.map(|share| (a, share)));
        let (kept, merged) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
        if kept != merged && (agreement.is_some() || others[a].has_files_of(others[b])) {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
    }
    let cluster = |group: usize| {
        let members = (0..others.len()).filter(|&index| groups[index] == group);
        let members: Vec<_> = members.map(|index| others[index]).collect();
        let shares = agreements.iter().filter(|&&(index, _)| groups[index] == group);
        (members.len() > 1).then(|| Cluster::new(&members, shares.map(|&(_, share)| share)))
    };
    Findings {
        kept_starter: keepers.iter().map(|player| player.name).collect(),
        clusters: (0..others.len()).filter_map(cluster).collect(),
    }
}

impl<'a> Cluster<'a> {
    fn new(members: &[&Player<'a>], agreements: impl Iterator<Item = f64>) -> Self {
        let names = |role| {
            members.iter().filter(|player| player.role == role).map(|player| player.name).collect()
        };
        let mut by_hash = BTreeMap::<_, Vec<_>>::new();
        for player in members.iter().filter(|player| !player.hash.is_empty()) {
            by_hash.entry(player.hash).or_default().push(player.name);
        }
        Self {
            students: names(Role::Student),
            built_in: names(Role::Reference),
            baseline: members.iter().any(|player| player.role == Role::Baseline),
            agreement: agreements
                .map(|share| [share; 2])
                .reduce(|[low, high], [share, _]| [low.min(share), high.max(share)]),
            identical_files: by_hash.into_values().filter(|names| names.len() > 1).collect(),
        }
    }
}

impl Player<'_> {
    fn has_files_of(&self, other: &Self) -> bool {
        !self.hash.is_empty() && self.hash == other.hash
    }

    /// The share of active turns in which both did the same, if that is high enough to tell.
    fn moves_like(&self, other: &Self) -> Option<f64> {
        let shared =
            self.moves.iter().filter_map(|(game, own)| Some((own, other.moves.get(game)?)));
        let (mut active, mut same) = (0, 0);
        for (own, theirs) in shared.take(MOST_GAMES) {
            let (long, short) =
                if own.len() < theirs.len() { (theirs, own) } else { (own, theirs) };
            for (a, b) in long.bytes().zip(short.bytes().chain(iter::repeat(REST))) {
                active += usize::from(a != REST || b != REST);
                same += usize::from(a != REST && a == b);
            }
        }
        (active >= FEWEST_TURNS)
            .then(|| same as f64 / active as f64)
            .filter(|&share| share >= ALIKE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WALK: &str = "1234567812345678123456781234567812345678";
    /// Two and then five of its forty turns differ from the walk.
    const NEAR: &str = "dd34567812345678123456781234567812345678";
    const FURTHER: &str = "ddddd67812345678123456781234567812345678";
    const DIG: &str = "dsdsdsdsdsdsdsdsdsdsdsdsdsdsdsdsdsdsdsds";

    fn player<'a>(name: &'a str, role: Role, games: &[&'a str]) -> Player<'a> {
        let moves = games.iter().enumerate().map(|(seed, &moves)| ((seed, 0, 0), moves)).collect();
        Player { name, role, hash: name, moves }
    }

    fn student<'a>(name: &'a str, games: &[&'a str]) -> Player<'a> {
        player(name, Role::Student, games)
    }

    fn agreement(first: &[&str], second: &[&str]) -> Option<f64> {
        student("a", first).moves_like(&student("b", second))
    }

    #[test]
    fn resting_together_is_no_resemblance() {
        let rest = ".".repeat(1000);
        assert_eq!(agreement(&[&rest], &[&rest]), None);
        assert_eq!(agreement(&[WALK, &rest], &[DIG, &rest]), None);
        assert_eq!(agreement(&[WALK, &rest], &[NEAR, &rest]), Some(0.95));
    }

    #[test]
    fn a_few_turns_or_a_common_opening_tell_nothing() {
        let (few, enough) = (&WALK[..FEWEST_TURNS - 1], &WALK[..FEWEST_TURNS]);
        assert_eq!(agreement(&[few], &[few]), None);
        assert_eq!(agreement(&[enough], &[enough]), Some(1.0));
        assert_eq!(agreement(&[enough], &[WALK]), None);
        assert_eq!(agreement(&[WALK], &[enough]), None);
    }

    #[test]
    fn only_the_same_games_are_compared() {
        assert_eq!(agreement(&[WALK, DIG], &[DIG, WALK]), None);
        assert_eq!(agreement(&[WALK, DIG], &[WALK]), Some(1.0));
    }

    #[test]
    fn a_chain_of_pairs_is_one_cluster() {
        let class = [("a", WALK), ("b", FURTHER), ("own", DIG), ("c", NEAR)];
        let cluster = Cluster {
            students: vec!["a", "b", "c"],
            agreement: Some([0.925, 0.95]),
            ..Cluster::default()
        };
        assert_eq!(find(&class.map(|(name, moves)| student(name, &[moves]))).clusters, [cluster]);
    }

    #[test]
    fn built_in_teams_are_named_only_beside_a_student() {
        let found = find(&[
            player("greedy", Role::Reference, &[WALK]),
            player("market", Role::Reference, &[DIG]),
            player("base", Role::Baseline, &[DIG]),
            student("a", &[WALK, DIG]),
        ]);
        let cluster = Cluster {
            students: vec!["a"],
            built_in: vec!["greedy"],
            agreement: Some([1.0; 2]),
            ..Cluster::default()
        };
        assert_eq!(found.clusters, [cluster]);
    }

    #[test]
    fn those_who_kept_the_starter_are_not_held_against_each_other() {
        let found = find(&[
            student("a", &[WALK]),
            student("b", &[NEAR]),
            Player { hash: "starter", ..student("c", &[]) },
            student("own", &[DIG]),
            player("starter", Role::Starter, &[WALK]),
        ]);
        assert_eq!(found, Findings { kept_starter: vec!["a", "b", "c"], clusters: vec![] });
    }

    #[test]
    fn identical_files_need_no_game_but_missing_files_are_not_identical() {
        let class = [("a", "f00d"), ("b", ""), ("c", "f00d"), ("d", "")];
        let found = find(&class.map(|(name, hash)| Player { hash, ..student(name, &[]) }));
        let cluster = Cluster {
            students: vec!["a", "c"],
            identical_files: vec![vec!["a", "c"]],
            ..Cluster::default()
        };
        assert_eq!(found.clusters, [cluster]);
    }
}
