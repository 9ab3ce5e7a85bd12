//! Turns what is known of a cell into a job: the crew, time and energy that it takes, and its worth.

use ares_protocol::Location;

use super::board::{Board, USUAL_DIG_ENERGY};
use super::site::{Site, Stratum};

/// The share of cells with people on them, before any map is read.
const OCCUPIED: f32 = 0.07;
/// A cell with a lower chance of people is no job, or a job for one scout.
const NEGLIGIBLE: f32 = 0.03;
const UNLIKELY: f32 = 0.2;
/// Worth is followed for this many rounds, and is then taken to stay as it is.
const FORESIGHT: usize = 200;
const LARGEST_GROUP: u32 = 9;

#[derive(Clone)]
pub struct Job {
    pub at: Location,
    pub crew: u32,
    /// The rounds that the whole crew stays, and those that one agent then needs for the saves.
    pub crew_rounds: u32,
    pub last_saves: u32,
    /// The rounds that an agent beyond the crew gains, by saving in the round of a dig.
    pub spare_gain: u32,
    /// The rounds of work before the first rescue.
    pub lead: u32,
    pub energy: u32,
    /// People to expect, and the rounds from now for which they live.
    people: Vec<(f32, u32)>,
}

impl Job {
    /// The people to expect alive in each round from now.
    pub fn worth_by_round(&self, rounds_left: u32) -> Vec<f32> {
        let mut worth = vec![0.0; (rounds_left as usize).clamp(1, FORESIGHT)];
        let last = worth.len() - 1;
        for &(people, rounds) in &self.people {
            worth[(rounds as usize - 1).min(last)] += people;
        }
        (0..last).rev().for_each(|round| worth[round] += worth[round + 1]);
        worth
    }

    pub fn worth(&self) -> f32 {
        self.people.iter().map(|&(people, _)| people).sum()
    }
}

/// The team's guesses about what it has not seen.
pub struct Guesses<'a> {
    board: &'a Board,
    lift: u32,
    rubble_share: f32,
}

impl<'a> Guesses<'a> {
    pub fn new(board: &'a Board) -> Self {
        // Calling for help is slow where a message costs the turn, so crews set out larger there.
        let percent = if board.rules.mail_is_free { 45 } else { 85 };
        let lift = board.usual_lift(percent);
        Self { board, lift, rubble_share: board.rubble_share() }
    }

    /// The chance that somebody lies below what has been seen of a cell with no life signals yet.
    pub fn chance(&self, site: &Site) -> f32 {
        let seen_rubble = if site.seen.is_some() { self.rubble_share } else { 1.0 };
        let odds = site.hint.support * OCCUPIED / seen_rubble;
        odds / (1.0 + odds)
    }

    /// `None` if nobody worth a rescue is expected there.
    pub fn job(&self, at: Location, site: &Site) -> Option<Job> {
        let is_guess = site.signal_blur.is_none() && !site.has_people_on_top();
        let chance = if is_guess { self.chance(site) } else { 1.0 };
        if chance < NEGLIGIBLE || site.kind.is_deadly() {
            return None;
        }
        let guess;
        let stack = if is_guess {
            let top = site.stack.first().copied().unwrap_or(Stratum::Quiet { depth: 0 });
            guess = [top, Stratum::Heard { life: site.hint.life, round: 1 }];
            &guess[..]
        } else {
            &site.stack[..]
        };
        let (mut people, mut layers, mut lead) = (Vec::new(), 0, None);
        for (depth, &stratum) in stack.iter().take_while(|it| self.can_pay(it)).enumerate() {
            let before = people.len();
            self.add_people(stratum, site, &mut people);
            if people.len() > before {
                layers = depth + 1;
                lead.get_or_insert(depth as u32);
            }
        }
        people.iter_mut().for_each(|(count, _)| *count *= chance);
        let mut job = Job {
            at,
            crew: 1,
            crew_rounds: 0,
            last_saves: 0,
            spare_gain: 0,
            lead: lead?,
            energy: 0,
            people,
        };
        self.add_work(&stack[..layers], &mut job);
        if chance < UNLIKELY {
            // One agent goes to look, and a crew may have to follow.
            job.people.iter_mut().for_each(|(count, _)| *count *= 0.5 / job.crew as f32);
            (job.crew, job.spare_gain) = (1, 0);
        }
        if !self.board.rules.mail_is_free {
            // The report that the job is done.
            job.crew_rounds += std::mem::take(&mut job.last_saves) + 1;
        }
        Some(job)
    }

