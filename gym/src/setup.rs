//! All that stays the same from one episode of an environment to the next.

use std::collections::BTreeMap;

use ares_protocol::AgentId;
use ares_teams::AgentFactory;
use pyo3::prelude::*;

use crate::actions::Actions;
use crate::error::{Error, Result};
use crate::games::Games;
use crate::observer::Layout;
use crate::shaping::Shaping;
use crate::state;

#[pyclass(frozen, module = "ares_gym._native")]
pub struct Setup {
    games: Py<Games>,
    pub layout: Layout,
    pub actions: Actions,
    pub shaping: Shaping,
    /// By agent: the name of its team.
    pub team_names: Vec<String>,
    /// By agent: the built-in team that plays it, if one does.
    pub built_in: Vec<Option<AgentFactory>>,
    pub teams: usize,
    pub observation_size: usize,
}

#[pymethods]
impl Setup {
    /// `teams` counts those that the user plays. The Python side has checked the numbers.
    #[new]
    fn new(
        games: Py<Games>,
        radius: usize,
        words: usize,
        teams: usize,
        partners: BTreeMap<String, String>,
        opponents: Vec<String>,
        shaping: BTreeMap<String, f64>,
    ) -> Result<Self> {
        let own_teams = teams;
        let rules = &games.get().rules;
        let (teams, team_size) = (own_teams + opponents.len(), rules.game.agents as usize);
        games.get().check_room_for(teams * team_size)?;

        let mut built_in = vec![None; own_teams * team_size];
        for (agent, team) in &partners {
            let index = (0..built_in.len()).find(|&index| agent_name(index) == *agent);
            let index = index.ok_or_else(|| {
                let last = agent_name(built_in.len() - 1);
                Error::Invalid(format!("partners names {agent:?}; choose from agent_1 to {last}"))
            })?;
            built_in[index] = Some(factory(team)?);
        }
        if built_in.iter().all(Option::is_some) {
            return Err(Error::Invalid("partners leaves no agent for you to play".to_owned()));
        }
        for team in &opponents {
            built_in.extend(vec![Some(factory(team)?); team_size]);
        }
        let names = vec!["learner".to_owned(); own_teams].into_iter().chain(opponents);
        let numbered = (1..).zip(names).map(|(number, name)| match teams {
            1 => name,
            _ => format!("{name}-{number}"),
        });

        let layout = Layout::new(rules, radius, words);
        Ok(Self {
            observation_size: layout.names().len(),
            layout,
            actions: Actions::new(rules, words),
            shaping: Shaping::new(shaping)?,
            team_names: numbered.flat_map(|name| vec![name; team_size]).collect(),
            built_in,
            teams,
            games,
        })
    }

    /// The names of the agents that the user plays.
    #[getter]
    pub fn agents(&self) -> Vec<String> {
        let learners = self.built_in.iter().enumerate().filter(|(_, team)| team.is_none());
        learners.map(|(index, _)| agent_name(index)).collect()
    }

    #[getter]
    fn action_names(&self) -> Vec<String> {
        self.actions.names()
    }

    #[getter]
    fn observation_names(&self) -> Vec<String> {
        self.layout.names()
    }

    #[getter]
    fn window_shape(&self) -> (usize, usize, usize) {
        (self.layout.side(), self.layout.side(), self.layout.channels)
    }

    #[getter]
    fn state_names(&self) -> Vec<String> {
        state::names(self)
    }

    #[getter]
    pub fn state_shape(&self) -> (usize, usize, usize) {
        let (rows, cols) = self.games().largest_size();
        (rows as usize, cols as usize, state::channels(self))
    }
}

impl Setup {
    pub fn games(&self) -> &Games {
        self.games.get()
    }
}

fn agent_name(index: usize) -> String {
    format!("agent_{}", AgentId::from_index(index))
}

fn factory(team: &str) -> Result<AgentFactory> {
    ares_teams::factory(team.strip_prefix("builtin:").unwrap_or(team)).ok_or_else(|| {
        let names = ares_teams::NAMES.join(", ");
        Error::Invalid(format!("{team:?} is no built-in team; choose from {names}"))
    })
}
