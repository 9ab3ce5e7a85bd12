//! Points under `score.by_energy`.

use ares_protocol::{Energy, TeamId};
use ares_wid::game::EnergyUse;
use ares_wid::rules::Rules;
use proptest::prelude::*;

use crate::properties::seeded;
use crate::scene::{Scene, changed, rubble, survivor};

const RULES: &str = "score.by_energy=true score.alive=1000 energy.upkeep=1 game.agents=1";
const STRAIGHT: [&str; 3] = ["MOVE(EAST)", "MOVE(EAST)", "SAVE_SURV"];
const ROUND: [&str; 3] = ["MOVE(SOUTH_EAST)", "MOVE(NORTH_EAST)", "SAVE_SURV"];

/// The way round costs 6 with upkeep and the save, and the straight way 14.
fn field() -> Scene {
    let scene = Scene::draw(". . . / . . .").cost((0, 1), 9).stack((0, 2), &[survivor(9)]);
    scene.agents((0, 0), "red").rules(RULES)
}

/// The points, the energy spent and the least.
fn after(scene: Scene, commands: &[&str]) -> (u64, u64, Option<u64>) {
    let mut play = scene.start();
    for command in commands {
        play = play.round(&[command]);
    }
    let EnergyUse { spent, least } = play.game.energy_use(TeamId(1)).unwrap();
    (play.game.score(TeamId(1)), spent, least)
}

#[test]
fn points_are_the_least_energy_over_the_energy_spent() {
    assert_eq!(after(field(), &ROUND), (1000, 6, Some(6)));
    assert_eq!(after(field(), &STRAIGHT), (428, 14, Some(6)));
    assert_eq!(after(field().rules("score.agent_alive=5"), &ROUND[..2]), (0, 4, Some(6)));
}

#[test]
fn sleep_wins_nothing_back_looking_costs_and_what_follows_the_rescue_is_free() {
    let slept = ["MOVE(EAST)", "SLEEP", "MOVE(EAST)", "SAVE_SURV"];
    assert_eq!(after(field(), &slept), (400, 15, Some(6)));
    assert_eq!(after(field(), &[&["MOVE(STAY_PUT)"], &ROUND[..]].concat()), (750, 8, Some(6)));
    assert_eq!(after(field(), &[&ROUND[..], &["MOVE(WEST)"]].concat()), (1000, 6, Some(6)));
}

#[test]
fn the_least_counts_rubble_and_keeps_off_deadly_cells() {
    let buried = |map| Scene::draw(map).stack((0, 2), &[rubble(1, 4), survivor(9)]);
    let least = |map| after(buried(map).cost((1, 1), 3).agents((0, 0), "red").rules(RULES), &[]).2;
    assert_eq!(least(". . . / . . ."), Some(2 + 2 + 5 + 2));
    assert_eq!(least(". X . / . . ."), Some(4 + 2 + 5 + 2));
    assert_eq!(least(". X . / . F ."), None);
}

#[test]
fn a_world_warns_if_the_cheapest_rescue_cannot_be_made() {
    let advice = |more: &str| {
        let rules = changed(Rules::default(), &format!("{RULES} {more}"));
        String::from_iter(field().world.advice(&rules).into_iter().map(|(_, cause)| cause))
    };
    assert_eq!(advice("energy.initial=7 game.rounds=3 survivors.decay=4"), "");
    for (rule, cause) in [
        ("energy.initial=6", "takes 6 energy"),
        ("game.rounds=2", "takes 3 rounds, and the game has 2"),
        ("survivors.decay=5", "dies sooner"),
        ("game.agents=2", "one agent"),
    ] {
        assert!(advice(rule).contains(cause), "{rule}: {}", advice(rule));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Relaxing every move until nothing changes is slow, and shares no code with the search.
    #[test]
    fn the_least_is_that_of_the_cheapest_of_all_walks(costs in prop::array::uniform16(0..9_u32)) {
        let mut scene = Scene::draw(". . . . / . X X . / . . F . / . . . .");
        for (index, cost) in (0..).zip(costs) {
            scene = scene.cost((index / 4, index % 4), cost);
        }
        let (world, mut best) = (scene.world.clone(), [u64::MAX / 2; 16]);
        best[0] = 0;
        for _ in 0..16 {
            for (to, grid) in world.grids().filter(|&(at, _)| world.is_open(at)) {
                let Energy(cost) = grid.move_cost;
                for (from, _) in world.grids().filter(|(from, _)| from.distance(to) == 1) {
                    let by_this = best[world.offset(from)] + u64::from(cost) + 1;
                    best[world.offset(to)] = best[world.offset(to)].min(by_this);
                }
            }
        }
        let scene = scene.stack((3, 3), &[survivor(9)]).agents((0, 0), "red").rules(RULES);
        prop_assert_eq!(after(scene, &[]).2, Some(best[15] + 2));
    }
}
