//! What an agent's author is told besides the score: drops, late crashes, files and prints.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::stage::{RUN, Running, desk, first_agent, python_agent, reason, shell_agent};
use crate::common::{Desk, assert_says};

fn with_python(code: &str) -> Desk {
    let desk = desk();
    desk.write("team/agent.py", python_agent(code));
    desk
}

/// The place of the line of `team/agent.py` that ends in `# here`.
fn marked(desk: &Desk) -> Value {
    let index = desk.read("team/agent.py").lines().position(|line| line.ends_with("# here"));
    json!({ "file": "agent.py", "line": index.unwrap() + 1 })
}

fn counts(game: &Value) -> Vec<(&str, u64, u64)> {
    let dropped = first_agent(game)["dropped"].as_array().unwrap().iter();
    let number = |value: &Value| value.as_u64().unwrap();
    dropped
        .map(|it| (it["kind"].as_str().unwrap(), number(&it["count"]), number(&it["round"])))
        .collect()
}

#[test]
fn each_drop_is_counted_and_logged_with_its_round() {
    let desk = with_python(
        "SEND = 'SEND_MESSAGE ( NumTo 0 , MsgSize 1 , ID_List ( ) , MSG %s )'\n\
         plan = [['SLEEP', SEND % 'a'], ['SAVE_SURV', 'TEAM_DIG'], ['MOVE ( NORTH )'], ['SAVE_SURV'],\n\
                 [SEND % ('a' * 20)], ['JUMP'], ['OBSERVE ( ROW 9 , COL 9 )']]\n\
         for _, lines in zip(turns(), plan + [[]]): say(*lines, 'END_TURN')",
    );
    let run = format!("{RUN} --team team --rounds 7 --set communication.max_bytes=9");
    let game = desk.json(&format!("{run} --logs logs --replay game.ares"));
    let wanted = [
        ("replaced_action", 2, 1),
        ("lost_message", 1, 5),
        ("unreadable", 1, 6),
        ("nothing_to_dig", 1, 2),
        ("nothing_to_save", 1, 4),
        ("off_the_map", 2, 3),
    ];
    assert_eq!(counts(&game), wanted);
    assert_eq!(desk.json("verify game.ares"), game);
    for note in [
        "round 1] its sleep was dropped: a message is an action",
        "round 2] its save was dropped: only the turn's last action counts",
        "round 2] its dig did nothing: no rubble",
        "round 3] its move did nothing: that cell is off the map",
        "round 4] its save did nothing",
        "round 5] a message was dropped: it is too long, as communication.max_bytes allows 9",
        "round 6] no command",
        "round 7] its observe did nothing",
    ] {
        assert_says(&desk.read("logs/1.log"), note);
    }
    assert_says(
        &desk.ares(&run).stdout,
        "2 actions pointed off the map, first in round 3: its move",
    );
}

#[test]
fn a_drop_in_every_round_takes_two_lines_of_the_log() {
    let desk = desk();
    desk.write("agent.sh", shell_agent("echo SLEEP; echo SLEEP; echo SLEEP; echo END_TURN"));
    let game = desk.json(&format!("{RUN} --team agent.sh --rounds 40 --logs logs"));
    assert_eq!(counts(&game), [("replaced_action", 80, 1)]);
    let note = "its sleep was dropped: only the turn's last action counts";
    let wanted =
        format!("[ares, round 1] {note}\n[ares, round 40] 80 times in rounds 1 to 40, {note}\n");
    assert_eq!(desk.read("logs/1.log"), wanted);
}

#[test]
fn a_crash_or_a_loop_after_the_last_turn_is_shown_and_changes_nothing() {
    let run = format!("{RUN} --team team --rounds 2 --set turn.bank_ms=300");
    let ending_with = |code| with_python(&format!("for _ in turns(): say('END_TURN')\n{code}"));
    let clean = ending_with("log('saved')").json(&run);
    assert_eq!(first_agent(&clean)["after_last_turn"], Value::Null);
    for (code, told) in
        [("1 / 0  # here", "| ZeroDivisionError"), ("while sum([1]): pass  # here", "out of CPU")]
    {
        let desk = ending_with(code);
        let game = desk.json(&run);
        assert_eq!(
            (&game["digest"], &first_agent(&game)["status"]),
            (&clean["digest"], &"alive".into())
        );
        let said = desk.ares(&run).succeeded().stdout;
        assert_says(&said, told);
        assert_says(&said, &format!("Its code was at agent.py, line {}", marked(&desk)["line"]));
    }
}

