//! Runs the binary on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

use super::Desk;

pub struct Sitting {
    child: Child,
    terminal: File,
    shown: Vec<u8>,
}

impl Sitting {
    pub fn start(desk: &Desk, arguments: &str) -> Self {
        Self::of(desk.command(arguments))
    }

    pub fn of(mut command: Command) -> Self {
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        command.env("LINES", "24").env("COLUMNS", "80");
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Self { child, terminal: pty.master.into(), shown: Vec::new() }
    }

    fn read_more(&mut self) -> bool {
        let mut chunk = [0; 4096];
        let length = self.terminal.read(&mut chunk).unwrap_or(0);
        self.shown.extend(&chunk[..length]);
        length > 0
    }

    fn has_shown(&self, sign: &str) -> bool {
        let shown = String::from_utf8_lossy(&self.shown);
        // Wine's console breaks long lines, and toggles the cursor between two writes.
        let joined = || shown.replace("\r\r\n", "").replace("\x1b[?25h\x1b[?25l", "");
        shown.contains(sign) || joined().contains(sign)
    }

    /// Types `keys` once `sign` has been on the screen.
    pub fn after(&mut self, sign: &str, keys: &str) -> &mut Self {
        while !self.has_shown(sign) {
            assert!(self.read_more(), "no {sign}: {}", String::from_utf8_lossy(&self.shown));
        }
        self.terminal.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    /// Reads to the end, and returns the exit status with all that was shown.
    pub fn leave(&mut self) -> (Option<i32>, String) {
        while self.read_more() {}
        (self.child.wait().unwrap().code(), String::from_utf8_lossy(&self.shown).into_owned())
    }

    /// Checks the exit status and that the terminal is given back, and returns all that was shown.
    #[track_caller]
    pub fn end(&mut self, code: i32) -> String {
        let (status, shown) = self.leave();
        assert_eq!(status, Some(code), "{shown}");
        let flags = tcgetattr(&self.terminal).unwrap().local_flags;
        assert!(flags.contains(LocalFlags::ICANON | LocalFlags::ECHO));
        shown
    }
}
