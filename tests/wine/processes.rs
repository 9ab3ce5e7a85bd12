//! An agent's processes are metered, paused, limited and ended as one.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::os::unix::ffi::OsStrExt;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{MARK, Wine, desk};
use crate::common::terminal::Sitting;
use crate::common::{Desk, assert_says};
use crate::game::stage::{LANE, PATIENCE, Running, first_agent, python_agent, reason, wait_until};

/// Under Wine, an agent that waits long for a core looks idle.
const GAME: &str = "lane.toml --agents 1 --team agent.py --set turn.idle_ms=60000";
const ENDLESS: &str = "--rounds 100000 --set game.stop_early=false --set turn.bank_ms=0 \
                       --set energy.upkeep=0 --set energy.action=0";

/// The agent and its child spin. Each keeps writing the CPU time that it has spun for to a file.
const SPINNERS: &str = r#"
import subprocess
def spin(name):
    began = time.process_time()
    with open(os.path.join(os.environ["ARES_TEST_DESK"], name), "w") as file:
        while True:
            print(1000 * (time.process_time() - began), file=file, flush=True)
            think(5)
if sys.argv[1:]:
    say("ready")
    input()
    spin("child")
child = subprocess.Popen([sys.executable, __file__, "child"], stdin=-1, stdout=-1, bufsize=0)
child.stdout.readline()
for _ in turns():
    child.stdin.write(b"go\n")
    spin("parent")
"#;

fn with_agent(code: &str) -> Desk {
    let desk = desk();
    desk.write("lane.toml", LANE).write("agent.py", python_agent(code));
    desk
}

fn spun_ms(desk: &Desk, who: &str) -> f64 {
    let text = fs::read_to_string(desk.path(who)).unwrap_or_default();
    text.lines().filter_map(|line| line.trim().parse().ok()).fold(0.0, f64::max)
}

/// Wine's programs are processes of Linux too. These are the command lines of the desk's own.
fn processes(desk: &Desk) -> Vec<String> {
    let mark = [MARK.as_bytes(), b"=", desk.root().as_os_str().as_bytes()].concat();
    let own = fs::read_dir("/proc").unwrap().flatten().filter(|process| {
        let variables = fs::read(process.path().join("environ")).unwrap_or_default();
        variables.split(|&byte| byte == 0).any(|variable| variable == mark)
    });
    own.filter_map(|process| fs::read_to_string(process.path().join("cmdline")).ok()).collect()
}

fn number(game: &Value, key: &str) -> f64 {
    first_agent(game)[key].as_f64().unwrap()
}

#[test]
#[ignore = "needs Wine"]
fn a_spinning_agent_and_its_spinning_child_share_one_budget() {
    let desk = with_agent(SPINNERS);
    let game = desk.windows_game(&format!("{GAME} --rounds 30 --set turn.bank_ms=0"));
    assert_eq!(number(&game, "overruns"), 30.0, "{game:#}");
    let (parent, child) = (spun_ms(&desk, "parent"), spun_ms(&desk, "child"));
    assert!(parent > 300.0 && child > 300.0, "{parent} and {child}");
    // By their own clocks, and by the meter. Either would be near 6,000 if the child went free.
    for used in [parent + child, number(&game, "cpu_ms")] {
        assert!((2400.0..4000.0).contains(&used), "{used} of 3000 ms: {game:#}");
    }
    wait_until("no process is left", || processes(&desk).is_empty());
}

#[test]
#[ignore = "needs Wine"]
fn ticks_never_cut_off_an_agent_within_its_budget() {
    // Work of about 2 ms, which is far less than a tick.
    let desk = with_agent(
        "began = time.process_time()\n\
         for _ in range(20000): hashlib.sha256(BLOCK)\n\
         blocks = int(20000 * 0.002 / (time.process_time() - began))\n\
         for _ in turns():\n    \
             for _ in range(blocks): hashlib.sha256(BLOCK)\n    \
             say('END_TURN')",
    );
    let rules = "--set turn.cpu_ms=5 --set turn.bank_ms=0 --set energy.upkeep=0";
    let game = desk.windows_game(&format!("{GAME} --rounds 100 {rules}"));
    assert!(number(&game, "max_turn_cpu_ms") > 5.0, "no tick was billed: {game:#}");
    assert_eq!((&game["rounds"], &game["depends_on_timing"]), (&json!(100), &json!(false)));
}

#[test]
#[ignore = "needs Wine"]
fn killing_the_program_leaves_no_process() {
    let desk = with_agent(SPINNERS);
    let mut game = Running::start(&mut desk.windows_command(&format!("run {GAME} {ENDLESS}")));
    wait_until("both spin", || spun_ms(&desk, "parent").min(spun_ms(&desk, "child")) > 100.0);
    let living = processes(&desk);
    assert_eq!(living.iter().filter(|it| it.contains("agent.py")).count(), 3, "{living:?}");
    assert_eq!(game.0.try_wait().unwrap(), None);
    game.0.kill().unwrap();
    wait_until("no process is left", || processes(&desk).is_empty());
}

