//! Makes a ladder ready: its worlds, its anchors' games, and the scores that its games give.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use ares_files::{disk, load};
use ares_grader::course::LADDER;
use ares_grader::ladder::{self, Ladder};
use ares_grader::settings::Settings;
use ares_kernel::SandboxMode;
use ares_runner::RunOptions;
use ares_wid::Problem;
use ares_wid::world::World;

use crate::App;
use crate::course::Reading;
use crate::store::ladders::{self, LadderRow, Outline, Worlds};

/// Three seeds give an interval, and keep the wait for a score short.
const MOST_SEEDS: u32 = 3;
/// No ladder of the database has this id.
pub const FOR_CHECKS: i64 = 0;

pub struct Ready {
    pub id: i64,
    pub terms: String,
    pub ladder: Ladder,
}

/// The instructor's own worlds for the ladder, if the course has any.
pub fn own_worlds(reading: &Reading) -> Result<Option<Worlds>> {
    let (course, folder) = (&reading.course, reading.course.root.join(LADDER));
    if !folder.is_dir() {
        return Ok(None);
    }
    let others = [load::world_files(&course.settings.worlds)?, course.practice_worlds()].concat();
    let others = others.iter().filter_map(|file| load::world(file).ok());
    let others = HashSet::<_>::from_iter(others.map(|it| ground_of(&it.world)));
    let mut worlds = Worlds::new();
    for file in load::world_files(&[folder])? {
        let loaded = load::world(&file)?;
        if others.contains(&ground_of(&loaded.world)) {
            let cause = "this is also a hidden or a practice world; students see the ladder's \
                         worlds in their replays, so it needs its own";
            bail!(Problem::new(file.display(), cause));
        }
        let name = ares_kernel::unused_name(&loaded.name(), worlds.iter().map(|(name, _)| name));
        worlds.push((name, loaded.world.to_readable_toml(file.display())?));
    }
    Ok(Some(worlds))
}

/// The same for two copies of a world, whatever they are called.
fn ground_of(world: &World) -> String {
    format!("{:?}", Vec::from_iter(world.grids()))
}

/// A ladder takes a while, so this first gives the queue something to check uploads with.
pub fn open(app: &App, row: &LadderRow, options: &RunOptions<'_>) -> Result<Ready> {
    let (reading, folder) = (app.course.get(), app.state.ladder(row.id));
    ensure!(reading.terms == row.terms, "the course's rules have just changed");
    let settings = ladder::complete(Settings {
        secret: Some(row.secret),
        seeds: reading.course.settings.seeds.min(MOST_SEEDS),
        weights: Default::default(),
        sandbox: SandboxMode::Require,
        ..reading.course.settings.clone()
    })?;
    let hidden = [app.state.root().to_owned(), app.roster.clone()];
    let hidden = Vec::from_iter(hidden.into_iter().chain(reading.grades_file.clone()));
    let ready = |id: i64, settings: Settings| {
        let (out, references) =
            (app.state.ladder(id).join("anchors"), ares_studio::score_reference::of);
        let ladder = Ladder::open(&out, settings, &hidden, references, options)?;
        anyhow::Ok(Ready { id, terms: row.terms.clone(), ladder })
    };
    if app.queue.ready().is_none_or(|ready| ready.terms != row.terms) {
        let worlds = reading.rules.practice_worlds(&[], 1, options)?;
        let (score, baseline, curve) = (None, None, None);
        let bare = Settings { worlds, score, baseline, curve, ..settings.clone() };
        app.queue.set_ready(ready(FOR_CHECKS, bare)?.into());
    }

    if row.outline.is_none() {
        // After a backup is restored, another ladder may have had this number.
        let _ = fs::remove_dir_all(&folder);
    }
    let ready =
        ready(row.id, Settings { worlds: write_worlds(app, row, &reading, options)?, ..settings })?;
    let (ladder, plan) = (&ready.ladder, ready.ladder.plan());
    let (worlds, seeds) = (plan.worlds.len(), plan.seeds_per_world());
    let (games, anchors) = (worlds * seeds * plan.rules.len(), ladder.anchors().to_vec());
    let outline = Outline { scoring: plan.scoring, worlds, seeds, games, anchors };
    if row.outline.as_ref() != Some(&outline) {
        app.store.write(|db| ladders::set_outline(db, row.id, &outline))?;
    }
    Ok(ready)
}

/// Draws them first, if this ladder has none yet.
fn write_worlds(
    app: &App,
    row: &LadderRow,
    reading: &Reading,
    options: &RunOptions<'_>,
) -> Result<Vec<PathBuf>> {
    let worlds = match app.store.read(|db| ladders::worlds(db, row.id))? {
        Some(worlds) => worlds,
        None => {
            let draw = || ares_studio::course::ladder::draw(&reading.rules, row.secret, options);
            let worlds = own_worlds(reading)?.map_or_else(draw, Ok)?;
            app.store.write(|db| ladders::set_worlds(db, row.id, &worlds))?;
            worlds
        }
    };
    let folder = app.state.ladder(row.id).join("worlds");
    fs::create_dir_all(&folder).map_err(|error| disk::unwritable(&folder, error))?;
    let write = |(name, text): (String, String)| {
        let file = folder.join(format!("{name}.toml"));
        disk::write(&file, text).map(|()| file)
    };
    worlds.into_iter().map(write).collect()
}

/// Deletes the games of all earlier ladders but the last that was played. Their scores stay.
pub fn prune(app: &App, in_force: i64) -> Result<()> {
    let kept = app.store.read(|db| ladders::last_played_before(db, in_force))?;
    for folder in fs::read_dir(app.state.ladders())?.flatten() {
        let id = folder.file_name().to_string_lossy().parse::<i64>();
        if id.is_ok_and(|id| id != FOR_CHECKS && id < in_force && Some(id) != kept) {
            fs::remove_dir_all(folder.path())?;
        }
    }
    Ok(())
}

/// Works out each score on the ladder again from its games. One whose games are lost or damaged
/// goes back into the queue.
pub fn recompute(app: &App, ready: &Ready, options: &RunOptions<'_>) -> Result<()> {
    let class = app.store.class()?;
    let places = class.standings(&app.course.get().calendar(&class));
    for place in places.iter().filter(|_| class.ladder.id == ready.id) {
        ensure!(!options.is_interrupted(), "interrupted");
        if !keep_score(app, ready, place.submission.id)? {
            app.store.write(|db| ladders::withdraw_score(db, place.submission.id, ready.id))?;
        }
    }
    Ok(())
}

/// Returns whether all the submission's games were there.
pub fn keep_score(app: &App, Ready { id, ladder, .. }: &Ready, submission: i64) -> Result<bool> {
    let Some((score, feedback)) = ladder.score(&app.state.games(*id, submission))? else {
        return Ok(false);
    };
    let file = app.state.feedback(*id, submission);
    if fs::read_to_string(&file).ok().as_ref() != Some(&feedback) {
        disk::write(&file, feedback)?;
    }
    if app.store.read(|db| ladders::score(db, submission, *id))?.as_ref() != Some(&score) {
        app.store
            .write(|db| ladders::set_score(db, submission, *id, ladder.plan().scoring, &score))?;
    }
    Ok(true)
}
