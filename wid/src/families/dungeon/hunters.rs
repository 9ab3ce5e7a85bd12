//! All the hunters of a game. A round costs in proportion to the agents, and not to the map.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::iter::once;
use std::sync::Arc;

use ares_protocol::{AgentId, Energy, Fact, Location};

use super::hunter::{Hunter, HunterAction, State};
use super::reach::around;
use super::scenes::Scenes;
use crate::families::Why;
use crate::game::{Game, Tracked};

#[derive(Clone)]
pub struct Hunters {
    scenes: Arc<Scenes>,
    /// The places of the hunters that are awake. They fall asleep once no agent is near.
    awake: BTreeSet<Location>,
}

/// For each cell that the search has met, the moves to the nearest agent. `None` if it is barred.
type Scent = BTreeMap<Location, Option<u32>>;

impl Hunters {
    /// Draws the missing figures of the hunters on the map.
    pub fn new(game: &mut Tracked<'_>, scenes: Scenes) -> Self {
        let mut hunters = Self { scenes: Arc::new(scenes), awake: BTreeSet::new() };
        let starts: BTreeSet<_> = game.world().starts.iter().map(|start| start.at).collect();
        for at in Vec::from_iter(game.world().features.places("hunter")) {
            if let Some(fact) = game.remove(at, "hunter") {
                hunters.admit(game, &fact, &starts);
            }
        }
        hunters
    }

    /// A new hunter whose cell is taken or `reserved` lands beside it, or failing that not at all.
    pub fn admit(&mut self, game: &mut Tracked<'_>, fact: &Fact, reserved: &BTreeSet<Location>) {
        let places = fact.at.into_iter().flat_map(|at| once(at).chain(around(game.world(), at)));
        let place = { places }.find(|&at| is_free(game, at) && !reserved.contains(&at));
        if let Some(at) = place {
            let hunter = Hunter::complete(game, fact, at);
            self.put(game, at, hunter);
        }
    }

    pub fn hit(&mut self, game: &mut Tracked<'_>, at: Location, damage: u32) -> Result<(), Why> {
        let hunter = Hunter::on(game, at).ok_or("no_hunter")?;
        match hunter.health.saturating_sub(damage) {
            0 => self.remove(game, at),
            health => self.put(game, at, Hunter { health, ..hunter }),
        }
        Ok(())
    }

    /// The nearest go first, so that those behind them can follow in the same round.
    pub fn hunt(&mut self, game: &mut Tracked<'_>) {
        let standing = game.agents().iter().filter(|it| it.is_alive() && it.energy > Energy::ZERO);
        let prey: BTreeSet<_> = standing.map(|agent| agent.at).collect();
        let alert = self.alert(game, &prey);
        let scent = scent(game, &prey, &alert);
        let moves = |at| scent.get(&at).copied().flatten();
        let noticed = |at| moves(at).filter(|_| alert.contains(&at));
        let mut hunters: Vec<_> = alert.union(&self.awake).map(|&at| (noticed(at), at)).collect();
        hunters.sort_unstable();
        for (distance, at) in hunters {
            let Some(hunter) = Hunter::on(game, at) else { continue };
            let (state, deed) = hunter.state.next(distance);
            let mut to = at;
            match deed {
                HunterAction::Nothing => {}
                HunterAction::Step => {
                    let is_nearer =
                        |&next: &Location| moves(next).is_some() && moves(next) < distance;
                    let steps = around(game.world(), at).filter(is_nearer);
                    let is_diagonal = |next: &Location| next.row != at.row && next.col != at.col;
                    let free = steps.filter(|&next| is_free(game, next));
                    to = free.min_by_key(is_diagonal).unwrap_or(at);
                }
                HunterAction::Strike => {
                    if let Some(victim) = weakest_beside(game, at) {
                        game.wound(victim, Energy(hunter.damage));
                    }
                }
            }
            if to != at {
                self.remove(game, at);
            }
            self.put(game, to, Hunter { state, ..hunter });
        }
    }

    /// The hunters that have an agent in their scene, and one in range if walls are ignored.
    fn alert(&self, game: &Game, prey: &BTreeSet<Location>) -> BTreeSet<Location> {
        let (world, range) = (game.world(), game.rules().dungeon.hunter_range);
        let visited: BTreeSet<_> =
            prey.iter().flat_map(|&at| self.scenes.holding(world, at)).collect();
        let near = prey.iter().flat_map(|&at| world.features.near(at, range));
        near.filter(|(_, fact)| fact.name == "hunter")
            .map(|(at, _)| at)
            .filter(|&at| self.scenes.holding(world, at).any(|scene| visited.contains(&scene)))
            .collect()
    }

    fn put(&mut self, game: &mut Tracked<'_>, at: Location, hunter: Hunter) {
        game.put(hunter.fact(at));
        match hunter.state {
            State::Asleep => self.awake.remove(&at),
            State::Chase | State::Attack => self.awake.insert(at),
        };
    }

    fn remove(&mut self, game: &mut Tracked<'_>, at: Location) {
        game.remove(at, "hunter");
        self.awake.remove(&at);
    }
}

fn is_free(game: &Game, at: Location) -> bool {
    game.world().is_open(at) && game.agents_at(at).is_empty()
}

fn weakest_beside(game: &Game, at: Location) -> Option<AgentId> {
    let beside = around(game.world(), at).flat_map(|next| game.agents_at(next)).copied();
    // A random draw settles a tie, since the lowest id would always be of the first team.
    let luck = game.luck_for("dungeon.victim").with(game.round()).at(at);
    let rank =
        |&id: &AgentId| (game.agent(id).energy, crate::generator::random_rank(luck.with(id.0)));
    beside.filter(|&id| game.agent(id).energy > Energy::ZERO).min_by_key(rank)
}

/// Breadth-first from all the agents at once, until it has met every hunter or run out of range.
fn scent(game: &Game, prey: &BTreeSet<Location>, hunters: &BTreeSet<Location>) -> Scent {
    let (world, range) = (game.world(), game.rules().dungeon.hunter_range);
    let mut scent: Scent = prey.iter().map(|&at| (at, Some(0))).collect();
    let mut frontier: VecDeque<_> = prey.iter().map(|&at| (at, 0)).collect();
    let mut unmet = hunters.len();
    while let Some((from, moves)) = frontier.pop_front()
        && unmet > 0
        && moves < range
    {
        for at in around(world, from) {
            scent.entry(at).or_insert_with(|| {
                // A hunter in the way may be gone by the time that another gets there.
                let is_way = world.is_open(at) || world.features.get(at, "hunter").is_some();
                unmet -= usize::from(hunters.contains(&at));
                frontier.extend(is_way.then_some((at, moves + 1)));
                is_way.then_some(moves + 1)
            });
        }
    }
    scent
}
