//! The floor: a 600-byte line to each of N processes and a short one back, with no game.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

pub const ECHO: &str = "echo-role";

/// Answers each chunk of input that ends a line, with no buffering in between.
pub fn echo() {
    let mut chunk = [0; 1 << 16];
    let (mut input, mut output) = ares_files::system::raw_streams().unwrap();
    while let Ok(length @ 1..) = input.read(&mut chunk) {
        if chunk[..length].ends_with(b"\n") && output.write_all(b"move n\n").is_err() {
            return;
        }
    }
}

/// Agent-turns a second.
pub fn rate(agents: usize, rounds: usize) -> f64 {
    let program = std::env::current_exe().unwrap();
    let start = |_| {
        Command::new(&program)
            .arg(ECHO)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let mut children: Vec<_> = (0..agents).map(start).collect();
    play(&mut children, 10);
    let began = Instant::now();
    play(&mut children, rounds);
    let seconds = began.elapsed().as_secs_f64();
    for child in &mut children {
        child.wait().unwrap();
    }
    (agents * rounds) as f64 / seconds
}

fn play(children: &mut [Child], rounds: usize) {
    let mut line = [b'x'; 600];
    line[599] = b'\n';
    for _ in 0..rounds {
        for child in children.iter_mut() {
            child.stdin.as_mut().unwrap().write_all(&line).unwrap();
        }
        for child in children.iter_mut() {
            child.stdout.as_mut().unwrap().read_exact(&mut [0; 7]).unwrap();
        }
    }
}
