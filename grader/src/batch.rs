//! Builds every team, or plays many games, on this machine.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, ensure};

use crate::folder::Folder;
use crate::hold::Hold;
use crate::means::{Means, News};
use crate::plan::{Entry, Plan, Slot, Start};
use crate::pool;
use crate::record::Record;
use crate::venue::{Unbuilt, Venue};

/// Builds the teams of the `missing` games, so a team whose games are all played needs no compiler.
/// An entry that does not build is marked as failed or held.
pub fn build(folder: &Folder, plan: &mut Plan, missing: &[Slot], means: &Means<'_>) -> Result<()> {
    let to_play = BTreeSet::from_iter(missing.iter().flat_map(|slot| &slot.entries));
    let entries = to_play.into_iter().map(|&entry| &plan.entries[entry]);
    // Identical submissions are built once.
    let keyed = entries.filter(|it| it.needs_build()).map(|entry| (plan.build_key(entry), entry));
    let distinct = Vec::from_iter(BTreeMap::from_iter(keyed));
    (means.tell)(News::Stage("building", distinct.len()));
    let venue = Venue { folder, plan, interrupted: &means.interrupted };
    let build = |(key, entry): &(String, &Entry)| {
        let failure =
            venue.build(entry).with_context(|| format!("cannot build {}", entry.name()))?;
        (means.tell)(News::Step);
        Ok(failure.map(|reason| (key.clone(), reason)))
    };
    let verdicts = each(&venue, &distinct, means.threads(), build)?;
    let failures = BTreeMap::from_iter(verdicts.into_iter().flatten());
    for index in 0..plan.entries.len() {
        let unbuilt = failures.get(&plan.build_key(&plan.entries[index])).cloned();
        let counts = plan.counts_failures_of(&plan.entries[index]);
        let entry = &mut plan.entries[index];
        match unbuilt {
            Some(Unbuilt::Held(hold)) if !counts => entry.hold = Some(hold),
            Some(Unbuilt::Held(Hold { failure, reason })) => {
                entry.start = Start::Failed(failure.map_or(reason, |it| it.for_its_author()));
            }
            Some(Unbuilt::Failed(reason)) => entry.start = Start::Failed(reason),
            None => {}
        }
    }
    Ok(())
}

/// Holds each team for which one of the games that were just `played` says so.
pub fn hold_teams(folder: &Folder, plan: &mut Plan, played: &[Slot]) {
    for slot in played {
        for (side, hold) in Record::load(folder, plan, slot).map(|it| it.holds).unwrap_or_default()
        {
            plan.entries[slot.entries[side]].hold.get_or_insert(hold);
        }
    }
}

pub fn play(
    venue: &Venue<'_>,
    slots: &[Slot],
    jobs: usize,
    tell: &(dyn Fn(News) + Sync),
) -> Result<()> {
    let play = |slot: &Slot| {
        venue.play(slot).with_context(|| venue.plan.describe(slot))?;
        tell(News::Step);
        Ok(())
    };
    each(venue, slots, jobs, play).map(drop)
}

/// The errors become plain text, since none of them is a fault in the user's input.
fn each<T: Sync, R: Send>(
    venue: &Venue<'_>,
    items: &[T],
    threads: usize,
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results = pool::map(items, threads, || venue.is_interrupted(), job);
    ensure!(!venue.is_interrupted(), "interrupted");
    let failed = results.iter().filter(|result| result.is_err()).count();
    results.into_iter().collect::<Result<_>>().map_err(|first| match failed {
        1 => anyhow!("{first:#}"),
        _ => anyhow!("{first:#} (and {} more failed)", failed - 1),
    })
}
