//! Why a team that began to build or play gets no mark.

use ares_kernel::{Failure, Stage};
use ares_wid::Setting;
use serde::{Deserialize, Serialize};

/// It lasts for one run: the next run of the tournament tries the team again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    /// For the grader. It may quote an agent that had seen a hidden world.
    pub reason: String,
    /// `None` if an agent only stalled, while the machine was short of memory.
    pub failure: Option<Failure>,
}

impl Hold {
    pub fn new(cure: &str, failure: Option<Failure>) -> Self {
        let mut reason = format!(
            "its failure may not be its own fault: {cure}, and run the tournament again.\n\
             If the fault is the team's, name the team with {}.",
            Setting::CountFailures
        );
        if let Some(failure) = &failure {
            let subject = if failure.stage == Stage::Building { "Here" } else { "An agent" };
            reason += &format!("\n{subject} {}", failure.for_its_author());
        }
        Self { reason, failure }
    }
}
