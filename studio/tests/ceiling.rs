//! Nobody passes the ceiling, each of its arguments bites, and the planner's score is real.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::common::play_alone;
use ares_protocol::{Action, Direction, Energy, GridKind, Layer, Location, TeamId};
use ares_studio::{ceiling, planner};
use ares_wid::GameSpec;
use ares_wid::game::{Game, Orders};
use ares_wid::generator::{Recipe, generate};
use ares_wid::replay;
use ares_wid::rules::{Recharge, Rules};
use ares_wid::world::{Stacked, Start, World};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use proptest::{collection, option};

type Case = (World, Rules, u64);

fn survivor(life: u32) -> Layer {
    Layer::Survivor { energy: Energy(life), damage: 0, mass: 0, mental: 0 }
}

fn rubble(agents: u32, energy: u32) -> Layer {
    Layer::Rubble { agents, energy: Energy(energy) }
}

/// `layers` are from the top.
fn stack(layers: &[Layer]) -> Vec<Stacked> {
    layers.iter().rev().map(|&layer| Stacked { layer, serial: 0 }).collect()
}

fn worlds(rows: i32, cols: i32) -> impl Strategy<Value = World> {
    let layer = prop_oneof![
        (1..=3_u32, 0..7_u32).prop_map(|(agents, energy)| rubble(agents, energy)),
        (0..12_u32).prop_map(survivor),
        (1..5_u32, 0..40_u32)
            .prop_map(|(count, life)| Layer::Group { count, energy: Energy(life) }),
    ];
    let kind = prop_oneof![
        8 => Just(GridKind::Normal),
        2 => Just(GridKind::Charging),
        1 => Just(GridKind::Fire),
        1 => Just(GridKind::Killer),
    ];
    let grid = (kind, 0..5_u32, option::weighted(0.6, collection::vec(layer, 1..4)));
    let grids = collection::vec(grid, (rows * cols) as usize);
    let starts = collection::vec((0..rows, 0..cols), 0..3);
    (grids, starts, option::weighted(0.2, 1..20_u32)).prop_map(move |(grids, starts, energy)| {
        let mut world = World::blank(rows, cols).unwrap();
        for (offset, (kind, cost, layers)) in (0..).zip(grids) {
            let grid = &mut world[Location::new(offset / cols, offset % cols)];
            (grid.kind, grid.move_cost) = (kind, Energy(cost));
            grid.stack = stack(&layers.unwrap_or_default());
        }
        world.starts = starts.into_iter().map(|at| Start::open(at.into())).collect();
        world.energy = energy.map(Energy);
        world
    })
}

fn rule_sets(
    agents: RangeInclusive<u32>,
    rounds: RangeInclusive<u32>,
) -> impl Strategy<Value = Rules> {
    let game = (agents, rounds, any::<bool>(), option::of(1..3_u32), 0..3_u32);
    let energy = (1..25_u32, 1..30_u32, 0..3_u32, 0..3_u32, 0..12_u32, any::<bool>());
    let score = prop_oneof![Just((1, 0, 0)), (0..4_u32, 0..4_u32, 0..2_u32)];
    (game, energy, score).prop_map(
        |(game, (initial, max, upkeep, action, charge, anywhere), score)| {
            let mut rules = Rules::default();
            let Rules { game: limits, rubble, survivors, energy, score: points, .. } = &mut rules;
            (limits.agents, limits.rounds, limits.stop_early, rubble.max_lift, survivors.decay.0) =
                game;
            (energy.initial.0, energy.max.0, energy.upkeep.0) = (initial, max, upkeep);
            (energy.action.0, energy.charge.0) = (action, charge);
            energy.recharge = if anywhere { Recharge::Anywhere } else { Recharge::ChargingGrids };
            (points.alive, points.dead, points.agent_alive) = score;
            rules
        },
    )
}

/// The same on every run.
fn cases(
    count: u64,
    worlds: impl Strategy<Value = World>,
    rules: impl Strategy<Value = Rules>,
) -> impl Iterator<Item = Case> {
    let (both, mut runner) = ((worlds, rules), TestRunner::deterministic());
    (0..count).map(move |seed| {
        let (world, rules) = both.new_tree(&mut runner).unwrap().current();
        (world, rules, seed)
    })
}

