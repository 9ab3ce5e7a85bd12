//! Opening a long replay, and seeking in it.

use std::time::Instant;

use ares_files::load;
use ares_viewer::player::Player;
use ares_viewer::terminal::Screen;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};

use crate::harness::{Bench, Build, medians, timed};

const ROUNDS: u32 = 10_000;

/// Writes a town of 100 × 100 in which `builtin:random` lives long, and gives the file's name.
pub fn large_town(bench: &Bench) -> &'static str {
    timed(&mut bench.ares("world new town.toml --rows 100 --cols 100 --survivors 2000 --seed 1"));
    // These agents wander, dig, save and write mail, and would soon die in a town with fires.
    let town = std::fs::read_to_string(bench.0.path().join("town.toml")).unwrap();
    bench.write(
        "town.toml",
        town.replace(['F', 'X'], ".").replacen("version = 1", "version = 1\nenergy = 1000000", 1),
    );
    "town.toml"
}

pub fn opening_and_seeking() {
    let bench = Bench::new();
    let town = large_town(&bench);
    timed(&mut bench.game(
        &Build::this(),
        &format!("{town} --team builtin:random --replay game.ares"),
        50,
        ROUNDS as usize,
    ));
    let replay = bench.0.path().join("game.ares");
    let seconds = |work: &mut dyn FnMut()| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64()
    };
    let open = || Player::new(load::film(&replay).unwrap()).unwrap();
    let [opening, verifying] = medians([&|| seconds(&mut || drop(open())), &|| {
        timed(&mut bench.ares("verify game.ares")).0
    }]);
    assert_eq!(load::film(&replay).unwrap().rounds(), ROUNDS);
    println!(
        "opening takes {opening:.2} s, {:.2} times as long as `ares verify`",
        opening / verifying
    );

    let (mut player, mut terminal) = (open(), Terminal::new(TestBackend::new(200, 60)).unwrap());
    let mut seek = |keys: String| {
        seconds(&mut || {
            keys.chars()
                .map(KeyCode::Char)
                .chain([KeyCode::Enter])
                .for_each(|key| player.handle(&Event::Key(key.into())));
            terminal.draw(|frame| player.draw(frame)).unwrap();
        })
    };
    seek("e".to_owned());
    let slowest =
        (1..=100).map(|step| seek(format!("g{}", step * 7919 % ROUNDS))).fold(0.0, f64::max);
    println!(
        "the slowest of 100 seeks, drawn beside an agent's view, takes {:.0} ms, {:.3} of opening",
        1000.0 * slowest,
        slowest / opening
    );

    timed(&mut bench.ares(&format!(
        "run mine --team {}/student-template/python --replay usual.ares",
        env!("CARGO_MANIFEST_DIR")
    )));
    timed(&mut bench.ares("view usual.ares --html usual.html"));
    println!(
        "the page of the starter's game in the mine has {} kB",
        bench.0.path().join("usual.html").metadata().unwrap().len() / 1000
    );
}
