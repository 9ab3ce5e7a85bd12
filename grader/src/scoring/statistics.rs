//! Confidence intervals for a weighted mean over worlds, each played on its own seeds.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// One world: its weight, and a value for each seed.
#[derive(Clone, Debug)]
pub struct Stratum {
    pub weight: f64,
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// Half the width of the 95% interval. `None` with a single seed, which shows no spread.
    pub margin: Option<f64>,
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count.max(1))
}

/// Sums in another order differ in their last bits, which must not decide a rank.
pub fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

/// The worlds are fixed and the seeds are the sample. Welch and Satterthwaite give the degrees
/// of freedom, since some worlds leave far more to luck than others.
pub fn estimate(strata: &[Stratum]) -> Estimate {
    let total: f64 = strata.iter().map(|stratum| stratum.weight).sum();
    let share = |stratum: &Stratum| if total > 0.0 { stratum.weight / total } else { 0.0 };
    let means = strata.iter().map(|it| share(it) * mean(it.values.iter().copied()));
    let mean = rounded(means.sum());
    let seeds = strata.first().map_or(0, |stratum| stratum.values.len()) as f64;
    if seeds < 2.0 {
        return Estimate { mean, margin: None };
    }
    let part = |it: &Stratum| share(it).powi(2) * (&it.values).variance() / seeds;
    let parts: Vec<_> = strata.iter().map(part).collect();
    let variance: f64 = parts.iter().sum();
    let freedom =
        variance.powi(2) / parts.iter().map(|part| part.powi(2) / (seeds - 1.0)).sum::<f64>();
    let margin =
        StudentsT::new(0.0, 1.0, freedom).map_or(0.0, |t| t.inverse_cdf(0.975) * variance.sqrt());
    Estimate { mean, margin: Some(rounded(margin)) }
}

/// How far the first team leads the second. They met the same seeds, so shared luck cancels.
pub fn difference(first: &[Stratum], second: &[Stratum]) -> Estimate {
    let difference = |(first, second): (&Stratum, &Stratum)| Stratum {
        weight: first.weight,
        values: first.values.iter().zip(&second.values).map(|(a, b)| a - b).collect(),
    };
    estimate(&first.iter().zip(second).map(difference).collect::<Vec<_>>())
}

/// Whether two teams differ by more than luck.
pub fn are_apart(first: &[Stratum], second: &[Stratum]) -> bool {
    let Estimate { mean, margin } = difference(first, second);
    margin.is_some_and(|margin| mean.abs() > margin)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::draw_seeds;

    /// Weight, people, and the chance of saving each.
    const WORLDS: [(f64, u32, f64); 4] =
        [(1.0, 30, 0.7), (2.0, 50, 0.5), (1.0, 12, 0.3), (0.5, 60, 0.85)];

    /// Each seed makes a world easier or harder for all its people at once.
    fn simulate(trial: u32, worlds: usize, seeds: u32) -> Vec<Stratum> {
        let stratum = |(index, &(weight, people, chance)): (usize, &(f64, u32, f64))| {
            let draws = draw_seeds(&index.to_string(), trial.into(), seeds);
            let play = |seed: u64| {
                let uniform = |step: u32| {
                    (seed.wrapping_mul(0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(step + 1)) >> 11)
                        as f64
                        / (1_u64 << 53) as f64
                };
                let chance = chance + 0.2 * (uniform(0) - 0.5);
                (1..=people).filter(|&person| uniform(person) < chance).count() as f64
                    / f64::from(people)
            };
            Stratum { weight, values: draws.into_iter().map(play).collect() }
        };
        WORLDS.iter().enumerate().take(worlds).map(stratum).collect()
    }

    #[test]
    fn intervals_cover_the_truth_95_times_in_100() {
        for (worlds, seeds) in [(1, 5), (4, 3), (4, 5), (3, 10)] {
            let known = &WORLDS[..worlds];
            let truth = known.iter().map(|world| world.0 * world.2).sum::<f64>()
                / known.iter().map(|world| world.0).sum::<f64>();
            let covers = |trial| {
                let Estimate { mean, margin } = estimate(&simulate(trial, worlds, seeds));
                f64::from((mean - truth).abs() <= margin.unwrap())
            };
            let coverage = mean((0..2000).map(covers));
            println!("{worlds} worlds, {seeds} seeds: {coverage}");
            assert!(
                (0.93..=0.97).contains(&coverage),
                "{worlds} worlds, {seeds} seeds: {coverage}"
            );
        }
    }

    #[test]
    fn one_world_gives_the_textbook_interval() {
        let found = estimate(&[Stratum { weight: 3.0, values: vec![1.0, 2.0, 3.0, 4.0, 5.0] }]);
        assert_eq!(found.mean, 3.0);
        assert!((found.margin.unwrap() - 2.776_445 * 0.5_f64.sqrt()).abs() < 1e-4);
    }

    #[test]
    fn pairing_shows_a_small_steady_lead_and_never_parts_copies() {
        for trial in 0..50 {
            let team = simulate(trial, 4, 5);
            let mut better = team.clone();
            better.iter_mut().flat_map(|world| &mut world.values).for_each(|value| *value += 0.001);
            assert!(are_apart(&better, &team) && !are_apart(&team, &team));
        }
    }
}
