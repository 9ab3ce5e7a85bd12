//! Where ARES is root and there is no Landlock, each agent runs as a user of its own.

use std::fs::{DirBuilder, File};
use std::io::{self, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, lchown};
use std::path::Path;

use anyhow::{Context, Result};
use nix::unistd::{self, Gid, Uid, geteuid, setgroups, setresgid, setresuid};
use walkdir::WalkDir;

/// Shared by every ARES that runs on this machine.
pub const STATE: &str = "/run/ares";
/// The group of all agents.
pub const GROUP: u32 = 61183;
/// The ids that Linux distributions keep for users that exist only while they run.
const IDS: std::ops::Range<u32> = 61184..65520;

/// An id that no other agent has for as long as this is kept.
pub struct User {
    id: u32,
    _lock: File,
}

/// Some containers are root in name, and may not change users or owners.
pub fn work() -> bool {
    geteuid().is_root()
        && super::works_in_a_fork(|| {
            let attempt = || {
                let (user, file) = (User::take()?, tempfile::tempfile()?);
                std::os::unix::fs::fchown(&file, Some(user.id), Some(GROUP))?;
                user.become_it()
            };
            attempt().is_ok()
        })
}

pub fn lock_file(name: &str) -> io::Result<File> {
    DirBuilder::new().recursive(true).mode(0o700).create(STATE)?;
    let path = Path::new(STATE).join(name);
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

impl User {
    pub fn take() -> Result<Self> {
        for id in IDS {
            let lock = lock_file(&format!("user-{id}"))?;
            if lock.try_lock().is_ok() && unistd::User::from_uid(id.into()).ok().flatten().is_none()
            {
                return Ok(Self { id, _lock: lock });
            }
        }
        None.context("every user id for agents is in use")
    }

    pub fn give(&self, folder: &Path) -> io::Result<()> {
        set_owner(folder, self.id, GROUP)
    }

    pub fn become_it(&self) -> Result<()> {
        let (user, group) = (Uid::from_raw(self.id), Gid::from_raw(GROUP));
        setgroups(&[])?;
        setresgid(group, group, group)?;
        Ok(setresuid(user, user, user)?)
    }
}

/// The id goes to another agent next, so what a build made must not stay its own.
pub fn reclaim_folders(folder: &Path) -> io::Result<()> {
    set_owner(folder, geteuid().as_raw(), unistd::getegid().as_raw())
}

fn set_owner(folder: &Path, user: u32, group: u32) -> io::Result<()> {
    let mut entries = WalkDir::new(folder).follow_root_links(false).into_iter();
    entries.try_for_each(|entry| lchown(entry?.path(), Some(user), Some(group)))
}

/// Every user can read a process's command line, and this one may hold a secret or a seed.
pub fn erase_arguments() -> Result<()> {
    let [start, end] = super::procfs::own_arguments().context("cannot find the command line")?;
    let name = std::env::args_os().next().map_or(0, |name| name.len() as u64);
    let mut memory = File::options().write(true).open("/proc/self/mem")?;
    memory.seek(io::SeekFrom::Start(start + name))?;
    Ok(memory.write_all(&vec![0; end.saturating_sub(start + name) as usize])?)
}
