//! What an agent may do: change its private copy of the team's folder, and compute in a pool.

use std::os::unix::fs::symlink;

use super::trial::{MACHINES, Trial};
use crate::common::{Desk, Ran, assert_says, has_sandbox};

#[test]
fn it_writes_anywhere_in_its_copy_and_the_original_stays() {
    if !has_sandbox() {
        return;
    }
    let trial = Trial::of(
        "for name in ['bot.log', 'data/old.log', 'latest']: assert open(name).read() == 'old'\n\
         for name in ['bot.log', 'data/new.log', 'latest']: open(name, 'w').write('new')\n\
         assert open('data/old.log').read() == 'new'\n\
         open(os.path.join(os.path.dirname(os.path.realpath(__file__)), 'table'), 'w')\n\
         os.rename('bot.log', 'bot.log.1'); os.remove('data/old.log')",
    );
    trial.desk.write("suspect/bot.log", "old").write("suspect/data/old.log", "old");
    symlink(trial.desk.path("suspect/data/old.log"), trial.desk.path("suspect/latest")).unwrap();
    for without in MACHINES {
        trial.play(without, "--agents 2").succeeded();
        assert_eq!(
            trial.desk.read("suspect/bot.log") + &trial.desk.read("suspect/latest"),
            "oldold"
        );
        assert!(!trial.desk.path("suspect/table").exists());
    }
}

#[test]
fn large_files_of_the_team_leave_its_room_free() {
    let trial = Trial::of("open('weights', 'ab').write(bytes(60 << 20)); be_seen()");
    trial.desk.write("suspect/weights", vec![0; 20 << 20]);
    for without in MACHINES {
        trial.play(without, "").succeeded();
    }
}

const POOL: &str = "
import multiprocessing, sys, time
def work(_):
    until = time.process_time() + 0.1
    while time.process_time() < until: pass
    return 1
if __name__ == '__main__':
    print('CONNECT', flush=True)
    for line in sys.stdin:
        if line == 'ROUND_START\\n':
            with multiprocessing.get_context(sys.argv[1]).Pool() as pool:
                assert sum(pool.map(work, range(4))) == 4
            print('END_TURN', flush=True)
";

#[test]
fn a_pool_works_and_is_billed_or_else_the_error_says_why() {
    if !has_sandbox() {
        return;
    }
    let desk = Desk::new();
    desk.write("team/agent.py", POOL);
    let features = desk.ares("internal probe").json();
    let has = |feature: &str| features[feature] == true;
    for (method, without, works) in [
        ("fork", "", has("namespaces")),
        ("spawn", "", has("namespaces")),
        ("forkserver", "", has("namespaces") && has("landlock_sockets")),
        ("forkserver", "landlock-sockets", false),
        ("fork", "namespaces", false),
    ] {
        desk.write("team/agent.toml", format!("run = 'python3 agent.py {method}'"));
        let mut run =
            desk.command("run --team team --agents 1 --rounds 1 --set turn.cpu_ms=60000 --json");
        let game = Ran::from(run.env("ARES_WITHOUT", without).output().unwrap()).json();
        let agent = &game["teams"][0]["agents"][0];
        if works {
            assert_eq!(agent["status"], "alive", "{method}: {agent}");
            assert!(agent["cpu_ms"].as_f64().unwrap() >= 390.0, "{method}: {agent}");
        } else {
            assert_says(agent["reason"].as_str().unwrap(), "this part of multiprocessing is off");
        }
    }
}

#[test]
fn its_limits_and_locale_are_not_those_of_the_graders_shell() {
    let desk = Desk::new();
    desk.write(
        "team/agent.sh",
        "{ ulimit -s; ulimit -n; ulimit -t; umask; echo $LC_ALL$LANG $TZ; } >&2",
    );
    let script = "ulimit -Ss 1000; ulimit -Sn 300; ulimit -St 900; umask 077; \
                  LC_ALL=C TZ=Asia/Tokyo exec \"$0\" run --team team --agents 1 --json";
    let mut shell = std::process::Command::new("sh");
    let ran = shell.args(["-c", script, crate::common::ARES]).current_dir(desk.root()).output();
    let game = Ran::from(ran.unwrap()).json();
    assert_says(
        game["teams"][0]["agents"][0]["reason"].as_str().unwrap(),
        "| 8192\n| 1024\n| unlimited\n| 0022\n| C.UTF-8 UTC",
    );
}
