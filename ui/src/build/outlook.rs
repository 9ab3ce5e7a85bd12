//! What a team can score on a world: the figures of `ares world check`.

use ares_studio::{ceiling, planner};
use ares_wid::GameSpec;
use serde::Serialize;

/// On a larger world, the figures would come too late to follow the changes.
const MOST_CELLS: i32 = 128 * 128;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outlook {
    ceiling: Option<u64>,
    planner: Option<u64>,
    least_energy: Option<u64>,
    /// Why a figure is missing.
    remark: Option<String>,
}

impl Outlook {
    pub fn of(game: &GameSpec) -> Self {
        let (rows, cols) = game.size();
        if rows * cols > MOST_CELLS {
            let remark = "this world is too large for live figures; use ares world check";
            return Self { remark: Some(remark.to_owned()), ..Self::default() };
        }
        let plan = planner::supports(&game.rules).map(|()| planner::plan(game).score);
        let least_energy = game.rules.is_path().then(|| planner::least_energy(game)).flatten();
        let unsupported = plan.as_ref().err().filter(|_| least_energy.is_none());
        Self {
            ceiling: Some(ceiling::bound(game)),
            remark: unsupported.map(|why| format!("no planner: {why}")),
            planner: plan.ok(),
            least_energy,
        }
    }
}
