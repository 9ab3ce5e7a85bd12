//! A student's own small tournament on the practice worlds, in a folder that is thrown away.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ares_files::disk;
use ares_files::system::RealPath;
use ares_kernel::{Confinement, Manifest, TeamSpec};
use ares_runner::RunOptions;
use ares_wid::Problem;
use ares_wid::game::EnergyUse;
use serde::Serialize;
use tempfile::TempDir;

use crate::course::{RulesInForce, private};
use crate::intake::{self, Hints};
use crate::plan::{Entry, EntryKind, Plan, StartOverrides};
use crate::results::Results;
use crate::results::folder::Folder;
use crate::scoring::statistics::rounded;
use crate::settings::Settings;
use crate::tournament::games::Games;
use crate::tournament::plan_builder::PlanBuilder;

/// What every team is played under.
pub struct Terms<'a> {
    pub rules: &'a RulesInForce,
    /// With none, the course's or the shipped ones are played.
    pub worlds: &'a [PathBuf],
    pub seeds: u32,
    pub confinement: Confinement,
    /// The folder for the replays. Without one, they go into a new temporary folder that stays.
    pub replays: Option<&'a Path>,
}

/// One game of one team.
#[derive(Debug, Serialize)]
pub struct Game {
    pub world: String,
    pub seed: u64,
    /// The share of the most that the world can give.
    pub score: f64,
    pub points: u64,
    /// Only where the rules score by energy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy: Option<EnergyUse>,
    pub replay: String,
}

/// Each team comes with its name. The results' files last as long as the returned folder.
pub(crate) fn play(
    teams: &[(&str, &TeamSpec)],
    terms: Terms<'_>,
    options: &RunOptions<'_>,
) -> Result<(Results, TempDir)> {
    if let Some(folder) = terms.replays {
        fs::create_dir_all(folder).map_err(|error| disk::unwritable(folder, error))?;
    }
    let mut settings = Settings {
        worlds: terms.rules.practice_worlds(terms.worlds, usize::MAX, options)?,
        rules: Vec::from_iter(terms.rules.file.clone()),
        set: terms.rules.set.clone(),
        seeds: terms.seeds,
        // No mark hangs on these seeds, so a number that everyone knows will do as their secret.
        secret: Some(1),
        ..Settings::default()
    };
    settings.resolve_paths(Path::new(""));
    let PlanBuilder { mut plan, texts, warnings } = PlanBuilder::new(&settings, None)?;
    // No mark is given here, so a failure is shown for what it is.
    plan.count_failures = teams.iter().map(|&(name, _)| name.to_owned()).collect();
    plan.confinement = terms.confinement.hiding(plan.confinement.hidden);
    let scratch = disk::temporary_folder()?;
    let (folder, _lock) = Folder::claim(scratch.path())?;
    for &(name, spec) in teams {
        enrol(&mut plan, spec, terms.rules.fallback_start(), &folder)?.submission.name =
            name.to_owned();
    }
    folder.write_worlds(&plan, &texts)?;
    options.warn(warnings);
    plan.confinement.hidden.extend(private::in_copies(&folder.submissions()));
    for (entry, (_, spec)) in plan.entries.iter().zip(teams) {
        if let Some(reason) = entry.why_absent() {
            bail!(Problem::new(spec, reason));
        }
    }

    let games = Games { folder: &folder, plan: &plan, options };
    let mut built = Vec::new();
    for (team, (_, spec)) in games.practice_teams()?.into_iter().zip(teams) {
        built.push(team.map_err(|failure| Problem::new(spec, failure.for_its_author()))?);
    }
    games.play_with(&plan.slots(), Some(&built))?;
    Ok((Results::gather(folder, plan)?, scratch))
}

/// Copies the replays to `replays`, as [`Terms::replays`] says. Returns each team's games.
pub(crate) fn keep_games(results: &Results, replays: Option<&Path>) -> Result<Vec<Vec<Game>>> {
    let replays = match replays {
        Some(folder) => folder.to_owned(),
        None => disk::temporary_folder()?.keep(),
    };
    let (plan, mut kept) = (&results.plan, Vec::new());
    for (entry, games) in plan.entries.iter().zip(results.games_in_order()) {
        let team =
            if plan.entries.len() > 1 { format!("-{}", entry.name()) } else { String::new() };
        let kept = kept.push_mut(Vec::new());
        for game in games {
            let slot = &game.played.slot;
            let world = plan.worlds[slot.world].name.clone();
            let replay = replays.join(format!("{world}-game-{}{team}.ares", slot.seed + 1));
            disk::write(&replay, fs::read(results.folder.path(results.replay(game)))?)?;
            let most = plan.most_points(slot.world, slot.rules).max(1.0);
            kept.push(Game {
                world,
                seed: plan.seed(slot),
                score: rounded(game.points() as f64 / most),
                points: game.points(),
                energy: game.played.outcome.teams[game.side].energy,
                replay: replay.display().to_string(),
            });
        }
    }
    Ok(kept)
}

fn enrol<'a>(
    plan: &'a mut Plan,
    spec: &TeamSpec,
    fallback: Manifest,
    folder: &Folder,
) -> Result<&'a mut Entry> {
    let path = match spec {
        TeamSpec::Path(path) => path,
        TeamSpec::BuiltIn(name) => {
            ares_runner::teams::open(spec)?;
            return Ok(plan.add_built_in(EntryKind::Student, name));
        }
        TeamSpec::Command(_) => {
            let cause = "a team plays from a copy of its files, and a command line does not say which \
                         those are; name the script itself, or a folder with the command as `run` in agent.toml";
            bail!(Problem::new(spec, cause));
        }
    };
    let (store, work) = (folder.submissions(), folder.workspace()?);
    let (mut source, mut forced) = (path.to_owned(), Manifest::default());
    if !path.is_dir() && !intake::is_archive(path) {
        let team = ares_runner::teams::open(spec)?;
        // As in a single game, a program brings the sources of its language that lie beside it.
        let file = path.real_path().map_err(|error| Problem::new(spec, error))?;
        (source, forced) = (work.path().join("team"), forced.completed(&file)?);
        copy(&team.entries(), &source)?;
        fs::write(source.join(Manifest::FILE), "")?;
    }
    let run = forced.run.as_deref().or(fallback.run.as_deref());
    let hints = Hints { run, root: None, sdk: Some(plan.sdk()) };
    let submission = intake::gather_one(&source, hints, &store, &work.path().join("work"))?;
    Ok(plan.add(EntryKind::Student, submission, &store, StartOverrides { forced, fallback }))
}

fn copy(tops: &[PathBuf], to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    for top in tops {
        for entry in walkdir::WalkDir::new(top).into_iter().flatten() {
            let copy = to.join(entry.path().strip_prefix(top.parent().unwrap_or(top))?);
            if entry.path().is_dir() {
                fs::create_dir(copy)?;
            } else if entry.path().is_file() {
                fs::copy(entry.path(), copy)?;
            }
        }
    }
    Ok(())
}
