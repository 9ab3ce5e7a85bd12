//! Builds teams and plays single games. A fault of ours or the machine's never counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use ares_kernel::{Blame, Config, Failure, FailureKind, Machine, Team, memory_kills};
use ares_protocol::AgentId;
use ares_wid::link::Setup;
use ares_wid::outcome::{Ending, Outcome};

use crate::builds::Build;
use crate::folder::Folder;
use crate::hold::Hold;
use crate::plan::{Entry, Plan, Slot, Start};
use crate::record::{Record, Side};
use crate::retry::{Trouble, until_settled};

/// With less free space than this, a failure may well be the disk's.
const ROOM_BYTES: u64 = 16 << 20;
const LOG_HEAD_BYTES: usize = 2 << 10;
const LOG_TAIL_BYTES: usize = 6 << 10;

/// Why a team has no build to play with.
#[derive(Clone)]
pub enum Unbuilt {
    /// By its own fault.
    Failed(String),
    Held(Hold),
}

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

    /// Builds an entry, unless that was done before.
    pub fn build(&self, entry: &Entry) -> Result<Option<Unbuilt>> {
        let build = Build::of(self.folder, self.plan, entry);
        if build.is_intact() {
            return Ok(None);
        }
        let (team, machine) = (self.team(entry)?, Machine::this_one()?);
        let attempt = || {
            build.clear()?;
            let built = team.build_in(
                build.path(),
                self.plan.sandbox,
                &self.plan.allowed,
                &self.hidden(),
                self.interrupted,
            );
            let Err(error) = built else { return Ok((None, Vec::new())) };
            let failure: Failure = error.downcast()?;
            self.check_room()?;
            let blame = match failure.blame(&team, machine) {
                Blame::Team | Blame::TeamIfRepeated if build.has_succeeded_before() => {
                    Blame::Setup(
                        "the same files built before, so find what has changed on this machine"
                            .into(),
                    )
                }
                blame => blame,
            };
            Ok((
                Some(failure.for_its_author()),
                vec![Trouble { side: 0, blame, failure: Some(failure) }],
            ))
        };
        let (reason, holds) = until_settled(|| self.is_interrupted(), attempt)?;
        match (holds.into_values().next(), reason) {
            (Some(hold), _) => Ok(Some(Unbuilt::Held(hold))),
            (None, Some(reason)) => {
                build.keep_failure(&reason).map(|()| Some(Unbuilt::Failed(reason)))
            }
            (None, None) => build.keep_success().map(|()| None),
        }
    }

    pub fn play(&self, slot: &Slot) -> Result<()> {
        let attempt = || {
            let (workspace, kills) = (self.folder.workspace()?, memory_kills());
            let record = self.play_once(slot, workspace.path())?;
            let troubles = self.troubles(slot, &record, memory_kills() > kills)?;
            Ok(((record, workspace), troubles))
        };
        let ((mut record, workspace), holds) = until_settled(|| self.is_interrupted(), attempt)?;
        record.holds = holds;
        record.holds.retain(|&side, _| {
            !self.plan.counts_failures_of(&self.plan.entries[slot.entries[side]])
        });
        record.store(self.folder, self.plan, slot, &workspace.path().join("replay"))
    }

    /// A kill for lack of memory may have hit a child of an agent, of which nothing else tells.
    fn troubles(&self, slot: &Slot, record: &Record, lacked_memory: bool) -> Result<Vec<Trouble>> {
        let (mut troubles, machine) = (Vec::new(), Machine::this_one()?);
        for (side, (&entry, played)) in slot.entries.iter().zip(&record.outcome.teams).enumerate() {
            let entry = &self.plan.entries[entry];
            if lacked_memory && played.agents.iter().any(|agent| agent.stalls > 0) {
                troubles.push(Trouble { side, blame: Blame::Machine, failure: None });
            }
            for failure in played.agents.iter().filter_map(|agent| record.failures.get(&agent.id)) {
                let team = self.team(entry)?;
                if let Some(program) = team.missing_to_run() {
                    bail!("this machine lacks {program}");
                }
                self.check_room()?;
                let blame = match failure.blame(&team, machine) {
                    Blame::Setup(_) if self.plan.counts_failures_of(entry) => Blame::Team,
                    _ if lacked_memory && failure.kind == FailureKind::Exited => Blame::Machine,
                    blame => blame,
                };
                troubles.push(Trouble { side, blame, failure: Some(failure.clone()) });
            }
        }
        Ok(troubles)
    }

    fn check_room(&self) -> Result<()> {
        [self.folder.root(), &std::env::temp_dir()].into_iter().try_for_each(check_room)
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
        let (outcome, conduct) = ares_kernel::observe(&config, &mut |_| (), &|| false)?;
        ensure!(outcome.ending != Ending::Interrupted, "interrupted");
        let failures = conduct.into_iter().enumerate();
        Ok(Record {
            sides: Side::read_all(&replay, &outcome)?,
            logs: excerpts(&outcome, workspace)?,
            failures: failures
                .filter_map(|(index, it)| Some((AgentId::from_index(index), it.failure?)))
                .collect(),
            holds: BTreeMap::new(),
            replay_bytes: replay.metadata()?.len(),
            outcome,
        })
    }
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
