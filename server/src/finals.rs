//! The final tournament, and the release of its feedback and marks.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::sync::Mutex;

use anyhow::{Context, Result};
use ares_grader::grades::{Marks, Policy, Unfinished};
use ares_grader::intake::listed::Listed;
use ares_grader::results::Results;
use ares_grader::results::folder::FEEDBACK;
use ares_grader::scoring::standings::Standings;
use ares_grader::text::slug;
use ares_grader::tournament::{self, Changes, Choices};
use ares_grader::{BestGame, best_games};
use ares_kernel::SandboxMode;
use ares_runner::RunOptions;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::calendar::Calendar;
use crate::carried::Carried;
use crate::class::{Class, Team};
use crate::download::{self, HandIn};
use crate::store::{Setting, cell, record, rows};
use crate::{App, grades_file, locked, now};

/// The teams whose best games are shown.
const PODIUM: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Open,
    Playing,
    Played,
    Failed,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Final {
    pub stage: Stage,
    /// Why it failed.
    pub error: Option<String>,
}

impl Setting for Final {
    const NAME: &str = "final";
}

impl Final {
    pub fn has_begun(&self) -> bool {
        self.stage != Stage::Open
    }
}

/// What the last final that was played gave. Teams go by the names that they had then.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub entered: Vec<Listed>,
    pub aliases: BTreeMap<String, String>,
    pub standings: Option<Standings>,
    pub best_games: Vec<BestGame>,
    pub marks: BTreeMap<String, Option<f64>>,
    /// What those marks count out of.
    pub points: Option<String>,
    pub warnings: Vec<String>,
}

impl Setting for Outcome {
    const NAME: &str = "outcome of the final";
}

impl Outcome {
    /// Whether the final would now get something else from this team than it did.
    pub fn is_stale_for(&self, team: &Team, calendar: &Calendar) -> bool {
        let now = HandIn::for_the_final(team, calendar);
        now.is_some_and(|hand_in| !self.entered.contains(&hand_in.listed))
    }

    fn take_marks(&mut self, marks: &Marks) {
        self.marks = marks.teams.iter().map(|team| (team.name.clone(), team.mark)).collect();
        self.points = Some(marks.points.to_string());
        self.warnings.clone_from(&marks.warnings);
    }
}

/// Plays only the games that the results folder lacks.
pub fn play(app: &App, options: &RunOptions<'_>) -> Result<()> {
    let class = app.store.class()?;
    let hand_ins = HandIn::of_class(&class, &app.course.get().calendar(&class));
    download::write(app, &app.state.hand_ins(), &hand_ins)?;
    let needs_secret = app.course.get().course.settings.secret.is_none();
    let choices = Choices {
        changes: Changes {
            submissions: Some(app.state.hand_ins()),
            secret: app.store.read(Carried::load)?.secret.filter(|_| needs_secret),
            sandbox: Some(SandboxMode::Require),
            ..Changes::default()
        },
        out: Some(app.state.results()),
        drop: true,
        sbatch: app.sbatch.clone(),
        ..Choices::default()
    };
    let results = tournament::run(choices, ares_studio::score_reference::of, options)?;
    let mut outcome = Outcome {
        entered: hand_ins.into_iter().map(|hand_in| hand_in.listed).collect(),
        aliases: class.teams.values().map(|it| (it.name.clone(), it.alias.clone())).collect(),
        standings: Some(results.standings.clone()),
        best_games: best_games(&results).into_iter().take(PODIUM).collect(),
        ..Outcome::default()
    };
    match work_out_marks(app, &results, &outcome) {
        Ok(marks) => outcome.take_marks(&marks),
        Err(error) => outcome.warnings.push(format!("there are no marks yet: {error:#}")),
    }
    app.store.write(|db| {
        outcome.save(db)?;
        Final { stage: Stage::Played, error: None }.save(db)
    })
}

/// The same that `ares grades` gives for the results folder.
fn work_out_marks(app: &App, results: &Results, outcome: &Outcome) -> Result<Marks> {
    list_unfinished(app, outcome)?;
    let teams = Vec::from_iter(results.standings.teams.iter().map(|team| team.name.as_str()));
    grades_file::write(app, &teams)?;
    let policy = Policy::load(&app.state.results(), None)?.with_roster(None)?;
    Marks::work_out(results, &policy, None)
}

/// Keeps `ares grades` from marking a team by a submission that may no longer count.
pub fn follow_hand_ins(app: &App) -> Result<()> {
    if !app.state.results().exists() {
        return Ok(());
    }
    list_unfinished(app, &app.store.read(Outcome::load)?)
}

