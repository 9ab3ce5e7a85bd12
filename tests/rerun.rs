//! `ares rerun`, and attaching one agent to a live game.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, Command, Stdio};

use crate::common::{Desk, Ran, assert_says, repo};

/// The starter, with a line put at the top of each turn.
fn with_team(name: &str, desk: &Desk, line: &str) {
    desk.ares(&format!("new {name}")).succeeded();
    let agent = desk.read(&format!("{name}/agent.py"));
    let changed = agent.replace(
        "        agent.think(turn)\n",
        &format!("        agent.think(turn)\n        {line}\n"),
    );
    assert_ne!(agent, changed);
    desk.write(&format!("{name}/agent.py"), changed);
}

fn crashed_game() -> Desk {
    let desk = Desk::new();
    with_team(
        "team",
        &desk,
        "assert (game.id, turn.round) != (2, 57), f'unlucky {game.random.random()}'",
    );
    let result = desk.json("run mine --team team --team rival=builtin:random --agents 2 --rounds 60 --seed 8123456789012345 --replay game.ares");
    assert_eq!(result["teams"][0]["agents"][1]["round"], 57);
    desk
}

/// Starts `ares`, and returns the variables that it asks the agent to be given.
fn invite(desk: &Desk, arguments: &str) -> (Child, BufReader<ChildStderr>, Vec<(String, String)>) {
    let mut child = desk
        .command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut news = BufReader::new(child.stderr.take().unwrap());
    let line = line_with(&mut news, "yourself");
    let variables = line
        .split_whitespace()
        .filter_map(|word| word.split_once('='))
        .map(|(name, value)| (name.into(), value.into()));
    (child, news, variables.collect())
}

fn line_with(from: &mut impl BufRead, sign: &str) -> String {
    from.lines()
        .map(Result::unwrap)
        .find(|line| line.contains(sign))
        .unwrap_or_else(|| panic!("{sign} never came"))
}

fn python(desk: &Desk, variables: Vec<(String, String)>, arguments: &[&str]) -> Child {
    let mut python = Command::new("python3");
    python.args(arguments).envs(variables).current_dir(desk.path("team"));
    python.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_crash_comes_again_in_its_round_even_from_an_export() {
    let desk = crashed_game();
    let reason = &desk.json("verify game.ares")["teams"][0]["agents"][1]["reason"];
    desk.ares("rerun game.ares --agent 1 --export team.percepts").succeeded();
    for file in ["game.ares", "team.percepts"] {
        let rerun = desk.json(&format!("rerun {file} --agent 2 --team team"));
        assert_eq!((&rerun["rounds"], &rerun["failure"]), (&57.into(), reason));
    }
    assert_says(
        &desk.ares("rerun game.ares --agent 3 --team builtin:random").succeeded().stdout,
        "acts as it did in the game",
    );
    desk.ares("new mended").succeeded();
    let mended = desk.ares("rerun team.percepts --agent 2 --team mended");
    assert_says(&mended.stdout, "Agent 2 no longer fails in round 57; it now does ");
    assert!(!mended.stdout.contains("unlucky") && !mended.stderr.contains("error"));
    mended.refused(1, "the rerun ends here");
    desk.ares("view team.percepts").refused(2, "give it to `ares rerun`");
    desk.ares("rerun team.percepts --agent 3 --team team").refused(2, "no agent 3, only 1, 2");
    desk.ares("rerun game.ares --agent 9 --team team").refused(2, "no agent 9, only 1 to 4");

    let mut export = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(desk.path("team.percepts")).unwrap())
        .read_to_string(&mut export)
        .unwrap();
    assert!(
        ["8123456789012345", "stack", "rival", "mine"]
            .iter()
            .all(|secret| !export.contains(secret))
    );
}

#[test]
fn the_first_difference_is_named_and_no_limit_cuts_it_off() {
    let desk = Desk::new();
    desk.ares("new team").succeeded();
    desk.json("run village --team team --agents 1 --rounds 9 --set turn.cpu_ms=50 --set turn.bank_ms=0 --replay game.ares");
    with_team("other", &desk, "if turn.round >= 5: sum(range(20_000_000)); game.observe((0, 0))");
    let ran = desk.ares("rerun game.ares --agent 1 --team other");
    assert_says(&ran.stdout, "now:         OBSERVE ( ROW 0 , COL 0 )");
    ran.refused(1, "acts differently in round 5");
}

