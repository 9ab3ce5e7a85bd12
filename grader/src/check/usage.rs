//! CPU and memory, against their limits.

use ares_wid::outcome::Lapse;
use ares_wid::remarks::DropCount;
use ares_wid::replay::TurnRecord;
use ares_wid::rules::Rules;

use super::tryout::{Agent, Tryout};
use super::{Game, Kind, Report};

/// The share of a limit from which a slower machine or a larger world may pass it.
const CLOSE: f64 = 0.7;
const MIB: u64 = 1 << 20;

const THINK_LESS: &str = "Do less in a turn: look for an endless loop, keep paths and plans from \
                          earlier turns, and bound each search.";
const START_LIGHTER: &str = "Join the game first, and import and precompute less before round 1.";
const HOLD_LESS: &str = "Keep less in memory: drop old percepts, and bound caches and searches.";

/// Says whether the agent failed for passing a limit.
pub fn examine(agent: Agent<'_>, rules: &Rules, report: &mut Report) -> bool {
    if agent.outcome.startup_cpu_ms < rules.turn.startup_ms.into() {
        turns(agent, rules, report);
    }
    startup(agent, rules, report) | memory(agent, rules, report)
}

fn turns(agent: Agent<'_>, rules: &Rules, report: &mut Report) {
    let (budget, bank) = (f64::from(rules.turn.cpu_ms), f64::from(rules.turn.bank_ms));
    let limit = format!("turn.cpu_ms is {budget}, and turn.bank_ms {bank} for the whole game");
    let mut times: Vec<_> =
        agent.turns().map(|(round, turn)| (turn.cpu_us as f64 / 1000.0, round)).collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(longest, round)) = times.last() else { return };
    let usual = times[(times.len() - 1) / 2].0;
    // A busy machine may be too late to stop a turn, which is then overdrawn. The fault is the same.
    let is_over = |turn: &TurnRecord| matches!(turn.lapse, Some(Lapse::Overrun | Lapse::Overdrawn));
    let drawn: f64 = times.iter().map(|(time, _)| (time - budget).max(0.0)).sum();

    if let Some((round, _)) = agent.turns().find(|(_, turn)| is_over(turn)) {
        let (who, place) = (agent.at(round), agent.stuck_at());
        let cause = if usual > budget && times.len() > 2 {
            format!("{who} ran over the CPU limit, as its usual turn takes {usual:.0} ms: {limit}.")
        } else {
            format!("{who} ran over the CPU limit: {limit}.")
        };
        report.problem(Kind::Cpu, cause + &place, THINK_LESS);
    } else if usual >= CLOSE * budget || longest >= CLOSE * (budget + bank) || drawn > CLOSE * bank
    {
        let cause = format!(
            "{} came close to the CPU limit, with {longest:.0} ms where its usual turn takes \
             {usual:.0} ms: {limit}. The grader's machine may be slower.",
            agent.at(round)
        );
        report.note(Kind::Cpu, cause, THINK_LESS);
    }
}

fn startup(agent: Agent<'_>, rules: &Rules, report: &mut Report) -> bool {
    let (used, limit) = (agent.outcome.startup_cpu_ms, f64::from(rules.turn.startup_ms));
    let figures = format!("with {used:.0} ms: turn.startup_ms is {limit}");
    let cause = |how: &str| format!("{} {how} the CPU limit, {figures}.", agent.at(0));
    if used >= limit {
        report.problem(Kind::Cpu, cause("ran over") + &agent.stuck_at(), START_LIGHTER);
    } else if used >= CLOSE * limit {
        report.note(Kind::Cpu, cause("came close to"), START_LIGHTER);
    }
    used >= limit && agent.dialect().is_none()
}

fn memory(agent: Agent<'_>, rules: &Rules, report: &mut Report) -> bool {
    let (peak, limit) = (agent.conduct.peak_memory_bytes, u64::from(rules.turn.memory_mb));
    let figures = format!("with {} MiB: turn.memory_mb is {limit}", peak.div_ceil(MIB));
    if peak > limit * MIB {
        let who = agent.at(agent.dialect().and(agent.outcome.round).unwrap_or(0));
        let cause = format!("{who} went over the memory limit and was ended, {figures}.");
        report.problem(Kind::Memory, cause + &agent.stuck_at(), HOLD_LESS);
    } else if peak as f64 >= CLOSE * (limit * MIB) as f64 {
        let cause =
            format!("Agent {} came close to the memory limit, {figures}.", agent.outcome.id);
        report.note(Kind::Memory, cause, HOLD_LESS);
    }
    peak > limit * MIB
}

pub fn sum_up(tryouts: &[Tryout], report: &mut Report) {
    let agents = || tryouts.iter().flat_map(Tryout::agents);
    let connected = agents().filter(|agent| agent.dialect().is_some());
    report.max_turn_cpu_ms = connected.map(|agent| agent.outcome.max_turn_cpu_ms).reduce(f64::max);
    let peaks = agents().map(|agent| agent.conduct.peak_memory_bytes.div_ceil(MIB));
    report.peak_memory_mb = peaks.max().filter(|&peak| peak > 0);
    // A limit that was passed needs no note that it is near.
    let problems = &report.problems;
    report.notes.retain(|note| problems.iter().all(|problem| problem.cure != note.cure));
    report.dropped = DropCount::sum(agents().flat_map(|agent| &agent.outcome.remarks.dropped));
    for Tryout { outcome, replay, .. } in tryouts {
        let (world, rounds) = (outcome.world.clone(), outcome.rounds);
        let (seed, score) = (outcome.seed, outcome.teams[0].score);
        let replay = replay.as_ref().map(|file| file.display().to_string());
        let dropped = outcome.teams[0].agents.iter().flat_map(|agent| &agent.remarks.dropped);
        let dropped = DropCount::sum(dropped);
        report.games.push(Game { world, seed, rounds, score, dropped, replay });
    }
}
