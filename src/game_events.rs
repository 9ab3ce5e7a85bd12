//! Tells the user what the kernel has to say before the result.

use ares_kernel::News;

use crate::output;

pub fn report(event: News) {
    match event {
        News::Warning(warning) => output::warn(warning),
        News::Joined { id, team } => {
            output::progress(&format!("agent {id} joined team {}", output::name(&team)))
        }
        _ if let Some(notice) = event.notice() => output::progress(&notice),
        _ => {}
    }
}
