//! Gives one agent its recorded percepts again, alone and with no limit on its CPU.

use std::time::Duration;

use anyhow::{Context, Result};
use ares_protocol::AgentId;
use ares_wid::game::Orders;
use ares_wid::outcome::Lapse;
use ares_wid::replay::{AgentLog, LoggedTurn, PerceptLog};
use serde::Serialize;

use crate::agents::Agents;
use crate::context::GameContext;
use crate::seat::Budget;
use crate::startup::Startup;
use crate::wid::MapSource;
use crate::{Config, GameEvent};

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
    percepts: &PerceptLog,
    agent: AgentId,
    config: &Config,
    on_event: &mut dyn FnMut(GameEvent),
    before: &mut dyn FnMut(u32),
) -> Result<Rerun> {
    let log = percepts.agent(agent).context("the agent is not in the recording")?;
    let mut rules = percepts.rules.clone();
    rules.protocol.framed =
        log.dialect.filter(|dialect| dialect.is_framed()).unwrap_or(rules.protocol.framed);
    crate::game::protection(config)?;
    crate::block_on(async {
        let map = MapSource::Recorded(log.map.clone());
        let mut agents = Agents::new(GameContext::new(map, rules, 0, log.map.rows), config)?;
        agents.context.roster = percepts.roster();
        Startup { agents: &mut agents, config, on_event }.start_one(log).await?;
        let rerun = feed(&mut agents, log, before).await?;
        agents.dismiss_all();
        agents.wait_for_exits().await?;
        Ok(rerun)
    })
}

async fn feed(agents: &mut Agents, log: &AgentLog, before: &mut dyn FnMut(u32)) -> Result<Rerun> {
    let mut rerun = Rerun {
        agent: log.welcome.id,
        rounds: 0,
        failure: None,
        difference: None,
        interrupted: false,
    };
    agents.seats[0].close_startup(&agents.context);
    let (mut clock, mut depends_on_timing) = (Duration::ZERO, false);
    let mut budget = Budget::for_rounds(&agents.context.rules.turn, clock);
    let mut held: Vec<&LoggedTurn> = Vec::new();
    // A turn that overran went on into later rounds, whose percepts came with the turn after it.
    for turn in log.rounds.split_inclusive(|logged| logged.did.lapse != Some(Lapse::Overrun)) {
        let (first, later) = turn.split_first().context("a turn has a round")?;
        before(first.told.round);
        let seat = &mut agents.seats[0];
        for logged in held.drain(..) {
            seat.skip_round(logged.told.clone(), &agents.context);
        }
        let mut told = first.told.clone();
        told.cpu_left_ms = Some(budget.allowance().as_millis() as u32);
        seat.open_round(told, &agents.context);
        agents.wait_for_all().await?;
        (rerun.rounds, rerun.interrupted) = (first.told.round, agents.is_interrupted());
        if rerun.interrupted {
            break;
        }

        let now = agents.seats[0].close_round(&agents.context).orders;
        held.extend(later);
        for logged in turn {
            clock = clock.saturating_add(Duration::from_micros(logged.did.cpu_us));
            budget.settle(clock);
            depends_on_timing |= logged.did.lapse.is_some();
        }
        let mut orders = turn.iter().map(|logged| &logged.did.orders);
        let recorded = orders.rfind(|it| **it != Orders::default()).cloned().unwrap_or_default();
        rerun.failure.clone_from(&now.failure);
        let essentials = |orders: &Orders| {
            (orders.action.clone(), orders.messages.clone(), orders.failure.is_some())
        };
        if essentials(&now) != essentials(&recorded) {
            rerun.difference =
                Some(Difference { round: first.told.round, recorded, now, depends_on_timing });
            break;
        }
    }
    Ok(rerun)
}
