//! The team that does nothing: the lowest score in any comparison.

use ares_protocol::Turn;
use ares_protocol::json::Reply;

use crate::Agent;

pub struct Idle;

impl Agent for Idle {
    fn turn(&mut self, _: &Turn) -> Reply {
        Reply::default()
    }
}
