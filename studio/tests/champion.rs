//! `champion`, and the gaps between the three teams that anchor a course's marks.

use crate::common::play_alone;
use ares_protocol::{Energy, GridKind, Layer, Location, TeamId};
use ares_wid::game::Game;
use ares_wid::generator::{DISTRICT, Recipe, generate, of_kind};
use ares_wid::rules::Rules;
use ares_wid::world::{Stacked, Start, World};

fn rules(preset: &str, settings: &str) -> Rules {
    let mut rules = Rules::preset(preset).unwrap();
    settings.split_whitespace().for_each(|setting| rules.assign(setting).unwrap());
    rules
}

fn play(team: &str, world: &World, rules: &Rules, seed: u64) -> Game {
    play_alone(world, rules, seed, ares_teams::factory(team).unwrap())
}

fn percent_saved(game: &Game, world: &World) -> u64 {
    100 * game.saved_by(TeamId(1)).alive / world.census().alive
}

fn mean_percent(team: &str, kind: &str, rules: &Rules, seeds: u64) -> u64 {
    let percent = |seed| {
        let world = of_kind(kind, seed, rules).unwrap();
        percent_saved(&play(team, &world, rules, seed), &world)
    };
    (1..=seeds).map(percent).sum::<u64>() / seeds
}

#[test]
fn in_districts_the_anchors_lie_far_apart() {
    let rules = rules("teamwork", "");
    let shares = ["starter", "silent", "champion"].map(|it| mean_percent(it, DISTRICT, &rules, 8));
    let [starter, silent, champion] = shares;
    assert!(starter + 20 <= silent && silent + 12 <= champion && champion >= 75, "{shares:?}");
}

#[test]
fn it_splits_up_and_gathers_where_a_message_costs_the_turn() {
    for kind in ["fire-ring", "recharging", "heavy-rubble", "misleading-map", "scattered-starts"] {
        let percent = mean_percent("champion", kind, &Rules::default(), 2);
        assert!(percent >= 85, "{kind}: {percent}");
    }
}

#[test]
fn it_rescues_and_stays_alive_under_odd_rules() {
    let town = generate(&Recipe { rows: 9, cols: 9, seed: 205, ..Recipe::default() }).unwrap();
    for settings in [
        "energy.recharge=charging_grids energy.initial=60 energy.max=100",
        "energy.initial=10 energy.max=40 energy.upkeep=3",
        "briefing.shared=false briefing.distortion_percent=100",
        "briefing.survivors=chance briefing.move_costs=false score.dead=1",
        "briefing.survivors=nothing",
        "briefing.shared=false communication.max_bytes=200",
        "communication.max_bytes=0",
        "game.agents=1",
        "game.agents=11",
    ] {
        for cost in ["action", "free"] {
            let settings = format!("game.rounds=60 communication.cost={cost} {settings}");
            let game = play("champion", &town, &rules("ares-2002", &settings), 1);
            assert!(percent_saved(&game, &town) > 0, "nobody is saved under {settings}");
            assert!(game.agents().iter().all(|it| it.is_alive()), "one dies under {settings}");
        }
    }
}

#[test]
fn it_does_without_a_teammate_that_dies_and_avoids_a_hidden_cost() {
    let mut world = World::blank(5, 7).unwrap();
    for at in Location::rectangle(0..2, 0..2) {
        world[at].kind = GridKind::Killer;
    }
    world[Location::new(4, 3)].move_cost = Energy(9000);
    let doomed = Start { agent: Some(1), ..Start::open(Location::new(0, 0)) };
    world.starts = vec![doomed, Start::open(Location::new(4, 0))];
    let people = Layer::Group { count: 4, energy: Energy(400) };
    let rubble = Layer::Rubble { agents: 2, energy: Energy(5) };
    world[Location::new(4, 6)].stack =
        [people, rubble].map(|layer| Stacked { layer, serial: 0 }).into();
    for cost in ["action", "free"] {
        let settings = format!("game.agents=3 briefing.move_costs=false communication.cost={cost}");
        let game = play("champion", &world, &rules("ares-2002", &settings), 1);
        assert_eq!(percent_saved(&game, &world), 100, "{cost}");
        assert_eq!(game.agents().iter().filter(|it| it.is_alive()).count(), 2, "{cost}");
    }
}
