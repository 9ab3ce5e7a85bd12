//! Peak resident memory, as Linux reports it.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::harness::{Build, timed};
use crate::turns::with_trivial_team;

fn peak_kib(pid: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// In megabytes: the command's own process, and the largest of its children in each internal role.
pub fn peaks(mut command: Command) -> BTreeMap<String, f64> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let (own, mut peaks) = (child.id().to_string(), BTreeMap::<String, f64>::new());
    while child.try_wait().unwrap().is_none() {
        let children =
            fs::read_to_string(format!("/proc/{own}/task/{own}/children")).unwrap_or_default();
        for pid in children.split_whitespace().chain([own.as_str()]) {
            let words = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
            let role = if pid == own {
                Some("own")
            } else {
                words.split('\0').skip_while(|&word| word != "internal").nth(1)
            };
            if let Some((role, kib)) = role.zip(peak_kib(pid)) {
                let peak = peaks.entry(role.to_owned()).or_default();
                *peak = peak.max(kib as f64 * 1024.0 / 1e6);
            }
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success());
    peaks
}

pub fn large_jobs() {
    let bench = with_trivial_team();
    // Peaks at different moments are added up, so this errs on the high side.
    let megabytes = |command| {
        let peaks = peaks(command);
        peaks["own"] + peaks.get("wid").unwrap_or(&0.0)
    };
    timed(&mut bench.ares("world new town.toml --rows 500 --cols 500 --seed 1"));
    Build::compare("a game on a town of 500 x 500", "MB", 1, |build| {
        megabytes(bench.game(build, "town.toml --team trivial", 5, 100))
    });
    let world = bench.world(50);
    Build::compare("a game of 100,000 rounds", "MB", 1, |build| {
        let arguments = format!("{world} --team trivial --replay {}.ares", build.name);
        megabytes(bench.game(build, &arguments, 5, 100_000))
    });
    Build::compare("its rerun", "MB", 1, |build| {
        megabytes(
            bench.command(build, &format!("rerun {}.ares --agent 1 --team trivial", build.name)),
        )
    });
}
