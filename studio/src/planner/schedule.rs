//! From a list of jobs to who does what in which round. Each job is done as soon as its crew can.

use ares_protocol::Action;

use super::routes::{RouteKind, Routes};
use super::trip::{Trip, TripFinder, TripOptions, Worker};
use crate::ceiling::start::{GameStart, Removal};

/// The most rounds by which a save may be late and still count, with a penalty.
const MOST_LATENESS: i64 = 5;

/// Clears a site down to one layer of people.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Job {
    pub site: usize,
    pub depth: usize,
    /// The agents to ask first, a bit for each. In a team of more than 64, agents share bits.
    pub crew: u64,
    pub options: TripOptions,
}

#[derive(Clone, Copy)]
pub enum Step {
    Walk {
        to: usize,
        route: RouteKind,
    },
    /// Sleeps until this round, and then acts.
    Act {
        round: i64,
        action: &'static Action,
    },
}

/// The state after some jobs.
#[derive(Clone, Default)]
pub struct Progress {
    pub workers: Vec<Worker>,
    /// By site: the layers removed, and the round in which the last one went.
    sites: Vec<(usize, i64)>,
    pub points: u64,
    /// Rounds by which saves that were counted came too late. Only at 0 are the points real.
    pub lateness: i64,
}

/// Orders the agents for a job, the lowest first, by: is not in the crew, would die, the round in
/// which it can act, and the rounds until then.
type Rank = (bool, bool, i64, i64);

/// Memory that is reused from job to job, and a count of the effort.
#[derive(Default)]
pub struct Buffers {
    pub effort: u64,
    /// Lets a save that is a little late count, where that gains more than this for each round.
    pub penalty: Option<f64>,
    before: Vec<Worker>,
    offers: Vec<(Rank, usize, Trip)>,
    steps: Option<Vec<(usize, Step)>>,
}

pub struct Scheduler<'a> {
    start: &'a GameStart,
    pub routes: &'a Routes,
    trips: TripFinder<'a>,
    rounds: i64,
}

impl Progress {
    /// Unlike `clone`, it allocates nothing.
    pub fn copy(&mut self, other: &Self) {
        self.workers.clone_from(&other.workers);
        self.sites.clone_from(&other.sites);
        (self.points, self.lateness) = (other.points, other.lateness);
    }
}

pub fn bit(agent: usize) -> u64 {
    1 << (agent % 64)
}

impl<'a> Scheduler<'a> {
    pub fn new(start: &'a GameStart, routes: &'a Routes) -> Self {
        Self {
            start,
            routes,
            trips: TripFinder::new(start, routes),
            rounds: start.rules().game.rounds.into(),
        }
    }

    pub fn start(&self) -> Progress {
        let energy = self.start.rules().energy.initial.0.into();
        let workers = (self.routes.chargers.end..self.routes.stops.len()).map(|stop| Worker {
            stop,
            round: 0,
            energy,
        });
        Progress {
            workers: workers.collect(),
            sites: vec![(0, 0); self.routes.sites.len()],
            points: 0,
            lateness: 0,
        }
    }

    pub fn layers(&self, site: usize) -> &[Removal] {
        &self.start.sites[self.routes.sites[site]].layers
    }

    /// Does the job and notes its crew in it, or changes nothing if its own people would not score.
    pub fn attempt(&self, progress: &mut Progress, job: &mut Job, buffers: &mut Buffers) -> bool {
        buffers.effort += 1;
        if progress.sites[job.site].0 > job.depth || self.is_too_late(progress, job) {
            return false;
        }
        buffers.before.clone_from(&progress.workers);
        let steps = buffers.steps.as_ref().map_or(0, Vec::len);
        let done = self.clear(progress, job, buffers).is_some();
        if !done {
            std::mem::swap(&mut progress.workers, &mut buffers.before);
            if let Some(all) = &mut buffers.steps {
                all.truncate(steps);
            }
        }
        done
    }

