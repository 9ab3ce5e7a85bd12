//! One game. A round is a pure function of the world, the rules, the seed and the orders.

mod aegis_starts;
mod digest;
mod dropped;
mod energy;
mod event;
mod hooks;
mod mail;
mod map;
mod orders;
pub(crate) mod percepts;
mod round;
mod starts;
mod tracked;

use ares_protocol::{AgentId, Energy, Fact, Location, Member, Roster, TeamId, Welcome};

pub use dropped::{DropKind, Dropped};
pub use energy::EnergyUse;
pub use event::{Cause, Event};
pub use mail::Delivery;
pub(crate) use mail::{Outbox, recipients};
pub use orders::Orders;
pub use round::Played;
pub use tracked::Tracked;

use crate::Places;
use crate::families::Simulator;
use crate::luck::{Luck, Purpose};
use crate::outcome::Ending;
use crate::rules::{Rules, ScoreRules};
use crate::world::{Census, World};
use digest::Digest;

/// Raised whenever a correction makes the same orders give another game.
pub const ENGINE: u32 = 1;

#[derive(Clone)]
pub struct Game {
    world: World,
    rules: Rules,
    seed: u64,
    round: u32,
    roster: Roster,
    agents: Vec<Agent>,
    teams: Vec<Rescues>,
    /// By team.
    accounts: Vec<energy::Account>,
    /// One for each cell of the world.
    cell_states: Vec<CellState>,
    /// The cells with living people, so that a round never walks the whole map.
    inhabited: Vec<Location>,
    buried: Census,
    saved: Rescues,
    /// How many agents each of the world's start places has taken.
    started: Vec<u32>,
    /// One for each rule family that is on, in their order.
    simulators: Vec<Box<dyn Simulator>>,
    /// What a person has done since the last round.
    interventions: Vec<Fact>,
    /// The events of round 0.
    setup: Vec<Event>,
    digest: Digest,
}

#[derive(Clone, Debug)]
pub struct Agent {
    pub member: Member,
    pub at: Location,
    pub energy: Energy,
    pub status: Status,
    /// What the rule families say of it, such as its role or its water, in order of name.
    pub badges: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Alive,
    Dead { round: u32, cause: Cause },
    Failed { round: u32, reason: String },
}

/// People taken out, and the points that a rule family gave for anything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rescues {
    pub alive: u64,
    pub dead: u64,
    pub bonus: u64,
}

#[derive(Clone, Default)]
struct CellState {
    /// In order of arrival.
    agents: Vec<AgentId>,
    layers_removed: u32,
}

impl Rescues {
    pub(crate) fn add(&mut self, people: u32, alive: bool) {
        *if alive { &mut self.alive } else { &mut self.dead } += u64::from(people);
    }

    /// For a team with these rescues and this many living agents.
    pub(crate) fn points(self, agents: usize, rules: &ScoreRules) -> u64 {
        [(self.alive, rules.alive), (self.dead, rules.dead), (agents as u64, rules.agent_alive)]
            .into_iter()
            .fold(self.bonus, |sum, (count, each)| {
                sum.saturating_add(count.saturating_mul(each.into()))
            })
    }
}

impl Agent {
    pub fn is_alive(&self) -> bool {
        self.status == Status::Alive
    }

    pub fn badge(&self, name: &str) -> Option<&Fact> {
        self.badges.iter().find(|badge| badge.name == name)
    }
}

impl Game {
    /// `rules` are those of a [`crate::GameSpec`], with the world's own energy in place.
    pub fn new(mut world: World, rules: Rules, seed: u64) -> Self {
        let mut setup = Vec::new();
        if let Some(max_lift) = rules.rubble.max_lift {
            for at in world.limit_lift(max_lift) {
                setup.push(Event::Restacked { at, layers: world[at].layers().collect() });
            }
        }
        for (at, unused) in world.features.iter().filter(|(_, it)| !rules.has_feature(&it.name)) {
            setup.push(Event::Removed { at, feature: unused.name.clone() });
        }
        world.features.retain(|feature| rules.has_feature(&feature.name));
        let inhabited = world.grids().filter(|(_, grid)| grid.life() > Energy::ZERO);
        let mut game = Self {
            cell_states: vec![CellState::default(); (world.rows() * world.cols()) as usize],
            inhabited: inhabited.map(|(at, _)| at).collect(),
            buried: world.census(),
            saved: Rescues::default(),
            started: vec![0; world.starts.len()],
            digest: Digest::default(),
            round: 0,
            roster: Roster::default(),
            agents: Vec::new(),
            teams: Vec::new(),
            accounts: Vec::new(),
            simulators: Vec::new(),
            interventions: Vec::new(),
            setup,
            world,
            rules,
            seed,
        };
        game.start_families();
        game.digest = Digest::of_world(&game.world);
        game
    }

