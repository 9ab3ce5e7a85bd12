//! Whose turn it is. Teams share the machine's time equally, however long their games take.

use std::collections::HashMap;
use std::time::{Duration, Instant};

/// A step that has run this long no longer keeps a further one from starting.
const SLOW: Duration = Duration::from_secs(20);
/// Sites cap each user's Slurm jobs.
const MOST_ON_A_CLUSTER: usize = 20;

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Check,
    OneGame,
    AllGamesOnACluster,
}

/// Start-time fair queuing, with one step of each team at a time.
#[derive(Default)]
pub struct Turns {
    /// The time that each team has used. One that was idle saves none up.
    used: HashMap<i64, Duration>,
    /// What the team that began last had used by then.
    clock: Duration,
    running: HashMap<i64, (Step, Instant)>,
}

impl Turns {
    pub fn is_running(&self, team: i64) -> bool {
        self.running.contains_key(&team)
    }

    /// The lower it is, the sooner the step begins.
    pub fn place(&self, team: i64, step: Step) -> (Step, Duration) {
        (step, self.used_by(team))
    }

    fn used_by(&self, team: i64) -> Duration {
        self.used.get(&team).map_or(self.clock, |&used| used.max(self.clock))
    }

    /// Up to `jobs` steps run here at once, and as many again beside slow ones.
    pub fn has_room(&self, step: Step, jobs: usize, now: Instant) -> bool {
        let is_here = |step: Step| step != Step::AllGamesOnACluster;
        let alike = self.running.values().filter(|(other, _)| is_here(*other) == is_here(step));
        let quick = alike.clone().filter(|(_, began)| now - *began < SLOW).count();
        if is_here(step) {
            quick < jobs && alike.count() < 2 * jobs
        } else {
            alike.count() < MOST_ON_A_CLUSTER
        }
    }

    pub fn begin(&mut self, team: i64, step: Step, now: Instant) {
        let used = self.used_by(team);
        self.used.insert(team, used);
        // A check goes ahead of its turn, so it says nothing of how far the others are.
        if step != Step::Check {
            self.clock = used;
        }
        self.running.insert(team, (step, now));
    }

    pub fn end(&mut self, team: i64, now: Instant) {
        if let Some((_, began)) = self.running.remove(&team) {
            *self.used.entry(team).or_default() += now - began;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each team's games take so many seconds. Returns how many each finished, with one job.
    fn games_in_an_hour<const TEAMS: usize>(seconds: [u64; TEAMS]) -> [u32; TEAMS] {
        let (mut turns, start) = (Turns::default(), Instant::now());
        let (mut ends, mut games) = ([u64::MAX; TEAMS], [0; TEAMS]);
        for second in 0..=3600 {
            let now = start + Duration::from_secs(second);
            for team in (0..TEAMS).filter(|&team| ends[team] == second) {
                turns.end(team as i64, now);
                games[team] += 1;
            }
            let waiting = (0..TEAMS).filter(|&team| !turns.is_running(team as i64));
            let next = waiting.min_by_key(|&team| turns.place(team as i64, Step::OneGame));
            if let Some(team) = next.filter(|_| turns.has_room(Step::OneGame, 1, now)) {
                turns.begin(team as i64, Step::OneGame, now);
                ends[team] = second + seconds[team];
            }
        }
        games
    }

    #[test]
    fn teams_get_equal_time_and_not_equal_numbers_of_games() {
        assert_eq!(games_in_an_hour([10, 2, 1]), [120, 600, 1200]);
    }

    #[test]
    fn a_game_that_never_ends_delays_the_others_only_briefly() {
        assert_eq!(games_in_an_hour([1_000_000, 1]), [0, 3600 - SLOW.as_secs() as u32]);
    }
}
