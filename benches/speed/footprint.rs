//! Peak resident memory, as Linux reports it.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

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

pub fn kernel_and_wid() {
    let bench = with_trivial_team();
    let world = bench.world(50);
    for rounds in [1_000, 100_000] {
        let peaks =
            peaks(bench.game(&format!("{world} --team trivial --replay game.ares"), 5, rounds));
        let (kernel, wid, keeper) = (peaks["own"], peaks["wid"], peaks["keeper"]);
        println!(
            "{rounds} rounds: kernel {kernel:.1} MB + WID {wid:.1} MB; a keeper {keeper:.1} MB, mostly the shared program"
        );
    }
}
