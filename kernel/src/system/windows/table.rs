//! The system's table of all processes and threads.
//!
//! Reading it takes milliseconds, so the agents of a game, which is one thread, share a reading.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::raw;

const SHARED_FOR: Duration = Duration::from_millis(2);

pub struct Table {
    /// When the reading began.
    pub time: Instant,
    processes: Vec<ProcessRow>,
    good_until: Instant,
}

pub struct ProcessRow {
    pub id: u32,
    /// Tells it from an earlier process with the same id.
    pub created: u64,
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub threads: Vec<ThreadRow>,
}

#[derive(Clone, Copy)]
pub struct ThreadRow {
    /// A `KTHREAD_STATE`.
    pub state: u32,
    /// A `KWAIT_REASON`.
    pub wait_reason: u32,
    /// How often it has been given a core.
    pub switches: u32,
}

thread_local! {
    static LATEST: RefCell<Option<Rc<Table>>> = RefCell::default();
    static LAST_WAKING: Cell<Instant> = Cell::new(Instant::now());
}

/// The kernel has talked with an agent or resumed one, so earlier readings are out of date.
pub fn note_waking() {
    LAST_WAKING.set(Instant::now());
    LATEST.take();
}

pub fn last_waking() -> Instant {
    LAST_WAKING.get()
}

impl Table {
    pub fn recent() -> Rc<Self> {
        LATEST.with_borrow_mut(|latest| {
            latest.take_if(|table| table.good_until < Instant::now());
            Rc::clone(latest.get_or_insert_with(|| {
                let (time, processes) = (Instant::now(), raw::process_table());
                Rc::new(Self { time, processes, good_until: Instant::now() + SHARED_FOR })
            }))
        })
    }

    pub fn rows<'a>(&'a self, ids: &'a [u32]) -> impl Iterator<Item = &'a ProcessRow> {
        self.processes.iter().filter(|process| ids.contains(&process.id))
    }

    /// Wine leaves every state at zero.
    pub fn has_thread_states(&self) -> bool {
        self.processes.iter().flat_map(|process| &process.threads).any(|thread| thread.state != 0)
    }
}
