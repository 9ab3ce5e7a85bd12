//! What a backup carries of the results folder: the parts that playing again would not bring back.

use anyhow::Result;
use ares_files::{disk, load};
use ares_grader::grades::POLICY;
use ares_grader::settings::Settings;
use serde::{Deserialize, Serialize};

use crate::App;
use crate::state::State;
use crate::store::Setting;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Carried {
    /// The text of the grades file, with the instructor's penalties and overrides.
    grades: Option<String>,
    /// The final draws its own where the course has none.
    pub secret: Option<u64>,
}

impl Setting for Carried {
    const NAME: &str = "carried from the results folder";
}

impl Carried {
    /// Keeps what it has of anything that the results folder lacks.
    pub fn updated(self, state: &State) -> Result<Self> {
        let file = state.results().join(POLICY);
        let grades = file.exists().then(|| load::text(&file)).transpose()?;
        let secret = Settings::load(&state.results()).ok().and_then(|settings| settings.secret);
        Ok(Self {
            grades: grades.map(|it| it.text).or(self.grades),
            secret: secret.or(self.secret),
        })
    }

    /// Puts the grades file back once the final has made its folder, unless that has one.
    pub fn restore(app: &App) -> Result<()> {
        let Some(text) = app.store.read(Self::load)?.grades else { return Ok(()) };
        let file = app.state.results().join(POLICY);
        if !file.exists() {
            disk::write_private(&file, text.as_bytes())?;
        }
        app.store.write(|db| Self::change(db, |carried| carried.grades = None))
    }
}
