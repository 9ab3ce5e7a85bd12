//! Input past these limits is refused at once, by name.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Rows, and columns, of a world.
pub const SIDE: i32 = 1024;
/// Layers on one cell.
pub const LAYERS: usize = 256;
/// Agents in one game.
pub const AGENTS: u32 = 1024;
/// The agents of a game times its cells, since each agent is sent the whole map at once.
pub const BRIEFED_GRIDS: u64 = 1 << 25;
pub const ROUNDS: u32 = 1_000_000;
pub const FILE_BYTES: u64 = 256 << 20;
/// A native world. Reading TOML can take some 55 times its size in memory.
pub const NATIVE_BYTES: usize = 48 << 20;
/// Any other TOML file. Students write some of these, and a grader reads many at a time.
pub const TOML_BYTES: usize = 1 << 20;
/// Any energy, cost or count. It fits the 32-bit integers of every client.
pub const FIGURE: u32 = ares_protocol::Fact::MOST;
/// Any JSON reader keeps a seed up to this one exact.
pub const SEED: u64 = (1 << 53) - 1;
/// Messages from one agent in one turn.
pub const MESSAGES: usize = 1024;
/// Addresses on all of those together. Recipients hear them, and `max_bytes` does not count them.
pub const ADDRESSES: usize = 8192;

/// Names the figure and its limit.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OverLimit(pub(crate) String);

pub(crate) fn check<T>(
    what: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), OverLimit>
where
    T: PartialOrd + Display,
{
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(OverLimit(format!("{what} is {value}, and the limit is from {least} to {most}")))
}

pub fn check_briefings(agents: u64, rows: i32, cols: i32) -> Result<(), OverLimit> {
    let most = BRIEFED_GRIDS / (rows * cols) as u64;
    if agents <= most {
        return Ok(());
    }
    Err(OverLimit(format!(
        "{agents} agents are more than the limit of {most} on {rows} x {cols} cells"
    )))
}

pub(crate) fn check_seed(seed: u64) -> Result<(), OverLimit> {
    check("the seed", seed, 0..=SEED)
}

/// Of one line from an agent. It leaves room for a full turn of mail in which JSON escapes every byte.
pub fn line_bytes(rules: &crate::rules::Rules) -> usize {
    (64 << 10) + 6 * rules.communication.max_bytes as usize
}
