//! A job object: Windows puts every child of its processes in it too, and lets none leave.

use std::collections::BTreeMap;
use std::io;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_LIMIT_ACTIVE_PROCESS, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as Limits,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::raw::{self, JobHandle};
use crate::limits::{MIB, Resources};

/// A process can take long to end while a driver serves it.
const END_TIMEOUT: Duration = Duration::from_secs(5);

/// Its processes end when it is dropped, and when the kernel ends in any way.
pub struct Job {
    handle: JobHandle,
    /// By their ids, which stay theirs while the handles are open. Windows counts suspensions, and
    /// a process runs again only after as many resumptions.
    suspended: BTreeMap<u32, (OwnedHandle, u32)>,
}

impl Job {
    /// The kernel measures `resources` itself, and names the limit that an agent has passed. The
    /// job's own limits are looser, and bound what can happen between two checks.
    pub fn new(resources: Resources) -> io::Result<Self> {
        let mut limits = with_flags(
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
                | JOB_OBJECT_LIMIT_JOB_MEMORY,
        );
        limits.BasicLimitInformation.ActiveProcessLimit = 2 * resources.processes as u32;
        // This one also counts memory that is promised to a process and not yet used.
        limits.JobMemoryLimit = (2 * resources.memory_bytes + 1024 * MIB) as usize;
        let handle = JobHandle::new()?;
        handle.set_limits(&limits)?;
        Ok(Self { handle, suspended: BTreeMap::new() })
    }

    /// Starts a process that has run no instruction yet. [`Self::run`] lets it begin.
    pub fn create_process(command: &mut Command) -> io::Result<Child> {
        // A process is in the kernel's own job from its creation, so it ends with a kernel that is
        // killed before `run`. The kernel's other children, such as a browser, stay outside.
        static OWN_JOB: LazyLock<Mutex<Option<JobHandle>>> = LazyLock::new(|| {
            raw::show_no_error_boxes();
            Mutex::new(JobHandle::around_this_process().ok())
        });
        let own_job = OWN_JOB.lock().unwrap_or_else(PoisonError::into_inner);
        let set_flags = |flags| {
            let limits = with_flags(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | flags);
            own_job.iter().try_for_each(|job| job.set_limits(&limits))
        };
        set_flags(0)?;
        // A group of its own gets no Ctrl-C, and can be sent Ctrl-Break.
        let child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn();
        set_flags(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK).and(child)
    }

    /// The process joins the job first, so it can start no child outside.
    pub fn run(&self, process: &mut Child) -> io::Result<()> {
        let handle = process.as_handle();
        self.handle.assign(handle).and_then(|()| raw::resume(handle)).inspect_err(|_| {
            let _ = process.kill();
        })
    }

    pub fn members(&self) -> Vec<u32> {
        self.handle.process_ids()
    }

    /// Of its processes, living and ended. Wine always says zero.
    pub fn cpu(&self) -> Duration {
        self.handle.cpu()
    }

    pub fn is_paused(&self) -> bool {
        !self.suspended.is_empty()
    }

    /// A process may start another just before it stops, so this goes on until none is new.
    pub fn pause(&mut self) {
        let mut seen = Vec::new();
        for _ in 0..4 {
            let mut fresh = self.members();
            fresh.retain(|id| !seen.contains(id));
            if fresh.is_empty() {
                return;
            }
            for &id in &fresh {
                if let Some(process) = self.handle.open_member(id)
                    && raw::suspend(process.as_handle()).is_ok()
                {
                    self.suspended.entry(id).or_insert((process, 0)).1 += 1;
                }
            }
            seen.append(&mut fresh);
        }
    }

    pub fn resume(&mut self) {
        for (process, times) in std::mem::take(&mut self.suspended).into_values() {
            for _ in 0..times {
                let _ = raw::resume(process.as_handle());
            }
        }
    }

    pub fn has_a_debugger(&self) -> bool {
        self.open_members().iter().any(|process| raw::is_debugged(process.as_handle()))
    }

    /// Ends all its processes, which takes a moment more. Returns them for [`wait_for`].
    pub fn kill(&mut self) -> Vec<OwnedHandle> {
        let members = self.open_members();
        self.handle.terminate();
        self.suspended.clear();
        members
    }

    fn open_members(&self) -> Vec<OwnedHandle> {
        self.members().into_iter().filter_map(|id| self.handle.open_member(id)).collect()
    }
}

/// Until they have ended, their files and folders cannot be removed.
pub fn wait_for(killed: Vec<OwnedHandle>) {
    let began = Instant::now();
    for process in killed {
        raw::wait(process.as_handle(), END_TIMEOUT.saturating_sub(began.elapsed()));
    }
}

fn with_flags(flags: u32) -> Limits {
    let mut limits = Limits::default();
    limits.BasicLimitInformation.LimitFlags = flags;
    limits
}
