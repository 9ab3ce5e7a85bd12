//! Tells the user what the kernel has to say before the result.

use std::net::SocketAddr;

use ares_kernel::News;
use ares_protocol::AgentId;

use crate::output;

pub fn report(news: News) {
    match news {
        News::Warning(warning) => output::warn(warning),
        News::Listening(address) => output::progress(&format!("listening on {address}")),
        News::Joined { id, team } => {
            output::progress(&format!("agent {id} joined team {}", output::name(&team)))
        }
        News::Vacant { id, seed, address } => output::progress(&invitation(id, seed, address)),
        News::Waiting { .. } | News::Ready(_) | News::Line(_) => {}
    }
}

pub fn invitation(id: AgentId, seed: u32, address: SocketAddr) -> String {
    format!(
        "start agent {id} yourself, with: ARES_CONNECT={address} ARES_SEED={seed} PYTHONHASHSEED=0"
    )
}
