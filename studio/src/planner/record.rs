//! The planner's game as a replay.

use std::fs::File;
use std::io;
use std::time::SystemTime;

use ares_wid::replay::{TurnRecord, Writer};
use ares_wid::{GameSpec, Session};

use super::Plan;
use crate::ceiling::start::TEAM;

/// `game` is the one that `plan` was made for.
pub fn write_replay(file: File, plan: &Plan, game: &GameSpec) -> io::Result<()> {
    let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let mut session = Session::recorded(game.clone(), date).map_err(io::Error::other)?;
    for _ in 0..plan.agents {
        session.join(TEAM);
    }
    let mut writer = Writer::new(file, session.header())?;
    while !session.is_over() {
        let orders = plan.orders(session.game().round() + 1).into_iter();
        let turns = orders.map(|orders| TurnRecord { orders, ..TurnRecord::default() }).collect();
        writer.round(&session.play(turns, Vec::new()).record)?;
    }
    writer.finish(&session.outcome())
}
