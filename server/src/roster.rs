//! Who is in which team. Submissions belong to the team, so they stay when a student moves.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use ares_grader::grades::{Student, as_key, read_roster};
use ares_wid::Problem;
use rusqlite::Connection;

use crate::aliases;
use crate::store::{Json, cell, people, record, rows};

const WHO: &str = "The roster file";

pub fn read(file: &Path) -> Result<Vec<(Student, String)>, Problem> {
    let students = read_roster(file)?;
    if students.is_empty() {
        Err(Problem::new(file.display(), "it lists nobody"))
    } else {
        Ok(students)
    }
}

/// Applies the rows that have changed since the file was last read. So what staff have changed on
/// the page stays, until the file says something new of that student.
pub fn apply(db: &Connection, students: &[(Student, String)]) -> Result<()> {
    let query = "SELECT identity, id, listed_team, details FROM person
                 WHERE NOT is_staff AND listed_team IS NOT NULL";
    let listed = rows(db, query, [], |row| {
        let (identity, id, team, Json(details)): (String, i64, String, Json<Student>) =
            row.try_into()?;
        Ok((identity, (id, team, details)))
    })?;
    let (is_first, mut listed) = (listed.is_empty(), HashMap::<_, _>::from_iter(listed));
    let mut moves = Vec::new();
    for (student, team) in students {
        match listed.remove(&student.identity()) {
            Some((id, old_team, old)) if old_team == *team => {
                if old != *student {
                    db.execute("UPDATE person SET details = ? WHERE id = ?", (Json(student), id))?;
                }
            }
            _ => {
                let id = people::put(db, student, false)?;
                db.execute("UPDATE person SET listed_team = ? WHERE id = ?", (team, id))?;
                moves.push((id, team.as_str()));
                if !is_first {
                    record(db, WHO, &placed(&student.label(), team))?;
                }
            }
        }
    }
    for (id, _, student) in listed.into_values() {
        people::remove(db, id)?;
        db.execute("UPDATE person SET listed_team = NULL WHERE id = ?", [id])?;
        record(db, WHO, &format!("removed {}", student.label()))?;
    }
    place(db, &moves)
}

/// For the record of what was done.
pub fn placed(student: &str, team: &str) -> String {
    format!("put {student} in {}", if team.is_empty() { "no team" } else { team })
}

/// Puts each person in the team of that name, or with an empty name in none. A team whose members
/// all go to one new name is renamed, and so keeps its submissions.
pub fn place(db: &Connection, moves: &[(i64, &str)]) -> Result<()> {
    // By the key of each new name: that name, and how many come from each old team.
    let mut arrivals = BTreeMap::<String, (&str, BTreeMap<i64, i64>)>::new();
    for &(person, name) in moves.iter().filter(|(_, name)| !name.is_empty()) {
        if let Some(old) = people::with_id(db, person)?.and_then(|person| person.team) {
            let (_, from) = arrivals.entry(as_key(name)).or_insert((name, BTreeMap::new()));
            *from.entry(old).or_default() += 1;
        }
    }
    for (key, (name, from)) in arrivals {
        let mut whole = Vec::new();
        for (old, leaving) in from {
            let members = cell(db, "SELECT count(*) FROM person WHERE team = ?", [old])?;
            whole.extend((members == Some(leaving)).then_some(old));
        }
        if let ([old], None) = (&whole[..], with_name(db, name)?) {
            db.execute("UPDATE team SET name = ?, key = ? WHERE id = ?", (name, key, old))?;
        }
    }
    for &(person, name) in moves {
        let team = if name.is_empty() { None } else { Some(find_or_make(db, name)?) };
        db.execute("UPDATE person SET team = ? WHERE id = ?", (team, person))?;
    }
    Ok(())
}

fn with_name(db: &Connection, name: &str) -> Result<Option<i64>> {
    cell(db, "SELECT id FROM team WHERE key = ?", [as_key(name)])
}

fn find_or_make(db: &Connection, name: &str) -> Result<i64> {
    let mut aliases = aliases::draws();
    loop {
        if let Some(team) = with_name(db, name)? {
            return Ok(team);
        }
        let row = (name, as_key(name), aliases.next().context("no alias is left")?);
        db.execute("INSERT OR IGNORE INTO team (name, key, alias) VALUES (?, ?, ?)", row)?;
    }
}
