//! An ordinary command line means to ARES, which runs it on Windows, what it means to `sh`.

use std::process::Command;

use crate::common::{Desk, Ran, assert_says};

/// What a line prints, how it ends and which files it leaves: under `sh`, and under ARES.
fn both_ways(line: &str) -> [(String, bool, String); 2] {
    [true, false].map(|by_shell| {
        let desk = Desk::new();
        for file in ["a.c", "B.c", "é b.c", ".hid.c", "a.h", "src/x.c", "src/y/z.c", "src2/x.c"] {
            desk.write(file, file);
        }
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]).current_dir(desk.root());
        let mut command =
            if by_shell { shell } else { desk.command_of(["internal", "line", "--", line]) };
        command.envs([("LC_ALL", "C"), ("TWO", " a  b "), ("STAR", "*.h"), ("NONE", "")]);
        let ran = Ran::from(command.output().unwrap());
        let mut list = Command::new("/bin/sh");
        list.args(["-c", "(find . -type d; grep -r '' .) | sort"]).current_dir(desk.root());
        (ran.stdout, ran.code == Some(0), Ran::from(list.output().unwrap()).stdout)
    })
}

#[test]
fn steps_and_own_commands_do_what_they_do_in_sh() {
    for line in [
        "echo one && false && echo two || echo three; echo four\n\necho five # six",
        "nolang || ls *.c */*.c src/?/* none* '*.h' 2>/dev/null",
        "A=1 printenv A; printenv A || echo unset",
        "A=1; printenv A; echo $A; export A; printenv A",
        "export A=\"$TWO\" B=2 && env C=3 printenv A B C",
        "TWO=3; printenv TWO",
        "A=1 B=${A}2 printenv B; A=5 echo $A.",
        "cd src && ls *.c && cd y && cat ../../a.h && cd none && echo no",
        "exec cat a.c; echo no",
        "cat a.c >out && cat none 2>>out; cat none >all 2>&1; echo a >&2 2>late",
        "mkdir -p out/a out/a && mkdir b && mkdir b",
        "rm -rf src none && rm *.h && rm src2",
        "cp a.c a.h src2 && cp a.c d.c && cp -r src new && cp -R src/y/ src2 && cp src old",
        "cat \\\n  a.c &&\n  cat a.h",
        "",
    ] {
        let [by_shell, by_ares] = both_ways(line);
        assert_eq!(by_ares, by_shell, "{line}");
    }
}

#[test]
fn random_words_give_the_arguments_that_sh_gives() {
    let pieces = [
        " ",
        " ",
        "a",
        ".c",
        "*",
        "?.",
        "src/",
        "é",
        "=",
        "''",
        "'$TWO \"'",
        "\"* '\"",
        "\\ ",
        "\\*",
        "\"\\$\\a\"",
        "${TWO}",
        "\"$TWO\"",
        "${STAR}",
        "\"${STAR}\"",
        "${NONE}",
        "\"$NONE\"",
    ];
    let mut seed = 1_u64;
    let mut piece = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        pieces[(seed >> 33) as usize % pieces.len()]
    };
    let words = (0..1500).map(|_| [" ", piece(), piece(), piece()].concat());
    let line = format!("env printf '<%s>\\n' {}", String::from_iter(words));
    let [by_shell, by_ares] = both_ways(&line);
    assert_says(&by_shell.0, "<é b.c>");
    assert_eq!(Vec::from_iter(by_ares.0.lines()), Vec::from_iter(by_shell.0.lines()));
}

#[test]
fn a_line_that_needs_sh_is_refused_before_any_step_runs() {
    let desk = Desk::new();
    desk.ares("internal line 'mkdir made && ls | wc'")
        .refused(127, "needs `sh` because of its `|`");
    assert!(!desk.path("made").exists());
}
