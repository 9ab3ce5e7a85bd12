//! Pools the agents' maps into one estimate for each cell.
//!
//! A map's life figure is the truth plus an error that is spread evenly over a known range. So the
//! figures of several maps rule out most amounts of life, which says more than their mean does.

use ares_protocol::Map;

use super::report::MapCopy;
use crate::rules::Rules;

/// What the maps say of the people on one cell.
#[derive(Clone, Copy, Default)]
pub struct Hint {
    /// How much better somebody explains the figures than nobody does.
    pub support: f32,
    /// The life energy to expect before round 1, if somebody is there.
    pub life: u32,
}

const CERTAIN: f32 = 1e6;

/// The amounts of life that are tried, as multiples of one person's usual life.
const USUAL_AMOUNTS: [f32; 8] = [0.7, 1.3, 1.8, 2.3, 2.9, 3.5, 4.2, 5.0];

pub fn copy_of(map: &Map) -> MapCopy {
    let figures = (0..).zip(&map.grids).map(|(index, cell)| (index, cell.survivors));
    let mut figures = Vec::from_iter(figures.filter(|&(_, figure)| figure > 0));
    figures.sort_by_key(|&(_, figure)| std::cmp::Reverse(figure));
    let costs = map.grids.iter().filter_map(|cell| Some(cell.move_cost?.0)).collect();
    MapCopy { figures, rest: 0, costs }
}

/// The mean of the maps that have a cost for the cell of this number.
pub fn cost(maps: &[&MapCopy], index: usize) -> Option<u32> {
    let costs = maps.iter().filter_map(|map| map.costs.get(index));
    let (sum, count) = costs.fold((0, 0), |(sum, count), &it| (sum + u64::from(it), count + 1));
    (sum + count / 2).checked_div(count).map(|mean| mean as u32)
}

/// One for each cell, in reading order.
pub fn hints(maps: &[&MapCopy], area: usize, usual_life: u32, rules: &Rules) -> Vec<Hint> {
    let mut figures = vec![0; area * maps.len()];
    for (reader, map) in maps.iter().enumerate() {
        for &(index, figure) in map.figures.iter().filter(|it| (it.0 as usize) < area) {
            figures[index as usize * maps.len() + reader] = figure;
        }
    }
    let is_blank = maps.iter().all(|map| map.figures.is_empty());
    let error = greatest_error(maps, area, rules.distortion_percent);
    let hint = |figures: &[u32]| match figures.iter().max() {
        _ if is_blank => Hint { support: 1.0, life: 2 * usual_life },
        Some(0) if rules.map_shows_chance => Hint::default(),
        Some(&percent) if rules.map_shows_chance => {
            Hint { support: CERTAIN, life: usual_life * if percent > 10 { 5 } else { 2 } }
        }
        _ => weigh(figures, maps, error, usual_life),
    };
    figures.chunks(maps.len()).map(hint).collect()
}

/// The error is a share of the largest true figure, which no map shows. But an empty cell shows 0
/// half of the time, and otherwise any figure up to the error.
fn greatest_error(maps: &[&MapCopy], area: usize, percent: u32) -> f32 {
    let mut shown = Vec::from_iter(maps.iter().flat_map(|map| &map.figures).map(|it| it.1));
    shown.sort_unstable();
    let (largest, share) = (shown.last().map_or(0.0, |&it| it as f32), percent as f32 / 100.0);
    let (least, most) = (largest * share / (1.0 + share), largest * share / (1.0 - share).max(0.1));
    let zeros = (area * maps.len()).saturating_sub(shown.len());
    match shown.get(zeros / 2) {
        Some(&middle) if maps.iter().all(|map| map.rest == 0) => {
            (2.06 * middle as f32).max(least).min(most)
        }
        _ => (largest * share).max(least),
    }
}

fn weigh(figures: &[u32], maps: &[&MapCopy], error: f32, usual_life: u32) -> Hint {
    let fit = |life: f32| {
        let each = figures.iter().zip(maps).map(|(&figure, map)| match figure {
            0 => ((map.rest as f32 - life + error + 1.0) / (error + 1.0)).clamp(0.0, 2.0),
            // The error is itself an estimate, so the edge of its range is soft.
            _ => {
                let beyond = ((figure as f32 - life).abs() - error) / (error + 1.0);
                (0.5 - 12.0 * (beyond - 0.5 / (error + 1.0))).clamp(0.0, 1.0)
            }
        });
        each.map(f64::from).product::<f64>()
    };
    let (low, high) = figures.iter().fold((u32::MAX, 0), |(lo, hi), &it| (lo.min(it), hi.max(it)));
    let middle = if low == 0 { high as f32 - error / 2.0 } else { (low / 2 + high / 2) as f32 };
    let usual = USUAL_AMOUNTS.map(|people| (people * usual_life as f32, 1.0));
    let unusual = (middle > error).then_some((middle, 0.3));
    let (mut weight, mut life) = (0.0, 0.0);
    for (amount, prior) in usual.into_iter().chain(unusual) {
        let share = prior * fit(amount) / USUAL_AMOUNTS.len() as f64;
        (weight, life) = (weight + share, life + share * f64::from(amount));
    }
    match fit(0.0) {
        0.0 if weight == 0.0 => Hint { support: CERTAIN, life: high },
        _ if weight == 0.0 => Hint::default(),
        empty => {
            Hint { support: ((weight / empty) as f32).min(CERTAIN), life: (life / weight) as u32 }
        }
    }
}
