//! What the SDKs make of wrong arguments, of a wish for a keyboard, and of an import outside a game.

use std::fs;
use std::process::Command;

use super::language::Language;
use super::play::play_with_failures;
use crate::common::{Desk, Ran, SEARCH_PATH, assert_says, repo};

fn installed(names: &[&str]) -> impl Iterator<Item = &'static Language> {
    Language::installed().into_iter().filter(|language| names.contains(&language.name))
}

/// Where the program `mistakes` has `words`, counted from 1.
fn line_of(language: &Language, words: &str) -> usize {
    let extension = language.starter.rsplit('.').next().unwrap();
    let file = repo(&format!("tests/languages/agents/{}/mistakes.{extension}", language.name));
    fs::read_to_string(file).unwrap().lines().position(|line| line.contains(words)).unwrap() + 1
}

#[test]
fn a_wrong_argument_does_what_was_meant_or_is_named_at_its_line() {
    for language in installed(&["python", "js", "java"]) {
        let desk = Desk::new();
        language.deploy("mistakes", &desk, "team");
        play_with_failures(&desk, "village --agents 1 --rounds 9 --logs logs");
        let log = desk.read("logs/1.log");
        assert_says(&log, "mistakes done");
        // Only the kernel can refuse the last mistake, which it does after the turn.
        assert_says(&log, "unknown action `refill`");
        let line = line_of(language, "game.refill()");
        match language.name {
            "js" => assert_says(&log, &format!("mistakes.mjs:{line}:")),
            "java" => assert_says(&log, &format!("Agent.java:{line})")),
            _ => {
                assert_says(&log, &format!("mistakes.py\", line {line},"));
                for (what, call) in
                    [("input()", "input("), ("breakpoint()", "breakpoint()"), ("pdb", "set_trace")]
                {
                    let line = line_of(language, call);
                    assert_says(&log, &format!("{what} at mistakes.py, line {line} was skipped"));
                }
            }
        }
    }
}

#[test]
fn a_null_in_c_is_named() {
    let names = "payload,list of ids,name,is_goal,path,report,key,text,color,turn,kind";
    for language in installed(&["c"]) {
        let desk = Desk::new();
        language.deploy("mistakes", &desk, "team");
        play_with_failures(&desk, "village --agents 11 --rounds 2 --logs logs");
        for (id, name) in (1..).zip(names.split(',')) {
            let log = desk.read(&format!("logs/{id}.log"));
            assert_says(&log, &format!("the {name} that you gave is NULL"));
        }
    }
}

#[test]
fn an_import_outside_a_game_leaves_stdin_and_stdout_alone() {
    for language in installed(&["python", "js"]) {
        let desk = Desk::new();
        language.deploy("starter", &desk, "team");
        let script = match language.name {
            "python" => "python3 -c 'import ares; print(input())'",
            _ => "node -e 'import(\"./ares.mjs\").then(() => process.stdin.pipe(process.stdout))'",
        };
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("echo typed | {script}")]).env("PATH", &*SEARCH_PATH);
        let ran = Ran::from(shell.current_dir(desk.path("team")).output().unwrap());
        assert_eq!(ran.succeeded().stdout, "typed\n");
    }
}
