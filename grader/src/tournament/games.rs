//! Builds a plan's teams and plays its games, and stores both in the results folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ares_files::load;
use ares_kernel::{BuildError, Failure, Sign, Team, TeamSpec};
use ares_protocol::AgentId;
use ares_runner::{Built, GameResult, GameRunner, Hold, RunOptions};
use ares_wid::GameSpec;
use ares_wid::outcome::{Fate, Outcome};

use super::forecast::Pace;
use crate::plan::{Entry, Plan, Slot, Start};
use crate::results::builds::Build;
use crate::results::folder::Folder;
use crate::results::integrity;
use crate::results::record::Record;
use crate::scoring::history::History;
use crate::scoring::played::Rescues;

const LOG_HEAD_BYTES: usize = 2 << 10;
const LOG_TAIL_BYTES: usize = 6 << 10;

pub struct Games<'a> {
    pub folder: &'a Folder,
    pub plan: &'a Plan,
    pub options: &'a RunOptions<'a>,
}

/// Builds the teams of the `missing` games, so a team whose games are all played needs no compiler.
/// An entry that does not build is marked as failed or held.
pub fn build_teams(
    folder: &Folder,
    plan: &mut Plan,
    missing: &[Slot],
    options: &RunOptions<'_>,
) -> Result<()> {
    let to_play = BTreeSet::from_iter(missing.iter().flat_map(|slot| &slot.entries));
    let entries = to_play.into_iter().map(|&entry| &plan.entries[entry]);
    // Identical submissions are built once.
    let keyed = entries.filter(|it| it.needs_build()).map(|entry| (plan.build_key(entry), entry));
    let distinct = Vec::from_iter(BTreeMap::from_iter(keyed));
    let games = Games { folder, plan, options };
    let build = |(key, entry): &(String, &Entry)| {
        let built = games.build(entry).with_context(|| format!("cannot build {}", entry.name()))?;
        Ok((key.clone(), built))
    };
    let here =
        RunOptions { jobs: Some(options.threads().min(ares_runner::cores())), ..options.clone() };
    let builds = BTreeMap::from_iter(here.stage("building", &distinct, build)?);
    for index in 0..plan.entries.len() {
        let built = builds.get(&plan.build_key(&plan.entries[index])).cloned();
        let counts = plan.counts_failures_of(&plan.entries[index]);
        let entry = &mut plan.entries[index];
        match built {
            Some(Built::Held(hold)) if !counts => entry.hold = Some(hold),
            Some(Built::Failed(failure) | Built::Held(Hold { failure: Some(failure), .. })) => {
                entry.start = Start::Failed(failure.for_its_author());
            }
            _ => {}
        }
    }
    Ok(())
}

/// Holds each team for which one of the games that were just `played` says so.
pub fn hold_teams(folder: &Folder, plan: &mut Plan, played: &[Slot]) {
    for slot in played {
        for (side, hold) in Record::load(folder, plan, slot).map(|it| it.holds).unwrap_or_default()
        {
            let entry = &mut plan.entries[slot.entries[side]];
            let sign = hold.failure.as_ref().and_then(|failure| failure.sign.as_ref());
            entry.hold.get_or_insert(match (&entry.breach, sign) {
                (Some(breach), Some(Sign::MissingPackage(_))) => hold.for_breach(breach),
                _ => hold,
            });
        }
    }
}

