//! Waits on all seats at once, and looks in on them at each tick of the clock.

use std::fs::{self, Permissions};
use std::future::poll_fn;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context as _, Result};
use ares_protocol::{Context, Form, Roster};
use ares_wid::rules::Rules;
use tempfile::TempDir;
use tokio::time::{Instant, Sleep, sleep};

use crate::Config;
use crate::briefings::Briefings;
use crate::seat::Seat;
use crate::wid::Informant;

/// About how far an agent can run past its budget before it is stopped. The excess is debt.
const TICK: Duration = Duration::from_millis(2);
const WID_CHECK: Duration = Duration::from_millis(100);

/// What all seats share.
pub struct Table {
    pub informant: Informant,
    pub rules: Rules,
    /// The commands that the rules add.
    pub forms: Vec<Form>,
    pub seed: u64,
    pub rows: i32,
    pub roster: Roster,
    pub briefings: Briefings,
    /// Agents that are still to connect by themselves.
    pub open_seats: u32,
}

impl Table {
    pub fn context(&self) -> Context<'_> {
        Context { rows: self.rows, roster: &self.roster, forms: &self.forms }
    }
}

pub struct Hall {
    pub seats: Vec<Seat>,
    pub table: Table,
    tick: Pin<Box<Sleep>>,
    wid_checked: Instant,
    interrupted: Arc<AtomicBool>,
    /// Last, so that it outlives the processes.
    pub cloakroom: Cloakroom,
}

impl Hall {
    pub fn new(
        informant: Informant,
        rules: Rules,
        seed: u64,
        rows: i32,
        config: &Config,
    ) -> Result<Self> {
        let open_seats = config.listen.as_ref().map_or(0, |listen| listen.expect);
        let (roster, briefings) = Default::default();
        Ok(Self {
            seats: Vec::new(),
            table: Table {
                informant,
                forms: rules.forms(),
                rules,
                seed,
                rows,
                roster,
                briefings,
                open_seats,
            },
            tick: Box::pin(sleep(TICK)),
            wid_checked: Instant::now(),
            interrupted: Arc::clone(&config.interrupted),
            cloakroom: Cloakroom::new()?,
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Until no seat is awaited any more.
    pub async fn attend_all(&mut self) -> Result<()> {
        loop {
            self.attend(false).await?;
            if self.tick.deadline() <= Instant::now() {
                self.inspect().await?;
            }
            if self.is_interrupted() || !self.seats.iter().any(Seat::is_awaited) {
                return Ok(());
            }
        }
    }

    pub async fn attend_for_a_tick(&mut self) -> Result<()> {
        self.attend(true).await?;
        self.inspect().await
    }

    /// Gives dismissed agents a moment to finish their logs.
    pub async fn see_off(&mut self) -> Result<()> {
        while !self.is_interrupted() && self.seats.iter().any(Seat::is_leaving) {
            self.attend(true).await?;
            self.seats.iter_mut().try_for_each(|seat| seat.inspect(&mut self.table))?;
            self.tick.as_mut().reset(Instant::now() + TICK);
        }
        self.seats.iter_mut().for_each(Seat::evict);
        self.seats.iter_mut().try_for_each(Seat::close_log)
    }

    async fn attend(&mut self, until_tick: bool) -> Result<()> {
        poll_fn(|cx| {
            let mut waiting = until_tick;
            for seat in self.seats.iter_mut().filter(|seat| seat.is_awaited()) {
                seat.poll(&mut self.table, cx)?;
                waiting |= seat.is_awaited();
            }
            if waiting { self.tick.as_mut().poll(cx).map(Ok) } else { Poll::Ready(Ok(())) }
        })
        .await
    }

    async fn inspect(&mut self) -> Result<()> {
        // A game of silent agents would otherwise never let the runtime look for input.
        tokio::task::yield_now().await;
        let began = Instant::now();
        self.seats.iter_mut().try_for_each(|seat| seat.inspect(&mut self.table))?;
        self.wid_is_well()?;
        // With hundreds of agents, looking must not crowd out their thinking.
        let now = Instant::now();
        self.tick.as_mut().reset(now + TICK.max(8 * (now - began)).min(10 * TICK));
        Ok(())
    }

    fn wid_is_well(&mut self) -> Result<()> {
        if self.wid_checked.elapsed() < WID_CHECK {
            return Ok(());
        }
        self.wid_checked = Instant::now();
        self.table.informant.check()
    }
}

/// Holds each agent's private folder. It cannot be listed, and the names cannot be guessed.
pub struct Cloakroom(TempDir);

impl Cloakroom {
    fn new() -> Result<Self> {
        let folder = ares_files::disk::temporary_folder()?;
        fs::set_permissions(folder.path(), Permissions::from_mode(0o300))?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn locker(&self) -> Result<PathBuf> {
        let locker = tempfile::Builder::new()
            .prefix("agent-")
            .rand_bytes(12)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(self.path());
        Ok(locker.context("cannot make an agent's folder")?.keep())
    }
}

impl Drop for Cloakroom {
    fn drop(&mut self) {
        let _ = fs::set_permissions(self.path(), Permissions::from_mode(0o700));
    }
}
