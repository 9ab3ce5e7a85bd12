//! Works out when each job of a plan is done, by whom, and what the plan is worth.

use ares_protocol::Location;

use super::board::Board;
use super::jobs::Job;
use super::ways::{Goal, Trip, Ways};

/// A rescue that is this many rounds away counts half.
const PATIENCE: f32 = 100.0;
/// The share of a job's worth that each unit of energy for walking takes away.
const WEAR: f32 = 0.001;

/// A set of members, with one bit for each.
pub type Crew = u64;

pub fn members_of(mut crew: Crew) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let rank = (crew != 0).then_some(crew.trailing_zeros() as usize);
        crew &= crew.wrapping_sub(1);
        rank
    })
}

/// A plan is a list of steps. Each agent takes its own in that order, so no two wait for each other.
#[derive(Clone, Copy)]
pub struct Step {
    pub job: usize,
    /// A crew that is too small is filled with those who can be there first. Empty for a job that
    /// is not done.
    pub crew: Crew,
    /// The rounds from now until the crew is complete.
    pub start: u32,
}

/// An agent after some steps.
#[derive(Clone, Copy)]
pub struct Worker {
    /// The index of a job, or past the jobs that of the agent's own place.
    place: usize,
    time: u32,
    energy: i64,
}

pub struct Schedule {
    pub jobs: Vec<Job>,
    pub present: Crew,
    worth: Vec<Vec<f32>>,
    /// By job, and then by the place that the trip starts from.
    trips: Vec<Vec<Option<Trip>>>,
    /// By place: the way to where sleep recharges. `None` if there is none.
    to_bed: Vec<Option<Trip>>,
    workers: Vec<Worker>,
    rounds_left: u32,
    net_charge: i64,
}

impl Schedule {
    pub fn new(jobs: Vec<Job>, board: &Board, ways: &mut Ways) -> Self {
        let rules = &board.rules;
        let members = board.members.iter().enumerate();
        let places: Vec<Location> =
            jobs.iter().map(|job| job.at).chain(board.members.iter().map(|it| it.at)).collect();
        let rounds_left = (rules.rounds + 1).saturating_sub(board.round);
        let to_bed = |&at: &Location| match rules.recharge_anywhere {
            _ if rules.net_charge() == 0 => None,
            true => Some(Trip::default()),
            false => ways.way(at, Goal::Charger).map(|(trip, _)| trip),
        };
        Self {
            to_bed: places.iter().map(to_bed).collect(),
            trips: jobs.iter().map(|job| ways.trips(&places, job.at)).collect(),
            worth: jobs.iter().map(|job| job.worth_by_round(rounds_left)).collect(),
            present: members.clone().map(|(rank, it)| Crew::from(it.is_present) << rank).sum(),
            workers: Vec::from_iter(members.map(|(rank, member)| Worker {
                place: jobs.len() + rank,
                time: 0,
                energy: member.energy.into(),
            })),
            jobs,
            rounds_left,
            net_charge: rules.net_charge().into(),
        }
    }

    /// The rounds that a member needs to reach a job, if it goes there first.
    pub fn rounds_to(&self, rank: usize, job: usize) -> Option<u32> {
        self.arrive(self.workers[rank], job).map(|worker| worker.time)
    }

    /// Completes the crews and the times of `plan`, and returns its worth. `workers` is scratch space.
    pub fn settle(&self, plan: &mut [Step], workers: &mut Vec<Worker>) -> f32 {
        workers.clone_from(&self.workers);
        workers.extend_from_within(..);
        plan.iter_mut().map(|step| self.take(step, workers).unwrap_or(0.0)).sum()
    }

    /// The second half of `workers` takes each of them as it arrives at this job.
    fn take(&self, step: &mut Step, workers: &mut [Worker]) -> Option<f32> {
        let job = &self.jobs[step.job];
        let (workers, arrivals) = workers.split_at_mut(self.workers.len());
        let named = std::mem::take(&mut step.crew) & self.present;
        let mut reach = |members: Crew| {
            let mut able = 0;
            for rank in members_of(members) {
                if let Some(arrived) = self.arrive(workers[rank], step.job) {
                    (arrivals[rank], able) = (arrived, able | 1 << rank);
                }
            }
            able
        };
        let mut crew: Crew = reach(named);
        let size = crew.count_ones();
        if size < job.crew {
            let others = reach(self.present & !named);
            for _ in size..job.crew {
                crew |= 1 << members_of(others & !crew).min_by_key(|&rank| arrivals[rank].time)?;
            }
        }
        let start = members_of(crew).map(|rank| arrivals[rank].time).max()?;
        let gain = if size > job.crew { job.spare_gain } else { 0 };
        let rescue = start + job.lead.saturating_sub(gain.min(1));
        let worth = &self.worth[step.job];
        let people = worth[(rescue as usize).min(worth.len() - 1)];
        if rescue >= self.rounds_left || people == 0.0 {
            return None;
        }
        let end = start + (job.crew_rounds + job.last_saves).saturating_sub(gain);
        let (mut leaves, mut spent) = (end, 0);
        for rank in members_of(crew) {
            let arrived = arrivals[rank];
            spent += self.trips[step.job][workers[rank].place]?.energy.min(1000);
            let rested = i64::from(start - arrived.time) * self.net_charge / 2;
            workers[rank] = Worker { time: leaves, energy: arrived.energy + rested, ..arrived };
            leaves = end.min(start + job.crew_rounds);
        }
        (step.crew, step.start) = (crew, start);
        // An early rescue is worth more, since a plan is less sure the further it looks ahead.
        let haste = PATIENCE / (PATIENCE + rescue as f32);
        Some(people * haste * (1.0 - WEAR * spent as f32).max(0.5))
    }

    /// The worker as it reaches a job, with the job's energy already paid.
    #[inline]
    fn arrive(&self, worker: Worker, job: usize) -> Option<Worker> {
        let trip = self.trips[job][worker.place]?;
        let mut time = worker.time + trip.moves;
        let mut energy = worker.energy - i64::from(trip.energy) - i64::from(self.jobs[job].energy);
        let lack = self.to_bed[job].map_or(0, |trip| i64::from(trip.energy)) + 3 - energy;
        if lack > 0 {
            let detour = self.to_bed[worker.place]?.moves;
            let sleep = (lack + self.net_charge - 1) / self.net_charge;
            time += sleep.min(self.rounds_left.into()) as u32 + 2 * detour;
            energy += sleep * self.net_charge;
        }
        (time < self.rounds_left).then_some(Worker { place: job, time, energy })
    }
}
