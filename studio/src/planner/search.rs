//! Finds a good list of jobs: greedily at first, and then by annealing.
//!
//! Effort is counted and never timed, and floats are only added, multiplied and divided, so every
//! machine finds the same list.

use ares_teams::dice::Dice;

use super::atlas::Pace;
use super::schedule::{Desk, Job, Progress, Scheduler, bit};
use super::trip::Manner;

/// About one for each trip that is worked out.
const EFFORT: u64 = 8_000_000;
/// A small world needs less: this many changes for each pair of a job and a job or agent.
const CHANGES: usize = 60;
/// At the start, a change may lose up to this share of the points of a mean job.
const HEAT: f64 = 0.8;
/// Time saved is worth this share of what the team earns in that time.
const HASTE: f64 = 0.2;
/// A round of lateness costs this share of the points of a mean job at first, and more and more.
const FINE: f64 = 0.05;
/// The weight of energy beside time.
const THRIFT: f64 = 0.5;
/// A changed list is worked out from the last checkpoint before the change.
const CHECKPOINTS: usize = 8;

/// Stops early at `ceiling`.
pub fn best_jobs(scheduler: &Scheduler<'_>, ceiling: u64) -> Vec<Job> {
    let mut desk = Desk::default();
    let manners = [(Pace::Thrifty, 2, 1.0), (Pace::Quick, 2, 0.0), (Pace::Thrifty, 8, 0.5)];
    let drafts = manners.map(|(pace, spare, thrift)| {
        let manner =
            Manner { pace, hasty: false, reckless: false, selfless: false, tops_up: false, spare };
        greedy(scheduler, manner, thrift, &mut desk)
    });
    match drafts.into_iter().max_by_key(|(_, progress)| scheduler.score(progress)) {
        Some((jobs, progress)) if !jobs.is_empty() => anneal(scheduler, jobs, &progress, ceiling),
        _ => Vec::new(),
    }
}

/// Always takes the job with most points for its time. Those that never fit come last.
fn greedy(
    scheduler: &Scheduler<'_>,
    manner: Manner,
    thrift: f64,
    desk: &mut Desk,
) -> (Vec<Job>, Progress) {
    let jobs_at = |site| {
        let layers = scheduler.layers(site).iter().enumerate();
        layers.filter(|(_, chore)| chore.people > 0).map(move |(depth, _)| Job {
            site,
            depth,
            crew: 0,
            manner,
        })
    };
    let mut left: Vec<_> = (0..scheduler.atlas.sites.len()).flat_map(jobs_at).collect();
    let (mut jobs, mut progress, mut trial) = (Vec::new(), scheduler.start(), Progress::default());
    desk.effort = 0;
    while desk.effort < EFFORT / 3 {
        let spent = scheduler.spent(&progress, thrift);
        let rates = left.iter().copied().enumerate().filter_map(|(index, mut job)| {
            trial.copy(&progress);
            (desk.effort < EFFORT / 3 && scheduler.attempt(&mut trial, &mut job, desk)).then(|| {
                let time = (scheduler.spent(&trial, thrift) - spent).max(1.0);
                ((trial.points - progress.points) as f64 / time, index)
            })
        });
        let Some((_, index)) = rates.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let mut job = left.remove(index);
        scheduler.attempt(&mut progress, &mut job, desk);
        jobs.push(job);
    }
    for mut job in left {
        if desk.effort < EFFORT {
            scheduler.attempt(&mut progress, &mut job, desk);
            jobs.push(job);
        }
    }
    (jobs, progress)
}

