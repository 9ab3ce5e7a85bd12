//! A team in a study or a hunt: a built-in one in this process, any other through the kernel.

use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use ares_grader::conditions::Conditions;
use ares_kernel::Team;
use ares_protocol::TeamId;
use ares_teams::Recruit;
use ares_wid::link::Setup;
use ares_wid::outcome::Fate;
use ares_wid::rules::Rules;
use ares_wid::world::World;

use crate::arena;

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
    /// Reads each `[NAME=]SPEC`, and builds the teams. They get different names.
    pub fn all(specs: &[String], conditions: &Conditions) -> Result<Vec<Self>> {
        let teams = specs.iter().map(|spec| Team::from_spec(spec, ares_teams::NAMES));
        let mut teams = teams.collect::<Result<Vec<_>, _>>()?;
        Team::tell_apart(&mut teams);
        teams.into_iter().map(|team| Self::new(team, conditions)).collect()
    }

    fn new(mut team: Team, conditions: &Conditions) -> Result<Self> {
        team.environment.clone_from(&conditions.environment);
        team.build(
            conditions.sandbox,
            &conditions.allowed,
            &conditions.hidden,
            &conditions.interrupted,
        )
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
    pub(crate) fn built_in(&self) -> Option<&str> {
        self.team.built_in()
    }

    pub(crate) fn play(&self, world: &World, rules: &Rules, seed: u64) -> Result<Showing> {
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
        let file = ares_wid::disk::temporary_file(&world.to_toml())?;
        let setup = Setup {
            world: file.path().to_owned(),
            rules: rules.clone(),
            seed: Some(seed),
            rounds: None,
            replay: None,
            watched: false,
        };
        let config = self.conditions.config(setup, self.team.clone());
        let team = ares_kernel::play(&config, &mut |_| ())?.teams.swap_remove(0);
        let with = |status| team.agents.iter().filter(move |agent| agent.status == status);
        let failure = with(Fate::Failed)
            .min_by_key(|agent| agent.round)
            .and_then(|agent| agent.reason.clone());
        Ok(Showing { score: team.score, agents_dead: with(Fate::Dead).count(), failure })
    }
}
