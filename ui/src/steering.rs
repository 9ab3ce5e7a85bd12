//! What the page has asked of a game that is under way.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ares_viewer::player::PilotInput;
use serde::Deserialize;

/// A game that has ended takes no orders, which must then not pile up.
const MOST_WAITING: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The last round that may be played for now.
    Gate(u32),
    Pilot(PilotInput),
}

#[derive(Default)]
pub struct Steering(Mutex<Vec<Order>>);

impl Steering {
    pub fn give(&self, order: Order) {
        let mut waiting = self.waiting();
        if waiting.len() < MOST_WAITING {
            waiting.push(order);
        }
    }

    pub fn take(&self) -> Vec<Order> {
        std::mem::take(&mut self.waiting())
    }

    fn waiting(&self) -> MutexGuard<'_, Vec<Order>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
