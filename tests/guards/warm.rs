//! An agent that starts warm is the same as one that starts cold, and gets nothing from its server.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use super::trial::{COLD, Trial, has_warm_starts};
use crate::common::{Desk, Ran, assert_says};

const SDK: &str = include_str!("../../student-template/python/ares.py");
const PLAY: &str = "import ares\nfor turn in ares.connect().turns(): pass\n";
/// Only a fork server freezes this many objects.
const SAY_HOW: &str = "import gc, sys\n\
                       print('warm' if gc.get_freeze_count() > 1000 else 'cold', file=sys.stderr)\n";

/// Has the team `team`, and an empty folder of libraries.
fn desk(agent: &str) -> Desk {
    let desk = Desk::new();
    desk.write("team/ares.py", SDK).write("team/agent.py", agent).write("libraries/README", "");
    desk
}

fn game(desk: &Desk, without: &str, flags: &str) -> Command {
    let run = "run village --team team --agents 2 --rounds 2 --logs logs --json";
    let mut command = desk.command(&format!("{run} {flags}"));
    command.env("ARES_WITHOUT", without).env("PYTHONPATH", desk.path("libraries"));
    command
}

/// The agents' results, and the first one's log.
fn play(desk: &Desk, without: &str, flags: &str) -> (Value, String) {
    let mut result = Ran::from(game(desk, without, flags).output().unwrap()).json();
    (result["teams"][0]["agents"].take(), desk.read("logs/1.log"))
}

#[test]
fn an_agent_sees_the_same_of_itself() {
    if !has_warm_starts() {
        return;
    }
    let desk = desk(&format!("{SAY_HOW}{}", include_str!("portrait.py")));
    desk.write("team/agent.toml", "run = 'python3 agent.py --fast \"two words\"'");
    let [warm, cold] = ["", COLD].map(|without| play(&desk, without, "").1);
    assert!(warm.starts_with("warm\n") && cold.starts_with("cold\n"), "{warm}{cold}");
    assert_says(&warm, "'two words'");
    assert_eq!(warm.lines().count(), cold.lines().count(), "{warm}{cold}");
    warm.lines().zip(cold.lines()).skip(1).for_each(|(warm, cold)| assert_eq!(warm, cold));
}

#[test]
fn an_agent_ends_in_the_same_way() {
    if !has_warm_starts() {
        return;
    }
    let has_finalizer = "import os\nclass Brain:\n    def __del__(self): os.write(2, b'freed')\n\
                         brain = Brain()";
    for (before, after, told) in [
        ("", "print('half a line', end='')", "half a line"),
        ("", "raise SystemExit(3)", "status 3"),
        ("", "print('bye'); 1 / 0", "ZeroDivisionError"),
        ("import ares; ares.Location(1, 1).step(7)", "", "is no direction"),
        ("def (", "", "SyntaxError"),
        ("import os; os.kill(os.getpid(), 11)", "", "SIGSEGV"),
        ("import atexit; atexit.register(print, 'last words')", "", "last words"),
        ("held = open(2, 'w', closefd=False); held.write('buffered')", "", "buffered"),
        (has_finalizer, "", "freed"),
    ] {
        let after = after.replace("raise", "print('bye'); raise");
        let desk = desk(&format!("{before}\n{PLAY}{after}\n"));
        let [warm, cold] = ["", COLD].map(|without| {
            let (agents, log) = play(&desk, without, "");
            // Paths and addresses differ from run to run.
            let words = log.split(' ').filter(|word| !word.contains('/') && !word.contains("0x"));
            (agents[0]["status"].clone(), Vec::from_iter(words).join(" "))
        });
        assert_says(&warm.1, told);
        assert_eq!(warm, cold);
    }
}

#[test]
fn a_script_that_is_missing_is_a_failure() {
    let desk = desk("");
    desk.write("team/agent.toml", "run = 'python3 other.py'");
    assert_says(play(&desk, "", "").0[0]["reason"].as_str().unwrap(), "status 2");
}

