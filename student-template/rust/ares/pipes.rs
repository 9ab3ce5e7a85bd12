//! Keeps the real stdin and stdout for the protocol. The agent gets no input, and its log.

use std::fs::File;
use std::io;

#[cfg(unix)]
pub fn claim() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};

    extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let incoming = io::stdin().as_fd().try_clone_to_owned()?;
    let outgoing = io::stdout().as_fd().try_clone_to_owned()?;
    let empty = File::open("/dev/null")?;
    // SAFETY: dup2 touches no memory, and all these descriptors stay open.
    if unsafe { dup2(empty.as_raw_fd(), 0) < 0 || dup2(2, 1) < 0 } {
        return Err(io::Error::last_os_error());
    }
    Ok((incoming.into(), outgoing.into()))
}

#[cfg(windows)]
pub fn claim() -> io::Result<(File, File)> {
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};

    const INPUT: i32 = -10;
    const OUTPUT: i32 = -11;
    extern "system" {
        fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    }
    let incoming = io::stdin().as_handle().try_clone_to_owned()?;
    let outgoing = io::stdout().as_handle().try_clone_to_owned()?;
    let (empty, log) = (File::open("NUL")?.into_raw_handle(), io::stderr().as_raw_handle());
    // SAFETY: SetStdHandle touches no memory, and both handles stay open.
    if unsafe { SetStdHandle(INPUT, empty) == 0 || SetStdHandle(OUTPUT, log) == 0 } {
        return Err(io::Error::last_os_error());
    }
    Ok((incoming.into(), outgoing.into()))
}
