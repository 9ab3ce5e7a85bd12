//! `ares check` names each fault's cause and cure, and `ares compare` gives a verdict.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::common::{Desk, assert_says, repo};
use serde_json::Value;

const SMALL: &str = "--set game.agents=2 --set game.rounds=8 --set turn.idle_ms=300";

/// An agent that runs `turn` in each round. It reads with no hidden flush.
fn python(turn: &str) -> String {
    format!(
        "import os, sys, time\n\
         def say(line): print(line, flush=True)\n\
         def think(ms):\n    end = time.process_time() + ms / 1000\n    while time.process_time() < end: pass\n\
         say('CONNECT')\n\
         me, n = int(sys.stdin.readline().split()[3]), 0\n\
         for line in sys.stdin:\n    if line.startswith('ROUND_START'):\n        n += 1\n        {}\n",
        turn.replace('\n', "\n        ")
    )
}

fn sleeper(first: &str) -> String {
    python(&format!("{first}\nsay('SLEEP'); say('END_TURN')"))
}

fn check(desk: &Desk, arguments: &str) -> Value {
    let (spec, flags) = arguments.split_once(' ').unwrap_or((arguments, ""));
    let ran = desk.ares(&format!("check {spec} {SMALL} {flags} --json"));
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    assert_eq!(ran.code, Some(i32::from(report["problems"][0].is_object())), "{report:#}");
    report
}

fn check_file(name: &str, source: &str, flags: &str) -> Value {
    check(Desk::new().write(&format!("team/{name}"), source), &format!("team {flags}"))
}

#[track_caller]
fn assert_finding(finding: &Value, kind: &str, cause: &str, cure: &str) {
    assert_eq!(finding["kind"], kind, "{finding:#}");
    assert_says(finding["cause"].as_str().unwrap(), cause);
    assert_says(finding["cure"].as_str().unwrap(), cure);
}

#[track_caller]
fn assert_problem(report: &Value, kind: &str, cause: &str, cure: &str) {
    assert_eq!(report["problems"].as_array().unwrap().len(), 1, "{report:#}");
    assert_finding(&report["problems"][0], kind, cause, cure);
}

#[track_caller]
fn assert_note(report: &Value, kind: &str, cause: &str, cure: &str) {
    assert_eq!(report["passed"], true, "{report:#}");
    assert_finding(&report["notes"][0], kind, cause, cure);
}

#[test]
fn the_starter_passes_and_hears_what_was_not_tested() {
    let starter = repo("student-template/python");
    let ran = Desk::new().ares(&format!("check {starter} --set game.rounds=15 --sandbox off"));
    let said = ran.succeeded().stdout;
    assert_says(&said, "The team passes.");
    assert_says(&said, "Not tested: your course's rules and worlds: no course was found");
    assert_says(&said, "Not tested: whether it works in the grader's sandbox");
    assert!(!said.contains("note:"), "{said}");
}

#[test]
fn a_team_that_does_not_build_or_start() {
    let report = check_file("agent.toml", "build = 'echo no semicolon; false'\nrun = './a'", "");
    assert_problem(&report, "build", "| no semicolon", "`build` line");
    let report = check_file("agent.toml", "run = 'pyhton3 agent.py'", "");
    assert_problem(&report, "start", "needs pyhton3", "Install");
    Desk::new().ares("check nowhere").refused(2, "nowhere");
}

#[test]
fn a_long_build_failure_is_quoted_from_its_first_error() {
    let build = "build = 'seq 900; for n in $(seq 900); do echo A.java:$n: error: no; done; false'";
    let report = check_file("agent.toml", &format!("{build}\nrun = './a'"), "");
    assert_problem(&report, "build", "status 1\n| A.java:1: error: no", "first error");
}

#[test]
fn output_that_is_never_flushed() {
    let buffered = "out = open(1, 'w', 4096)\nout.write('CONNECT\\n')\nopen(0).read()";
    let report = check_file("agent.py", buffered, "");
    assert_problem(&report, "flush", "CONNECT was never flushed", "flush=True");
    let in_a_turn =
        python("held = globals().get('held') or open(1, 'w', 4096)\nheld.write('END_TURN\\n')");
    assert_problem(&check_file("agent.py", &in_a_turn, ""), "flush", "In round 1", "flush=True");
    let report = check_file("agent.sh", "printf CONNECT; read -r line", "");
    assert_problem(&report, "flush", "no line break:\n| CONNECT", "End each line");
    let report = check_file("agent.sh", "echo CONECT; read -r line", "");
    assert_problem(&report, "connect", "| CONECT", "Begin with the line CONNECT");
}