#[test]
#[ignore = "needs Wine"]
fn ctrl_c_ends_the_game_and_keeps_its_replay() {
    let desk = with_agent(SPINNERS);
    let mut sitting =
        Sitting::of(desk.windows_command(&format!("run {GAME} {ENDLESS} --replay game.ares")));
    wait_until("the child spins", || spun_ms(&desk, "child") > 300.0);
    // Wine turns this into the event of Ctrl-C.
    sitting.signal(Signal::SIGINT);
    let (status, shown) = sitting.leave();
    assert_eq!(status, Some(1), "{shown}");
    assert!(number(&desk.json("verify game.ares"), "cpu_ms") > 0.0);
    wait_until("no process is left", || processes(&desk).is_empty());
}

#[test]
#[ignore = "needs Wine"]
fn an_agent_that_goes_quiet_ends_its_turn_and_one_that_sleeps_stalls() {
    let desk = with_agent("for _ in turns():\n    think(30)\n    say('MOVE ( EAST )')");
    let game = desk.windows_game(&format!("{GAME} --rounds 3"));
    assert_eq!(game["digest"], desk.json(&format!("run {GAME} --rounds 3"))["digest"]);
    assert_eq!(game["depends_on_timing"], false, "{game:#}");

    let desk = with_agent("for _ in turns():\n    time.sleep(1000)");
    let game = desk.windows_game("lane.toml --agents 1 --team agent.py --rounds 1");
    assert_eq!(number(&game, "stalls"), 1.0, "{game:#}");
}

#[test]
#[ignore = "needs Wine"]
fn an_agent_fails_with_the_limit_that_it_passed_or_the_way_that_it_ended() {
    let sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(1000)'])";
    for (turn, cause) in [
        ("held = b'x' * (300 << 20); think(1000)", "more than the limit of 200 MiB of memory"),
        ("open('big', 'wb').write(bytes(70 << 20)); think(1000)", "filled its scratch folder"),
        ("import ctypes; ctypes.windll.kernel32.ExitProcess(-1073741819)", "an access violation"),
        // Its child holds its output open.
        (&format!("import subprocess; {sleeper}; os._exit(7)"), "exited with status 7"),
    ] {
        let desk = with_agent(&format!("for _ in turns():\n    {turn}"));
        let game = desk.windows_game(&format!("{GAME} --rounds 3 --set turn.memory_mb=200"));
        assert_says(reason(&game), cause);
        wait_until("no process is left", || processes(&desk).is_empty());
    }
}

#[test]
#[ignore = "needs Wine"]
fn an_agent_has_a_private_copy_of_its_team_whose_files_can_be_kept() {
    let desk = with_agent(
        "os.mkdir('learnt')\n\
         open('learnt/table', 'x').write(os.getcwd())\n\
         for _ in turns(): say('END_TURN')",
    );
    let game =
        desk.windows_game("lane.toml --agents 2 --rounds 2 --team agent.py --keep-files kept");
    assert_eq!(first_agent(&game)["files"], json!(["learnt/table"]), "{game:#}");
    let [first, second] = [1, 2].map(|id| desk.read(&format!("kept/{id}/learnt/table")));
    assert!(first != second && first.starts_with("C:\\"), "{first} and {second}");
    let prefix = std::env::var("WINEPREFIX").unwrap();
    let folder = first.replacen("C:", &format!("{prefix}/drive_c"), 1).replace('\\', "/");
    let mut game_folder_and_above = std::path::Path::new(&folder).ancestors().skip(2);
    assert!(!game_folder_and_above.next().unwrap().exists(), "{folder}");
    assert!(game_folder_and_above.next().unwrap().exists(), "{folder}");
}

#[test]
#[ignore = "needs Wine"]
fn an_agent_can_connect_by_itself() {
    let desk = with_agent("for _ in turns(): say('MOVE ( EAST )', 'END_TURN')");
    let listening = "run lane.toml --agents 1 --rounds 2 --listen 0 --wall-ms 0 --json \
                     --set turn.idle_ms=60000";
    let mut game = Running::start(&mut desk.windows_command(listening));
    assert_says(&game.stderr_line(), "rules: ");
    let address = game.stderr_line().strip_prefix("listening on ").unwrap().to_owned();
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.write_all(b"CONNECT\n").unwrap();
    for line in BufReader::new(socket.try_clone().unwrap()).lines().map_while(Result::ok) {
        if line == "ROUND_START" {
            socket.write_all(b"MOVE ( EAST )\nEND_TURN\n").unwrap();
        }
    }
    let on_pipes = desk.windows_game(&format!("{GAME} --rounds 2"));
    assert_eq!(game.finish().json()["digest"], on_pipes["digest"]);
}

#[test]
#[ignore = "needs Wine"]
fn agents_for_the_2014_server_find_their_port() {
    let desk = with_agent(
        r#"
import socket, struct
wire = socket.create_connection(("127.0.0.1", 6001))
reader = wire.makefile("rb")
def send(text):
    wire.sendall(struct.pack("<I", len(text) + 1) + text.encode() + b"\0")
send("CONNECT ( test )")
while head := reader.read(4):
    if reader.read(struct.unpack("<I", head)[0]) == b"ROUND_START\0":
        send("MOVE ( EAST )")
        send("END_TURN")
"#,
    );
    let game =
        "lane.toml --team agent.py --agents 2 --rounds 2 --rules ares-2014 --dialect ares-2014";
    let on_windows = desk.windows_game(game);
    assert_eq!(first_agent(&on_windows)["status"], "alive", "{on_windows:#}");
    assert_eq!(on_windows["digest"], desk.json(&format!("run {game}"))["digest"]);
}