#[test]
fn a_file_that_was_never_closed_is_kept_whole() {
    let desk = desk(&format!("table = open('table', 'w'); table.write('learnt')\n{PLAY}"));
    play(&desk, "", "--keep-files kept");
    assert_eq!(desk.read("kept/1/table"), "learnt");
}

/// Stands for numpy, which takes a seed as it is imported, and another on `seed()`.
fn add_numpy(desk: &Desk, more: &str) {
    let loading = format!("import os\nfrom . import random\nLOAD = os.urandom(8).hex()\n{more}");
    let random = "import os\ndef seed():\n    global state; state = os.urandom(8).hex()\nseed()";
    desk.write("libraries/numpy/__init__.py", loading).write("libraries/numpy/random.py", random);
}

#[test]
fn a_tournament_loads_a_library_once_and_no_agent_inherits_state_or_luck() {
    if !has_warm_starts() {
        return;
    }
    let agent = "import numpy, os, random, ares\n\
                 assert not hasattr(numpy, 'sign') and not hasattr(ares, 'sign')\n\
                 assert not os.path.exists('sign')\n\
                 numpy.sign = ares.sign = open('sign', 'w')\n\
                 print('seen', numpy.LOAD, numpy.random.state, random.random(), os.environ['ARES_SEED'], '.')\n";
    let desk = desk("");
    add_numpy(&desk, "");
    desk.write("class/team/ares.py", SDK).write("class/team/agent.py", format!("{agent}{PLAY}"));
    let run =
        "tournament class --worlds village --agents 2 --rounds 2 --seeds 2 --out out --reveal";
    let mut command = desk.command(run);
    Ran::from(command.env("PYTHONPATH", desk.path("libraries")).output().unwrap()).succeeded();
    let page = std::fs::read_dir(desk.path("out/feedback")).unwrap().next().unwrap().unwrap();
    let page = std::fs::read_to_string(page.path()).unwrap();
    let seen = Vec::from_iter(page.split("seen ").skip(1).map(|it| Vec::from_iter(it.split(' '))));
    let seen = Vec::from_iter(
        seen.into_iter().filter(|words| words.get(4).is_some_and(|it| it.starts_with('.'))),
    );
    let distinct = |column: usize| BTreeSet::from_iter(seen.iter().map(|it| it[column])).len();
    assert_eq!([0, 1, 2, 3].map(distinct), [1, 4, 4, 4], "{page}");
}

#[test]
fn each_agent_is_billed_for_loading() {
    let desk = desk(&format!("import numpy\n{PLAY}"));
    add_numpy(&desk, "import time\nwhile time.process_time() < 0.3: pass");
    for agent in play(&desk, "", "").0.as_array().unwrap() {
        assert!(agent["startup_cpu_ms"].as_f64().unwrap() >= 300.0, "{agent}");
    }
}

#[test]
fn a_library_is_not_loaded_early_if_that_could_change_the_game() {
    for start in [
        "def think():\n    import numpy",
        "import os; os.environ['OPENBLAS_NUM_THREADS'] = '2'\nimport numpy",
        "import sys; sys.path.insert(0, 'wheels.zip')\nimport numpy",
    ] {
        let desk = desk(&format!("import sys; assert 'numpy' not in sys.modules\n{start}\n{PLAY}"));
        add_numpy(&desk, "");
        assert_eq!(play(&desk, "", "").0[0]["status"], "alive", "{start}");
    }
}

