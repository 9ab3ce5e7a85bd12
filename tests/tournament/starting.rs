use std::os::unix::fs::PermissionsExt;

use super::{SMALL, class, games, script, team, usual_class};
use crate::common::{Ran, assert_says, has_sandbox};

const RUN: &str = "tournament class --worlds hidden/heap.toml --out out --seeds 2";

#[test]
fn a_team_that_fails_stays_in_the_standings_with_the_reason() {
    let desk = class(&[("fine", "SAVE_SURV")]);
    desk.write(
        "class/broken/agent.toml",
        "run = './agent'\nbuild = 'echo no semicolon >&2; exit 3'",
    );
    desk.write("class/unclear/first.sh", "true").write("class/unclear/second.sh", "true");
    desk.write("class/typo/agent.toml", "\nrnu = 'x'");
    desk.write("class/crash/agent.sh", "echo CONNECT; read -r welcome; exit 7");
    desk.write("class/spin/agent.sh", "echo CONNECT; read -r a; read -r b; while :; do :; done");
    let standings = desk.json(&format!("{RUN} {SMALL} --set turn.cpu_ms=10 --set turn.bank_ms=20"));
    for (name, reason) in [
        ("broken", "its build exited with status 3\\n| no semicolon"),
        ("unclear", "it is not clear which of first.sh, second.sh starts"),
        ("typo", "\"agent.toml:2: unknown field `rnu`"),
        ("crash", "in 2 of 2 games an agent exited with status 7"),
        ("spin", "in 2 of 2 games an agent ran out of CPU"),
    ] {
        assert_says(&team(&standings, name)["problems"].to_string(), reason);
        assert_eq!(team(&standings, name)["score"], 0.0);
    }
    assert_eq!(team(&standings, "spin")["games_depending_on_timing"], 2);
    assert_eq!(team(&standings, "fine")["rank"], 1);
    assert_eq!(desk.path("out").metadata().unwrap().permissions().mode() & 0o077, 0);

    assert_eq!(team(&standings, "typo")["held"], true);
    let counted = desk.json("tournament --out out --count-failures typo");
    assert_eq!(["typo", "unclear"].map(|name| team(&counted, name)["held"] == true), [false, true]);
}

#[test]
fn a_team_is_built_once_in_a_copy() {
    let desk = class(&[]);
    let count = desk.path("builds").display().to_string();
    desk.write("class/built/source", script("SAVE_SURV"));
    desk.write(
        "class/built/agent.toml",
        format!("run = 'sh made'\nbuild = 'cp source made; echo x >> {count}'"),
    );
    for seeds in [2, 3] {
        let standings = desk.json(&format!("tournament class --worlds hidden/heap.toml --out out --seeds {seeds} --agents 1 --rounds 2 --sandbox off"));
        assert_eq!(team(&standings, "built")["score"], 0.25);
    }
    assert_eq!(desk.read("builds"), "x\n");
    assert!(!desk.path("class/built/made").exists());
}

