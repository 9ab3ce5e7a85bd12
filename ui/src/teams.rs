//! Starts a new team, and notices when the files of a game are saved.

use std::hash::{DefaultHasher, Hash, Hasher};

use ares_grader::course::Kit;
use ares_kernel::TeamSpec;
use ares_teams::kit;
use ares_wid::rules::DEFAULT_FILE;
use axum::Json;
use axum::extract::State;
use axum::routing::post;
use serde::Deserialize;

use crate::choices::Choices;
use crate::reply::{Refusal, Reply, blocking};
use crate::{Routes, Shared};

const DEPTH: usize = 12;
const MOST_WATCHED: usize = 5000;
/// Editors, compilers and games write these, so a change to one is no reason to run again.
const NOT_WATCHED: [&str; 8] = ["~", "#", ".swp", ".tmp", ".log", ".ares", ".class", ".o"];

pub fn routes() -> Routes {
    Routes::new().route("/teams", post(make)).route("/stamp", post(stamp))
}

#[derive(Deserialize)]
struct NewTeam {
    name: String,
    language: String,
}

/// Answers with the team's name in the lists.
async fn make(State(app): Shared, Json(team): Json<NewTeam>) -> Reply<Json<Option<String>>> {
    blocking(move || {
        if !kit::LANGUAGES.contains(&team.language.as_str()) {
            return Err(Refusal::invalid("There is no starter in that language."));
        }
        if !matches!(TeamSpec::from(team.name.as_str()), TeamSpec::Path(_)) {
            return Err(Refusal::invalid("A team's name cannot start with builtin: or cmd:."));
        }
        let place = app.folder.place(&team.name)?;
        if place.exists() {
            return Err(Refusal::invalid(format!("{} is already there.", place.display())));
        }
        let Kit { files, .. } = Kit::for_team_in(&place, &team.language);
        ares_files::disk::write_all_new(&place, &files, &[])?;
        Ok(app.folder.name_of(&place))
    })
    .await
}

/// Answers with a word that changes whenever a file of the teams, the world or the rules does.
async fn stamp(State(app): Shared, Json(choices): Json<Choices>) -> Reply<Json<String>> {
    blocking(move || {
        let chosen = choices.within(&app.folder)?;
        let teams = chosen.teams.into_iter().filter_map(|team| match team {
            TeamSpec::Path(path) => Some(path),
            _ => None,
        });
        let rules = chosen.rules.or_else(|| app.folder.file(DEFAULT_FILE).ok());
        let tops = teams.chain(chosen.world).chain(rules);
        let mut hasher = DefaultHasher::new();
        for entry in tops.flat_map(|top| app.folder.walk(&top, DEPTH)).take(MOST_WATCHED) {
            let name = entry.file_name().to_string_lossy();
            if let Ok(file) = entry.metadata()
                && file.is_file()
                && !NOT_WATCHED.iter().any(|ending| name.ends_with(ending))
            {
                (entry.path(), file.len(), file.modified().ok()).hash(&mut hasher);
            }
        }
        Ok(format!("{:x}", hasher.finish()))
    })
    .await
}
