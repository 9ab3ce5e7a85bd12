//! The district: a varied world in which a team gains much from messages.
//!
//! Agents start far apart. Rubble lies nearly everywhere, so the sight of it says little about who
//! is below, and most of it needs a crew. Two people with much life set the scale of the map's
//! errors, so that one agent's map hides most groups, while the team's maps together show them.

use std::ops::RangeInclusive;

use ares_protocol::{Direction, Energy, GridKind, Layer, Location};

use super::{best, pick_at_random, random_rank};
use crate::luck::Luck;
use crate::rules::Rules;
use crate::world::{Stacked, Start, World};

/// A larger team gets no larger a district than a team of this size.
const LARGEST_TEAM: u32 = 50;
/// The bounds on the life energy that lasts a whole game.
const SHORTEST_LIFE: u32 = 50;
const LONGEST_LIFE: u32 = 1_000_000;
const CELLS_AN_AGENT: RangeInclusive<u32> = 90..=135;
/// The short side as a share of the long one.
const SQUARE_PERCENT: RangeInclusive<u32> = 45..=100;

pub(super) fn generate(seed: u64, rules: &Rules) -> World {
    let district = District { seed, rules };
    let mut world = district.blank();
    district.roughen(&mut world);
    district.add_hazards(&mut world);
    let open = Vec::from_iter(world.grids().map(|(at, _)| at).filter(|&at| world.is_open(at)));
    let chargers = district.luck("chargers");
    let count = chargers.within(2..=5) * district.team().div_ceil(5);
    for at in pick_at_random(open.iter().copied(), count as usize, chargers) {
        world[at].kind = GridKind::Charging;
    }
    world.starts = district.starts(&open);
    district.bury(&mut world, &open);
    world.renumber();
    world.description = "A district after an earthquake. The agents start far apart.".to_owned();
    world
}

pub(super) fn longest_side(rules: &Rules) -> i32 {
    let team = District { seed: 0, rules }.team();
    CELLS_AN_AGENT.map(|cells| sides(team * cells, *SQUARE_PERCENT.start()).1).fold(0, i32::max)
}

/// The short one and the long one.
fn sides(area: u32, square_percent: u32) -> (i32, i32) {
    let short = (area * square_percent / 100).isqrt();
    (short as i32, (area / short) as i32)
}

struct District<'a> {
    seed: u64,
    rules: &'a Rules,
}

impl District<'_> {
    fn luck(&self, purpose: &str) -> Luck {
        Luck::named(self.seed, &format!("district.{purpose}"))
    }

    /// The size of team that the amount of ground and of work is made for.
    fn team(&self) -> u32 {
        self.rules.game.agents.clamp(2, LARGEST_TEAM)
    }

    /// From a square to a strip that is over twice as long as it is wide.
    fn blank(&self) -> World {
        let luck = self.luck("size");
        let area = self.team() * luck.with(0).within(CELLS_AN_AGENT);
        let (short, long) = sides(area, luck.with(1).within(SQUARE_PERCENT));
        let (rows, cols) =
            if luck.with(2).within(0..=1) == 0 { (short, long) } else { (long, short) };
        World::blank(rows, cols).expect("the largest district is within the limits")
    }

    /// Patches of costly ground, on ground that costs 1 or 2.
    fn roughen(&self, world: &mut World) {
        let luck = self.luck("ground");
        let places = places(world);
        let count = luck.within(2..=7) * self.team().div_ceil(5);
        let patches = pick_at_random(places.iter().copied(), count as usize, luck.with(0));
        let uneven_percent = luck.with(1).within(10..=60);
        for at in places {
            let extra = patches.iter().filter_map(|&heart| {
                let reach =
                    luck.with(2).at(heart).within(2..=5) + luck.with(3).at(at).within(0..=1);
                (walk(at, heart) <= reach).then(|| luck.with(4).at(heart).within(1..=5))
            });
            let uneven = u32::from(luck.with(5).at(at).within(1..=100) <= uneven_percent);
            world[at].move_cost = Energy(1 + uneven + extra.max().unwrap_or(0));
        }
    }

    /// Chasms that run on in one direction, and fires that wander.
    fn add_hazards(&self, world: &mut World) {
        let luck = self.luck("hazards");
        let count = luck.within(2..=8) * self.team().div_ceil(5);
        for from in pick_at_random(places(world), count as usize, luck.with(0)) {
            let luck = luck.with(1).at(from);
            let (kind, bends) = if luck.with(0).within(0..=1) == 0 {
                (GridKind::Killer, 0..=1)
            } else {
                (GridKind::Fire, 0..=7)
            };
            let (heading, mut at) = (luck.with(1).within(0..=7), from);
            for step in 0..luck.with(2).within(4..=12) {
                if world.contains(at) && is_easy_to_pass(world, at) {
                    world[at].kind = kind;
                }
                let turn = heading + luck.with(3).with(step).within(bends.clone());
                at = at.step(Direction::AROUND[turn as usize % 8]);
            }
        }
    }

    /// Each agent takes, of a few places, the one that is furthest from the agents before it.
    fn starts(&self, open: &[Location]) -> Vec<Start> {
        let mut starts: Vec<Start> = Vec::new();
        for agent in 1..=self.rules.game.agents {
            let luck = self.luck("starts").with(agent);
            let choices = (0..6).filter_map(|choice| luck.with(choice).pick(open));
            let room = |at: &Location| starts.iter().map(|start| start.at.distance(*at)).min();
            let start = |at| Start { agent: Some(agent), ..Start::open(at) };
            starts.extend(choices.max_by_key(room).map(start));
        }
        starts
    }

    fn bury(&self, world: &mut World, open: &[Location]) {
        let luck = self.luck("sites");
        let is_free = |at: &Location| {
            world[*at].kind == GridKind::Normal && world.starts.iter().all(|start| start.at != *at)
        };
        let mut free = Vec::from_iter(open.iter().copied().filter(is_free));
        let count = (self.team() * luck.with(0).within(24..=30) / 10) as usize;
        if free.len() < count {
            free = open.to_vec();
        }
        let clusters = luck.with(1).within(3..=8) * self.team().div_ceil(5);
        let hearts = pick_at_random(free.iter().copied(), clusters as usize, luck.with(2));
        let spread = luck.with(3).within(50..=300);
        let sites = best(free.iter().copied(), count, |at| {
            let to_heart = hearts.iter().map(|&heart| walk(at, heart)).min().unwrap_or(0);
            (to_heart + luck.with(4).at(at).within(0..=spread), random_rank(luck.with(5).at(at)))
        });
        let sturdy = luck.with(6).pick(&sites);
        let ruined_percent = luck.with(7).within(45..=75);
        for at in free {
            let luck = self.luck("stacks").at(at);
            let people = if Some(at) == sturdy {
                Some(self.people(2, 560..=680, luck))
            } else if sites.contains(&at) {
                Some(self.people(luck.with(0).within(3..=4), 80..=130, luck))
            } else if luck.with(0).within(1..=100) <= ruined_percent {
                None
            } else {
                continue;
            };
            let layers = people.into_iter().chain([self.rubble(luck.with(3))]);
            world[at].stack.extend(layers.map(|layer| Stacked { layer, serial: 0 }));
        }
    }

    /// They live for `percent` of the game, where the buried weaken.
    fn people(&self, count: u32, percent: RangeInclusive<u32>, luck: Luck) -> Layer {
        let whole_game = self.rules.game.rounds.saturating_mul(self.rules.survivors.decay.0);
        let life =
            whole_game.clamp(SHORTEST_LIFE, LONGEST_LIFE) * luck.with(1).within(percent) / 100;
        Layer::Group { count, energy: Energy(life * count) }
    }

    fn rubble(&self, luck: Luck) -> Layer {
        let most = self.rules.rubble.max_lift.unwrap_or(u32::MAX).min(self.rules.game.agents);
        let mix = self.luck("weights");
        let light = mix.with(0).within(20..=35);
        let heavy = mix.with(1).within(10..=25);
        let agents = match luck.with(0).within(1..=100) {
            drawn if drawn <= light => 1,
            drawn if drawn <= 100 - heavy => 2,
            _ => 3,
        };
        let agents = most.min(agents);
        Layer::Rubble { agents, energy: Energy(luck.with(1).within(1..=4) + agents) }
    }
}

