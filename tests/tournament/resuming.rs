use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{SMALL, assert_same_results, records, script, usual_class, wait_until};
use crate::common::{Ran, assert_says};

#[test]
fn jobs_and_kills_change_no_result() {
    let desk = usual_class();
    let run = |out: &str, jobs| {
        format!("tournament class --worlds hidden --seeds 5 {SMALL} --out {out} --jobs {jobs}")
    };
    desk.json(&run("one", 1));
    desk.json(&run("eight", 8));
    assert_same_results(&desk, "one", "eight");

    for (signal, played) in
        [(Signal::SIGKILL, 2), (Signal::SIGKILL, 7), (Signal::SIGINT, 11), (Signal::SIGKILL, 15)]
    {
        let mut child = desk
            .command(&run("killed", 2))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| records(&desk, "killed") >= played);
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        child.wait().unwrap();
    }
    desk.json(&run("killed", 2));
    assert_same_results(&desk, "one", "killed");
    desk.ares("verify killed").succeeded();
}

#[test]
fn only_what_is_missing_or_changed_is_played() {
    let desk = usual_class();
    desk.write("class/broken/agent.toml", "run = 'true'\nbuild = 'false'");
    let with = |flags: &str, said: &str| {
        let run = format!("tournament class --worlds hidden --out out --seeds 2 {SMALL} {flags}");
        assert_says(&desk.ares(&run).succeeded().stderr, said);
    };
    let run = |said| with("", said);
    run("12 games, 12 to play");
    run("12 games, 0 to play");
    assert_says(&desk.ares("tournament --out out --dry-run").stderr, "12 games, 0 to play");
    desk.write("class/late/agent.sh", script("SLEEP"));
    let plan = desk.read("out/plan.json");
    with("--dry-run", "16 games, 4 to play");
    assert_eq!(desk.read("out/plan.json"), plan);
    run("16 games, 4 to play");
    desk.write("class/one/agent.sh", script("SLEEP SAVE_SURV"));
    run("16 games, 4 to play");
    desk.write("hidden/added.toml", super::HEAP);
    run("24 games, 8 to play");
    desk.write("hidden/heap.toml", super::HEAP.replace("90", "80"));
    run("24 games, 8 to play");
    desk.write(&format!("out/{}", super::games(&desk, "out")[0]["replay"]), "cut short");
    run("24 games, 1 to play");
    desk.ares("verify out").succeeded();
}

#[test]
fn the_folder_alone_is_enough_to_play_again() {
    let desk = usual_class();
    let first = desk.json(&format!("tournament class --worlds hidden --out out --seeds 1 {SMALL}"));
    std::fs::rename(desk.path("out"), desk.path("moved é")).unwrap();
    for gone in ["class", "hidden", "moved é/games"] {
        std::fs::remove_dir_all(desk.path(gone)).unwrap();
    }
    assert_eq!(desk.json("tournament --out 'moved é'"), first);
}

#[test]
fn a_fault_of_the_machine_is_reported_and_scores_nobody() {
    let desk = usual_class();
    let run = format!("tournament class --worlds hidden --out out --seeds 1 {SMALL}");
    let broken =
        Ran::from(desk.command(&run).env("TMPDIR", desk.path("nowhere")).output().unwrap());
    broken.refused(1, "no team is marked down");
    assert!(records(&desk, "out") == 0 && !desk.path("out/standings.json").exists());
    assert_eq!(super::team(&desk.json(&run), "all")["by_world"][0], 1.0);
}

#[test]
fn a_game_in_which_an_agent_was_killed_from_outside_is_played_again() {
    let desk = super::class(&[]);
    let once = desk.path("once").display().to_string();
    desk.write(
        "class/unlucky/agent.sh",
        format!("mkdir {once} 2>/dev/null && kill -9 $$\n{}", script("SAVE_SURV")),
    );
    let standings = desk.json("tournament class --worlds hidden/heap.toml --out out --seeds 1 --agents 1 --rounds 2 --sandbox off");
    assert!(desk.path("once").exists());
    assert_eq!(super::team(&standings, "unlucky")["score"], 0.25);
}

#[test]
fn no_class_is_graded_under_two_environments() {
    let desk = super::class(&[]);
    desk.write("shared/team.sh", super::script("SAVE_SURV"));
    desk.write("class/red/agent.sh", format!(". {}", desk.path("shared/team.sh").display()));
    let run = format!(
        "tournament class --worlds hidden/heap.toml {} --seeds 1 --out out --environment shared",
        super::SMALL
    );
    let score = || desk.json(&run)["teams"][0]["score"].take();
    assert_eq!(score(), 0.25);
    desk.write("shared/added.py", "").write("shared/__pycache__/a.pyc", "");
    assert_eq!(score(), 0.25);

    desk.write("shared/team.sh", super::script("SAVE_SURV SAVE_SURV"));
    for again in [&run, "tournament --out out"] {
        desk.ares(again).refused(2, "team.sh: this part of the environment has changed");
    }
    std::fs::remove_dir_all(desk.path("out/games")).unwrap();
    assert_eq!(score(), 1.0);
}
