//! What distorted maps say of where people lie, and how teammates pool that.
//!
//! Distortion gives an empty cell a figure up to some limit, the noise. A higher figure on any one
//! map proves that somebody is there, so five maps prove far more sites than one does.

use std::cmp::Reverse;

use ares_protocol::{Briefing, Location};
use serde::{Deserialize, Serialize};

use crate::belief::{Belief, Evidence};

/// The most cells for one message, and the most bytes that each takes.
const MOST_LEADS: usize = 400;
const BYTES_EACH: usize = 24;

/// With fewer figures above 0 than this, a map does not show how high its noise is.
const FEWEST_FIGURES: usize = 50;

/// The part of one agent's map that is worth passing on.
#[derive(Clone, Serialize, Deserialize)]
pub struct Leads {
    /// The highest figure that an empty cell seems to have.
    noise: u32,
    /// The highest figures, the best first.
    figures: Vec<(Location, u32)>,
}

impl Leads {
    /// `None` if all agents have one map, or if it is too exact or too small to need this.
    pub fn of(briefing: &Briefing, belief: &Belief) -> Option<Self> {
        let shown = briefing.map.located().map(|(at, cell)| (at, cell.survivors));
        let mut figures = Vec::from_iter(shown.filter(|&(_, figure)| figure > 0));
        let rules = &belief.rules;
        if rules.map_is_shared || rules.map_shows_chance || figures.len() < FEWEST_FIGURES {
            return None;
        }
        figures.sort_by_key(|&(_, figure)| Reverse(figure));
        // Most cells are empty, and their figures are spread evenly from 0 to the noise.
        let by_median = figures[figures.len() / 2].1.saturating_mul(2);
        let noise = Some(by_median.min(belief.most_noise)).filter(|&noise| noise > 0)?;
        // The team may settle on a lower noise than this agent would.
        figures.retain(|&(_, figure)| figure > noise - noise / 5);
        figures.truncate(MOST_LEADS);
        Some(Self { noise, figures })
    }

    /// As many of the best as take half of a message.
    pub fn shortened(mut self, max_bytes: usize) -> Self {
        self.figures.truncate(max_bytes / 2 / BYTES_EACH);
        self
    }
}

/// The noise of each map that an agent has heard of.
#[derive(Default)]
pub struct Pool {
    noises: Vec<u32>,
}

impl Pool {
    /// Each cell that nobody has visited keeps the highest figure of any map.
    pub fn add(&mut self, belief: &mut Belief, leads: &Leads) {
        self.noises.push(leads.noise);
        let total: u64 = self.noises.iter().copied().map(u64::from).sum();
        let noise = total / self.noises.len() as u64;
        for &(at, figure) in &leads.figures {
            if let Some(cell) = belief.cells.get_mut(at).filter(|cell| !cell.probed) {
                cell.life = cell.life.max(figure);
            }
        }
        let (rows, cols) = belief.cells.size();
        for at in Location::rectangle(0..rows, 0..cols) {
            let cell = &mut belief.cells[at];
            if !cell.probed && !cell.top.is_some_and(|top| belief.rules.scores(top.layer)) {
                let is_proved = u64::from(cell.life) > noise;
                cell.evidence = if is_proved { Evidence::Strong } else { Evidence::Faint };
            }
        }
    }
}
