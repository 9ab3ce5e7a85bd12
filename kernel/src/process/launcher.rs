//! Turns a team into the specs that start its agents, or its build.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::access::Access;
use super::environment;
use crate::failure::Cause;
use crate::limits::Resources;
use crate::system::{self, Conventions, Grant, OtherUser, Port, ProcessSpec};
use crate::team::{Home, Surroundings};
use crate::team_copy::{Listing, TeamCopy};
use crate::written_files::FileWatch;
use crate::{Confinement, Machine, SandboxMode, Team};

pub struct Launcher<'a> {
    team: &'a Team,
    machine: Machine,
    resources: Resources,
    /// `None` without the sandbox.
    access: Option<Access>,
    other_user: Option<OtherUser>,
    copy: Option<TeamCopy>,
}

pub fn briefing_file(agent_dir: &Path) -> PathBuf {
    agent_dir.join("briefing")
}

/// Gives `spec` the command that runs `line` in its folder and with its variables.
fn starting(line: &str, spec: ProcessSpec) -> ProcessSpec {
    let (folder, variables) = (spec.working_folder.clone(), spec.environment);
    let mut surroundings = Surroundings { conventions: Conventions::HERE, folder, variables };
    let command = surroundings.start(line);
    ProcessSpec { command, environment: surroundings.variables, ..spec }
}

impl<'a> Launcher<'a> {
    pub fn new(team: &'a Team, confinement: &Confinement, resources: Resources) -> Result<Self> {
        let (machine, Confinement { sandbox, allowed, hidden, .. }) =
            (Machine::this_one()?, confinement);
        // A built-in team is this program, which is closed to other users' agents.
        let is_other_user = machine.other_users && team.home != Home::BuiltIn;
        let access = (*sandbox != SandboxMode::Off)
            .then(|| Access::new(team, allowed, hidden, !is_other_user))
            .transpose()?;
        let other_user = access.as_ref().filter(|_| is_other_user).map(|access| OtherUser {
            hidden: access.hidden.iter().cloned().chain(team.places().map(PathBuf::from)).collect(),
            must_close: *sandbox == SandboxMode::Require,
        });
        Ok(Self { team, machine, resources, access, other_user, copy: None })
    }

    /// Gives each of so many agents a private copy of the team's files, if they are sandboxed.
    pub fn with_copies(mut self, agents: u32) -> Self {
        let has_files = matches!(self.team.home, Home::Folder(_) | Home::File(_));
        if let Some(source) = self.team.folder().filter(|_| has_files && self.access.is_some()) {
            let copy = TeamCopy::list(Listing {
                source,
                entries: self.team.entries(),
                is_hidden: &|path| self.is_hidden(path),
                agents,
                may_link: self.other_user.is_none(),
                copies_can_run: system::temp_allows_programs(),
            });
            self.resources = copy.added_to(self.resources);
            self.copy = Some(copy);
        }
        self
    }

    pub fn port(&self) -> Port {
        if !self.team.is_framed() {
            Port::None
        } else if self.machine.namespaces {
            Port::Own
        } else if self.machine.seccomp && self.access.is_some() {
            Port::Inherited
        } else {
            Port::Shared
        }
    }

    /// Unix sockets cost a network namespace, so only Python gets them, whose `multiprocessing` needs them.
    fn gives_sockets(&self) -> bool {
        let is_python = |word: String| word.contains("python");
        self.machine.namespaces
            && self.machine.landlock_sockets
            && self.access.is_some()
            && self.team.programs().chain(self.team.words_to_run()).any(is_python)
    }

    pub fn is_hidden(&self, path: &Path) -> bool {
        self.access.as_ref().is_some_and(|access| access.is_hidden(path))
    }

    /// The error says why the team has no program for this agent.
    pub fn agent_spec(
        &self,
        agent_dir: &Path,
        seed: u32,
        role: Option<&str>,
    ) -> Result<ProcessSpec, Cause> {
        let scratch = agent_dir.join("scratch");
        let (line, mut spec) = (self.team.command(role)?, self.spec(scratch, Some(agent_dir)));
        spec.environment.push(("ARES_SEED".into(), seed.to_string().into()));
        spec.environment.extend(role.map(|role| ("ARES_ROLE".into(), role.into())));
        if let Some(folder) = self.team.folder().filter(|_| self.copy.is_none()) {
            spec.working_folder = folder.to_owned();
        }
        (spec.port, spec.has_own_sockets) = (self.port(), self.gives_sockets());
        if self.team.is_framed() {
            // Its prints go to the log, and would be lost in a buffer when it is killed.
            spec.environment.push(("PYTHONUNBUFFERED".into(), "1".into()));
        }
        spec.talks_on_pipes = !self.team.is_framed();
        Ok(starting(line, spec))
    }

    /// Has the keeper of `spec` look for the files that its agent writes.
    pub fn watch_files(&self, spec: &mut ProcessSpec, keep_in: Option<PathBuf>, sets_aside: bool) {
        let mut folders = vec![spec.scratch.clone()];
        // Without the sandbox an agent works in its team's folder, which lasts unless it is a build.
        if self.copy.is_none() && self.team.is_built() {
            folders.push(spec.working_folder.clone());
        }
        let most_bytes = if spec.is_sandboxed() { self.resources.scratch_bytes } else { u64::MAX };
        spec.file_watch = Some(FileWatch { folders, keep_in, sets_aside, most_bytes });
    }

    /// `build_dir` holds the copy to be built in `folder`, and the tools' caches beside it.
    pub fn build_spec(&self, script: &str, build_dir: &Path, folder: &Path) -> ProcessSpec {
        let spec = self.spec(build_dir.to_owned(), None);
        starting(script, ProcessSpec { working_folder: folder.to_owned(), ..spec })
    }

    /// It has no command yet.
    fn spec(&self, scratch: PathBuf, agent_dir: Option<&Path>) -> ProcessSpec {
        let grants = self.access.as_ref().map(|access| {
            let private = match agent_dir {
                // Another user owns its folder, which no other agent may then enter.
                Some(agent_dir) if self.other_user.is_some() => {
                    vec![Grant::Write(agent_dir.to_owned())]
                }
                Some(agent_dir) => {
                    vec![Grant::Read(agent_dir.to_owned()), Grant::Write(scratch.clone())]
                }
                None => vec![Grant::Write(scratch.clone())],
            };
            access.grants.iter().cloned().chain(private).collect()
        });
        let environment =
            environment::for_agent(self.team, &scratch, grants.is_some(), &self.resources);
        ProcessSpec {
            command: Vec::new(),
            environment,
            working_folder: scratch.clone(),
            scratch,
            copy: self.copy.clone(),
            agent_dir: agent_dir.map(Path::to_owned),
            talks_on_pipes: false,
            port: Port::None,
            grants,
            other_user: self.other_user.clone(),
            has_own_sockets: false,
            file_watch: None,
            warm_start: None,
            resources: self.resources,
            machine: self.machine,
        }
    }
}
