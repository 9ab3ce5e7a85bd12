//! From the points of games to scores, intervals and ranks.

pub(crate) mod played;
pub mod standings;
pub mod statistics;