    /// A quick check, which saves most of the work on jobs that do not fit.
    fn is_too_late(&self, progress: &Progress, job: &Job) -> bool {
        let removals = &self.layers(job.site)[progress.sites[job.site].0..=job.depth];
        let deadline = match (self.start.rules().score.dead, removals.last()) {
            (0, Some(people)) => self.rounds.min(people.last_alive.into()),
            _ => self.rounds,
        };
        let stops = &self.routes.stops;
        let in_time = |worker: &&Worker| {
            worker.energy > 0
                && worker.round + i64::from(stops[worker.stop].distance(stops[job.site]))
                    < deadline + MOST_LATENESS
        };
        let present = progress.workers.iter().filter(in_time).count();
        removals.iter().any(|removal| removal.agents > present)
    }

    fn clear(&self, progress: &mut Progress, job: &mut Job, buffers: &mut Buffers) -> Option<()> {
        let (layers, score) = (self.layers(job.site), &self.start.rules().score);
        let (removed, mut round) = progress.sites[job.site];
        let (mut crew, mut points, mut last_points, mut lateness) = (0, 0, 0, 0);
        for depth in removed..=job.depth {
            let removal = &layers[depth];
            let follows_dig = depth > 0 && layers[depth - 1].action == &Action::Dig;
            let mut earliest = round + i64::from(!(follows_dig && removal.action == &Action::Save));
            let last_alive = i64::from(removal.last_alive);
            if score.dead > score.alive && last_alive < self.rounds {
                earliest = earliest.max(last_alive + 1);
            }
            round =
                self.remove(removal, earliest, &mut progress.workers, job, &mut crew, buffers)?;
            let worth = |round| match round {
                _ if round > self.rounds => 0,
                _ if round > last_alive => u64::from(removal.people) * u64::from(score.dead),
                _ => u64::from(removal.people) * u64::from(score.alive),
            };
            last_points = worth(round);
            let deadline = last_alive.min(self.rounds);
            let (late, gain) = (round - deadline, worth(deadline).saturating_sub(last_points));
            if (1..=MOST_LATENESS).contains(&late)
                && buffers.penalty.is_some_and(|penalty| penalty * (late as f64) < gain as f64)
            {
                (last_points, lateness) = (worth(deadline), lateness + late);
            }
            points = last_points.saturating_add(points);
        }
        (last_points > 0).then(|| {
            progress.sites[job.site] = (job.depth + 1, round);
            progress.points = progress.points.saturating_add(points);
            progress.lateness += lateness;
            job.crew = crew;
        })
    }

