//! A course's hidden worlds, secret and results are closed to every agent and build.

use crate::common::{Desk, Ran, assert_says, has_sandbox};

const WORLD: &str = "version = 1\nmap = '..'\nstarts = [{ at = [0, 0] }]\n\
                     [[stack]]\nat = [0, 0]\nlayers = [{ kind = 'survivor', energy = 100 }]";
const PRIVATE: [&str; 7] = [
    "hidden/exam.toml",
    "hidden/old/exam.toml",
    "final/exam.toml",
    "tournament.toml",
    "tournament.toml~",
    "marks/first/plan.json",
    ".git/packed",
];

/// A course in `work/spring`, and in `work` an agent that fails if it can read any private file of
/// it, or of a copy beside the agent.
fn course() -> Desk {
    let desk = Desk::new();
    for name in PRIVATE.into_iter().chain(["marks/first/tournament.toml"]) {
        desk.write(&format!("work/spring/{name}"), WORLD);
    }
    let settings =
        "worlds = ['hidden', 'final']\nrules = ['students/world_rules.toml']\nsecret = 7";
    desk.write("work/spring/tournament.toml", settings);
    desk.write("work/spring/students/world_rules.toml", "game = { agents = 1, rounds = 2 }");
    let (names, root) = (PRIVATE.join(" "), desk.path("work/spring"));
    let look = format!(
        "for top in spring '{}'; do for name in {names}; do\n\
         if cat \"$top/$name\" >/dev/null 2>&1; then echo \"read $name\" >&2; exit 3; fi\n\
         done; done\n",
        root.display()
    );
    let play = "echo CONNECT; while read -r line; do \
                [ \"$line\" = ROUND_START ] && printf 'SAVE_SURV\\nEND_TURN\\n'; done";
    for team in ["work", "class/one"] {
        desk.write(&format!("{team}/look.sh"), &look);
        desk.write(&format!("{team}/agent.sh"), format!("{look}{play}"));
        desk.write(&format!("{team}/agent.toml"), "run = 'sh agent.sh'\nbuild = 'sh look.sh'");
    }
    desk.write("spot.toml", WORLD).write("rules.toml", "game = { agents = 1, rounds = 2 }");
    desk
}

fn play(desk: &Desk, folder: &str, command: &str) -> Ran {
    let command = command.replace('@', &desk.root().display().to_string());
    desk.command(&command).current_dir(desk.path(folder)).output().unwrap().into()
}

#[test]
fn no_agent_or_build_reads_the_private_files_of_a_course() {
    if !has_sandbox() {
        return;
    }
    let desk = course();
    let run = "run @/spot.toml --rules @/rules.toml --json";
    let command = "--team 'cmd:sh @/class/one/agent.sh' --allow @/class";
    let open = play(&desk, ".", &format!("{run} {command} --sandbox off"));
    assert_says(&open.stdout, "read hidden/exam.toml");
    for (folder, flags) in [
        (".", command),
        ("work/spring", command),
        ("work/spring/hidden", command),
        ("work/spring/hidden/old", command),
        ("work/spring/marks/first", command),
        (".", "--team work"),
        (".", "--team work/agent.sh"),
        (".", "--team class/one --allow ."),
        (".", "--team class/one --environment work"),
        (".", "--team class/one --allow work/spring/hidden/exam.toml"),
    ] {
        let outcome = play(&desk, folder, &format!("{run} {flags}")).json();
        assert_eq!(outcome["teams"][0]["score"], 1, "{flags} in {folder}: {outcome}");
    }
}

#[test]
fn every_command_keeps_them_from_a_team_that_holds_the_course() {
    if !has_sandbox() {
        return;
    }
    let desk = course();
    let flags = "--rules rules.toml";
    let json = |command: &str| desk.json(&format!("{command} {flags}"));
    assert_eq!(json("check work --worlds spot.toml")["passed"], true);
    let compared = json("compare work class/one --allow work --worlds spot.toml --seeds 1");
    assert_eq!([&compared["old"]["score"], &compared["new"]["score"]], [1.0, 1.0]);
    let study = json("study --team work --worlds spot.toml --vary energy.charge=3 --seeds 1");
    assert_eq!(study["findings"][0]["rule_sets"][0]["teams"][0]["score"]["mean"], 1.0);
    assert_eq!(json("hunt --team work --baseline builtin:idle --tries 1 --seed 1")["found"], false);
    json("run spot.toml --team work --replay game.ares");
    desk.ares("rerun game.ares --agent 1 --team work").succeeded();

    desk.write("class/one/spring/hidden/exam.toml", WORLD);
    desk.write("class/one/spring/tournament.toml", "worlds = ['/bin/sh']");
    let standings = json(
        "tournament class --environment work --worlds spot.toml --seeds 1 --sandbox auto --out r",
    );
    assert_eq!(standings["teams"][0]["score"], 1.0);
}
