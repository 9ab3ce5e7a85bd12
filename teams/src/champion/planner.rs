//! Keeps one plan for the whole team, and improves it a little in every round.

use ares_protocol::Location;

use super::board::Board;
use super::jobs::{Guesses, Job};
use super::schedule::{Crew, Schedule, Step, Worker, members_of};
use super::ways::Ways;
use crate::dice::Dice;

/// The planner weighs this many jobs, and two more for each agent.
const FEWEST_JOBS: usize = 22;
/// The changes to try in a round, and a bound on changes times jobs times agents.
const MOST_TRIES: usize = 600;
const WORK: usize = 130_000;
/// The share of its worth that a plan may lose in a change. It falls to 0 during the search.
const TOLERANCE: f32 = 0.008;

/// What one member does next.
#[derive(Clone, Copy)]
pub struct Task {
    pub at: Location,
    pub crew: Crew,
    /// The rounds that it can lose without delaying its crew.
    pub slack: u32,
    /// The energy of the work on the cell.
    pub energy: u32,
}

#[derive(Default)]
pub struct Plan {
    /// The cell, crew and start of each job, in order.
    pub steps: Vec<(Location, Crew, u32)>,
    /// By member.
    pub tasks: Vec<Option<Task>>,
}

impl Plan {
    /// Depends on nothing but the board and the last plan, so every agent gets the same result.
    pub fn next(&self, board: &Board, ways: &mut Ways) -> Self {
        let schedule = Schedule::new(self.choose_jobs(board, ways), board, ways);
        let index = |at| schedule.jobs.iter().position(|job| job.at == at);
        let kept = self
            .steps
            .iter()
            .filter_map(|&(at, crew, _)| Some(Step { job: index(at)?, crew, start: 0 }));
        let mut steps = Vec::from_iter(kept);
        let known = steps.len();
        for job in 0..schedule.jobs.len() {
            if steps.iter().all(|step| step.job != job) {
                steps.push(Step { job, crew: 0, start: 0 });
            }
        }
        let is_new = known < steps.len() / 2;
        let mut search = Improver::new(&schedule, steps, board.round);
        search.release_spare_agents();
        // A count of tries, and not a clock, ends the search. That keeps the team deterministic.
        let jobs = schedule.jobs.len();
        let tries =
            (WORK / (jobs * board.members.len()).max(1)).min(MOST_TRIES).min(4 * jobs * jobs);
        search.try_changes(if is_new { 4 * tries } else { tries });

        let steps = search.best;
        let task = |rank: usize| {
            let step = steps.iter().find(|step| step.crew >> rank & 1 == 1)?;
            let job = &schedule.jobs[step.job];
            let slack = step.start - schedule.rounds_to(rank, step.job)?;
            Some(Task { at: job.at, crew: step.crew, slack, energy: job.energy })
        };
        Self {
            tasks: (0..board.members.len()).map(task).collect(),
            steps: steps.iter().map(|it| (schedule.jobs[it.job].at, it.crew, it.start)).collect(),
        }
    }

    /// The jobs that promise most for their distance. Those under way are always among them.
    fn choose_jobs(&self, board: &Board, ways: &Ways) -> Vec<Job> {
        let guesses = Guesses::new(board);
        let present = Vec::from_iter(board.members.iter().filter(|member| member.is_present));
        let rated = board.places().filter_map(|at| {
            let job = guesses.job(at, &board.sites[at])?;
            let able = present.iter().filter(|member| ways.connects(member.at, at));
            let nearest = able.map(|member| member.at.distance(at)).min()?;
            let is_under_way = self.tasks.iter().flatten().any(|task| task.at == at);
            let promise = if is_under_way { f32::MAX } else { job.worth() / (nearest + 8) as f32 };
            (job.crew as usize <= present.len()).then_some((promise, job))
        });
        let mut rated = Vec::from_iter(rated);
        rated.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        rated.into_iter().take(FEWEST_JOBS + 2 * present.len()).map(|(_, job)| job).collect()
    }
}

