//! How many days late each team is.

use std::collections::BTreeMap;

use ares_wid::{Problem, Setting};
use itertools::Itertools;
use jiff::civil::DateTime;

use super::class::Class;
use super::late_rules::{Extension, NEEDS_ZONE};
use super::policy::{Late, Policy};
use crate::submission::{Moment, System};
use crate::text::count;

const DAY: i64 = 24 * 60 * 60;
const BY_HAND: &str = "give its days under [late.days]";

#[derive(Clone)]
pub enum Arrival {
    At(DateTime),
    /// The time of its last upload, which may not have been its code.
    AtTheLatest(DateTime),
    DaysLate(u16),
    /// With the cause and the cure.
    Unknown(String),
}

/// For each team.
pub fn arrivals(
    policy: &Policy,
    late: &Late,
    class: &mut Class<'_>,
) -> Result<Vec<Arrival>, Problem> {
    let mut by_hand = BTreeMap::new();
    for (name, &days) in &late.days {
        if by_hand.insert(class.team(name)?, days).is_some() {
            let cause = format!("the days of {} are given twice", name.get_ref());
            return Err(policy.problem(name, cause));
        }
    }
    let authors = class.authors();
    let arrival = |team: usize| {
        if let Some(&days) = by_hand.get(&team) {
            return Ok(Arrival::DaysLate(days));
        }
        let submission = class.teams.all[team];
        let is_from = |system| submission.members.iter().any(|it| it.system == Some(system));
        let rows = authors.get(&team).into_iter().flatten();
        let in_sheet = rows.filter_map(|&person| class.people.all[person].handed_in.as_deref());
        let moment = match (submission.handed_in, &in_sheet.unique().collect_vec()[..]) {
            (Some(moment), _) => Ok(moment),
            _ if submission.late => {
                Err("the download says that it is late, but not by how much".to_owned())
            }
            (None, [time]) => time.parse::<Moment>().map_err(|_| {
                format!("the sheet's {time:?} is no date as an English worksheet has it")
            }),
            (None, [_, ..]) => Err("the sheet has several times for it".to_owned()),
            _ if is_from(System::Canvas) || late.due.is_none() => return Ok(Arrival::DaysLate(0)),
            _ if is_from(System::Moodle) => {
                Err(format!("no English worksheet with its time was given with {}", Setting::Sheet))
            }
            _ => Err("nothing says when it was handed in".to_owned()),
        };
        let moment = match moment {
            Ok(moment) => moment,
            Err(cause) => return Ok(Arrival::Unknown(format!("{cause}; {BY_HAND}"))),
        };
        let cause = match (late.due, moment.on_clock(late.zone.as_ref())) {
            (Some(_), Some(time)) if submission.has_other_uploads => {
                return Ok(Arrival::AtTheLatest(time));
            }
            (Some(_), Some(time)) => return Ok(Arrival::At(time)),
            (None, _) => "the hand-ins have times, so [late] needs `due`".to_owned(),
            (_, None) => format!("the download's times have an offset from UTC, {NEEDS_ZONE}"),
        };
        Err(late.problem(cause))
    };
    (0..class.teams.all.len()).map(arrival).collect()
}

impl Arrival {
    /// Each day that has begun counts. Days go by the clock, so one may have 23 or 25 hours.
    pub fn days_late(&self, late: &Late, extension: Option<Extension>) -> Result<u32, String> {
        let after_due =
            |time: DateTime| late.due.map_or(0, |due| time.duration_since(due).as_secs());
        let granted = match extension {
            None => 0,
            Some(Extension::Days(days)) => i64::from(days) * DAY,
            Some(Extension::Until(until)) => after_due(until),
        };
        let begun = |seconds: i64| u32::try_from((seconds + DAY - 1) / DAY).unwrap_or(0);
        match *self {
            Self::Unknown(ref cause) => Err(cause.clone()),
            Self::At(time) => {
                Ok(begun(after_due(time) - granted - i64::from(late.grace_minutes) * 60))
            }
            Self::AtTheLatest(time) => match Self::At(time).days_late(late, extension)? {
                0 => Ok(0),
                days => Err(format!(
                    "its last upload is {} late, but that may be only a report; see on its page \
                     in Moodle when the code came, and {BY_HAND}",
                    count(days, "day")
                )),
            },
            Self::DaysLate(days) => {
                let over = i64::from(days) * DAY - granted;
                if over > 0 && granted % DAY != 0 {
                    return Err(
                        "its days are given by hand, so give the extension in `days`".to_owned()
                    );
                }
                Ok(begun(over))
            }
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::At(time) => format!(", handed in {}", time.strftime("%Y-%m-%d %H:%M")),
            _ => String::new(),
        }
    }
}
