//! Work that outlasts a request, such as a game. A job runs on its own thread and writes a list of
//! messages that only grows, so a page that is loaded again can follow it from the start.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use ares_runner::{Progress, RunOptions};
use axum::extract::{Path as Part, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;
use tokio::sync::watch;

use crate::reply::{Refusal, Reply};
use crate::steering::Steering;
use crate::trouble::Trouble;
use crate::{App, Routes, Shared};

/// Beyond this, the job that was left alone for longest is forgotten.
const MOST_JOBS: usize = 24;
/// A request for messages is answered after this long, even if there are none.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// An answer takes no further message once it is this long, so that the first frame comes early.
const ANSWER_BYTES: usize = 1 << 20;

pub struct Job {
    log: watch::Sender<Log>,
    /// A live game also sets this as it ends.
    interrupted: Arc<AtomicBool>,
    was_stopped: AtomicBool,
    pub steering: Steering,
    scratch: TempDir,
}

#[derive(Default)]
struct Log {
    /// Each is a JSON object with a `type`.
    messages: Vec<String>,
    is_done: bool,
}

impl Job {
    /// Adds the message `{"type": kind, "value": value}`.
    pub fn say(&self, kind: &'static str, value: impl Serialize) {
        self.say_json(kind, &serde_json::to_string(&value).expect("a message is JSON"));
    }

    pub fn say_json(&self, kind: &'static str, value: &str) {
        let message = format!(r#"{{"type":"{kind}","value":{value}}}"#);
        self.log.send_modify(|log| log.messages.push(message));
    }

    /// Its own temporary folder, which lasts until it is forgotten.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    fn stop(&self) {
        self.was_stopped.store(true, Ordering::SeqCst);
        self.interrupted.store(true, Ordering::SeqCst);
    }

    fn tell(&self, progress: Progress) {
        match progress {
            Progress::Note(note) => self.say("note", note),
            Progress::Warning(warning) => self.say("warning", warning),
            Progress::Stage(name, steps) => {
                self.say("stage", json!({"name": name, "steps": steps}))
            }
            Progress::Step => self.say("step", ()),
            _ => {}
        }
    }
}

/// Dropping it stops the job, and waits until its processes have ended.
struct Running {
    id: u64,
    job: Arc<Job>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.job.stop();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

#[derive(Default)]
pub struct Jobs {
    /// The one that was used last comes last.
    all: Mutex<Vec<Running>>,
    last_id: AtomicU64,
}

#[derive(Serialize)]
pub struct Started {
    job: u64,
}

impl Jobs {
    pub fn find(&self, id: u64) -> Reply<Arc<Job>> {
        let mut all = self.all();
        let place = all.iter().position(|running| running.id == id);
        let place =
            place.ok_or_else(|| Refusal::missing("This is no longer kept. Run it again."))?;
        let job = Arc::clone(&all[place].job);
        all[place..].rotate_left(1);
        Ok(job)
    }

    pub fn stop_all(&self) {
        let all = std::mem::take(&mut *self.all());
        all.iter().for_each(|running| running.job.stop());
    }

    fn all(&self) -> MutexGuard<'_, Vec<Running>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl App {
    /// Starts `work`, and may wait for an old job to end. What `work` returns becomes the last
    /// message: a `result`, or a `trouble` that points into the files of `teams`.
    pub fn start<T: Serialize>(
        self: &Arc<Self>,
        teams: Vec<ares_kernel::TeamSpec>,
        work: impl FnOnce(&App, &Job, &RunOptions<'_>) -> Result<T> + Send + 'static,
    ) -> Reply<Started> {
        let job = Arc::new(Job {
            log: watch::Sender::default(),
            interrupted: Arc::default(),
            was_stopped: AtomicBool::new(false),
            steering: Steering::default(),
            scratch: ares_files::disk::temporary_folder()?,
        });
        let (app, own) = (Arc::clone(self), Arc::clone(&job));
        let thread = thread::Builder::new().spawn(move || {
            let (job, _ends) = (&*own, EndsOnDrop(&own));
            let tell = &|progress| job.tell(progress);
            let options = RunOptions { jobs: None, interrupted: job.interrupted.clone(), tell };
            match work(&app, job, &options) {
                Ok(result) => job.say("result", result),
                Err(_) if job.was_stopped.load(Ordering::SeqCst) => {}
                Err(error) => job.say("trouble", Trouble::of_error(&error, &app.folder, &teams)),
            }
        })?;
        let id = self.jobs.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut all = self.jobs.all();
        all.push(Running { id, job, thread: Some(thread) });
        let forgotten = (all.len() > MOST_JOBS).then(|| all.remove(0));
        // Other requests need the list while the old job ends.
        drop(all);
        drop(forgotten);
        Ok(Started { job: id })
    }
}

/// The page stops waiting for a job even if its thread panics.
struct EndsOnDrop<'a>(&'a Job);

impl Drop for EndsOnDrop<'_> {
    fn drop(&mut self) {
        self.0.log.send_modify(|log| log.is_done = true);
    }
}

pub fn routes() -> Routes {
    Routes::new().route("/jobs/{id}", get(follow)).route("/jobs/{id}/stop", post(stop))
}

#[derive(Deserialize)]
struct Since {
    /// How many messages the page has.
    from: usize,
}

async fn follow(
    State(app): Shared,
    Part(id): Part<u64>,
    Query(Since { from }): Query<Since>,
) -> Reply<impl IntoResponse> {
    let mut log = app.jobs.find(id)?.log.subscribe();
    let news = log.wait_for(|log| log.is_done || log.messages.len() > from);
    drop(tokio::time::timeout(LONGEST_WAIT, news).await);
    let log = log.borrow();
    let (new, mut bytes) = (log.messages.get(from..).unwrap_or_default(), 0);
    let fits = |message: &&String| {
        let before = bytes;
        bytes += message.len();
        before < ANSWER_BYTES
    };
    let sent = Vec::from_iter(new.iter().take_while(fits).map(String::as_str));
    let is_done = log.is_done && sent.len() == new.len();
    let answer = format!(r#"{{"messages":[{}],"done":{is_done}}}"#, sent.join(","));
    Ok(([(CONTENT_TYPE, "application/json")], answer))
}

async fn stop(State(app): Shared, Part(id): Part<u64>) -> Reply<axum::Json<()>> {
    app.jobs.find(id)?.stop();
    Ok(axum::Json(()))
}
