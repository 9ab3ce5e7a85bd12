//! The budget, the bank and the start-up allowance, and what an agent hears when it is late.

use serde_json::Value;

use super::stage::{RUN, desk, first_agent, python_agent, shell_agent};

fn play(code: &str, flags: &str) -> (Value, String) {
    let desk = desk();
    desk.write("agent.py", python_agent(code));
    let game = desk.json(&format!("{RUN} --team agent.py --logs logs {flags}"));
    (game, desk.read("logs/1.log"))
}

const LONG_FIRST_TURN: &str = "
for turn, heard in enumerate(turns()):
    log(f'ends {heard.count(\"ROUND_END\")}')
    if turn == 0: think(250)
    say('SLEEP', 'END_TURN')";

#[cfg(target_os = "linux")]
#[test]
fn a_late_agent_hears_each_round_end_and_then_a_single_round_start() {
    let (game, log) =
        play(LONG_FIRST_TURN, "--rounds 12 --set turn.cpu_ms=60 --set turn.bank_ms=0");
    let ends: Vec<u32> =
        log.lines().filter_map(|line| line.strip_prefix("ends ")?.parse().ok()).collect();
    assert!(ends[1] > 1, "{log}");
    assert!(ends[2..].iter().all(|&count| count == 1), "{log}");
    assert_eq!(ends.iter().sum::<u32>(), 11, "its last turn is round 12: {log}");
    assert_ne!(first_agent(&game)["overruns"], 0);
    assert_eq!(game["depends_on_timing"], true);
}

#[test]
fn the_bank_covers_a_long_turn() {
    let (game, _) =
        play(LONG_FIRST_TURN, "--rounds 3 --set turn.cpu_ms=60 --set turn.bank_ms=2000");
    assert_eq!(first_agent(&game)["overruns"], 0);
    assert!(first_agent(&game)["max_turn_cpu_ms"].as_f64().unwrap() >= 240.0);
    assert_eq!(game["depends_on_timing"], false);
}

#[test]
fn the_bank_is_spent_only_once() {
    let code = "for _ in turns(): think(100); say('END_TURN')";
    let (game, log) = play(code, "--rounds 8 --set turn.cpu_ms=10 --set turn.bank_ms=250");
    assert!(!log.contains("round 1]") && log.contains("round 8] it ran out of CPU time"), "{log}");
    assert_ne!(first_agent(&game)["overruns"], 0);
}

#[test]
fn start_up_has_its_own_allowance() {
    let code = "think(300)\nfor _ in turns(): say('END_TURN')";
    let (game, _) = play(code, "--rounds 3 --set turn.bank_ms=0");
    assert_eq!(first_agent(&game)["overruns"], 0);
    assert!(first_agent(&game)["startup_cpu_ms"].as_f64().unwrap() >= 300.0);
    let (game, _) = play(code, "--rounds 3 --set turn.startup_ms=100");
    assert_eq!(first_agent(&game)["status"], "failed");
}

#[cfg(target_os = "linux")]
#[test]
fn the_last_whole_command_before_an_overrun_counts() {
    let desk = desk();
    let turn = r"printf 'SLEEP\nMOVE ( EAST )\nSLEE'; while :; do :; done";
    desk.write("slow.sh", shell_agent(turn));
    let [slow, prompt] = ["slow.sh", "digger"]
        .map(|team| desk.json(&format!("{RUN} --team {team} --rounds 1 --set turn.bank_ms=0")));
    assert_eq!(first_agent(&slow)["overruns"], 1);
    assert_eq!(slow["digest"], prompt["digest"]);
}

#[test]
fn a_silent_agent_is_waited_for_three_times() {
    let (game, _) = play("for _ in turns(): time.sleep(600)", "--rounds 9 --set turn.idle_ms=200");
    assert_eq!(first_agent(&game)["stalls"], 3);
    assert_eq!(first_agent(&game)["status"], "alive");
}

/// The kernel's own stop does this by chance, when it lands in the middle of a fork.
#[cfg(target_os = "linux")]
#[test]
fn a_child_that_is_left_stopped_is_continued() {
    let desk = desk();
    desk.write("agent.sh", shell_agent("sh -c 'kill -STOP $$'; echo END_TURN"));
    let game = desk.json(&format!("{RUN} --team agent.sh --rounds 2 --sandbox off"));
    assert_eq!(first_agent(&game)["stalls"], 0);
}

#[cfg(target_os = "linux")]
#[test]
fn an_agent_that_sleeps_in_every_turn_soon_stalls() {
    let sleeper = "for heard in turns():\n    time.sleep(0.3); say('SLEEP', 'END_TURN')";
    let flags = "--set turn.idle_ms=400 --set game.stop_early=false --rounds";
    let stalls =
        |rounds: u32| first_agent(&play(sleeper, &format!("{flags} {rounds}")).0)["stalls"].clone();
    assert_eq!(stalls(3), 0);
    assert_ne!(stalls(40), 0);
}
