//! The planner's game as a replay.

use std::fs::File;
use std::io;
use std::time::SystemTime;

use ares_protocol::Dialect;
use ares_wid::game::{Agent, ENGINE, Orders};
use ares_wid::outcome::{Entrant, Protection};
use ares_wid::replay::{self, Header, Match, TurnRecord, Writer};
use ares_wid::rules::Rules;
use ares_wid::world::World;

use super::Plan;
use crate::ceiling::survey::{Survey, TEAM};

/// The world, the rules and the seed are those that `plan` was made for.
pub fn write_replay(
    file: File,
    plan: &Plan,
    world_name: &str,
    world: &World,
    rules: &Rules,
    seed: u64,
) -> io::Result<()> {
    let game = Survey::new(world, rules, seed).game;
    let entrant = Entrant {
        team: TEAM.to_owned(),
        submission: None,
        dialect: Some(Dialect::Json),
        metered: false,
        startup_cpu_us: 0,
    };
    let header = Header {
        format: replay::FORMAT.to_owned(),
        version: replay::VERSION,
        engine: ENGINE,
        date: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        seed,
        world_name: world_name.to_owned(),
        world: world.to_toml(),
        rules: game.rules().clone(),
        agents: vec![entrant; plan.agents],
        protection: Protection::default(),
    };
    let mut writer = Writer::new(file, &header)?;
    let mut ongoing = Match::new(game, header);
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
