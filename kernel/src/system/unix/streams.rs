//! Pipes and sockets that never block.

use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::net::{Shutdown, TcpStream};
use std::os::fd::OwnedFd;
use std::pin::Pin;
use std::task::Context;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe::Receiver;

use super::os;

const CHUNK_BYTES: usize = 1 << 16;

/// The reading end of a pipe or socket.
pub struct Reader {
    from: Receiver,
    has_ended: bool,
}

pub struct Duplex {
    reader: Reader,
    writer: Writer,
}

enum Writer {
    Pipe(File),
    Socket(TcpStream),
    Closed,
}

fn never_blocking(fd: OwnedFd) -> io::Result<File> {
    fcntl(&fd, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(fd.into())
}

impl Reader {
    pub(super) fn new(fd: OwnedFd) -> io::Result<Self> {
        Ok(Self { from: Receiver::from_file_unchecked(never_blocking(fd)?)?, has_ended: false })
    }

    /// Reads once. Returns the length, which is 0 at the end, or `None` if nothing was there. With
    /// a context it trusts the runtime that nothing is there, which saves a call but may be stale.
    pub fn read(
        &mut self,
        mut cx: Option<&mut Context<'_>>,
        take: impl FnOnce(&[u8]),
    ) -> Option<usize> {
        if self.has_ended
            || cx.as_mut().is_some_and(|cx| self.from.poll_read_ready(cx).is_pending())
        {
            return None;
        }
        self.read_chunk(cx, take)
    }

    /// Most reads find nothing, and would still pay for the large frame of this function.
    #[inline(never)]
    fn read_chunk(
        &mut self,
        cx: Option<&mut Context<'_>>,
        take: impl FnOnce(&[u8]),
    ) -> Option<usize> {
        let mut space = [MaybeUninit::uninit(); CHUNK_BYTES];
        let mut chunk = ReadBuf::uninit(&mut space);
        if let Some(cx) = cx {
            if Pin::new(&mut self.from).poll_read(cx, &mut chunk).is_pending() {
                return None;
            }
        } else {
            match nix::unistd::read(&self.from, chunk.initialize_unfilled()) {
                Err(Errno::EAGAIN | Errno::EINTR) => return None,
                read => chunk.advance(read.unwrap_or(0)),
            }
        }
        self.has_ended = chunk.filled().is_empty();
        take(chunk.filled());
        Some(chunk.filled().len())
    }
}

impl Duplex {
    pub(super) fn of_pipes(from: OwnedFd, to: OwnedFd) -> io::Result<Self> {
        Ok(Self { reader: Reader::new(from)?, writer: Writer::Pipe(never_blocking(to)?) })
    }

    pub fn of_socket(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        Ok(Self {
            reader: Reader::new(socket.try_clone()?.into())?,
            writer: Writer::Socket(socket),
        })
    }

    /// As [`Reader::read`].
    pub fn read(
        &mut self,
        cx: Option<&mut Context<'_>>,
        take: impl FnOnce(&[u8]),
    ) -> Option<usize> {
        let length = self.reader.read(cx, take)?;
        if let (Writer::Socket(socket), 1..) = (&self.writer, length) {
            os::acknowledge_now(socket);
        }
        Some(length)
    }

    pub fn has_ended(&self) -> bool {
        self.reader.has_ended
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.writer {
            Writer::Pipe(pipe) => pipe.write(bytes),
            Writer::Socket(socket) => socket.write(bytes),
            Writer::Closed => Ok(bytes.len()),
        }
    }

    pub fn close_output(&mut self) {
        if let Writer::Socket(socket) = std::mem::replace(&mut self.writer, Writer::Closed) {
            let _ = socket.shutdown(Shutdown::Write);
        }
    }
}
