//! From the points of games to scores, intervals and ranks.

pub(crate) mod history;
pub mod marking;
pub(crate) mod played;
pub mod standings;
pub mod statistics;