#[test]
fn the_cure_is_in_the_teams_language() {
    let source = "#include <stdio.h>\nint main(void) { puts(\"CONNECT\"); return getchar(); }";
    assert_problem(&check_file("agent.c", source, ""), "flush", "never flushed", "fflush(stdout)");
}

#[test]
fn a_stray_script_does_not_decide_the_language() {
    let desk = Desk::new();
    desk.write("plot.py", "").write("mute.sh", "read -r line");
    desk.write("shell/plot.py", "").write("shell/agent.sh", "read -r line");
    desk.write("launched/run.sh", "exec python3 bot.py").write("launched/bot.py", "input()");
    desk.write("built/agent.toml", "build = 'true make.py'\nrun = 'read -r line'")
        .write("built/bot.c", "");
    for (team, cure) in [
        ("mute.sh", "call flush"),
        ("cmd:cat>/dev/null", "call flush"),
        ("shell", "call flush"),
        ("launched", "flush=True"),
        ("built", "fflush(stdout)"),
    ] {
        assert_problem(&check(&desk, team), "flush", "never flushed", cure);
    }
}

#[test]
fn a_misspelt_command_is_a_problem_and_a_stray_print_a_note() {
    let report = check_file("agent.py", &sleeper("say('MOVE ( NROTH )')"), "");
    assert_problem(&report, "misspelt", "(column 8", "MOVE ( NORTH )");
    assert_problem(&report, "misspelt", "| MOVE ( NROTH )\n|        ^", "");
    let report = check_file("agent.py", &python("say('END_TRUN')"), "");
    assert_problem(&report, "misspelt", "| END_TRUN", "nearest command is END_TURN");
    let json = r#"echo '{"connect":{}}'; read -r a; while read -r a; do
        case $a in *unknown*) echo '{"action":null}';; *) echo '{"action":{"type":"dgi"}}';; esac; done"#;
    assert_problem(&check_file("agent.sh", json, ""), "misspelt", "column", "is \"dig\"");
    let report = check_file("agent.py", &sleeper("say(f'move number {n}')"), "");
    assert_note(&report, "stray_print", "| move number 1", "standard error");
}

#[test]
fn a_missing_end_turn() {
    let report = check_file("agent.py", &python("say('SLEEP')"), "");
    assert_problem(&report, "end_turn", "never sent END_TURN", "Send the line END_TURN");
    let report = check_file("agent.py", &python("say('SLEEP')\nif n != 3: say('END_TURN')"), "");
    assert_problem(&report, "end_turn", "In round 3", "on every path");
}

#[test]
fn a_crash_comes_with_its_last_lines() {
    let report = check_file("agent.py", &sleeper("1 / (n - 5)"), "");
    assert_problem(&report, "crash", "In round 5", "--logs");
    assert_problem(&report, "crash", "| ZeroDivisionError", "Fix the error");
}

#[test]
fn every_game_is_played_to_its_end_however_long_it_takes() {
    // The sleep makes the game last as long as a busy machine would.
    let late = sleeper("time.sleep(0.15 * (n < 40)); 1 / (n - 210)");
    let report = check_file("agent.py", &late, "--set game.rounds=220 --set turn.idle_ms=9000");
    assert_problem(&report, "crash", "In round 210 on village", "Fix the error");
    let report = check_file("agent.py", &sleeper("pass"), "--set game.rounds=40");
    let rounds = report["games"].as_array().unwrap().iter().map(|game| &game["rounds"]);
    assert_eq!(Vec::from_iter(rounds), [40, 40, 40]);
}

#[test]
fn a_late_crash_a_file_and_a_lost_action_are_notes() {
    let report = check_file("agent.py", &(sleeper("pass") + "open('no/table', 'w')"), "");
    assert_note(&report, "after_last_turn", "| FileNotFoundError", "changes no score");
    let report = check_file("agent.py", &(sleeper("pass") + "open('table', 'w')"), "");
    assert_note(&report, "files", "wrote table", "--keep-files");
    let report = check_file("agent.py", &sleeper("say('TEAM_DIG')"), "");
    assert_note(&report, "lost_action", "In round 1 on village, agent 1", "one action");
    assert_eq!(report["dropped"][0]["count"], 3 * 2 * 8);
}

