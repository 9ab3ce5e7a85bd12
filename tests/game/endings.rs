//! However a game ends, no process is left.

use std::fs;
use std::os::unix::process::CommandExt;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use super::stage::{RUN, Running, desk, shell_agent, wait_until};
use crate::common::{ARES, Desk, Ran, assert_says};

fn descendants(pid: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = lists.split_whitespace().map(|id| Pid::from_raw(id.parse().unwrap()));
    children.flat_map(|child| [child].into_iter().chain(descendants(child))).collect()
}

fn state(pid: Pid) -> Option<char> {
    fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit(") ").next()?.chars().next()
}

fn is_gone(pid: Pid) -> bool {
    state(pid).is_none_or(|state| state == 'Z')
}

fn runs(pid: Pid, words: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/cmdline"))
        .is_ok_and(|line| line.replace('\0', " ").contains(words))
}

/// A game that waits in round 4, with a child, a detached child and a stopped agent.
struct Held {
    desk: Desk,
    game: Running,
    kernel: Pid,
    processes: Vec<Pid>,
}

fn hold(sandbox: &str, without: &str) -> Held {
    let desk = desk();
    let turn = "[ $turn = 4 ] && { trap '' TERM HUP INT; (setsid sleep 601 &); sleep 602; }
                echo END_TURN";
    desk.write("parent.sh", shell_agent(turn)).write("temp/.keep", "");
    desk.write("spinner.sh", shell_agent("[ $turn = 4 ] && while :; do :; done; echo END_TURN"));
    let mut command = desk.command(&format!(
        "{RUN} --team parent.sh --team spinner.sh --replay game.ares --json --sandbox {sandbox} \
         --set turn.idle_ms=600000 --set turn.bank_ms=0"
    ));
    command.env("ARES_WITHOUT", without).env("TMPDIR", desk.path("temp")).process_group(0);
    let game = Running::start(&mut command);
    let kernel = Pid::from_raw(game.0.id() as i32);
    let mut processes = Vec::new();
    wait_until("the game is held", || {
        processes = descendants(kernel);
        let has = |words| processes.iter().any(|&pid| runs(pid, words));
        has("sleep 601") && has("sleep 602") && processes.iter().any(|&pid| state(pid) == Some('T'))
    });
    Held { desk, game, kernel, processes }
}

#[test]
fn ctrl_c_leaves_a_readable_replay_and_no_process() {
    let Held { desk, game, kernel, processes } = hold("auto", "");
    killpg(kernel, Signal::SIGINT).unwrap();
    game.finish().refused(1, "interrupted after round 3");
    assert!(processes.into_iter().all(is_gone));
    let verified = desk.json("verify game.ares");
    assert_eq!(verified["rounds"], 3);
    assert_eq!(verified["ending"], "interrupted");
}

#[test]
fn killing_the_kernel_leaves_no_process_and_no_scratch_folder() {
    for (sandbox, without) in [("auto", ""), ("auto", "namespaces,landlock-scopes"), ("off", "")] {
        let Held { desk, game, kernel, processes } = hold(sandbox, without);
        kill(kernel, Signal::SIGKILL).unwrap();
        assert_eq!(game.finish().code, None);
        wait_until("all have ended", || processes.iter().all(|&pid| is_gone(pid)));
        let verified = desk.ares("verify game.ares");
        assert_eq!(verified.code, Some(1));
        assert_says(&verified.stderr, "it proves only the standing after round 3");
        assert_eq!(fs::read_dir(desk.path("temp")).unwrap().count(), 1, "{sandbox} {without}");
    }
}

#[test]
fn killing_the_wid_gives_an_error_and_no_score() {
    let Held { desk: _desk, game, processes, .. } = hold("auto", "");
    let wid = processes.iter().find(|&&pid| runs(pid, "internal wid")).unwrap();
    kill(*wid, Signal::SIGKILL).unwrap();
    let ran = game.finish();
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), ""));
    assert_says(&ran.stderr, "the WID process ended");
    assert!(processes.into_iter().all(is_gone));
}

#[test]
fn replacing_the_program_does_not_end_its_game() {
    for without in ["", "namespaces,landlock-scopes"] {
        let desk = desk();
        // The rules come through a pipe, which holds the program back until its file is replaced.
        let script = format!(
            "cp \"$0\" ares; mkfifo rules.toml
             ./ares {RUN} --rules rules.toml --team builtin:greedy --team digger --json &
             {{ rm ares; echo newer > ares; echo 'game.rounds = 3'; }} > rules.toml; wait $!"
        );
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &script, ARES]).current_dir(desk.root()).env("ARES_WITHOUT", without);
        let game = Ran::from(command.output().unwrap()).json();
        for team in [0, 1] {
            assert_eq!(game["teams"][team]["agents"][0]["status"], "alive", "{game:#}");
        }
    }
}
