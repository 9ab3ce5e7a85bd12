//! The keeper: one small process per agent. It confines and starts the agent, adopts its orphans,
//! and kills them all once the agent or the kernel has gone, however that happened.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IoSliceMut, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, dup2_stdin, getpid, setpgid};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level::pipe;

use super::messages::{Exit, Started, Written, send};
use super::os::{Forked, Isolation};
use super::tree::descendants;
use super::{raw, rlimits};
use crate::disk::entries;
use crate::system::ProcessSpec;
use crate::written_files::{FileWatch, Survey};

/// The whole life of a keeper process, which must have only this thread.
pub fn keep() -> Result<()> {
    raw::close_inherited()?;
    let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut line = vec![0];
    let (_, mut input) =
        raw::receive_descriptors(control.as_raw_fd(), &mut [IoSliceMut::new(&mut line)])?;
    dup2_stdin(input.pop().context("the kernel has gone")?)?;
    BufReader::new(&control).read_until(b'\n', &mut line)?;
    let spec: ProcessSpec = serde_json::from_slice(&line)?;

    let mut isolation = Isolation::default();
    let mut files_before = Survey::new();
    let forked = Forked::connect(&spec);
    let answer = start(&spec, forked.as_ref(), &mut isolation, &mut files_before);
    let answer = answer.map_err(|error| format!("{error:#}"));
    let agent = answer.as_ref().ok().map(|started| Pid::from_raw(started.agent));
    let descriptors = Vec::from_iter(isolation.descriptors().into_iter().map(AsRawFd::as_raw_fd));
    let announced = send(&control, &answer, &descriptors).is_ok();
    let exit = agent
        .filter(|_| announced)
        .and_then(|agent| watch(&control, agent, forked.as_ref()).ok()?);

    kill_everyone(agent);
    make_removable(&spec.scratch);
    isolation.reclaim_folders(&spec);
    if let Some(exit) = exit {
        let _ = send(&control, &exit, &[]);
        // The kernel may still want the meter's last reading.
        let _ = io::copy(&mut &control, &mut io::sink());
    }
    if let Some(watch) = spec.file_watch.as_ref().filter(|_| agent.is_some()) {
        let _ = send(&control, &Written(watch.collect(&files_before)), &[]);
    }
    drop(isolation);
    if let Some(agent_dir) = &spec.agent_dir {
        let _ = fs::remove_dir_all(agent_dir);
        // If the kernel was killed, the last keeper to leave finds the game's folder empty.
        if has_gone(&control) {
            let _ = agent_dir.parent().map(fs::remove_dir);
        }
    }
    Ok(())
}

/// Whether the kernel has gone. One that is killed closes its sockets a moment before its children
/// get a new parent. One that lives waits for its keepers first.
fn has_gone(control: &UnixStream) -> bool {
    // The kernel passes over an empty line.
    (&*control).write_all(b"\n").is_err()
}

fn start(
    spec: &ProcessSpec,
    forked: Option<&Forked>,
    isolation: &mut Isolation,
    files: &mut Survey,
) -> Result<Started> {
    rlimits::lift();
    fs::create_dir_all(&spec.scratch).context("cannot make its scratch folder")?;
    isolation.build(spec)?;
    if let Some(copy) = &spec.copy {
        copy.make_in(&spec.scratch, copy_privately).context("cannot copy the team's files")?;
    }
    isolation.give_folders(spec).context("cannot give it its folder")?;
    files.extend(spec.file_watch.iter().flat_map(FileWatch::survey));
    let (agent, parent) = match forked {
        Some(forked) => {
            forked.start(spec, isolation).map(|(agent, parent)| (agent, Some(parent)))?
        }
        None => (start_cold(spec, isolation)?, None),
    };
    // Only the agent may hold its streams open, or the kernel would never see them end.
    raw::release_streams()?;
    let [init, parent] = [isolation.init(), parent].map(|pid| pid.map(Pid::as_raw));
    Ok(Started { agent: agent.as_raw(), init, parent })
}