#[test]
fn a_team_with_an_sdk_hears_no_word_of_the_protocol() {
    let desk = Desk::new();
    desk.ares("new team").succeeded();
    for (code, line) in [
        ("1 / 0", 2),
        ("time.sleep(600)", 2),
        ("while sum([1]): pass", 2),
        ("for turn in ares.connect().turns():\n    time.sleep(600)", 3),
    ] {
        desk.write("team/agent.py", format!("import ares, time\n{code}"));
        let flags = format!("{SMALL} --set turn.startup_ms=700");
        for command in ["check team", "run --team team"] {
            let said = desk.ares(&format!("{command} {flags}")).stdout;
            assert_says(&said, &format!("Its code was at agent.py, line {line}."));
            assert!(!said.contains("CONNECT") && !said.contains("END_TURN"), "{said}");
        }
    }
}

#[test]
fn cpu_over_and_close_to_the_limit() {
    let report = check_file("agent.py", &sleeper("while n == 2: pass"), "--set turn.bank_ms=50");
    assert_problem(&report, "cpu", "In round 2 on village, agent 1 ran over", "Do less in a turn");
    let report = check_file("agent.py", "while True: pass", "--set turn.startup_ms=200");
    assert_problem(&report, "cpu", "turn.startup_ms is 200", "precompute less");
    let report = check_file("agent.py", &sleeper("think(9)"), "--set turn.cpu_ms=10");
    assert_note(&report, "cpu", "close to the CPU limit", "Do less in a turn");
}

#[test]
fn memory_over_and_close_to_the_limit() {
    let hoarder = sleeper("if n == 2 and me == 1: hoard = b'x' * (80 << 20); think(60)");
    let report = check_file("agent.py", &hoarder, "--set turn.memory_mb=60");
    assert_problem(&report, "memory", "over the memory limit", "Keep less in memory");
    let report = check_file("agent.py", &hoarder, "--set turn.memory_mb=110");
    assert_note(&report, "memory", "close to the memory limit", "Keep less in memory");
    assert!((80..110).contains(&report["peak_memory_mb"].as_u64().unwrap()));
}

#[test]
fn play_that_differs_on_the_same_seed() {
    let turn = "far = int.from_bytes(os.urandom(3), 'big') if (n, me) == (4, 2) else 0\n\
                say(f'OBSERVE ( ROW 0 , COL {far} )'); say('END_TURN')";
    let report = check_file("agent.py", &python(turn), "");
    assert_problem(&report, "unrepeatable", "In round 4 on village, agent 2", "ARES_SEED");
}

#[test]
fn agents_that_die_lose_mail_or_never_act() {
    let digger = python("say('TEAM_DIG'); say('END_TURN')");
    let report = check_file("agent.py", &digger, "--set energy.initial=3");
    assert_note(&report, "death", "ran out of energy", "sleep in time");
    let mailer = sleeper("say('SEND_MESSAGE ( NumTo 0 , MsgSize 1 , ID_List ( ) , MSG a )')");
    let report = check_file("agent.py", &mailer, "");
    assert_note(&report, "lost_message", "a message is an action", "Send less");
    assert_problem(&check(&Desk::new(), "builtin:idle"), "idle", "never acts", "Move, dig");
}

#[test]
fn a_zip_is_opened_as_the_grader_opens_it() {
    let desk = Desk::new();
    let zip = |name: &str| {
        let arguments = ["-m", "zipfile", "-c", name, "work"];
        assert!(
            Command::new("python3")
                .args(arguments)
                .current_dir(desk.root())
                .status()
                .unwrap()
                .success()
        );
    };
    desk.write("work/final/agent.py", sleeper("pass")).write("work/report.pdf", "");
    zip("one.zip");
    assert_note(&check(&desk, "one.zip"), "hand_in", "found in one.zip/work/final", "left out");
    desk.write("work/draft/agent.py", sleeper("pass"));
    zip("two.zip");
    assert_problem(&check(&desk, "two.zip"), "hand_in", "not clear which", "Hand in one team");
}

#[test]
fn a_folder_that_cleaning_would_change() {
    let desk = Desk::new();
    desk.write("team/agent.toml", "run = 'python3 venv/agent.py'");
    desk.write("team/venv/agent.py", sleeper("pass"));
    let report = check(&desk, "team");
    assert_eq!(report["passed"], false, "{report:#}");
    assert_says(&report.to_string(), "lacks venv/agent.py");

    desk.write("team/agent.toml", "").write("team/agent.py", sleeper("pass"));
    assert_eq!(check(&desk, "team")["notes"], serde_json::json!([]));
    desk.write("team/agent.py", "import venv.agent").write("team/venv/__init__.py", "");
    let report = check(&desk, "team");
    assert_problem(&report, "crash", "ModuleNotFoundError", "");
    assert_finding(&report["notes"][0], "hand_in", "venv", "left out");
}

