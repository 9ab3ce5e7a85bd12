//! What an agent may use, beyond the CPU and memory that the rules give it.

use std::time::Duration;

pub use ares_wid::limits::line_bytes;
use ares_wid::rules::{Rules, TurnRules};
use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;
/// Of one agent's log file.
pub const LOG_BYTES: usize = 4 << 20;
/// Input that an agent has left unread from earlier rounds.
pub const BACKLOG_BYTES: usize = 8 << 20;

/// How long an agent may sleep in each turn without drawing on its [`sleep_bank`].
pub fn free_sleep(rules: &TurnRules) -> Duration {
    Duration::from_millis(rules.idle_ms.into()) / 20
}

/// For a whole game. Without it, one sleeping team could make a game last `turn.idle_ms` a round.
pub fn sleep_bank(rules: &TurnRules) -> Duration {
    Duration::from_millis(rules.idle_ms.into()) * 5
}

/// The longest that sleeping agents can hold up a game: at the start, in turns, and in the end.
pub fn most_waiting(rules: &TurnRules, agents: u32, rounds: u32) -> Duration {
    let idle = Duration::from_millis(rules.idle_ms.into());
    let in_turns = free_sleep(rules) * rounds + sleep_bank(rules) * agents;
    idle * 4 + in_turns.min(idle * rounds)
}

pub fn turn_output_bytes(rules: &Rules) -> usize {
    (4 << 20) + 8 * rules.communication.max_bytes as usize
}

/// For a whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Resources {
    pub memory_bytes: u64,
    pub processes: usize,
    pub threads: u64,
    pub scratch_bytes: u64,
    pub scratch_files: u64,
}

impl Resources {
    pub const BUILD: Self = Self {
        memory_bytes: 4096 * MIB,
        processes: 256,
        threads: 2048,
        scratch_bytes: 1024 * MIB,
        scratch_files: 100_000,
    };

    pub fn for_agent(rules: &Rules, cores: usize) -> Self {
        // A pool starts a worker for each core that the machine has, whatever share of them is ours.
        Self {
            memory_bytes: u64::from(rules.turn.memory_mb) * MIB,
            processes: (cores + 8).max(32),
            threads: (4 * cores as u64).max(256),
            scratch_bytes: 64 * MIB,
            scratch_files: 10_000,
        }
    }

    /// Says so if a scratch folder that holds this much is over its limit.
    pub fn scratch_excess(&self, bytes: u64, files: u64) -> Option<String> {
        (bytes > self.scratch_bytes || files > self.scratch_files).then(|| {
            let (mib, files) = (self.scratch_bytes / MIB, self.scratch_files);
            format!("filled its scratch folder past the limit of {mib} MiB or {files} files")
        })
    }
}
