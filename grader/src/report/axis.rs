//! The scale on which scores are plotted.

use serde::Serialize;

const MOST_STEPS: f64 = 5.0;

/// From 0 to a round number.
#[derive(Debug, PartialEq, Serialize)]
pub struct Axis {
    top: f64,
    ticks: Vec<f64>,
}

impl Axis {
    pub fn reaching(highest: f64) -> Self {
        let highest = if highest > 0.0 { highest } else { 1.0 };
        let least = highest / MOST_STEPS;
        let decade = 10_f64.powf(least.log10().floor());
        let round_steps = [1.0, 2.0, 5.0].map(|digit| digit * decade);
        let step = round_steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
        let steps = (highest / step).ceil() as u32;
        let ticks = (0..=steps).map(|index| f64::from(index) * step).collect();
        Self { top: f64::from(steps) * step, ticks }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_reach_the_highest_score() {
        assert_eq!(Axis::reaching(73.0).ticks, [0.0, 20.0, 40.0, 60.0, 80.0]);
        assert_eq!(Axis::reaching(260.0).ticks, [0.0, 100.0, 200.0, 300.0]);
        assert_eq!(Axis::reaching(1.0).top, 1.0);
        assert_eq!(Axis::reaching(0.0), Axis::reaching(1.0));
    }
}
