//! Tells the user what the kernel has to say before the result.

use ares_kernel::{GameEvent, LogLine};

use crate::output;

pub fn report(event: GameEvent) {
    match event {
        GameEvent::Warning(warning) => output::warn(warning),
        GameEvent::Joined { id, team } => {
            output::progress(&format!("agent {id} joined team {}", output::name(&team)))
        }
        GameEvent::Logged(LogLine { agent, round, text, is_note }) => {
            let when = if round == 0 { "start-up".to_owned() } else { format!("round {round}") };
            let from = if is_note { ", from ares" } else { "" };
            output::progress(&format!("[agent {agent}, {when}{from}] {text}"))
        }
        _ if let Some(notice) = event.notice() => output::progress(&notice),
        _ => {}
    }
}
