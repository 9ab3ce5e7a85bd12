//! Builds teams and plays single games. A fault of ours or the machine's is never recorded.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use ares_kernel::{BuildFailure, Config, Team};
use ares_protocol::AgentId;
use ares_wid::link::Setup;
use ares_wid::outcome::{Ending, Fate, Outcome};

use crate::builds::Build;
use crate::folder::Folder;
use crate::plan::{Entry, Plan, Slot, Start};
use crate::record::{Record, Side};

const ATTEMPTS: u32 = 3;
/// With less free space than this, a failure may well be the disk's.
const ROOM_BYTES: u64 = 16 << 20;
const LOG_HEAD_BYTES: usize = 2 << 10;
const LOG_TAIL_BYTES: usize = 6 << 10;

pub struct Venue<'a> {
    pub folder: &'a Folder,
    pub plan: &'a Plan,
    pub interrupted: &'a Arc<AtomicBool>,
}

impl Venue<'_> {
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn hidden(&self) -> Vec<PathBuf> {
        self.plan.hidden.iter().cloned().chain([self.folder.root().to_owned()]).collect()
    }

    fn team(&self, entry: &Entry) -> Result<Team> {
        let mut team = match &entry.start {
            Start::BuiltIn(name) => Team::from_spec(&format!("builtin:{name}"), ares_teams::NAMES)?,
            Start::Files(manifest) => {
                let root = self.folder.submissions().join(entry.hash());
                ensure!(root.is_dir(), "{} is missing", root.display());
                Team::at(&root, manifest)
            }
            Start::Failed(reason) | Start::Held(reason) => {
                bail!("{} cannot play: {reason}", entry.name())
            }
        };
        entry.name().clone_into(&mut team.name);
        team.hash = Some(entry.hash().to_owned()).filter(|hash| !hash.is_empty());
        team.environment.clone_from(&self.plan.environment);
        Ok(team)
    }

    /// Builds an entry, unless that was done before. Returns why it failed by its own fault.
    pub fn build(&self, entry: &Entry) -> Result<Option<String>> {
        let build = Build::of(self.folder, self.plan, entry);
        if build.is_intact() {
            return Ok(None);
        }
        let team = self.team(entry)?;
        let verdict = self.persevere(|| {
            build.clear()?;
            let built = team.build_in(
                build.path(),
                self.plan.sandbox,
                &self.plan.allowed,
                &self.hidden(),
                self.interrupted,
            );
            let failure = built.err().map(anyhow::Error::downcast::<BuildFailure>).transpose()?;
            let failure = failure.map(|BuildFailure(reason)| reason);
            Ok((failure.clone(), Vec::from_iter(failure)))
        })?;
        match &verdict {
            Some(reason) => build.keep_failure(reason)?,
            None => build.keep_success()?,
        }
        Ok(verdict)
    }

    pub fn play(&self, slot: &Slot) -> Result<()> {
        let (record, workspace) = self.persevere(|| {
            let workspace = self.folder.workspace()?;
            let record = self.play_once(slot, workspace.path())?;
            let agents = record.outcome.teams.iter().flat_map(|team| &team.agents);
            let failures = agents
                .filter(|agent| agent.status == Fate::Failed)
                .filter_map(|agent| agent.reason.clone())
                .collect();
            Ok(((record, workspace), failures))
        })?;
        record.store(self.folder, self.plan, slot, &workspace.path().join("replay"))
    }

    fn play_once(&self, slot: &Slot, workspace: &Path) -> Result<Record> {
        let mut teams = Vec::new();
        for entry in slot.entries.iter().map(|&entry| &self.plan.entries[entry]) {
            teams
                .push_mut(self.team(entry)?)
                .take_build(Build::of(self.folder, self.plan, entry).path());
        }
        let (replay, rules) = (workspace.join("replay"), &self.plan.rules[slot.rules]);
        let setup = Setup {
            world: self.folder.world(&self.plan.worlds[slot.world]),
            rules: rules.rules.clone(),
            seed: Some(self.plan.seed(slot)),
            rounds: rules.rounds,
            replay: Some(replay.clone()),
            watched: false,
        };
        let config = Config {
            sandbox: self.plan.sandbox,
            allowed: self.plan.allowed.clone(),
            hidden: self.hidden(),
            logs: Some(workspace.to_owned()),
            interrupted: Arc::clone(self.interrupted),
            ..Config::new(setup, teams)
        };
        let outcome = ares_kernel::play(&config, &mut |_| ())?;
        ensure!(outcome.ending != Ending::Interrupted, "interrupted");
        for (&entry, played) in slot.entries.iter().zip(&outcome.teams) {
            if played.agents.iter().any(|agent| agent.status == Fate::Failed)
                && let Some(program) = self.team(&self.plan.entries[entry])?.missing_to_run()
            {
                bail!("this machine lacks {program}");
            }
        }
        Ok(Record {
            sides: Side::read_all(&replay, &outcome)?,
            logs: excerpts(&outcome, workspace)?,
            replay_bytes: replay.metadata()?.len(),
            outcome,
        })
    }

    /// `attempt` gives its result and the reasons of any failures in it. It is repeated after an
    /// error, and after a kill from outside, such as a machine short of memory deals out.
    fn persevere<T>(&self, attempt: impl Fn() -> Result<(T, Vec<String>)>) -> Result<T> {
        let checked = || {
            let (result, failures) = attempt()?;
            if !failures.is_empty() {
                [self.folder.root(), &std::env::temp_dir()].into_iter().try_for_each(check_room)?;
            }
            anyhow::Ok((result, failures.iter().any(|reason| tells_of_a_kill(reason))))
        };
        for _ in 1..ATTEMPTS {
            match checked() {
                Ok((result, false)) => return Ok(result),
                _ => ensure!(!self.is_interrupted(), "interrupted"),
            }
        }
        Ok(checked()?.0)
    }
}

/// Whether an agent or a build failed by a kill, which may have come from outside.
pub fn tells_of_a_kill(reason: &str) -> bool {
    let cause = reason.lines().next().unwrap_or_default();
    ["SIGKILL", "status 137", "kept it was killed"].iter().any(|sign| cause.contains(sign))
}

fn check_room(folder: &Path) -> Result<()> {
    let disk = nix::sys::statvfs::statvfs(folder)?;
    let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
    ensure!(free >= ROOM_BYTES.into(), "the disk of {} is full", folder.display());
    Ok(())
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
