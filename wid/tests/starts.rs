//! Where, and with how much energy, agents start.

use std::collections::BTreeSet;

use ares_protocol::{AgentId, Energy};
use ares_wid::agent_seed;

use crate::scene::{Scene, world};

/// By agent: the columns in which it may start, in a world of one row.
fn columns(map: &str, starts: &str, teams: &'static str) -> Vec<Vec<i32>> {
    let mut scene = Scene::draw(map).join(teams);
    scene.world = world(format!("version = 1\nmap = '{map}'\nstarts = [{starts}]"));
    let games: Vec<_> = scene.seeds().map(|scene| scene.start().places()).collect();
    let of_agent = |agent: usize| BTreeSet::from_iter(games.iter().map(|places| places[agent].1));
    (0..games[0].len()).map(|agent| Vec::from_iter(of_agent(agent))).collect()
}

#[test]
fn a_kept_place_goes_to_its_agent_and_one_that_names_the_team_wins() {
    let starts = "{at=[0,0]}, {at=[0,1], agent=2}, {at=[0,2], team=2, agent=2}";
    assert_eq!(columns("...", starts, "red blue red blue"), [[0], [0], [1], [2]]);
}

#[test]
fn counted_places_fill_up_before_open_ones() {
    let starts = "{at=[0,0]}, {at=[0,1], count=2}, {at=[0,2], team=2, count=1}";
    assert_eq!(columns("...", starts, "red blue blue red"), [[1], [2], [1], [0]]);
}

#[test]
fn open_places_are_drawn_and_a_team_prefers_its_own() {
    let starts = "{at=[0,0]}, {at=[0,1]}, {at=[0,2], team=2}";
    assert_eq!(columns("....", starts, "red blue"), [vec![0, 1], vec![2]]);
}

#[test]
fn without_a_place_any_safe_grid_is_drawn() {
    assert_eq!(columns("F.XC", "", "red"), [[1, 3]]);
    assert_eq!(columns("F.XC", "{at=[0,1], team=2}", "red"), [[1, 3]]);
}

#[test]
fn another_teams_size_does_not_move_a_start() {
    let last = |teams| Scene::draw(&".".repeat(500)).join(teams).start().places().pop();
    assert_eq!(last("red blue"), last("red red red blue"));
}

#[test]
fn a_worlds_own_energy_wins_over_the_rule() {
    let mut scene = Scene::draw(".").rules("energy.initial=70").join("red");
    assert_eq!(scene.clone().start().energies(), [70]);
    scene.world.energy = Some(Energy(33));
    assert_eq!(scene.start().energies(), [33]);
}

#[test]
fn each_seat_of_each_game_has_its_own_seed() {
    let seats = (0..20).flat_map(|seed| (1..=20).map(move |id| agent_seed(seed, AgentId(id))));
    let seeds: BTreeSet<i32> = seats.map(|seed| seed.try_into().unwrap()).collect();
    assert_eq!(seeds.len(), 400);
}
