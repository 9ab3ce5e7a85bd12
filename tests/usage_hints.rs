//! What a newcomer in a course folder is told, and which rules and worlds are found there.

use crate::common::{Desk, assert_says};

const WORLD: &str = "version = 1\nmap = '..'\nstarts = [{ at = [0, 0] }]\n\
                     [[stack]]\nat = [0, 1]\nlayers = [{ kind = 'survivor', energy = 100 }]";

fn course() -> Desk {
    let desk = Desk::new();
    desk.write("world_rules.toml", "game = { agents = 1, rounds = 3 }");
    desk.write("worlds/lane.toml", WORLD).write("worlds/town-1.toml", WORLD);
    desk.write("my-team/agent.py", "").write("my-team.zip", "");
    desk
}

#[test]
fn a_key_of_a_family_that_is_off_has_no_effect() {
    let said = |flags: &str| Desk::new().ares(&format!("rules show {flags}")).succeeded().stderr;
    for (set, cure) in [
        ("fire.range=2", "fire.spread=physical"),
        ("Roles.Police=2", "roles.on=true"),
        ("dungeon.traps=1", "dungeon.on=true"),
    ] {
        assert_says(&said(&format!("--set {set}")), &format!("is off; add --set {cure},"));
        assert!(!said(&format!("--set {set} --set {cure}")).contains("warning"));
    }
    assert!(!said("--rules firestorm --set fire.spread=none").contains("warning"));
}

#[test]
fn check_and_compare_play_the_worlds_that_were_handed_out() {
    let desk = course();
    let checked = |flags: &str| {
        let report = desk.json(&format!("check builtin:greedy {flags}"));
        Vec::from_iter(report["games"].as_array().unwrap().iter().map(|it| it["world"].clone()))
    };
    assert_eq!(checked(""), ["town-1", "lane"]);
    assert_eq!(checked("--worlds village"), ["village"]);
    desk.ares("check builtin:greedy --worlds nowhere").refused(2, "nowhere");
    let ran = desk.ares("compare builtin:idle builtin:greedy --seeds 1 --set fire.range=2 --json");
    assert_eq!(ran.stderr.matches("has no effect").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.json()["worlds"], serde_json::json!(["town-1", "lane"]));
    desk.write("worlds/lane.toml", "title = 'notes'").write("worlds/town-1.toml", "");
    assert_eq!(checked(""), ["village", "harbour", "mine"]);
}

#[test]
fn a_handout_is_written_only_from_good_rules() {
    let desk = course();
    desk.ares("rules handout --out HANDOUT.md").succeeded();
    desk.ares("rules handout --out world_rules.toml").refused(2, "would overwrite");
    desk.write("world_rules.toml", "game.ronds = 9");
    desk.ares("rules handout --out HANDOUT.md").refused(2, "game.rounds");
    assert_says(&desk.read("HANDOUT.md"), "at most 3 rounds");
}

#[test]
fn a_page_is_announced() {
    let desk = course();
    desk.ares("run worlds/lane.toml --replay game.ares").succeeded();
    assert_says(&desk.ares("view game.ares --html a.html").succeeded().stderr, "wrote a.html");
}

#[test]
fn a_slip_is_refused_with_what_was_meant() {
    let desk = course();
    for (typed, meant) in [
        ("run my-team", "write --team my-team"),
        ("run town-1", "did you mean worlds/town-1.toml?"),
        ("run --set game.agents=1 game.rounds=2", "write --set game.rounds=2"),
        ("run village --set=a=1 b=2", "write --set b=2"),
        ("course --set game.agents=1 game.rounds=2", "its own --set"),
        ("run --team red=my-team.zip", "unzip it"),
        ("rerun game.ares --agent 1 --team my-team.zip", "unzip it"),
    ] {
        desk.ares(typed).refused(2, meant);
    }
}

#[test]
fn a_language_goes_by_its_other_names() {
    let desk = Desk::new();
    for (name, starter) in [("JavaScript", "mjs"), ("py", "py"), ("c++", "c"), ("cpp", "c")] {
        desk.ares(&format!("new {name} --lang {name}")).succeeded();
        assert!(desk.path(&format!("{name}/agent.{starter}")).is_file(), "{name}");
    }
}