fn list_unfinished(app: &App, outcome: &Outcome) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = locked(&ONE_AT_A_TIME);
    let class = app.store.class()?;
    let calendar = app.course.get().calendar(&class);
    let teams = class.active_teams().filter_map(|team| {
        let state = if outcome.is_stale_for(team, &calendar) {
            Unfinished::Changed
        } else if calendar.why_closed(team, now()).is_none() {
            Unfinished::OpenUntil(calendar.last_second(team).filter(|_| class.finals.has_begun()))
        } else {
            return None;
        };
        Some((team.name.clone(), state))
    });
    Unfinished::write(&app.state.results(), teams.collect())
}

/// Keeps `ares grades` in step with a change of the roster, the deadline or an extension.
pub fn follow_changes(app: &App) -> Result<()> {
    follow_hand_ins(app)?;
    // A server that was restored from a backup has no results until the final is played again.
    if app.store.class()?.finals.stage != Stage::Played || !app.state.results().exists() {
        return Ok(());
    }
    let entered = app.store.read(Outcome::load)?.entered;
    grades_file::write(app, &Vec::from_iter(entered.iter().map(|it| it.team.as_str())))
}

/// A team that can still hand in, or whose submission has changed since the final, gets nothing.
pub fn release(app: &App, class: &Class, who: &str) -> Result<()> {
    let results = Results::open(&app.state.results())?;
    let mut outcome = app.store.read(Outcome::load)?;
    let mut marks = work_out_marks(app, &results, &outcome)?;
    let out_of = marks.release(&results)?;
    let of_person =
        |name: &str| marks.people.iter().filter(|it| it.name == name).collect::<Vec<_>>();

    let calendar = app.course.get().calendar(class);
    outcome.take_marks(&marks);
    let mut pages = HashMap::new();
    for team in
        class.active_teams().filter(|team| marks.teams.iter().any(|it| it.name == team.name))
    {
        if calendar.why_closed(team, now()).is_some() && !outcome.is_stale_for(team, &calendar) {
            let file = results.folder.path(format!("{FEEDBACK}/{}.html", slug(&team.name)));
            let page = fs::read_to_string(&file);
            pages.insert(team.id, page.with_context(|| format!("cannot read {}", file.display()))?);
        }
    }
    app.store.write(|db| {
        withdraw_release(db)?;
        for (team, page) in &pages {
            db.execute("INSERT INTO released_page VALUES (?, ?)", (team, page))?;
        }
        // A team that handed in nothing has no page, but an override can give its members a mark.
        let is_absent =
            |team: &Team| team.submissions.is_empty() && calendar.why_closed(team, now()).is_some();
        for person in &class.people {
            if let Some(team) = person.team
                && (pages.contains_key(&team) || is_absent(&class.teams[&team]))
                && let [own] = of_person(&person.details.label())[..]
                && let Some(mark) = own.mark
            {
                let row = (person.id, team, format!("{} of {out_of}", marks.scaled(mark, out_of)));
                db.execute("INSERT INTO released_mark VALUES (?, ?, ?)", row)?;
            }
        }
        outcome.save(db)?;
        record(db, who, "released the feedback and the marks")
    })
}

pub fn withdraw_release(db: &Connection) -> Result<()> {
    Ok(db.execute_batch("DELETE FROM released_page; DELETE FROM released_mark")?)
}

pub fn released_teams(db: &Connection) -> Result<BTreeSet<i64>> {
    Ok(rows(db, "SELECT team FROM released_page", [], |row| row.get(0))?.into_iter().collect())
}

pub fn released_page(db: &Connection, team: i64) -> Result<Option<String>> {
    cell(db, "SELECT page FROM released_page WHERE team = ?", [team])
}

/// In words, such as "85 of 100". `None` too for one who has changed teams since.
pub fn released_mark(db: &Connection, person: i64, team: i64) -> Result<Option<String>> {
    cell(db, "SELECT mark FROM released_mark WHERE person = ? AND team = ?", (person, team))
}

/// Each mark that members of `team` were shown, with the names of those members.
pub fn released_marks(
    db: &Connection,
    class: &Class,
    team: i64,
) -> Result<BTreeMap<String, Vec<String>>> {
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for person in class.people.iter().filter(|person| person.team == Some(team)) {
        if let Some(mark) = released_mark(db, person.id, team)? {
            marks.entry(mark).or_default().push(person.details.name.clone());
        }
    }
    Ok(marks)
}
