//! What `ares submit`, the upload on a team's page and scripts use.

use std::sync::Arc;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::limits::{UPLOAD_BYTES, UPLOAD_BYTES_A_DAY, UPLOADS_A_DAY};
use super::reply::{self, Refusal, Reply};
use super::views;
use crate::class::Class;
use crate::queue::Backlog;
use crate::store::people::Person;
use crate::store::submissions::{self, Upload};
use crate::{App, DAY, finals};

const NO_TEAM: &str =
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

pub fn upload(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Query {
        name: Option<String>,
    }
    let (app, user) = (call.app, call.user.as_ref());
    let name = file_name(&call.query::<Query>()?.name.unwrap_or_default());
    if call.body.is_empty() {
        return Err(Refusal::invalid("The upload is empty. Hand in a zip of your team's folder."));
    }
    let (team, id) = app.store.write(|db| {
        let team = admit_upload(app, user, call.time, call.body.len())?;
        let person = user.map_or(0, |user| user.id);
        let upload = Upload { team, person, name: &name, content: &call.body, received: call.time };
        Reply::Ok((team, submissions::add(db, &upload)?))
    })?;
    let class: Arc<Class> = app.store.class()?;
    let team = &class.teams[&team];
    let views = views::submissions(&class, &call.calendar, &app.queue.activity(), team, &app.url);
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

pub fn submissions(call: &Call<'_>) -> Reply {
    let Call { app, class, calendar, .. } = call;
    let team = call.own_team().ok_or_else(|| Refusal::forbidden(NO_TEAM))?;
    reply::json(json!({
        "team": team.name,
        "alias": team.alias,
        "deadline": views::exact_deadline(calendar, calendar.due_for(team)),
        "scoring": class.ladder.outline.as_ref().map(|it| it.scoring).unwrap_or_default(),
        "upload_bytes": UPLOAD_BYTES,
        "submissions": views::submissions(class, calendar, &app.queue.activity(), team, &app.url),
    }))
}

pub fn ladder(call: &Call<'_>) -> Reply {
    reply::json(views::ladder(&call.class, &call.calendar, call.own_team(), call.is_staff()))
}

pub fn status(call: &Call<'_>) -> Reply {
    let Call { app, class, calendar, .. } = call;
    let backlog = Backlog { class, calendar, activity: &app.queue.activity() };
    reply::json(json!({
        "waiting": class.active_teams().map(|team| backlog.of(team).len()).sum::<usize>(),
        "final": class.finals.stage,
        "released": !app.store.read(finals::released_teams)?.is_empty(),
    }))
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
