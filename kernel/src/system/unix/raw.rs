//! The system calls that have no safe wrapper.
#![allow(unsafe_code)]

use std::fs;
use std::io::{self, IoSliceMut};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use nix::errno::Errno;
use nix::libc;
use nix::sys::socket::{ControlMessageOwned, MsgFlags, recvmsg};
use nix::unistd::{ForkResult, Pid};

/// Returns the child's id in the parent. Only for the keeper and the probe, which have one thread.
pub fn fork() -> nix::Result<Option<Pid>> {
    // SAFETY: with a single thread, no lock can be held across the fork.
    Ok(match unsafe { nix::unistd::fork() }? {
        ForkResult::Parent { child } => Some(child),
        ForkResult::Child => None,
    })
}

/// Ends a forked child without the clean-up that is its parent's to do.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// Closes any descriptor beyond the three streams that the user's shell left open, through which an
/// agent could get round the sandbox. Call it before opening anything.
pub fn close_inherited() -> io::Result<()> {
    let names = fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<RawFd> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|&fd| fd > libc::STDERR_FILENO) {
        // SAFETY: nothing in this process owns these descriptors yet.
        unsafe { libc::close(fd) };
    }
    Ok(())
}

/// Points stdin, stdout and stderr at nothing.
pub fn release_streams() -> io::Result<()> {
    let null = fs::File::options().read(true).write(true).open("/dev/null")?;
    nix::unistd::dup2_stdin(&null)?;
    nix::unistd::dup2_stdout(&null)?;
    Ok(nix::unistd::dup2_stderr(&null)?)
}

/// Reads one message, with up to three descriptors.
pub fn receive_descriptors(
    socket: RawFd,
    into: &mut [IoSliceMut<'_>],
) -> io::Result<(usize, Vec<OwnedFd>)> {
    #[cfg(target_os = "linux")]
    let flags = MsgFlags::MSG_CMSG_CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = MsgFlags::empty();
    let mut space = nix::cmsg_space!([RawFd; 3]);
    let message = recvmsg::<()>(socket, into, Some(&mut space), flags)?;
    let mut descriptors = Vec::new();
    for part in message.cmsgs().map_err(|_| Errno::EMFILE)? {
        if let ControlMessageOwned::ScmRights(received) = part {
            // SAFETY: the system has just opened these for this process alone.
            descriptors.extend(received.into_iter().map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }));
        }
    }
    Ok((message.bytes, descriptors))
}

#[cfg(target_os = "linux")]
pub fn bring_up_loopback() -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use nix::sys::socket::{AddressFamily, SockFlag, SockType, socket};

    let socket = socket(AddressFamily::Inet, SockType::Datagram, SockFlag::SOCK_CLOEXEC, None)?;
    let mut name = [0; libc::IFNAMSIZ];
    name[..2].copy_from_slice(&b"lo".map(|byte| byte as libc::c_char));
    let flags = libc::__c_anonymous_ifr_ifru { ifru_flags: libc::IFF_UP as libc::c_short };
    let request = libc::ifreq { ifr_name: name, ifr_ifru: flags };
    // SAFETY: SIOCSIFFLAGS reads one `ifreq`, which outlives the call.
    Errno::result(unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) })?;
    Ok(())
}

#[cfg(target_os = "linux")]
pub fn counter_descriptor(counter: perf_event::Counter) -> OwnedFd {
    // SAFETY: the counter gives up its descriptor.
    unsafe { OwnedFd::from_raw_fd(std::os::fd::IntoRawFd::into_raw_fd(counter)) }
}

#[cfg(target_os = "macos")]
pub fn task_info(pid: Pid) -> Option<libc::proc_taskinfo> {
    let mut info = std::mem::MaybeUninit::<libc::proc_taskinfo>::uninit();
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the call writes at most `size` bytes, and they are read only if it wrote them all.
    unsafe {
        let written = libc::proc_pidinfo(
            pid.as_raw(),
            libc::PROC_PIDTASKINFO,
            0,
            info.as_mut_ptr().cast(),
            size,
        );
        (written == size).then(|| info.assume_init())
    }
}

#[cfg(target_os = "macos")]
pub fn child_ids(pid: Pid) -> Vec<Pid> {
    let mut ids = [0; 512];
    // SAFETY: the call writes at most the size that it is given.
    unsafe {
        libc::proc_listchildpids(pid.as_raw(), ids.as_mut_ptr().cast(), size_of_val(&ids) as i32)
    };
    ids.into_iter().take_while(|&id| id > 0).map(Pid::from_raw).collect()
}

#[cfg(target_os = "macos")]
pub fn program_path(pid: Pid) -> Option<std::path::PathBuf> {
    let mut path = [0_u8; 4096];
    // SAFETY: the call writes at most the size that it is given.
    let length =
        unsafe { libc::proc_pidpath(pid.as_raw(), path.as_mut_ptr().cast(), path.len() as u32) };
    let path = path.get(..usize::try_from(length).ok()?)?;
    Some(std::str::from_utf8(path).ok()?.into())
}

/// Mach ticks are not nanoseconds on Apple silicon.
#[cfg(target_os = "macos")]
#[allow(deprecated)]
pub fn nanoseconds(ticks: u64) -> u64 {
    let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the call fills in the structure that it is given.
    unsafe { libc::mach_timebase_info(&mut base) };
    ticks * u64::from(base.numer) / u64::from(base.denom)
}
