//! The terrain: a varied world for one agent, in which the shortest way to the survivor is costly.
//!
//! Cheap trails wind through rough ground and swamps, and deadly walls force detours. Where the rules
//! hide move costs, the ground is cheap and full of small bogs instead. A world has several
//! starts, so each seed of a game asks for another path.

use ares_protocol::{Direction, Energy, GridKind, Layer, Location};

use super::district::{is_easy_to_pass, places, walk};
use super::pick_at_random;
use crate::limits::FIGURE;
use crate::luck::Luck;
use crate::rules::Rules;
use crate::world::ways::costs_from;
use crate::world::{Grid, Stacked, Start, World};

const STARTS: usize = 8;
/// How many cells are tried as a start, before another terrain is drawn.
const TRIED_STARTS: usize = 60;
/// The moves from a start to the survivor, if nothing were in the way.
const LEAST_DISTANCE: u32 = 12;
/// From a start, the cheapest way costs at most this much of the best way of fewest moves.
const CHEAPEST_PERCENT: u32 = 70;

pub(super) fn generate(seed: u64, rules: &Rules) -> World {
    let drawn = (0..).find_map(|draw| Terrain { seed, draw }.world(rules));
    drawn.expect("draws go on until one has enough starts")
}

struct Terrain {
    seed: u64,
    draw: u32,
}

impl Terrain {
    fn luck(&self, purpose: &str) -> Luck {
        Luck::named(self.seed, &format!("terrain.{purpose}")).with(self.draw)
    }

    /// `None` if too few cells make a good start.
    fn world(&self, rules: &Rules) -> Option<World> {
        let side = |which| self.luck("size").with(which).within(18..=30) as i32;
        let mut world = World::blank(side(0), side(1)).expect("a terrain is within the limits");
        if rules.briefing.move_costs {
            self.roughen(&mut world);
            self.lay_trails(&mut world);
        } else {
            self.scatter_bogs(&mut world);
        }
        self.add_walls(&mut world);

        let mut open = places(&world);
        open.retain(|&at| world.is_open(at));
        let goal = self.luck("goal").pick(&open)?;
        open.retain(|&at| at.distance(goal) >= LEAST_DISTANCE && is_barred(&world, at, goal));
        let tried = pick_at_random(open, TRIED_STARTS, self.luck("starts"));
        let good = tried.into_iter().filter(|&at| rewards_a_detour(&world, at, goal));
        world.starts = good.take(STARTS).map(Start::open).collect();

        let whole_game = rules.game.rounds.saturating_mul(rules.survivors.decay.0);
        let energy = Energy(whole_game.saturating_add(100).min(FIGURE));
        let layer = Layer::Survivor { energy, damage: 0, mass: 0, mental: 0 };
        world[goal].stack.push(Stacked { layer, serial: 0 });
        world.description = "Rough land with one survivor. The shortest way is costly.".to_owned();
        (world.starts.len() == STARTS).then_some(world)
    }

    /// Uneven ground, with round swamps that cost more towards their middle.
    fn roughen(&self, world: &mut World) {
        let luck = self.luck("ground");
        let (lowest, spread) = (luck.with(0).within(2..=3), luck.with(1).within(2..=5));
        let swamps = pick_at_random(places(world), luck.within(6..=12) as usize, luck.with(2));
        for at in places(world) {
            let depths = swamps.iter().map(|&middle| {
                let reach = luck.with(3).at(middle).within(3..=6);
                reach.saturating_sub(walk(at, middle)) * luck.with(4).at(middle).within(4..=9)
            });
            let uneven = luck.with(5).at(at).within(0..=spread);
            world[at].move_cost = Energy(lowest + uneven + depths.max().unwrap_or(0));
        }
    }

    /// For hidden costs. Finding a trail or the near side of a swamp would be luck, but an agent
    /// can see a way round a bog of one cell.
    fn scatter_bogs(&self, world: &mut World) {
        let luck = self.luck("bogs");
        let (percent, most) = (luck.with(0).within(35..=45), luck.with(1).within(15..=30));
        for at in places(world) {
            let is_bog = luck.with(2).at(at).within(1..=100) <= percent;
            let costs = if is_bog { most / 2..=most } else { 1..=2 };
            world[at].move_cost = Energy(luck.with(3).at(at).within(costs));
        }
    }

