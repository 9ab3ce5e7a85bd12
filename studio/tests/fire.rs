//! The `firefighters`, and the worlds that they play, in this process.

use crate::common::play_alone;
use ares_files::load;
use ares_protocol::TeamId;
use ares_wid::game::{Cause, Game, Status};
use ares_wid::generator::{Recipe, generate_for};
use ares_wid::rules::Rules;
use ares_wid::world::World;

fn firestorm(settings: &str) -> Rules {
    let mut rules = Rules::preset("firestorm").unwrap();
    settings.split_whitespace().for_each(|setting| rules.assign(setting).unwrap());
    rules
}

fn town(seed: u64) -> World {
    let rules = firestorm("");
    generate_for(&Recipe { seed, ..Recipe::suiting(&rules) }, &rules).unwrap()
}

fn play(team: &str, world: &World, settings: &str, seed: u64) -> Game {
    play_alone(world, &firestorm(settings), seed, ares_teams::factory(team).unwrap())
}

fn saved(game: &Game) -> u64 {
    game.saved_by(TeamId(1)).alive
}

fn burnt_agents(game: &Game) -> usize {
    let agents = game.agents().iter();
    agents.filter(|it| matches!(it.status, Status::Dead { cause: Cause::Fire, .. })).count()
}

/// The buildings that have caught fire and not been doused.
fn lost_buildings(game: &Game) -> usize {
    ["blaze", "ashes"].iter().map(|name| game.world().features.named(name).count()).sum()
}

#[test]
fn firefighters_beat_greedy_and_gain_by_their_water() {
    let towns = [1, 2, 3, 4].map(town);
    let games = |team, settings| towns.each_ref().map(|town| play(team, town, settings, 1));
    let (wet, dry) = (games("firefighters", ""), games("firefighters", "fire.tank=0"));
    let total = |games: &[Game]| games.iter().map(saved).sum::<u64>();
    assert!(total(&wet) > total(&games("greedy", "")) * 3 / 2);
    assert!(total(&wet) > total(&dry));
    let lost = |games: &[Game]| games.iter().map(lost_buildings).sum::<usize>();
    assert!(lost(&wet) * 2 < lost(&dry));
    assert_eq!(wet.iter().map(burnt_agents).sum::<usize>(), 0);
}

#[test]
fn firefighters_refill_and_play_under_other_rules() {
    let world = load::world("firewall".as_ref()).unwrap().world;
    for settings in ["fire.tank=1500", "fire.spread=random", "communication.cost=action"] {
        let game = play("firefighters", &world, settings, 1);
        let doused = game.world().features.named("doused").count();
        assert!(saved(&game) > 0 && doused > 0 && burnt_agents(&game) == 0, "{settings}");
    }
    // One tank is one round's water, so a lone agent that douses more has refilled.
    let game = play("firefighters", &world, "fire.tank=1500 game.agents=1", 1);
    assert!(game.world().features.named("doused").count() > 1);
}

/// The table in `docs/fire.md`.
#[test]
#[ignore = "it takes a minute, and prints figures"]
fn means_over_thirty_towns() {
    let towns = Vec::from_iter((1..=30).map(|seed| (seed, town(seed))));
    let entries = [
        ("idle", "game.stop_early=false energy.upkeep=0 game.rounds=100"),
        ("idle", "game.stop_early=false energy.upkeep=0 game.rounds=200"),
        ("greedy", ""),
        ("firefighters", "fire.tank=0"),
        ("firefighters", ""),
        ("firefighters", "survivors.decay=1 fire.tank=0"),
        ("firefighters", "survivors.decay=1"),
    ];
    for (team, settings) in entries {
        let games = towns.iter().map(|(seed, town)| play(team, town, settings, *seed));
        let games: Vec<_> = games.collect();
        let mean = |of: &dyn Fn(&Game) -> usize| games.iter().map(of).sum::<usize>() as f64 / 30.0;
        let fuel = |game: &Game, name| game.world().features.named(name).count();
        println!(
            "{team} {settings}: {:.1} rescued, {:.1} agents burnt, {:.0} buildings lost, {:.0} unlit at first",
            mean(&|game| saved(game) as usize),
            mean(&burnt_agents),
            mean(&lost_buildings),
            mean(&|game| fuel(game, "wood") + fuel(game, "plastic")),
        );
    }
}
