//! An agent's pipes or socket. Nothing here ever blocks.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::mem::MaybeUninit;
use std::net::{Shutdown, TcpStream};
use std::os::fd::OwnedFd;
use std::pin::Pin;
use std::task::Context;

use ares_wid::rules::Rules;
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe::Receiver;

use super::inbox::Inbox;
use crate::{limits, system};

/// The reading end of a pipe or socket.
pub struct Inlet {
    from: Receiver,
    pub ended: bool,
}

const CHUNK_BYTES: usize = 1 << 16;

fn never_blocking(fd: OwnedFd) -> io::Result<File> {
    fcntl(&fd, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(fd.into())
}

impl Inlet {
    pub fn new(fd: OwnedFd) -> io::Result<Self> {
        Ok(Self { from: Receiver::from_file_unchecked(never_blocking(fd)?)?, ended: false })
    }

    /// Reads once, and says whether anything came, the end included. With a context it trusts
    /// the runtime's word that nothing is there, which saves a system call but may be stale.
    pub fn read(&mut self, cx: Option<&mut Context<'_>>, take: impl FnOnce(&[u8])) -> bool {
        if self.ended {
            return false;
        }
        let mut space = [MaybeUninit::uninit(); CHUNK_BYTES];
        let mut chunk = ReadBuf::uninit(&mut space);
        let pending = match cx {
            Some(cx) => Pin::new(&mut self.from).poll_read(cx, &mut chunk).is_pending(),
            None => match nix::unistd::read(&self.from, chunk.initialize_unfilled()) {
                Err(Errno::EAGAIN | Errno::EINTR) => true,
                read => {
                    chunk.advance(read.unwrap_or(0));
                    false
                }
            },
        };
        self.ended = !pending && chunk.filled().is_empty();
        take(chunk.filled());
        !pending
    }
}

enum Outlet {
    Pipe(File),
    Socket(TcpStream),
    Closed,
}

pub struct Wire {
    inlet: Inlet,
    outlet: Outlet,
    pub inbox: Inbox,
    pub outbox: Vec<u8>,
    sent: usize,
}

impl Wire {
    pub fn pipes(from: OwnedFd, to: OwnedFd, rules: &Rules) -> io::Result<Self> {
        Self::new(from, Outlet::Pipe(never_blocking(to)?), rules)
    }

    pub fn socket(socket: TcpStream, rules: &Rules) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        Self::new(socket.try_clone()?.into(), Outlet::Socket(socket), rules)
    }

    fn new(from: OwnedFd, outlet: Outlet, rules: &Rules) -> io::Result<Self> {
        let inbox = Inbox::new(limits::line_bytes(rules));
        Ok(Self { inlet: Inlet::new(from)?, outlet, inbox, outbox: Vec::new(), sent: 0 })
    }

    /// Reads once into the inbox. Returns the number of bytes, or `None` if there was no news.
    pub fn receive(&mut self, cx: Option<&mut Context<'_>>) -> Option<usize> {
        let mut length = 0;
        let news = self.inlet.read(cx, |bytes| {
            length = bytes.len();
            self.inbox.push(bytes);
        });
        if news && self.inlet.ended && !self.inbox.is_framed() {
            self.inbox.push(b"\n");
        }
        if let (Outlet::Socket(socket), 1..) = (&self.outlet, length) {
            system::acknowledge_now(socket);
        }
        news.then_some(length)
    }

    pub fn has_ended(&self) -> bool {
        self.inlet.ended
    }

    /// Writes what the agent will take now, and says whether it took any.
    pub fn flush(&mut self) -> bool {
        let unsent = &self.outbox[self.sent..];
        if unsent.is_empty() {
            return false;
        }
        let written = match &mut self.outlet {
            Outlet::Pipe(pipe) => pipe.write(unsent),
            Outlet::Socket(socket) => socket.write(unsent),
            Outlet::Closed => Ok(unsent.len()),
        };
        self.sent += match written {
            Ok(length) => length,
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                return false;
            }
            // The agent has closed its input. Whether it has also ended, reading will tell.
            Err(_) => unsent.len(),
        };
        if self.sent * 2 >= self.outbox.len() {
            self.outbox.drain(..std::mem::take(&mut self.sent));
            self.outbox.shrink_to(1 << 16);
        }
        true
    }

    pub fn backlog(&self) -> usize {
        self.outbox.len() - self.sent
    }

    pub fn close_output(&mut self) {
        if let Outlet::Socket(socket) = std::mem::replace(&mut self.outlet, Outlet::Closed) {
            let _ = socket.shutdown(Shutdown::Write);
        }
    }

    /// Reads once and forgets it. Closing a socket with unread input would reset it.
    pub fn discard(&mut self) -> bool {
        self.inlet.read(None, |_| ())
    }
}
