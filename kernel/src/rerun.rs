//! Gives one agent its recorded percepts again, alone and with no limit on its CPU.

use std::time::Duration;

use anyhow::{Context, Result};
use ares_protocol::AgentId;
use ares_wid::game::Orders;
use ares_wid::outcome::Lapse;
use ares_wid::replay::{AgentLog, LoggedTurn, PerceptLog};
use serde::Serialize;

use crate::hall::Hall;
use crate::seat::Budget;
use crate::wid::Informant;
use crate::{Config, News, lobby};

#[derive(Debug, Serialize)]
pub struct Rerun {
    pub agent: AgentId,
    /// The last round that it was given.
    pub rounds: u32,
    /// How it failed this time, whether or not it did so in the game.
    pub failure: Option<String>,
    pub difference: Option<Difference>,
    pub interrupted: bool,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub round: u32,
    pub recorded: Orders,
    pub now: Orders,
    /// Whether, in the game, this turn or an earlier one was cut off.
    pub depends_on_timing: bool,
}

/// `config` has one team or else listens. `before` is called ahead of each round that starts a turn.
pub fn rerun(
    memoir: &PerceptLog,
    agent: AgentId,
    config: &Config,
    tell: &mut dyn FnMut(News),
    before: &mut dyn FnMut(u32),
) -> Result<Rerun> {
    let life = memoir.agent(agent).context("the agent is not in the recording")?;
    let mut rules = memoir.rules.clone();
    rules.protocol.framed =
        life.dialect.filter(|dialect| dialect.is_framed()).unwrap_or(rules.protocol.framed);
    crate::game::protection(config)?;
    crate::block_on(async {
        let mut hall =
            Hall::new(Informant::Recorded(life.map.clone()), rules, 0, life.map.rows, config)?;
        hall.table.roster = memoir.roster();
        lobby::seat_one(&mut hall, config, life, tell).await?;
        let rerun = feed(&mut hall, life, before).await?;
        hall.seats[0].dismiss(&hall.table);
        hall.see_off().await?;
        Ok(rerun)
    })
}

async fn feed(hall: &mut Hall, life: &AgentLog, before: &mut dyn FnMut(u32)) -> Result<Rerun> {
    let mut rerun = Rerun {
        agent: life.welcome.id,
        rounds: 0,
        failure: None,
        difference: None,
        interrupted: false,
    };
    hall.seats[0].close_startup(&hall.table);
    let (mut clock, mut depends_on_timing) = (Duration::ZERO, false);
    let mut budget = Budget::for_rounds(&hall.table.rules.turn, clock);
    let mut held = Vec::new();
    // A turn that overran went on into later rounds, whose percepts came with the turn after it.
    for turn in life.rounds.split_inclusive(|lived| lived.did.lapse != Some(Lapse::Overrun)) {
        let (first, later) = turn.split_first().context("a turn has a round")?;
        before(first.told.round);
        let seat = &mut hall.seats[0];
        held.drain(..).for_each(|lived: &LoggedTurn| seat.hold(lived.told.clone(), &hall.table));
        let mut told = first.told.clone();
        told.cpu_left_ms = Some(budget.allowance().as_millis() as u32);
        seat.open_round(told, &hall.table);
        hall.attend_all().await?;
        (rerun.rounds, rerun.interrupted) = (first.told.round, hall.is_interrupted());
        if rerun.interrupted {
            break;
        }

        let now = hall.seats[0].close_round(&hall.table).orders;
        held.extend(later);
        for lived in turn {
            clock = clock.saturating_add(Duration::from_micros(lived.did.cpu_us));
            budget.settle(clock);
            depends_on_timing |= lived.did.lapse.is_some();
        }
        let recorded = turn
            .iter()
            .map(|lived| &lived.did.orders)
            .rfind(|orders| **orders != Orders::default())
            .cloned()
            .unwrap_or_default();
        rerun.failure.clone_from(&now.failure);
        let gist = |orders: &Orders| {
            (orders.action.clone(), orders.messages.clone(), orders.failure.is_some())
        };
        if gist(&now) != gist(&recorded) {
            rerun.difference =
                Some(Difference { round: first.told.round, recorded, now, depends_on_timing });
            break;
        }
    }
    Ok(rerun)
}
