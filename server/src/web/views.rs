//! Submissions and the ladder as pages and the API show them. What a student must not learn of
//! another team never enters these.

use ares_grader::ladder::State;
use ares_grader::plan::Scoring;
use ares_grader::scoring::standings::Anchor;
use jiff::civil::DateTime;
use serde::Serialize;

use crate::calendar::{Calendar, to_the_minute};
use crate::class::{Class, Submission, Team};
use crate::finals::Stage;
use crate::queue::{Activity, Backlog, Need};

#[derive(Clone, Serialize)]
pub struct SubmissionView {
    pub id: i64,
    pub state: State,
    pub score: Option<f64>,
    interval: Option<[f64; 2]>,
    mark: Option<f64>,
    scoring: Option<Scoring>,
    /// Whether its score is from the ladder that is in force.
    on_this_ladder: bool,
    pub games_with_a_crash: usize,
    games_left: Option<usize>,
    name: String,
    by: String,
    sha256: String,
    bytes: i64,
    received: String,
    pub counts: bool,
    chosen: bool,
    late: bool,
    /// Why it waits, was refused or does not count.
    note: Option<String>,
    url: String,
}

/// As RFC 3339 spells it, on the course's clocks.
pub fn exact(calendar: &Calendar, time: i64) -> String {
    let time = jiff::Timestamp::from_second(time).unwrap_or_default();
    time.display_with_offset(calendar.zone.to_offset(time)).to_string()
}

pub fn exact_deadline(calendar: &Calendar, due: Option<DateTime>) -> Option<String> {
    Some(exact(calendar, calendar.zone.to_ambiguous_timestamp(due?).later().ok()?.as_second()))
}

/// The oldest first.
pub fn submissions(
    class: &Class,
    calendar: &Calendar,
    activity: &Activity,
    team: &Team,
    url: &str,
) -> Vec<SubmissionView> {
    let backlog = Backlog { class, calendar, activity };
    let (needs, counting) = (backlog.of(team), team.counting(calendar));
    let view = |it: &Submission| {
        let need = needs.iter().find(|(own, _)| own.id == it.id).map(|&(_, need)| need);
        let is_troubled = activity.troubles.contains_key(&it.id);
        let games_left = activity.games_left.get(&it.id).copied().filter(|_| need.is_some());
        let state = match need {
            None if it.refusal.is_some() => State::Refused,
            None => State::Scored,
            Some(Need::Games) if it.charged.is_some() && games_left.is_some() => State::Playing,
            Some(_) => State::Queued,
        };
        let summary =
            it.score.as_ref().filter(|_| state == State::Scored).map(|(_, summary)| summary);
        let late = calendar.is_late(team, it.received);
        let notes = [
            it.refusal
                .as_ref()
                .map(|why| format!("It was refused: {}.", why.trim_end_matches('.'))),
            need.and_then(|need| why_waiting(class, calendar, need, is_troubled)),
            counting.and_then(|counting| why_not_counting(team, it, counting, late)),
        ];
        let note = Vec::from_iter(notes.into_iter().flatten()).join(" ");
        SubmissionView {
            id: it.id,
            state,
            score: summary.map(|it| it.score),
            interval: summary.map(|it| it.interval),
            mark: summary.and_then(|it| it.mark),
            scoring: summary.map(|it| it.scoring),
            on_this_ladder: it.score_on(class.ladder.id).is_some(),
            games_with_a_crash: summary.map_or(0, |it| it.games_with_a_crash),
            games_left,
            name: it.name.clone(),
            by: it.by.clone(),
            sha256: it.sha256.clone(),
            bytes: it.bytes,
            received: exact(calendar, it.received),
            counts: counting.is_some_and(|counting| counting.id == it.id),
            chosen: team.chosen == Some(it.id),
            late,
            note: Some(note).filter(|note| !note.is_empty()),
            url: format!("{url}/submissions/{}", it.id),
        }
    };
    team.submissions.iter().map(view).collect()
}

fn why_waiting(
    class: &Class,
    calendar: &Calendar,
    need: Need,
    is_troubled: bool,
) -> Option<String> {
    Some(match need {
        _ if is_troubled => {
            "The server could not play it, and the fault may not be yours. It tries \
                             again at no cost to you, and your instructor can see why."
                .to_owned()
        }
        Need::Allowance(time) => format!(
            "It is handed in, but your team has used its daily allowance, so its games wait until {}.",
            to_the_minute(calendar.on_clock(time + 59))
        ),
        Need::Games if class.finals.stage == Stage::Playing => {
            "Its games wait for the final.".to_owned()
        }
        Need::Games if class.ladder.outline.is_none() => {
            "Its games wait while the server prepares a new ladder.".to_owned()
        }
        Need::Check | Need::Games => return None,
    })
}

/// Only for a submission that its team could take for the one that counts.
fn why_not_counting(
    team: &Team,
    it: &Submission,
    counting: &Submission,
    late: bool,
) -> Option<String> {
    let other = counting.id;
    match () {
        _ if it.id <= other => None,
        _ if it.refusal.is_some() => Some(format!("Submission {other} still counts.")),
        _ if team.chosen == Some(other) => {
            Some(format!("It does not count, because your team chose submission {other}."))
        }
        _ => late.then(|| {
            format!("It is late, so submission {other} counts unless you choose this one.")
        }),
    }
}

#[derive(Serialize)]
pub struct LadderView<'a> {
    /// `None` until its anchors have played.
    ladder: Option<i64>,
    pub scoring: Scoring,
    pub teams: Vec<PlaceView<'a>>,
    pub anchors: &'a [Anchor],
}

#[derive(Serialize)]
pub struct PlaceView<'a> {
    pub rank: usize,
    alias: &'a str,
    pub score: f64,
    pub interval: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<f64>,
    pub own: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    submission: Option<i64>,
}

pub fn ladder<'a>(
    class: &'a Class,
    calendar: &Calendar,
    own: Option<&Team>,
    is_staff: bool,
) -> LadderView<'a> {
    let outline = class.ladder.outline.as_ref();
    let teams = class.standings(calendar).into_iter().map(|place| {
        let own = own.is_some_and(|own| own.id == place.team.id);
        let is_known = own || is_staff;
        PlaceView {
            rank: place.rank,
            alias: &place.team.alias,
            score: place.summary.score,
            interval: place.summary.interval,
            mark: place.summary.mark.filter(|_| is_known),
            own,
            team: is_known.then_some(&place.team.name),
            submission: is_known.then_some(place.submission.id),
        }
    });
    LadderView {
        ladder: outline.map(|_| class.ladder.id),
        scoring: outline.map(|it| it.scoring).unwrap_or_default(),
        teams: teams.collect(),
        anchors: outline.map_or(&[], |it| &it.anchors),
    }
}
