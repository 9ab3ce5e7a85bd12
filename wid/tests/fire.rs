//! The fire family. Figures are from the paper's equations, worked out apart from the code.

use std::f64::consts::PI;

use ares_protocol::{Action, AgentId, Direction, Fact, GridKind, Location};
use ares_wid::families::fire::{Contents, physics};
use ares_wid::film::Film;
use ares_wid::game::{Cause, Event, Game, Orders, Status};
use ares_wid::generator::{Recipe, generate, generate_for};
use ares_wid::replay::TurnRecord;
use ares_wid::world::World;
use ares_wid::{GameSpec, Session};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::rule_files::preset;
use crate::scene::{Play, Scene, group, rubble, survivor, world};

/// So much that nothing burns out during a test.
const ENDLESS: &str = "fire.fuel=100000";

fn burning(map: &str) -> Scene {
    Scene::draw(map).rules("fire.spread=physical")
}

fn has(play: &Play, at: (i32, i32), feature: &str) -> bool {
    play.game.world().features.get(at.into(), feature).is_some()
}

fn wait(play: Play, rounds: u32) -> Play {
    (0..rounds).fold(play, |play, _| play.round(&[]))
}

/// The round in which `feature` appears there, if that is within `rounds`.
fn first(scene: Scene, at: (i32, i32), feature: &str, rounds: u32) -> Option<u32> {
    let mut play = scene.start();
    while !has(&play, at, feature) && play.game.round() < rounds {
        play = play.round(&[]);
    }
    has(&play, at, feature).then(|| play.game.round())
}

/// The minutes that the first fire has burnt when smoke appears. It has burnt one at the start.
fn minutes_to_catch(map: &str, at: (i32, i32)) -> Option<u32> {
    first(burning(map).rules(ENDLESS), at, "smoke", 1500).map(|round| round + 1)
}

fn verdict(play: &Play) -> &str {
    let verdict = &play.turn(1).facts[0];
    verdict.word("why").unwrap_or(&verdict.name)
}

fn water(play: &Play) -> u32 {
    play.game.agents()[0].badge("tank").unwrap().number("water").unwrap()
}

fn town(side: i32, seed: u64) -> World {
    let recipe = Recipe { rows: side, cols: side, seed, ..Recipe::default() };
    generate_for(&recipe, &preset("firestorm", "")).unwrap()
}

fn act(command: Fact) -> Orders {
    Orders { action: Some(Action::Family(command.into())), ..Orders::default() }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn the_formulas_give_the_worked_values() {
    // 4000 kg hold 72,000 MJ, and 100 m² of offices release 25 MW.
    assert_near(physics::burn_seconds(4000.0, 100.0, 0.25), 2880.0);
    for (minutes, celsius) in [(0.0, 20.0), (5.0, 576.41), (30.0, 841.80), (120.0, 1049.04)] {
        assert_near(physics::temperature(minutes), celsius);
    }
    assert_near(physics::radiation(800.0, 20.0), 74.741);
    assert_near(physics::radiation(1000.0, 100.0), 147.803);
    // 1000 litres take 334,880 kJ to warm and 2,257,000 to boil, from 10,200 kJ a degree.
    assert_near(physics::cooling_by_warming(1000.0, 6000.0), 32.831);
    assert_near(physics::cooling(1000.0, 6000.0), 254.106);
}

#[test]
fn the_view_factor_is_the_integral_over_the_face() {
    const STEPS: u32 = 300;
    for (width, height, distance) in [(10.0, 8.0, 10.0), (10.0, 8.0, 60.0), (30.0, 3.0, 4.0)] {
        let middles = |side: f64| {
            (0..STEPS).map(move |step| side * ((f64::from(step) + 0.5) / f64::from(STEPS) - 0.5))
        };
        let squares = middles(width).flat_map(|x| middles(height).map(move |y| x * x + y * y));
        // cos θ₁ cos θ₂ / πr², where both cosines are distance / r.
        let kernel =
            |square: f64| distance * distance / PI / (distance * distance + square).powi(2);
        let integral = squares.map(kernel).sum::<f64>() * width * height / f64::from(STEPS * STEPS);
        assert_near(physics::view_factor(width, height, distance), integral);
    }
    // Equation 3, which holds from far off.
    assert_near(physics::view_factor(10.0, 8.0, 1000.0), 80.0 / PI / 1e6);
}

#[test]
fn ignition_comes_later_with_distance_and_sooner_for_plastic() {
    let sweep = |fuel: char| {
        [1, 2, 3, 4].map(|far| minutes_to_catch(&format!("F{:.>far$}./", fuel), (0, far as i32)))
    };
    assert_eq!(sweep('W'), [Some(17), Some(186), Some(1342), None]);
    assert_eq!(sweep('P'), [Some(12), Some(113), Some(730), None]);
}

#[test]
fn the_heat_of_all_blazes_adds_up() {
    assert_eq!(minutes_to_catch("FWF/...", (0, 1)), Some(6));
    assert_eq!(minutes_to_catch("F../F.W/F..", (1, 2)), Some(26));
    assert_eq!(minutes_to_catch("F../F../F.W/F../F..", (2, 2)), Some(15));
    assert_eq!(minutes_to_catch("F./F./FW/F./F.", (2, 1)), Some(6));
    assert_eq!(minutes_to_catch("F.../F..W/F...", (1, 3)), Some(105));
    assert_eq!(minutes_to_catch("F.../F.../F..W/F.../F...", (2, 3)), Some(46));
}

#[test]
fn no_heat_passes_a_wall_or_a_building() {
    assert_eq!(minutes_to_catch("F#P/F#P/F#P/...", (1, 2)), None);
    assert_eq!(minutes_to_catch("F=P/F_P/F=P/...", (1, 2)), None);
    assert_eq!(minutes_to_catch("F#./#P.", (1, 1)), None);
    assert!(minutes_to_catch("F#./.P.", (1, 1)).is_some());
    // Only the blaze opposite the gap is seen through it.
    assert_eq!(minutes_to_catch("F#./F#./F#./F.W/F#.", (3, 2)), Some(186));
}

#[test]
fn a_blaze_lasts_as_long_as_its_fuel_and_leaves_safe_ashes() {
    let mut lengths = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let play = burning("F.").seed(seed).start();
        let drawn = Contents::drawn(seed, Location::new(0, 0), &play.game.rules().fire);
        assert!((3000.0..=9000.0).contains(&drawn.fuel));
        let rounds = (18.0 * drawn.fuel / (100.0 * drawn.heat_release) / 60.0).ceil() as u32;
        let play = wait(play, rounds - 1);
        assert!(has(&play, (0, 0), "blaze"));
        let play = play.round(&[]);
        assert!(has(&play, (0, 0), "ashes") && !has(&play, (0, 0), "blaze"));
        assert_eq!(play.game.world()[Location::new(0, 0)].kind, GridKind::Normal);
        lengths.insert(rounds);
    }
    assert!(lengths.len() > 10);
}

