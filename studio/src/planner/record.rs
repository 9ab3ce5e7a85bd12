//! The planner's game as a replay.

use std::fs::File;
use std::io;
use std::time::SystemTime;

use ares_wid::GameSpec;
use ares_wid::Session;
use ares_wid::game::{Agent, Orders};
use ares_wid::replay::{Header, TurnRecord, Writer};

use super::Plan;
use crate::ceiling::survey::TEAM;

/// `game` is the one that `plan` was made for.
pub fn write_replay(file: File, plan: &Plan, game: &GameSpec) -> io::Result<()> {
    let mut ongoing = Session::new(game.clone());
    for _ in 0..plan.agents {
        ongoing.join(TEAM);
    }
    let date = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let header = Header { date, world: game.world.to_toml(), ..ongoing.header().clone() };
    let mut writer = Writer::new(file, &header)?;
    while ongoing.game().ending().is_none() {
        // A replay holds only orders that counted.
        let turn = |(orders, agent): (Orders, &Agent)| TurnRecord {
            orders: if agent.is_alive() { orders } else { Orders::default() },
            ..TurnRecord::default()
        };
        let orders = plan.orders(ongoing.game().round() + 1);
        let turns: Vec<_> = orders.into_iter().zip(ongoing.game().agents()).map(turn).collect();
        let events = ongoing.play(&turns, &[]).events;
        writer.round(&ongoing.record(turns, Vec::new(), events))?;
    }
    writer.finish(&ongoing.outcome())
}
