//! What an instructor should hear before a world is played under some rules.

use ares_protocol::{Location, TeamId};

use super::draft::problem;
use super::{ParsedWorld, World};
use crate::families::Family;
use crate::rules::{FAMILIES, Rules, Starts};
use crate::{ChosenRules, Problem, Setting};

/// A warning about a world, and the first cell that it concerns.
pub type Advice = (Option<Location>, String);

impl ParsedWorld {
    /// The warnings of reading the file, then those of playing it under `rules`.
    pub fn advice(&self, rules: &Rules) -> Vec<Problem> {
        self.advice_under(&rules.clone().into())
    }

    /// The same, where a user's round limit or energy may win over the world's own.
    pub fn advice_under(&self, chosen: &ChosenRules) -> Vec<Problem> {
        let placed = self.world.advice_under(chosen).into_iter().map(|(at, cause)| {
            problem(&self.source, at.and_then(|at| self.marks.get(&at).copied()), cause)
        });
        self.warnings.iter().cloned().chain(placed).collect()
    }
}

impl World {
    pub fn advice(&self, rules: &Rules) -> Vec<Advice> {
        self.advice_under(&rules.clone().into())
    }

    fn advice_under(&self, chosen: &ChosenRules) -> Vec<Advice> {
        let rules = &chosen.rules;
        let max_lift = rules.rubble.max_lift.unwrap_or(u32::MAX);
        let (team, places) = (rules.game.agents, rules.places(self.rows));
        let lifts = || {
            self.grids().flat_map(|(at, grid)| grid.layers().map(move |layer| (at, layer.lift())))
        };
        let lowered = lifts().filter(|&(_, agents)| agents > max_lift).map(|(at, agents)| {
            (at, format!("rubble at {} needs {agents} agents, and rubble.max_lift lowers it to {max_lift}", places.name(at)))
        });
        let too_heavy = lifts().map(|(at, agents)| (at, agents.min(max_lift)));
        let too_heavy = too_heavy.filter(|&(_, agents)| agents > team).map(|(at, agents)| {
            (
                at,
                format!(
                    "rubble at {} needs {agents} agents, but a team has {team}",
                    places.name(at)
                ),
            )
        });
        let deadly_starts = self
            .starts
            .iter()
            .map(|start| start.at)
            .filter(|&at| self[at].kind.is_deadly())
            .map(|at| {
                let place = places.name(at);
                (at, format!("an agent that starts at {place} dies there unless it moves at once"))
            });
        // Under a family with features, fires go out and doors open, so it gives its own advice.
        let reachable = if rules.features().next().is_none() {
            self.reachable()
        } else {
            vec![true; self.grids.len()]
        };
        let cut_off =
            self.grids().filter(|(at, grid)| grid.people() > 0 && !reachable[self.offset(*at)]);
        let cut_off = cut_off.map(|(at, _)| {
            (at, format!("no agent can reach the survivors at {} alive", places.name(at)))
        });

        let found =
            [first_of(lowered), first_of(too_heavy), first_of(deadly_starts), first_of(cut_off)];
        let general = [
            self.nobody_scores(rules),
            self.idle_features(rules),
            self.advice_on_energy(&chosen.on(self)),
            self.too_few_for_starts(rules),
        ];
        let of_families = rules.families().flat_map(|family| (family.advice)(self, rules));
        found.into_iter().chain(general).flatten().chain(of_families).collect()
    }

    fn idle_features(&self, rules: &Rules) -> Option<Advice> {
        let (at, fact) = self.features.iter().find(|(_, fact)| !rules.has_feature(&fact.name))?;
        let has_all = |family: &&Family| {
            self.features.iter().all(|(_, fact)| family.feature(&fact.name).is_some())
        };
        let owners = || FAMILIES.iter().copied().filter(|it| it.feature(&fact.name).is_some());
        let cure = match owners().rfind(has_all).or(owners().next_back())? {
            Family { preset: "", name, .. } => format!("turn the {name} rules on"),
            Family { preset, .. } => format!("try {} {preset}", Setting::Rules),
        };
        let place = rules.places(self.rows).name(at);
        let cause = format!("these rules ignore the {} at {place}; {cure}", fact.name);
        Some((Some(at), cause))
    }

    fn too_few_for_starts(&self, rules: &Rules) -> Option<Advice> {
        let wanted: u64 = self.fixed_starts(TeamId(1)).iter().map(|it| u64::from(it.1)).sum();
        let team = rules.game.agents;
        (rules.game.starts == Starts::Aegis && wanted > team.into()).then(|| {
            let cause = format!("the start places ask for {wanted} agents, but a team has {team}");
            (None, format!("{cause}; AEGIS refuses that, and ARES fills the first places"))
        })
    }

    fn nobody_scores(&self, rules: &Rules) -> Option<Advice> {
        let census = self.census();
        let why = match (census.people(), census.alive, rules.score.alive) {
            _ if rules.score.dead > 0 && census.people() > 0 => return None,
            _ if self.bonus(rules) > 0 => return None,
            (0, _, _) => "the world has no survivors",
            (_, 0, _) => "all its survivors have energy 0, and score.dead is 0",
            (_, _, 0) => "score.alive and score.dead are both 0",
            _ => return None,
        };
        let consequence =
            if rules.game.stop_early { ", so the game ends after one round" } else { "" };
        Some((None, format!("nobody can score by a rescue here: {why}{consequence}")))
    }

    /// For each cell, whether safe cells lead to it from a place where an agent may start.
    fn reachable(&self) -> Vec<bool> {
        if self.starts.is_empty() {
            return self.grids().map(|(_, grid)| !grid.kind.is_deadly()).collect();
        }
        let mut reached = vec![false; self.grids.len()];
        for at in self.reachable_from(self.starts.iter().map(|start| start.at)) {
            reached[self.offset(at)] = true;
        }
        reached
    }
}

pub fn first_of(mut cases: impl Iterator<Item = (Location, String)>) -> Option<Advice> {
    let (at, cause) = cases.next()?;
    Some(match cases.count() {
        0 => (Some(at), cause),
        more => (Some(at), format!("{cause} (and {more} more like it)")),
    })
}