fn start_cold(spec: &ProcessSpec, isolation: &mut Isolation) -> Result<Pid> {
    let (mut errors, mut report_error) = io::pipe()?;
    let (mut gate, gate_open) = io::pipe()?;
    let Some(agent) = raw::fork()? else {
        // It waits until it has been adopted.
        drop(gate_open);
        let _ = gate.read(&mut [0]);
        if let Err(error) = prepare(spec, isolation) {
            let _ = write!(report_error, "{error:#}");
            raw::exit_now(1);
        }
        become_agent(spec);
    };
    isolation.adopt(agent);
    drop((report_error, gate_open));
    let mut error_text = String::new();
    errors.read_to_string(&mut error_text)?;
    if !error_text.is_empty() {
        bail!("cannot confine it: {error_text}");
    }
    Ok(agent)
}

/// Keeps the time, by which Python and `make` know that what was made from a file is current.
fn copy_privately(mut original: File, to: &Path) -> io::Result<()> {
    let found = original.metadata()?;
    let mode = found.permissions().mode() & 0o700 | 0o600;
    let mut copy = File::options().write(true).create_new(true).mode(mode).open(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(found.modified()?)
}

fn prepare(spec: &ProcessSpec, isolation: &Isolation) -> Result<()> {
    setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    std::env::set_current_dir(&spec.working_folder).context("cannot enter its folder")?;
    rlimits::set_for_agent(&spec.resources, spec.is_sandboxed())?;
    isolation.enter(spec)
}

fn become_agent(spec: &ProcessSpec) -> ! {
    let (program, arguments) = spec.command.split_first().expect("a team has a command");
    let error = Command::new(program)
        .args(arguments)
        .env_clear()
        .envs(spec.environment.iter().cloned())
        .exec();
    eprintln!("cannot run {program}: {error}");
    raw::exit_now(127)
}

/// Returns how the agent ended, or `None` if the kernel was first to go.
fn watch(control: &UnixStream, agent: Pid, forked: Option<&Forked>) -> io::Result<Option<Exit>> {
    let (mut child_signals, announce) = UnixStream::pair()?;
    pipe::register(SIGCHLD, announce)?;
    let (told_to_end, announce) = UnixStream::pair()?;
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        pipe::register(signal, announce.try_clone()?)?;
    }
    loop {
        loop {
            match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                Ok(WaitStatus::Exited(pid, status)) if pid == agent => {
                    return Ok(Some(Exit::Status(status)));
                }
                Ok(WaitStatus::Signaled(pid, signal, _)) if pid == agent => {
                    return Ok(Some(Exit::Signal(signal as i32)));
                }
                Ok(WaitStatus::StillAlive) => break,
                Err(Errno::ECHILD) => return Ok(None),
                // A real-time signal, for which nix has no name, killed it.
                Err(Errno::EINVAL) if kill(agent, None).is_err() => {
                    return Ok(Some(Exit::Signal(34)));
                }
                _ => {}
            }
        }
        let watched = [child_signals.as_fd(), control.as_fd(), told_to_end.as_fd()];
        let watched = watched.into_iter().chain(forked.map(Forked::as_fd));
        let mut watched = Vec::from_iter(watched.map(|fd| PollFd::new(fd, PollFlags::POLLIN)));
        if poll(&mut watched, PollTimeout::NONE).is_ok() {
            let has_input = |fd: &PollFd<'_>| fd.any() == Some(true);
            if watched[1..3].iter().any(has_input) {
                return Ok(None);
            } else if watched[3..].iter().any(has_input) {
                return Ok(forked.map(Forked::exit));
            }
            let _ = child_signals.read(&mut [0; 256])?;
        }
    }
}

fn kill_everyone(agent: Option<Pid>) {
    if let Some(agent) = agent {
        let _ = killpg(agent, Signal::SIGKILL);
    }
    loop {
        for &pid in &descendants(getpid())[1..] {
            let _ = kill(pid, Signal::SIGKILL);
        }
        if waitpid(None, None) == Err(Errno::ECHILD) {
            return;
        }
    }
}

/// An agent or a build can make a folder that its owner may not enter or empty.
fn make_removable(scratch: &Path) {
    let mut paths = vec![scratch.to_owned()];
    while let Some(path) = paths.pop() {
        if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let _ = fs::set_permissions(&path, ares_files::system::private_folder());
            paths.extend(entries(&path));
        }
    }
}
