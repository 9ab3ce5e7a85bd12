//! Waits on all seats at once, and checks their limits at each tick of the clock.

use std::future::poll_fn;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context, Result};
use ares_files::system::{make_folder_private, private_folders};
use ares_protocol::Notice;
use ares_wid::remarks::Remarks;
use tempfile::TempDir;
use tokio::time::{Instant, Sleep, sleep};

use crate::context::GameContext;
use crate::seat::Seat;
use crate::warm::ForkServer;
use crate::{Config, GameEvent};

/// About how far an agent can run past its budget before it is stopped. The excess is debt.
const TICK: Duration = Duration::from_millis(2);
const WID_CHECK: Duration = Duration::from_millis(100);

pub struct Agents<'a> {
    pub seats: Vec<Seat>,
    pub context: GameContext,
    tick: Pin<Box<Sleep>>,
    wid_checked: Instant,
    interrupted: Arc<AtomicBool>,
    follows_logs: bool,
    pub on_event: &'a mut dyn FnMut(GameEvent),
    /// After the seats, so that they outlive their forks.
    pub fork_servers: Vec<Arc<ForkServer>>,
    /// Last, so that it outlives the processes.
    pub dirs: AgentDirs,
}

impl<'a> Agents<'a> {
    pub fn new(
        mut context: GameContext,
        config: &Config,
        on_event: &'a mut dyn FnMut(GameEvent),
    ) -> Result<Self> {
        context.open_seats = config.listen.as_ref().map_or(0, |listen| listen.expect);
        context.keeps_files = matches!(config.written_files, crate::WrittenFiles::KeptIn(_));
        Ok(Self {
            seats: Vec::new(),
            context,
            tick: Box::pin(sleep(TICK)),
            wid_checked: Instant::now(),
            interrupted: Arc::clone(&config.interrupted),
            follows_logs: config.follows_logs,
            on_event,
            fork_servers: Vec::new(),
            dirs: AgentDirs::new()?,
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Until no seat is awaited any more.
    pub async fn wait_for_all(&mut self) -> Result<()> {
        loop {
            self.poll_seats(false).await?;
            if self.tick.deadline() <= Instant::now() {
                self.on_tick().await?;
            }
            if self.is_interrupted() || !self.seats.iter().any(Seat::is_awaited) {
                return Ok(());
            }
        }
    }

    pub async fn wait_one_tick(&mut self) -> Result<()> {
        self.poll_seats(true).await?;
        self.on_tick().await
    }

    /// Tells all who are left that the game is over.
    pub fn dismiss_all(&mut self) {
        for seat in &mut self.seats {
            seat.dismiss(Notice::Disconnect, &self.context);
        }
    }

    /// Gives dismissed agents a moment to finish their logs, and returns the remarks on each.
    pub async fn wait_for_exits(&mut self) -> Result<Vec<Remarks>> {
        // Whoever interrupts an endless loop wants to know where it was.
        let is_awaited = |seat: &Seat, is_interrupted: bool| {
            seat.is_printing_stack() || seat.is_leaving() && !is_interrupted
        };
        while self.seats.iter().any(|seat| is_awaited(seat, self.is_interrupted())) {
            self.poll_seats(true).await?;
            self.seats.iter_mut().try_for_each(|seat| seat.tick(&mut self.context))?;
            self.report();
            self.tick.as_mut().reset(Instant::now() + TICK);
        }
        self.seats.iter_mut().for_each(Seat::disconnect);
        let remarks = self.seats.iter_mut().map(Seat::remarks).collect();
        self.report();
        remarks
    }

    /// Passes on the new lines of the logs, and any warning.
    pub fn report(&mut self) {
        if self.follows_logs {
            let lines = self.seats.iter_mut().flat_map(|seat| seat.log.take_lines());
            let mut lines = Vec::from_iter(lines);
            lines.sort_by_key(|line| line.round);
            lines.into_iter().for_each(|line| (self.on_event)(GameEvent::Logged(line)));
        }
        if let Some(warning) = self.context.warning.take() {
            (self.on_event)(GameEvent::Warning(warning));
        }
    }

    async fn poll_seats(&mut self, until_tick: bool) -> Result<()> {
        poll_fn(|cx| {
            let mut waiting = until_tick;
            for seat in self.seats.iter_mut().filter(|seat| seat.is_awaited()) {
                seat.poll(&mut self.context, cx)?;
                waiting |= seat.is_awaited();
            }
            if waiting { self.tick.as_mut().poll(cx).map(Ok) } else { Poll::Ready(Ok(())) }
        })
        .await
    }

    async fn on_tick(&mut self) -> Result<()> {
        // A game of silent agents would otherwise never let the runtime look for input.
        tokio::task::yield_now().await;
        let began = Instant::now();
        self.seats.iter_mut().try_for_each(|seat| seat.tick(&mut self.context))?;
        self.check_wid()?;
        self.report();
        // With hundreds of agents, the checks must not take the CPU from them.
        let now = Instant::now();
        self.tick.as_mut().reset(now + TICK.max(8 * (now - began)).min(10 * TICK));
        Ok(())
    }

    fn check_wid(&mut self) -> Result<()> {
        if self.wid_checked.elapsed() < WID_CHECK {
            return Ok(());
        }
        self.wid_checked = Instant::now();
        self.context.map_source.check()
    }
}

/// Holds each agent's private folder. It cannot be listed, and the names cannot be guessed.
pub struct AgentDirs(TempDir);

impl AgentDirs {
    pub fn new() -> Result<Self> {
        let folder = ares_files::disk::temporary_folder()?;
        crate::system::make_unlistable(folder.path())?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn create(&self) -> Result<PathBuf> {
        let agent_dir = private_folders().prefix("agent-").rand_bytes(12).tempdir_in(self.path());
        Ok(agent_dir.context("cannot make an agent's folder")?.keep())
    }
}

impl Drop for AgentDirs {
    fn drop(&mut self) {
        let _ = make_folder_private(self.path());
    }
}
