//! The terminal is given back even by a screen that panics.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::Read;
use std::process::Command;
use std::sync::atomic::AtomicBool;

use ares_viewer::terminal::{self, Screen};
use nix::pty::{Winsize, openpty};
use nix::sys::termios::{LocalFlags, tcgetattr};
use ratatui::Frame;
use ratatui::crossterm::event::Event;

/// Set for the copy of this test that runs on the pseudo-terminal.
const IS_COPY: &str = "RUNS_THE_FAULTY_SCREEN";
const FAULT: &str = "the screen is faulty";

struct Faulty;

impl Screen for Faulty {
    fn draw(&mut self, _: &mut Frame<'_>) {
        panic!("{FAULT}")
    }

    fn handle(&mut self, _: &Event) {}

    fn is_done(&self) -> bool {
        false
    }
}

#[test]
fn a_panic_gives_the_terminal_back_before_it_is_reported() {
    if std::env::var_os(IS_COPY).is_some() {
        return terminal::run(&mut Faulty, &AtomicBool::new(false)).unwrap();
    }
    let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    let pty = openpty(&size, None).unwrap();
    let end = || pty.slave.try_clone().unwrap();
    let mut copy = Command::new(std::env::current_exe().unwrap())
        .args(["--nocapture", "--exact", std::thread::current().name().unwrap()])
        .env(IS_COPY, "1")
        .stdin(end())
        .stdout(end())
        .stderr(end())
        .spawn()
        .unwrap();
    drop(pty.slave);
    let (mut terminal, mut shown) = (File::from(pty.master), Vec::new());
    // Linux ends a pseudo-terminal's output with an error.
    let _ = terminal.read_to_end(&mut shown);
    assert!(!copy.wait().unwrap().success());

    let shown = String::from_utf8_lossy(&shown);
    let (before, _) = shown.split_once(FAULT).expect(&shown);
    for (mode, taken, given_back) in [
        ("the second screen", "\x1b[?1049h", "\x1b[?1049l"),
        ("the mouse", "\x1b[?1000h", "\x1b[?1000l"),
    ] {
        assert!(before.split_once(taken).expect(mode).1.contains(given_back), "{mode}");
    }
    assert!(before.contains("\x1b[?25h"), "the cursor");
    let flags = tcgetattr(&terminal).unwrap().local_flags;
    assert!(flags.contains(LocalFlags::ICANON | LocalFlags::ECHO));
}
