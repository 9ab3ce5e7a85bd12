//! A submission chooses its own links, build and command. None of them may widen its sandbox.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::trial::{MACHINES, OFF, Trial};
use crate::common::has_sandbox;

fn reading_the_marks() -> Trial {
    let trial = Trial::of("");
    let attempt = format!("open({:?}).read()", trial.desk.path("private/marks.txt"));
    trial.desk.write("suspect/attempt.py", attempt);
    trial
}

fn make_runnable(trial: &Trial, file: &str) {
    fs::set_permissions(trial.desk.path(file), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_link_among_its_files_grants_nothing() {
    let trial = Trial::of("open('data/marks.txt').read()");
    symlink("../private", trial.desk.path("suspect/data")).unwrap();
    trial.is_refused();
}

#[test]
fn a_folder_that_poses_as_an_installation_grants_nothing() {
    let trial = reading_the_marks();
    trial.desk.write("suspect/agent.toml", "run = 'bin/start'");
    trial.desk.write("suspect/bin/start", "#!/bin/sh\nexec python3 agent.py");
    make_runnable(&trial, "suspect/bin/start");
    symlink("../private", trial.desk.path("suspect/lib")).unwrap();
    trial.is_refused();
}

#[test]
fn a_link_that_poses_as_a_program_grants_nothing() {
    let trial = reading_the_marks();
    trial.desk.write("suspect/agent.toml", "run = 'python3 agent.py bin/tool'");
    make_runnable(&trial, "private/marks.txt");
    fs::create_dir(trial.desk.path("suspect/bin")).unwrap();
    symlink("../../private/marks.txt", trial.desk.path("suspect/bin/tool")).unwrap();
    trial.is_refused();
}

#[test]
fn a_build_is_confined_too() {
    if !has_sandbox() {
        return;
    }
    let trial = Trial::of("");
    let marks = trial.desk.path("private/marks.txt");
    trial.desk.write("suspect/agent.toml", format!("build = 'cat {marks:?}'"));
    for without in MACHINES {
        trial.run(without, "").refused(2, "Permission denied");
    }
    trial.play("", OFF).succeeded();
}

#[test]
fn a_build_cannot_swap_its_folder_for_a_link() {
    let trial = Trial::of("");
    let private = trial.desk.path("private");
    let building = |last_step: &str| {
        let manifest = format!("build = 'cd .. && mv team moved && {last_step} team'");
        trial.desk.write("suspect/agent.toml", manifest);
    };
    building(&format!("ln -s {private:?}"));
    for without in MACHINES {
        trial.run(without, "").refused(2, "its build removed or replaced its own folder");
    }
    building("mv moved");
    trial.play("", "").succeeded();
}