#[test]
fn the_courses_own_command_starts_the_team() {
    let desk = Desk::new();
    desk.write("tournament.toml", "version = 1\nrun = 'python3 bot.py'");
    desk.write("team/agent.py", sleeper("pass")).write("team/bot.py", sleeper("1 / 0"));
    assert_problem(&check(&desk, "team"), "crash", "ZeroDivisionError", "");
    let scored = desk.ares(&format!("score team {SMALL} --seeds 1 --replays games")).succeeded();
    assert_says(&scored.stdout, "Your team: ");
}

const BRIEF: &str = "--worlds village --set game.rounds=40 --set game.agents=3";

#[test]
fn compare_gives_each_verdict() {
    let desk = Desk::new();
    let compare = |old: &str, new: &str, seeds: u32| {
        desk.json(&format!(
            "compare builtin:{old} builtin:{new} {BRIEF} --seeds {seeds} --replays games"
        ))
    };
    let better = compare("idle", "greedy", 5);
    assert_eq!(better["verdict"], "better", "{better}");
    assert_eq!(better["difference"], better["new"]["score"]);
    assert_eq!(compare("greedy", "idle", 5)["verdict"], "worse");
    // Unpaired seeds would leave an interval with some width.
    let same = compare("random", "random", 3);
    assert_eq!((&same["verdict"], &same["interval"]), (&"same".into(), &vec![0.0, 0.0].into()));
    let unsure = desk
        .ares(&format!("compare builtin:idle builtin:greedy {BRIEF} --seeds 1 --replays games"));
    assert_says(&unsure.succeeded().stdout, "Cannot tell yet; try more seeds");
    assert_eq!(compare("random", "random", 1)["verdict"], "same");
}

#[test]
fn compare_names_its_seeds_and_keeps_each_game() {
    let desk = Desk::new();
    let compare = format!("compare builtin:greedy builtin:idle {BRIEF} --seeds 2 --replays games");
    let (found, said) = (desk.json(&compare), desk.ares(&compare).succeeded().stdout);
    let games = ["old", "new"].map(|version| found[version]["games"].as_array().unwrap().clone());
    for game in games.concat() {
        let played = desk.json(&format!("verify {}", game["replay"].as_str().unwrap()));
        assert_eq!(
            (&played["seed"], &played["teams"][0]["score"]),
            (&game["seed"], &game["points"])
        );
        assert_says(&said, &game["seed"].to_string());
    }
    assert_eq!(desk.path("games").read_dir().unwrap().count(), 4);
    assert_says(&said, "ares view games/village-game-");
}

#[test]
fn compare_takes_files_and_folders_and_leaves_only_the_replays() {
    let desk = Desk::new();
    desk.write("old/helper.py", sleeper("pass")).write("old/first.py", "import helper");
    desk.write("new/agent.py", sleeper("1 / (n - 2)"));
    let temporary = Desk::new();
    let mut command = desk.command(&format!("compare old/first.py new {BRIEF} --seeds 2 --json"));
    let found =
        crate::common::Ran::from(command.env("TMPDIR", temporary.root()).output().unwrap()).json();
    assert_eq!(found["old"]["problems"], Value::Array(Vec::new()));
    assert_says(found["new"]["problems"][0].as_str().unwrap(), "in 2 of 2 games");
    let files = |desk: &Desk| desk.root().read_dir().unwrap().count();
    assert_eq!((files(&desk), files(&temporary)), (2, 1));
    desk.write("new/agent.toml", "build = 'echo broken; false'");
    desk.ares("compare builtin:idle new").refused(2, "| broken");
    desk.ares("compare cmd:./old new").refused(2, "plays from a copy of its files");
}

#[test]
fn compare_plays_in_the_course_environment() {
    let desk = Desk::new();
    let library = desk.path("library/agent.sh").display().to_string();
    desk.write("course/bin/course-agent", format!("#!/bin/sh\n. {library}"));
    let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(desk.path("course/bin/course-agent"), runnable).unwrap();
    desk.write("team/agent.toml", "run = 'course-agent'").write(
        "library/agent.sh",
        "echo CONNECT; while read -r line; do [ \"$line\" = ROUND_START ] && echo END_TURN; done",
    );
    let compare = "compare builtin:idle team --worlds village --seeds 1 --set game.rounds=2";
    desk.ares(compare).refused(2, "it needs course-agent");
    for flags in ["--allow library", "--sandbox off"] {
        let found = desk.json(&format!("{compare} --environment course {flags}"));
        assert_eq!(found["new"]["problems"], Value::Array(Vec::new()), "{flags}");
    }
}
