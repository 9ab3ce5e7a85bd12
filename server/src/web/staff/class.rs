//! How the class is doing: who has not handed in or is failing, the queue, and likely copies.

use ares_grader::ladder::State;
use axum::http::StatusCode;
use minijinja::{Value, context};

use crate::class::Team;
use crate::download::{self, HandIn};
use crate::queue::{Backlog, RESERVED_MIB};
use crate::web::call::Call;
use crate::web::reply::{self, Refusal, Reply};
use crate::web::student;
use crate::web::views::{self, SubmissionView};

/// An expected mark below this, out of 100, is shown as failing.
const PASS_MARK: f64 = 50.0;
const LOW_MIB: u128 = 1024;
/// Rows of the queue that are listed.
const MOST_LISTED: usize = 30;

/// What staff should look into, and how urgent it is. The least comes first.
fn concern(team: &Team, views: &[SubmissionView], mark: Option<f64>) -> Option<(u8, &'static str)> {
    match views.iter().find(|view| view.counts) {
        None if team.submissions.is_empty() => Some((0, "has not handed in")),
        None => Some((1, "every upload was refused")),
        Some(view) if view.games_with_a_crash > 0 => Some((2, "crashes")),
        _ if mark.is_some_and(|mark| mark < PASS_MARK) => Some((3, "below half marks")),
        _ => views
            .last()
            .filter(|last| last.state == State::Refused)
            .map(|_| (4, "its last upload was refused")),
    }
}

pub fn page(call: &Call<'_>) -> Reply {
    let Call { app, class, calendar, .. } = call;
    let (activity, places) = (app.queue.activity(), class.standings(calendar));
    let backlog = Backlog { class, calendar, activity: &activity };
    let (mut teams, mut queue, mut troubles) = (Vec::new(), Vec::new(), Vec::new());
    for team in
        class.teams.values().filter(|it| !it.members.is_empty() || !it.submissions.is_empty())
    {
        let views = views::submissions(class, calendar, &activity, team, &app.url);
        let place = places.iter().find(|place| place.team.id == team.id);
        let concern = match team.members.is_empty() {
            true => Some((5, "has no members, and is left out")),
            false => concern(team, &views, place.and_then(|it| it.summary.mark)),
        };
        let named = context! { id => team.id, name => team.name };
        for (submission, _) in backlog.of(team).into_iter().filter(|_| !team.members.is_empty()) {
            let (it, team) = (views.iter().find(|view| view.id == submission.id), &named);
            match activity.troubles.get(&submission.id) {
                Some(trouble) => troubles.push(context! { team, it, reason => trouble.reason }),
                None => queue.push((submission.id, context! { team, it })),
            }
        }
        let row = context! {
            alias => team.alias,
            members => team.members,
            uploads => views.len(),
            last => views.last(),
            rank => place.map(|it| it.rank),
            summary => place.map(|it| it.summary),
            concern => concern.map(|it| it.1),
            extension => views::exact_deadline(calendar, calendar.due_for(team).filter(|&own| Some(own) > calendar.due)),
            ..named
        };
        teams.push((concern.map_or(u8::MAX, |it| it.0), team.name.to_lowercase(), row));
    }
    teams.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
    queue.sort_by_key(|(id, _)| *id);
    let free_mib = app.state.free_mib();
    call.page(
        "class.html",
        context! {
            class_size => class.active_teams().count(),
            handed_in => class.active_teams().filter(|team| !team.submissions.is_empty()).count(),
            failing => teams.iter().filter(|(urgency, ..)| (1..=3).contains(urgency)).count(),
            teams => teams.into_iter().map(|(.., row)| row).collect::<Value>(),
            waiting => queue.len(),
            queue => queue.into_iter().take(MOST_LISTED).map(|(_, row)| row).collect::<Value>(),
            troubles,
            teamless => class.people.iter().filter(|it| !it.is_staff && it.team.is_none()).count(),
            deadline => views::exact_deadline(calendar, calendar.due),
            course_mistake => app.course.mistake(),
            ladder_trouble => activity.ladder_trouble.as_ref().map(|it| &it.reason),
            is_ladder_ready => class.ladder.outline.is_some(),
            free_mib => (free_mib < LOW_MIB).then_some(free_mib as u64),
            reserved_mib => RESERVED_MIB as u64,
        },
    )
}

pub fn team(call: &Call<'_>) -> Reply {
    student::team_page(call, call.team()?)
}

pub fn retry(call: &Call<'_>) -> Reply {
    call.app.queue.retry_now();
    reply::see("/staff")
}

/// Compares the submissions that would enter the final now.
pub fn copies(call: &Call<'_>) -> Reply {
    let hand_ins = HandIn::of_class(&call.class, &call.calendar);
    let mut findings = None;
    if !hand_ins.is_empty() {
        let text = "The server is still preparing its ladder. Try again in a minute.";
        let ready = call
            .app
            .queue
            .ready()
            .ok_or_else(|| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, text))?;
        let scratch = call.app.state.scratch()?;
        let [download, out] = ["download", "out"].map(|name| scratch.path().join(name));
        download::write(call.app, &download, &hand_ins)?;
        findings = Some(ready.ladder.copies(&download, &out)?);
    }
    let submissions = hand_ins.iter().map(|it| (it.listed.team.as_str(), it.submission));
    let submissions = std::collections::BTreeMap::from_iter(submissions);
    call.page("copies.html", context! { copies => findings, submissions })
}
