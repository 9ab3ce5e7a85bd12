//! What a viewer needs of a game before its first round.

use std::collections::BTreeMap;

use ares_protocol::{AgentId, Energy, Name, TeamId};
use ares_wid::escape;
use ares_wid::film::words::{LAYERS, VIEWS, ViewWords};
use ares_wid::film::{AgentFrame, Film, Frame};
use ares_wid::rules::Rules;
use ares_wid::world::World;
use serde::Serialize;

/// The agents' own maps are kept while they have no more cells than this in all.
const MOST_BRIEFED_CELLS: usize = 1 << 20;
/// A move, a dig or a save shows the cells this far around.
const REACH: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    name: String,
    description: String,
    date: u64,
    /// As text, since JavaScript would round a large number.
    seed: String,
    rows: i32,
    cols: i32,
    budget_ms: u32,
    most_energy: Energy,
    reach: u32,
    /// How far an agent sees features. `None` where there are none.
    sight: Option<u32>,
    /// Whether every agent knows each cell's top layer.
    has_public_tops: bool,
    /// The row in which y is 0, if places are written as (x, y).
    bottom_row: Option<i32>,
    people: u64,
    words: Words,
    teams: Vec<String>,
    agents: Vec<Agent>,
    costs: Vec<Energy>,
    /// Each cell's scene, by offset.
    opening: Vec<usize>,
}

#[derive(Serialize)]
struct Words {
    views: [ViewWords; 4],
    layers: BTreeMap<&'static str, [&'static str; 2]>,
    person: &'static str,
    /// What wins points.
    gain: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Agent {
    team: TeamId,
    role: Option<&'static str>,
    /// The names of the badges that it starts with.
    first_badges: Vec<Name>,
    metered: bool,
}

impl Head {
    pub fn new(film: &Film, start: &Frame, opening: Vec<usize>) -> Self {
        let (header, world) = (film.header(), film.world());
        let rules = &header.rules;
        let agent = |agent: &AgentFrame| Agent {
            team: agent.team,
            role: film.role(agent.id),
            first_badges: agent.badges.iter().map(|badge| badge.name.clone()).collect(),
            metered: header.agents[agent.id.index()].metered,
        };
        let gain = match rules.prizes().next().filter(|_| film.bonus() > 0) {
            None => "rescue",
            Some(prize) if film.people() == 0 => prize.noun,
            Some(_) => "score",
        };
        let of_world = Self::of_world(world, rules, opening);
        Self {
            name: escape::text(&header.world_name),
            date: header.date,
            seed: header.seed.to_string(),
            bottom_row: film.places().bottom_row,
            people: film.people(),
            words: Words { gain, ..of_world.words },
            teams: start.teams.iter().map(|team| escape::text(&team.name)).collect(),
            agents: start.agents.iter().map(agent).collect(),
            ..of_world
        }
    }

    /// For a world on which no game is played.
    pub fn of_world(world: &World, rules: &Rules, opening: Vec<usize>) -> Self {
        let person = rules.people_in_words().noun;
        Self {
            name: String::new(),
            description: escape::text(world.description.trim()),
            date: 0,
            seed: String::new(),
            rows: world.rows(),
            cols: world.cols(),
            budget_ms: rules.turn.cpu_ms,
            most_energy: rules.energy.max,
            reach: REACH,
            sight: (!rules.is_classic()).then_some(rules.observe.sight),
            has_public_tops: rules.survey.on,
            bottom_row: None,
            people: world.census().people(),
            words: Words { views: VIEWS, layers: LAYERS.into(), person, gain: "rescue" },
            teams: Vec::new(),
            agents: Vec::new(),
            costs: world.grids().map(|(_, cell)| cell.move_cost).collect(),
            opening,
        }
    }
}

/// The map that an agent got, by offset.
#[derive(Serialize)]
pub struct Briefing {
    /// 0 where the rules hide it.
    costs: Vec<Energy>,
    figures: Vec<u32>,
    /// The largest figure that an empty cell can show.
    noise: u32,
}

impl Briefing {
    /// The agents whose maps a viewer gets. `None` stands for a map that all have.
    pub fn owners(film: &Film) -> Vec<Option<AgentId>> {
        let (header, world) = (film.header(), film.world());
        if header.rules.briefing.shared {
            return vec![None];
        }
        let most = MOST_BRIEFED_CELLS / (world.rows() * world.cols()) as usize;
        (0..header.agents.len().min(most)).map(|index| Some(AgentId::from_index(index))).collect()
    }

    pub fn of(film: &Film, owner: Option<AgentId>) -> Self {
        let eyes = film.eyes(owner.unwrap_or(AgentId::from_index(0)), 0);
        let cells = &eyes.briefing().grids;
        Self {
            costs: cells.iter().map(|cell| cell.move_cost.unwrap_or(Energy::ZERO)).collect(),
            figures: cells.iter().map(|cell| cell.survivors).collect(),
            noise: eyes.noise(film),
        }
    }
}
