//! A score that no team can pass, alone in a world. `proof.md` has the proof.

mod knapsack;
mod measure;
mod reach;
pub(crate) mod start;

use ares_wid::GameSpec;
use ares_wid::rules::Rules;

use knapsack::Item;
use measure::Measure;
use start::{GameStart, Site};

/// The seed matters only for where the agents start.
pub fn bound(game: &GameSpec) -> u64 {
    // The proof knows no rule family and no points for life. Nobody passes all that there is to win.
    if !game.rules.is_classic() || game.rules.score.life > 0 {
        return game.world.most_points(&game.rules) as u64;
    }
    bound_from(&GameStart::new(game))
}

pub(crate) fn bound_from(start: &GameStart) -> u64 {
    let Rules { score, game, .. } = start.rules();
    let measures = [Measure::rounds(start), Measure::energy(start)];
    let earliest = reach::earliest_rounds(start, &measures);
    let work = measures.each_ref().map(|measure| measure.work(start));
    // `deadline` takes a layer's last living round, and gives the last in which it counts.
    let most_people = |deadline: &dyn Fn(u32) -> u32| {
        let under = |(measure, work): (&Measure, &Vec<Vec<u128>>)| {
            let sites = start.sites.iter().zip(&earliest).zip(work);
            let items = sites.flat_map(|((site, earliest), work)| {
                knapsack::share_out(in_time(site, earliest, work, deadline))
            });
            knapsack::most_people(items.collect(), |round| measure.budget(round))
        };
        measures.iter().zip(&work).map(under).min().unwrap_or(0)
    };
    let anyhow = most_people(&|_| game.rounds);
    let in_the_better_state = if score.alive >= score.dead {
        most_people(&|last| last.min(game.rounds))
    } else {
        most_people(&|last| if last < game.rounds { game.rounds } else { 0 })
    };
    [
        (anyhow, score.alive.min(score.dead)),
        (in_the_better_state, score.alive.abs_diff(score.dead)),
        (game.agents.into(), score.agent_alive),
    ]
    .into_iter()
    .fold(0, |sum, (count, each)| sum.saturating_add(count.saturating_mul(each.into())))
}

/// The site's layers of people that can be out by their deadlines, with all the work down to each.
fn in_time(
    site: &Site,
    earliest: &[u32],
    work: &[u128],
    deadline: &dyn Fn(u32) -> u32,
) -> Vec<Item> {
    let layers = site.layers.iter().zip(earliest).zip(work);
    layers
        .filter(|((layer, earliest), _)| {
            layer.people > 0 && **earliest <= deadline(layer.last_alive)
        })
        .map(|((layer, _), &work)| Item {
            people: layer.people.into(),
            work,
            deadline: deadline(layer.last_alive),
        })
        .collect()
}
