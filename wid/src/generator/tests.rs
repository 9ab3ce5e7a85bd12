use ares_protocol::{Energy, GridKind, Layer};
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sha2::{Digest, Sha256};

use super::*;
use crate::rules::Rules;
use crate::world::ParsedWorld;

fn grids_of(world: &World, kind: GridKind) -> u32 {
    world.grids().filter(|(_, grid)| grid.kind == kind).count() as u32
}

fn assert_follows(recipe: &Recipe, world: &World) {
    assert_eq!((world.rows(), world.cols()), (recipe.rows, recipe.cols));
    assert_eq!(world.advice(&Rules::default()), [], "{recipe:?}");
    let made =
        [GridKind::Fire, GridKind::Killer, GridKind::Charging].map(|kind| grids_of(world, kind));
    for (asked, made) in [recipe.fire, recipe.killer, recipe.charging].into_iter().zip(made) {
        assert_eq!(asked.unwrap_or(made), made, "{recipe:?}");
    }
    let census = world.census();
    assert_eq!((census.alive, census.dead), (recipe.survivors.map_or(census.alive, u64::from), 0));
    for layer in world.grids().flat_map(|(_, grid)| grid.layers()) {
        if let Layer::Rubble { agents, .. } = layer {
            assert!((1..=recipe.max_lift).contains(&agents), "{recipe:?}");
        }
    }
    let read = ParsedWorld::from_bytes("new", world.to_toml().as_bytes()).unwrap();
    assert!(read.world == *world && !world.to_toml().contains("serial"), "{recipe:?}");
}

prop_compose! {
    fn recipes()(rows in 1..28, cols in 1..28)(
        rows in Just(rows),
        cols in Just(cols),
        seed in 0..=limits::SEED,
        [fire, killer, charging] in [(); 3].map(|()| option::of(0..=(rows * cols / 3) as u32)),
        survivors in option::of(1..2000u32),
        max_lift in 1..=5u32,
    ) -> Recipe {
        Recipe { rows, cols, seed, fire, killer, charging, survivors, max_lift }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_world_follows_its_recipe_or_names_the_room(recipe in recipes()) {
        match generate(&recipe) {
            Ok(world) => assert_follows(&recipe, &world),
            Err(cause) => prop_assert!(cause.to_string().contains("has room for"), "{cause}"),
        }
    }
}

#[test]
fn the_usual_amounts_fit_every_shape() {
    let small = (1..=10).flat_map(|rows| (1..=10).map(move |cols| (rows, cols)));
    for (seed, (rows, cols)) in (0..).zip(small.chain([(1, 1024), (1024, 2), (9, 300)])) {
        let recipe = Recipe { rows, cols, seed, ..Recipe::default() };
        assert_follows(&recipe, &generate(&recipe).unwrap());
    }
    let crowd = Recipe { rows: 1, cols: 1, survivors: Some(MOST_SURVIVORS), ..Recipe::default() };
    assert_follows(&crowd, &generate(&crowd).unwrap());
}

#[test]
fn the_start_is_on_a_street_that_leads_to_the_whole_town() {
    for seed in 0..200 {
        let world = generate(&Recipe { seed, ..Recipe::default() }).unwrap();
        let start = world.starts[0].at;
        assert_eq!((world[start].move_cost, world[start].top()), (Energy(1), None));
        let safe = world.grids().filter(|(_, grid)| !grid.kind.is_deadly()).count();
        assert!(world.reachable_from([start]).len() * 10 >= safe * 9, "seed {seed}");
    }
}

#[test]
fn a_seed_gives_the_same_world_everywhere() {
    let file = generate(&Recipe::default()).unwrap().to_toml();
    assert_eq!(hex::encode(&Sha256::digest(file)[..8]), "687d854f9d3a1d3e");
}

#[test]
fn a_recipe_past_a_limit_is_refused_by_name() {
    let usual = Recipe::default;
    for (recipe, cause) in [
        (Recipe { rows: 1025, ..usual() }, "1024 x 1024"),
        (Recipe { cols: 0, ..usual() }, "from 1 x 1"),
        (Recipe { seed: u64::MAX, ..usual() }, "the seed is"),
        (Recipe { max_lift: 0, ..usual() }, "agents that rubble needs is 0"),
        (Recipe { survivors: Some(u32::MAX), ..usual() }, "number of survivors"),
        (Recipe { fire: Some(256), ..usual() }, "fire cells is 256"),
        (Recipe { killer: Some(256), ..usual() }, "killer cells is 256"),
        (Recipe { charging: Some(256), ..usual() }, "charging cells is 256"),
    ] {
        let refusal = generate(&recipe).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
