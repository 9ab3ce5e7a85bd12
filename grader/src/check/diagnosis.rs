//! From what happened in a tryout to causes and cures.

use ares_files::system::quoted;
use ares_kernel::Silence;
use ares_protocol::Dialect;
use ares_wid::Setting;
use ares_wid::game::{Cause, Event, Orders};
use ares_wid::rules::Rules;

use super::language::Language;
use super::tryout::{Agent, Tryout};
use super::{Kind, Report, remarks, spelling, usage};

pub fn examine(tryout: &Tryout, rules: &Rules, language: &Language, report: &mut Report) {
    for agent in tryout.agents() {
        refused_lines(agent, report);
    }
    for agent in tryout.agents() {
        let passed_a_limit = usage::examine(agent, rules, report);
        match &agent.conduct.silence {
            Some(silence) => went_silent(agent, silence, language, report),
            None => never_ended_a_turn(agent, report),
        }
        if !passed_a_limit && (agent.conduct.silence.is_none() || agent.dialect().is_some()) {
            failure(agent, report);
        }
        remarks::examine(agent, report);
    }
    deaths(tryout, report);
}

fn refused_lines(agent: Agent<'_>, report: &mut Report) {
    let Some(dialect) = agent.dialect() else { return };
    for refused in &agent.conduct.refused {
        let (who, line) = (agent.at(refused.round), &refused.line);
        match spelling::cure(refused, dialect).zip(refused.error.as_ref()) {
            Some((cure, error)) => {
                let pointed = spelling::pointed(line, error.column);
                let cause = format!("{who} sent a misspelt command ({error}):\n{pointed}");
                report.problem(Kind::Misspelt, cause, cure);
            }
            None => report.note(
                Kind::StrayPrint,
                format!("{who} printed a line that is no command, and was ignored:\n| {line}"),
                "Print your own notes to standard error.",
            ),
        }
    }
}