    /// Gathers agents for one layer, adds them to `crew`, and returns the round in which it goes.
    fn remove(
        &self,
        removal: &Removal,
        earliest: i64,
        workers: &mut [Worker],
        job: &Job,
        crew: &mut u64,
        buffers: &mut Buffers,
    ) -> Option<i64> {
        let cost = i64::from(removal.energy) + self.trips.upkeep;
        let is_open = job.options.anyone_saves && removal.action == &Action::Save;
        let asked = if is_open { u64::MAX } else { job.crew | *crew };
        buffers.offers.clear();
        for is_outside_crew in [false, true] {
            for (agent, &worker) in workers.iter().enumerate() {
                if (asked & bit(agent) == 0) != is_outside_crew {
                    continue;
                }
                buffers.effort += 1;
                let Some(trip) = self.trips.trip(worker, job.site, cost, job.options) else {
                    continue;
                };
                buffers.effort += trip.by.map_or(0, |_| self.routes.chargers.len() as u64);
                let round = earliest.max(trip.ready.round + 1);
                let rank = (
                    is_outside_crew,
                    trip.is_fatal && !job.options.may_die,
                    round,
                    round - worker.round,
                );
                buffers.offers.push((rank, agent, trip));
            }
            if buffers.offers.len() >= removal.agents {
                break;
            }
        }
        if buffers.offers.len() > removal.agents {
            buffers.offers.sort_unstable_by_key(|&(rank, agent, _)| (rank, agent));
        }
        let chosen = buffers.offers.get(..removal.agents)?;
        let round = chosen
            .iter()
            .map(|&((_, _, round, _), ..)| round)
            .max()
            .filter(|&round| round <= self.rounds + MOST_LATENESS)?;
        for &(_, agent, Trip { ready, relays, by, .. }) in chosen {
            // Time to spare is best spent on the charger.
            let spare = round - 1 - ready.round;
            let energy = match by {
                Some((charger, left)) => {
                    let onward = self.routes.leg(charger, job.site, job.options.route)?.energy;
                    let charged =
                        Worker { stop: charger, round: left, energy: ready.energy + onward };
                    self.trips.rested(charged, left + spare) - onward
                }
                None => self.trips.rested(ready, round - 1),
            };
            if energy <= 0 {
                return None;
            }
            let mut worker = workers[agent];
            workers[agent] = Worker { stop: job.site, round, energy: (energy - cost).max(0) };
            *crew |= bit(agent);
            if let Some(steps) = &mut buffers.steps {
                for _ in 0..relays {
                    worker = self.trips.relay(worker, job.site)?;
                    let walk = Step::Walk { to: worker.stop, route: RouteKind::Cheapest };
                    let sleep = Step::Act { round: worker.round, action: &Action::Sleep };
                    steps.extend([(agent, walk), (agent, sleep)]);
                }
                let route = job.options.route;
                if let Some((to, left)) = by {
                    let sleep = Step::Act { round: left + spare, action: &Action::Sleep };
                    steps.extend([(agent, Step::Walk { to, route }), (agent, sleep)]);
                }
                let work = Step::Act { round, action: removal.action };
                steps.extend([(agent, Step::Walk { to: job.site, route }), (agent, work)]);
            }
        }
        Some(round)
    }

    /// The score, with the points for the agents that will last the game.
    pub fn score(&self, progress: &Progress) -> u64 {
        let lasts = |worker: &&Worker| {
            self.trips.rested(**worker, self.rounds) > 0 || self.nearest_charger(worker).is_some()
        };
        let living = progress.workers.iter().filter(lasts).count() as u64;
        progress.points.saturating_add(living * u64::from(self.start.rules().score.agent_alive))
    }

    fn nearest_charger(&self, worker: &Worker) -> Option<usize> {
        self.trips.nearest_chargers[worker.stop]
            .filter(|&(_, energy)| energy < worker.energy)
            .map(|(charger, _)| charger)
    }

    /// What the team has used up, in agent-rounds. `energy_weight` is the weight of its energy in that.
    pub fn spent(&self, progress: &Progress, energy_weight: f64) -> f64 {
        let initial = i64::from(self.start.rules().energy.initial.0);
        let recharges =
            self.trips.gain > 0 && (self.trips.sleeps_anywhere || !self.routes.chargers.is_empty());
        let rounds_per_energy = if recharges {
            1.0 / self.trips.gain as f64
        } else {
            self.rounds as f64 / initial.max(1) as f64
        };
        let sum = |of: &dyn Fn(&Worker) -> i64| progress.workers.iter().map(of).sum::<i64>() as f64;
        sum(&|worker| worker.round)
            + energy_weight * rounds_per_energy * sum(&|worker| initial - worker.energy)
    }

    /// The steps of each agent.
    pub fn itineraries(&self, jobs: Vec<Job>) -> Vec<Vec<Step>> {
        let (mut progress, mut buffers) =
            (self.start(), Buffers { steps: Some(Vec::new()), ..Buffers::default() });
        for mut job in jobs {
            self.attempt(&mut progress, &mut job, &mut buffers);
        }
        let mut itineraries = vec![Vec::new(); progress.workers.len()];
        for (agent, step) in buffers.steps.unwrap_or_default() {
            itineraries[agent].push(step);
        }
        for (worker, steps) in progress.workers.iter().zip(&mut itineraries) {
            steps.extend(
                self.nearest_charger(worker)
                    .map(|to| Step::Walk { to, route: RouteKind::Cheapest }),
            );
        }
        itineraries
    }
}
