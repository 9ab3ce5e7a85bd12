//! A cumulative CPU clock for a whole process tree.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use nix::unistd::Pid;

use super::os;
use super::tree::Tree;
use crate::system::MeterKind;

/// Reading the clocks of known processes is cheap, and looking for new ones is not.
const WALK_EVERY: Duration = Duration::from_millis(2);
const WALK_QUIET_EVERY: Duration = Duration::from_millis(20);

pub struct Meter {
    source: Source,
    reading: Duration,
}

enum Source {
    Perf(File),
    SplitPerf(SplitPerf),
    Cgroup(File),
    Walk(Walk),
}

impl Meter {
    pub fn new(kind: MeterKind, counters: Vec<OwnedFd>) -> Self {
        let mut counters = counters.into_iter().map(File::from);
        let source = match (kind, counters.next()) {
            (MeterKind::Perf, Some(whole)) => match counters.next() {
                Some(leader) => Source::SplitPerf(SplitPerf::new(whole, leader)),
                None => Source::Perf(whole),
            },
            (MeterKind::Cgroup, Some(counter)) => Source::Cgroup(counter),
            _ => Source::Walk(Walk::default()),
        };
        Self { source, reading: Duration::ZERO }
    }

    /// Never goes back, and keeps its last value once the tree is gone.
    pub fn read(&mut self, tree: &Tree) -> Duration {
        let reading = match &mut self.source {
            Source::Perf(whole) => read_perf(whole),
            Source::SplitPerf(counters) => counters.read(tree),
            Source::Cgroup(statistics) => read_cgroup(statistics),
            Source::Walk(walk) => Some(walk.read(tree)),
        };
        self.reading = self.reading.max(reading.unwrap_or_default());
        self.reading
    }
}

/// perf also counts time that a hypervisor steals from a running process, which the scheduler's
/// clock leaves out. So the first process is billed by that clock, and only the rest by perf.
struct SplitPerf {
    whole: File,
    leader: File,
    others: Duration,
    read_at: Instant,
    grew_at: Instant,
}

impl SplitPerf {
    /// Most agents are one process, and reading the counters each turn would be most of the meter's cost.
    const READ_EVERY: Duration = Duration::from_millis(10);
    const READ_OFTEN_FOR: Duration = Duration::from_millis(200);

    fn new(whole: File, leader: File) -> Self {
        let now = Instant::now();
        Self { whole, leader, others: Duration::ZERO, read_at: now, grew_at: now }
    }

    fn read(&mut self, tree: &Tree) -> Option<Duration> {
        let now = Instant::now();
        if now - self.read_at >= Self::READ_EVERY || now - self.grew_at < Self::READ_OFTEN_FOR {
            let others = read_perf(&mut self.whole)?.saturating_sub(read_perf(&mut self.leader)?);
            if others > self.others {
                (self.others, self.grew_at) = (others, now);
            }
            self.read_at = now;
        }
        Some(self.others + os::cpu(tree.leader())?)
    }
}

fn read_perf(counter: &mut File) -> Option<Duration> {
    let mut nanoseconds = [0; 8];
    counter.read_exact(&mut nanoseconds).ok()?;
    Some(Duration::from_nanos(u64::from_ne_bytes(nanoseconds)))
}

fn read_cgroup(statistics: &File) -> Option<Duration> {
    let mut text = [0; 64];
    let length = statistics.read_at(&mut text, 0).ok()?;
    let first_line = std::str::from_utf8(&text[..length]).ok()?.lines().next()?;
    first_line.strip_prefix("usage_usec ")?.parse().ok().map(Duration::from_micros)
}

#[derive(Default)]
struct Walk {
    living: BTreeMap<Pid, Duration>,
    /// Two estimates of the dead, each of which misses some: as last seen, and as their parents
    /// were told on waiting for them.
    last_seen: Duration,
    waited_for: Duration,
    walked: Option<Instant>,
}

impl Walk {
    fn read(&mut self, tree: &Tree) -> Duration {
        let period = if self.living.len() > 1 { WALK_EVERY } else { WALK_QUIET_EVERY };
        if self.walked.is_none_or(|walked| walked.elapsed() >= period) {
            self.walked = Some(Instant::now());
            let everyone = tree.with_helpers();
            // Parents first: a child that ends meanwhile is then missed for now, not counted twice.
            self.waited_for = everyone.iter().map(|&pid| os::cpu_of_dead_children(pid)).sum();
            for pid in everyone.into_iter().filter(|&pid| !tree.is_helper(pid)) {
                self.living.entry(pid).or_default();
            }
        }
        self.living.retain(|&pid, used| {
            let now = os::cpu(pid).filter(|now| now >= used);
            match now {
                Some(now) => *used = now,
                None => self.last_seen += *used,
            }
            now.is_some()
        });
        self.living.values().sum::<Duration>() + self.last_seen.max(self.waited_for)
    }
}
