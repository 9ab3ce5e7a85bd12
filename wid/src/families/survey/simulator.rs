//! What a survey tells each agent, and the scans that it keeps.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{Action, AgentId, Fact, Layer, Location, TeamId};

use super::TOP;
use crate::families::{Simulator, Why};
use crate::game::{Game, Status, Tracked};
use crate::world::{Grid, World};

#[derive(Clone, Default)]
struct Survey {
    /// By cell, what is public of it.
    tops: Vec<Top>,
    /// The `top` facts of the cells that the last round changed.
    changes: Vec<Fact>,
    /// The last round in which each scan shows its cell.
    scans: BTreeMap<(TeamId, Location), u32>,
    /// Each agent with its alias. Those that move in one round arrive in this order.
    members: Vec<(AgentId, u32)>,
    /// All agents, in the order of their latest moves.
    arrivals: Vec<AgentId>,
    /// Those that gave a move in this round.
    movers: BTreeSet<AgentId>,
}

#[derive(Clone, Copy, PartialEq)]
struct Top {
    layer: Option<Layer>,
    /// It tells two layers apart that look alike, and is not told to agents.
    height: usize,
    has_people: bool,
}

impl Top {
    fn of(grid: &Grid) -> Self {
        Self { layer: grid.top(), height: grid.stack.len(), has_people: grid.people() > 0 }
    }
}

pub(super) fn start(game: &mut Tracked<'_>) -> Box<dyn Simulator> {
    let tops = game.world().grids().map(|(_, grid)| Top::of(grid)).collect();
    Box::new(Survey { tops, ..Survey::default() })
}

impl Simulator for Survey {
    fn equip(&mut self, game: &mut Tracked<'_>, _: AgentId) {
        self.members = game.aliases();
        self.arrivals = self.members.iter().map(|&(id, _)| id).collect();
    }

    fn brief(&self, game: &Game, _: AgentId, facts: &mut Vec<Fact>) {
        let world = game.world();
        facts.extend(self.members.iter().map(|&(id, alias)| {
            let team = game.agent(id).member.team;
            Fact::new("entrant").with("id", id.0).with("team", team.0).with("alias", alias)
        }));
        facts.extend(world.spawn_cells().into_iter().map(|at| Fact::placed("spawn", at)));
        let covered = world.grids().filter(|(_, grid)| !grid.stack.is_empty());
        facts.extend(covered.map(|(at, _)| top_fact(world, at)));
    }

    fn forbids(&self, game: &Game, _: AgentId, action: &Action) -> Option<Why> {
        let shows_a_cost = matches!(action, Action::Observe { .. });
        (shows_a_cost && !game.rules().briefing.move_costs).then_some("costs_are_hidden")
    }

    fn notice(&mut self, agent: AgentId, action: &Action) {
        if let Action::Move { .. } = action {
            self.movers.insert(agent);
        }
    }

    fn obey(&mut self, game: &mut Tracked<'_>, agent: AgentId, scan: &Fact) -> Result<(), Why> {
        let rules = game.rules().survey.clone();
        if rules.scan_rounds == 0 {
            return Err("scans_are_off");
        }
        let at = scan.at.filter(|&at| game.world().contains(at)).ok_or("off_the_map")?;
        game.charge(agent, rules.scan_cost);
        self.scans.insert((game.agent(agent).member.team, at), game.round() + rules.scan_rounds);
        Ok(())
    }

    fn simulate(&mut self, game: &mut Tracked<'_>) {
        self.scans.retain(|_, last| *last > game.round());

        let movers = std::mem::take(&mut self.movers);
        self.arrivals.retain(|id| !movers.contains(id));
        self.arrivals.extend(self.members.iter().map(|it| it.0).filter(|id| movers.contains(id)));

        self.changes.clear();
        for ((at, grid), known) in game.world().grids().zip(&mut self.tops) {
            if std::mem::replace(known, Top::of(grid)) != *known {
                self.changes.push(top_fact(game.world(), at));
            }
        }
    }

    fn sense(&self, game: &Game, id: AgentId, facts: &mut Vec<Fact>) {
        let (world, agent) = (game.world(), game.agent(id));
        let near = agent.at.square(game.rules().observe.sight).filter(|&at| world.contains(at));
        let mut shown = BTreeSet::from_iter(near);
        for (&(_, at), last) in self.scans.iter().filter(|(it, _)| it.0 == agent.member.team) {
            facts.push(Fact::placed("scanned", at).with("rounds", last - game.round()));
            shown.insert(at);
        }
        for &at in &shown {
            let depths = 1..world[at].stack.len();
            facts.extend(
                depths.map(|it| layer_fact("under", world, at, it).with("depth", it as u32)),
            );
        }
        for &other in &self.arrivals {
            let (at, status) = (game.agent(other).at, &game.agent(other).status);
            if shown.contains(&at) && !matches!(status, Status::Failed { .. }) {
                facts.push(Fact::placed("agent", at).with("id", other.0));
            }
        }
        let is_gone = |other: AgentId| {
            !game.agent(other).is_alive() || (game.round() > 0 && game.fatal_cause(other).is_some())
        };
        let gone = self.members.iter().filter(|&&(other, _)| is_gone(other));
        facts.extend(gone.map(|(other, _)| Fact::new("gone").with("id", other.0)));
        facts.extend_from_slice(&self.changes);
    }
}

fn top_fact(world: &World, at: Location) -> Fact {
    let fact = match world[at].top() {
        Some(_) => layer_fact(TOP, world, at, 0),
        None => Fact::placed(TOP, at).with("layer", "none"),
    };
    fact.with("people", u32::from(world[at].people() > 0))
}

/// The top layer has the `depth` 0.
fn layer_fact(name: &'static str, world: &World, at: Location, depth: usize) -> Fact {
    let level = world[at].stack.len() - 1 - depth;
    let fact = Fact::placed(name, at).with("id", world.layer_id(at, level));
    match world[at].stack[level].layer {
        Layer::Rubble { agents, energy } => {
            fact.with("layer", "rubble").with("agents", agents).with("energy", energy.0)
        }
        Layer::Survivor { energy, .. } => fact.with("layer", "survivor").with("energy", energy.0),
        Layer::Group { count, energy } => {
            fact.with("layer", "group").with("count", count).with("energy", energy.0)
        }
    }
}
