//! A team's own pages, and the ladder.

use ares_grader::ladder::State;
use minijinja::{Value, context};
use serde::Deserialize;

use super::call::Call;
use super::limits::UPLOAD_BYTES;
use super::reply::{self, Refusal, Reply};
use super::views;
use crate::class::Team;
use crate::finals;
use crate::queue::Backlog;
use crate::store::{self, ladders, submissions};

pub fn home(call: &Call<'_>) -> Reply {
    match call.own_team() {
        Some(team) => team_page(call, team),
        None if call.is_staff() => reply::see("/staff"),
        None => call.page("team.html", context! { team => () }),
    }
}

pub fn team_page(call: &Call<'_>, team: &Team) -> Reply {
    let Call { app, class, calendar, .. } = call;
    let activity = app.queue.activity();
    let submissions = views::submissions(class, calendar, &activity, team, &app.url);
    let ladder = views::ladder(class, calendar, Some(team), false);
    let person = call.user.as_ref().map_or(0, |user| user.id);
    let (is_released, mark, given) = app.store.read(|db| {
        Ok((
            finals::released_teams(db)?.contains(&team.id),
            finals::released_mark(db, person, team.id)?,
            call.is_staff().then(|| finals::released_marks(db, class, team.id)).transpose()?,
        ))
    })?;
    call.page("team.html", context! {
        team => context! { id => team.id, name => team.name, alias => team.alias, members => team.members },
        place => ladder.teams.iter().find(|place| place.own),
        class_size => ladder.teams.len(),
        scoring => ladder.scoring,
        is_busy => submissions.iter().any(|it| it.state.is_pending()),
        submissions,
        deadline => views::exact_deadline(calendar, calendar.due_for(team)),
        has_extension => calendar.due_for(team) > calendar.due,
        extension => team.extension.map(crate::calendar::to_the_minute),
        is_late => calendar.is_late(team, call.time),
        penalty => calendar.late.penalty,
        closed => calendar.why_closed(team, call.time),
        allowance => class.term.allowance,
        allowance_left => Backlog { class, calendar, activity: &activity }.allowance_left(team),
        upload_mib => UPLOAD_BYTES >> 20,
        is_released,
        mark,
        given,
        final_page => ares_grader::text::slug(&team.name),
    })
}

pub fn submission(call: &Call<'_>) -> Reply {
    let Call { app, class, calendar, .. } = call;
    let ((team, submission), activity) = (call.submission()?, app.queue.activity());
    let views = views::submissions(class, calendar, &activity, team, &app.url);
    let view =
        views.into_iter().find(|view| view.id == submission.id).ok_or_else(Refusal::missing)?;
    let ladder = submission.score.as_ref().filter(|_| view.state == State::Scored).map(|it| it.0);
    let (report, score) = app.store.read(|db| {
        let score = ladder.map(|ladder| ladders::score(db, submission.id, ladder)).transpose()?;
        Ok((submissions::report(db, submission.id)?, score.flatten()))
    })?;
    let trouble = activity.troubles.get(&submission.id).filter(|_| call.is_staff());
    call.page(
        "submission.html",
        context! {
            team => context! { id => team.id, name => team.name },
            is_checked => submission.is_checked,
            may_choose => call.is_staff() || calendar.why_closed(team, call.time).is_none(),
            penalty => calendar.late.penalty,
            games => class.ladder.outline.as_ref().map(|it| it.games),
            trouble => trouble.map(|it| &it.reason),
            it => view,
            has_games => ladder.is_some_and(|ladder| app.state.feedback(ladder, submission.id).exists()),
            report,
            score,
        },
    )
}

pub fn choose(call: &Call<'_>) -> Reply {
    #[derive(Deserialize)]
    struct Form {
        /// False goes back to the rule that the latest counts.
        chosen: bool,
    }
    let ((team, submission), Form { chosen }) = (call.submission()?, call.form()?);
    if chosen && submission.refusal.is_some() {
        return Err(Refusal::invalid("A submission that was refused cannot count."));
    }
    call.app.store.write(|db| {
        let calendar = call.course.calendar(&*call.app.store.class()?);
        if let Some(why) = calendar.why_closed(team, call.time).filter(|_| !call.is_staff()) {
            return Err(Refusal::forbidden(why));
        }
        submissions::choose(db, team.id, chosen.then_some(submission.id))?;
        let what = match chosen {
            true => format!("chose submission {} for {}", submission.id, team.name),
            false => format!("let the latest submission count for {}", team.name),
        };
        Ok(store::record(db, &call.who(), &what)?)
    })?;
    finals::follow_hand_ins(call.app)?;
    reply::see(&if call.is_staff() { format!("/staff/teams/{}", team.id) } else { "/".to_owned() })
}

pub fn upload(call: &Call<'_>) -> Reply {
    let (_, submission) = call.submission()?;
    reply::attachment(
        &submission.name,
        call.app.store.read(|db| submissions::content(db, submission.id))?,
    )
}

pub fn ladder(call: &Call<'_>) -> Reply {
    let Call { class, calendar, .. } = call;
    let ladder = views::ladder(class, calendar, call.own_team(), call.is_staff());
    let teams = ladder.teams.iter().map(|it| (it.score, it.interval, context! { team => it }));
    let anchors =
        ladder.anchors.iter().map(|it| (it.score, it.interval, context! { anchor => it }));
    let (rows, top) = best_first(teams.chain(anchors));
    call.page(
        "ladder.html",
        context! {
            rows,
            top,
            scoring => ladder.scoring,
            meaning => ladder.scoring.in_words(),
            outline => class.ladder.outline,
            begun => views::exact(calendar, class.ladder.begun),
            class_size => ladder.teams.len(),
        },
    )
}

/// Takes each row with its score and interval. Also returns the score at the end of their axis.
pub fn best_first(rows: impl Iterator<Item = (f64, [f64; 2], Value)>) -> (Vec<Value>, f64) {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by(|one, other| other.0.total_cmp(&one.0));
    let top = rows.iter().map(|(_, [_, high], _)| *high).fold(f64::EPSILON, f64::max);
    (rows.into_iter().map(|(.., row)| row).collect(), top)
}