#[test]
fn a_blaze_is_recorded_only_when_its_heat_steps() {
    let (mut play, mut steps) = (burning("F.").rules(ENDLESS).start(), Vec::new());
    for round in 1..60 {
        play = play.round(&[]);
        for event in &play.last.events {
            let Event::Put { feature } = event else { panic!("{event:?}") };
            steps.push((round + 1, feature.number("heat").unwrap()));
        }
    }
    assert_eq!(steps, [(5, 2), (23, 3)]);
}

#[test]
fn smoke_gives_one_round_to_leave_or_to_douse() {
    let warned = || wait(burning("FW.").rules(ENDLESS).agents((0, 1), "red").start(), 16);
    assert!(warned().turn(1).facts.contains(&Fact::placed("smoke", Location::new(0, 1))));
    let status = |command| warned().round(&[command]).game.agents()[0].status.clone();
    assert_eq!(status("SLEEP"), Status::Dead { round: 17, cause: Cause::Fire });
    assert_eq!(status("MOVE(EAST)"), Status::Alive);

    let play = wait(warned().round(&["EXTINGUISH(ROW 0, COL 1)"]), 300);
    assert!(play.game.agents()[0].is_alive() && has(&play, (0, 1), "doused"));
    assert!(has(&play, (0, 0), "blaze"));
}

#[test]
fn a_blaze_takes_the_water_that_cools_it_below_300_degrees() {
    for seed in 0..10 {
        let scene = burning("F.").rules("fire.fuel=200 fire.jet=500").seed(seed);
        let mut play = wait(scene.agents((0, 1), "red").start(), 9);
        let fuel = Contents::drawn(seed, Location::new(0, 0), &play.game.rules().fire).fuel;
        let left = |goes: u32| {
            let curve = 345.0 * (8.0 * f64::from(9 + goes) + 1.0).log10() + 20.0;
            curve - f64::from(goes) * 500.0 * 2591.88 / (fuel * 1.7)
        };
        let goes = (1..).find(|&goes| left(goes) < 300.0).unwrap();
        for _ in 0..goes {
            assert!(has(&play, (0, 0), "blaze"));
            play = play.round(&["EXTINGUISH(ROW 0, COL 0)"]);
        }
        assert!(has(&play, (0, 0), "doused") && !has(&play, (0, 0), "blaze"));
        assert_eq!(water(&play), 15000 - 500 * goes);
    }
}

