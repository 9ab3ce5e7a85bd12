//! When each team's time ends. Times are compared on the course's clocks, as `ares grades` does.

use std::sync::Arc;

use ares_grader::grades::{self, LateTerms};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::class::{Team, Term};

pub struct Calendar {
    pub zone: TimeZone,
    /// The last second that is in time, for the class.
    pub due: Option<DateTime>,
    pub late: Arc<LateTerms>,
    has_final: bool,
}

impl Calendar {
    pub fn new(term: &Term, late: Arc<LateTerms>, has_final: bool) -> Self {
        let zone = term.zone.as_deref().and_then(|name| grades::zone(name).ok());
        Self {
            zone: zone.or(late.zone.clone()).unwrap_or(TimeZone::UTC),
            due: term.due.as_deref().and_then(|time| time.parse().ok()).or(late.due),
            late,
            has_final,
        }
    }

    pub fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }

    pub fn on_clock(&self, time: i64) -> DateTime {
        self.zone.to_datetime(Timestamp::from_second(time).unwrap_or_default())
    }

    pub fn due_for(&self, team: &Team) -> Option<DateTime> {
        let due = self.due?;
        Some(team.extension.map_or_else(|| self.late.due_for(&team.name, due), |own| own.max(due)))
    }

    pub fn is_late(&self, team: &Team, time: i64) -> bool {
        let grace = i32::from(self.late.grace_minutes).minutes();
        self.due_for(team).is_some_and(|due| self.on_clock(time) > due.saturating_add(grace))
    }

    /// The last second since 1970 that is in time for the team.
    pub fn last_second(&self, team: &Team) -> Option<i64> {
        let due = self.zone.to_ambiguous_timestamp(self.due_for(team)?).later().ok()?;
        Some(due.as_second() + 60 * i64::from(self.late.grace_minutes))
    }

    /// Why the team can no longer hand in or choose, if it cannot.
    pub fn why_closed(&self, team: &Team, time: i64) -> Option<String> {
        let is_late = self.is_late(team, time);
        let has_extension = self.due_for(team) > self.due;
        if self.has_final && (is_late || !has_extension) {
            return Some("Handing in has ended, because the final has begun.".to_owned());
        }
        let due = self.due_for(team).filter(|_| is_late && self.late.penalty.is_none())?;
        Some(format!(
            "The deadline was {} ({}), and this course takes no late work. Ask your instructor if \
             you need more time.",
            to_the_minute(due),
            self.zone_name()
        ))
    }
}

pub fn to_the_minute(time: DateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::Submission;

    /// 23:59 on 31 October in Toronto ends at 03:59:59 UTC.
    fn calendar(takes_late_work: bool, has_final: bool) -> Calendar {
        let (due, zone) = (Some("2026-10-31T23:59:59".into()), Some("America/Toronto".into()));
        let mut late = LateTerms::default();
        late.penalty = takes_late_work.then(|| "10 points".to_owned());
        Calendar::new(&Term { due, zone, ..Term::default() }, late.into(), has_final)
    }

    fn last_second() -> i64 {
        "2026-11-01T03:59:59Z".parse::<Timestamp>().unwrap().as_second()
    }

    #[test]
    fn handing_in_ends_with_the_deadline_or_with_the_final() {
        let (plain, due) = (Team::default(), last_second());
        let extended = Team { extension: "2026-11-01T23:59:59".parse().ok(), ..Team::default() };
        // The clocks go back in that night, so the extension has 25 hours.
        let extended_due = due + 25 * 3600;
        for (team, time, takes_late_work, has_final, is_open) in [
            (&plain, due, false, false, true),
            (&plain, due + 1, false, false, false),
            (&plain, due + 1, true, false, true),
            (&plain, due, true, true, false),
            (&extended, extended_due, false, true, true),
            (&extended, extended_due + 1, false, false, false),
            (&extended, extended_due + 1, true, true, false),
        ] {
            let closed = calendar(takes_late_work, has_final).why_closed(team, time);
            assert_eq!(closed.is_none(), is_open, "{} {takes_late_work} {has_final}", time - due);
        }
    }

    #[test]
    fn neither_a_late_nor_a_refused_upload_counts_while_another_can() {
        let counting = |kinds: &str, chosen| {
            let submission = |(kind, id): (char, i64)| Submission {
                id,
                received: last_second() + i64::from(kind == 'l'),
                refusal: (kind == 'r').then(String::new),
                ..Submission::default()
            };
            let submissions = kinds.chars().zip(1..).map(submission).collect();
            let team = Team { submissions, chosen, ..Team::default() };
            team.for_the_final(&calendar(true, false)).map(|it| it.id)
        };
        // `t` came in time, `l` late, and `r` was refused.
        for (kinds, chosen, counts) in [
            ("", None, None),
            ("tt", None, Some(2)),
            ("tt", Some(1), Some(1)),
            ("trl", None, Some(1)),
            ("trl", Some(2), Some(1)),
            ("trl", Some(3), Some(3)),
            ("rll", None, Some(3)),
            ("rr", None, Some(2)),
        ] {
            assert_eq!(counting(kinds, chosen), counts, "{kinds} {chosen:?}");
        }
    }
}
