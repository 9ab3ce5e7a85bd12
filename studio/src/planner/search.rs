//! Finds a good list of jobs: greedily at first, and then by annealing.
//!
//! Effort is counted and never timed, and floats are only added, multiplied and divided, so every
//! machine finds the same list.

use ares_teams::dice::Dice;

use super::routes::RouteKind;
use super::schedule::{Buffers, Job, Progress, Scheduler, bit};
use super::trip::TripOptions;

/// The limit on effort, which counts about one for each trip that is worked out.
const EFFORT: u64 = 8_000_000;
/// A small world needs less: this many changes for each pair of a job and a job or agent.
const CHANGES: usize = 60;
/// At the start, a change may lose up to this share of the points of a mean job.
const TEMPERATURE: f64 = 0.8;
/// Time saved is worth this share of what the team earns in that time.
const TIME_WEIGHT: f64 = 0.2;
/// A round of lateness costs this share of the points of a mean job at first, and more and more.
const LATE_PENALTY: f64 = 0.05;
/// The weight of energy beside time.
const ENERGY_WEIGHT: f64 = 0.5;
/// A changed list is worked out from the last checkpoint before the change.
const CHECKPOINTS: usize = 8;

/// The search stops early when the score reaches `ceiling`.
pub fn best_jobs(scheduler: &Scheduler<'_>, ceiling: u64) -> Vec<Job> {
    let mut buffers = Buffers::default();
    let choices = [
        (RouteKind::Cheapest, 2, 1.0),
        (RouteKind::Fastest, 2, 0.0),
        (RouteKind::Cheapest, 8, 0.5),
    ];
    let drafts = choices.map(|(route, spare, energy_weight)| {
        let options = TripOptions {
            route,
            anyone_saves: false,
            keeps_no_reserve: false,
            may_die: false,
            tops_up: false,
            spare,
        };
        greedy(scheduler, options, energy_weight, &mut buffers)
    });
    match drafts.into_iter().max_by_key(|(_, progress)| scheduler.score(progress)) {
        Some((jobs, progress)) if !jobs.is_empty() => anneal(scheduler, jobs, &progress, ceiling),
        _ => Vec::new(),
    }
}

/// Always takes the job with most points for its time. Those that never fit come last.
fn greedy(
    scheduler: &Scheduler<'_>,
    options: TripOptions,
    energy_weight: f64,
    buffers: &mut Buffers,
) -> (Vec<Job>, Progress) {
    let jobs_at = |site| {
        let layers = scheduler.layers(site).iter().enumerate();
        layers.filter(|(_, removal)| removal.people > 0).map(move |(depth, _)| Job {
            site,
            depth,
            crew: 0,
            options,
        })
    };
    let mut left: Vec<_> = (0..scheduler.routes.sites.len()).flat_map(jobs_at).collect();
    let (mut jobs, mut progress, mut trial) = (Vec::new(), scheduler.start(), Progress::default());
    buffers.effort = 0;
    while buffers.effort < EFFORT / 3 {
        let spent = scheduler.spent(&progress, energy_weight);
        let rates = left.iter().copied().enumerate().filter_map(|(index, mut job)| {
            trial.copy(&progress);
            (buffers.effort < EFFORT / 3 && scheduler.attempt(&mut trial, &mut job, buffers)).then(
                || {
                    let time = (scheduler.spent(&trial, energy_weight) - spent).max(1.0);
                    ((trial.points - progress.points) as f64 / time, index)
                },
            )
        });
        let Some((_, index)) = rates.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let mut job = left.remove(index);
        scheduler.attempt(&mut progress, &mut job, buffers);
        jobs.push(job);
    }
    for mut job in left {
        if buffers.effort < EFFORT {
            scheduler.attempt(&mut progress, &mut job, buffers);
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
    let (initial, mut buffers, mut dice) = (scheduler.start(), Buffers::default(), Dice::new(0));
    let points = first.points.max(1) as f64;
    let rate = TIME_WEIGHT * points / scheduler.spent(first, ENERGY_WEIGHT).max(1.0);
    let merit_of = |progress: &Progress| {
        scheduler.score(progress) as f64 - rate * scheduler.spent(progress, ENERGY_WEIGHT)
    };
    let mut done = jobs.iter().rposition(|job| job.crew != 0).map_or(1, |last| last + 1);
    let (first_done, mut lateness) = (done as f64, 0);
    let temperature = TEMPERATURE * points / first_done;
    let changes = CHANGES * jobs.len() * (jobs.len() + initial.workers.len());

    let (mut best, mut best_score, mut merit) =
        (jobs.clone(), scheduler.score(first), merit_of(first));
    let (mut changed, mut progress, mut idle) = (Vec::new(), Progress::default(), Vec::new());
    let stride = jobs.len().div_ceil(CHECKPOINTS);
    let mut checkpoints = vec![initial.clone(); CHECKPOINTS + 1];
    let (mut new_checkpoints, mut settled) = (checkpoints.clone(), 0);
    for change in 0..changes {
        let used = (buffers.effort as f64 / EFFORT as f64).max(change as f64 / changes as f64);
        if used >= 1.0 || best_score >= ceiling {
            break;
        }
        let penalty = LATE_PENALTY * points / first_done * (1.0 + 3.0 * used)
            / (1.0 - used * used * used * used);
        buffers.penalty = Some(penalty);
        changed.clone_from(&jobs);
        alter(scheduler, &mut changed, done, initial.workers.len(), &mut dice);
        let unchanged = jobs[..settled].iter().zip(&changed).take_while(|(old, new)| old == new);
        let from = unchanged.count() / stride;
        progress.copy(&checkpoints[from]);
        let mut now_done = from * stride;
        for index in from * stride..changed.len() {
            let mut job = changed[index];
            if scheduler.attempt(&mut progress, &mut job, &mut buffers) {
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
        let tolerance = temperature * (1.0 - used) * dice.fraction() * dice.fraction();
        if merit_of(&progress) + tolerance
            >= merit + penalty * (progress.lateness - lateness) as f64
        {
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
                let stops = &scheduler.routes.stops;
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
            // Two agents trade their parts, for some jobs or for all the rest.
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
            let options = &mut jobs[index].options;
            match dice.below(if scheduler.routes.chargers.is_empty() { 4 } else { 9 }) {
                0 | 1 => {
                    options.route = if options.route == RouteKind::Fastest {
                        RouteKind::Cheapest
                    } else {
                        RouteKind::Fastest
                    }
                }
                2 => options.may_die ^= true,
                3 => options.anyone_saves ^= true,
                4 => options.tops_up ^= true,
                5 => options.keeps_no_reserve ^= true,
                _ => options.spare = (dice.below(17) * dice.below(17) / 16) as i64,
            }
        }
    }
}
