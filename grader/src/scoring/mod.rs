//! From the points of games to scores, intervals and ranks.

pub mod marking;
pub(crate) mod played;
pub mod standings;
pub mod statistics;