#[cfg(target_os = "linux")]
#[test]
fn a_turn_that_overran_is_given_as_the_one_turn_that_it_was() {
    let desk = Desk::new();
    desk.write(
        "agent.sh",
        r#"echo CONNECT; clock=0
while read -r line; do case $line in
    ROUND_END) clock=$((clock + 1));;
    ROUND_START) count=0; while [ $clock = 2 ] && [ $count -lt 40000 ]; do count=$((count + 1)); done
        printf 'OBSERVE ( ROW 0 , COL %s )\nEND_TURN\n' $clock;;
esac; done"#,
    );
    let result = desk.json("run village --team agent.sh --agents 1 --rounds 120 --set turn.cpu_ms=10 --set turn.bank_ms=0 --replay game.ares");
    assert_ne!(result["teams"][0]["agents"][0]["overruns"], 0);
    assert_eq!(desk.json("rerun game.ares --agent 1 --team agent.sh")["rounds"], result["rounds"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_loop_ends_the_rerun_and_shows_its_line() {
    let desk = Desk::new();
    with_team("team", &desk, "while turn.round == 3: sum([1])");
    let line =
        desk.read("team/agent.py").lines().position(|it| it.contains("sum([1])")).unwrap() + 1;
    desk.json(
        "run village --team team --agents 1 --rounds 5 --set turn.bank_ms=200 --replay game.ares",
    );
    let said = desk.ares("rerun game.ares --agent 1 --team team").succeeded().stdout;
    assert_says(&said, &format!("the turn of round 3. Its code was at agent.py, line {line}"));
}

#[test]
fn without_the_sandbox_a_rerun_waits_for_a_debugger_inside_the_agent() {
    let desk = Desk::new();
    desk.ares("new team").succeeded();
    desk.json(
        "run village --team team --agents 1 --rounds 4 --set turn.idle_ms=500 --replay game.ares",
    );
    with_team("paused", &desk, "if turn.round == 2: print('held'); __import__('time').sleep(2)");
    let rerun = "rerun game.ares --agent 1 --team paused --prints";
    let ran = desk.ares(&format!("{rerun} --sandbox off")).succeeded();
    assert_says(&ran.stderr, "[agent 1, round 2] held");
    assert_says(&ran.stdout, "acts as it did in the game, in all 4 rounds");
}

#[cfg(target_os = "linux")]
#[test]
fn pdb_stops_in_the_round_before_the_crash() {
    let desk = crashed_game();
    let (mut ares, mut news, variables) =
        invite(&desk, "rerun game.ares --agent 2 --listen 0 --pause 30");
    let mut pdb = python(&desk, variables, &["-m", "pdb", "agent.py"]);
    let line = desk
        .read("team/agent.py")
        .lines()
        .position(|line| line.contains("agent.think(turn)"))
        .unwrap()
        + 1;
    writeln!(pdb.stdin.take().unwrap(), "break {line}, turn.round == 56\ncontinue\np 'round', turn.round\ncontinue\np 'round', turn.round\nquit\nquit").unwrap();
    line_with(&mut news, "paused before round 30");
    writeln!(ares.stdin.take().unwrap()).unwrap();
    let session = Ran::from(pdb.wait_with_output().unwrap()).stdout;
    assert!(session.contains("('round', 56)") && session.contains("('round', 57)"), "{session}");
    assert_says(
        &Ran::from(ares.wait_with_output().unwrap()).succeeded().stdout,
        "fails in round 57, as it did in the game",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_attached_agent_takes_its_own_seat_and_the_rest_wait() {
    let desk = Desk::new();
    with_team(
        "team",
        &desk,
        "if turn.round == 3 and turn.cpu_left_ms is None: __import__('time').sleep(0.6)",
    );
    let game = "run village --team team --agents 3 --rounds 8 --set turn.idle_ms=200 --json";
    let (ares, _news, variables) = invite(&desk, &format!("{game} --attach 2"));
    python(&desk, variables, &["agent.py"]).wait().unwrap();
    let attached = Ran::from(ares.wait_with_output().unwrap()).json();
    assert_eq!(attached["digest"], desk.ares(game).json()["digest"]);
    assert_eq!(attached["teams"][0]["agents"][1]["metered"], false);
    desk.ares("run --attach 6").refused(2, "the teams' agents are 1 to 5");
}

#[cfg(target_os = "linux")]
#[test]
fn percepts_of_version_1_still_open() {
    let desk = Desk::new();
    desk.write("agent.sh", "echo CONNECT; while read -r line; do [ \"$line\" = ROUND_START ] && printf 'SAVE_SURV\\nEND_TURN\\n'; done");
    assert_eq!(
        desk.json(&format!(
            "rerun '{}' --agent 1 --team agent.sh",
            repo("tests/fixtures/version-1.percepts")
        ))["rounds"],
        2
    );
}
