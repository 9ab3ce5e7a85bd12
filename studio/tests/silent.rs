//! The team `silent`, played in this process.

use crate::common::play_alone;
use ares_protocol::json::Reply;
use ares_protocol::{Briefing, Energy, GridKind, Layer, Location, TeamId, Turn, Welcome};
use ares_teams::{Agent, factory};
use ares_wid::game::Game;
use ares_wid::generator::{DISTRICT, Recipe, generate, of_kind};
use ares_wid::rules::Rules;
use ares_wid::world::{Stacked, Start, World};

const OWN_MAPS: &str = "briefing.shared=false briefing.distortion_percent=40";

/// A member of `silent` that fails the test if it sends a message.
struct Watched(Box<dyn Agent>);

impl Agent for Watched {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let reply = self.0.turn(turn);
        assert!(reply.messages.is_empty(), "a message in round {}", turn.round);
        reply
    }
}

fn watched(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    Box::new(Watched(factory("silent").unwrap()(welcome, briefing, seed)))
}

fn rules(settings: &str) -> Rules {
    let mut rules = Rules::default();
    settings.split_whitespace().for_each(|setting| rules.assign(setting).unwrap());
    rules
}

fn play(world: &World, settings: &str) -> Game {
    play_alone(world, &rules(settings), 1, watched)
}

fn saved(game: &Game) -> u64 {
    game.saved_by(TeamId(1)).alive
}

fn town(side: i32, seed: u64) -> World {
    generate(&Recipe { rows: side, cols: side, seed, ..Recipe::default() }).unwrap()
}

/// An agent in each of three corners. Beside each lie four people, under rubble for `lift` agents.
fn corners(lift: u32) -> World {
    let mut world = World::blank(9, 9).unwrap();
    let places = [((0, 0), (1, 1)), ((0, 8), (1, 7)), ((8, 0), (7, 1))];
    for (number, (start, site)) in (1..).zip(places) {
        world.starts.push(Start { agent: Some(number), ..Start::open(start.into()) });
        let people = Layer::Group { count: 4, energy: Energy(2000) };
        let rubble = Layer::Rubble { agents: lift, energy: Energy(5) };
        world[Location::from(site)].stack =
            [people, rubble].map(|layer| Stacked { layer, serial: number }).into();
    }
    world
}

#[test]
fn it_beats_greedy_with_scattered_starts_and_maps_that_differ() {
    let rules = rules(&format!("game.rounds=80 {OWN_MAPS}"));
    let (mut silent, mut greedy) = (0, 0);
    for seed in 201..205 {
        let mut town = town(16, seed);
        town.starts.clear();
        silent += saved(&play_alone(&town, &rules, 1, watched));
        greedy += saved(&play_alone(&town, &rules, 1, factory("greedy").unwrap()));
    }
    assert!(2 * silent > 3 * greedy, "silent saves {silent}, and greedy {greedy}");
}

#[test]
fn it_gathers_for_heavy_rubble_and_sleeps_without_losing_its_crew() {
    for settings in ["", OWN_MAPS, "energy.initial=40"] {
        let game = play(&corners(3), &format!("game.agents=3 game.rounds=90 {settings}"));
        assert_eq!(saved(&game), 12, "{settings}");
    }
}

/// The street is too long for one crew to dig at both its ends in time.
#[test]
fn it_makes_two_crews_of_those_who_start_in_each_half() {
    for cols in [[5, 5, 14, 25, 34], [34, 5, 25, 14, 34], [5, 5, 14, 14, 34]] {
        let mut world = World::blank(5, 40).unwrap();
        for (row, col) in (0..).zip(cols) {
            let at = Location::new(row, col);
            world.starts.push(Start { agent: Some(row as u32 + 1), ..Start::open(at) });
        }
        for (serial, col) in [(1, 1), (2, 38)] {
            let people = Layer::Group { count: 4, energy: Energy(2000) };
            let rubble = Layer::Rubble { agents: 2, energy: Energy(5) };
            world[Location::new(4, col)].stack =
                [people, rubble].map(|layer| Stacked { layer, serial }).into();
        }
        let settings = "briefing.shared=false briefing.distortion_percent=0 rubble.max_lift=3";
        let game = play(&world, &format!("game.rounds=50 {settings}"));
        assert_eq!(saved(&game), 8, "starts in the columns {cols:?}");
    }
}

#[test]
fn it_saves_most_people_in_districts() {
    let rules = Rules::preset("teamwork").unwrap();
    let shares = (200..220).map(|seed| {
        let world = of_kind(DISTRICT, seed, &rules).unwrap();
        100 * saved(&play_alone(&world, &rules, seed, watched)) / world.census().alive
    });
    let percent = shares.sum::<u64>() / 20;
    assert!(percent >= 58, "{percent}");
}

#[test]
fn it_does_without_a_teammate_that_dies_at_the_start() {
    let mut world = corners(2);
    for at in Location::rectangle(0..2, 0..2) {
        world[at].kind = GridKind::Killer;
        world[at].stack.clear();
    }
    let game = play(&world, "game.agents=3 game.rounds=90");
    assert!(!game.agents()[0].is_alive());
    assert_eq!(saved(&game), 8);
}

#[test]
fn it_rescues_and_stays_alive_under_odd_rules() {
    for settings in [
        "energy.recharge=charging_grids energy.initial=60 energy.max=100",
        "energy.initial=10 energy.max=40 energy.upkeep=3",
        "briefing.shared=false briefing.distortion_percent=100",
        "briefing.survivors=chance briefing.move_costs=false score.dead=1",
        "briefing.survivors=nothing",
        "rubble.max_lift=1",
        "game.agents=1",
        "game.agents=50 communication.cost=free",
    ] {
        let mut total = 0;
        for seed in 205..208 {
            let game = play(&town(9, seed), &format!("game.rounds=90 {settings}"));
            total += saved(&game);
            let all_live = game.agents().iter().all(|agent| agent.is_alive());
            assert!(all_live, "town {seed}: an agent dies under {settings}");
        }
        assert!(total > 0, "nobody is saved under {settings}");
    }
}
