//! The CPU meter sees a whole process tree, and only CPU time.

use std::sync::atomic::{AtomicBool, Ordering};

use nix::sys::resource::{Resource, getrlimit};

use super::stage::{RUN, desk, first_agent, python_agent};
use crate::common::Ran;
use crate::common::needs::has;

/// The workers log a line for each 2 ms by their own clocks, which checks the meter from outside.
const WORKERS: &str = "
def work(): think(2); log('worked')
def spin():
    while True: work()
def in_child(task):
    if not os.fork(): task(); os._exit(0)
def detached(task):
    in_child(lambda: (os.setsid(), in_child(task))); os.wait()
import threading
agent = turns(); next(agent)
";

#[track_caller]
fn assert_held_to_budget(spinner: &str) {
    let desk = desk();
    desk.write("agent.py", python_agent(&format!("{WORKERS}{spinner}")));
    let run = format!(
        "{RUN} --team agent.py --logs logs --json --rounds 50 --set game.stop_early=false \
         --set turn.cpu_ms=10 --set turn.bank_ms=0"
    );
    for without in ["", "perf", "perf,cgroup", "warm-starts", "warm-starts,perf,cgroup"] {
        let output = desk.command(&run).env("ARES_WITHOUT", without).output().unwrap();
        let game = Ran::from(output).json();
        let (agent, meter) = (first_agent(&game), &game["meter"]["name"]);
        let [billed, longest] = ["cpu_ms", "max_turn_cpu_ms"].map(|ms| agent[ms].as_f64().unwrap());
        let worked = 2.0 * desk.read("logs/1.log").matches("worked").count() as f64;
        println!("{meter}: billed {billed} ms, longest turn {longest} ms, worked {worked} ms");
        assert_eq!(agent["status"], "alive", "{agent}");
        assert_eq!(agent["stalls"], 0, "{agent}");
        assert!(worked > 50.0 && worked <= 1.05 * billed);
        // On a loaded machine the kernel can be late to stop a turn, and the last is never repaid.
        assert!(billed >= 475.0 && billed - longest <= 500.0);
    }
}

#[test]
fn one_thread() {
    assert_held_to_budget("spin()");
}

#[test]
fn four_threads() {
    assert_held_to_budget("for _ in range(3): threading.Thread(target=spin).start()\nspin()");
}

#[test]
fn children_and_detached_children() {
    assert_held_to_budget("in_child(spin); in_child(spin); detached(spin); time.sleep(600)");
}

#[test]
fn short_lived_children() {
    assert_held_to_budget("while True: in_child(work); os.wait()");
}

#[test]
fn short_lived_detached_children() {
    assert_held_to_budget(
        "while True: ended, end = os.pipe(); detached(work); \
         os.close(end); os.read(ended, 1); os.close(ended)",
    );
}

#[test]
fn load_costs_an_agent_within_its_budget_nothing() {
    let desk = desk();
    desk.write("agent.py", python_agent("for _ in turns(): think(60); say('SLEEP', 'END_TURN')"));
    let run = format!("{RUN} --team agent.py --rounds 4 --set turn.bank_ms=0 --json");
    let idle = desk.ares(&run).json();
    let over = AtomicBool::new(false);
    let loaded = std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                while !over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let output = desk.command(&run).output();
        over.store(true, Ordering::Relaxed);
        Ran::from(output.unwrap()).json()
    });
    assert_eq!(first_agent(&loaded)["overruns"], 0, "{loaded:#}");
    assert_eq!(loaded["digest"], idle["digest"]);
}

#[test]
fn five_hundred_agents_play_under_the_usual_limit_on_open_files() {
    if !has("4,096 open files", getrlimit(Resource::RLIMIT_NOFILE).unwrap().1 >= 4096) {
        return;
    }
    let desk = desk();
    let script = "ulimit -Sn 1024; exec \"$0\" run lane.toml --team digger --agents 500 --json";
    let game = desk.sh(script).json();
    let agents = game["teams"][0]["agents"].as_array().unwrap();
    assert_eq!(agents.iter().filter(|agent| agent["status"] == "alive").count(), 500);
    assert_eq!(game["teams"][0]["score"], 2);
}