#[test]
fn builds_and_agents_read_the_environment_but_no_world_or_rival() {
    let desk = class(&[("rival", "")]);
    if !has_sandbox() {
        return;
    }
    desk.write("bin/course-agent", format!("#!/bin/sh\n{}", script("SAVE_SURV")));
    std::fs::set_permissions(desk.path("bin/course-agent"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let root = desk.write("term.toml", "secret = 7").root().display();
    for (name, target) in [
        ("world", "hidden/heap.toml"),
        ("source", "class/rival/agent.sh"),
        ("plan", "out/worlds/*/heap.toml"),
        ("settings", "term.toml"),
    ] {
        let look = format!("! cat {root}/{target} >/dev/null");
        desk.write(
            &format!("class/{name}/agent.toml"),
            format!("build = '{look}'\nrun = '{look} && course-agent'"),
        );
    }
    // The environment is the whole desk, so only the guard stands between a team and these files.
    for (sandbox, score) in [("require", 0.25), ("off", 0.0)] {
        let standings = desk.json(&format!(
            "{RUN} --agents 1 --rounds 2 --config term.toml --environment . --sandbox {sandbox}"
        ));
        assert_eq!(
            ["world", "source", "plan", "settings"]
                .map(|name| team(&standings, name)["score"].as_f64().unwrap()),
            [score; 4],
            "{standings}"
        );
    }
}

#[test]
fn a_missing_language_is_not_the_students_fault() {
    let desk = class(&[("shell", "SAVE_SURV")]);
    desk.write("class/script/agent.js", "//").write("bin/.keep", "");
    std::os::unix::fs::symlink("/bin/sh", desk.path("bin/sh")).unwrap();
    let ran = Ran::from(
        desk.command(&format!("{RUN} {SMALL} --json"))
            .env("PATH", desk.path("bin"))
            .output()
            .unwrap(),
    );
    assert_says(&ran.stderr, "script gets no mark: it needs node");
    let standings = ran.json();
    assert!(
        team(&standings, "script")["held"] == true && team(&standings, "shell")["held"] == false
    );
    desk.write("bin/node", "#!/bin/sh\n");
    let program = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(desk.path("bin/node"), program).unwrap();
    let resumed =
        desk.command("tournament --out out --json").env("PATH", desk.path("bin")).output();
    assert_eq!(team(&Ran::from(resumed.unwrap()).json(), "script")["held"], false);
}

#[test]
fn any_missing_program_holds_a_team_but_its_own_missing_file_does_not() {
    let desk = class(&[("shell", "SAVE_SURV")]);
    desk.write("class/rare/agent.toml", "run = 'nolang agent.nl'")
        .write("class/typo/agent.toml", "run = './agnet'")
        .write("class/bare/agent.toml", "build = 'true -o digger'\nrun = 'digger'");
    let standings = desk.json(&format!("{RUN} {SMALL}"));
    let held = ["rare", "typo", "bare"].map(|name| team(&standings, name)["held"] == true);
    assert_eq!(held, [true, false, false]);
    assert_says(&desk.ares(&format!("{RUN} --dry-run")).stdout, "HELD: it needs nolang");
    let table = desk.ares("tournament --out out").stdout;
    let row = table.lines().find(|row| row.ends_with("rare")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["held", "rare"]);
}

#[test]
fn the_instructor_marks_the_root_by_name_or_by_a_path_in_the_command() {
    let desk = class(&[]);
    let agent = script("SAVE_SURV");
    desk.write("class/lone/src/main.sh", &agent)
        .write("class/wrapped/work/src/main.sh", &agent)
        .write("class/wrapped/work/tests/check.sh", "true")
        .write("class/other/code/go.sh", &agent)
        .write("class/twice/before/agent.toml", "run = 'false'")
        .write("class/twice/my-team/agent.toml", "run = 'sh go.sh'")
        .write("class/twice/my-team/go.sh", &agent)
        .write("term.toml", "roots.twice = 'my-team'\n[teams.other]\nrun = 'sh ./code/go.sh'");
    assert_says(&desk.ares(&format!("{RUN} --dry-run")).stdout, r#"such as: "twice" = "my-team""#);
    let standings = desk.json(&format!("{RUN} {SMALL} --config term.toml --run 'sh src/main.sh'"));
    for name in ["lone", "wrapped", "other", "twice"] {
        assert_eq!(team(&standings, name)["score"], 0.25, "{standings}");
    }
}

#[test]
fn a_cargo_package_needs_no_agent_toml() {
    let desk = class(&[]);
    let main = r#"fn main() {
        println!("CONNECT");
        for _ in std::io::stdin().lines().filter(|line| line.as_ref().unwrap() == "ROUND_START") {
            println!("SAVE_SURV\nEND_TURN");
        }
    }"#;
    desk.write("class/crab/Cargo.toml", "[package]\nname = 'dig-it'\nedition = '2021'")
        .write("class/crab/src/main.rs", main)
        .write("class/crab/plot.py", "print()");
    let standings = desk.json(&format!("{RUN} {SMALL}"));
    assert_eq!(team(&standings, "crab")["score"], 1.0, "{standings}");
}

#[test]
fn a_class_of_old_teams_plays_under_its_servers_rules_unless_others_are_named() {
    for (flags, wanted) in [
        ("--dialect ares-2014", "ares-2014"),
        ("--dialect aegis-2024", "aegis"),
        ("--dialect ares-2014 --rules ares-2002", "ares-2002"),
        ("", "default"),
    ] {
        let desk = class(&[("old", "")]);
        for _ in 0..2 {
            desk.json(&format!("{RUN} {SMALL} {flags}"));
            let plan: serde_json::Value =
                serde_json::from_str(&desk.read("out/plan.json")).unwrap();
            assert_eq!(plan["rules"][0]["name"], wanted, "{flags}");
        }
    }
}

#[test]
fn the_sandbox_is_required_by_default() {
    let desk = usual_class();
    Ran::from(desk.command(RUN).env("ARES_WITHOUT", "landlock,users").output().unwrap())
        .refused(1, "the sandbox is required");
    assert!(!desk.path("out").exists());
}

#[test]
fn a_dry_run_shows_the_teams_and_writes_nothing() {
    let desk = usual_class();
    let ran = desk.ares(&format!("{RUN} --dry-run")).succeeded();
    assert_says(&ran.stdout, "none\n  run: sh ./agent.sh\n");
    assert_says(&ran.stderr, "3 teams, 6 games, 6 to play");
    assert_says(&ran.stderr, "Worst case");
    assert!(!desk.path("out").exists());
}

#[test]
fn settings_live_in_a_file_and_flags_win() {
    let desk = class(&[("plain", "SAVE_SURV")]);
    desk.write("class/unclear/first.sh", "true")
        .write("class/unclear/second.sh", script("SAVE_SURV SAVE_SURV"));
    desk.write("term/final.toml", include_str!("fixtures/settings-1.toml"));
    let standings = desk.json("tournament --config term/final.toml --out out --seeds 1");
    assert_eq!(
        (team(&standings, "unclear")["score"].as_f64(), games(&desk, "out").len()),
        (Some(4.0), 4)
    );
    desk.json("tournament --config out/tournament.toml --out again");
    super::assert_same_results(&desk, "out", "again");

    let annotated = desk.read("out/tournament.toml") + "# my note\n";
    desk.write("out/tournament.toml", &annotated);
    desk.json("tournament --config term/final.toml --out out --seeds 1");
    assert_eq!(desk.read("out/tournament.toml"), annotated);

    desk.write("new.toml", "version = 2").write("typo.toml", "\nseads = 2");
    desk.ares("tournament --config new.toml --out out")
        .refused(2, "new.toml:1: this settings file has version 2");
    desk.ares("tournament --config typo.toml --out out")
        .refused(2, "typo.toml:2: unknown field `seads`");
    for (setting, wanted) in [
        ("weights.heap = 'two'", "expected a number"),
        ("worlds = 'hidden'", "expected a list"),
        ("submissions = 3", "expected a path"),
        ("teams.red = 'sh go.sh'", "expected a table"),
        ("teams.plain.run = ''", "[teams.\"plain\"]: run is empty"),
        ("run = ' '", "run is empty"),
    ] {
        desk.write("kind.toml", setting);
        desk.ares("tournament --config kind.toml --out out").refused(2, wanted);
    }
}

#[test]
fn a_game_that_can_never_be_played_is_refused_before_anything_starts() {
    let desk = usual_class();
    let rows = format!("{}\n", ".".repeat(200)).repeat(200);
    desk.write("wide.toml", format!("version = 1\nmap = \"\"\"\n{rows}\"\"\"\n"));
    let run = "tournament class --worlds wide.toml --sandbox auto";
    for flags in [
        "--agents 900 --dry-run",
        "--agents 900 --out out",
        "--agents 450 --head-to-head --dry-run",
    ] {
        let cause = "wide.toml: under the rules default, 900 agents are more than the limit of 838";
        desk.ares(&format!("{run} {flags}")).refused(2, cause);
    }
    assert!(!desk.path("out").exists());
    desk.ares(&format!("{run} --agents 838 --dry-run")).succeeded();
}

#[test]
fn other_folders_are_left_alone() {
    let desk = usual_class();
    desk.ares("tournament class --worlds hidden --out class/out")
        .refused(2, "among the submissions");
    desk.ares("tournament class --worlds hidden --out hidden --sandbox auto")
        .refused(2, "holds other files");
    desk.ares("tournament class --out out").refused(2, "name at least one world");
    assert!(!desk.path("class/out").exists());
}

#[test]
fn other_peoples_code_plays_only_in_the_full_sandbox_unless_the_user_says() {
    let desk = class(&[("own", "SAVE_SURV"), ("Ada_7_assignsubmission_file", "SAVE_SURV")]);
    desk.write("course/tournament.toml", "rules = ['ares-2002']")
        .write("course/a/agent.sh", script(""));
    desk.ares(&format!("{RUN} {SMALL}")).succeeded();
    let stored = desk.path("out/submissions").read_dir().unwrap().next().unwrap().unwrap().path();
    let on_a_weak_machine = |arguments: &str| {
        let mut command = desk.command(&format!("{arguments} --set game.agents=1"));
        Ran::from(command.env("ARES_WITHOUT", "landlock,users").output().unwrap())
    };
    let (run, few) =
        ("run hidden/heap.toml --rounds 2 --team", "--worlds hidden/heap.toml --seeds 1");
    for arguments in [
        format!("{run} class/Ada_7_assignsubmission_file"),
        format!("{run} course/a"),
        format!("compare class/own {} {few}", stored.display()),
        format!("study --winner class/own {few}"),
    ] {
        on_a_weak_machine(&arguments).refused(1, "the sandbox is required");
    }
    for team in ["class/own", "course/a --sandbox auto", "builtin:idle"] {
        on_a_weak_machine(&format!("{run} {team}")).succeeded();
    }
    desk.write("class/own/tournament.toml", "sandbox = 'off'");
    let gaps = desk.json(&format!("{run} class/own --agents 1"))["sandbox"]["gaps"].to_string();
    assert!(!gaps.contains("the sandbox is off"), "{gaps}");
}
