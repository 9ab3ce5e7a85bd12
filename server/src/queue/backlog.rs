//! What each submission still needs. It follows from the database, so no work can be lost.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::calendar::Calendar;
use crate::class::{Class, Submission, Team};
use crate::{DAY, now};

const FIRST_PAUSE: Duration = Duration::from_secs(2);

/// A fault that may be the server's. It costs the team nothing, and the step is tried again.
#[derive(Clone)]
pub struct Trouble {
    /// For staff. It may name the machine's files.
    pub reason: String,
    pause: Duration,
    pub retry_at: Instant,
}

impl Trouble {
    /// Each pause is twice the one before, up to `longest`.
    pub fn after(earlier: Option<&Self>, reason: String, longest: Duration) -> Self {
        let pause = earlier.map_or(FIRST_PAUSE, |earlier| (2 * earlier.pause).min(longest));
        Self { reason, pause, retry_at: Instant::now() + pause }
    }

    pub fn is_due(&self) -> bool {
        self.retry_at <= Instant::now()
    }
}

/// What the queue is doing now. A start begins with none of it.
#[derive(Clone, Default)]
pub struct Activity {
    /// By submission.
    pub games_left: HashMap<i64, usize>,
    pub troubles: HashMap<i64, Trouble>,
    pub ladder_trouble: Option<Trouble>,
    /// The name of the final's present stage, its steps done, and all its steps.
    pub final_progress: Option<(&'static str, usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Check,
    Games,
    /// Its games wait until this time.
    Allowance(i64),
}

pub struct Backlog<'a> {
    pub class: &'a Class,
    pub calendar: &'a Calendar,
    pub activity: &'a Activity,
}

impl Backlog<'_> {
    /// The oldest first. A new ladder is played only by those that count, or never played one.
    pub fn of<'t>(&self, team: &'t Team) -> Vec<(&'t Submission, Need)> {
        let counting = team.counting(self.calendar).map(|it| it.id);
        let need = |it: &Submission| {
            let is_wanted = it.score.is_none() || counting == Some(it.id);
            if !it.is_checked {
                Some(Need::Check)
            } else if it.refusal.is_some()
                || !is_wanted
                || it.score_on(self.class.ladder.id).is_some()
            {
                None
            } else {
                let wait = self.next_allowed(team).filter(|_| it.charged.is_none());
                Some(wait.map_or(Need::Games, Need::Allowance))
            }
        };
        team.submissions.iter().filter_map(|it| Some((it, need(it)?))).collect()
    }

    /// The times at which the team took from its allowance in the last day, the latest first.
    fn charges(&self, team: &Team) -> Vec<i64> {
        let played =
            team.submissions.iter().filter(|it| !self.activity.troubles.contains_key(&it.id));
        let since = now() - DAY;
        let mut times = Vec::from_iter(played.filter_map(|it| it.charged).filter(|&it| it > since));
        times.sort_by(|one, other| other.cmp(one));
        times
    }

    pub fn allowance_left(&self, team: &Team) -> usize {
        (self.class.term.allowance as usize).saturating_sub(self.charges(team).len())
    }

    /// `None` while the team has some of its allowance left.
    fn next_allowed(&self, team: &Team) -> Option<i64> {
        let last = (self.class.term.allowance as usize).saturating_sub(1);
        self.charges(team).get(last).map(|time| time + DAY)
    }

    /// Checks come first. Then the games of the submission that counts, and then the newest's.
    pub fn next_of<'t>(&self, team: &'t Team) -> Option<(&'t Submission, Need)> {
        let counting = team.counting(self.calendar).map(|it| it.id);
        let is_ready = |(it, need): &(&Submission, Need)| {
            !matches!(need, Need::Allowance(_))
                && self.activity.troubles.get(&it.id).is_none_or(Trouble::is_due)
        };
        let ready = self.of(team).into_iter().filter(is_ready);
        ready.max_by_key(|(it, need)| (*need == Need::Check, counting == Some(it.id), it.id))
    }
}
