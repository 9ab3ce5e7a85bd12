//! What each agent gets to see of the world as it stands after the round's changes.

use ares_protocol::{
    Action, ActionResult, AgentId, Direction, Energy, GridView, Layer, Location, Surroundings,
    TopLayer, Turn,
};

use super::round::Round;
use super::{Agent, Game};
use crate::limits;
use crate::luck::{Luck, Purpose};
use crate::rules::ObserveRules;
use crate::world::Grid;

pub(super) fn perceive(game: &mut Game, round: &mut Round<'_>) {
    round.played.turns.resize(game.agents.len(), None);
    for &(id, orders) in &round.orders {
        // An agent still sees around it when it is refused, but it has not slept or observed.
        let is_void = |action: &&Action| {
            matches!(action, Action::Sleep | Action::Observe { .. })
                && round.refused.contains_key(&id)
        };
        let action = orders.action.as_ref().filter(|action| !is_void(action));
        let result = action.and_then(|action| game.result(id, action));
        let mut turn = Turn { result, ..game.next_turn(id) };
        if let Some(verdict) = round.verdict(id, orders, turn.energy) {
            turn.facts.insert(0, verdict);
        }
        round.played.turns[id.index()] = Some(turn);
    }
}

impl Game {
    /// The coming turn with no result and no mail, as the first one is.
    pub fn next_turn(&self, agent: AgentId) -> Turn {
        let Agent { at, energy, .. } = self.agents[agent.index()];
        Turn {
            round: self.round + 1,
            energy,
            at,
            facts: self.sensed_facts(agent),
            ..Turn::default()
        }
    }

    fn result(&self, id: AgentId, action: &Action) -> Option<ActionResult> {
        let agent = &self.agents[id.index()];
        Some(match *action {
            Action::Move { .. } => ActionResult::Move(self.surroundings(agent)),
            Action::Dig => ActionResult::Dig(self.surroundings(agent)),
            Action::Save => ActionResult::Save(self.surroundings(agent)),
            Action::Sleep => ActionResult::Sleep { charged: self.recharges_at(agent.at) },
            Action::Observe { at } if self.world.contains(at) => self.observation(id, at),
            Action::Observe { .. } => ActionResult::Observe { grid: None, signals: Vec::new() },
            Action::Family(_) => return None,
        })
    }

    fn surroundings(&self, agent: &Agent) -> Surroundings {
        let mut around = Vec::with_capacity(Direction::AROUND.len());
        for direction in Direction::AROUND {
            let at = agent.at.step(direction);
            if self.world.contains(at) {
                around.push(self.view(at));
            }
        }
        Surroundings { here: self.view(agent.at), signals: self.signals(agent.at), around }
    }

    #[inline(always)] // Nine views for each agent are much of a round's work.
    fn view(&self, at: Location) -> GridView {
        let (grid, state) = (&self.world[at], self.cell_state(at));
        // Counting from the top as it first stood gives an id that tells nothing of what is below.
        let id = (self.world.offset(at) * limits::LAYERS) as u32 + state.layers_removed;
        let top = grid.stack.last().map(|top| TopLayer { id, layer: top.layer });
        GridView {
            at,
            kind: grid.kind,
            move_cost: grid.move_cost,
            agents: if state.agents.is_empty() { Vec::new() } else { state.agents.clone() },
            top,
        }
    }

    fn signals(&self, at: Location) -> Vec<Energy> {
        signals(&self.world[at], at, self.seed, self.round)
    }

    fn observation(&self, id: AgentId, at: Location) -> ActionResult {
        let agent = &self.agents[id.index()];
        let (mut grid, mut signals) = (self.view(at), self.signals(at));
        let observer = Observer {
            id,
            from: agent.at,
            seed: self.seed,
            round: self.round,
            rules: &self.rules.observe,
        };
        observer.distort(
            at,
            &mut grid.move_cost,
            grid.top.as_mut().map(|top| &mut top.layer),
            &mut signals,
        );
        ActionResult::Observe { grid: Some(grid), signals }
    }
}

pub(crate) fn signals(grid: &Grid, at: Location, seed: u64, round: u32) -> Vec<Energy> {
    let signal = |(depth, layer): (u32, Layer)| {
        let clear = match layer {
            Layer::Survivor { energy, damage, mental, .. } => {
                energy - Energy(damage) - Energy(mental)
            }
            _ => layer.life(),
        };
        if depth == 0 || clear == Energy::ZERO {
            return clear;
        }
        let luck = Luck::new(seed, Purpose::Signal).with(round).at(at).with(depth);
        clear - Energy(luck.within(4 * (depth - 1)..=5 * depth))
    };
    (0..).zip(grid.layers()).map(signal).collect()
}

pub(crate) struct Observer<'a> {
    pub id: AgentId,
    pub from: Location,
    pub seed: u64,
    pub round: u32,
    pub rules: &'a ObserveRules,
}

impl Observer<'_> {
    pub fn distort(
        &self,
        at: Location,
        move_cost: &mut Energy,
        top: Option<&mut Layer>,
        signals: &mut [Energy],
    ) {
        let mut figures = Vec::with_capacity(5 + signals.len());
        figures.push(&mut move_cost.0);
        match top {
            Some(
                Layer::Rubble { agents: other, energy } | Layer::Group { count: other, energy },
            ) => figures.extend([other, &mut energy.0]),
            Some(Layer::Survivor { energy, damage, mass, mental }) => {
                figures.extend([&mut energy.0, damage, mass, mental])
            }
            None => {}
        }
        figures.extend(signals.iter_mut().map(|signal| &mut signal.0));

        let percent = self.rules.distortion_percent * self.from.distance(at);
        let luck =
            Luck::new(self.seed, Purpose::Observation).with(self.round).with(self.id.0).at(at);
        for (index, figure) in (0..).zip(figures) {
            *figure = luck.with(index).distort(*figure, percent, *figure);
        }
    }
}