fn describe((world, rules, seed): &Case) -> String {
    format!("seed {seed}\n{}\n{rules:?}", world.to_toml())
}

fn new_game((world, rules, seed): &Case) -> Game {
    let rules = GameSpec::unnamed(world, rules, *seed).rules;
    let mut game = Game::new(world.clone(), rules, *seed);
    for _ in 0..game.rules().game.agents {
        game.join("team");
    }
    game
}

/// Tries every order but those that only cost energy, as observing does.
fn exhaustive_best(case: &Case) -> u64 {
    let (mut games, mut seen, mut best) = (vec![new_game(case)], HashSet::new(), 0);
    while let Some(game) = games.pop() {
        if game.ending().is_some() {
            best = best.max(game.score(TeamId(1)));
            continue;
        }
        let mut lineups = vec![Vec::new()];
        for agent in game.agents() {
            let ways = Direction::AROUND
                .into_iter()
                .filter(|&way| game.world().contains(agent.at.step(way)));
            let mut actions = vec![Action::Sleep];
            if agent.is_alive() {
                actions.extend(ways.map(|direction| Action::Move { direction }));
                if game.world()[agent.at].top().is_some() {
                    actions.extend([Action::Dig, Action::Save]);
                }
            }
            let extended = |lineup: &Vec<Orders>, action| {
                [lineup.clone(), vec![Orders { action: Some(action), ..Orders::default() }]]
                    .concat()
            };
            lineups = actions
                .iter()
                .flat_map(|action| {
                    lineups.iter().map(move |lineup| extended(lineup, action.clone()))
                })
                .collect();
        }
        for orders in lineups {
            let mut next = game.clone();
            next.play(&orders);
            let agents = next.agents().iter().map(|agent| {
                agent.is_alive().then_some((agent.at.row, agent.at.col, agent.energy.0))
            });
            let mut agents = Vec::from_iter(agents);
            agents.sort_unstable();
            let heights = Vec::from_iter(next.world().grids().map(|(_, grid)| grid.stack.len()));
            if seen.insert((next.round(), agents, heights, next.score(TeamId(1)))) {
                games.push(next);
            }
        }
    }
    best
}

#[test]
fn no_built_in_team_and_no_planner_passes_the_ceiling() {
    for case @ (world, rules, seed) in
        &Vec::from_iter(cases(60, worlds(3, 3), rule_sets(1..=5, 1..=25)))
    {
        let ceiling = ceiling::bound(&GameSpec::unnamed(world, rules, *seed));
        assert!(
            planner::plan(&GameSpec::unnamed(world, rules, *seed)).score <= ceiling,
            "{}",
            describe(case)
        );
        for name in ares_teams::NAMES {
            let game = play_alone(world, rules, *seed, ares_teams::factory(name).unwrap());
            assert!(game.score(TeamId(1)) <= ceiling, "{name}, {}", describe(case));
        }
    }
}

#[test]
fn the_best_of_all_orders_lies_between_the_planner_and_the_ceiling() {
    let tiny = cases(40, worlds(2, 2), rule_sets(1..=1, 2..=6))
        .chain(cases(40, worlds(1, 4), rule_sets(2..=2, 2..=4)))
        .chain(cases(20, worlds(1, 2), rule_sets(3..=3, 1..=3)));
    let (mut planned, mut possible, mut allowed) = (0, 0, 0);
    for case @ (world, rules, seed) in &Vec::from_iter(tiny) {
        let (planner, best) =
            (planner::plan(&GameSpec::unnamed(world, rules, *seed)).score, exhaustive_best(case));
        let ceiling = ceiling::bound(&GameSpec::unnamed(world, rules, *seed));
        assert!(
            planner <= best && best <= ceiling,
            "{planner} {best} {ceiling} {}",
            describe(case)
        );
        (planned, possible, allowed) = (planned + planner, possible + best, allowed + ceiling);
    }
    println!("planner {planned}, best {possible}, ceiling {allowed}");
    assert!(planned * 100 >= possible * 90, "the planner has {planned} of {possible}");
    assert!(possible * 100 >= allowed * 75, "the ceiling allows {allowed} for {possible}");
}

