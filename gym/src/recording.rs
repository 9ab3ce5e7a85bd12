//! Makes a replay by playing a game's turns again, so that an episode pays nothing for it before.

use std::time::SystemTime;

use ares_wid::replay::{TurnRecord, Writer};
use ares_wid::{GameSpec, Session};
use pyo3::PyResult;

use crate::error::Error;

/// `teams` has each agent's team. If the game is not over, the replay ends without a result.
pub fn replay(spec: &GameSpec, teams: &[String], rounds: &[Vec<TurnRecord>]) -> PyResult<Vec<u8>> {
    let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let mut session = Session::recorded(spec.clone(), date).map_err(Error::from)?;
    for team in teams {
        session.join(team);
    }
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, session.header())?;
    for turns in rounds {
        writer.round(&session.play(turns.clone(), Vec::new()).record)?;
    }
    if session.is_over() {
        writer.finish(&session.outcome())?;
    } else {
        drop(writer);
    }
    Ok(bytes)
}
