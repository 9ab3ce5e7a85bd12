//! What agents say and hear: the types, and a reader and a writer for each dialect.
//!
//! Internal to ARES. This crate does no I/O and knows no rules.

mod basics;
mod briefing;
mod command;
mod dialect;
mod drawing;
mod fact;
mod framed;
pub mod json;
mod percept;
mod roster;
pub mod syntax;
pub mod text;
mod words;

pub use basics::{AgentId, Direction, Energy, GridKind, Layer, Location, TeamId};
pub use briefing::{Briefing, Map, MapGrid, RuleValue};
pub use command::{Action, Address, Command, Message, Payload};
pub use dialect::{Context, Dialect, FRAMED_PORT, Notice, UnknownDialect, without_bom};
pub use drawing::{Color, Drawing, Drawings, Measure, Point, Shape};
pub use fact::{Fact, Form, Key, Name, Value};
pub use percept::{ActionResult, GridView, Mail, Surroundings, TopLayer, Turn, Welcome};
pub use roster::{Member, Roster};
pub use syntax::SyntaxError;
