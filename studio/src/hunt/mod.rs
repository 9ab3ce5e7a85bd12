//! Searches for a world on which a team crashes or does far worse than a baseline.

mod shrink;
mod vary;

use anyhow::Result;
use ares_grader::plain::count;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use rayon::prelude::*;

use crate::contender::{Contender, Showing};

/// Worlds tried between looks at the best so far. Fixed, so that the cores do not change the find.
const BATCH: u32 = 4;

/// Plays a world on the world's own seed.
pub type Player<'a> = &'a (dyn Fn(&World) -> Result<Showing> + Sync);

pub struct Hunt<'a> {
    pub team: Player<'a>,
    pub baseline: Player<'a>,
    pub seed: u64,
    pub tries: u32,
    /// The worlds are made for these.
    pub rules: &'a Rules,
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub world: World,
    pub team: Showing,
    pub baseline: Showing,
}

/// The smallest world found that breaks `team`, with a description that says how. `on_find` is
/// shown the world before it is shrunk.
pub fn run(
    [team, baseline]: [&Contender; 2],
    rules: &Rules,
    seed: u64,
    tries: u32,
    on_find: impl FnOnce(&World),
) -> Result<Option<Trial>> {
    let play = |who: &Contender, world: &World| {
        who.play(world, rules, world.seed.expect("a hunt gives each of its worlds a seed"))
    };
    let hunt = Hunt {
        team: &|world| play(team, world),
        baseline: &|world| play(baseline, world),
        seed,
        tries,
        rules,
    };
    let Some(found) = hunt.find()? else { return Ok(None) };
    on_find(&found.world);
    let mut smallest = hunt.shrink(&found)?;
    let story = smallest.in_words(team.name(), baseline.name());
    smallest.world.description = ares_wid::plain::text(&story);
    Ok(Some(smallest))
}

impl Trial {
    fn in_words(&self, team: &str, baseline: &str) -> String {
        if let Some(reason) = &self.team.failure {
            return format!(
                "Here an agent of {team} {}.",
                reason.lines().next().unwrap_or_default()
            );
        }
        let deaths = match self.team.agents_dead {
            0 => String::new(),
            dead => format!(", and loses {}", count(dead as u64, "agent")),
        };
        let (own, theirs) = (self.team.score, self.baseline.score);
        format!("Here {team} scores {own} against the {theirs} of {baseline}{deaths}.")
    }

    /// The share of the baseline's score that the team misses.
    fn shortfall(&self) -> f64 {
        self.baseline.score.saturating_sub(self.team.score) as f64
            / self.baseline.score.max(1) as f64
    }

    fn shows_a_fault(&self) -> bool {
        self.team.failure.is_some() || self.shortfall() >= 0.5
    }

    /// Shrinking must not slide from one fault to another.
    fn shows_the_fault_of(&self, first: &Self) -> bool {
        let gist = |trial: &Self| {
            trial
                .team
                .failure
                .as_ref()
                .map(|reason| reason.replace(|c: char| c.is_ascii_digit() || c == '-', ""))
        };
        self.shows_a_fault() && gist(self) == gist(first)
    }
}

impl Hunt<'_> {
    /// Half of the tries are fresh worlds, and half are variations on the most telling one so far.
    pub fn find(&self) -> Result<Option<Trial>> {
        let mut best: Option<Trial> = None;
        for first in (0..self.tries).step_by(BATCH as usize) {
            let attempt = |index: u32| {
                let parent = best.as_ref().filter(|best| index % 2 == 1 && best.shortfall() > 0.0);
                self.trial(vary::world(self.seed, index, self.rules, parent.map(|it| &it.world))?)
            };
            let trials: Vec<_> = (first..self.tries.min(first + BATCH))
                .into_par_iter()
                .map(attempt)
                .collect::<Result<_>>()?;
            for trial in trials {
                if trial.shows_a_fault() {
                    return Ok(Some(trial));
                }
                if best.as_ref().is_none_or(|best| trial.shortfall() >= best.shortfall()) {
                    best = Some(trial);
                }
            }
        }
        Ok(None)
    }

    /// Simplifies the world until no single step keeps the fault.
    pub fn shrink(&self, found: &Trial) -> Result<Trial> {
        let mut smallest = found.clone();
        // Steps that failed once mostly fail again, so they wait until the others have had their turn.
        let mut resume = 0;
        loop {
            let steps = shrink::steps(&smallest.world);
            let in_turn: Vec<_> =
                (0..steps.len()).map(|offset| (resume + offset) % steps.len()).collect();
            let attempt = |&index: &usize| {
                self.retrial(&steps[index], found)
                    .map(|kept| kept.map(|trial| (index, trial)))
                    .transpose()
            };
            let kept = in_turn
                .chunks(rayon::current_num_threads())
                .find_map(|chunk| chunk.par_iter().find_map_first(attempt));
            match kept.transpose()? {
                Some((index, trial)) => (resume, smallest) = (index, trial),
                None => return Ok(smallest),
            }
        }
    }

    fn trial(&self, world: World) -> Result<Trial> {
        Ok(Trial { team: (self.team)(&world)?, baseline: (self.baseline)(&world)?, world })
    }

    fn retrial(&self, world: &World, found: &Trial) -> Result<Option<Trial>> {
        // The baseline is the cheap one, and where it scores nothing there can be no shortfall.
        let baseline = (self.baseline)(world)?;
        if baseline.score == 0 && found.team.failure.is_none() {
            return Ok(None);
        }
        let trial = Trial { team: (self.team)(world)?, baseline, world: world.clone() };
        Ok(trial.shows_the_fault_of(found).then_some(trial))
    }
}
