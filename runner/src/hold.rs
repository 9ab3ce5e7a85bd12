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
        let reason = format!(
            "its failure may not be its own fault: {cure}, and run the tournament again.\n\
             If the fault is the team's, name the team with {}.",
            Setting::CountFailures
        );
        Self::quoting(reason, failure)
    }

    /// For a team that lacks a package which its course does not allow, and so should not get it.
    pub fn for_breach(self, breach: &str) -> Self {
        let reason = format!(
            "it {breach}, and fails without it. To let that failure count, name the team with {}.",
            Setting::CountFailures
        );
        Self::quoting(reason, self.failure)
    }

    fn quoting(mut reason: String, failure: Option<Failure>) -> Self {
        if let Some(failure) = &failure {
            let subject = if failure.stage == Stage::Building { "Here" } else { "An agent" };
            reason += &format!("\n{subject} {}", failure.for_its_author());
        }
        Self { reason, failure }
    }
}