#[test]
fn a_command_that_cannot_work_says_why_and_costs_no_water() {
    let scene = burning("F..../....W/FY...").rules("fire.range=2 fire.tank=2000").rules(ENDLESS);
    let mut play = scene.agents((0, 3), "red").start();
    for (command, answer, litres) in [
        ("EXTINGUISH(ROW 0, COL 0)", "out_of_range", 2000),
        ("EXTINGUISH(ROW 1, COL 4)", "nothing_burns", 2000),
        ("EXTINGUISH(ROW 0, COL 5)", "nothing_burns", 2000),
        ("EXTINGUISH(ROW 2000000000, COL 0)", "out_of_range", 2000),
        ("REFILL", "no_hydrant", 2000),
        ("MOVE(SOUTH_WEST)", "tank", 2000),
        ("EXTINGUISH(ROW 0, COL 0)", "done", 500),
        ("EXTINGUISH(ROW 0, COL 0)", "done", 0),
        ("EXTINGUISH(ROW 0, COL 0)", "tank_is_empty", 0),
        ("REFILL", "done", 2000),
    ] {
        play = play.round(&[command]);
        assert_eq!((verdict(&play), water(&play)), (answer, litres), "{command}");
    }
}

#[test]
fn fire_harms_those_in_it_and_nobody_else() {
    let scene = burning("F.W").stack((0, 0), &[rubble(1, 1), survivor(25), group(2, 100)]);
    let play = wait(scene.stack((0, 2), &[survivor(25)]).rules(ENDLESS).start(), 3);
    assert_eq!(play.stack((0, 0)), [rubble(1, 1), survivor(0), group(2, 40)]);
    assert_eq!(play.stack((0, 2)), [survivor(25)]);
    assert_eq!((play.game.buried().alive, play.game.buried().dead), (3, 1));
}

#[test]
fn random_spread_takes_a_chance_from_each_burning_neighbour() {
    let caught = |map: &str, at| {
        let scene = Scene::draw(map).rules("fire.spread=random fire.chance_percent=30");
        scene.seeds().filter(|scene| has(&scene.clone().round(&[]), at, "smoke")).count()
    };
    // Of 200 seeds, 60 and 131 are expected, and these bounds are three deviations off.
    assert!((41..=79).contains(&caught("FW.", (0, 1))));
    assert!((111..=151).contains(&caught("FW./FF.", (0, 1))));
    assert_eq!(caught("F.W", (0, 2)) + caught("F#./#W.", (1, 1)), 0);
}

#[test]
fn fire_stays_put_by_default() {
    let play = wait(Scene::draw("FW.").start(), 200);
    let kinds: Vec<_> = play.game.world().grids().map(|(_, grid)| grid.kind).collect();
    assert_eq!(kinds, [GridKind::Fire, GridKind::Normal, GridKind::Normal]);
}

#[test]
fn two_teams_see_the_same_fire_until_one_uses_water() {
    for spread in ["random", "physical"] {
        let rules = preset("firestorm", &format!("fire.spread={spread} fire.range=64"));
        let mut games = [("red", 1), ("blue", 3)].map(|(team, agents)| {
            let mut game = Game::new(town(16, 4), rules.clone(), 9);
            (0..agents).for_each(|_| _ = game.join(team));
            game
        });
        let fire = |game: &Game| game.world().features.clone();
        let at_first = fire(&games[0]);
        let busy = [Action::Dig, Action::Save, Action::Observe { at: Location::new(1, 1) }];
        let mut busy = busy.map(|action| Orders { action: Some(action), ..Orders::default() });
        for _ in 0..20 {
            games[0].play([&Orders::default()]);
            games[1].play(&busy);
            assert_eq!(fire(&games[0]), fire(&games[1]));
        }
        assert_ne!(fire(&games[0]), at_first);
        let (at, _) = games[1].world().features.named("blaze").next().unwrap();
        busy.fill(act(Fact::placed("extinguish", at)));
        games[0].play([&Orders::default()]);
        games[1].play(&busy);
        assert_ne!(fire(&games[0]), fire(&games[1]));
    }
}

#[test]
fn a_classic_world_gets_fuel_and_hydrants_and_a_furnished_one_keeps_its_own() {
    let classic = generate(&Recipe::default()).unwrap();
    let game = Game::new(classic.clone(), preset("firestorm", ""), 1);
    let features = &game.world().features;
    for (at, _) in features.named("wood").chain(features.named("plastic")) {
        assert!(classic[at].move_cost.0 > 1 && classic[at].kind == GridKind::Normal);
    }
    let count = |name| features.named(name).count();
    assert!(count("wood") > count("plastic") && count("plastic") > 10 && count("hydrant") > 3);

    let play = burning("FW..").cost((0, 3), 5).start();
    assert_eq!(play.game.world().features.iter().count(), 2);
}