    /// Each trail costs 1, and winds on in both directions from where it begins.
    fn lay_trails(&self, world: &mut World) {
        let luck = self.luck("trails");
        for from in pick_at_random(places(world), luck.within(2..=5) as usize, luck.with(0)) {
            let luck = luck.with(1).at(from);
            for half in [0, 4] {
                let (heading, mut at, mut step) = (luck.within(0..=7) + half, from, 0);
                while world.contains(at) {
                    world[at].move_cost = Energy(1);
                    let bend = luck.with(half).with(step / 3).within(0..=2);
                    at = at.step(Direction::AROUND[(heading + bend) as usize % 8]);
                    step += 1;
                }
            }
        }
    }

    /// Walls of fire and chasms, with up to two corners. No move slips through one diagonally.
    fn add_walls(&self, world: &mut World) {
        const WAYS: [Direction; 4] =
            [Direction::North, Direction::East, Direction::South, Direction::West];
        let luck = self.luck("walls");
        for from in pick_at_random(places(world), luck.within(3..=7) as usize, luck.with(0)) {
            let luck = luck.with(1).at(from);
            let kind = [GridKind::Killer, GridKind::Fire][luck.within(0..=1) as usize];
            let (heading, mut at) = (luck.with(0).within(0..=3), from);
            for leg in 0..luck.with(1).within(1..=3) {
                for _ in 0..luck.with(2).with(leg).within(3..=8) {
                    if world.contains(at) && is_easy_to_pass(world, at) {
                        world[at].kind = kind;
                    }
                    at = at.step(WAYS[(heading + leg) as usize % 4]);
                }
            }
        }
    }
}

/// Whether heading straight for the goal leads into a deadly cell.
fn is_barred(world: &World, start: Location, goal: Location) -> bool {
    let next = |at: &Location| {
        let (down, right) = ((goal.row - at.row).signum(), (goal.col - at.col).signum());
        (*at != goal).then(|| Location::new(at.row + down, at.col + right))
    };
    std::iter::successors(Some(start), next).any(|at| !world.is_open(at))
}

/// Whether every way of fewest moves costs clearly more than the cheapest way.
fn rewards_a_detour(world: &World, start: Location, goal: Location) -> bool {
    let by_moves = |(moves, cost): (u32, u32), grid: &Grid| (moves + 1, cost + grid.move_cost.0);
    let shortest = costs_from(world, start, by_moves)[world.offset(goal)];
    let cheapest = costs_from(world, start, |cost: u32, grid| cost + grid.move_cost.0);
    let both = cheapest[world.offset(goal)].zip(shortest);
    both.is_some_and(|(cheapest, (_, cost))| 100 * cheapest <= CHEAPEST_PERCENT * cost)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::world::ParsedWorld;

    #[test]
    fn terrains_vary_and_full_points_can_be_had_from_every_start() {
        for preset in ["path", "hidden-path"] {
            let (rules, mut sizes) = (Rules::preset(preset).unwrap(), BTreeSet::new());
            for seed in 0..20 {
                let world = generate(seed, &rules);
                assert_eq!(world.advice(&rules), [], "{preset}, seed {seed}");
                let can_score = |start: &Start| world.cheapest_rescue(start.at, &rules).is_some();
                assert!(world.starts.iter().all(can_score), "{preset}, seed {seed}");
                let read = ParsedWorld::from_bytes("new", world.to_toml().as_bytes()).unwrap();
                assert!(read.world == world, "{preset}, seed {seed}");
                sizes.insert((world.rows(), world.cols()));
            }
            assert!(sizes.len() >= 15, "{sizes:?}");
        }
    }

    #[test]
    fn the_shipped_terrain_is_that_of_seed_1() {
        let shipped = ParsedWorld::shipped("terrain").unwrap().world;
        let remedy = "ares world new --rules path --seed 1 > worlds/terrain.toml";
        assert!(shipped == generate(1, &Rules::preset("path").unwrap()), "{remedy}");
    }
}
