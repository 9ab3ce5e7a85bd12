//! The ARES SDK: all that an agent needs to play. It speaks the protocol's `json` dialect.
//!
//! ```no_run
//! let mut game = ares::connect();
//! while let Some(turn) = game.next_turn() {
//!     println!("round {}", turn.round);
//!     game.go(ares::Direction::North);
//! }
//! ```
//!
//! A mistake, such as a misspelt rule or color, panics with the reason and your line.

mod easel;
mod fact;
mod families;
mod features;
mod game;
mod json;
mod link;
mod map;
mod pipes;
mod place;
mod random;
mod report;
mod rules;
mod stack;
mod turn;

pub use easel::{Easel, Point};
pub use fact::{Fact, Value};
pub use game::{connect, Game};
pub use map::{Grid, Kind, Layer, Map};
pub use place::{Direction, Location};
pub use random::Random;
pub use rules::{Rule, Rules};
pub use turn::{Mail, Outcome, Turn};