impl Games<'_> {
    /// Plays the games on this machine.
    pub fn play_all(&self, slots: &[Slot]) -> Result<()> {
        self.play_with(slots, None)
    }

    /// For games that give no mark: each entry's team, built as for a single game, and so perhaps
    /// kept from an earlier run. A build that fails gives its failure.
    pub fn practice_teams(&self) -> Result<Vec<Result<Team, Failure>>> {
        let confinement = self.runner().confinement;
        let build = |entry: &Entry| {
            let mut team = self.team(entry)?;
            match team.build(&confinement, &self.options.interrupted) {
                Ok(()) => Ok(Ok(team)),
                Err(error) => Ok(Err(error.downcast::<BuildError>()?.failure)),
            }
        };
        self.options.stage("building", &self.plan.entries, build)
    }

    /// With `practice` teams, the builds of the results folder are not used.
    pub fn play_with(&self, slots: &[Slot], practice: Option<&[Team]>) -> Result<()> {
        let pace = Pace::start(slots, self.options);
        let play = |slot: &Slot| {
            let played = self.play(slot, practice).with_context(|| self.plan.describe(slot));
            played.inspect(|()| pace.count_a_game())
        };
        self.options.stage("playing", slots, play).map(drop)
    }

    fn runner(&self) -> GameRunner<'_> {
        let confinement = self.plan.confinement.clone().hiding([self.folder.root()]);
        GameRunner { confinement, options: self.options }
    }

    fn team(&self, entry: &Entry) -> Result<Team> {
        let mut team = match &entry.start {
            Start::BuiltIn(name) => ares_runner::teams::open(&TeamSpec::BuiltIn(name.clone()))?,
            Start::Files(manifest) => {
                let root = self.folder.copy_of(entry);
                ensure!(root.is_dir(), "{} is missing", root.display());
                Team::at(&root, manifest)
            }
            Start::Failed(reason) | Start::Held(reason) => {
                bail!("{} cannot play: {reason}", entry.name())
            }
        };
        entry.name().clone_into(&mut team.name);
        team.hash = Some(entry.hash().to_owned()).filter(|hash| !hash.is_empty());
        team.environment.clone_from(&self.plan.confinement.environment);
        Ok(team)
    }

    /// Builds an entry, unless that was done before.
    fn build(&self, entry: &Entry) -> Result<Built> {
        let build = Build::of(self.folder, self.plan, entry);
        if build.is_intact() {
            return Ok(Built::Ready);
        }
        let built = self.runner().build(&self.team(entry)?, build.path())?;
        match &built {
            Built::Ready => build.keep_success()?,
            Built::Failed(failure) if build.has_succeeded_before() => {
                let cure = "the same files built before, so find what has changed on this machine";
                return Ok(Built::Held(Hold::new(cure, Some(failure.clone()))));
            }
            Built::Failed(failure) => build.keep_failure(&failure.for_its_author())?,
            Built::Held(_) => {}
        }
        Ok(built)
    }

    fn play(&self, slot: &Slot, practice: Option<&[Team]>) -> Result<()> {
        let (plan, workspace) = (self.plan, self.folder.workspace()?);
        let entries = Vec::from_iter(slot.entries.iter().map(|&entry| &plan.entries[entry]));
        let mut teams = Vec::new();
        for (&index, entry) in slot.entries.iter().zip(&entries) {
            if let Some(built) = practice {
                teams.push(built[index].clone());
            } else {
                let build = Build::of(self.folder, plan, entry);
                teams.push_mut(self.team(entry)?).take_build(build.path());
            }
        }
        let world = load::world(&self.folder.world(&plan.worlds[slot.world]))?;
        let rules = plan.rules[slot.rules].chosen();
        let spec = GameSpec::new(&world.name(), world.world, &rules, Some(plan.seed(slot)));
        let GameResult { outcome, failures, mut holds } =
            self.runner().play(&spec, &teams, Some(workspace.path()))?;
        // A node of a cluster may lack what the machine that made the plan had.
        for (entry, played) in entries.iter().zip(&outcome.teams) {
            if played.agents.iter().any(|agent| agent.status == Fate::Failed)
                && let Some(program) = self.team(entry)?.missing_to_run()
            {
                bail!("this machine lacks {program}");
            }
        }
        holds.retain(|&side, _| !plan.counts_failures_of(entries[side]));
        let replay = workspace.path().join(GameRunner::REPLAY);
        let record = Record {
            sides: Rescues::read_all(&replay, &outcome)?,
            history: Some(History::read(&replay, &outcome)?),
            logs: excerpts(&outcome, workspace.path())?,
            replay_bytes: replay.metadata()?.len(),
            outcome,
            failures,
            holds,
        };
        // Someone may edit the folder during a run. An agent that can do so must not stop the run.
        if practice.is_none() && record.outcome.protection.sandbox.files {
            integrity::check_inputs(self.folder, plan, std::slice::from_ref(slot))?;
        }
        record.store(self.folder, plan, slot, &replay)
    }
}

fn excerpts(outcome: &Outcome, logs: &Path) -> Result<BTreeMap<AgentId, String>> {
    let mut excerpts = BTreeMap::new();
    for agent in outcome.teams.iter().flat_map(|team| &team.agents) {
        let mut log = fs::read(logs.join(format!("{}.log", agent.id)))?;
        if log.len() > LOG_HEAD_BYTES + LOG_TAIL_BYTES {
            let middle = LOG_HEAD_BYTES..log.len() - LOG_TAIL_BYTES;
            let gap = format!("\n[ares] {} bytes are left out here\n", middle.len());
            log.splice(middle, gap.into_bytes());
        }
        if !log.is_empty() {
            excerpts.insert(agent.id, String::from_utf8_lossy(&log).into_owned());
        }
    }
    Ok(excerpts)
}
