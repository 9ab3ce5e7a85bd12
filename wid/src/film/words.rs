//! The words that every viewer uses for the layers of a map, the layers of a stack and a game's end.

use ares_protocol::Layer;
use serde::Serialize;

use crate::outcome::Ending;

/// One way to colour a map.
#[derive(Clone, Copy, Serialize)]
pub struct ViewWords {
    pub name: &'static str,
    /// What its figures count.
    pub unit: &'static str,
}

pub const VIEWS: [ViewWords; 4] = [
    ViewWords { name: "terrain", unit: "" },
    ViewWords { name: "move cost", unit: "Energy to enter" },
    ViewWords { name: "stack depth", unit: "Layers" },
    ViewWords { name: "life", unit: "Life energy buried" },
];

/// Each kind of layer with its name and its figures. `{key}` stands for a field of the layer.
pub const LAYERS: [(&str, [&str; 2]); 3] = [
    ("rubble", ["rubble for {agents}", "{energy} energy each"]),
    ("group", ["group of {count}", "energy {energy}"]),
    ("survivor", ["survivor", "energy {energy}, damage {damage}, mass {mass}, mental {mental}"]),
];

/// The name and the figures of a layer.
pub fn layer(layer: Layer) -> [String; 2] {
    let fields = serde_json::json!(layer);
    let words = LAYERS.iter().find(|(kind, _)| fields["kind"] == *kind).map(|(_, words)| *words);
    words.unwrap_or_default().map(|words| {
        let fields = fields.as_object().into_iter().flatten();
        fields.fold(words.to_owned(), |words, (key, value)| {
            words.replace(&format!("{{{key}}}"), &value.to_string())
        })
    })
}

/// Why a game ended, on a world that began with so many people.
pub fn ending(ending: Ending, people: u64) -> &'static str {
    match ending {
        Ending::RoundLimit => "time was up",
        Ending::NobodyLeft if people == 0 => "nothing was left to win",
        Ending::NobodyLeft => "nobody was left to save",
        Ending::NoAgents => "no agent was left",
        Ending::Interrupted => "it was interrupted",
    }
}
