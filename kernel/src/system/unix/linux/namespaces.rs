//! Namespaces give an agent its own process ids, scratch space and port 6001. They are an extra.

use std::fs;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::OwnedFd;
use std::path::Path;

use ares_protocol::FRAMED_PORT;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::prctl;
use nix::sys::signal::{SigSet, Signal};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, getegid, geteuid};

use crate::limits::Resources;
use crate::system::unix::raw::{self, fork, release_streams};

/// Some systems let a namespace be made and then deny its use, so the whole sequence is tried.
pub fn work(keeps_users: bool) -> bool {
    super::works_in_a_fork(|| {
        let attempt = || {
            enter(keeps_users)?;
            leave_network()?;
            listen()?;
            mount_scratch(&std::env::temp_dir(), &Resources::BUILD)
        };
        attempt().is_ok()
    })
}

/// Root needs no user namespace, and with `keeps_users` can still become another user.
pub fn enter(keeps_users: bool) -> io::Result<()> {
    let (user, group) = (geteuid(), getegid());
    let flags = CloneFlags::CLONE_NEWPID | CloneFlags::CLONE_NEWNS;
    if keeps_users {
        unshare(flags)?;
        // Or else its mounts would appear on the whole machine.
        let (none, flags) = (None::<&str>, MsFlags::MS_REC | MsFlags::MS_SLAVE);
        return Ok(mount(none, "/", none, flags, none)?);
    }
    unshare(flags | CloneFlags::CLONE_NEWUSER)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

/// The new network has only a loopback, and its own names for Unix sockets.
pub fn leave_network() -> io::Result<()> {
    Ok(unshare(CloneFlags::CLONE_NEWNET)?)
}

/// On the new network's port 6001.
pub fn listen() -> io::Result<OwnedFd> {
    raw::bring_up_loopback()?;
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, FRAMED_PORT))?.into())
}

/// A scratch folder of fixed size, whose content no other process can even see.
pub fn mount_scratch(folder: &Path, resources: &Resources) -> io::Result<()> {
    let options =
        format!("size={},nr_inodes={},mode=700", resources.scratch_bytes, resources.scratch_files);
    let flags = MsFlags::MS_NOSUID | MsFlags::MS_NODEV;
    Ok(mount(Some("scratch"), folder, Some("tmpfs"), flags, Some(options.as_str()))?)
}

/// Starts process 1 of the PID namespace. It waits for orphans, and its death kills them all.
pub fn start_init() -> io::Result<Pid> {
    if let Some(init) = fork()? {
        return Ok(init);
    }
    let children = SigSet::from(Signal::SIGCHLD);
    let _ = prctl::set_pdeathsig(Signal::SIGKILL);
    let _ = children.thread_block();
    let _ = release_streams();
    loop {
        let _ = children.wait();
        while waitpid(None, Some(WaitPidFlag::WNOHANG))
            .is_ok_and(|status| status != WaitStatus::StillAlive)
        {}
    }
}