fn anneal(
    scheduler: &Scheduler<'_>,
    mut jobs: Vec<Job>,
    first: &Progress,
    ceiling: u64,
) -> Vec<Job> {
    let (start, mut desk, mut dice) = (scheduler.start(), Desk::default(), Dice::new(0));
    let points = first.points.max(1) as f64;
    let rate = HASTE * points / scheduler.spent(first, THRIFT).max(1.0);
    let merit_of = |progress: &Progress| {
        scheduler.score(progress) as f64 - rate * scheduler.spent(progress, THRIFT)
    };
    let mut done = jobs.iter().rposition(|job| job.crew != 0).map_or(1, |last| last + 1);
    let (first_done, mut lateness) = (done as f64, 0);
    let heat = HEAT * points / first_done;
    let changes = CHANGES * jobs.len() * (jobs.len() + start.workers.len());

    let (mut best, mut best_score, mut merit) =
        (jobs.clone(), scheduler.score(first), merit_of(first));
    let (mut changed, mut progress, mut idle) = (Vec::new(), Progress::default(), Vec::new());
    let stride = jobs.len().div_ceil(CHECKPOINTS);
    let mut checkpoints = vec![start.clone(); CHECKPOINTS + 1];
    let (mut new_checkpoints, mut settled) = (checkpoints.clone(), 0);
    for change in 0..changes {
        let used = (desk.effort as f64 / EFFORT as f64).max(change as f64 / changes as f64);
        if used >= 1.0 || best_score >= ceiling {
            break;
        }
        let fine =
            FINE * points / first_done * (1.0 + 3.0 * used) / (1.0 - used * used * used * used);
        desk.fine = Some(fine);
        changed.clone_from(&jobs);
        alter(scheduler, &mut changed, done, start.workers.len(), &mut dice);
        let unchanged = jobs[..settled].iter().zip(&changed).take_while(|(old, new)| old == new);
        let from = unchanged.count() / stride;
        progress.copy(&checkpoints[from]);
        let mut now_done = from * stride;
        for index in from * stride..changed.len() {
            let mut job = changed[index];
            if scheduler.attempt(&mut progress, &mut job, &mut desk) {
                changed[now_done] = job;
                now_done += 1;
                if now_done.is_multiple_of(stride) {
                    new_checkpoints[now_done / stride].copy(&progress);
                }
            } else {
                idle.push(Job { crew: 0, ..job });
            }
        }
        changed.truncate(now_done);
        if progress.lateness == 0 && scheduler.score(&progress) > best_score {
            (best, best_score) = (changed.clone(), scheduler.score(&progress));
        }
        changed.append(&mut idle);
        let tolerance = heat * (1.0 - used) * dice.fraction() * dice.fraction();
        if merit_of(&progress) + tolerance >= merit + fine * (progress.lateness - lateness) as f64 {
            lateness = progress.lateness;
            (merit, done, settled) = (merit_of(&progress), now_done.max(1), now_done);
            checkpoints[from + 1..].swap_with_slice(&mut new_checkpoints[from + 1..]);
            std::mem::swap(&mut jobs, &mut changed);
        }
    }
    best
}

/// The first `done` jobs are those that score.
fn alter(
    scheduler: &Scheduler<'_>,
    jobs: &mut Vec<Job>,
    done: usize,
    agents: usize,
    dice: &mut Dice,
) {
    let one = dice.below(done);
    let other =
        if dice.below(2) == 0 { dice.below(done) } else { (one + 1 + dice.below(6)).min(done - 1) };
    let (low, high) = (one.min(other), one.max(other));
    match dice.below(16) {
        0..=6 => {
            let from = if dice.below(2) == 0 { one } else { dice.below(jobs.len()) };
            let mut job = jobs.remove(from);
            let distance = |&index: &usize| {
                let stops = &scheduler.atlas.stops;
                jobs.get(index).map_or(0, |near: &Job| stops[near.site].distance(stops[job.site]))
            };
            let near =
                (0..1 + dice.below(12)).map(|_| dice.below(done)).min_by_key(distance).unwrap_or(0);
            job.crew = match (dice.below(4), jobs.get(near)) {
                (0, _) => job.crew,
                (1, _) | (_, None) => 0,
                (_, Some(near)) => near.crew,
            };
            jobs.insert((near + dice.below(2)).min(jobs.len()), job);
        }
        7 => {
            let other = if dice.below(2) == 0 { other } else { dice.below(jobs.len()) };
            (jobs[one].crew, jobs[other].crew) = (jobs[other].crew, jobs[one].crew);
            jobs.swap(one, other);
        }
        8 => jobs[low..=high].reverse(),
        9 => jobs[low..=high].rotate_left(dice.below(high - low + 1)),
        10 => jobs[low..=high].iter_mut().for_each(|job| job.crew = 0),
        11 => jobs[one].crew ^= bit(dice.below(agents)) | bit(dice.below(agents)),
        12 | 13 => {
            // Two agents trade their parts, for a while or for good.
            let pair = bit(dice.below(agents)) | bit(dice.below(agents));
            let end = if dice.below(2) == 0 { high + 1 } else { done };
            for job in jobs[low..end].iter_mut().filter(|job| (job.crew & pair).count_ones() == 1) {
                job.crew ^= pair;
            }
        }
        14 if dice.below(3) == 0 => {
            jobs[one].crew = 0;
            jobs[one..].rotate_left(1);
        }
        _ => {
            let index = if dice.below(4) == 0 { dice.below(jobs.len()) } else { one };
            let manner = &mut jobs[index].manner;
            match dice.below(if scheduler.atlas.chargers.is_empty() { 4 } else { 9 }) {
                0 | 1 => {
                    manner.pace =
                        if manner.pace == Pace::Quick { Pace::Thrifty } else { Pace::Quick }
                }
                2 => manner.selfless ^= true,
                3 => manner.hasty ^= true,
                4 => manner.tops_up ^= true,
                5 => manner.reckless ^= true,
                _ => manner.spare = (dice.below(17) * dice.below(17) / 16) as i64,
            }
        }
    }
}
