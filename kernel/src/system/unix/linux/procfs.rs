//! Facts about a process. One that has just ended has none, which is no error.
//!
//! The `procfs` crate takes 1.5 to 2 times as long, and cannot read the `status` of a process
//! whose name is not UTF-8, by which an agent could hide its memory.

use std::fs::{File, Metadata};
use std::io::Read;
use std::net::SocketAddr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::time::{ClockId, clock_gettime};
use nix::unistd::{Pid, SysconfVar, sysconf};

use crate::system::{Activity, Usage};

fn read(path: impl AsRef<Path>) -> String {
    let mut bytes = Vec::with_capacity(2048);
    let _ = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn entries(pid: Pid, folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    crate::disk::entries(format!("/proc/{pid}/{folder}").as_ref())
}

/// The fields of a `stat` file from the state on. The name before them can hold anything.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}

/// The sum of the figures on the lines that start with one of `keys`.
fn sum_of(text: &str, keys: &[&str]) -> u64 {
    let figure = |line: &str| {
        let rest = keys.iter().find_map(|key| line.strip_prefix(key))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    text.lines().filter_map(figure).sum()
}

/// How often the machine has killed a process for lack of memory.
pub fn memory_kills() -> u64 {
    sum_of(&read("/proc/vmstat"), &["oom_kill "])
}

/// The addresses at which this process's command line starts and ends.
pub(super) fn own_arguments() -> Option<[u64; 2]> {
    let stat = read("/proc/self/stat");
    let mut addresses = stat_fields(&stat).skip(45).map(str::parse);
    Some([addresses.next()?.ok()?, addresses.next()?.ok()?])
}

pub fn children(pid: Pid) -> Vec<Pid> {
    let lists: String = entries(pid, "task").map(|it| read(it.join("children")) + " ").collect();
    lists.split_whitespace().filter_map(|id| id.parse().ok()).map(Pid::from_raw).collect()
}

pub(super) fn parent(pid: Pid) -> Option<Pid> {
    stat_fields(&read(format!("/proc/{pid}/stat"))).nth(1)?.parse().ok().map(Pid::from_raw)
}

/// The file that it runs.
pub fn program(pid: Pid) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/{pid}/exe")).ok()
}

pub fn is_traced(pid: Pid) -> bool {
    sum_of(&read(format!("/proc/{pid}/status")), &["TracerPid:"]) != 0
}

/// Of all its threads.
pub fn cpu(pid: Pid) -> Option<Duration> {
    // The number that `clock_getcpuclockid` gives, without the system call by which it checks.
    let clock = ClockId::from_raw(!pid.as_raw() << 3 | 2);
    clock_gettime(clock).ok().map(Duration::from)
}

pub fn cpu_of_dead_children(pid: Pid) -> Duration {
    let stat = read(format!("/proc/{pid}/stat"));
    let ticks: u64 =
        stat_fields(&stat).skip(13).take(2).filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
    let per_second = sysconf(SysconfVar::CLK_TCK).ok().flatten().unwrap_or(100);
    Duration::from_secs(ticks) / per_second as u32
}

pub fn activity(pid: Pid) -> Activity {
    let mut busiest = Activity::Asleep;
    for thread in entries(pid, "task") {
        match stat_fields(&read(thread.join("stat"))).next() {
            Some("R") => return Activity::Runnable,
            Some("T") => busiest = busiest.max(Activity::Paused),
            Some("D") => busiest = Activity::Blocked,
            _ => {}
        }
    }
    busiest
}

/// Once its first thread has ended, a process shows its memory only through the others.
fn through_any_thread(pid: Pid, file: &str, key: &str) -> String {
    let mut texts = entries(pid, "task").map(|thread| read(thread.join(file)));
    texts.find(|text| text.contains(key)).unwrap_or_default()
}

pub fn footprint(pid: Pid) -> Usage {
    let status = through_any_thread(pid, "status", "\nRssAnon:");
    Usage {
        threads: sum_of(&status, &["Threads:"]),
        memory_bytes: sum_of(&status, &["RssAnon:", "RssShmem:", "VmSwap:"]) << 10,
        ..Usage::default()
    }
}

/// Pages that several processes share count in proportion.
pub fn share_of_memory(pid: Pid) -> u64 {
    let rollup = through_any_thread(pid, "smaps_rollup", "\nPss_Anon:");
    match sum_of(&rollup, &["Pss_Anon:", "Pss_Shmem:", "SwapPss:"]) {
        0 => footprint(pid).memory_bytes,
        kibibytes => kibibytes << 10,
    }
}

pub fn deleted_files(pid: Pid) -> Vec<Metadata> {
    entries(pid, "fd")
        .filter_map(|fd| fd.metadata().ok())
        .filter(|file| file.is_file() && file.nlink() == 0)
        .collect()
}

/// Whether one of `members` holds the other end of a loopback connection.
pub fn owns_connection(members: &[Pid], peer: SocketAddr) -> bool {
    let (table, port) =
        (read("/proc/net/tcp") + &read("/proc/net/tcp6"), format!(":{:04X}", peer.port()));
    let sockets: Vec<_> = table
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|fields| fields.len() > 9 && fields[1].ends_with(&port))
        .map(|fields| PathBuf::from(format!("socket:[{}]", fields[9])))
        .collect();
    members
        .iter()
        .flat_map(|&pid| entries(pid, "fd"))
        .any(|fd| fd.read_link().is_ok_and(|open| sockets.contains(&open)))
}