    /// Puts a new agent on the map. All agents join before the first round.
    pub fn join(&mut self, team: &str) -> Welcome {
        let (id, member) = self.roster.join(team);
        let at = self.aegis_start(member).unwrap_or_else(|| self.take_start(member));
        let energy = self.rules.energy.initial;
        self.teams.resize(self.roster.teams().count(), Rescues::default());
        self.open_account(member.team, at);
        self.cell_state_mut(at).agents.push(id);
        self.agents.push(Agent { member, at, energy, status: Status::Alive, badges: Vec::new() });
        self.equip(id);
        self.digest.add_agent(&self.agents[id.index()]);
        self.welcome(id)
    }

    pub(crate) fn welcome(&self, id: AgentId) -> Welcome {
        let Agent { energy, at, .. } = *self.agent(id);
        Welcome { id, energy, at }
    }

    /// What setting the game up and joining have changed, since the last call.
    pub(crate) fn take_setup(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.setup)
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn places(&self) -> Places {
        self.rules.places(self.world.rows())
    }

    /// Rounds played so far.
    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    pub fn agent(&self, id: AgentId) -> &Agent {
        &self.agents[id.index()]
    }

    /// The living agents on a cell, in order of arrival.
    pub fn agents_at(&self, at: Location) -> &[AgentId] {
        &self.cell_state(at).agents
    }

    /// The cells where somebody may be alive.
    pub fn inhabited(&self) -> &[Location] {
        &self.inhabited
    }

    /// All that is not rescued, on the map or on its way.
    pub fn buried(&self) -> Census {
        self.simulators.iter().fold(self.buried, |sum, family| sum + family.carried())
    }

    /// Each person counts once here, however many teams were credited.
    pub fn saved(&self) -> Rescues {
        self.saved
    }

    pub fn saved_by(&self, team: TeamId) -> Rescues {
        self.teams[team.index()]
    }

    pub fn score(&self, team: TeamId) -> u64 {
        let living = self.roster.team(team).iter().filter(|id| self.agents[id.index()].is_alive());
        let points = self.saved_by(team).points(living.count(), &self.rules.score);
        if self.rules.score.by_energy { self.accounts[team.index()].scale(points) } else { points }
    }

    /// By team.
    pub fn scores(&self) -> Vec<u64> {
        (0..self.teams.len()).map(|index| self.score(TeamId::from_index(index))).collect()
    }

    pub fn digest(&self) -> String {
        self.digest.to_hex()
    }

    /// Why the game is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        let points = &self.rules.score;
        let buried = self.buried();
        let worth_saving = if points.dead > 0 {
            buried.people() > 0
        } else {
            points.rewards(true) && buried.alive > 0
        };
        let credited = self.teams.iter().map(|team| team.alive + team.dead);
        let total = buried.people() + self.saved.alive + self.saved.dead;
        let is_at_total = self.rules.game.stop_at_total && credited.sum::<u64>() == total;
        let goes_on =
            worth_saving || self.simulators.iter().any(|family| family.offers_points(self));
        if self.round == 0 {
            None
        } else if is_at_total || (self.rules.game.stop_early && !goes_on) {
            Some(Ending::NobodyLeft)
        } else if !self.agents.iter().any(Agent::is_alive) {
            Some(Ending::NoAgents)
        } else {
            (self.round >= self.rules.game.rounds).then_some(Ending::RoundLimit)
        }
    }

    fn luck(&self, purpose: Purpose) -> Luck {
        Luck::new(self.seed, purpose).with(self.round)
    }

    fn cell_state(&self, at: Location) -> &CellState {
        &self.cell_states[self.world.offset(at)]
    }

    fn cell_state_mut(&mut self, at: Location) -> &mut CellState {
        &mut self.cell_states[self.world.offset(at)]
    }

    fn leave_grid(&mut self, agent: AgentId) {
        let at = self.agents[agent.index()].at;
        self.cell_state_mut(at).agents.retain(|&other| other != agent);
    }
}