fn went_silent(agent: Agent<'_>, silence: &Silence, language: &Language, report: &mut Report) {
    let (who, flush) = (agent.at(silence.round), language.flush);
    let end = match agent.dialect() {
        Some(Dialect::Json) => "one line of JSON",
        _ => "END_TURN",
    };
    let printed = agent.conduct.refused.first().map(|refused| &refused.line);
    match (agent.dialect(), printed) {
        (None, _) if agent.tryout.has_sdk => report.problem(
            Kind::Connect,
            format!("{who} waited, and never joined the game.{}", agent.stuck_at()),
            "Call the SDK's connect function, and do not sleep or read input before that.",
        ),
        _ if agent.tryout.has_sdk => report.problem(
            Kind::EndTurn,
            format!("{who} waited, and did not end its turn.{}", agent.stuck_at()),
            "Go on to the next turn. Do not sleep, read input, or wait for another thread.",
        ),
        _ if !silence.unfinished.is_empty() => report.problem(
            Kind::Flush,
            format!("{who} waited after writing this with no line break:\n| {}", silence.unfinished),
            format!("End each line with a line break, and flush it: {flush}"),
        ),
        (None, Some(line)) => report.problem(
            Kind::Connect,
            format!("{who} never said CONNECT. Its first line was:\n| {line}"),
            format!(r#"Begin with the line CONNECT, or {{"connect":{{}}}}, and flush it: {flush}"#),
        ),
        (None, None) => report.problem(
            Kind::Flush,
            format!("{who} waited, and nothing that it wrote arrived: CONNECT was never flushed, or never sent."),
            format!("Say CONNECT before reading anything, and flush the output: {flush}"),
        ),
        // The line that should have ended the turn is likely to be the misspelt one.
        _ if report.has(Kind::Misspelt) => {}
        _ if silence.had_commanded => report.problem(
            Kind::EndTurn,
            format!("{who} gave a command and then waited, with no END_TURN."),
            format!("Send END_TURN on every path through a turn, and flush it: {flush}"),
        ),
        _ => report.problem(
            Kind::Flush,
            format!("{who} waited, and no answer arrived: its output was never flushed, or it gave none."),
            format!("Finish every turn with {end}, do not sleep, and flush the output: {flush}"),
        ),
    }
}

fn never_ended_a_turn(agent: Agent<'_>, report: &mut Report) {
    let (conduct, id) = (agent.conduct, agent.outcome.id);
    if conduct.last_command.is_some_and(|round| round > 1) && !conduct.has_ended_a_turn {
        report.problem(
            Kind::EndTurn,
            format!(
                "Agent {id} never sent END_TURN, so ARES has to guess when its turn is over, and \
                 any pause after a command ends it."
            ),
            "Send the line END_TURN after each turn's commands, and flush it.",
        );
    }
}

fn failure(agent: Agent<'_>, report: &mut Report) {
    let Some(failure) = &agent.conduct.failure else { return };
    let round = agent.dialect().and(agent.outcome.round).unwrap_or(0);
    let (world, seed) = (agent.tryout.world.to_string_lossy(), agent.tryout.outcome.seed);
    let world = quoted(&world);
    report.failure(
        Kind::Crash,
        &format!("{} crashed or quit: it", agent.at(round)),
        failure,
        format!(
            "Fix the error, and keep reading turns until the game is over. To keep each agent's \
             whole log: ares run {world} {} {} {} {seed} {} logs",
            Setting::Team,
            report.team,
            Setting::Seed,
            Setting::Logs
        ),
    );
}

fn deaths(tryout: &Tryout, report: &mut Report) {
    for record in &tryout.rounds {
        for event in &record.events {
            let Event::Died { agent, cause } = event else { continue };
            let cure = match cause {
                Cause::Exhaustion => {
                    "Watch its energy, and sleep in time, where energy.recharge allows."
                }
                Cause::Fire => "Keep off the cells that burn, or are about to.",
                Cause::Killer => "Keep off killer cells. Only the briefing marks them.",
                Cause::Wounds => "Keep away from what hurts it, or sleep to mend.",
            };
            if let Some(dead) = tryout.agents().nth(agent.index()) {
                let place = tryout.places.name(record.agents[agent.index()].0);
                let story = format!("{} died: it {cause} at {place}.", dead.at(record.round));
                report.note(Kind::Death, story, cure);
            }
        }
    }
}

/// Reports the first turn in which two plays of one game differ.
pub fn compare(first: &Tryout, second: &Tryout, language: &Language, report: &mut Report) {
    // A turn that was cut off has been reported, and explains any difference.
    if first.outcome.depends_on_timing || second.outcome.depends_on_timing {
        return;
    }
    let shown = |orders: &Orders| format!("{:.200}", serde_json::json!(orders).to_string());
    for (one, other) in first.rounds.iter().zip(&second.rounds) {
        for (agent, (a, b)) in first.agents().zip(one.turns.iter().zip(&other.turns)) {
            if a.orders != b.orders {
                let (who, a, b) = (agent.at(one.round), shown(&a.orders), shown(&b.orders));
                return report.problem(
                    Kind::Unrepeatable,
                    format!(
                        "{who} played differently on the same seed:\n| first:  {a}\n| second: {b}"
                    ),
                    format!(
                        "Let no choice depend on the clock or the CPU left, and seed every random \
                         source with ARES_SEED: {}",
                        language.seed
                    ),
                );
            }
        }
    }
}

pub fn require_action(tryouts: &[Tryout], report: &mut Report) {
    let turns = tryouts.iter().flat_map(|tryout| &tryout.rounds).flat_map(|record| &record.turns);
    if turns.into_iter().all(|turn| turn.orders.action.is_none()) {
        report.problem(
            Kind::Idle,
            "The team never acts: no turn ended with an action that counted.",
            "Move, dig, save, sleep or observe before the turn ends. Where communication.cost is \
             \"action\", a message takes the place of the action before it.",
        );
    }
}
