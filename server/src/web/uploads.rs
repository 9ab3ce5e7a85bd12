//! Takes a team's upload, from one of its members or from staff.

use ares_grader::submission::Moment;
use axum::http::StatusCode;
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::limits::{UPLOAD_BYTES_A_DAY, UPLOADS_A_DAY};
use super::reply::{self, Refusal, Reply};
use super::views;
use crate::calendar::to_the_minute;
use crate::class::Team;
use crate::store::people::Person;
use crate::store::submissions::{self, Upload};
use crate::{App, DAY, finals, store};

pub const NO_TEAM: &str =
    "You are in no team, so you cannot hand in. A student can ask the instructor to change that.";
const MOST_NAME_CHARACTERS: usize = 60;

/// The user's team, if it may hand in so many `bytes` at `time`. Asked before an upload is read,
/// and again as it is stored.
pub fn admit_upload(app: &App, user: Option<&Person>, time: i64, bytes: usize) -> Reply<i64> {
    let class = app.store.class()?;
    let team = user.and_then(|user| class.teams.get(&user.team?));
    let team = team.ok_or_else(|| Refusal::forbidden(NO_TEAM))?;
    if let Some(why) = app.course.get().calendar(&class).why_closed(team, time) {
        return Err(Refusal::forbidden(why));
    }
    let recent = team.submissions.iter().filter(|it| it.received > time - DAY);
    if recent.clone().count() >= UPLOADS_A_DAY
        || recent.map(|it| it.bytes).sum::<i64>() + bytes as i64 > UPLOAD_BYTES_A_DAY
    {
        let mib = UPLOAD_BYTES_A_DAY >> 20;
        let text = format!(
            "A team may upload {UPLOADS_A_DAY} times and {mib} MiB in 24 hours. Try again later."
        );
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, text));
    }
    Ok(team.id)
}

#[derive(Deserialize)]
struct UploadQuery {
    name: Option<String>,
    /// From staff: when the team sent it to them.
    received: Option<String>,
}

pub fn upload(call: &Call<'_>) -> Reply {
    let name = name_of_upload(call)?;
    let (team, id) = call.app.store.write(|db| {
        let team = admit_upload(call.app, call.user.as_ref(), call.time, call.body.len())?;
        Reply::Ok((team, store_upload(call, db, team, &name, call.time)?))
    })?;
    receipt(call, team, id)
}

/// For work that came another way, such as by mail. Neither a deadline nor the final stops it.
pub fn upload_for_team(call: &Call<'_>) -> Reply {
    let (team, name) = (call.team()?, name_of_upload(call)?);
    let received = time_of_receipt(call, team)?;
    let id = call.app.store.write(|db| {
        let id = store_upload(call, db, team.id, &name, received)?;
        let time = to_the_minute(call.calendar.on_clock(received));
        let what = format!("handed in submission {id} for {}, as received at {time}", team.name);
        store::record(db, &call.who(), &what).map(|()| id)
    })?;
    receipt(call, team.id, id)
}

/// The time at which staff get round to an upload must not make the team late.
fn time_of_receipt(call: &Call<'_>, team: &Team) -> Reply<i64> {
    let refusal = |cause: &str| Refusal::invalid(format!("Nothing was handed in: {cause}."));
    let (written, zone) = (call.query::<UploadQuery>()?.received, &call.calendar.zone);
    let Some(written) = written.filter(|text| !text.trim().is_empty()) else {
        return match call.calendar.is_late(team, call.time) {
            true => Err(refusal("the deadline has passed, so say when the team sent it")),
            false => Ok(call.time),
        };
    };
    let time = match written.parse().map_err(|cause: String| refusal(&cause))? {
        Moment::Exact(time) => time,
        Moment::Local(time) => zone.to_timestamp(time).map_err(|it| refusal(&it.to_string()))?,
    };
    let is_past = time.as_second() <= call.time;
    is_past.then(|| time.as_second()).ok_or_else(|| refusal("that time has not come yet"))
}

fn name_of_upload(call: &Call<'_>) -> Reply<String> {
    if call.body.is_empty() {
        return Err(Refusal::invalid("The upload is empty. Hand in a zip of your team's folder."));
    }
    Ok(file_name(&call.query::<UploadQuery>()?.name.unwrap_or_default()))
}

fn store_upload(
    call: &Call<'_>,
    db: &Connection,
    team: i64,
    name: &str,
    received: i64,
) -> anyhow::Result<i64> {
    let person = call.user.as_ref().map_or(0, |user| user.id);
    submissions::add(db, &Upload { team, person, name, content: &call.body, received })
}

fn receipt(Call { app, calendar, .. }: &Call<'_>, team: i64, id: i64) -> Reply {
    // The upload is stored, so its receipt must go out in any case.
    if let Err(error) = finals::follow_hand_ins(app) {
        (app.warn)(&format!("the results folder does not know of submission {id}: {error:#}"));
    }
    let class = app.store.class()?;
    let team = &class.teams[&team];
    let views = views::submissions(&class, calendar, &app.queue.activity(), team, &app.url);
    let mut receipt = json!(views.iter().find(|view| view.id == id));
    receipt["team"] = team.name.clone().into();
    let mut response = reply::json(receipt)?;
    *response.status_mut() = StatusCode::CREATED;
    Ok(response)
}

/// A name that is safe on disk. It keeps its end, by which the intake knows what it is.
fn file_name(given: &str) -> String {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let safe = |c: char| if c.is_alphanumeric() || " .-_()".contains(c) { c } else { '_' };
    let skipped = last.chars().count().saturating_sub(MOST_NAME_CHARACTERS);
    let name = String::from_iter(last.chars().skip(skipped).map(safe));
    match name.trim_matches(['.', ' ']) {
        "" => "team.zip".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_uploads_name_is_one_harmless_part_of_a_path() {
        let long = format!("{}.zip", "𐐀".repeat(300));
        for (given, kept) in [
            ("my team (2).zip", "my team (2).zip"),
            ("C:\\work\\agent.py", "agent.py"),
            ("../../links.csv", "links.csv"),
            ("..", "team.zip"),
            ("", "team.zip"),
            ("a\0\n<b>.tar.gz", "a___b_.tar.gz"),
            (&long, &long[long.len() - 228..]),
        ] {
            assert_eq!(super::file_name(given), kept);
        }
    }
}