#[test]
fn firewalls_cut_off_no_grid_and_generated_towns_need_no_advice() {
    let reached = |world: &World| {
        let mut seen = std::collections::BTreeSet::from([world.starts[0].at]);
        let mut frontier = vec![world.starts[0].at];
        while let Some(from) = frontier.pop() {
            let around = Direction::AROUND.map(|direction| from.step(direction));
            frontier.extend(around.into_iter().filter(|&at| world.is_open(at) && seen.insert(at)));
        }
        seen
    };
    let mut walls = 0;
    for seed in 1..=12 {
        let (walled, mut bare) = (town(20, seed), town(20, seed));
        bare.features.retain(|_| false);
        for at in reached(&bare).difference(&reached(&walled)) {
            assert!(walled.features.get(*at, "wall").is_some() && walled[*at].people() == 0);
            walls += 1;
        }
        assert_eq!(walled.advice(&preset("firestorm", "")), []);
        assert_eq!(world(walled.to_toml()), walled);
    }
    assert!(walls > 40, "{walls}");
}

#[test]
fn every_layout_is_furnished_and_lit() {
    for name in ["firestorm", "robocup", "dungeon"] {
        let rules = preset(name, "fire.spread=physical");
        let world = generate_for(&Recipe::suiting(&rules), &rules).unwrap();
        assert!(world.grids().any(|(_, grid)| grid.kind == GridKind::Fire), "{name}");
        assert!(world.features.named("hydrant").count() > 1, "{name}");
        assert!(world.features.named("wood").count() > 20, "{name}");
        for (at, _) in world.features.named("wood") {
            assert!(
                ["wall", "door", "refuge"].iter().all(|it| world.features.get(at, it).is_none())
            );
            assert!(world.starts.iter().all(|start| start.at != at), "{name}");
        }
    }
}

#[test]
fn advice_names_what_is_missing() {
    let advice = |map| {
        let world = Scene::draw(map).stack((0, 0), &[survivor(9)]).world;
        let advice = world.advice(&preset("firestorm", ""));
        Vec::from_iter(advice.into_iter().map(|(_, cause)| cause)).join("; ")
    };
    assert_eq!(advice("WFY"), "");
    assert_eq!(advice("W.Y"), "the world has no fire cell, so nothing will burn");
    assert_eq!(advice("WF."), "the world has no hydrant, so no tank can be refilled");
    assert_eq!(advice("F.."), "the world has no wood or plastic, so the fire cannot spread");
}

const SIDE: i32 = 9;

fn any_orders() -> impl Strategy<Value = Orders> {
    let target = (-1..=SIDE, -1..=SIDE);
    prop_oneof![
        crate::arbitrary::orders(),
        target.prop_map(|at| act(Fact::placed("extinguish", at.into()))),
        select(vec![act(Fact::new("refill")), Orders::default()]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 30,
        rng_seed: RngSeed::Fixed(2004),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn census_digest_and_film_agree_with_the_game(
        seed in 0..1000u64,
        is_furnished: bool,
        spread in select(vec!["random", "physical"]),
        rounds in vec([any_orders(), any_orders(), any_orders()], 25),
    ) {
        let recipe = Recipe { rows: SIDE, cols: SIDE, seed, ..Recipe::default() };
        let world = if is_furnished { town(SIDE, seed) } else { generate(&recipe).unwrap() };
        let settings = "fire.seconds=240 fire.chance_percent=30 fire.range=9 fire.harm=40";
        let rules = preset("firestorm", &format!("fire.spread={spread} {settings}"));
        let mut ongoing = Session::recorded(GameSpec::unnamed(&world, &rules, seed), 0).unwrap();
        for _ in 0..3 {
            ongoing.join("red");
        }
        let mut film = Film::begin(&serde_json::to_vec(ongoing.header()).unwrap()).unwrap();
        let (mut twin, mut states) = (ongoing.game().clone(), Vec::new());
        for orders in rounds {
            twin.play(&orders);
            let turns = orders.map(|orders| TurnRecord { orders, ..TurnRecord::default() });
            let record = ongoing.play(turns.into(), Vec::new()).record;
            film.push(&serde_json::to_vec(&record).unwrap()).unwrap();
            prop_assert_eq!(ongoing.game().digest(), twin.digest());
            states.push(twin.clone());
        }
        for game in &states {
            let (frame, now) = (film.frame(game.round()).unwrap(), game.world());
            prop_assert_eq!(game.buried(), now.census());
            prop_assert_eq!(frame.statistics.buried, now.census());
            let saved = game.saved().alive + game.saved().dead;
            prop_assert_eq!(now.census().people() + saved, world.census().people());
            prop_assert_eq!(&frame.world.features, &now.features);
            prop_assert_eq!(&frame.agents[0].badges, &game.agent(AgentId(1)).badges);
            for (at, grid) in now.grids() {
                prop_assert_eq!(&frame.world[at], grid);
                prop_assert_eq!(grid.kind == GridKind::Fire, now.features.get(at, "blaze").is_some());
            }
        }
    }
}
