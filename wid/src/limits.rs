//! Input past these limits is refused at once, by name.

/// Rows, and columns, of a world.
pub const SIDE: i32 = 1024;
/// Layers on one grid.
pub const LAYERS: usize = 256;
/// Agents in one game.
pub const AGENTS: u32 = 1024;
pub const ROUNDS: u32 = 1_000_000;
pub const FILE_BYTES: u64 = 256 << 20;
/// Any energy, cost or count. It fits the 32-bit integers of every client.
pub const FIGURE: u32 = ares_protocol::Fact::MOST;
/// Any JSON reader keeps a seed up to this one exact.
pub const SEED: u64 = (1 << 53) - 1;
/// Messages from one agent in one turn.
pub const MESSAGES: usize = 1024;
/// Addresses on all of those together. Recipients hear them, and `max_bytes` does not count them.
pub const ADDRESSES: usize = 8192;
