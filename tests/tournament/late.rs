//! Late teams, more seeds, and commands that would drop teams.

use super::{SMALL, assert_same_results, script, team, usual_class};
use crate::common::{Desk, assert_says};

fn played() -> (Desk, String) {
    let desk = usual_class();
    let flags = format!("--worlds hidden --seeds 1 {SMALL}");
    desk.json(&format!("tournament class {flags} --out out"));
    desk.write("late/tardy/agent.sh", script("SAVE_SURV SAVE_SURV"));
    (desk, flags)
}

#[test]
fn a_command_that_would_drop_teams_stops_first() {
    let (desk, flags) = played();
    let kept = ["plan.json", "tournament.toml", "standings.json", "report.html"];
    let files = || kept.map(|name| desk.read(&format!("out/{name}")));
    let before = files();
    let dropped = "would drop 3 teams from the standings: all, none, one.";
    desk.write("course.toml", "worlds = ['hidden']\nsandbox = 'auto'\nteams.all.run = 'true'");
    for flags in [&flags, "--config out", "--config course.toml", ""] {
        let ran = desk.ares(&format!("tournament late {flags} --out out"));
        ["give --add", "give --drop"].iter().for_each(|cure| assert_says(&ran.stderr, cure));
        ran.refused(2, dropped);
    }
    assert_says(&desk.ares("tournament late --out out --dry-run").succeeded().stderr, dropped);
    assert_eq!(files(), before);
    assert!(!desk.path("out/partial").exists());
    assert_eq!(desk.path("out/feedback").read_dir().unwrap().count(), 3);

    desk.write("out/plan.json", "{").write("out/backups/plan.json", "");
    desk.ares(&format!("tournament late {flags} --out out")).refused(2, "would drop 3 teams");
    let standings = desk.json(&format!("tournament late {flags} --out out --drop"));
    assert_eq!(standings["teams"].as_array().unwrap().len(), 1);
}

#[test]
fn a_late_team_is_added_as_if_it_had_been_there() {
    let (desk, flags) = played();
    desk.ares(&format!("tournament late {flags} --out typo --add"))
        .refused(2, "no tournament to add to");
    desk.write("late/none/agent.sh", script("SAVE_SURV"));
    let ran = desk.ares("tournament late --out out --add").succeeded();
    assert_says(&ran.stderr, "8 games, 4 to play");
    assert_says(&ran.stderr, "the new submission of none replaces its old one");
    assert_eq!(desk.path("out/feedback").read_dir().unwrap().count(), 4);
    desk.ares(&format!("tournament class {flags} --out out"))
        .refused(2, "1 team from the standings: tardy");

    for name in ["tardy", "none"] {
        desk.write(&format!("class/{name}/agent.sh"), desk.read(&format!("late/{name}/agent.sh")));
    }
    desk.json(&format!("tournament class {flags} --out whole"));
    assert_same_results(&desk, "out", "whole");
}

#[test]
fn flags_alone_change_a_tournament_from_its_own_copies() {
    let (desk, _) = played();
    desk.json(&format!(
        "tournament class --worlds hidden --seeds 3 --weight heap=2 {SMALL} --out whole"
    ));
    for gone in ["class", "hidden"] {
        std::fs::remove_dir_all(desk.path(gone)).unwrap();
    }
    let more = "tournament --out out --seeds 3 --weight heap=2";
    assert_says(
        &desk.ares(&format!("{more} --dry-run")).succeeded().stderr,
        "18 games, 12 to play",
    );
    assert_says(&desk.ares(more).succeeded().stderr, "18 games, 12 to play");
    assert_same_results(&desk, "out", "whole");
    assert_eq!(team(&desk.json("tournament --out out --score raw"), "all")["by_world"][0], 4.0);
    desk.ares("verify out").succeeded();
}
