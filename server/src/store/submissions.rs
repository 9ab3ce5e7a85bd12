//! Uploads, and what their checks found.

use anyhow::{Context, Result};
use rusqlite::Connection;

use super::{Json, cell};
use crate::{now, secret};

pub struct Upload<'a> {
    pub team: i64,
    pub person: i64,
    pub name: &'a str,
    pub content: &'a [u8],
    pub received: i64,
}

/// Returns the id of the new submission.
pub fn add(db: &Connection, upload: &Upload<'_>) -> Result<i64> {
    let &Upload { team, person, name, content, received } = upload;
    db.execute(
        "INSERT INTO submission (team, person, name, sha256, bytes, received)
         VALUES (?, ?, ?, ?, ?, ?)",
        (team, person, name, secret::sha256(content), content.len() as i64, received),
    )?;
    let id = db.last_insert_rowid();
    db.execute("INSERT INTO upload VALUES (?, ?)", (id, content))?;
    Ok(id)
}

pub fn content(db: &Connection, id: i64) -> Result<Vec<u8>> {
    cell(db, "SELECT content FROM upload WHERE submission = ?", [id])?
        .context("an upload is missing")
}

pub fn keep_report(db: &Connection, id: i64, report: &ares_grader::check::Report) -> Result<()> {
    db.execute("INSERT OR REPLACE INTO report VALUES (?, ?)", (id, Json(report)))?;
    Ok(())
}

pub fn report(db: &Connection, id: i64) -> Result<Option<serde_json::Value>> {
    let stored = cell(db, "SELECT findings FROM report WHERE submission = ?", [id])?;
    Ok(stored.map(|Json(report)| report))
}

pub fn set_checked(db: &Connection, id: i64, refusal: Option<&str>) -> Result<()> {
    db.execute("UPDATE submission SET is_checked = 1, refusal = ? WHERE id = ?", (refusal, id))?;
    Ok(())
}

pub fn charge(db: &Connection, id: i64) -> Result<()> {
    db.execute("UPDATE submission SET charged = ? WHERE id = ?", (now(), id))?;
    Ok(())
}

pub fn choose(db: &Connection, team: i64, submission: Option<i64>) -> Result<()> {
    db.execute("UPDATE team SET chosen = ? WHERE id = ?", (submission, team))?;
    Ok(())
}
