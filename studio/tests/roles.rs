//! The `dispatch` team, played in this process. `docs/roles.md` has the figures at full size.

use crate::common::play_alone;
use ares_files::load;
use ares_grader::scoring::statistics::{Stratum, estimate};
use ares_wid::game::Game;
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::rules::Rules;
use ares_wid::world::World;

/// With a town of four blocks and a third of the civilians.
const SMALL_TEAM: &str = "roles.ambulances=3 roles.brigades=4 roles.police=4 game.rounds=150";
const CIVILIANS: u32 = 24;

fn changed(mut rules: Rules, changes: &str) -> Rules {
    changes.split_whitespace().for_each(|change| rules.assign(change).unwrap());
    rules
}

fn robocup(changes: &str) -> Rules {
    changed(Rules::preset("robocup").unwrap(), changes)
}

fn play(world: &World, rules: &Rules, seed: u64) -> Game {
    play_alone(world, rules, seed, ares_teams::factory("dispatch").unwrap())
}

fn shipped(name: &str) -> World {
    load::world(name.as_ref()).unwrap().world
}

fn rescued_from_small_towns(change: &str) -> Vec<f64> {
    let whole = robocup(SMALL_TEAM);
    let rescued = |seed| {
        let (survivors, fire) = (Some(CIVILIANS), Some(2));
        let recipe = Recipe { rows: 21, cols: 21, seed, survivors, fire, ..Recipe::default() };
        let town = generate_for(&recipe, &whole).unwrap();
        play(&town, &changed(whole.clone(), change), seed).saved().alive as f64
    };
    (1..=8).map(rescued).collect()
}

#[test]
fn it_rescues_most_and_clearly_fewer_without_police_brigades_or_messages() {
    let whole = rescued_from_small_towns("");
    let share = whole.iter().sum::<f64>() / whole.len() as f64 / f64::from(CIVILIANS);
    assert!(share > 0.5 && share < 1.0, "{share}");
    for lack in ["roles.police=0", "roles.brigades=0", "roles.max_sent=0"] {
        let without = rescued_from_small_towns(lack);
        let values = whole.iter().zip(without).map(|(with, without)| with - without).collect();
        let loss = estimate(&[Stratum { weight: 1.0, values }]);
        assert!(loss.mean > loss.margin.unwrap(), "{lack}: {loss:?}");
    }
}

#[test]
fn it_empties_the_crossroads_and_loses_no_agent() {
    let game = play(&shipped("crossroads"), &robocup(""), 1);
    assert_eq!(game.saved().alive, 7);
    assert!(game.agents().iter().all(|agent| agent.is_alive()));
}

#[test]
fn it_plays_a_classic_world_where_messages_cost_a_turn_and_energy_runs_out() {
    let rules = changed(Rules::default(), "roles.on=true roles.brigades=1 roles.police=1");
    let (village, game) = (shipped("village"), play(&shipped("village"), &rules, 1));
    assert!(game.saved().alive * 3 > village.census().alive, "{:?}", game.saved());
    assert!(game.agents().iter().all(|agent| agent.is_alive()));
}
