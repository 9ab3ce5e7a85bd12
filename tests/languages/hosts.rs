//! Grading machines that are older than a student's computer.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::language::Language;
use crate::common::needs::has_toolchain;
use crate::common::{ARES, Desk, Ran, SEARCH_PATH, assert_says, has_sandbox};

/// Runs its arguments under a Landlock rule that allows all that version 1 knows of. Such a rule
/// still keeps every file from being moved to another folder.
const LANDLOCK_1: &str = "
import ctypes, os, struct, sys
libc, rights = ctypes.CDLL(None), 2 ** 13 - 1
rules = libc.syscall(444, struct.pack('=Q', rights), 8, 0)
assert libc.syscall(445, rules, 1, struct.pack('=Qi', rights, os.open('/', os.O_PATH)), 0) == 0
assert libc.prctl(38, 1, 0, 0, 0) == 0 and libc.syscall(446, rules, 0) == 0
os.execv(sys.argv[1], sys.argv[1:])";

fn mock(desk: &Desk, program: &str, script: &str) {
    let path = format!("bin/{program}");
    desk.write(&path, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(desk.path(&path), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn the_rust_starter_builds_under_landlock_1_with_a_newer_lock_file() {
    let desk = Desk::new();
    if !has_toolchain("rust", "cargo --version") {
        return;
    }
    desk.ares("new team --lang rust").succeeded();
    Language::named("rust").turn_optimising_off(&desk.path("team"));
    desk.write(
        "team/Cargo.lock",
        "version = 99\n\n[[package]]\nname = \"agent\"\nversion = \"0.1.0\"\n",
    );
    let mut command = desk.program(ARES);
    if cfg!(target_os = "linux") && has_sandbox() {
        command = desk.program("python3");
        command.args(["-c", LANDLOCK_1, ARES]);
    }
    command.args("run --team team --agents 1 --rounds 1 --json".split(' '));
    let game = Ran::from(command.output().unwrap()).json();
    assert_eq!(game["teams"][0]["agents"][0]["status"], "alive", "{game}");
}

#[test]
fn java_8_may_read_its_runtime_folder() {
    let desk = Desk::new();
    mock(&desk, "java", r#"exec sh "${0%/*}/../jre/lib/runtime""#);
    desk.write("jre/lib/runtime", super::class::SHELL).write("team/agent.jar", "");
    let path = format!("{}:{}", desk.path("bin").display(), *SEARCH_PATH);
    let mut run = desk.command("run --team team --agents 1 --rounds 1 --json");
    let game = Ran::from(run.env("PATH", path).output().unwrap()).json();
    assert_eq!(game["teams"][0]["agents"][0]["status"], "alive", "{game}");
}

#[test]
fn doctor_names_each_language_whose_starter_cannot_play() {
    let desk = Desk::new();
    for program in ["java", "javac"] {
        mock(&desk, program, "echo 'openjdk version \"11.0.25\"' >&2");
    }
    mock(&desk, "node", "[ $1 = agent.mjs ] && exit 3; echo v20.0.0");
    mock(&desk, "cc", "echo 'error: no headers'; exit 1");
    for program in ["rustc", "cargo"] {
        mock(&desk, program, "echo rustc 1.63.0");
    }
    let path = format!("{}:{}", desk.path("bin").display(), *SEARCH_PATH);
    let said = Ran::from(desk.command("doctor").env("PATH", path).output().unwrap()).succeeded();
    for finding in [
        "python           played",
        "has Java 11, which is too old; install Java 17 or later",
        "has Rust 1.63, which is too old; install Rust 1.75 or later",
        "error: no headers",
        "js               its agent exited with status 3",
    ] {
        assert_says(&said.stdout, finding);
    }
    assert!(!said.stdout.contains("fit for grading"), "{}", said.stdout);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn gradescopes_setup_installs_and_checks_all_five_languages() {
    let desk = Desk::new();
    desk.write("class/red/agent.sh", super::class::SHELL);
    desk.ares("tournament class --worlds village --seeds 1 --agents 1 --rounds 1 --out out")
        .succeeded();
    desk.ares("grades out --gradescope grader.zip --minutes 41").refused(2, "40");
    desk.ares("grades out --gradescope grader.zip").succeeded();

    // What Ubuntu 22.04 has, or gets from its default packages.
    let versions = [
        ("python3", "Python 3.10.12"),
        ("java", "openjdk version \"11.0.25\" 2024-10-15"),
        ("javac", "javac 11.0.25"),
        ("node", "v12.22.9"),
    ];
    for (program, version) in versions {
        desk.write(&format!("has/{program}"), version);
    }
    for program in ["python3", "java", "javac", "node", "cc", "c++", "make", "rustc", "cargo"] {
        mock(&desk, program, &format!("cat \"$DESK/has/{program}\""));
    }
    let packages = r#"cd "$DESK/has"; for package; do case $package in
        openjdk-17-jdk-headless) echo 'openjdk version "17.0.13"' | tee java javac;;
        build-essential) echo 'cc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0' | tee cc c++ make;;
        rustc | cargo) echo "$package 1.75.0" > $package;;
        esac; done"#;
    mock(&desk, "apt-get", packages);
    mock(&desk, "curl", r#"[ -n "$ONLINE" ] && echo "$*" | grep -o 'v[0-9][0-9.]*' | head -n 1"#);
    mock(&desk, "tar", r#"read -r version && echo "$version" > "$DESK/has/node""#);
    desk.sh("python3 -m zipfile -e grader.zip source");
    let set_up = |online: &str| {
        let mut shell = desk.shell("PATH=$DESK/bin:$PATH bash source/setup.sh");
        Ran::from(shell.env("DESK", desk.root()).env("ONLINE", online).output().unwrap())
    };
    set_up("").refused(1, "need node, version 18 or later, and this image has 12.22.9");
    set_up("yes").succeeded();
    assert_says(&desk.read("has/javac"), "17");
    assert_says(&desk.read("has/cargo"), "1.75");
}

/// Gradescope runs as root, in a container on a Linux that has no Landlock.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_default_autograder_marks_each_starter_on_an_old_linux() {
    let desk = Desk::new();
    let languages = Language::installed();
    desk.ares("new class/sample").succeeded();
    desk.ares(
        "tournament class --worlds village --seeds 1 --agents 2 --rounds 40 --sandbox require --out out",
    )
    .succeeded();
    desk.ares("grades out --gradescope grader.zip").succeeded();
    let mark = desk.json("grades out")["teams"][0]["mark"].take();
    let unpack =
        "python3 -m zipfile -e grader.zip autograder/source; chmod +x autograder/source/ares
        cp autograder/source/run_autograder autograder";
    let shell = |script: &str| {
        let mut shell = desk.shell(script);
        Ran::from(shell.env("ARES_WITHOUT", "landlock,namespaces,perf,cgroup").output().unwrap())
            .succeeded();
    };
    shell(unpack);
    for language @ Language { name, .. } in languages {
        desk.ares(&format!("new {name} --lang {name}")).succeeded();
        language.turn_optimising_off(&desk.path(name));
        shell(&format!(
            "rm -rf autograder/submission; mv {name} autograder/submission; sh autograder/run_autograder"
        ));
        let result: serde_json::Value =
            serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap();
        if crate::common::needs::has_root() {
            assert!(result["score"] == mark && mark != 0.0, "{name}: {result}");
        } else {
            assert_says(result["output"].as_str().unwrap(), "NOT YOUR MARK");
        }
    }
}
