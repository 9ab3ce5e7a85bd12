use std::collections::BTreeSet;

use ares_protocol::Location;

use super::*;
use crate::limits;
use crate::rules::Rules;
use crate::world::{Grid, ParsedWorld};

fn worlds(kind: &str) -> impl Iterator<Item = World> {
    (0..40).chain([limits::SEED]).map(move |seed| of_kind(kind, seed, &Default::default()).unwrap())
}

#[test]
fn every_seed_gives_another_world_without_a_warning() {
    for kind in PUZZLE_KINDS {
        let (mut files, mut sizes) = (BTreeSet::new(), BTreeSet::new());
        for world in worlds(kind) {
            let file = world.to_toml();
            assert_eq!(world.advice(&Rules::default()), [], "{file}");
            assert!(
                ParsedWorld::from_bytes("new", file.as_bytes()).unwrap().world == world,
                "{file}"
            );
            assert!(files.insert(file), "{kind}");
            sizes.insert((world.rows(), world.cols()));
        }
        assert!(sizes.len() >= 4, "{kind}");
    }
}

#[test]
fn each_shipped_test_world_is_seed_1_of_its_kind() {
    for kind in PUZZLE_KINDS {
        let shipped = ParsedWorld::shipped(kind).unwrap().world;
        let remedy = format!("ares world new --family {kind} > worlds/{kind}.toml");
        assert!(shipped == of_kind(kind, 1, &Default::default()).unwrap(), "{remedy}");
    }
}

#[test]
fn no_team_has_time_for_the_far_site_after_the_near_one() {
    for kind in ["near-or-far", "equal-life", "weak-group"] {
        for world in worlds(kind) {
            let start = world.starts[0].at;
            let mut sites: Vec<(Location, &Grid)> =
                world.grids().filter(|(_, grid)| grid.people() > 0).collect();
            sites.sort_by_key(|(at, _)| at.distance(start));
            let [(near, few), (far, many)] = sites[..] else { panic!("{kind} has two sites") };
            assert!(many.people() >= 3 * few.people());
            assert_eq!(few.life() == many.life(), kind != "near-or-far");

            let deadline = world.rounds.unwrap().min(many.life().0 / many.people());
            let (dig, save) = (1, 1);
            assert!(start.distance(far) + (many.stack.len() as u32) < deadline);
            assert!(start.distance(near) + near.distance(far) + 2 * (dig + save) > deadline);
        }
    }
}

#[test]
fn the_town_is_the_default_recipe() {
    assert!(
        of_kind("town", 7, &Default::default())
            == crate::generator::generate(&Recipe { seed: 7, ..Recipe::default() })
    );
}

#[test]
fn an_unknown_kind_or_a_seed_past_the_limit_is_refused() {
    assert!(
        of_kind("fire", 1, &Default::default())
            .unwrap_err()
            .to_string()
            .contains("choose from town, district, terrain, fire-ring")
    );
    assert!(
        of_kind("fire-ring", limits::SEED + 1, &Default::default())
            .unwrap_err()
            .to_string()
            .contains("the seed is")
    );
}
