//! Pipes and sockets that never block.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::pin::Pin;
use std::task::Context;

use tokio::io::{AsyncRead, ReadBuf};

use super::pipe::{CHUNK_BYTES, PipeReader, PipeWriter};
use super::table;

/// The reading end of a pipe or socket.
pub struct Reader {
    from: Source,
    has_ended: bool,
}

enum Source {
    Pipe(PipeReader),
    /// One socket: as the runtime watches it, and for reading at once.
    Socket(tokio::net::TcpStream, TcpStream),
}

pub struct Duplex {
    reader: Reader,
    writer: Writer,
}

enum Writer {
    Pipe(PipeWriter),
    Socket(TcpStream),
    Closed,
}

impl Reader {
    pub(super) fn new(pipe: PipeReader) -> Self {
        Self { from: Source::Pipe(pipe), has_ended: false }
    }

    /// Reads once. Returns the length, which is 0 at the end, or `None` if nothing was there. With
    /// a context it may trust the runtime that nothing is there, which can be stale.
    pub fn read(
        &mut self,
        cx: Option<&mut Context<'_>>,
        take: impl FnOnce(&[u8]),
    ) -> Option<usize> {
        if self.has_ended {
            return None;
        }
        let mut space;
        let chunk = match &mut self.from {
            Source::Pipe(pipe) => pipe.read(cx.map(|cx| cx.waker()))?,
            Source::Socket(watched, socket) => {
                space = [0; CHUNK_BYTES];
                let length = match cx {
                    Some(cx) => {
                        let mut chunk = ReadBuf::new(&mut space);
                        let is_ready = Pin::new(watched).poll_read(cx, &mut chunk).is_ready();
                        is_ready.then_some(chunk.filled().len())?
                    }
                    None => match socket.read(&mut space) {
                        Err(error) if error.kind() == ErrorKind::WouldBlock => return None,
                        read => read.unwrap_or(0),
                    },
                };
                &space[..length]
            }
        };
        self.has_ended = chunk.is_empty();
        take(chunk);
        Some(chunk.len())
    }
}

impl Duplex {
    pub(super) fn of_pipes(from: PipeReader, to: PipeWriter) -> Self {
        Self { reader: Reader::new(from), writer: Writer::Pipe(to) }
    }

    pub fn of_socket(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        let handles = [socket.try_clone()?, socket.try_clone()?, socket];
        handles.iter().try_for_each(|handle| handle.set_nonblocking(true))?;
        let [watched, from, to] = handles;
        let from = Source::Socket(tokio::net::TcpStream::from_std(watched)?, from);
        Ok(Self { reader: Reader { from, has_ended: false }, writer: Writer::Socket(to) })
    }

    /// As [`Reader::read`].
    pub fn read(
        &mut self,
        cx: Option<&mut Context<'_>>,
        take: impl FnOnce(&[u8]),
    ) -> Option<usize> {
        self.reader.read(cx, take).inspect(|_| table::note_waking())
    }

    pub fn has_ended(&self) -> bool {
        self.reader.has_ended
    }

    /// After `WouldBlock`, the next call must start with the same bytes.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.writer {
            Writer::Pipe(pipe) => pipe.write(bytes),
            Writer::Socket(socket) => socket.write(bytes),
            Writer::Closed => Ok(bytes.len()),
        };
        written.inspect(|_| table::note_waking())
    }

    pub fn close_output(&mut self) {
        if let Writer::Socket(socket) = std::mem::replace(&mut self.writer, Writer::Closed) {
            let _ = socket.shutdown(Shutdown::Write);
        }
    }
}
