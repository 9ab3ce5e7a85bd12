//! Tells the user what the kernel has to say before the result.

use ares_kernel::GameEvent;

use crate::output;

pub fn report(event: GameEvent) {
    match event {
        GameEvent::Warning(warning) => output::warn(warning),
        GameEvent::Joined { id, team } => {
            output::progress(&format!("agent {id} joined team {}", output::name(&team)))
        }
        _ if let Some(notice) = event.notice() => output::progress(&notice),
        _ => {}
    }
}
