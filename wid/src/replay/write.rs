//! Writes a replay as the game goes.

use std::fs::File;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::{Header, LastLine, RoundRecord};
use crate::outcome::Outcome;

/// A flush costs compression, so a fast game does not flush every round.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

pub struct Writer {
    file: GzEncoder<File>,
    buffer: Vec<u8>,
    flushed_at: Instant,
}

impl Writer {
    pub fn new(file: File, header: &Header) -> io::Result<Self> {
        let file = GzEncoder::new(file, Compression::new(2));
        let mut writer = Self { file, buffer: Vec::new(), flushed_at: Instant::now() };
        writer.line(header)?;
        writer.flush()?;
        Ok(writer)
    }

    pub fn round(&mut self, record: &RoundRecord) -> io::Result<()> {
        self.line(record)?;
        if self.flushed_at.elapsed() >= FLUSH_EVERY { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self, result: &Outcome) -> io::Result<()> {
        self.line(&LastLine { result })?;
        self.file.try_finish()
    }

    fn line(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.buffer.clear();
        serde_json::to_writer(&mut self.buffer, value)?;
        self.buffer.push(b'\n');
        self.file.write_all(&self.buffer)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flushed_at = Instant::now();
        self.file.flush()
    }
}
