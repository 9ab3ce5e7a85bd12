//! The dungeon's reference team, played in this process.

use crate::common::play_alone;
use ares_files::load;
use ares_protocol::json::Reply;
use ares_protocol::{Briefing, Turn, Welcome};
use ares_teams::{Agent, AgentFactory};
use ares_wid::game::Game;
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::rules::Rules;
use ares_wid::world::{ParsedWorld, World};

/// An adventurer whose turns are tampered with.
struct Handicapped(Box<dyn Agent>, fn(&mut Turn));

impl Agent for Handicapped {
    fn turn(&mut self, turn: &Turn) -> Reply {
        let mut turn = turn.clone();
        (self.1)(&mut turn);
        self.0.turn(&turn)
    }
}

fn adventurer(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    ares_teams::factory("adventurers").unwrap()(welcome, briefing, seed)
}

fn deaf(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    Box::new(Handicapped(adventurer(welcome, briefing, seed), |turn| turn.mail.clear()))
}

/// It takes hunters for obstacles, so it walks round them and neither fights nor runs.
fn heedless(welcome: &Welcome, briefing: &Briefing, seed: u64) -> Box<dyn Agent> {
    Box::new(Handicapped(adventurer(welcome, briefing, seed), |turn| {
        let hunters = turn.facts.iter_mut().filter(|fact| fact.name == "hunter");
        hunters.for_each(|hunter| hunter.name = "door".into());
    }))
}

fn rules(settings: &str) -> Rules {
    let mut rules = Rules::preset("dungeon").unwrap();
    settings.split_whitespace().for_each(|setting| rules.assign(setting).unwrap());
    rules
}

fn goals_left(game: &Game) -> usize {
    game.world().features.named("goal").count()
}

/// Of the generated worlds from seed 1 to `last`, those in which it collects every goal.
fn finished(name: &str, team: AgentFactory, last: u64) -> usize {
    let rules = rules("");
    let play = |seed| {
        let world = generate_for(&Recipe { seed, ..Recipe::suiting(&rules) }, &rules).unwrap();
        play_alone(&world, &rules, seed, team)
    };
    let games: Vec<_> = (1..=last).map(play).collect();
    let finished = games.iter().filter(|game| goals_left(game) == 0).count();
    let left: usize = games.iter().map(goals_left).sum();
    let dead = games.iter().flat_map(Game::agents).filter(|agent| !agent.is_alive()).count();
    println!("{name}: finished {finished} of {last}, left {left} goals, lost {dead} agents");
    finished
}

fn compare(last: u64) {
    let whole = finished("adventurers", adventurer, last);
    assert!(whole > last as usize / 2);
    assert!(finished("without messages", deaf, last) < whole);
    assert!(finished("heedless of hunters", heedless, last) < whole / 2);
}

#[test]
fn it_finishes_most_scenes_and_does_worse_deaf_or_heedless() {
    compare(8);
}

#[test]
#[ignore = "slow; it gives the figures of docs/dungeon.md"]
fn a_hundred_scenes() {
    compare(100);
}

#[test]
fn it_finishes_the_shipped_dungeons_and_a_classic_world() {
    for name in ["catacombs", "four-scenes", "village"] {
        let world = load::world(name.as_ref()).unwrap().world;
        let rules = rules("dungeon.hunters=4 score.alive=0");
        assert_eq!(goals_left(&play_alone(&world, &rules, 1, adventurer)), 0, "{name}");
    }
}

fn drawn(map: &str, start: &str) -> World {
    let file = format!("version = 1\nmap = '''{map}'''\nstarts = [{{ at = {start} }}]");
    ParsedWorld::from_bytes("drawn", file.as_bytes()).unwrap().world
}

const EMPTY: &str = "dungeon.hunters=0 dungeon.traps=0 dungeon.weapons=0";

#[test]
fn it_walks_round_a_trap() {
    let world = drawn(". T T G\n. T T .\n. . . .", "[0, 0]");
    let game = play_alone(&world, &rules(&format!("{EMPTY} game.agents=1")), 1, adventurer);
    assert_eq!((goals_left(&game), game.round(), game.agents()[0].energy.0), (0, 5, 195));
}

#[test]
fn two_split_up_whether_or_not_a_message_costs_the_turn() {
    let world = drawn(&format!("G{}G", " .".repeat(21)), "[0, 11]");
    for cost in ["free", "action"] {
        let rules = rules(&format!("{EMPTY} game.agents=2 communication.cost={cost}"));
        let game = play_alone(&world, &rules, 1, adventurer);
        // One goal is 11 moves away, and both together are 33.
        assert!(goals_left(&game) == 0 && game.round() <= 14, "{cost}: {}", game.round());
    }
}
