//! A replay as one page that works offline. Students' text reaches it only as packed data.

mod ground;
mod programme;
mod reel;

use std::io::{BufWriter, Write};

use anyhow::{Result, anyhow};
use ares_wid::film::Film;
use ares_wid::game::Event;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use sha2::{Digest, Sha256};

use programme::Programme;
use reel::Reel;

/// Each after those that it imports.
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

pub fn html(film: &Film) -> Result<String> {
    let frame = |round| film.frame(round).map_err(|cause| anyhow!(cause));
    let mut programme = Programme::new(film, &frame(0)?, &frame(film.rounds())?);
    let (mut reels, mut reel) = (String::new(), Reel::default());
    for round in 0..=film.rounds() {
        let deeds = deeds(film, round)?;
        programme.note_deeds(film, round, &deeds);
        // A whole frame costs as much as the map is large, and only an event changes the standings.
        if round == 0
            || film.events().binary_search_by_key(&round, |(when, _)| *when).is_ok()
            || deeds.iter().any(|deed| matches!(deed, Event::Restacked { .. }))
        {
            programme.note(&frame(round)?);
        }
        reel.add(film, round)?;
        if reel.is_full() || round == film.rounds() {
            reels += &packed(&format!("data-until=\"{round}\""), &std::mem::take(&mut reel))?;
        }
    }
    let data = packed("id=\"programme\"", &programme)? + &reels;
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
fn deeds(film: &Film, round: u32) -> Result<Vec<Event>> {
    if film.header().rules.is_classic() {
        return Ok(Vec::new());
    }
    let record = film.record(round).map_err(anyhow::Error::msg)?;
    Ok(record.map(|record| record.events).unwrap_or_default())
}

/// As a content security policy names the one text that it allows.
pub fn fingerprint(text: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)))
}

fn packed(attribute: &str, data: &impl Serialize) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    let mut buffered = BufWriter::new(&mut gzip);
    serde_json::to_writer(&mut buffered, data)?;
    buffered.flush()?;
    drop(buffered);
    let text = STANDARD.encode(gzip.finish()?);
    Ok(format!("<script type=\"text/plain\" {attribute}>{text}</script>\n"))
}
