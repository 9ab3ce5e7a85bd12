//! Puts the roster, the deadline and the extensions into the results folder, for `ares grades`.

use std::fs;
use std::sync::Mutex;

use anyhow::{Context, Result};
use ares_files::{disk, load};
use ares_grader::grades::{POLICY, Policy, roster_text};
use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use crate::calendar::Calendar;
use crate::carried::Carried;
use crate::class::Class;
use crate::store::Setting;
use crate::{App, locked};

const ROSTER: &str = "roster.csv";
/// Tells the server's extensions from the instructor's own.
const REASON: &str = "Given on the class server";
const WITHOUT_A_COURSE_FILE: &str = "version = 2\n";
const HEADING: &str = "# The class server keeps roster_file up to date here, and under [late] the deadline and extensions.\n";

/// The texts that the server made from the course's file. Any other is the instructor's work.
#[derive(Default, Serialize, Deserialize)]
struct Unedited(Vec<String>);

impl Setting for Unedited {
    const NAME: &str = "unedited grades files";
}

/// Starts from the course's grades file, until the instructor edits the results folder's.
/// `teams` are those of the final.
pub fn write(app: &App, teams: &[&str]) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = locked(&ONE_AT_A_TIME);
    let (class, course, results) = (app.store.class()?, app.course.get(), app.state.results());
    let students = class.people.iter().filter(|person| !person.is_staff).map(|student| {
        let team = student.team.map(|team| class.teams[&team].name.clone());
        (student.details.clone(), team.unwrap_or_default())
    });
    disk::write_private(&results.join(ROSTER), &roster_text(&Vec::from_iter(students))?)?;

    Carried::restore(app)?;
    let file = results.join(POLICY);
    let (present, Unedited(unedited)) =
        (fs::read_to_string(&file).ok(), app.store.read(Unedited::load)?);
    let is_edited = file.exists() && present.as_ref().is_none_or(|text| !unedited.contains(text));
    let start = match if is_edited { Some(&file) } else { course.grades_file.as_ref() } {
        Some(source) => {
            Policy::load(&results, Some(source))?;
            load::text(source)?.text
        }
        None => WITHOUT_A_COURSE_FILE.to_owned(),
    };
    let mut text = merged(&start, &class, &course.calendar(&class), teams)?;
    if !is_edited {
        text.insert_str(0, HEADING);
        // The old text too, in case the server is killed before it writes the new one.
        let texts = Unedited(present.into_iter().chain([text.clone()]).collect());
        app.store.write(|db| texts.save(db))?;
    }
    disk::write_private(&file, text.as_bytes())
}

fn merged(start: &str, class: &Class, calendar: &Calendar, teams: &[&str]) -> Result<String> {
    let mut document: DocumentMut = start.parse()?;
    document["roster_file"] = value(ROSTER);
    let Some(due) = calendar.due.filter(|_| document.contains_key("late")) else {
        return Ok(document.to_string());
    };
    document["late"]["due"] = value(due.to_string());
    document["late"]["time_zone"] = value(calendar.zone_name());

    let written = document.remove("extension").map(Item::into_array_of_tables);
    let mut extensions: ArrayOfTables = written.and_then(Result::ok).unwrap_or_default();
    let text_of = |table: &Table, key| table.get(key).and_then(Item::as_str).map(str::to_owned);
    extensions.retain(|it| text_of(it, "reason").as_deref() != Some(REASON));
    for team in
        class.teams.values().filter(|it| it.extension.is_some() && teams.contains(&&*it.name))
    {
        extensions.retain(|it| text_of(it, "team").as_ref() != Some(&team.name));
        let until = calendar.due_for(team).context("the class has a deadline")?.to_string();
        let keys = [("team", &*team.name), ("until", &until), ("reason", REASON)];
        extensions.push(Table::from_iter(keys));
    }
    if !extensions.is_empty() {
        document["extension"] = extensions.into();
    }
    Ok(document.to_string())
}
