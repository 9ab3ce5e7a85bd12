//! Waits on all seats at once, and checks their limits at each tick of the clock.

use std::fs;
use std::future::poll_fn;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context, Result};
use ares_files::system::private_folder;
use ares_protocol::Notice;
use tempfile::TempDir;
use tokio::time::{Instant, Sleep, sleep};

use crate::Config;
use crate::context::GameContext;
use crate::seat::Seat;

/// About how far an agent can run past its budget before it is stopped. The excess is debt.
const TICK: Duration = Duration::from_millis(2);
const WID_CHECK: Duration = Duration::from_millis(100);

pub struct Agents {
    pub seats: Vec<Seat>,
    pub context: GameContext,
    tick: Pin<Box<Sleep>>,
    wid_checked: Instant,
    interrupted: Arc<AtomicBool>,
    /// Last, so that it outlives the processes.
    pub dirs: AgentDirs,
}

impl Agents {
    pub fn new(mut context: GameContext, config: &Config) -> Result<Self> {
        context.open_seats = config.listen.as_ref().map_or(0, |listen| listen.expect);
        Ok(Self {
            seats: Vec::new(),
            context,
            tick: Box::pin(sleep(TICK)),
            wid_checked: Instant::now(),
            interrupted: Arc::clone(&config.interrupted),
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

    /// Gives dismissed agents a moment to finish their logs.
    pub async fn wait_for_exits(&mut self) -> Result<()> {
        while !self.is_interrupted() && self.seats.iter().any(Seat::is_leaving) {
            self.poll_seats(true).await?;
            self.seats.iter_mut().try_for_each(|seat| seat.tick(&mut self.context))?;
            self.tick.as_mut().reset(Instant::now() + TICK);
        }
        self.seats.iter_mut().for_each(Seat::disconnect);
        self.seats.iter_mut().try_for_each(|seat| seat.log.close())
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
    fn new() -> Result<Self> {
        let folder = ares_files::disk::temporary_folder()?;
        fs::set_permissions(folder.path(), crate::system::unlistable_folder())?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn create(&self) -> Result<PathBuf> {
        let agent_dir = tempfile::Builder::new()
            .prefix("agent-")
            .rand_bytes(12)
            .permissions(private_folder())
            .tempdir_in(self.path());
        Ok(agent_dir.context("cannot make an agent's folder")?.keep())
    }
}

impl Drop for AgentDirs {
    fn drop(&mut self) {
        let _ = fs::set_permissions(self.path(), private_folder());
    }
}
