//! Each test world separates a team that has its ability from one that lacks it.

mod rescuer;

use crate::common::play_alone;
use ares_protocol::TeamId;
use ares_teams::{AgentFactory, factory};
use ares_wid::generator::of_kind;
use ares_wid::rules::Rules;
use rescuer::{Choice, PLAIN, Rescuer, Style};

const SEEDS: u64 = 8;

/// A team that differs from [`PLAIN`] in the fields given.
macro_rules! team {
    ($($field:ident: $value:expr)?) => {
        |_, briefing, _| Box::new(Rescuer::new(briefing, Style { $($field: $value,)? ..PLAIN }))
    };
}

/// The able team scores more on every seed, and over all seeds at least twice as much.
fn assert_separates(family: &str, able: AgentFactory, unable: AgentFactory) {
    let (mut people, mut totals) = (0, [0, 0]);
    for seed in 1..=SEEDS {
        let world = of_kind(family, seed, &Default::default()).unwrap();
        let [with, without] = [able, unable]
            .map(|team| play_alone(&world, &Rules::default(), seed, team).score(TeamId(1)));
        assert!(with > without, "{family}, seed {seed}: {with} against {without}");
        people += world.census().alive;
        totals = [totals[0] + with, totals[1] + without];
    }
    let [with, without] = totals;
    println!("{family}: {with} against {without}, of {people} people");
    assert!(with >= 2 * without, "{family}: {with} against {without}");
}

#[test]
fn the_fire_ring_rewards_weighing_move_costs() {
    assert_separates("fire-ring", team!(), team!(weighs_move_costs: false));
}

#[test]
fn near_or_far_rewards_passing_the_small_group_by() {
    assert_separates("near-or-far", team!(choice: Choice::MostLife), team!());
}

#[test]
fn equal_life_rewards_observing() {
    assert_separates("equal-life", team!(choice: Choice::MostSignals), team!());
}

#[test]
fn the_weak_group_rewards_going_to_the_many_first() {
    assert_separates("weak-group", team!(choice: Choice::MostSignals), team!());
}

#[test]
fn recharging_rewards_sleep() {
    assert_separates("recharging", team!(), team!(recharges: false));
}

#[test]
fn heavy_rubble_rewards_agreeing_where_to_go() {
    assert_separates("heavy-rubble", team!(choice: Choice::MostLife), team!());
    assert_separates("heavy-rubble", team!(choice: Choice::MostLife), factory("greedy").unwrap());
}

#[test]
fn the_misleading_map_rewards_searching() {
    let trusting: AgentFactory = team!(choice: Choice::MostLife);
    assert_separates("misleading-map", team!(choice: Choice::Search), trusting);
}

#[test]
fn scattered_starts_reward_working_before_meeting() {
    assert_separates("scattered-starts", team!(), team!(choice: Choice::MostLife));
}
