//! Counters in which the system itself adds up the CPU time of a whole process tree.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use nix::unistd::Pid;
use perf_event::events::Software;
use perf_event::{Builder, ReadFormat};

use crate::system::MeterKind;
use crate::system::unix::raw;

pub struct Counter {
    descriptor: OwnedFd,
    /// With perf: the same for the threads of the first process alone.
    leader: Option<OwnedFd>,
    cgroup: Option<Cgroup>,
}

struct Cgroup(PathBuf);

/// Children inherit it, and it starts for them at exec, so the keeper is not billed.
fn task_clock() -> Builder<'static> {
    let mut clock = Builder::new(Software::TASK_CLOCK);
    clock.inherit(true).enable_on_exec(true).read_format(ReadFormat::empty());
    clock
}

impl Counter {
    pub fn new(kind: MeterKind) -> io::Result<Option<Self>> {
        Ok(match kind {
            MeterKind::Perf => Some(Self {
                descriptor: raw::counter_descriptor(task_clock().build()?),
                leader: None,
                cgroup: None,
            }),
            MeterKind::Cgroup => {
                let cgroup = Cgroup::new()?;
                Some(Self {
                    descriptor: File::open(cgroup.0.join("cpu.stat"))?.into(),
                    leader: None,
                    cgroup: Some(cgroup),
                })
            }
            MeterKind::JobObject | MeterKind::ProcessTree => None,
        })
    }

    pub fn works(kind: MeterKind) -> bool {
        let Ok(Some(counter)) = Self::new(kind) else { return false };
        super::works_in_a_fork(|| counter.join().is_ok())
    }

    /// Has the calling process counted.
    pub fn join(&self) -> io::Result<()> {
        self.cgroup
            .iter()
            .try_for_each(|Cgroup(folder)| fs::write(folder.join("cgroup.procs"), "0"))
    }

    /// Has a process counted that is no child of the keeper's, and will start no program.
    pub fn count_fork(&mut self, agent: Pid) -> io::Result<()> {
        if let Some(Cgroup(folder)) = &self.cgroup {
            return fs::write(folder.join("cgroup.procs"), agent.to_string());
        }
        let mut clock = task_clock();
        clock.observe_pid(agent.as_raw()).enabled(true);
        self.descriptor = raw::counter_descriptor(clock.build()?);
        self.leader = clock.inherit_thread(true).build().ok().map(raw::counter_descriptor);
        Ok(())
    }

    /// This needs Linux 5.13. Without it, the one counter has to do.
    pub fn count_leader(&mut self, leader: Pid) {
        if self.cgroup.is_none() {
            let counter = task_clock().observe_pid(leader.as_raw()).inherit_thread(true).build();
            self.leader = counter.ok().map(raw::counter_descriptor);
        }
    }

    pub fn descriptors(&self) -> impl Iterator<Item = &OwnedFd> {
        [&self.descriptor].into_iter().chain(&self.leader)
    }
}

impl Cgroup {
    /// A child of this process's own cgroup v2. It needs no controller, only the right to make it.
    fn new() -> io::Result<Self> {
        let (mounts, memberships) =
            (fs::read_to_string("/proc/self/mounts")?, fs::read_to_string("/proc/self/cgroup")?);
        let root = mounts.lines().find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
            [_, folder, "cgroup2", ..] => Some(folder),
            _ => None,
        });
        let own = memberships.lines().find_map(|line| line.strip_prefix("0::"));
        let (root, own) = root.zip(own).ok_or(io::ErrorKind::Unsupported)?;
        let folder = tempfile::Builder::new().prefix("ares-").tempdir_in(format!("{root}{own}"))?;
        Ok(Self(folder.keep()))
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}
