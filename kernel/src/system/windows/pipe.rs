//! Pipes of which the kernel's end never blocks. The process gets an ordinary end.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::task::Waker;

use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND,
};

use super::raw::PipeEnd;

/// What the pipe holds, and what one read takes.
pub const CHUNK_BYTES: usize = 1 << 16;
/// The kernel writes once a tick, so a large briefing needs large writes.
const WRITE_BYTES: usize = 1 << 20;

pub struct PipeReader(PipeEnd);
pub struct PipeWriter(PipeEnd);

/// Only a pipe with a name can be used without blocking. Node needs the rights to the attributes.
fn pair(our_access: u32, their_access: u32) -> io::Result<(PipeEnd, File)> {
    let name = format!(r"\\.\pipe\ares-{}-{}", std::process::id(), ares_files::fresh_seed());
    let ours = PipeEnd::create(&name, our_access, CHUNK_BYTES as u32)?;
    Ok((ours, File::options().access_mode(their_access).open(name)?))
}

impl PipeReader {
    pub fn pair() -> io::Result<(Self, File)> {
        let (ours, theirs) = pair(PIPE_ACCESS_INBOUND, GENERIC_WRITE | FILE_READ_ATTRIBUTES)?;
        Ok((Self(ours), theirs))
    }

    /// What has come, which is nothing at the end. With `None`, `waker` is woken when more comes.
    pub fn read(&mut self, waker: Option<&Waker>) -> Option<&[u8]> {
        if let Some(waker) = waker {
            self.0.wake_when_done(waker);
        }
        if !self.0.is_busy() && self.0.begin_read(CHUNK_BYTES).is_err() {
            return Some(&[]);
        }
        match self.0.finish()? {
            // A process may write no bytes, which does not end the pipe.
            Ok([]) => {
                waker.into_iter().for_each(Waker::wake_by_ref);
                None
            }
            read => Some(read.unwrap_or_default()),
        }
    }
}

impl PipeWriter {
    pub fn pair() -> io::Result<(Self, File)> {
        let (ours, theirs) = pair(PIPE_ACCESS_OUTBOUND, GENERIC_READ | FILE_WRITE_ATTRIBUTES)?;
        Ok((Self(ours), theirs))
    }

    /// After `WouldBlock` the write goes on, and the next call must start with the same bytes.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.0.is_busy() {
            self.0.begin_write(&bytes[..bytes.len().min(WRITE_BYTES)])?;
        }
        self.0.finish().ok_or(ErrorKind::WouldBlock)?.map(<[u8]>::len)
    }
}
