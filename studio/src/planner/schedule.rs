//! From a list of jobs to who does what in which round. Each job is done as soon as its crew can.

use ares_protocol::Action;

use super::atlas::{Atlas, Pace};
use super::trip::{Guide, Manner, Trip, Worker};
use crate::ceiling::survey::{Chore, Survey};

/// The most rounds by which a fined save may be late.
const GRACE: i64 = 5;

/// Clears a site down to one layer of people.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Job {
    pub site: usize,
    pub depth: usize,
    /// The agents to ask first, a bit for each. In a team of more than 64, agents share bits.
    pub crew: u64,
    pub manner: Manner,
}

#[derive(Clone, Copy)]
pub enum Step {
    Walk {
        to: usize,
        pace: Pace,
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

/// Lowest is best: not of the crew, would die, the round it can act in, and the time that takes it.
type Rank = (bool, bool, i64, i64);

/// Room for working out jobs, and a count of the effort.
#[derive(Default)]
pub struct Desk {
    pub effort: u64,
    /// Lets a save that is a little late count, where that gains more than this for each round.
    pub fine: Option<f64>,
    before: Vec<Worker>,
    offers: Vec<(Rank, usize, Trip)>,
    steps: Option<Vec<(usize, Step)>>,
}

pub struct Scheduler<'a> {
    survey: &'a Survey,
    pub atlas: &'a Atlas,
    guide: Guide<'a>,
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
    pub fn new(survey: &'a Survey, atlas: &'a Atlas) -> Self {
        Self {
            survey,
            atlas,
            guide: Guide::new(survey, atlas),
            rounds: survey.rules().game.rounds.into(),
        }
    }

    pub fn start(&self) -> Progress {
        let energy = self.survey.rules().energy.initial.0.into();
        let workers = (self.atlas.chargers.end..self.atlas.stops.len()).map(|stop| Worker {
            stop,
            round: 0,
            energy,
        });
        Progress {
            workers: workers.collect(),
            sites: vec![(0, 0); self.atlas.sites.len()],
            points: 0,
            lateness: 0,
        }
    }

    pub fn layers(&self, site: usize) -> &[Chore] {
        &self.survey.sites[self.atlas.sites[site]].layers
    }

    /// Does the job and notes its crew in it, or changes nothing if its own people would not score.
    pub fn attempt(&self, progress: &mut Progress, job: &mut Job, desk: &mut Desk) -> bool {
        desk.effort += 1;
        if progress.sites[job.site].0 > job.depth || self.is_too_late(progress, job) {
            return false;
        }
        desk.before.clone_from(&progress.workers);
        let steps = desk.steps.as_ref().map_or(0, Vec::len);
        let done = self.clear(progress, job, desk).is_some();
        if !done {
            std::mem::swap(&mut progress.workers, &mut desk.before);
            desk.steps.iter_mut().for_each(|all| all.truncate(steps));
        }
        done
    }

    /// A quick look, which spares most of the work on jobs that do not fit.
    fn is_too_late(&self, progress: &Progress, job: &Job) -> bool {
        let chores = &self.layers(job.site)[progress.sites[job.site].0..=job.depth];
        let deadline = match (self.survey.rules().score.dead, chores.last()) {
            (0, Some(people)) => self.rounds.min(people.last_alive.into()),
            _ => self.rounds,
        };
        let stops = &self.atlas.stops;
        let in_time = |worker: &&Worker| {
            worker.energy > 0
                && worker.round + i64::from(stops[worker.stop].distance(stops[job.site]))
                    < deadline + GRACE
        };
        let present = progress.workers.iter().filter(in_time).count();
        chores.iter().any(|chore| chore.agents > present)
    }

    fn clear(&self, progress: &mut Progress, job: &mut Job, desk: &mut Desk) -> Option<()> {
        let (layers, score) = (self.layers(job.site), &self.survey.rules().score);
        let (removed, mut round) = progress.sites[job.site];
        let (mut crew, mut points, mut last_points, mut lateness) = (0, 0, 0, 0);
        for depth in removed..=job.depth {
            let chore = &layers[depth];
            let follows_dig = depth > 0 && layers[depth - 1].action == &Action::Dig;
            let mut earliest = round + i64::from(!(follows_dig && chore.action == &Action::Save));
            let last_alive = i64::from(chore.last_alive);
            if score.dead > score.alive && last_alive < self.rounds {
                earliest = earliest.max(last_alive + 1);
            }
            round = self.remove(chore, earliest, &mut progress.workers, job, &mut crew, desk)?;
            let worth = |round| match round {
                _ if round > self.rounds => 0,
                _ if round > last_alive => u64::from(chore.people) * u64::from(score.dead),
                _ => u64::from(chore.people) * u64::from(score.alive),
            };
            last_points = worth(round);
            let deadline = last_alive.min(self.rounds);
            let (late, gain) = (round - deadline, worth(deadline).saturating_sub(last_points));
            if (1..=GRACE).contains(&late)
                && desk.fine.is_some_and(|fine| fine * (late as f64) < gain as f64)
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
        chore: &Chore,
        earliest: i64,
        workers: &mut [Worker],
        job: &Job,
        crew: &mut u64,
        desk: &mut Desk,
    ) -> Option<i64> {
        let cost = i64::from(chore.energy) + self.guide.upkeep;
        let is_open = job.manner.hasty && chore.action == &Action::Save;
        let asked = if is_open { u64::MAX } else { job.crew | *crew };
        desk.offers.clear();
        for is_stranger in [false, true] {
            for (agent, &worker) in workers.iter().enumerate() {
                if (asked & bit(agent) == 0) != is_stranger {
                    continue;
                }
                desk.effort += 1;
                let Some(trip) = self.guide.trip(worker, job.site, cost, job.manner) else {
                    continue;
                };
                desk.effort += trip.by.map_or(0, |_| self.atlas.chargers.len() as u64);
                let round = earliest.max(trip.ready.round + 1);
                let rank = (
                    is_stranger,
                    trip.is_fatal && !job.manner.selfless,
                    round,
                    round - worker.round,
                );
                desk.offers.push((rank, agent, trip));
            }
            if desk.offers.len() >= chore.agents {
                break;
            }
        }
        if desk.offers.len() > chore.agents {
            desk.offers.sort_unstable_by_key(|&(rank, agent, _)| (rank, agent));
        }
        let chosen = desk.offers.get(..chore.agents)?;
        let round = chosen
            .iter()
            .map(|&((_, _, round, _), ..)| round)
            .max()
            .filter(|&round| round <= self.rounds + GRACE)?;
        for &(_, agent, Trip { ready, relays, by, .. }) in chosen {
            // Time to spare is best spent on the charger.
            let spare = round - 1 - ready.round;
            let energy = match by {
                Some((charger, left)) => {
                    let onward = self.atlas.leg(charger, job.site, job.manner.pace)?.energy;
                    let charged =
                        Worker { stop: charger, round: left, energy: ready.energy + onward };
                    self.guide.rested(charged, left + spare) - onward
                }
                None => self.guide.rested(ready, round - 1),
            };
            if energy <= 0 {
                return None;
            }
            let mut worker = workers[agent];
            workers[agent] = Worker { stop: job.site, round, energy: (energy - cost).max(0) };
            *crew |= bit(agent);
            if let Some(steps) = &mut desk.steps {
                for _ in 0..relays {
                    worker = self.guide.relay(worker, job.site)?;
                    let walk = Step::Walk { to: worker.stop, pace: Pace::Thrifty };
                    let sleep = Step::Act { round: worker.round, action: &Action::Sleep };
                    steps.extend([(agent, walk), (agent, sleep)]);
                }
                let pace = job.manner.pace;
                if let Some((to, left)) = by {
                    let sleep = Step::Act { round: left + spare, action: &Action::Sleep };
                    steps.extend([(agent, Step::Walk { to, pace }), (agent, sleep)]);
                }
                let work = Step::Act { round, action: chore.action };
                steps.extend([(agent, Step::Walk { to: job.site, pace }), (agent, work)]);
            }
        }
        Some(round)
    }

    /// With the points for the agents that will last the game.
    pub fn score(&self, progress: &Progress) -> u64 {
        let lasts = |worker: &&Worker| {
            self.guide.rested(**worker, self.rounds) > 0 || self.refuge(worker).is_some()
        };
        let living = progress.workers.iter().filter(lasts).count() as u64;
        progress.points.saturating_add(living * u64::from(self.survey.rules().score.agent_alive))
    }

    fn refuge(&self, worker: &Worker) -> Option<usize> {
        self.guide.refuges[worker.stop]
            .filter(|&(_, energy)| energy < worker.energy)
            .map(|(charger, _)| charger)
    }

    /// What the team has used up, in agent-rounds. `thrift` is the weight of its energy in that.
    pub fn spent(&self, progress: &Progress, thrift: f64) -> f64 {
        let initial = i64::from(self.survey.rules().energy.initial.0);
        let recharges =
            self.guide.gain > 0 && (self.guide.sleeps_anywhere || !self.atlas.chargers.is_empty());
        let rounds_per_energy = if recharges {
            1.0 / self.guide.gain as f64
        } else {
            self.rounds as f64 / initial.max(1) as f64
        };
        let sum = |of: &dyn Fn(&Worker) -> i64| progress.workers.iter().map(of).sum::<i64>() as f64;
        sum(&|worker| worker.round)
            + thrift * rounds_per_energy * sum(&|worker| initial - worker.energy)
    }

    /// By agent.
    pub fn itineraries(&self, jobs: Vec<Job>) -> Vec<Vec<Step>> {
        let (mut progress, mut desk) =
            (self.start(), Desk { steps: Some(Vec::new()), ..Desk::default() });
        for mut job in jobs {
            self.attempt(&mut progress, &mut job, &mut desk);
        }
        let mut itineraries = vec![Vec::new(); progress.workers.len()];
        desk.steps.into_iter().flatten().for_each(|(agent, step)| itineraries[agent].push(step));
        for (worker, steps) in progress.workers.iter().zip(&mut itineraries) {
            steps.extend(self.refuge(worker).map(|to| Step::Walk { to, pace: Pace::Thrifty }));
        }
        itineraries
    }
}
