//! Libraries that the user's variables name, as `module load` does on a cluster.

use std::os::unix::fs::symlink;

use crate::common::{Desk, Ran, has_sandbox};

/// Whether an agent can read `file` while `variable` names `folder`.
fn can_read(variable: &str, folder: &str, file: &str) -> bool {
    let desk = Desk::new();
    for name in ["modules/lib/a", "store/b", "home/notes", "work/marks", "course/notes"] {
        desk.write(name, "its content");
    }
    symlink(desk.path("store/b"), desk.path("modules/lib/b")).unwrap();
    symlink(desk.path("home"), desk.path("modules/lib/home")).unwrap();
    desk.write("course/world.toml", "version = 1\nmap = '. .'");
    let attempt = format!("cat '{}' >&2", desk.path(file).display());
    desk.write("work/team/agent.sh", format!("{attempt}\n"));
    let mut command = desk
        .command("run ../course/world.toml --team team --agents 1 --rounds 1 --logs logs --json");
    command.current_dir(desk.path("work")).env("HOME", desk.path("home"));
    Ran::from(command.env(variable, desk.path(folder)).output().unwrap()).succeeded();
    let log = desk.read("work/logs/1.log");
    assert_ne!(log.contains("its content"), log.contains("Permission denied"), "{log}");
    log.contains("its content")
}

#[test]
fn libraries_can_be_read() {
    for variable in ["LD_LIBRARY_PATH", "PYTHONPATH", "NODE_PATH", "CPATH"] {
        assert!(can_read(variable, "modules/lib", "modules/lib/a"), "{variable}");
    }
    assert!(can_read("CLASSPATH", "modules/lib/*", "modules/lib/a"));
    assert!(can_read("LD_LIBRARY_PATH", "modules/lib", "modules/lib/b"));
}

#[test]
fn a_folder_where_people_work_is_no_library() {
    if !has_sandbox() {
        return;
    }
    for (folder, file) in [
        ("home", "home/notes"),
        ("modules/lib", "home/notes"),
        ("work", "work/marks"),
        ("course", "course/notes"),
        ("course", "course/world.toml"),
        ("", "modules/lib/a"),
    ] {
        assert!(!can_read("PYTHONPATH", folder, file), "{folder} gave {file}");
    }
}