#[test]
fn written_files_are_kept() {
    let desk = with_python(
        "import helper\nfor _ in turns(): say('END_TURN')\n\
         os.makedirs('learnt'); open('learnt/table', 'w').write('new'); open('count', 'a').write('2')\n\
         os.symlink('agent.py', 'link'); think(250)",
    );
    desk.write("team/helper.py", "").write("team/count", "1");
    let run = format!("{RUN} --team team --rounds 2 --set turn.bank_ms=0");
    let temporary = crate::common::Desk::new();
    let ran = desk.command(&run).env("TMPDIR", temporary.root()).output().unwrap();
    let aside = temporary.root().read_dir().unwrap().next().unwrap().unwrap().path();
    let told = format!("wrote count, learnt/table; each agent's files are in {}", aside.display());
    crate::common::Ran::from(ran).refused(0, &told);
    assert_eq!(std::fs::read_to_string(aside.join("1/learnt/table")).unwrap(), "new");
    let mode = std::os::unix::fs::MetadataExt::mode(&aside.metadata().unwrap());
    assert_eq!(mode & 0o777, 0o700);
    for (without, kept) in [("", "kept"), ("namespaces", "kept-too")] {
        let mut command = desk.command(&format!("{run} --keep-files {kept} --json"));
        let game =
            crate::common::Ran::from(command.env("ARES_WITHOUT", without).output().unwrap()).json();
        assert_eq!(first_agent(&game)["files"], json!(["count", "learnt/table"]));
        assert_eq!(first_agent(&game)["after_last_turn"], Value::Null, "it has more CPU to save");
        let read = |name| desk.read(&format!("{kept}/1/{name}"));
        assert_eq!([read("count"), read("learnt/table")], ["12", "new"]);
        assert_eq!(desk.path(kept).join("1").read_dir().unwrap().count(), 2);
    }
    assert_eq!(desk.read("team/count"), "1");
    desk.ares(&format!("{run} --keep-files lane.toml")).refused(2, "lane.toml");
}

#[test]
fn prints_come_with_agent_and_round_and_stay_text() {
    let desk = with_python(
        "log('hello')\nfor n, _ in enumerate(turns(), 1):\n    \
         os.write(2, f'\\x1b[2J{n}'.encode()); say('SAVE_SURV' if n == 2 else '', 'END_TURN')",
    );
    let ran = desk.ares(&format!("{RUN} --team team --rounds 3 --prints --json"));
    let printed = Vec::from_iter(ran.stderr.lines().filter(|line| line.starts_with("[agent")));
    let wanted = [
        "[agent 1, start-up] hello",
        "[agent 1, round 1] \\u{1b}[2J1",
        "[agent 1, round 2] \\u{1b}[2J2",
        "[agent 1, round 2, from ares] its save did nothing: nobody is on top here",
        "[agent 1, round 3] \\u{1b}[2J3",
    ];
    assert_eq!(printed, wanted);
    assert_eq!(ran.json()["rounds"], 3);
}

#[test]
fn a_traceback_in_prints_and_in_the_replay_names_the_file_as_its_author_does() {
    let desk = with_python("for _ in turns(): 1 / 0");
    let ran = desk.ares(&format!("{RUN} --team team --prints --replay game.ares")).succeeded();
    assert_says(&ran.stderr, "[agent 1, round 1]   File \"./agent.py\", line");
    let replay = std::fs::File::open(desk.path("game.ares")).unwrap();
    let replay = std::io::read_to_string(flate2::read::MultiGzDecoder::new(replay)).unwrap();
    assert!(replay.contains("ZeroDivisionError") && !replay.contains("scratch/"), "{replay}");
}

#[test]
fn a_print_shows_while_its_turn_goes_on_and_an_interrupt_shows_the_loop() {
    let desk = with_python("for _ in turns():\n    log('busy')\n    while sum([1]): pass  # here");
    let run = format!("{RUN} --team team --rounds 9999 --set turn.bank_ms=0 --set turn.cpu_ms=10");
    let mut game = Running::start(&mut desk.command(&format!("{run} --prints")));
    let mut lines = BufReader::new(game.0.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.ends_with("] busy")));
    assert!(lines.any(|line| line.contains("perhaps in an endless loop")));
    kill(Pid::from_raw(game.0.id() as i32), Signal::SIGINT).unwrap();
    let place = format!("Its code was at agent.py, line {}.", marked(&desk)["line"]);
    assert_says(&game.finish().stdout, &format!("never ended the turn of round 1. {place}"));
}

#[test]
fn a_wait_or_a_passed_limit_shows_its_place_even_under_a_launch_script() {
    for (code, rules, round, cause) in [
        ("for _ in turns():\n    time.sleep(600)  # here", "idle_ms=100", 1, None),
        ("while sum([1]): pass  # here", "startup_ms=500", 0, Some("start-up CPU")),
        (
            "for _ in turns():\n    while not sys.argv.append(bytes(99)): pass  # here",
            "memory_mb=40",
            1,
            Some("memory"),
        ),
    ] {
        let desk = with_python(code);
        desk.write("team/agent.toml", "run = 'python3 agent.py; echo done >&2'");
        let game = desk.json(&format!("{RUN} --team team --rounds 2 --set turn.{rules}"));
        let wanted = json!({ "round": round, "place": [marked(&desk)] });
        assert_eq!(first_agent(&game)["unfinished"], wanted, "{game:#}");
        cause.inspect(|cause| assert_says(reason(&game), cause));
    }
}

#[test]
fn an_error_is_quoted_however_long_its_message() {
    let desk = with_python("for _ in turns():\n    raise ValueError('row\\n' * 50)  # here");
    let game = desk.json(&format!("{RUN} --team team"));
    assert_says(reason(&game), "| ValueError: row");
    assert_says(reason(&game), &format!("agent.py, line {}.", marked(&desk)["line"]));
}
