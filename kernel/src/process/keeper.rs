//! The keeper: one small process per agent. It confines and starts the agent, adopts its orphans,
//! and kills them all once the agent or the kernel has gone, however that happened.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, IoSlice, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, getpid, getppid, setpgid};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level::pipe;

use super::inherited;
use super::plan::{Exit, Plan, Started};
use super::tree::descendants;
use crate::system::{self, Enclosure};

pub const CONTROL_FD: RawFd = 3;

/// The whole life of a keeper process, which must have only this thread.
pub fn keep() -> Result<()> {
    let control = UnixStream::from(system::inherit_only(CONTROL_FD)?);
    let kernel = getppid();
    let mut line = Vec::new();
    BufReader::new(&control).read_until(b'\n', &mut line)?;
    let plan: Plan = serde_json::from_slice(&line)?;

    let mut enclosure = Enclosure::default();
    let agent = start(&plan, &mut enclosure);
    let answer = match &agent {
        Ok(agent) => Ok(Started { agent: agent.as_raw(), init: enclosure.init().map(Pid::as_raw) }),
        Err(error) => Err(format!("{error:#}")),
    };
    let agent = agent.ok();
    let announced = send(&control, &answer, &enclosure.descriptors()).is_ok();
    let exit = agent.filter(|_| announced).and_then(|agent| watch(&control, agent).ok()?);

    kill_everyone(agent);
    make_removable(&plan.scratch);
    enclosure.take_back(&plan);
    if let Some(exit) = exit {
        let _ = send(&control, &exit, &[]);
        // The kernel may still want the meter's last reading.
        let _ = io::copy(&mut &control, &mut io::sink());
    }
    drop(enclosure);
    if let Some(locker) = &plan.locker {
        let _ = fs::remove_dir_all(locker);
        // If the kernel was killed, the last keeper to leave finds the game's folder empty.
        if getppid() != kernel {
            let _ = locker.parent().map(fs::remove_dir);
        }
    }
    Ok(())
}

fn start(plan: &Plan, enclosure: &mut Enclosure) -> Result<Pid> {
    inherited::lift();
    fs::create_dir_all(&plan.scratch).context("cannot make its scratch folder")?;
    enclosure.build(plan)?;
    if let Some(copy) = &plan.copy {
        copy.make_in(&plan.scratch).context("cannot copy the team's files")?;
    }
    enclosure.hand_over(plan).context("cannot give it its folder")?;

    let (mut complaints, mut complain) = io::pipe()?;
    let (mut gate, gate_open) = io::pipe()?;
    let Some(agent) = system::fork()? else {
        // It waits until it has been adopted.
        drop(gate_open);
        let _ = gate.read(&mut [0]);
        if let Err(error) = prepare(plan, enclosure) {
            let _ = write!(complain, "{error:#}");
            system::exit_now(1);
        }
        become_agent(plan);
    };
    enclosure.adopt(agent);
    drop((complain, gate_open));
    let mut complaint = String::new();
    complaints.read_to_string(&mut complaint)?;
    if !complaint.is_empty() {
        bail!("cannot confine it: {complaint}");
    }
    // Only the agent may hold its streams open, or the kernel would never see them end.
    release_streams()?;
    Ok(agent)
}

pub(crate) fn release_streams() -> io::Result<()> {
    let null = File::options().read(true).write(true).open("/dev/null")?;
    nix::unistd::dup2_stdin(&null)?;
    nix::unistd::dup2_stdout(&null)?;
    Ok(nix::unistd::dup2_stderr(&null)?)
}

fn prepare(plan: &Plan, enclosure: &Enclosure) -> Result<()> {
    setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    std::env::set_current_dir(&plan.working_folder).context("cannot enter its folder")?;
    inherited::set_for_agent(&plan.resources, plan.is_sandboxed())?;
    enclosure.enter(plan)
}

fn become_agent(plan: &Plan) -> ! {
    let (program, arguments) = plan.command.split_first().expect("a team has a command");
    let error = Command::new(program)
        .args(arguments)
        .env_clear()
        .envs(plan.environment.iter().cloned())
        .exec();
    eprintln!("cannot run {program}: {error}");
    system::exit_now(127)
}

fn send(
    control: &UnixStream,
    message: &impl serde::Serialize,
    descriptors: &[&OwnedFd],
) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let raw: Vec<_> = descriptors.iter().map(|fd| fd.as_raw_fd()).collect();
    let rights = Vec::from_iter((!raw.is_empty()).then_some(ControlMessage::ScmRights(&raw)));
    sendmsg::<()>(control.as_raw_fd(), &[IoSlice::new(&line)], &rights, MsgFlags::empty(), None)?;
    Ok(())
}

/// Returns how the agent ended, or `None` if the kernel was first to go.
fn watch(control: &UnixStream, agent: Pid) -> io::Result<Option<Exit>> {
    let (mut child_news, announce) = UnixStream::pair()?;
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
        let mut watched = [child_news.as_fd(), control.as_fd(), told_to_end.as_fd()]
            .map(|fd| PollFd::new(fd, PollFlags::POLLIN));
        if poll(&mut watched, PollTimeout::NONE).is_ok() {
            if watched[1..].iter().any(|fd| fd.any() == Some(true)) {
                return Ok(None);
            }
            let _ = child_news.read(&mut [0; 256])?;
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
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            paths.extend(
                fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()),
            );
        }
    }
}
