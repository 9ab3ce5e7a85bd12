//! A team in a study or a hunt: a built-in one in this process, any other through the kernel.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use ares_kernel::{Config, SandboxMode, Team};
use ares_protocol::TeamId;
use ares_teams::Recruit;
use ares_wid::link::Setup;
use ares_wid::outcome::Fate;
use ares_wid::rules::Rules;
use ares_wid::world::World;

use crate::arena;

/// How teams that are not built in are run.
#[derive(Clone, Default)]
pub struct Conditions {
    pub sandbox: SandboxMode,
    pub allowed: Vec<PathBuf>,
    pub environment: Vec<PathBuf>,
    pub interrupted: Arc<AtomicBool>,
}

pub struct Contender {
    team: Team,
    recruit: Option<Recruit>,
    conditions: Conditions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Showing {
    pub score: u64,
    pub agents_dead: usize,
    /// Why its first agent to fail did so.
    pub failure: Option<String>,
}

impl Contender {
    /// Reads `[NAME=]SPEC`, and builds the team.
    pub fn new(argument: &str, conditions: &Conditions) -> Result<Self> {
        let mut team = Team::from_spec(argument, ares_teams::NAMES)?;
        team.environment.clone_from(&conditions.environment);
        team.build(conditions.sandbox, &conditions.allowed, &[], &conditions.interrupted)
            .map_err(|error| team.blame(error))?;
        Ok(Self {
            recruit: team.built_in().and_then(ares_teams::recruit),
            team,
            conditions: conditions.clone(),
        })
    }

    pub fn name(&self) -> &str {
        &self.team.name
    }

    /// Its name among the built-in teams, if it is one.
    pub fn built_in(&self) -> Option<&str> {
        self.team.built_in()
    }

    pub fn play(&self, world: &World, rules: &Rules, seed: u64) -> Result<Showing> {
        let showing = match self.recruit {
            Some(recruit) => {
                let game = arena::play(world, rules, seed, recruit);
                let agents_dead = game.agents().iter().filter(|agent| !agent.is_alive()).count();
                Showing { score: game.score(TeamId(1)), agents_dead, failure: None }
            }
            None => self.play_through_the_kernel(world, rules, seed)?,
        };
        ensure!(!self.conditions.interrupted.load(Ordering::Relaxed), "interrupted");
        Ok(showing)
    }

    fn play_through_the_kernel(&self, world: &World, rules: &Rules, seed: u64) -> Result<Showing> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, world.to_toml())?;
        let setup = Setup {
            world: file.path().to_owned(),
            rules: rules.clone(),
            seed: Some(seed),
            rounds: None,
            replay: None,
            watched: false,
        };
        let Conditions { sandbox, allowed, interrupted, .. } = self.conditions.clone();
        let config =
            Config { sandbox, allowed, interrupted, ..Config::new(setup, vec![self.team.clone()]) };
        let team = ares_kernel::play(&config, &mut |_| ())?.teams.swap_remove(0);
        let with = |status| team.agents.iter().filter(move |agent| agent.status == status);
        let failure = with(Fate::Failed)
            .min_by_key(|agent| agent.round)
            .and_then(|agent| agent.reason.clone());
        Ok(Showing { score: team.score, agents_dead: with(Fate::Dead).count(), failure })
    }
}
