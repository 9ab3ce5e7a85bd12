//! The class at one moment: its people, teams and submissions, less what is large.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use ares_grader::scoring::standings::merit;
use jiff::civil::DateTime;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::calendar::Calendar;
use crate::finals::Final;
use crate::store::ladders::{self, LadderRow, Summary};
use crate::store::people::{self, Person};
use crate::store::{Json, Setting, rows};

const DEFAULT_ALLOWANCE: u32 = 10;

pub struct Class {
    pub term: Term,
    pub finals: Final,
    pub ladder: LadderRow,
    pub people: Vec<Person>,
    pub teams: BTreeMap<i64, Team>,
}

/// What staff have set.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Term {
    /// On the course's clocks. These two win over the course's grades file.
    pub due: Option<String>,
    pub zone: Option<String>,
    /// How many submissions of one team play the ladder in 24 hours.
    pub allowance: u32,
    /// Where the server could be reached when it last started.
    pub url: String,
}

impl Default for Term {
    fn default() -> Self {
        Self { due: None, zone: None, allowance: DEFAULT_ALLOWANCE, url: String::new() }
    }
}

impl Setting for Term {
    const NAME: &str = "term";
}

#[derive(Default)]
pub struct Team {
    pub id: i64,
    pub name: String,
    pub alias: String,
    pub chosen: Option<i64>,
    pub extension: Option<DateTime>,
    /// Their names.
    pub members: Vec<String>,
    /// The oldest first.
    pub submissions: Vec<Submission>,
}

#[derive(Default)]
pub struct Submission {
    pub id: i64,
    /// The name of the person who handed it in.
    pub by: String,
    pub name: String,
    pub sha256: String,
    pub bytes: i64,
    pub received: i64,
    pub is_checked: bool,
    pub refusal: Option<String>,
    pub charged: Option<i64>,
    /// The last ladder that it played, and its score there.
    pub score: Option<(i64, Summary)>,
}

/// A team's row on the ladder.
pub struct Place<'a> {
    pub rank: usize,
    pub team: &'a Team,
    pub submission: &'a Submission,
    pub summary: &'a Summary,
}

impl Class {
    pub fn load(db: &Connection) -> Result<Self> {
        let teams = rows(db, "SELECT id, name, alias, chosen, extension FROM team", [], |row| {
            let (id, name, alias, chosen, extension): (_, _, _, _, Option<String>) =
                row.try_into()?;
            let extension = extension.and_then(|time| time.parse().ok());
            Ok((id, Team { id, name, alias, chosen, extension, ..Team::default() }))
        })?;
        let mut teams = BTreeMap::from_iter(teams);
        let people = people::all(db)?;
        for person in &people {
            if let Some(team) = person.team.and_then(|team| teams.get_mut(&team)) {
                team.members.push(person.name());
            }
        }
        let query =
            "SELECT it.team, it.id, coalesce(nullif(person.details ->> 'name', ''), identity),
                name, sha256, bytes, received, is_checked, refusal, charged, ladder, summary
            FROM submission AS it JOIN person ON person.id = it.person
            LEFT JOIN score ON submission = it.id
                AND ladder = (SELECT max(ladder) FROM score WHERE submission = it.id)
            ORDER BY it.id";
        let submissions = rows(db, query, [], |row| {
            let (ladder, summary): (Option<i64>, Option<Json<_>>) = (row.get(10)?, row.get(11)?);
            let submission = Submission {
                id: row.get(1)?,
                by: row.get(2)?,
                name: row.get(3)?,
                sha256: row.get(4)?,
                bytes: row.get(5)?,
                received: row.get(6)?,
                is_checked: row.get(7)?,
                refusal: row.get(8)?,
                charged: row.get(9)?,
                score: ladder.zip(summary.map(|it| it.0)),
            };
            Ok((row.get(0)?, submission))
        })?;
        for (team, submission) in submissions {
            teams.get_mut(&team).context("a submission has no team")?.submissions.push(submission);
        }
        let ladder = ladders::in_force(db)?.context("the database has no ladder")?;
        Ok(Self { term: Term::load(db)?, finals: Final::load(db)?, ladder, people, teams })
    }

    /// A team that everyone has left keeps its submissions, but is on no ladder and in no final.
    pub fn active_teams(&self) -> impl Iterator<Item = &Team> {
        self.teams.values().filter(|team| !team.members.is_empty())
    }

    /// The best first. While the submission that counts is playing, a team stands by the one that
    /// would count without it.
    pub fn standings(&self, calendar: &Calendar) -> Vec<Place<'_>> {
        let ladder = self.ladder.id;
        let mut places = Vec::from_iter(self.active_teams().filter_map(|team| {
            let submission = team.best_claim(calendar, |it| it.score_on(ladder).is_some())?;
            Some(Place { rank: 0, team, submission, summary: submission.score_on(ladder)? })
        }));
        let merit = |place: &Place<'_>| merit(place.summary.score, place.summary.mean_rescue_round);
        // Ties go by alias, since the order of the teams' names would help to tell who is who.
        places.sort_by(|one, other| {
            let [one, other] = [one, other].map(|place| (merit(place), &place.team.alias));
            one.partial_cmp(&other).unwrap_or(std::cmp::Ordering::Equal)
        });
        for at in 0..places.len() {
            let is_tied = at > 0 && merit(&places[at - 1]) == merit(&places[at]);
            places[at].rank = if is_tied { places[at - 1].rank } else { at + 1 };
        }
        places
    }
}

impl Team {
    /// The one that the team chose. Else its latest that came in time and was not refused, so
    /// that neither a broken nor a late upload costs a mark by itself. Else its latest late one.
    pub fn counting(&self, calendar: &Calendar) -> Option<&Submission> {
        self.best_claim(calendar, |it| it.refusal.is_none())
    }

    /// A team whose uploads were all refused enters with the last, and the grader judges that.
    pub fn for_the_final(&self, calendar: &Calendar) -> Option<&Submission> {
        self.counting(calendar).or(self.submissions.last())
    }

    fn best_claim(
        &self,
        calendar: &Calendar,
        is_eligible: impl Fn(&Submission) -> bool,
    ) -> Option<&Submission> {
        let mut eligible = self.submissions.iter().rev().filter(|it| is_eligible(it));
        let chosen = eligible.clone().find(|it| Some(it.id) == self.chosen);
        let in_time = || eligible.clone().find(|it| !calendar.is_late(self, it.received));
        chosen.or_else(in_time).or_else(|| eligible.next())
    }
}

impl Submission {
    pub fn score_on(&self, ladder: i64) -> Option<&Summary> {
        self.score.as_ref().filter(|(own, _)| *own == ladder).map(|(_, summary)| summary)
    }
}

impl Person {
    pub fn name(&self) -> String {
        if self.details.name.is_empty() {
            self.details.identity()
        } else {
            self.details.name.clone()
        }
    }
}
