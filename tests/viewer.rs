//! The viewer through the binary, on a pseudo-terminal.

mod common;

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use common::{Desk, assert_says};
use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

struct Session {
    child: Child,
    terminal: File,
    shown: Vec<u8>,
}

impl Session {
    fn start(desk: &Desk, arguments: &str) -> Self {
        let pty =
            openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let child = desk
            .command(arguments)
            .env("LINES", "24")
            .env("COLUMNS", "80")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        Self { child, terminal: pty.master.into(), shown: Vec::new() }
    }

    fn read_more(&mut self) -> bool {
        let mut chunk = [0; 4096];
        let length = self.terminal.read(&mut chunk).unwrap_or(0);
        self.shown.extend(&chunk[..length]);
        length > 0
    }

    fn after(&mut self, sign: &str, keys: &str) {
        while !String::from_utf8_lossy(&self.shown).contains(sign) {
            assert!(
                self.read_more(),
                "{sign} never came: {}",
                String::from_utf8_lossy(&self.shown)
            );
        }
        self.terminal.write_all(keys.as_bytes()).unwrap();
    }

    /// Checks that the terminal is given back, and returns what was printed after that.
    fn end(mut self) -> String {
        while self.read_more() {}
        self.child.wait().unwrap();
        assert!(
            tcgetattr(&self.terminal)
                .unwrap()
                .local_flags
                .contains(LocalFlags::ICANON | LocalFlags::ECHO)
        );
        let shown = String::from_utf8_lossy(&self.shown);
        assert_says(&shown, "\x1b[?1000l");
        shown.split_once("\x1b[?1049l").unwrap().1.to_owned()
    }
}

const GAME: &str = "run village --agents 2 --rounds 12";

#[test]
fn the_terminal_is_given_back_after_a_key_or_a_signal() {
    let desk = Desk::new();
    desk.json(&format!("{GAME} --replay game.ares"));
    for keys in ["q", "\x03", ""] {
        let mut session = Session::start(&desk, "view game.ares");
        session.after("quit", keys);
        if keys.is_empty() {
            kill(Pid::from_raw(session.child.id() as i32), Signal::SIGTERM).unwrap();
        }
        session.end();
    }
    desk.ares("view game.ares").refused(2, "--html");
    desk.ares("run --watch").refused(2, "needs a terminal");
}

#[test]
fn a_watched_game_is_the_same_game() {
    let desk = Desk::new();
    let mut session = Session::start(&desk, &format!("{GAME} --watch --hold"));
    session.after("starts", "g12\r");
    session.after("■", "q");
    assert_says(&session.end(), desk.json(GAME)["digest"].as_str().unwrap());
}

#[test]
fn agents_are_stopped_while_the_viewer_pauses() {
    let desk = Desk::new();
    desk.write("agent.sh", "echo CONNECT; echo $$ >pid\nwhile read -r line; do [ \"$line\" = ROUND_START ] && echo END_TURN; done");
    let game =
        "run village --team agent.sh --agents 1 --rounds 2 --sandbox off --set turn.idle_ms=100";
    let mut session = Session::start(&desk, &format!("{game} --watch --hold --replay game.ares"));
    session.after("starts", ".");
    session.after("command", "");
    std::thread::sleep(std::time::Duration::from_millis(300));
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", desk.read("pid").trim()])
        .output()
        .unwrap();
    session.after("", ".");
    session.after("■", "q");
    session.end();
    assert!(state.stdout.trim_ascii().starts_with(b"T"));
    assert_eq!(desk.json("verify game.ares")["depends_on_timing"], false);
}
