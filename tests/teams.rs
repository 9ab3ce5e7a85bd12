//! The built-in teams, the Python starter and its SDK, on the shipped worlds.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Desk, Ran, assert_says, repo};
use serde_json::Value;

const WORLDS: [&str; 3] = ["village", "harbour", "mine"];
const PRESETS: [&str; 2] = ["ares-2002", "ares-2014"];
const GREEDY: &str = "builtin:greedy";

fn starter() -> String {
    repo("student-template/python")
}

/// The first team's part of the result.
fn play(desk: &Desk, team: &str, arguments: &str) -> Value {
    desk.json(&format!("run --team '{team}' {arguments}"))["teams"][0].take()
}

fn score(team: &Value) -> u64 {
    team["score"].as_u64().unwrap()
}

fn of_each_agent(team: &Value, key: &str) -> Vec<Value> {
    team["agents"].as_array().unwrap().iter().map(|agent| agent[key].clone()).collect()
}

#[track_caller]
fn assert_all_alive(team: &Value, game: &str) {
    assert!(of_each_agent(team, "status").iter().all(|status| status == "alive"), "{game}: {team}");
}

/// A desk with the folder `team`: the SDK, and `code` as its agent.
fn desk_with_agent(code: &str) -> Desk {
    let desk = Desk::new();
    for file in ["ares.py", "agent.toml"] {
        desk.write(&format!("team/{file}"), fs::read(format!("{}/{file}", starter())).unwrap());
    }
    desk.write("team/agent.py", code);
    desk
}

#[test]
fn greedy_beats_random_beats_idle() {
    let desk = Desk::new();
    let [idle, random, greedy] = ["idle", "random", "greedy"]
        .map(|name| WORLDS.map(|world| score(&play(&desk, &format!("builtin:{name}"), world))));
    assert_eq!(idle, [0; 3]);
    // Random agents soon walk into the mine's rock, so they beat idle ones only in total.
    assert!(random.iter().sum::<u64>() > 0);
    assert!(greedy.iter().zip(random).all(|(&greedy, random)| greedy > random), "{greedy:?}");
}

#[test]
fn shipped_worlds_raise_no_warning_and_leave_room_for_cooperation() {
    let desk = Desk::new();
    for world in WORLDS {
        let people = desk.json(&format!("world show {world}"))["survivors"].as_u64().unwrap();
        let ran = desk.ares(&format!("run {world} --team {GREEDY} --json"));
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        let percent = 100 * score(&ran.json()["teams"][0]) / people;
        assert!((25..=80).contains(&percent), "greedy saves {percent}% of {world}");
    }
}

/// `languages::starters` shows that the kits play as the built-in starter does.
#[test]
fn greedy_and_the_starter_save_survivors_and_stay_alive() {
    let desk = Desk::new();
    for team in [GREEDY, "builtin:starter"] {
        for game in
            WORLDS.map(|world| PRESETS.map(|rules| format!("{world} --rules {rules}"))).concat()
        {
            let played = play(&desk, team, &game);
            assert!(score(&played) >= 15, "{game}: {played}");
            assert_all_alive(&played, &game);
        }
    }
}

#[test]
fn greedy_recharges_in_time_under_either_rule() {
    let desk = Desk::new();
    for world in WORLDS {
        for recharge in ["anywhere", "charging_grids"] {
            let game = format!(
                "{world} --set energy.recharge={recharge} --set energy.initial=80 \
                 --set briefing.move_costs=false"
            );
            let played = play(&desk, GREEDY, &game);
            assert!(score(&played) >= 10, "{game}: {played}");
            assert_all_alive(&played, &game);
        }
    }
}

#[test]
fn a_hidden_move_cost_kills_neither_greedy_nor_the_starter() {
    let desk = Desk::new();
    desk.write(
        "trap.toml",
        r#"version = 1
           map = "...\n..."
           costs = "1 9000 1\n1 9 1"
           starts = [{ at = [0, 0] }]
           stack = [{ at = [0, 2], layers = [{ kind = "survivor", energy = 50 }] }]"#,
    );
    for team in [GREEDY, &starter()] {
        let played = play(&desk, team, "trap.toml --agents 1 --set briefing.move_costs=false");
        assert_eq!(score(&played), 1, "{team}");
    }
}

#[test]
fn with_nowhere_to_recharge_they_stop_short_of_their_last_energy() {
    let desk = Desk::new();
    desk.write(
        "desert.toml",
        r#"version = 1
           energy = 5
           map = "........"
           starts = [{ at = [0, 0] }]
           stack = [{ at = [0, 7], layers = [{ kind = "survivor", energy = 50 }] }]"#,
    );
    for team in [GREEDY, &starter()] {
        let played = play(&desk, team, "desert.toml --rules ares-2014 --agents 1 --rounds 20");
        assert_all_alive(&played, team);
    }
}

