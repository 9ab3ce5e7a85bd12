//! The kernel's handle on the processes of one agent or build, which are those of one job.

use std::fs;
use std::io::Write;
use std::net::SocketAddr;
use std::os::windows::io::OwnedHandle;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::activity::Stillness;
use super::job::{self, Job};
use super::meter::Meter;
use super::pipe::{PipeReader, PipeWriter};
use super::streams::{Duplex, Reader};
use super::table::{self, Table};
use super::{exit, files, raw};
use crate::failure::Cause;
use crate::limits::Resources;
use crate::system::Streams;
use crate::system::{Activity, ProcessSpec, Usage};
use crate::written_files::{FileWatch, Survey};

pub struct ProcessTree {
    job: Job,
    /// The first process. `None` if its program could not be started.
    leader: Option<Child>,
    /// `Some` once the tree is killed.
    killed: Option<Vec<OwnedHandle>>,
    meter: Meter,
    stillness: Stillness,
    scratch: PathBuf,
    agent_dir: Option<PathBuf>,
    /// With the files that were there at the start.
    file_watch: Option<(FileWatch, Survey)>,
}

impl ProcessTree {
    pub fn start(spec: &ProcessSpec) -> Result<(Self, Streams)> {
        fs::create_dir_all(&spec.scratch).context("cannot make its scratch folder")?;
        if let Some(copy) = &spec.copy {
            copy.make_in(&spec.scratch, files::copy_with_time)
                .context("cannot copy the team's files")?;
        }
        let file_watch = spec.file_watch.as_ref().map(|watch| (watch.clone(), watch.survey()));

        let (program, arguments) = spec.command.split_first().expect("a team has a command");
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&spec.working_folder);
        command.env_clear().envs(spec.environment.iter().cloned());
        let (stderr, mut log) = PipeReader::pair()?;
        let mut duplex = None;
        if spec.talks_on_pipes {
            let ((from, stdout), (to, stdin)) = (PipeReader::pair()?, PipeWriter::pair()?);
            duplex = Some(Duplex::of_pipes(from, to));
            command.stdin(stdin).stdout(stdout);
        } else {
            command.stdin(Stdio::null()).stdout(log.try_clone()?);
        }
        command.stderr(log.try_clone()?);

        let job = Job::new(spec.resources).context("cannot make its job object")?;
        let leader = match Job::create_process(&mut command) {
            Ok(mut leader) => {
                job.run(&mut leader).context("cannot put it in its job object")?;
                Some(leader)
            }
            // As on other systems, this is a failure of the team and not of the game.
            Err(error) => {
                writeln!(log, "cannot run {program:.1000}: {error}")?;
                None
            }
        };
        table::note_waking();
        let tree = Self {
            job,
            leader,
            killed: None,
            meter: Meter::default(),
            stillness: Stillness::default(),
            scratch: spec.scratch.clone(),
            agent_dir: spec.agent_dir.clone(),
            file_watch,
        };
        Ok((tree, Streams { duplex, stderr: Reader::new(stderr), port: None }))
    }

    /// All the CPU time that the tree has used so far.
    pub fn cpu(&mut self) -> Duration {
        // Each check of the agent comes through here, so its children end soon after it does.
        self.status();
        self.meter.read(&self.job)
    }

    pub fn activity(&mut self) -> Activity {
        if self.job.is_paused() {
            return Activity::Paused;
        }
        let (members, table, woken) = (self.job.members(), Table::recent(), table::last_waking());
        if !table.has_thread_states() {
            return self.stillness.of_clock(self.meter.read(&self.job), table.time, woken);
        }
        let threads = Vec::from_iter(table.rows(&members).flat_map(|row| &row.threads).copied());
        self.stillness.of_threads(&threads, table.time, woken)
    }

    pub fn usage(&self, most: Resources) -> Usage {
        let members = self.job.members();
        let mut usage = Usage { processes: members.len(), ..Usage::default() };
        for process in Table::recent().rows(&members) {
            usage.threads += process.threads.len() as u64;
            usage.memory_bytes += process.memory_bytes;
        }
        // Listing files is slow here, and only a build has many.
        if self.agent_dir.is_some() {
            usage.scratch_excess = files::scratch_excess(&self.scratch, most);
        }
        usage
    }

    pub fn pause(&mut self) {
        self.job.pause();
    }

    pub fn resume(&mut self) {
        self.job.resume();
        table::note_waking();
    }

    /// How the agent's first process ended, once it has.
    pub fn exit(&mut self) -> Option<Cause> {
        self.status().map(exit::cause)
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.status() == Some(0)
    }

    /// This is not looked up here: it relies on only one agent connecting at a time.
    pub fn owns(&self, _peer: SocketAddr) -> bool {
        true
    }

    /// Kills the whole tree. Dropping the process waits for that.
    pub fn kill(&mut self) {
        self.killed.get_or_insert_with(|| self.job.kill());
    }

    /// Sends Ctrl-Break, on which Java and the SDKs print their stacks. That needs a console.
    pub fn ask_for_stack(&mut self) -> bool {
        let is_running = self.status().is_none() && self.killed.is_none();
        is_running && self.leader.as_ref().is_some_and(|leader| raw::send_ctrl_break(leader.id()))
    }

    pub fn is_in_a_debugger(&self) -> bool {
        self.job.has_a_debugger()
    }

    /// Kills the tree, and returns what the spec's file watch finds.
    pub fn written_files(&mut self) -> Result<Vec<String>> {
        self.kill_and_wait();
        let Some((watch, before)) = &self.file_watch else { return Ok(Vec::new()) };
        watch.collect(before).map_err(|cause| anyhow!(cause))
    }

    /// The other processes end with the first.
    fn status(&mut self) -> Option<i32> {
        let Some(leader) = &mut self.leader else { return Some(exit::NOT_STARTED) };
        let status = leader.try_wait().ok()??.code();
        self.kill();
        status
    }

    fn kill_and_wait(&mut self) {
        self.kill();
        job::wait_for(self.killed.replace(Vec::new()).unwrap_or_default());
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill_and_wait();
        if let Some(agent_dir) = &self.agent_dir {
            let _ = fs::remove_dir_all(agent_dir);
        }
    }
}