    /// Whether an agent could dig this layer away and live.
    fn can_pay(&self, stratum: &Stratum) -> bool {
        let &Stratum::Rubble { energy, .. } = stratum else { return true };
        let Board { rules, members, .. } = self.board;
        energy < rules.max_energy.0 || members.iter().any(|member| energy < member.energy)
    }

    fn add_work(&self, stack: &[Stratum], job: &mut Job) {
        let rules = &self.board.rules;
        let team = self.board.members.iter().filter(|member| member.is_present).count() as u32;
        let mut is_under_rubble = false;
        for (depth, stratum) in (0..).zip(stack) {
            let (lift, energy) = match *stratum {
                Stratum::Rubble { least, most, energy } => {
                    let likely = self.lift.max(least.midpoint(most)).min(most).min(team);
                    (likely.max(least).min(rules.max_lift), energy)
                }
                Stratum::Quiet { .. } => (self.lift.min(team), USUAL_DIG_ENERGY),
                Stratum::People { .. } | Stratum::Heard { .. } => {
                    job.spare_gain += u32::from(std::mem::take(&mut is_under_rubble));
                    job.last_saves += 1;
                    continue;
                }
            };
            (job.crew, job.energy) = (job.crew.max(lift), job.energy.saturating_add(energy));
            (job.crew_rounds, job.last_saves, is_under_rubble) = (depth + 1, 0, true);
        }
    }

    fn add_people(&self, stratum: Stratum, site: &Site, people: &mut Vec<(f32, u32)>) {
        let rules = &self.board.rules;
        let mut add = |count: f32, life_each: f32, round: u32| {
            let rounds = match rules.decay {
                _ if rules.dead_score => u32::MAX,
                0 if life_each > 0.0 => u32::MAX,
                decay => {
                    let lasts = (life_each / decay.max(1) as f32).ceil() as u32;
                    lasts.saturating_add(round).saturating_sub(self.board.round)
                }
            };
            people.extend((rounds > 0).then_some((count, rounds)));
        };
        match stratum {
            Stratum::Rubble { .. } => {}
            Stratum::People { count, life, round } => {
                add(count as f32, life as f32 / count.max(1) as f32, round);
            }
            // A signal is the life of a whole group. Each size of group is as likely as the life
            // that it leaves each member is usual.
            Stratum::Heard { life, round } => {
                let usual = self.board.usual_life() as f32;
                let lost = rules.decay as f32 * round as f32;
                let weight = |count: u32| {
                    let each = life as f32 / count as f32 + lost;
                    let off = (each / usual).max(usual / each).clamp(1.3, 1e3);
                    1.0 / (count as f32
                        * if self.board.has_seen_lives() { off * off * off } else { off })
                };
                let total: f32 = (1..=LARGEST_GROUP).map(weight).sum();
                for count in 1..=LARGEST_GROUP {
                    add(count as f32 * weight(count) / total, life as f32 / count as f32, round);
                }
            }
            // The dead give no signal, and neither do the weak from deep down. A map of chances
            // is never wrong that somebody is there, so it is worth digging to the bottom.
            Stratum::Quiet { depth } => {
                let may_hide = rules.dead_score || rules.map_shows_chance || depth >= 5;
                if may_hide && depth > 0 && site.hint.support >= 1.0 {
                    add(0.01 * depth.min(20) as f32, 4.0 * depth as f32, site.seen.unwrap_or(0));
                }
            }
        }
    }
}
