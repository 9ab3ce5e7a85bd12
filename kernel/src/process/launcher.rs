//! Turns a team into the plans by which keepers start its agents, or its build.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::access::Access;
use super::{Grant, Plan, Port, environment};
use crate::limits::Resources;
use crate::team::Home;
use crate::{Machine, SandboxMode, Team};

pub struct Launcher<'a> {
    team: &'a Team,
    machine: Machine,
    resources: Resources,
    /// `None` without the sandbox.
    access: Option<Access>,
}

pub fn briefing_file(locker: &Path) -> PathBuf {
    locker.join("briefing")
}

impl<'a> Launcher<'a> {
    pub fn new(
        team: &'a Team,
        sandbox: SandboxMode,
        resources: Resources,
        allowed: &[PathBuf],
        hidden: &[PathBuf],
    ) -> Result<Self> {
        let access = (sandbox != SandboxMode::Off)
            .then(|| Access::new(team, allowed, hidden))
            .transpose()?;
        Ok(Self { team, machine: Machine::this_one()?, resources, access })
    }

    pub fn shares_port(&self) -> bool {
        self.team.is_framed() && !self.machine.namespaces
    }

    /// The team's own files, less the hidden ones.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let mut files = self.team.entries();
        files.retain(|file| !self.is_hidden(file));
        files
    }

    pub fn is_hidden(&self, path: &Path) -> bool {
        self.access.as_ref().is_some_and(|access| access.is_hidden(path))
    }

    /// The error says why the team has no program for this agent.
    pub fn agent_plan(&self, locker: &Path, seed: u32, role: Option<&str>) -> Result<Plan, String> {
        let scratch = locker.join("scratch");
        let mut plan = self.plan(self.team.command(role)?.to_vec(), scratch, Some(locker));
        plan.environment.push(("ARES_SEED".into(), seed.to_string().into()));
        plan.environment.extend(role.map(|role| ("ARES_ROLE".into(), role.into())));
        match &self.team.home {
            Home::Folder(_) | Home::File(_) if self.access.is_some() => {
                plan.links = self.own_files()
            }
            _ => {
                plan.working_folder = self.team.folder().map_or(plan.working_folder, Path::to_owned)
            }
        }
        if self.team.is_framed() {
            plan.port = if self.shares_port() { Port::Shared } else { Port::Own };
            // Its prints go to the log, and would be lost in a buffer when it is killed.
            plan.environment.push(("PYTHONUNBUFFERED".into(), "1".into()));
        }
        plan.talks_on_pipes = !self.team.is_framed();
        Ok(plan)
    }

    /// `workshop` holds the copy to be built in `folder`, and the tools' caches beside it.
    pub fn build_plan(&self, script: &str, workshop: &Path, folder: &Path) -> Plan {
        let plan = self.plan(crate::team::shell(script), workshop.to_owned(), None);
        Plan { working_folder: folder.to_owned(), ..plan }
    }

    fn plan(&self, command: Vec<String>, scratch: PathBuf, locker: Option<&Path>) -> Plan {
        let grants = self.access.as_ref().map(|access| {
            let private = locker
                .map(|locker| Grant::Read(locker.to_owned()))
                .into_iter()
                .chain([Grant::Write(scratch.clone())]);
            access.grants.iter().cloned().chain(private).collect()
        });
        let environment =
            environment::for_agent(self.team, &scratch, grants.is_some(), &self.resources);
        Plan {
            command,
            environment,
            working_folder: scratch.clone(),
            scratch,
            links: Vec::new(),
            locker: locker.map(Path::to_owned),
            talks_on_pipes: false,
            port: Port::None,
            grants,
            resources: self.resources,
            machine: self.machine,
        }
    }
}
