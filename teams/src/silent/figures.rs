//! What a distorted figure on the map says about the life on its cell.

use ares_protocol::Map;

use crate::rules::Rules;

/// The odds that somebody lies on a cell, before its figure is read.
const BASE_ODDS: f32 = 0.04;
/// Odds that stand for certainty.
pub const CERTAIN: f32 = 1000.0;
/// The fewest people that a layer with signs of life is taken to hold.
pub const FEWEST: f32 = 2.5;
/// The most people that one figure of the map stands for. A high one may be one strong person.
const MOST_ON_CELL: f32 = 6.0;
/// On a rough map, life above this share of the largest figure is taken for a few strong people.
const FAR_ABOVE: f32 = 0.55;
const FEW_STRONG: f32 = 1.75;

pub struct Figures {
    rules: Rules,
    largest: f32,
    /// The most that an empty cell can show.
    noise: f32,
}

impl Figures {
    pub fn new(map: &Map, rules: Rules) -> Self {
        let mut shown = Vec::from_iter(map.grids.iter().map(|cell| cell.survivors));
        shown.retain(|&figure| figure > 0);
        shown.sort_unstable();
        let largest = shown.last().map_or(0.0, |&figure| figure as f32);
        let share = if rules.map_shows_chance { 0.0 } else { rules.distortion_percent as f32 };
        Self { rules, largest, noise: noise(&shown, largest, share / 100.0) }
    }

    /// Whether a figure can be off by more than a whole person.
    pub fn are_rough(&self, life_each: f32) -> bool {
        self.noise > life_each
    }

    /// How many people `life` stands for, if each is taken to have `life_each`.
    pub fn people(&self, life: f32, life_each: f32) -> f32 {
        if !self.are_rough(life_each) {
            (life / life_each).clamp(FEWEST, MOST_ON_CELL)
        } else if life > FAR_ABOVE * self.largest {
            FEW_STRONG
        } else {
            // So rough a figure says nothing about their number.
            FEWEST
        }
    }

    /// The odds that somebody lies on a cell, and how much life there would be.
    pub fn read(&self, figure: u32, life_each: f32) -> (f32, f32) {
        let (figure, noise) = (figure as f32, self.noise);
        if self.largest == 0.0 {
            return (BASE_ODDS, 3.0 * life_each);
        } else if self.rules.map_shows_chance {
            return (figure.min(1.0) * CERTAIN, (figure / 8.0).max(2.0) * life_each);
        } else if noise < 1.0 {
            return (figure.min(1.0) * CERTAIN, figure);
        }
        // Bayes' rule, summed over eight true figures that could have been shown as this one.
        let (least, usual) = ((figure - noise).max(0.0), self.largest / 4.0);
        let width = (figure + noise - least) / 8.0;
        let (mut mass, mut life) = (0.0, 0.0);
        for step in 0..8 {
            let truth = least + width * (step as f32 + 0.5);
            let ratio = truth / usual;
            let spread = 1.0 + ratio * ratio * ratio;
            let mut weight = 3.0 * ratio * ratio / (spread * spread) * width / usual;
            if figure == 0.0 {
                weight *= 1.0 - truth / noise;
            }
            mass += weight;
            life += weight * truth;
        }
        let odds = if figure > noise { CERTAIN } else { BASE_ODDS * mass.max(0.03) };
        (odds, life / mass)
    }
}

/// The figures of empty cells lie evenly from 0 up to the noise, and above it figures are rare.
/// So the noise is where the sorted figures thin out, within what the rules allow.
fn noise(sorted: &[u32], largest: f32, share: f32) -> f32 {
    let (least, most) = (largest * share / (1.0 + share), largest * share / (1.0 - share.min(0.9)));
    let Some(&median) = sorted.get(sorted.len() / 2) else { return 0.0 };
    let half_density = sorted.len() as f32 / (5.0 * median as f32);
    let figures = sorted.iter().map(|&figure| figure as f32).enumerate();
    let edges = figures.map(|(below, figure)| (below as f32 - half_density * figure, figure));
    let edge = edges.filter(|&(_, figure)| figure <= most).max_by(|a, b| a.0.total_cmp(&b.0));
    edge.map_or(least, |(_, figure)| figure.max(least))
}