#[test]
fn the_planners_score_is_that_of_its_orders_and_of_its_replay() {
    for case @ (world, rules, seed) in
        &Vec::from_iter(cases(25, worlds(2, 3), rule_sets(1..=4, 5..=20)))
    {
        let (plan, mut game) =
            (planner::plan(&GameSpec::unnamed(world, rules, *seed)), new_game(case));
        while game.ending().is_none() {
            game.play(&plan.orders(game.round() + 1));
        }
        assert_eq!(game.score(TeamId(1)), plan.score, "{}", describe(case));
        assert_eq!(planner::plan(&GameSpec::unnamed(world, rules, *seed)), plan);
    }

    let town = generate(&Recipe { rows: 6, cols: 6, ..Recipe::default() }).unwrap();
    let (rules, file) = (Rules::default(), tempfile::NamedTempFile::new().unwrap());
    let plan = planner::plan(&GameSpec::unnamed(&town, &rules, 1));
    planner::write_replay(file.reopen().unwrap(), &plan, &GameSpec::unnamed(&town, &rules, 1))
        .unwrap();
    assert_eq!(
        replay::verify(ares_files::load::replay(file.path()).unwrap()).unwrap().outcome.teams[0]
            .score,
        plan.score
    );
}

/// The planner's score and the ceiling on one row of grids, with the start at column 0.
fn street(stacks: &[(i32, &[Layer])], chargers: &[i32], settings: &str) -> (u64, u64) {
    let mut world = World::blank(1, 12).unwrap();
    world.starts.push(Start::open(Location::new(0, 0)));
    stacks.iter().for_each(|&(col, layers)| world[Location::new(0, col)].stack = stack(layers));
    chargers.iter().for_each(|&col| world[Location::new(0, col)].kind = GridKind::Charging);
    let mut rules = Rules::default();
    let usual = "game.agents=1 game.rounds=100 survivors.decay=1 energy.initial=500 energy.max=1000 \
                 energy.upkeep=1 energy.action=1 energy.charge=10 energy.recharge=anywhere";
    for setting in usual.split_whitespace().chain(settings.split_whitespace()) {
        rules.assign(setting).unwrap();
    }
    (
        planner::plan(&GameSpec::unnamed(&world, &rules, 1)).score,
        ceiling::bound(&GameSpec::unnamed(&world, &rules, 1)),
    )
}

#[test]
fn a_person_counts_up_to_the_last_living_round() {
    assert_eq!(street(&[(3, &[survivor(4)])], &[], ""), (1, 1));
    assert_eq!(street(&[(3, &[survivor(3)])], &[], ""), (0, 0));
    assert_eq!(street(&[(3, &[survivor(3)])], &[], "score.alive=5 score.dead=2"), (2, 2));
    assert_eq!(street(&[(3, &[survivor(9)])], &[], "score.alive=2 score.dead=5"), (5, 5));
}

#[test]
fn a_save_shares_the_round_of_a_dig_only_with_an_agent_to_spare() {
    let buried = [rubble(2, 1), survivor(9)];
    assert_eq!(street(&[(0, &buried)], &[], "game.rounds=1 game.agents=3"), (1, 1));
    assert_eq!(street(&[(0, &buried)], &[], "game.rounds=1 game.agents=2"), (0, 0));
    assert_eq!(street(&[(0, &buried)], &[], "game.agents=1"), (0, 0));
    assert_eq!(street(&[(0, &buried)], &[], "game.agents=1 rubble.max_lift=1"), (1, 1));
}

#[test]
fn rounds_and_energy_limit_how_many_are_saved() {
    let one = [survivor(900)];
    let stacks = [2, 4, 6, 8].map(|col| (col, &one[..]));
    assert_eq!(street(&stacks, &[], "game.rounds=9"), (3, 3));
    assert_eq!(street(&stacks, &[], "energy.initial=11 energy.charge=0"), (2, 2));
    assert_eq!(street(&stacks, &[], "energy.initial=11"), (4, 4));
    assert_eq!(street(&stacks, &[], "energy.initial=11 energy.charge=0 game.agents=9"), (2, 2));
    assert_eq!(street(&stacks, &[3], "energy.initial=11 energy.recharge=charging_grids"), (4, 4));
}

#[test]
fn the_planner_goes_from_charger_to_charger() {
    let settings = "energy.initial=8 energy.max=9 energy.recharge=charging_grids";
    assert_eq!(street(&[(11, &[survivor(900)])], &[3, 6, 9], settings), (1, 1));
}
