//! What `ares submit` and scripts can ask of the server.

use serde_json::json;

use super::call::Call;
use super::limits::UPLOAD_BYTES;
use super::reply::{self, Refusal, Reply};
use super::uploads::NO_TEAM;
use super::views;
use crate::finals;
use crate::queue::Backlog;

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