/// A local search: it changes the plan at random, and keeps a change that is not much worse.
struct Improver<'a> {
    schedule: &'a Schedule,
    dice: Dice,
    workers: Vec<Worker>,
    best: Vec<Step>,
    best_worth: f32,
}

impl<'a> Improver<'a> {
    fn new(schedule: &'a Schedule, mut best: Vec<Step>, round: u32) -> Self {
        let mut workers = Vec::new();
        let best_worth = schedule.settle(&mut best, &mut workers);
        Self { schedule, dice: Dice::new(round.into()), workers, best, best_worth }
    }

    fn rate(&mut self, trial: &mut Vec<Step>) -> f32 {
        let worth = self.schedule.settle(trial, &mut self.workers);
        if worth > self.best_worth {
            self.best.clone_from(trial);
            self.best_worth = worth;
        }
        worth
    }

    fn release_spare_agents(&mut self) {
        for index in 0..self.best.len().min(12) {
            for rank in members_of(self.best[index].crew) {
                let Step { job, crew, .. } = self.best[index];
                if crew.count_ones() > self.schedule.jobs[job].crew {
                    let mut trial = self.best.clone();
                    trial[index].crew &= !(1 << rank);
                    self.rate(&mut trial);
                }
            }
        }
    }

    fn try_changes(&mut self, tries: usize) {
        if self.best.is_empty() {
            return;
        }
        let (mut current, mut worth, mut trial) = (self.best.clone(), self.best_worth, Vec::new());
        for left in (0..tries).rev() {
            // In the order of time, a step's neighbours in the list are those that it competes with.
            if left % 32 == 0 {
                current.sort_by_key(|step| if step.crew == 0 { u32::MAX } else { step.start });
            }
            trial.clone_from(&current);
            self.change(&mut trial);
            let trial_worth = self.rate(&mut trial);
            if trial_worth >= worth * (1.0 - TOLERANCE * left as f32 / tries as f32) {
                std::mem::swap(&mut current, &mut trial);
                worth = trial_worth;
            }
        }
    }

    fn change(&mut self, plan: &mut Vec<Step>) {
        let (dice, steps) = (&mut self.dice, plan.len());
        let (early, any) = (dice.below(steps).min(dice.below(steps)), dice.below(steps));
        let present = self.schedule.present;
        let mut pick = |crew: Crew| {
            let nth = dice.below(crew.count_ones().max(1) as usize);
            members_of(crew).nth(nth).map_or(0, |rank| 1 << rank)
        };
        let (inside, outside) = (pick(plan[early].crew), pick(present & !plan[early].crew));
        match dice.below(12) {
            0..=1 => {
                let step = plan.remove(any);
                plan.insert(early, Step { crew: 0, ..step });
            }
            2 => {
                let step = plan.remove(early);
                plan.insert(any, Step { crew: 0, ..step });
            }
            3 => {
                let step = plan.remove(any);
                plan.insert(early, step);
            }
            // A crew goes on to a job near the one that it has done.
            4..=6 => {
                let (jobs, Step { job, crew, .. }) = (&self.schedule.jobs, plan[early]);
                let others = (0..5).map(|_| dice.below(steps)).filter(|&index| index != early);
                let distance = |&index: &usize| jobs[plan[index].job].at.distance(jobs[job].at);
                let Some(near) = others.min_by_key(distance) else { return };
                let step = plan.remove(near);
                let crew =
                    members_of(crew).take(jobs[step.job].crew as usize).map(|rank| 1 << rank).sum();
                plan.insert(
                    early - usize::from(near < early) + dice.below(2),
                    Step { crew, ..step },
                );
            }
            7 => (plan[early].job, plan[any].job) = (plan[any].job, plan[early].job),
            8 => plan[early].crew ^= inside | outside,
            9 => plan[early].crew ^= if dice.below(2) == 0 { inside } else { outside },
            // Two agents swap all their later work.
            10 => {
                let pair = inside | outside;
                let parted =
                    plan[early..].iter_mut().filter(|it| (it.crew & pair).count_ones() == 1);
                parted.for_each(|step| step.crew ^= pair);
            }
            _ => plan[early..].iter_mut().take(2 + any).for_each(|step| step.crew = 0),
        }
    }
}
