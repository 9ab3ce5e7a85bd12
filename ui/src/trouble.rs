//! What went wrong, with the lines of the user's own files that it names.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ares_kernel::{BuildError, TeamSpec};
use ares_protocol::AgentId;
use ares_wid::outcome::{AgentOutcome, Fate, Outcome};
use regex_lite::Regex;
use serde::Serialize;

use crate::folder::Folder;

const STUCK: &str = "An agent is stuck";
const MOST_PLACES: usize = 4;
const LINES_AROUND: usize = 3;
const LINE_CHARS: usize = 240;
/// A failure's reason names the team's own code after these words, the innermost call first.
const OWN_CODE: &str = "Its code was at ";

/// `agent.c:12`, `agent.py, line 12` and `"agent.py", line 12`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([^\s"'():|]+\.\w+)(?::|"?, line )(\d+)"#).expect("a valid pattern")
});

#[derive(Serialize)]
pub struct Trouble {
    title: &'static str,
    text: String,
    /// The agents that failed in this way, each with its round.
    agents: Vec<(AgentId, u32)>,
    places: Vec<Place>,
}

#[derive(PartialEq, Serialize)]
pub struct Place {
    file: String,
    line: usize,
    /// The lines around it, each with its number.
    excerpt: Vec<(usize, String)>,
}

impl Trouble {
    pub fn of_error(error: &anyhow::Error, folder: &Folder, teams: &[TeamSpec]) -> Self {
        let title = if error.is::<BuildError>() {
            "The team does not build"
        } else {
            "This cannot be played"
        };
        let text = format!("{error:#}");
        Self { title, places: Place::all_in(&text, folder, teams), text, agents: Vec::new() }
    }

    /// One for each way in which agents failed. `teams` are in the order of the outcome's.
    pub fn of_outcome(outcome: &Outcome, folder: &Folder, teams: &[TeamSpec]) -> Vec<Self> {
        let mut all = Vec::new();
        for (index, team) in outcome.teams.iter().enumerate() {
            let (spec, mut troubles) =
                (teams.get(index..=index).unwrap_or_default(), Vec::<Self>::new());
            for agent in &team.agents {
                let Some((title, text, round)) = mishap(agent, outcome.rounds) else { continue };
                let agents = vec![(agent.id, round)];
                let new = Self { title, places: Place::all_in(&text, folder, spec), text, agents };
                match troubles.iter_mut().find(|known| known.is_like(&new)) {
                    Some(known) => known.agents.extend(new.agents),
                    None => troubles.push(new),
                }
            }
            all.append(&mut troubles);
        }
        all
    }

    fn is_like(&self, other: &Self) -> bool {
        // Agents in one endless loop are stopped at different lines of it.
        let is_near = |(one, other): (&Place, &Place)| {
            one.file == other.file && one.line.abs_diff(other.line) <= LINES_AROUND
        };
        let is_one_loop = self.title == STUCK
            && self.places.first().zip(other.places.first()).is_some_and(is_near);
        self.title == other.title
            && (self.places == other.places || is_one_loop)
            && (!self.places.is_empty() || self.text == other.text)
    }
}

/// A title, the text, and the round.
fn mishap(agent: &AgentOutcome, last_round: u32) -> Option<(&'static str, String, u32)> {
    let (id, remarks) = (agent.id, &agent.remarks);
    if let Some(reason) = agent.reason.as_ref().filter(|_| agent.status == Fate::Failed) {
        return Some(("An agent failed", reason.clone(), agent.round.unwrap_or(0)));
    }
    if let Some(turn) = &remarks.unfinished {
        return Some((STUCK, format!("Agent {id} {}", turn.in_words()), turn.round));
    }
    Some(("An agent failed after its last turn", remarks.after_last_turn.clone()?, last_round))
}

impl Place {
    /// The places that `text` names in the files of `teams`, or else in the folder.
    pub fn all_in(text: &str, folder: &Folder, teams: &[TeamSpec]) -> Vec<Self> {
        let homes = teams.iter().filter_map(|team| match team {
            TeamSpec::Path(path) if path.is_dir() => Some(path.as_path()),
            TeamSpec::Path(path) => path.parent(),
            _ => None,
        });
        let homes = Vec::from_iter(homes.chain([Path::new(".")]));
        let text = text.rsplit_once(OWN_CODE).map_or(text, |(_, own)| own);
        let mut places = Vec::new();
        for found in PLACE.captures_iter(text) {
            let mut files = homes.iter().map(|home| home.join(&found[1]));
            let place = files.find_map(|file| Self::read(folder, file, found[2].parse().ok()?));
            places.extend(place.filter(|place| !places.contains(place)));
            if places.len() == MOST_PLACES {
                break;
            }
        }
        places
    }

    /// An agent chooses what it prints, so `file` is checked like a path in a request.
    fn read(folder: &Folder, file: PathBuf, line: usize) -> Option<Self> {
        let file = folder.name_of(&PathBuf::from_iter(file.components()))?;
        let source = ares_files::load::text(&folder.file(&file).ok()?).ok()?;
        let numbered = (1..).zip(source.text.lines());
        let near =
            numbered.filter(|(number, _): &(usize, _)| number.abs_diff(line) <= LINES_AROUND);
        let shorten =
            |(number, text): (usize, &str)| (number, text.chars().take(LINE_CHARS).collect());
        let excerpt = Vec::from_iter(near.map(shorten));
        (!excerpt.is_empty()).then_some(Self { file, line, excerpt })
    }
}