#[test]
fn agents_of_another_team_are_not_taken_for_helpers() {
    let desk = Desk::new();
    desk.write(
        "yard.toml",
        r#"version = 1
           map = "..."
           starts = [{ at = [0, 0] }]
           [[stack]]
           at = [0, 0]
           layers = [{ kind = "rubble", agents = 2, energy = 5 }, { kind = "survivor", energy = 90 }]
           [[stack]]
           at = [0, 2]
           layers = [{ kind = "survivor", energy = 90 }]"#,
    );
    for team in [GREEDY, &starter()] {
        let [alone, watched] = ["", "--team builtin:idle"].map(|other| {
            let played = play(&desk, team, &format!("{other} yard.toml --agents 1 --rounds 6"));
            (score(&played), of_each_agent(&played, "energy"))
        });
        assert_eq!(alone.0, 1, "{team}");
        assert_eq!(alone, watched, "{team}");
    }
}

#[test]
fn a_seed_decides_the_game() {
    let desk = Desk::new();
    let digest =
        |team, seed| desk.json(&format!("run --team {team} --seed {seed}"))["digest"].take();
    for team in [GREEDY, "builtin:random"] {
        assert_eq!(digest(team, 7), digest(team, 7), "{team}");
    }
    assert_ne!(digest("builtin:random", 7), digest("builtin:random", 8));
}

#[test]
fn the_sdk_carries_percepts_and_mail_and_sends_prints_to_the_log() {
    let desk = desk_with_agent(
        r#"
import ares
print("before connecting", flush=True)
game = ares.connect()
print(game.team, game.rules.number("energy.upkeep"), game.map[0, 1].seen, (0, 2) in game.map)
for turn in game.turns():
    if turn.round == 1:
        game.dig()
        game.send(b"\xff\x00" if game.id == 1 else "h\u00e9")
    elif turn.round == 2:
        print(ascii([(mail.sender, mail.payload) for mail in turn.mail]), turn.result)
        game.observe((0, 1))
    elif turn.round == 3:
        print("observed", turn.result.grid.top.count, game.map[0, 1].seen)
        game.move(turn.at.towards(game.map.cheapest_path(turn.at, lambda to: to.top)[0]))
    elif turn.round == 4:
        print("arrived", turn.at, turn.result.here.agents, turn.result.here.signals)
        game.save()
"#,
    );
    desk.write(
        "pair.toml",
        r#"version = 1
           map = ".."
           starts = [{ at = [0, 0] }]
           stack = [{ at = [0, 1], layers = [{ kind = "group", count = 3, energy = 90 }] }]"#,
    );
    assert_eq!(score(&play(&desk, "team", "pair.toml --agents 2 --logs logs")), 3);
    let log = desk.read("logs/1.log");
    assert_says(&log, "before connecting");
    assert_says(&log, "(1, 2) 1 None False");
    assert_says(&log, r"[(1, b'\xff\x00'), (2, b'h\xc3\xa9')] None");
    assert_says(&log, "observed 3 3");
    assert_says(&log, "arrived Location(row=0, col=1) (1, 2) (81,)");
}

#[test]
fn the_starter_plays_the_same_over_a_socket() {
    let desk = Desk::new();
    let game = "village --agents 1 --rounds 30";
    let mut kernel = desk
        .command(&format!("run {game} --listen 127.0.0.1:0 --expect 1 --wall-ms 0 --json"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notices = BufReader::new(kernel.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = notices.find_map(|line| {
        Some(line.strip_prefix("listening on ")?.split_whitespace().next()?.to_owned())
    });
    let agent = Command::new("python3")
        .args(["-B", &format!("{}/agent.py", starter())])
        .envs([("ARES_CONNECT", address.unwrap().as_str()), ("ARES_TEAM", "remote")])
        .output()
        .unwrap();
    if !agent.status.success() {
        kernel.kill().unwrap();
    }
    let kernel = Ran::from(kernel.wait_with_output().unwrap());
    Ran::from(agent).succeeded();
    let remote = kernel.json();
    let piped = desk.json(&format!("run {game} --team 'remote={}'", starter()));
    assert_eq!(remote["teams"][0]["name"], "remote");
    assert_eq!(remote["digest"], piped["digest"]);
}

#[test]
fn the_starter_plays_with_whatever_python_the_user_has_first_even_a_shim() {
    let desk = Desk::new();
    let mut run =
        desk.command(&format!("run --team '{}' --agents 1 --rounds 20 --json", starter()));
    let ran = run.env("PATH", std::env::var("PATH").unwrap()).output().unwrap();
    assert_all_alive(&Ran::from(ran).json()["teams"][0], "the user's own PATH");
}
