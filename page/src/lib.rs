//! A replay as one page that works offline. Students' text reaches it only as packed data.
//!
//! Internal to ARES. It is apart from the viewer so that the gym can use it without a terminal.

mod chunk;
mod ground;
mod index;

use std::io::Read;

use ares_wid::film::Film;
use ares_wid::game::Event;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde::Serialize;
use sha2::{Digest, Sha256};

use chunk::RoundChunk;
use index::PageIndex;

/// Each module comes after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("dom.js"),
    include_str!("film.js"),
    include_str!("palette.js"),
    include_str!("paint.js"),
    include_str!("ground.js"),
    include_str!("map.js"),
    include_str!("plot.js"),
    include_str!("panels.js"),
    include_str!("toggles.js"),
    include_str!("main.js"),
];

/// Why a replay cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("the game has no agents")]
    NoAgents,
    #[error("{0}")]
    Damaged(String),
    #[error("cannot pack the page's data: {0}")]
    Packing(#[from] serde_json::Error),
}

impl From<String> for ReplayError {
    fn from(damage: String) -> Self {
        Self::Damaged(damage)
    }
}

pub fn html(film: &Film) -> Result<String, ReplayError> {
    let mut index = PageIndex::new(film, &film.frame(0)?, &film.frame(film.rounds())?);
    let (mut chunks, mut chunk) = (String::new(), RoundChunk::default());
    for round in 0..=film.rounds() {
        let events = family_events(film, round)?;
        index.note_events(film, round, &events);
        // A whole frame costs as much as the map is large, and only an event changes the standings.
        if round == 0
            || film.events().binary_search_by_key(&round, |(when, _)| *when).is_ok()
            || events.iter().any(|event| matches!(event, Event::Restacked { .. }))
        {
            index.note(&film.frame(round)?);
        }
        chunk.add(film, round)?;
        if chunk.is_full() || round == film.rounds() {
            chunks += &packed(&format!("data-until=\"{round}\""), &std::mem::take(&mut chunk))?;
        }
    }
    let data = packed("id=\"index\"", &index)? + &chunks;
    // A page opened from a disk cannot import, so the modules become one.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let style = include_str!("page.css");
    let allowed = format!("script-src {}; style-src {}", fingerprint(&script), fingerprint(style));
    Ok(include_str!("page.html")
        .replace("<!-- allowed -->", &allowed)
        .replace("<!-- style -->", &format!("<style>{style}</style>"))
        .replace("<!-- script -->", &format!("{data}<script type=\"module\">{script}</script>")))
}

/// A round's events, if a rule family may have added to them.
fn family_events(film: &Film, round: u32) -> Result<Vec<Event>, ReplayError> {
    if film.header().rules.is_classic() {
        return Ok(Vec::new());
    }
    Ok(film.record(round)?.map(|record| record.events).unwrap_or_default())
}

/// The hash by which a content security policy allows this script or style.
pub fn fingerprint(text: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)))
}

fn packed(attribute: &str, data: &impl Serialize) -> serde_json::Result<String> {
    let mut gzip = Vec::new();
    let json = serde_json::to_vec(data)?;
    let mut encoder = GzEncoder::new(json.as_slice(), Compression::default());
    encoder.read_to_end(&mut gzip).map_err(serde_json::Error::io)?;
    Ok(format!("<script type=\"text/plain\" {attribute}>{}</script>\n", STANDARD.encode(gzip)))
}
