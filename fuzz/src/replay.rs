//! The lines of a replay or of exported percepts. They are packed here, so that gzip's checksum
//! does not refuse every change.
#![no_main]

use std::io::{Cursor, Write};

use ares_protocol::AgentId;
use ares_wid::film::Film;
use ares_wid::replay::{PerceptLog, Reader};
use flate2::Compression;
use flate2::write::GzEncoder;

libfuzzer_sys::fuzz_target!(|lines: &[u8]| {
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    packer.write_all(lines).unwrap();
    let file = Cursor::new(packer.finish().unwrap());
    // This also verifies the replay.
    let _ = PerceptLog::of_team("fuzzed", || Ok(file.clone()), AgentId(1));
    if let Ok(film) = Reader::new("fuzzed", file).and_then(Film::read) {
        for round in 0..=film.rounds() {
            let _ = film.frame(round);
        }
        if film.roster().member(AgentId(1)).is_some() {
            film.eyes(AgentId(1), film.rounds());
        }
    }
});
