//! What an agent plays on after: dropped commands, reported errors, a late crash, and written files.

use ares_wid::Setting;
use ares_wid::game::DropKind;
use ares_wid::remarks::DropCount;

use super::tryout::Agent;
use super::{Kind, Report};
use crate::text::some_of;

/// Enough for a short traceback.
const QUOTED_LINES: usize = 12;

/// The end of what the agent logged in `round`, each line after a line break.
fn error_in(agent: Agent<'_>, round: u32) -> String {
    let turn = agent.turns().find(|&(logged_in, _)| logged_in == round);
    let log = turn.map_or("", |(_, turn)| &turn.log);
    let lines = Vec::from_iter(log[log.rfind("Traceback").unwrap_or(0)..].lines());
    let last = &lines[lines.len().saturating_sub(QUOTED_LINES)..];
    last.iter().map(|line| format!("\n| {line}")).collect()
}

pub fn examine(agent: Agent<'_>, report: &mut Report) {
    let (id, remarks) = (agent.outcome.id, &agent.outcome.remarks);
    for DropCount { kind, round, why, .. } in &remarks.dropped {
        let who = agent.at(*round);
        match kind {
            DropKind::LostMessage => report.note(
                Kind::LostMessage,
                format!("{who} lost mail: {why}."),
                "Send less, or only to agents that it can reach. The handout has the rules for messages.",
            ),
            DropKind::ReplacedAction => report.note(
                Kind::LostAction,
                format!("{who} lost an action: {why}."),
                "Give one action in a turn. Where communication.cost is \"action\", either send or act.",
            ),
            DropKind::Error => report.problem(
                Kind::Crash,
                format!("{who} had an error, and played on.{}", error_in(agent, *round)),
                "Fix the error. It ends the turn, and costs energy.error each time.",
            ),
            _ => {}
        }
    }
    if let Some(reason) = &remarks.after_last_turn {
        let world = &agent.tryout.outcome.world;
        report.note(
            Kind::AfterLastTurn,
            format!("After its last turn on {world}, agent {id} {reason}"),
            "This changes no score. Fix the code that follows the loop over the turns.",
        );
    }
    if !remarks.files.is_empty() {
        report.note(
            Kind::Files,
            format!(
                "Agent {id} wrote {}. Each game starts without what an earlier one wrote.",
                some_of(&remarks.files)
            ),
            format!(
                "To keep them, play with `ares run {} DIR`. Then copy what you need into your \
                 team's folder.",
                Setting::KeepFiles
            ),
        );
    }
}
