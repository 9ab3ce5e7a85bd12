//! From the points of games to scores, intervals and ranks.

pub(crate) mod standings;
pub mod statistics;
