//! A round of physical fire, against the size of its front and the size of the map.

use std::time::Instant;

use ares_protocol::{Fact, GridKind, Location};
use ares_wid::game::{Event, Game};
use ares_wid::rules::Rules;
use ares_wid::world::World;

use crate::harness::medians;

const ROUNDS: u32 = 10;

pub fn a_round_against_its_front() {
    let games = [(200, 1000), (200, 4000), (1000, 1000)].map(|(side, wanted)| grown(side, wanted));
    let [usual, wide_front, large_map] = &games;
    let [time, of_wide_front, on_large_map] =
        medians([&|| play(usual).0, &|| play(wide_front).0, &|| play(large_map).0]);
    let [alight, more_alight, _] = games.each_ref().map(|game| play(game).1);
    println!("with {alight:.0} grids alight on 200 x 200, a round takes {:.2} ms", time * 1e3);
    println!(
        "{:.1} times as many alight take {:.1} times as long",
        more_alight / alight,
        of_wide_front / time
    );
    println!("the same front on 1000 x 1000 takes {:.2} times as long", on_large_map / time);
}

fn count_alight(game: &Game) -> usize {
    game.world().features.named("blaze").count()
}

/// A town of wooden blocks whose 49 fires have spread until `wanted` grids burn. They start in
/// the same places on any map, and luck goes by place, so the front is the same too.
fn grown(side: i32, wanted: usize) -> Game {
    let mut world = World::blank(side, side).unwrap();
    for at in (0..side * side).map(|offset| Location::new(offset / side, offset % side)) {
        let is_lit = |line| line % 25 < 2 && (25..200).contains(&line);
        if is_lit(at.row) && is_lit(at.col) {
            world[at].kind = GridKind::Fire;
        } else if at.row % 5 < 4 && at.col % 5 < 4 {
            world.features.put(Fact::placed("wood", at));
        }
    }
    let mut game = Game::new(world, Rules::preset("firestorm").unwrap(), 1);
    while count_alight(&game) < wanted {
        assert!(game.round() < 500, "the fire never reached {wanted} grids");
        game.play([]);
    }
    game
}

/// The mean seconds of the next rounds, and the mean number of grids alight in them.
fn play(game: &Game) -> (f64, f64) {
    let (mut game, mut alight) = (game.clone(), count_alight(game) as f64);
    let (mut seconds, mut sum) = (0.0, 0.0);
    for _ in 0..ROUNDS {
        let began = Instant::now();
        let played = game.play([]);
        seconds += began.elapsed().as_secs_f64();
        for event in &played.events {
            if let Event::Turned { kind, .. } = event {
                alight += if *kind == GridKind::Fire { 1.0 } else { -1.0 };
            }
        }
        sum += alight;
    }
    (seconds / f64::from(ROUNDS), sum / f64::from(ROUNDS))
}
