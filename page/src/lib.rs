//! The viewer for browsers, and a replay as one page that works offline. Students' text reaches a
//! browser only as data.
//!
//! Internal to ARES. It is apart from the terminal's viewer so that the gym can use it.

mod chunk;
mod feed;
mod ground;
mod head;
mod still;
mod summary;

use std::io::Read;

use ares_wid::film::Film;
use ares_wid::outcome::Ending;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde::Serialize;
use sha2::{Digest, Sha256};

use feed::Piece;
pub use feed::{Feed, first_difference};
use head::Briefing;
pub use still::Still;

macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../web/", $name)))),*] };
}

/// The viewer's files, by name. Each module comes after those that it imports.
pub const ASSETS: &[(&str, &str)] = assets![
    "theme.css",
    "viewer.css",
    "helpers.js",
    "dom.js",
    "palette.js",
    "paint.js",
    "ground.js",
    "film.js",
    "frame.js",
    "knowledge.js",
    "camera.js",
    "agents.js",
    "map.js",
    "charts.js",
    "statistics.js",
    "agent-panel.js",
    "cell-panel.js",
    "lists.js",
    "legend.js",
    "toggles.js",
    "stage.js",
    "side.js",
    "transport.js",
    "keys.js",
    "viewer.js",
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
    let (mut feed, mut data) = (Feed::new(), String::new());
    let head = feed.summarizer.begin(film)?;
    while let Some(chunk) = feed.next_chunk(film)? {
        data += &packed("chunk", &format!("data-until=\"{}\"", chunk.until), &chunk)?;
    }
    for owner in Briefing::owners(film) {
        let agent = owner.map(|id| format!("data-agent=\"{id}\"")).unwrap_or_default();
        data += &packed("briefing", &agent, &Briefing::of(film, owner))?;
    }
    let ending = film.outcome().map_or(Ending::Interrupted, |outcome| outcome.ending);
    let summary = feed.summarizer.take(film, Some(ending));
    let index = Piece { head: Some(head), summary: Some(summary), ..Piece::default() };
    let data = packed("index", "", &index)? + &data;

    let of_kind = |kind| ASSETS.iter().filter(move |it| it.0.ends_with(kind)).map(|it| it.1);
    // A page opened from a disk cannot import, so the modules become one.
    let modules = of_kind(".js").chain([include_str!("../web/main.js")]);
    let lines = modules.flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let style: String = of_kind(".css").collect();
    let allowed = format!("script-src {}; style-src {}", fingerprint(&script), fingerprint(&style));
    Ok(include_str!("../web/page.html")
        .replace("<!-- allowed -->", &allowed)
        .replace("<!-- style -->", &format!("<style>{style}</style>"))
        .replace("<!-- script -->", &format!("{data}<script type=\"module\">{script}</script>")))
}

/// The hash by which a content security policy allows this script or style.
pub fn fingerprint(text: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)))
}

fn packed(part: &str, attribute: &str, data: &impl Serialize) -> serde_json::Result<String> {
    let mut gzip = Vec::new();
    let json = serde_json::to_vec(data)?;
    let mut encoder = GzEncoder::new(json.as_slice(), Compression::default());
    encoder.read_to_end(&mut gzip).map_err(serde_json::Error::io)?;
    Ok(format!(
        "<script type=\"text/plain\" data-part=\"{part}\" {attribute}>{}</script>\n",
        STANDARD.encode(gzip)
    ))
}
