//! Each ladder's worlds, and the scores on it.

use anyhow::Result;
use ares_grader::ladder::Score;
use ares_grader::plan::Scoring;
use ares_grader::scoring::standings::Anchor;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Json, cell, rows};
use crate::now;

pub struct LadderRow {
    pub id: i64,
    pub begun: i64,
    pub secret: u64,
    pub terms: String,
    /// `None` until the anchors have played.
    pub outline: Option<Outline>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub scoring: Scoring,
    pub worlds: usize,
    pub seeds: usize,
    pub games: usize,
    pub anchors: Vec<Anchor>,
}

/// As much of a score as lists show.
#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    pub scoring: Scoring,
    pub score: f64,
    pub interval: [f64; 2],
    pub mark: Option<f64>,
    pub mean_rescue_round: Option<f64>,
    pub games_with_a_crash: usize,
}

/// The name and the text of each.
pub type Worlds = Vec<(String, String)>;

pub fn in_force(db: &Connection) -> Result<Option<LadderRow>> {
    let query = "SELECT id, begun, secret, terms, outline FROM ladder ORDER BY id DESC LIMIT 1";
    let mut last = rows(db, query, [], |row| {
        let (id, begun, secret, terms, outline): (_, _, i64, _, Option<Json<_>>) =
            row.try_into()?;
        Ok(LadderRow { id, begun, secret: secret as u64, terms, outline: outline.map(|it| it.0) })
    })?;
    Ok(last.pop())
}

/// The last ladder before this one on which some submission has a score.
pub fn last_played_before(db: &Connection, ladder: i64) -> Result<Option<i64>> {
    cell(db, "SELECT ladder FROM score WHERE ladder < ? ORDER BY ladder DESC LIMIT 1", [ladder])
}

/// With a secret of its own, so that nothing on a ladder tells of the final's worlds or seeds.
pub fn begin_fresh(db: &Connection, terms: &str) -> Result<()> {
    let secret = ares_studio::course::fresh_secret() as i64;
    db.execute(
        "INSERT INTO ladder (begun, secret, terms) VALUES (?, ?, ?)",
        (now(), secret, terms),
    )?;
    Ok(())
}

/// With the worlds and seeds of the ladder `old`.
pub fn begin_again(db: &Connection, old: i64, terms: &str) -> Result<()> {
    db.execute(
        "INSERT INTO ladder (begun, secret, terms, worlds)
         SELECT ?, secret, ?, worlds FROM ladder WHERE id = ?",
        (now(), terms, old),
    )?;
    Ok(())
}

pub fn worlds(db: &Connection, ladder: i64) -> Result<Option<Worlds>> {
    let query = "SELECT worlds FROM ladder WHERE id = ? AND worlds IS NOT NULL";
    Ok(cell(db, query, [ladder])?.map(|Json(worlds)| worlds))
}

pub fn set_worlds(db: &Connection, ladder: i64, worlds: &Worlds) -> Result<()> {
    db.execute("UPDATE ladder SET worlds = ? WHERE id = ?", (Json(worlds), ladder))?;
    Ok(())
}

pub fn set_outline(db: &Connection, ladder: i64, outline: &Outline) -> Result<()> {
    db.execute("UPDATE ladder SET outline = ? WHERE id = ?", (Json(outline), ladder))?;
    Ok(())
}

pub fn score(db: &Connection, submission: i64, ladder: i64) -> Result<Option<Score>> {
    let query = "SELECT details FROM score WHERE submission = ? AND ladder = ?";
    Ok(cell(db, query, (submission, ladder))?.map(|Json(score)| score))
}

pub fn set_score(
    db: &Connection,
    submission: i64,
    ladder: i64,
    scoring: Scoring,
    score: &Score,
) -> Result<()> {
    let summary = Summary {
        scoring,
        score: score.standing.score,
        interval: score.standing.interval,
        mark: score.mark,
        mean_rescue_round: score.standing.mean_rescue_round,
        games_with_a_crash: score.games.iter().filter(|game| game.crashes > 0).count(),
    };
    let row = (submission, ladder, Json(summary), Json(score));
    db.execute("INSERT OR REPLACE INTO score VALUES (?, ?, ?, ?)", row)?;
    Ok(())
}

pub fn withdraw_score(db: &Connection, submission: i64, ladder: i64) -> Result<()> {
    db.execute("DELETE FROM score WHERE submission = ? AND ladder = ?", (submission, ladder))?;
    Ok(())
}
