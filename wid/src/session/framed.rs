//! What agents of the framed dialects are told differently, as on the older servers. It is applied
//! to a round that is over, so it cannot change the game.

use ares_protocol::{ActionResult, AgentId, Dialect, Turn};

use crate::game::{Game, Outbox};
use crate::outcome::Entrant;

/// The older servers delivered a copy for each address that named an agent. Without a limit, one
/// long list would flood the recipient.
const MOST_COPIES: usize = 4;

pub fn adapt(game: &Game, agents: &[Entrant], turns: &mut [Option<Turn>], outbox: &mut Outbox) {
    let is_framed = |index: usize| agents[index].dialect.is_some_and(Dialect::is_framed);
    for (_, turn) in turns.iter_mut().enumerate().filter(|(index, _)| is_framed(*index)) {
        if let Some(Turn { result: Some(result), .. }) = turn {
            show_serials(game, result);
        }
    }
    for (mail, recipients) in &mut outbox.0 {
        let named = || mail.to.iter().flat_map(|address| game.roster().named(address));
        let extra_copies =
            |id: &AgentId| named().filter(|other| *other == id).take(MOST_COPIES).skip(1).count();
        let framed = recipients.iter().filter(|id| is_framed(id.index()));
        let copies: Vec<_> = framed.flat_map(|id| vec![*id; extra_copies(id)]).collect();
        recipients.extend(copies);
    }
}

/// Gives each top layer its serial number as its id.
fn show_serials(game: &Game, result: &mut ActionResult) {
    let views: Vec<_> = match result {
        ActionResult::Move(seen) | ActionResult::Dig(seen) | ActionResult::Save(seen) => {
            seen.around.iter_mut().chain([&mut seen.here]).collect()
        }
        ActionResult::Observe { grid, .. } => grid.iter_mut().collect(),
        ActionResult::Sleep { .. } => return,
    };
    for view in views {
        if let Some((top, stacked)) = view.top.as_mut().zip(game.world()[view.at].stack.last()) {
            top.id = stacked.serial;
        }
    }
}
