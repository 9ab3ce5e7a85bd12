//! `ares world new`, and `ares world edit` on a pseudo-terminal.
#![cfg(target_os = "linux")]

use crate::common::terminal::Sitting;
use crate::common::{Desk, assert_says};
use nix::sys::signal::Signal;
use serde_json::json;

fn edit(desk: &Desk, world: &str) -> Sitting {
    Sitting::start(desk, &format!("world edit {world}"))
}

#[test]
fn a_world_built_by_keys_is_saved_and_played() {
    let desk = Desk::new();
    let (blank, start, fire) = ("N3\t4\r", "p ", "l0 1\rf l1 1\r ");
    let (group, roof, survivor) = ("l0 3\rg4\t800\r", "r1\t6\r", "l2 3\rv150\r");
    let keys = [blank, start, fire, group, roof, survivor, "qy"].concat();
    edit(&desk, "yard.toml").after("quit", &keys).end(0);

    assert_says(&desk.read("yard.toml"), ". F . .\n. F . .\n. . . .\n");
    let world = desk.json("world check yard.toml");
    assert_eq!((&world["rubble"], world["warnings"].as_array()), (&1.into(), Some(&vec![])));
    assert_eq!(desk.json("run yard.toml --team builtin:greedy")["teams"][0]["score"], 5);
}

#[test]
fn work_cut_off_by_a_signal_is_offered_again() {
    for signal in [Signal::SIGHUP, Signal::SIGTERM] {
        let desk = Desk::new();
        desk.write("w.toml", "version = 1 # mine\nmap = '. .'\n");
        let mut sitting = edit(&desk, "w.toml");
        sitting.after("quit", "c ").after("unsaved", "").signal(signal);
        assert_says(&sitting.end(1), ".recovery");
        assert_says(&desk.read("w.toml"), "'. .'");

        edit(&desk, "w.toml").after("recover", "ysq").end(0);
        assert_eq!(desk.read("w.toml"), "version = 1 # mine\nmap = 'C .'\n");
    }
}

#[test]
fn work_outlives_a_builder_that_is_killed() {
    let desk = Desk::new();
    desk.write("w.toml", "version = 1\nmap = '. .'\n");
    let mut sitting = edit(&desk, "w.toml");
    // The builder keeps a change before it draws it.
    sitting.after("quit", "c ").after("unsaved", "").signal(Signal::SIGKILL);
    assert_eq!(sitting.leave().0, None);
    edit(&desk, "w.toml").after("recover", "ysq").end(0);
    assert_eq!(desk.read("w.toml"), "version = 1\nmap = 'C .'\n");
    assert_eq!(desk.root().read_dir().unwrap().count(), 1);
}

#[test]
fn the_builder_names_what_it_lacks() {
    let desk = Desk::new();
    desk.ares("world edit").refused(2, "needs a terminal");
    desk.ares("world edit vilage").refused(2, "the shipped worlds are");
    desk.write("bad.toml", "version = 1\nmap = 'Q'")
        .ares("world edit bad.toml")
        .refused(2, "bad.toml:2");
}

#[test]
fn a_new_world_follows_its_flags_and_overwrites_nothing() {
    let desk = Desk::new();
    let flags = "--rows 9 --cols 12 --seed 4 --survivors 31 --fire 7 --killer off --charging 2 --max-lift 1";
    let printed = desk.ares(&format!("world new {flags}")).succeeded().stdout;
    desk.ares(&format!("world new town.toml {flags}")).succeeded();
    desk.ares("world new town.toml").refused(2, "it exists");
    assert_eq!(desk.read("town.toml"), printed);

    let map = printed.split("\"\"\"").nth(1).unwrap();
    assert_eq!(['F', 'X', 'C'].map(|kind| map.matches(kind).count()), [7, 0, 2]);
    let world = desk.json("world check town.toml --set game.agents=1");
    assert_eq!([&world["rows"], &world["cols"], &world["survivors"]], [9, 12, 31]);
    assert_eq!(world["warnings"].as_array(), Some(&vec![]));

    assert_says(&desk.ares("world new --blank --rows 1 --cols 2").stdout, "\"\"\"\n. .\n\"\"\"");
    desk.ares("world new --blank --fire 3").refused(2, "--blank");
    desk.ares("world new --fire lots").refused(2, "on, off or a whole number");
    desk.ares("world new --rows 2000").refused(2, "1024 x 1024");
}

#[test]
fn features_are_shown_counted_and_converted() {
    let desk = Desk::new();
    let listed = "features = [{ kind = 'door', at = [0, 2], lock = 2 }]";
    desk.write("w.toml", format!("version = 1\nmap = '# # D .'\n{listed}"));
    let shown = desk.ares("world show w.toml").succeeded().stdout;
    assert_says(&shown, "   0██████  D  .\n");
    assert_says(&shown, "D door (1)   █ wall (2)\n");
    assert_eq!(desk.json("world show w.toml")["features"], json!({ "door": 1, "wall": 2 }));
    assert_eq!(desk.json("world show village").get("features"), None);

    let converted = desk.ares("world convert w.toml").succeeded().stdout;
    assert_says(&converted, "\n# # D .\n");
    assert_says(&converted, "{ kind = \"door\", at = [0, 2], lock = 2 }");
}
