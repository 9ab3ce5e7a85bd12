//! Agents of today's AEGIS, in a project folder. `.ci/aegis` compares their games with AEGIS's own.

use crate::common::{Desk, assert_says};

const CONFIG: &str = "features:\n  DEFAULT_AGENT_AMOUNT: 2\n  ALLOW_DRONE_SCAN: true\n";

const WORLD: &str = r#"version = 1
seed = 2694
rounds = 6
energy = 50
map = """
. .
. X
"""
starts = [{ at = [1, 0] }]

[[stack]]
at = [0, 0]
layers = [{ kind = "rubble", agents = 2, energy = 5 }, { kind = "survivor", energy = 9 }]
"#;

const RESCUER: &str = r#"from aegis_game.stub import *

def think():
    here = get_location()
    log(get_id(), here, get_energy_level(), read_messages(get_round_number()))
    top = get_cell_info_at(here).top_layer
    if top is None:
        send_message(("going", get_survs()[0]), [])
        move(here.direction_to(get_survs()[0]))
    elif isinstance(top, Rubble):
        dig()
    else:
        save()
"#;

fn project(agent: &str) -> Desk {
    let desk = Desk::new();
    desk.write("config/config.yaml", CONFIG).write("worlds/yard.world", WORLD);
    desk.write("agents/mine/main.py", agent);
    desk
}

#[test]
fn an_agent_plays_unchanged_and_its_game_verifies_and_reruns() {
    let desk = project(RESCUER);
    let game = desk.json("run worlds/yard.world --team agents/mine --logs logs --replay game.ares");
    assert_eq!([&game["teams"][0]["score"], &game["rounds"]], [100, 3]);
    let mail = r#"[Msg from Agent#12280 at round 1: "('going', (0, 1))"]"#;
    assert_says(&desk.read("logs/1.log"), &format!("12479 (0, 1) 49 {mail}"));
    assert_eq!(desk.json("verify game.ares")["digest"], game["digest"]);
    desk.ares("rerun game.ares --agent 2 --team agents/mine").succeeded();
}

#[test]
fn an_error_costs_energy_and_shows_only_the_students_lines() {
    let desk = project("def think():\n    move(Direction.EAST)\n    dig()\n");
    let game = desk.json("run worlds/yard.world --team agents/mine/main.py --logs logs");
    let agent = &game["teams"][0]["agents"][0];
    assert_eq!(agent["energy"], 39);
    assert_eq!(agent["reason"], "stood on a killer grid at (1, 0)");
    let log = desk.read("logs/1.log");
    assert_says(&log, "main.py\", line 3, in think");
    assert!(
        log.contains("AgentError: this agent has already") && !log.contains("ares_aegis"),
        "{log}"
    );

    let checked = desk.ares("check agents/mine");
    assert_eq!(checked.code, Some(1));
    assert_says(&checked.stdout, "main.py\", line 3, in think");
}

#[test]
fn what_cannot_be_played_says_why() {
    let desk = project(RESCUER);
    let ran = desk.ares("run village --rules ares-2002 --agents 1 --team agents/mine");
    assert_says(&(ran.stdout + &ran.stderr), "needs the rules config/config.yaml");
    desk.write("agents/other/main.py", RESCUER);
    desk.ares("run --team agents")
        .refused(2, "it is not clear which of mine/main.py, other/main.py");
}

#[cfg(target_os = "linux")]
#[test]
fn a_late_agent_still_hears_of_the_layers_that_went() {
    let slow = "if get_id() == 12479 and get_round_number() == 1:\n    import time\n    \
                while time.process_time() < began + 0.25:\n        pass\n";
    let body = format!("import time\nbegan = time.process_time()\n{slow}");
    let desk = project(&(body + &RESCUER.replace("    top =", "    log(get_survs())\n    top =")));
    let world = WORLD.replace("agents = 2", "agents = 1").replace("rounds = 6", "rounds = 40");
    let budget = "--set turn.cpu_ms=25 --set turn.bank_ms=0 --set turn.stuck_rounds=0 \
                  --set game.stop_at_total=false";
    desk.write("worlds/yard.world", world);
    desk.json(&format!("run worlds/yard.world --team agents/mine --logs logs {budget}"));
    assert_says(&desk.read("logs/1.log"), "\n[]\n");
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_loop_ends_its_agent() {
    let desk = project("def think():\n    while get_round_number() == 2:\n        pass\n");
    let budget = "--set turn.cpu_ms=50 --set turn.bank_ms=0 --agents 1";
    let game = desk.json(&format!("run worlds/yard.world --team agents/mine {budget}"));
    let reason = game["teams"][0]["agents"][0]["reason"].as_str().unwrap();
    assert_says(reason, "used all its CPU for 3 rounds without ending its turn");
    assert_eq!(game["rounds"], 4);
}

#[test]
fn lone_files_that_canvas_renamed_are_marked() {
    let desk = project(RESCUER);
    desk.write("class/ada_101_9001_main.py", RESCUER);
    desk.write("class/bob_LATE_102_9002_main-1.py", "def think():\n    log(get_location())\n");
    let lacking =
        "def think():\n    raise ModuleNotFoundError(\"No module named 'numpy'\", name='numpy')\n";
    desk.write("class/cy_103_9003_main.py", lacking);
    let standings = desk.json("tournament class --seeds 1 --sandbox auto --out results");
    let scores =
        Vec::from_iter(standings["teams"].as_array().unwrap().iter().map(|it| &it["score"]));
    assert_eq!(scores[..2], [1.0, 0.0], "{standings}");
    assert_eq!(standings["teams"][2]["held"], true);
}
