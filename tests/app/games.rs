//! Games that the server plays, and what it leaves behind.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::served::{Job, Served};
use super::{course, serve};
use crate::common::{Desk, assert_says};

/// The newest round that the job has sent.
fn newest_round(job: &Job<'_>) -> Option<u64> {
    job.all("piece").iter().filter_map(|piece| piece["chunk"]["until"].as_u64()).max()
}

#[test]
fn a_game_has_the_digest_of_ares_run_however_it_is_paused() {
    let desk = course();
    let wanted = desk.json("run village --team mine --team builtin:random --seed 7");
    let app = serve(&desk);
    let every_round = Vec::from_iter(0..30);
    for pauses in [&[][..], &[0, 1, 2, 11, 29], &every_round] {
        let teams = ["mine", "builtin:random"];
        let request =
            json!({"teams": teams, "world": "village", "seed": 7, "gate": pauses.first()});
        let mut job = app.job("games", request);
        for &round in pauses {
            job.order(json!({"gate": round}));
            job.until(|job| newest_round(job) >= Some(round));
            assert_eq!((newest_round(&job), job.is_done), (Some(round), false));
        }
        job.order(json!({"gate": 1000}));
        assert_eq!(job.first("result")["digest"], wanted["digest"], "{pauses:?}");
        desk.write("saved.ares", app.get(&format!("api/jobs/{}/replay", job.id)).body);
        assert_eq!(desk.json("verify saved.ares")["digest"], wanted["digest"]);
    }
}

#[test]
fn a_mistake_in_a_request_or_a_file_is_told() {
    let desk = course();
    desk.write("worlds/broken.toml", "version = 1\n\nmap = 3\n");
    let app = serve(&desk);
    for (request, said) in [
        (json!({"world": "worlds/broken.toml"}), "broken.toml:3"),
        (json!({"teams": ["builtin:nobody"]}), "the built-in teams are"),
        (json!({"played": 9}), "agents are 1 to 2"),
        (json!({"played": 0}), "agents are 1 to 2"),
        (json!({"agents": 0}), "agents"),
        (json!({"rounds": 0}), "rounds"),
    ] {
        assert_says(app.job("games", request).first("trouble")["text"].as_str().unwrap(), said);
    }
    for (route, request) in [
        ("games", json!({"seed": u64::MAX})),
        ("games", json!({"teams": 1})),
        ("games", json!({"world": "worlds"})),
        ("games/99/orders", json!({"gate": 1})),
        ("practice/compare", json!({"teams": ["mine"]})),
        ("teams", json!({"name": "mine", "language": "python"})),
        ("teams", json!({"name": "", "language": "python"})),
        ("teams", json!({"name": "new", "language": "latin"})),
    ] {
        assert_eq!(app.post(route, request.clone()).status / 100, 4, "{route} {request}");
    }
    desk.ares("ui nowhere --no-open").refused(2, "nowhere: cannot open this folder");
    let port = app.host.split_once(':').unwrap().1;
    desk.ares(&format!("ui --no-open --port {port}")).refused(2, "cannot listen on it");
}

#[test]
fn the_folders_teams_worlds_and_rules_are_found() {
    let desk = course();
    desk.write("old/v1/agent.py", "").write("mine/lib/main.py", "").write(".hidden/agent.py", "");
    desk.write("hard.toml", super::RULES).write("own.toml", super::YARD);
    desk.write("pyproject.toml", "[project]\nname = 'x'\n").write("hand-in.ZIP", "");
    let edited = fs::File::options().write(true).open(desk.path("old/v1/agent.py")).unwrap();
    edited.set_modified(std::time::SystemTime::now() + Duration::from_secs(60)).unwrap();
    let catalog = serve(&desk).get("api/catalog").json();
    let found = |kind: &str| -> &Value { &catalog["own"][kind] };
    assert_eq!(*found("teams"), json!(["old/v1", "mine"]));
    assert_eq!(*found("worlds"), json!(["own.toml", "worlds/yard.toml"]));
    assert_eq!(*found("rules"), json!(["hard.toml", "world_rules.toml"]));
    assert_eq!(*found("zips"), json!(["hand-in.ZIP"]));
    assert_eq!(catalog["first_world"], "worlds/yard.toml");
}

/// Each living process: its id, its parent's, and its command.
fn processes() -> Vec<(u32, u32, String)> {
    let listed = Command::new("ps").args(["-A", "-o", "pid=,ppid=,stat=,comm="]).output().unwrap();
    let read = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
        [id, parent, state, command, ..] if !state.starts_with('Z') => {
            Some((id.parse().ok()?, parent.parse().ok()?, command.to_owned()))
        }
        _ => None,
    };
    String::from_utf8_lossy(&listed.stdout).lines().filter_map(read).collect()
}

/// The ids and commands of all processes below `top`.
fn descendants(top: u32, all: &[(u32, u32, String)]) -> Vec<(u32, String)> {
    let children = all.iter().filter(|(_, parent, _)| *parent == top);
    children
        .flat_map(|(id, _, command)| [vec![(*id, command.clone())], descendants(*id, all)].concat())
        .collect()
}

#[track_caller]
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn closing_it_leaves_no_process() {
    for signal in [Signal::SIGINT, Signal::SIGHUP, Signal::SIGKILL] {
        let (desk, temporary) = (course(), Desk::new());
        desk.write("slow/agent.toml", "run = 'true'\nbuild = 'sleep 1000'\n");
        let mut command = desk.command("ui --no-open --port 0");
        command.env("TMPDIR", temporary.root());
        let mut app = Served::start(command);
        app.job("games", json!({"teams": ["mine"], "gate": 1})).first("piece");
        app.job("practice/score", json!({"teams": ["slow"]}));
        let mut started = Vec::new();
        wait_until("the agents and the build run", || {
            started = descendants(app.pid(), &processes());
            ["python", "sleep"]
                .iter()
                .all(|name| started.iter().any(|(_, it)| it.to_lowercase().contains(name)))
        });

        let status = app.end_with(signal);
        let is_ours =
            |(id, _, command): &(u32, u32, String)| started.contains(&(*id, command.clone()));
        wait_until("all have ended", || !processes().iter().any(is_ours));
        if signal != Signal::SIGKILL {
            assert!(status.success(), "{status}");
            assert_eq!(fs::read_dir(temporary.root()).unwrap().count(), 0);
        }
    }
}

#[test]
fn a_new_team_is_that_of_ares_new_and_has_no_path_finder_in_a_path_course() {
    for (rules, has_path_finder) in [("path", false), ("teamwork", true)] {
        let desk = Desk::new();
        let rules = desk.ares(&format!("rules show --rules {rules}")).succeeded().stdout;
        desk.write("world_rules.toml", rules).ares("new typed").succeeded();
        let made = serve(&desk).post("teams", json!({"name": "clicked", "language": "python"}));
        assert_eq!(made.status, 200);
        for file in ["agent.py", "ares.py"] {
            assert!(desk.read(&format!("clicked/{file}")) == desk.read(&format!("typed/{file}")));
        }
        assert_eq!(desk.read("clicked/ares.py").contains("cheapest_path"), has_path_finder);
    }
}
