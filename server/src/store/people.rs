//! Students and staff, and their sessions.

use anyhow::Result;
use ares_grader::grades::Student;
use rusqlite::{Connection, Params};

use super::{Json, rows};
use crate::{DAY, now, secret};

pub const SESSION_SECONDS: i64 = 30 * DAY;
/// For each person. A further one ends the oldest.
const MOST_SESSIONS: i64 = 20;

#[derive(Clone)]
pub struct Person {
    pub id: i64,
    pub details: Student,
    pub is_staff: bool,
    pub team: Option<i64>,
    /// The hash of their link's secret.
    pub link: Option<String>,
}

/// Those who were removed are never found.
fn find(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Person>> {
    let columns = "id, details, is_staff, team, link";
    let query = format!("SELECT {columns} FROM person WHERE NOT is_removed AND {condition}");
    rows(db, &query, params, |row| {
        let (id, Json(details), is_staff, team, link) = row.try_into()?;
        Ok(Person { id, details, is_staff, team, link })
    })
}

pub fn all(db: &Connection) -> Result<Vec<Person>> {
    find(db, "TRUE ORDER BY id", [])
}

pub fn with_id(db: &Connection, id: i64) -> Result<Option<Person>> {
    Ok(find(db, "id = ?", [id])?.pop())
}

pub fn with_link(db: &Connection, secret: &str) -> Result<Option<Person>> {
    Ok(find(db, "link = ?", [secret::sha256(secret)])?.pop())
}

pub fn with_session(db: &Connection, secret: &str) -> Result<Option<Person>> {
    let condition = "id = (SELECT person FROM session WHERE secret = ? AND expires > ?)";
    Ok(find(db, condition, (secret::sha256(secret), now()))?.pop())
}

/// Returns the session's secret.
pub fn log_in(db: &Connection, person: i64) -> Result<String> {
    let secret = secret::fresh();
    db.execute(
        "INSERT INTO session (secret, person, expires) VALUES (?, ?, ?)",
        (secret::sha256(&secret), person, now() + SESSION_SECONDS),
    )?;
    db.execute(
        "DELETE FROM session WHERE id IN
         (SELECT id FROM session WHERE person = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (person, MOST_SESSIONS),
    )?;
    Ok(secret)
}

pub fn log_out(db: &Connection, secret: &str) -> Result<()> {
    db.execute("DELETE FROM session WHERE secret = ?", [secret::sha256(secret)])?;
    Ok(())
}

/// Ends the old link, and every session that came from it.
pub fn set_link(db: &Connection, person: i64, secret: Option<&str>) -> Result<()> {
    db.execute("UPDATE person SET link = ? WHERE id = ?", (secret.map(secret::sha256), person))?;
    db.execute("DELETE FROM session WHERE person = ?", [person])?;
    Ok(())
}

/// Adds someone, or brings back and updates the one with their identity. Returns their id.
pub fn put(db: &Connection, details: &Student, is_staff: bool) -> Result<i64> {
    Ok(db.query_row(
        "INSERT INTO person (identity, is_staff, details) VALUES (?1, ?2, ?3)
         ON CONFLICT (identity, is_staff) DO UPDATE SET details = ?3, is_removed = 0 RETURNING id",
        (details.identity(), is_staff, Json(details)),
        |row| row.get(0),
    )?)
}

/// Their link works again if they come back, so that a wrong roster costs no new mail to everyone.
pub fn remove(db: &Connection, person: i64) -> Result<()> {
    db.execute("UPDATE person SET is_removed = 1, team = NULL WHERE id = ?", [person])?;
    db.execute("DELETE FROM session WHERE person = ?", [person])?;
    Ok(())
}
