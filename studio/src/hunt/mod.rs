//! Searches for a world on which a team crashes or does far worse than a baseline.

mod shrink;
mod vary;

use anyhow::Result;
use ares_grader::text::count;
use ares_kernel::{Failure, Team, TeamSpec};
use ares_runner::{GameRunner, RunOptions, teams};
use ares_wid::outcome::Fate;
use ares_wid::rules::Rules;
use ares_wid::world::World;
use ares_wid::{ChosenRules, GameSpec};

/// Worlds tried between looks at the best so far. Fixed, so that the cores do not change the find.
const BATCH: u32 = 4;

/// Plays a world on the world's own seed.
pub type Player<'a> = &'a (dyn Fn(&World) -> Result<Performance> + Sync);

pub struct Hunt<'a> {
    pub team: Player<'a>,
    pub baseline: Player<'a>,
    pub seed: u64,
    pub tries: u32,
    /// The worlds are made for these.
    pub rules: &'a Rules,
    pub options: &'a RunOptions<'a>,
}

/// How one team did on one world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Performance {
    pub score: u64,
    pub agents_dead: usize,
    /// Of its first agent to fail.
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub world: World,
    pub team: Performance,
    pub baseline: Performance,
}

/// The smallest world found that breaks `team`, with a description that says how.
pub fn run(
    team: TeamSpec,
    baseline: Option<TeamSpec>,
    rules: &ChosenRules,
    (seed, tries): (u64, u32),
    runner: &GameRunner<'_>,
) -> Result<Option<Trial>> {
    let baseline = baseline.unwrap_or_else(|| teams::default_for(rules));
    let teams = runner.prepare(&[team.into(), baseline.into()])?;
    let (team, baseline) = (&teams[0], &teams[1]);
    let play = |who: &Team, world: &World| {
        let seed = world.seed.expect("a hunt gives each of its worlds a seed");
        let spec = GameSpec::new("world", world.clone(), rules, Some(seed));
        let mut result = runner.play(&spec, std::slice::from_ref(who), None)?;
        let played = &result.outcome.teams[0];
        let with = |status| played.agents.iter().filter(move |agent| agent.status == status);
        let first_to_fail = with(Fate::Failed).min_by_key(|agent| agent.round);
        let failure = first_to_fail.and_then(|agent| result.failures.remove(&agent.id));
        Ok(Performance { score: played.score, agents_dead: with(Fate::Dead).count(), failure })
    };
    let hunt = Hunt {
        team: &|world| play(team, world),
        baseline: &|world| play(baseline, world),
        seed,
        tries,
        rules,
        options: runner.options,
    };
    let Some(found) = hunt.find()? else { return Ok(None) };
    runner.options.note(format!(
        "found a {} x {} world; shrinking it",
        found.world.rows(),
        found.world.cols()
    ));
    let mut smallest = hunt.shrink(&found)?;
    let story = smallest.in_words(&team.name, &baseline.name);
    smallest.world.description = ares_wid::escape::text(&story);
    Ok(Some(smallest))
}

impl Trial {
    fn in_words(&self, team: &str, baseline: &str) -> String {
        if let Some(failure) = &self.team.failure {
            return format!("Here an agent of {team} {}.", failure.cause);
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
        let is_alike = match (&self.team.failure, &first.team.failure) {
            (Some(this), Some(first)) => this.is_like(first),
            (this, first) => this == first,
        };
        self.shows_a_fault() && is_alike
    }
}

impl Hunt<'_> {
    /// Half of the tries are fresh worlds, and half are variations on the most telling one so far.
    pub fn find(&self) -> Result<Option<Trial>> {
        let mut best: Option<Trial> = None;
        for first in (0..self.tries).step_by(BATCH as usize) {
            let attempt = |&index: &u32| {
                let parent = best.as_ref().filter(|best| index % 2 == 1 && best.shortfall() > 0.0);
                self.trial(vary::world(self.seed, index, self.rules, parent.map(|it| &it.world))?)
            };
            let tries = Vec::from_iter(first..self.tries.min(first + BATCH));
            for trial in self.options.map(&tries, attempt)? {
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
                Ok(self.retrial(&steps[index], found)?.map(|trial| (index, trial)))
            };
            let mut kept = None;
            for chunk in in_turn.chunks(self.options.threads()) {
                kept = self.options.map(chunk, attempt)?.into_iter().flatten().next();
                if kept.is_some() {
                    break;
                }
            }
            match kept {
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
