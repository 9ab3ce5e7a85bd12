//! What a test needs from the machine. A test that lacks it is skipped with a note, or fails under
//! `ARES_NO_SKIP=1`, which `.ci/run` sets.

use std::collections::BTreeMap;
use std::io::{Write, stderr};
use std::process::Command;
use std::sync::Mutex;

/// Returns `is_there`. Every test that can be skipped decides through this function.
#[track_caller]
pub fn has(what: &str, is_there: bool) -> bool {
    if !is_there {
        let may_skip = std::env::var_os("ARES_NO_SKIP").is_none_or(|value| value != "1");
        assert!(may_skip, "this test needs {what}, and ARES_NO_SKIP forbids skipping it");
        // Written past the test harness, which would keep it from view.
        stderr().write_all(format!("skipped: a test needs {what}\n").as_bytes()).unwrap();
    }
    is_there
}

/// `probe` is a shell command that succeeds where the toolchain is installed.
#[track_caller]
pub fn has_toolchain(name: &str, probe: &str) -> bool {
    static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let succeeds = || Command::new("sh").args(["-c", probe]).output().unwrap().status.success();
    let is_there = *KNOWN.lock().unwrap().entry(probe.to_owned()).or_insert_with(succeeds);
    has(&format!("{name} (`{probe}` fails)"), is_there)
}

#[track_caller]
pub fn has_root() -> bool {
    has("root", is_root())
}

pub fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}