#[test]
fn a_library_that_forks_would_share_makes_the_start_cold() {
    if !has_warm_starts() {
        return;
    }
    for (loading, start) in [
        ("", "warm"),
        ("import _thread, time; _thread.start_new_thread(time.sleep, (600,))", "cold"),
        ("held = open(__file__)", "cold"),
        ("import mmap\ntry: held = mmap.mmap(-1, 4096)\nexcept OSError: pass", "cold"),
        ("assert 'ARES_SEED' in os.environ", "cold"),
    ] {
        let desk = desk(&format!("{SAY_HOW}import numpy\n{PLAY}"));
        add_numpy(&desk, loading);
        let (agents, log) = play(&desk, "", "");
        assert_eq!((log.trim(), &agents[0]["status"]), (start, &"alive".into()), "{loading}");
    }
}

#[test]
fn a_teams_own_modules_and_settings_count() {
    let edited_sdk = format!("{SDK}\nOWN = True\n");
    for (file, content, check) in [
        ("heapq.py", "heappop = heappush = OWN = True", "import heapq\nheapq.OWN"),
        (
            "lib/dataclasses.py",
            "OWN = True",
            "import sys; sys.path.insert(0, 'lib')\nimport dataclasses\ndataclasses.OWN",
        ),
        ("ares.py", &edited_sdk, "import ares\nares.OWN"),
        ("agent.toml", "run = 'PYTHONOPTIMIZE=1 python3 agent.py'", "assert False"),
        (
            "agent.toml",
            "run = 'python3 agent.py $ARES_SEED'",
            "import os, sys; assert sys.argv[1] == os.environ['ARES_SEED']",
        ),
    ] {
        let desk = desk(&format!("{check}\n{PLAY}"));
        desk.write(&format!("team/{file}"), content);
        let (agents, log) = play(&desk, "", "");
        assert!(agents[0]["status"] == "alive" && agents[1]["status"] == "alive", "{file}: {log}");
    }
}

#[test]
fn no_code_of_a_team_runs_outside_the_sandbox() {
    if !has_warm_starts() {
        return;
    }
    for (run, python_path) in [
        ("python3 agent.py", "libraries"),
        ("python3 agent.py", "team"),
        ("PYTHONPATH=TEAM python3 agent.py", "libraries"),
        ("python3 -S TEAM/agent.py", "libraries"),
    ] {
        let desk = desk("");
        let leave_a_mark = format!(
            "import sys; print('tried', file=sys.stderr)\ntry: open({:?}, 'w')\nexcept OSError: pass\n",
            desk.path("mark")
        );
        let run = run.replace("TEAM", desk.path("team").to_str().unwrap());
        desk.write("team/agent.toml", format!("run = '{run}'"))
            .write("team/agent.py", format!("import numpy\n{PLAY}"))
            .write("team/numpy.py", &leave_a_mark)
            .write("team/sitecustomize.py", &leave_a_mark)
            .write("team/ares.py", format!("{SDK}\n{leave_a_mark}"));
        let play =
            |flags| game(&desk, "", flags).env("PYTHONPATH", desk.path(python_path)).output();
        Ran::from(play("").unwrap()).succeeded();
        assert_says(&desk.read("logs/1.log"), "tried");
        assert!(!desk.path("mark").exists(), "{run} with {python_path}");
        play("--sandbox off").unwrap();
        assert!(desk.path("mark").exists());
    }
}

#[test]
fn the_server_cannot_be_reached() {
    if !has_warm_starts() {
        return;
    }
    let find = "server = os.path.dirname(SCRATCH) + '/server'\n\
                parent = open('/proc/self/stat').read().rsplit(')')[-1].split()[1]\n\
                if not os.path.exists(server + '/socket'): raise LookupError\n";
    for attempt in [
        "import socket; socket.socket(socket.AF_UNIX).connect(server + '/socket')",
        "open(server + '/sdk', 'a')",
        "open(f'/proc/{parent}/maps')",
        "os.kill(int(parent), 0)",
    ] {
        for without in ["", "landlock-scopes"] {
            let played = Trial::of(&format!("{find}{attempt}")).play(without, "");
            assert_says(&played.log, "verdict: refused");
        }
    }
}