pub(super) fn places(world: &World) -> Vec<Location> {
    world.grids().map(|(at, _)| at).collect()
}

/// A distance by which patches come out round, and not square.
pub(super) fn walk(from: Location, to: Location) -> u32 {
    (from.row.abs_diff(to.row).pow(2) + from.col.abs_diff(to.col).pow(2)).isqrt()
}

/// Whether the safe neighbours of a cell reach each other without it. A hazard there cuts nothing off.
pub(super) fn is_easy_to_pass(world: &World, at: Location) -> bool {
    let mut apart = Vec::from_iter(Direction::AROUND.map(|direction| at.step(direction)));
    apart.retain(|&neighbour| world.is_open(neighbour));
    let mut reached = Vec::from_iter(apart.pop());
    while let Some(from) = reached.pop() {
        reached.extend(apart.extract_if(.., |next| next.distance(from) == 1));
    }
    apart.is_empty()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use sha2::{Digest, Sha256};

    use super::*;
    use crate::world::ParsedWorld;

    fn teamwork(settings: &str) -> Rules {
        let mut rules = Rules::preset("teamwork").unwrap();
        settings.split_whitespace().for_each(|setting| rules.assign(setting).unwrap());
        rules
    }

    #[test]
    fn a_district_is_in_one_piece_and_suits_its_rules() {
        for (settings, seeds) in [
            ("", 60),
            ("game.agents=1", 20),
            ("game.agents=2 rubble.max_lift=none", 20),
            ("rubble.max_lift=1 survivors.decay=0", 5),
            ("game.agents=300 game.rounds=1000000 survivors.decay=1000000000", 1),
        ] {
            let rules = teamwork(settings);
            for seed in 0..seeds {
                let (world, case) = (generate(seed, &rules), format!("seed {seed}, {settings}"));
                assert_eq!(world.advice(&rules), [], "{case}");
                assert_eq!(world.starts.len(), rules.game.agents as usize, "{case}");
                let safe = world.grids().filter(|(_, grid)| !grid.kind.is_deadly()).count();
                assert_eq!(world.reachable_from([world.starts[0].at]).len(), safe, "{case}");
                let read = ParsedWorld::from_bytes("new", world.to_toml().as_bytes()).unwrap();
                assert!(read.world == world, "{case}");
            }
        }
    }

    #[test]
    fn districts_vary_in_size_and_no_two_agents_start_in_sight() {
        let worlds = Vec::from_iter((0..40).map(|seed| generate(seed, &teamwork(""))));
        let sizes = BTreeSet::from_iter(worlds.iter().map(|world| (world.rows(), world.cols())));
        assert!(sizes.len() >= 25, "{sizes:?}");
        for starts in worlds.iter().map(|world| &world.starts) {
            for (index, start) in starts.iter().enumerate() {
                assert!(starts[..index].iter().all(|other| other.at.distance(start.at) > 1));
            }
        }
    }

    #[test]
    fn a_seed_gives_the_same_district_everywhere() {
        let file = generate(1, &teamwork("")).to_toml();
        assert_eq!(hex::encode(&Sha256::digest(file)[..8]), "1582f2058404dc44");
    }
}
