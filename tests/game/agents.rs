//! Plain agents work, and broken ones harm only themselves.
#![cfg(target_os = "linux")]

use serde_json::json;

use super::stage::{RUN, desk, first_agent, reason, shell_agent};
use crate::common::assert_says;

#[test]
fn the_manuals_shell_agent_saves_people() {
    let game = desk().json(&format!("{RUN} --team 'cmd:sh digger/agent.sh'"));
    assert_eq!((&game["rounds"], &game["teams"][0]["score"]), (&json!(5), &json!(2)));
    assert_eq!(game["ending"], "nobody_left");
}

#[test]
fn an_agent_from_the_paper_plays_the_same_game_without_end_turn() {
    let desk = desk();
    desk.write("paper/agent.sh", desk.read("digger/agent.sh").replace("echo END_TURN", ""));
    let [modern, paper] = ["digger", "paper"].map(|team| {
        desk.json(&format!("{RUN} --team {team} --rounds 50 --set game.stop_early=false"))
    });
    assert_eq!(paper["rounds"], 50);
    assert_eq!(first_agent(&paper)["stalls"], 0);
    assert_eq!(paper["digest"], modern["digest"]);
}

#[test]
fn a_broken_team_leaves_anothers_score_as_beside_an_idle_one() {
    let desk = desk();
    let beside = |team: &str| {
        desk.json(&format!(
            "run village --rounds 30 --agents 2 --team {team} --team builtin:greedy \
             --set turn.cpu_ms=5 --set turn.bank_ms=200 --set turn.idle_ms=150"
        ))
    };
    let expected = beside("builtin:idle")["teams"][1]["score"].take();
    assert_ne!(expected, 0);
    for (agent, symptom) in [
        (shell_agent("while :; do :; done"), "overruns"),
        (shell_agent("sleep 600"), "stalls"),
        ("exit".to_owned(), "reason"),
    ] {
        desk.write("broken/agent.sh", agent);
        let game = beside("broken");
        assert_eq!(game["teams"][1]["score"], expected, "{game:#}");
        assert!(![json!(0), json!(null)].contains(&first_agent(&game)[symptom]), "{game:#}");
    }
}

#[test]
fn stray_prints_are_logged_and_leave_the_digest() {
    let desk = desk();
    let chatty = desk
        .read("digger/agent.sh")
        .replace("echo CONNECT", "echo loading; echo CONNECT; echo to stderr >&2")
        .replace("echo END_TURN", r"printf 'MOVE ( UP )\n\n\377{\n'; echo END_TURN; echo done");
    desk.write("chatty/agent.sh", chatty);
    let [quiet, chatty] =
        ["digger", "chatty"].map(|team| desk.json(&format!("{RUN} --team {team} --logs logs")));
    assert_eq!(chatty["digest"], quiet["digest"]);
    let log = desk.read("logs/1.log");
    for wanted in
        ["before it joined the game: loading", "to stderr", "[ares, round 5] no command", "( UP )"]
    {
        assert_says(&log, wanted);
    }
}

#[test]
fn each_agent_has_its_own_log_with_its_last_words() {
    let desk = desk();
    let agent = shell_agent("echo END_TURN") + "echo \"bye from $ARES_SEED\" >&2";
    desk.write("polite.sh", agent);
    desk.json("run lane.toml --agents 2 --rounds 2 --team polite.sh --logs deep/logs");
    let logs = [1, 2].map(|id| desk.read(&format!("deep/logs/{id}.log")));
    assert!(logs.iter().all(|log| log.starts_with("bye from ")), "{logs:?}");
    assert_ne!(logs[0], logs[1]);
}

#[test]
fn a_crash_is_told_with_the_last_lines_of_stderr() {
    let desk = desk();
    let turn = "[ $turn = 3 ] && { seq 100 199 >&2; exit 7; }; echo END_TURN";
    desk.write("crash.sh", shell_agent(turn));
    let game = desk.json(&format!("{RUN} --team crash.sh"));
    assert_eq!(first_agent(&game)["round"], 3);
    assert!(reason(&game).starts_with("exited with status 7\n| 188\n"), "{}", reason(&game));
    assert!(reason(&game).ends_with("| 199"));
    let summary = desk.ares(&format!("{RUN} --team crash.sh")).succeeded().stdout;
    assert_says(&summary, "Agent 1 failed in round 3: exited with status 7");
}

#[test]
fn each_way_to_fail_has_its_reason() {
    let desk = desk();
    for (agent, wanted) in [
        ("exit 3", "exited with status 3 before it joined the game"),
        ("no-such-program", "not found"),
        ("sleep 600", "never sent CONNECT; is its output flushed?"),
        ("printf CONNECT; sleep 600", "does not end in a line break"),
        ("while :; do :; done", "used its 100 ms of start-up CPU"),
        ("echo CONNECT; kill -SEGV $$", "was killed by SIGSEGV"),
        ("echo CONNECT; exec >&-; sleep 600", "closed its output"),
    ] {
        desk.write("agent.sh", agent);
        let limits = "--set turn.idle_ms=100 --set turn.startup_ms=100";
        assert_says(reason(&desk.json(&format!("{RUN} --team agent.sh {limits}"))), wanted);
    }
}

#[test]
fn terminal_escapes_stay_text() {
    let desk = desk();
    let name = "a\u{1b}[2J\u{9b}\u{202e}\nb";
    desk.write(&format!("{name}/agent.sh"), r"printf '\033]0;title\007\r\033[31mred' >&2");
    let played = desk.ares(&format!("{RUN} --team '{name}' --replay game.ares")).succeeded();
    assert_says(&played.stdout, r"Team a\u{1b}[2J\u{9b}\u{202e}\nb scored");
    assert_says(&played.stdout, r"\u{1b}[31mred");
    let verified = desk.ares("verify game.ares").succeeded();
    let refused = desk.ares(&format!("{RUN} --team '{name}/missing'"));
    let document = desk.ares("verify game.ares --json");
    for text in [&played.stdout, &verified.stdout, &refused.stderr, &document.stdout] {
        assert!(!text.contains(['\u{1b}', '\u{7}', '\r', '\u{9b}', '\u{202e}']), "{text:?}");
    }
    assert_eq!(document.json()["teams"][0]["name"], name);
}
