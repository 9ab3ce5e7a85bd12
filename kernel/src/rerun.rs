//! Gives one agent its recorded percepts again, alone and with ample CPU.

use std::time::Duration;

use anyhow::{Context, Result};
use ares_protocol::AgentId;
use ares_wid::game::Orders;
use ares_wid::outcome::Lapse;
use ares_wid::remarks::Unfinished;
use ares_wid::replay::{LoggedTurn, LoggedTurns, PerceptLog, TurnRecord};
use serde::Serialize;

use crate::agents::Agents;
use crate::context::GameContext;
use crate::seat::Budget;
use crate::startup::Startup;
use crate::wid::MapSource;
use crate::{Config, GameEvent};

/// A turn or a start-up that the agent ended in the game may take this much CPU, and ten times
/// what it took then. Only an endless loop is meant to pass that.
const AMPLE_CPU: Duration = Duration::from_secs(10);

#[derive(Debug, Serialize)]
pub struct Rerun {
    pub agent: AgentId,
    /// The last round that it was given.
    pub rounds: u32,
    /// How it failed this time, whether or not it did so in the game.
    pub failure: Option<String>,
    /// A turn that it did not end this time, as in an endless loop.
    pub unfinished: Option<Unfinished>,
    /// How it failed after its last turn.
    pub after_last_turn: Option<String>,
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
    turns: LoggedTurns,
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
        let startup = Duration::from_millis(rules.turn.startup_ms.into());
        let startup = if log.dialect.is_some() { startup + AMPLE_CPU } else { startup };
        let context = GameContext::new(map, rules, 0, log.map.rows);
        let mut agents = Agents::new(context, config, on_event)?;
        agents.context.roster = percepts.roster();
        Startup::new(&mut agents, config).start_one(log, startup).await?;
        let rerun = feed(&mut agents, agent, turns, before).await?;
        if rerun.interrupted && agents.seats[0].is_awaited() {
            agents.seats[0].mark_unfinished();
        }
        agents.dismiss_all();
        let remarks = agents.wait_for_exits().await?.remove(0);
        Ok(Rerun {
            unfinished: remarks.unfinished,
            after_last_turn: remarks.after_last_turn,
            ..rerun
        })
    })
}

async fn feed(
    agents: &mut Agents<'_>,
    agent: AgentId,
    mut turns: LoggedTurns,
    before: &mut dyn FnMut(u32),
) -> Result<Rerun> {
    let mut rerun = Rerun {
        agent,
        rounds: 0,
        failure: None,
        unfinished: None,
        after_last_turn: None,
        difference: None,
        interrupted: false,
    };
    agents.seats[0].close_startup(&agents.context);
    let (mut clock, mut depends_on_timing) = (Duration::ZERO, false);
    let mut budget = Budget::for_rounds(&agents.context.rules.turn, clock);
    let mut held = Vec::new();
    // A turn that overran went on into later rounds, whose percepts came with the turn after it.
    while let turn @ [first, later @ ..] = &rounds_of_next_turn(&mut turns)?[..] {
        before(first.told.round);
        let seat = &mut agents.seats[0];
        for told in held.drain(..) {
            seat.skip_round(told, &agents.context);
        }
        let mut told = first.told.clone();
        told.cpu_left_ms = Some(budget.allowance().as_millis() as u32);
        let was_ended = turn.last().is_some_and(|last| last.did.lapse != Some(Lapse::Overrun));
        let took = turn.iter().fold(0, |sum: u64, logged| sum.saturating_add(logged.did.cpu_us));
        seat.allow_cpu(if was_ended {
            AMPLE_CPU + 10 * Duration::from_micros(took)
        } else {
            Budget::for_rounds(&agents.context.rules.turn, clock).allowance()
        });
        seat.is_expected_to_stall = turn.iter().any(|it| it.did.lapse == Some(Lapse::Stall));
        seat.open_round(told, &agents.context);
        agents.wait_for_all().await?;
        (rerun.rounds, rerun.interrupted) = (first.told.round, agents.is_interrupted());
        if rerun.interrupted {
            break;
        }

        let TurnRecord { orders: now, lapse, .. } = agents.seats[0].close_round(&agents.context);
        let is_newly_stuck = was_ended && lapse == Some(Lapse::Overrun);
        agents.report();
        held.extend(later.iter().map(|logged| logged.told.clone()));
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
        if is_newly_stuck || essentials(&now) != essentials(&recorded) {
            rerun.difference =
                Some(Difference { round: first.told.round, recorded, now, depends_on_timing });
            break;
        }
    }
    Ok(rerun)
}

/// Empty after the last turn.
fn rounds_of_next_turn(turns: &mut LoggedTurns) -> Result<Vec<LoggedTurn>> {
    let mut rounds = Vec::new();
    for logged in turns {
        if rounds.push_mut(logged?).did.lapse != Some(Lapse::Overrun) {
            break;
        }
    }
    Ok(rounds)
}
