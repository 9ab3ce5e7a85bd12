//! What an agent may use, beyond the CPU and memory that the rules give it.

use ares_wid::rules::Rules;
use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;
/// Of one agent's log file.
pub const LOG_BYTES: usize = 4 << 20;
/// Input that an agent has left unread from earlier rounds.
pub const BACKLOG_BYTES: usize = 8 << 20;
pub const OPEN_FILES: u64 = 1024;

/// Leaves room for a full turn of mail in which JSON escapes every byte.
pub fn line_bytes(rules: &Rules) -> usize {
    (64 << 10) + 6 * rules.communication.max_bytes as usize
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

    pub fn for_agent(rules: &Rules) -> Self {
        Self {
            memory_bytes: u64::from(rules.turn.memory_mb) * MIB,
            processes: 32,
            threads: 256,
            scratch_bytes: 64 * MIB,
            scratch_files: 10_000,
        }
    }
}
