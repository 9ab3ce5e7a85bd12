//! Notes on what costs no points by itself: dropped commands, a late crash, and written files.

use ares_wid::Setting;
use ares_wid::game::DropKind;
use ares_wid::remarks::DropCount;

use super::tryout::Agent;
use super::{Kind, Report};
use crate::text::some_of;

pub fn examine(agent: Agent<'_>, report: &mut Report) {
    let (id, remarks) = (agent.outcome.id, &agent.outcome.remarks);
    for DropCount { kind, round, why, .. } in &remarks.dropped {
        let who = agent.at(*round);
        match kind {
            DropKind::LostMessage => report.note(
                Kind::LostMessage,
                format!("{who} lost mail: {why}."),
                "Keep to the communication rules, which `ares rules show` lists.",
            ),
            DropKind::ReplacedAction => report.note(
                Kind::LostAction,
                format!("{who} lost an action: {why}."),
                "Give one action in a turn. Where communication.cost is \"action\", either send or act.",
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
            format!("Agent {id} wrote {}. No file lasts beyond its game.", some_of(&remarks.files)),
            format!(
                "To keep them, play with `ares run {} DIR`. Then copy what you need into your \
                 team's folder.",
                Setting::KeepFiles
            ),
        );
    }
}
