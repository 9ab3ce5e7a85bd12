//! Writes a replay as the game goes.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::{Header, LastLine, RoundRecord};
use crate::outcome::Outcome;

pub struct Writer<W: Write> {
    file: GzEncoder<W>,
    buffer: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(file: W, header: &Header) -> io::Result<Self> {
        let mut writer =
            Self { file: GzEncoder::new(file, Compression::new(2)), buffer: Vec::new() };
        writer.line(header)?;
        writer.flush()?;
        Ok(writer)
    }

    pub fn round(&mut self, record: &RoundRecord) -> io::Result<()> {
        self.line(record)
    }

    /// Makes the rounds so far readable, at some cost in compression.
    pub fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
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
}
