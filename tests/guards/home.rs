//! What naming a program in the grader's home folder lets a submission read.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common::{Desk, Ran, SEARCH_PATH, has_sandbox};

const SCRIPTS: [&str; 5] =
    ["bin/marks", ".local/bin/marks", "exam/bin/marks", "python/bin/python3", "julia/bin/julia"];

/// Whether an agent whose command names `program` can read `file`. Both are in the home folder.
fn can_read(program: &str, file: &str) -> bool {
    let desk = Desk::new();
    let home = desk.path("home");
    for script in SCRIPTS {
        desk.write(&format!("home/{script}"), "#!/bin/sh\nTOKEN=made-up");
        fs::set_permissions(home.join(script), Permissions::from_mode(0o755)).unwrap();
    }
    for name in ["lib/notes", "exam/lib/answers", "python/lib/python3.12/os.py", "julia/lib/a"] {
        desk.write(&format!("home/{name}"), "text");
    }
    fs::copy("/bin/true", home.join(".local/bin/uv")).unwrap();
    symlink("/bin/sh", home.join("bin/sh")).unwrap();
    let (program, file) = (home.join(program), home.join(file));
    desk.write("team/agent.toml", format!("run = ['sh', 'agent.sh', {program:?}]"));
    desk.write("team/agent.sh", format!("head -c 1 {file:?} >/dev/null && echo was read >&2\n"));
    let path = format!("{0}/bin:{0}/.local/bin:{0}/julia/bin:{1}", home.display(), *SEARCH_PATH);
    let mut command = desk.command("run --team team --agents 1 --rounds 1 --logs logs");
    Ran::from(command.env("HOME", &home).env("PATH", path).output().unwrap()).succeeded();
    let log = desk.read("logs/1.log");
    assert_ne!(log.contains("was read"), log.contains("Permission denied"), "{log}");
    log.contains("was read")
}

#[test]
fn an_installation_can_be_read() {
    assert!(can_read("python/bin/python3", "python/lib/python3.12/os.py"));
    assert!(can_read("julia/bin/julia", "julia/lib/a"));
    assert!(can_read(".local/bin/uv", ".local/bin/uv"));
}

#[test]
fn personal_scripts_and_projects_cannot() {
    if !has_sandbox() {
        return;
    }
    for (program, file) in [
        ("bin/marks", "bin/marks"),
        ("bin/marks", "lib/notes"),
        (".local/bin/uv", ".local/bin/marks"),
        ("exam/bin/marks", "exam/lib/answers"),
    ] {
        assert!(!can_read(program, file), "{program} gave {file}");
    }
}
