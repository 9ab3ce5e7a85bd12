//! What a class server needs of rosters and late rules, before there is a tournament to mark.

use std::collections::HashMap;
use std::path::Path;

use ares_wid::Problem;
use jiff::ToSpan;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::late_rules::Extension;
use super::people::Person;
use super::policy::{Cut, Policy, Ruling, Target};
use super::roster_file::RosterFile;
use super::spelling::as_key;

/// One row of a roster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    /// Emails, logins and student numbers.
    pub keys: Vec<String>,
    pub canvas_id: Option<String>,
}

impl Student {
    /// Empty if the roster has none.
    pub fn email(&self) -> &str {
        self.keys.iter().find(|key| key.contains('@')).map_or("", String::as_str)
    }

    /// What tells this student from every other.
    pub fn identity(&self) -> String {
        let email = Some(self.email()).filter(|email| !email.is_empty());
        let key = email.or(self.keys.first().map(String::as_str));
        as_key(key.or(self.canvas_id.as_deref()).unwrap_or(&self.name))
    }

    /// Their name among the marks, where no sheet is given.
    pub fn label(&self) -> String {
        Person { name: self.name.clone(), keys: self.keys.clone(), ..Person::default() }.label()
    }
}

/// Each student once, with the name of their team. That is empty for one who is in none.
pub fn read_roster(path: &Path) -> Result<Vec<(Student, String)>, Problem> {
    let file = RosterFile::read(path)?;
    let (mut students, mut placed, mut team_ids) = (Vec::new(), HashMap::new(), HashMap::new());
    for entry in &file.entries {
        let Person { name, keys, id, .. } = entry.person.clone();
        let (student, team) = (Student { name, keys, canvas_id: id }, &entry.team);
        if !team.is_empty()
            && *team_ids.entry(as_key(team)).or_insert(&entry.team_id) != &entry.team_id
        {
            return Err(file.problem(entry.line, format!("two teams are named {team}; rename one")));
        }
        let Some(&(at, line)) = placed.get(&student.identity()) else {
            placed.insert(student.identity(), (students.len(), entry.line));
            students.push((student, team.clone()));
            continue;
        };
        let first: &mut String = &mut students[at].1;
        if first.is_empty() {
            first.clone_from(team);
        } else if !team.is_empty() && as_key(first) != as_key(team) {
            let cause = format!("{} is already in {first}, on line {line}", student.label());
            return Err(file.problem(entry.line, cause));
        }
    }
    Ok(students)
}

/// A roster that `ares grades` reads as these students and teams.
pub fn roster_text(students: &[(Student, String)]) -> anyhow::Result<Vec<u8>> {
    let keys = students.iter().map(|(student, _)| student.keys.len()).max().unwrap_or(0);
    let mut table = csv::Writer::from_writer(Vec::new());
    let header = ["name", "team", "canvas_user_id"].into_iter();
    table.write_record(header.chain(std::iter::repeat_n("login", keys)))?;
    for (Student { name, keys: own, canvas_id }, team) in students {
        let keys = (0..keys).map(|at| own.get(at).map_or("", String::as_str));
        let row = [name, team, canvas_id.as_deref().unwrap_or_default()];
        table.write_record(row.into_iter().chain(keys))?;
    }
    Ok(table.into_inner()?)
}

/// What a grades file says of the deadline. Times are on the course's clocks.
#[derive(Clone, Debug, Default)]
pub struct LateTerms {
    pub due: Option<DateTime>,
    pub zone: Option<TimeZone>,
    pub grace_minutes: u16,
    /// What lateness costs, in words. `None` if the file has no rule for late work.
    pub penalty: Option<String>,
    extensions: HashMap<String, Extension>,
}

impl LateTerms {
    /// The last second for `team`, if the class has until `due`.
    pub fn due_for(&self, team: &str, due: DateTime) -> DateTime {
        match self.extensions.get(team) {
            Some(&Extension::Days(days)) => due.saturating_add(i32::from(days).days()),
            Some(&Extension::Until(until)) => until.max(due),
            None => due,
        }
    }
}

impl Policy {
    pub fn late_terms(&self) -> LateTerms {
        let in_words = |cut: Cut| match cut {
            Cut::Points(points) => format!("{points} points"),
            Cut::Percent(percent) => format!("{percent}% of the mark"),
        };
        let Some(late) = &self.late else {
            let flat = self.penalties.iter().find(|it| matches!(it.target, Target::Late { .. }));
            return LateTerms { penalty: flat.map(|it| in_words(it.effect)), ..Default::default() };
        };
        let of_team = |extension: &Ruling<Extension>| match &extension.target {
            Target::Team(team) => Some((team.get_ref().clone(), extension.effect)),
            _ => None,
        };
        LateTerms {
            due: late.due,
            zone: late.zone.clone(),
            grace_minutes: late.grace_minutes,
            penalty: Some(format!("{} for each day that has begun", in_words(late.per_day))),
            extensions: late.extensions.iter().filter_map(of_team).collect(),
        }
    }
}

/// The last second that is in time, for a date as a person writes it.
pub fn read_deadline(text: &str, zone: &TimeZone) -> Result<DateTime, String> {
    super::late_rules::deadline(&text.into(), Some(zone))
}
