//! Playing the final, releasing it, and showing it to the class.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use ares_files::load;
use ares_grader::results::folder::{FEEDBACK, REPORT};
use ares_grader::text::slug;
use ares_wid::Problem;
use ares_wid::film::Film;
use axum::http::StatusCode;
use minijinja::{Value, context};
use serde::Deserialize;

use super::change;
use crate::class::Team;
use crate::download::HandIn;
use crate::finals::{self, Final, Outcome, Stage};
use crate::store::Setting;
use crate::web::call::Call;
use crate::web::reply::{self, Refusal, Reply};
use crate::web::{games, student, views};

const PAGE: &str = "/staff/final";
/// Beside its pages, what can be fetched from the results folder.
const TABLES: [&str; 2] = ["games.csv", "standings.json"];

pub fn page(call: &Call<'_>) -> Reply {
    let Call { app, class, calendar, .. } = call;
    let (outcome, released) =
        app.store.read(|db| Ok((Outcome::load(db)?, finals::released_teams(db)?)))?;
    let given = app.store.read(|db| {
        let of = |team: &Team| Ok((team.name.clone(), finals::released_marks(db, class, team.id)?));
        class.active_teams().map(of).collect::<anyhow::Result<BTreeMap<_, _>>>()
    })?;
    let names = |is_one: &dyn Fn(&Team) -> bool| {
        Vec::from_iter(class.active_teams().filter(|team| is_one(team)).map(|team| &team.name))
    };
    let released = names(&|team| released.contains(&team.id));
    let rows = outcome.standings.iter().flat_map(|it| &it.teams).map(|team| {
        let (mark, is_released) = (outcome.marks.get(&team.name), released.contains(&&team.name));
        context! { team, mark, is_released, page => slug(&team.name) }
    });
    call.page(
        "final.html",
        context! {
            stage => class.finals.stage,
            error => class.finals.error,
            progress => app.queue.activity().final_progress,
            entering => HandIn::of_class(class, calendar).len(),
            absent => names(&|team| team.submissions.is_empty()),
            refused => names(&|team| !team.submissions.is_empty() && team.counting(calendar).is_none()),
            extended => names(&|team| calendar.due_for(team) > calendar.due && !calendar.is_late(team, call.time)),
            deadline => views::exact_deadline(calendar, calendar.due),
            is_early => calendar.due.is_some_and(|due| calendar.on_clock(call.time) <= due),
            still_open => names(&|team| calendar.why_closed(team, call.time).is_none()),
            stale => names(&|team| outcome.is_stale_for(team, calendar)),
            given,
            points => outcome.points,
            rows => rows.collect::<Value>(),
            scoring => outcome.standings.as_ref().map(|it| it.scoring),
            warnings => outcome.warnings,
            released => released.len(),
            reveals => call.course.course.settings.reveal,
            is_on_practice_worlds => call.course.is_final_on_practice_worlds(),
            results => app.state.results().display().to_string(),
        },
    )
}

/// Moves the final to `stage`, unless it is playing.
fn set_stage(call: &Call<'_>, stage: Stage, what: &str) -> Reply {
    change(call, what, |db| {
        if Final::load(db)?.stage == Stage::Playing {
            return Err(Refusal::new(
                StatusCode::CONFLICT,
                "The final is playing. Wait for its end.",
            ));
        }
        if stage == Stage::Open {
            finals::withdraw_release(db)?;
        }
        Ok(Final { stage, error: None }.save(db)?)
    })?;
    reply::see(PAGE)
}

pub fn play(call: &Call<'_>) -> Reply {
    if HandIn::of_class(&call.class, &call.calendar).is_empty() {
        return Err(Refusal::new(StatusCode::CONFLICT, "No team has handed in."));
    }
    set_stage(call, Stage::Playing, "began the final")
}

pub fn reopen(call: &Call<'_>) -> Reply {
    set_stage(call, Stage::Open, "withdrew the final, and opened handing in again")
}

fn played(call: &Call<'_>) -> Reply<Outcome> {
    if call.class.finals.stage != Stage::Played {
        return Err(Refusal::new(StatusCode::CONFLICT, "Play the final first."));
    }
    Ok(call.app.store.read(Outcome::load)?)
}

pub fn release(call: &Call<'_>) -> Reply {
    played(call)?;
    finals::release(call.app, &call.class, &call.who()).map_err(|error| {
        match error.downcast_ref::<Problem>() {
            Some(problem) => {
                Refusal::new(StatusCode::CONFLICT, format!("Nothing was released: {problem}."))
            }
            None => error.into(),
        }
    })?;
    reply::see(PAGE)
}

#[derive(Deserialize)]
struct Audience {
    /// Whether the class is shown the teams' own names.
    #[serde(default)]
    names: bool,
}

impl Audience {
    fn name(&self, outcome: &Outcome, team: &str) -> String {
        if self.names {
            team.to_owned()
        } else {
            outcome.aliases.get(team).cloned().unwrap_or_default()
        }
    }
}

pub fn show(call: &Call<'_>) -> Reply {
    let (outcome, audience) = (played(call)?, call.query::<Audience>()?);
    let standings = outcome.standings.as_ref().ok_or_else(Refusal::missing)?;
    let mut teams = Vec::from_iter(standings.teams.iter().filter(|team| !team.held));
    teams.sort_by_cached_key(|team| (team.rank, audience.name(&outcome, &team.name)));
    let teams = teams.into_iter().map(|it| {
        let name = audience.name(&outcome, &it.name);
        (
            it.score,
            it.interval,
            context! { name, rank => it.rank, score => it.score, interval => it.interval },
        )
    });
    let anchors = standings
        .anchors
        .iter()
        .map(|it| (it.score, it.interval, context! { rank => (), ..Value::from_serialize(it) }));
    let (rows, top) = student::best_first(teams.chain(anchors));
    let games = outcome.best_games.iter().map(|game| {
        context! { name => audience.name(&outcome, &game.team), points => game.points, offered => game.offered }
    });
    call.page(
        "show.html",
        context! {
            rows,
            top,
            games => games.collect::<Value>(),
            games_played => standings.teams.iter().map(|team| team.games).sum::<usize>(),
            scoring => standings.scoring,
            names => audience.names,
        },
    )
}

pub fn best_game(call: &Call<'_>) -> Reply {
    let (outcome, audience, number) =
        (played(call)?, call.query::<Audience>()?, call.number("game")?);
    let game = outcome.best_games.iter().zip(1..).find(|(_, own)| *own == number);
    let mut replay =
        load::replay(&call.app.state.results().join(&game.ok_or_else(Refusal::missing)?.0.replay))?;
    for agent in &mut replay.header.agents {
        agent.team = audience.name(&outcome, &agent.team);
    }
    reply::page_apart(ares_page::html(&Film::read(replay)?)?)
}

/// Only what ARES wrote. The folder also holds students' own files, which may be pages.
pub fn results_file(call: &Call<'_>) -> Reply {
    let name = call.path.get("file").ok_or_else(Refusal::missing)?;
    let file = call.app.state.results().join(name);
    match Vec::from_iter(Path::new(name).components())[..] {
        _ if name == REPORT => games::page_in(&file),
        _ if TABLES.contains(&name.as_str()) => {
            reply::attachment(name, fs::read(file).map_err(|_| Refusal::missing())?)
        }
        [Component::Normal(folder), Component::Normal(_)]
            if folder == FEEDBACK || folder == "watch" =>
        {
            games::page_in(&file)
        }
        _ => Err(Refusal::missing()),
    }
}
