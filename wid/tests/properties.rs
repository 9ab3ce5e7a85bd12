//! What holds for any world, rules, commands or file.

use ares_protocol::{Action, Direction};
use ares_wid::game::{Event, Game, Orders};
use ares_wid::replay::Refusal;
use ares_wid::rules::Rules;
use ares_wid::world::ParsedWorld;
use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::kernel::zipped;
use crate::scene::{Scene, group, orders, rubble, survivor, world};
use crate::{arbitrary, frozen, replays, rule_files, world_formats};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2002);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Each reader takes or refuses `file`. What it takes converts, and a refusal points into it.
fn assert_survived(file: &[u8]) {
    let as_world = ParsedWorld::from_bytes("w", file).map(|loaded| {
        loaded.advice(&Rules::default());
        assert_eq!(world(loaded.world.to_toml()), loaded.world);
    });
    let lines = file.split(|&byte| byte == b'\n').count();
    for problem in [as_world.err(), rule_files::read(file).err()].into_iter().flatten() {
        assert!(problem.line.is_none_or(|line| (1..=lines).contains(&line)), "{problem}");
    }
}

fn sample_files() -> Vec<Vec<u8>> {
    let worlds = [world_formats::NATIVE, world_formats::ARES, world_formats::AEGIS];
    let rules = [rule_files::NATIVE, rule_files::CONFIG_ARES, rule_files::AEGIS_CONFIG];
    let texts = worlds.into_iter().chain(rules).map(Vec::from);
    texts.chain([world_formats::protobuf(&[(0, 2)])]).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_native_world_reads_back(original in arbitrary::world()) {
        prop_assert_eq!(world(original.to_toml()), original);
    }

    #[test]
    fn rules_read_back_from_their_file_and_from_json(rules in arbitrary::rules()) {
        prop_assert_eq!(&rule_files::read(rules.to_toml()).unwrap(), &rules);
        let short = rules.to_toml_without_unused_families();
        prop_assert_eq!(&rule_files::read(short).unwrap(), &rules);
        let json = serde_json::to_string(&rules).unwrap();
        prop_assert_eq!(serde_json::from_str::<Rules>(&json).unwrap(), rules);
    }

    #[test]
    fn no_survivor_is_lost_or_counted_twice(
        world in arbitrary::world(),
        rules in arbitrary::rules(),
        rounds in vec(uniform4(arbitrary::orders()), 1..20),
    ) {
        let (people, mut taken_out) = (world.census().people(), 0);
        let mut game = Game::new(world, rules, 1);
        for team in ["red", "red", "blue", "blue"] {
            let id = game.join(team).id;
            prop_assert_eq!(game.map_for(id).grids.len(), game.world().grids().count());
        }
        for orders in &rounds {
            for event in game.play(orders).events {
                if let Event::Saved { people, teams, .. } = event {
                    prop_assert!(!teams.is_empty());
                    taken_out += u64::from(people);
                }
            }
            prop_assert_eq!(game.buried(), game.world().census());
            prop_assert_eq!(game.saved().alive + game.saved().dead, taken_out);
            prop_assert_eq!(game.buried().people() + taken_out, people);
        }
    }

    /// Red and green share the west and spend luck there. A wall of fire keeps them from blue.
    #[test]
    fn one_teams_actions_never_shift_anothers_luck(
        seed in 0..1000u64,
        west in vec([arbitrary::orders(), arbitrary::orders()], 4),
    ) {
        let stack = [survivor(900), group(3, 900), rubble(1, 2), survivor(900)];
        let scene = Scene::draw("..FF..").stack((0, 0), &stack).stack((0, 5), &stack);
        let scene = scene.rules("observe.distortion_percent=30 score.credit=random").seed(seed);
        let scene = scene.agents((0, 0), "red green").agents((0, 5), "blue").agents((0, 5), "grey");
        let east_hears = |west: &[[Orders; 2]]| {
            let mut play = scene.clone().start();
            let east = ["OBSERVE(ROW 0, COL 5)", "SAVE_SURV", "MOVE(WEST)", "OBSERVE(ROW 0, COL 5)"];
            let mut heard = Vec::new();
            for ([red, green], command) in west.iter().zip(east) {
                let both = orders(command, play.game.rules()).0;
                heard.push(play.game.play([red, green, &both, &both]).turns.split_off(2));
            }
            (heard, play.scores().split_off(2))
        };
        let look = Action::Move { direction: Direction::StayPut };
        let looking = Orders { action: Some(look), ..Orders::default() };
        prop_assert_eq!(east_hears(&west), east_hears(&vec![[looking, Orders::default()]; 4]));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_random_file_panics_a_reader(
        start in "|\x08|\\{|Config \\{|Settings \\{|version = 1\n",
        rest in vec(any::<u8>(), 0..40),
    ) {
        assert_survived(&[start.as_bytes(), &rest].concat());
    }

    #[test]
    fn no_mutated_file_panics_a_reader(file in arbitrary::mutated(sample_files())) {
        assert_survived(&file);
    }

    #[test]
    fn no_damage_to_a_replay_panics_or_passes_as_another_game(file in prop_oneof![
        vec(any::<u8>(), 0..40),
        arbitrary::mutated(vec![zipped(frozen::REPLAY)]),
        arbitrary::mutated(vec![frozen::REPLAY.into()]).prop_map(zipped),
    ]) {
        match replays::verify(&file) {
            Ok(verified) => prop_assert!(verified.cut_short || verified.outcome.digest == frozen::DIGEST),
            Err(Refusal::Unreadable(why) | Refusal::Disagrees(why)) => prop_assert!(why.line.is_some()),
        }
    }
}
