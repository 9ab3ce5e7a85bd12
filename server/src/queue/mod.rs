//! Does all that takes long: it prepares ladders, checks and plays submissions, and plays the final.
//!
//! One thread decides what runs next, and each job has a thread of its own.

mod backlog;
mod fair;
mod ladders;
mod steps;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::Scope;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ares_grader::ladder::Entrant;
use ares_runner::{Progress, RunOptions};

use crate::class::{Class, Submission, Team};
use crate::download::HandIn;
use crate::finals::{self, Final, Stage};
use crate::store::{self, Setting, submissions};
use crate::{App, locked, system};
use backlog::Trouble;
pub use backlog::{Activity, Backlog, Need};
use fair::{Step, Turns};
pub use ladders::{Ready, own_worlds};
use steps::{Stepped, Work};

/// With less room than this no game is played, so that what is left goes to uploads.
pub const RESERVED_MIB: u128 = 32;
const TICK: Duration = Duration::from_millis(250);
const COURSE_CHECK: Duration = Duration::from_secs(2);
/// The longest pauses before a step is tried again. A held team mostly needs a person's help.
const AFTER_AN_ERROR: Duration = Duration::from_secs(30);
const AFTER_A_HOLD: Duration = Duration::from_secs(3600);

enum News {
    /// The database has changed.
    Changed,
    Opened(Result<Arc<Ready>>),
    Recomputed(Result<()>),
    Stepped {
        team: i64,
        submission: i64,
        ladder: i64,
        result: Result<Stepped>,
    },
    FinalEnded(Result<()>),
}

pub struct Queue {
    sender: Sender<News>,
    news: Mutex<Receiver<News>>,
    activity: Mutex<Activity>,
    ready: Mutex<Option<Arc<Ready>>>,
}

impl Default for Queue {
    fn default() -> Self {
        let (sender, news) = channel();
        Self { sender, news: news.into(), activity: Mutex::default(), ready: Mutex::default() }
    }
}

impl Queue {
    pub fn wake(&self) {
        let _ = self.sender.send(News::Changed);
    }

    pub fn activity(&self) -> Activity {
        locked(&self.activity).clone()
    }

    /// The last ladder that was made ready.
    pub fn ready(&self) -> Option<Arc<Ready>> {
        locked(&self.ready).clone()
    }

    fn set_ready(&self, ready: Arc<Ready>) {
        *locked(&self.ready) = Some(ready);
        self.retry_now();
        self.wake();
    }

    /// Ends the pause of every step that failed.
    pub fn retry_now(&self) {
        let Activity { troubles, ladder_trouble, .. } = &mut *locked(&self.activity);
        troubles.values_mut().chain(ladder_trouble).for_each(|it| it.retry_at = Instant::now());
    }
}

/// Returns once the server is interrupted, and every job has ended.
pub fn run(app: &App) {
    // Pages must answer at once, however many games are playing.
    system::lower_priority();
    let news = locked(&app.queue.news);
    std::thread::scope(|scope| {
        let mut dispatcher = Dispatcher {
            app,
            scope,
            turns: Turns::default(),
            entrants: HashMap::new(),
            is_opening: false,
            is_playing_the_final: false,
            course_read: Instant::now(),
        };
        let mut last_error = String::new();
        while !app.interrupted.load(Ordering::Relaxed) {
            let error = guarded(|| dispatcher.dispatch()).err().map(|it| format!("{it:#}"));
            if let Some(error) = error.filter(|error| *error != last_error) {
                (app.warn)(&format!("the queue waits: {error}"));
                last_error = error;
            }
            for news in news.recv_timeout(TICK).into_iter().chain(news.try_iter()) {
                // A job that was interrupted has not failed. The next start goes on with it.
                if !app.interrupted.load(Ordering::Relaxed) {
                    dispatcher.hear(news);
                }
            }
        }
    });
}

fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| Err(anyhow!("an error in ARES")))
}

struct Dispatcher<'scope, 'app> {
    app: &'app App,
    scope: &'scope Scope<'scope, 'app>,
    turns: Turns,
    /// By team, the one submission that is unpacked and built, with its id and its ladder's.
    entrants: HashMap<i64, ((i64, i64), Box<Entrant>)>,
    is_opening: bool,
    is_playing_the_final: bool,
    course_read: Instant,
}

impl<'app> Dispatcher<'_, 'app> {
    fn spawn<T>(
        &self,
        jobs: Option<usize>,
        job: impl FnOnce(&RunOptions<'_>) -> Result<T> + Send + 'app,
        news: impl FnOnce(Result<T>) -> News + Send + 'app,
    ) {
        let app = self.app;
        self.scope.spawn(move || {
            let options = RunOptions { jobs, interrupted: app.interrupted.clone(), tell: &|_| () };
            let _ = app.queue.sender.send(news(guarded(|| job(&options))));
        });
    }

    fn dispatch(&mut self) -> Result<()> {
        self.follow_the_course()?;
        let app = self.app;
        let (class, activity) = (app.store.class()?, app.queue.activity());
        let calendar = app.course.get().calendar(&class);
        let backlog = Backlog { class: &class, calendar: &calendar, activity: &activity };
        if class.finals.stage == Stage::Playing && !self.is_playing_the_final {
            self.begin_final(&backlog);
        }
        let ready = app.queue.ready();
        let is_in_force = ready.as_ref().is_some_and(|ready| ready.id == class.ladder.id);
        let may_open = activity.ladder_trouble.as_ref().is_none_or(Trouble::is_due);
        let jobs = app.jobs.filter(|_| app.sbatch.is_none()).unwrap_or_else(ares_runner::cores);
        if !is_in_force && !self.is_opening && may_open {
            self.is_opening = true;
            let class = class.clone();
            let open = move |it: &RunOptions<'_>| Ok(ladders::open(app, &class.ladder, it)?.into());
            self.spawn(Some(jobs), open, News::Opened);
        }
        // Any ladder under the same rules serves for checks.
        let ready = ready.filter(|ready| ready.terms == class.ladder.terms);
        let Some(ready) = ready.filter(|_| app.state.free_mib() >= RESERVED_MIB) else {
            return Ok(());
        };
        let games = if app.sbatch.is_some() { Step::AllGamesOnACluster } else { Step::OneGame };
        let idle = class.active_teams().filter(|team| !self.turns.is_running(team.id));
        let mut waiting = Vec::from_iter(idle.filter_map(|team| match backlog.next_of(team)? {
            (submission, Need::Check) => Some((team, submission, Step::Check)),
            _ if !is_in_force || class.finals.stage == Stage::Playing => None,
            (submission, _) => Some((team, submission, games)),
        }));
        waiting.sort_by_key(|&(team, it, step)| (self.turns.place(team.id, step), it.id));
        for (team, submission, step) in waiting {
            if self.turns.has_room(step, jobs, Instant::now()) {
                self.begin_step(&ready, team, submission, step)?;
            }
        }
        Ok(())
    }

    /// Scores under two sets of rules cannot be compared, so new rules begin a new ladder.
    fn follow_the_course(&mut self) -> Result<()> {
        if self.course_read.elapsed() < COURSE_CHECK {
            return Ok(());
        }
        self.course_read = Instant::now();
        let (is_settled, store) = (self.app.course.read_again(), &self.app.store);
        let terms = &self.app.course.get().terms;
        let is_outdated = |class: &Class| class.ladder.terms != *terms;
        if is_settled && is_outdated(&*store.class()?) {
            store.write(|db| {
                store::ladders::begin_again(db, store.class()?.ladder.id, terms)?;
                store::record(db, "The course's files", "changed, so the ladder began again")
            })?;
            self.app.queue.retry_now();
        }
        Ok(())
    }

    /// Waits for the checks, since a refusal changes which submission counts.
    fn begin_final(&mut self, backlog: &Backlog<'_>) {
        let (app, activity) = (self.app, backlog.activity);
        let mut submissions = backlog.class.active_teams().flat_map(|team| &team.submissions);
        let is_awaited =
            |it: &Submission| !it.is_checked && !activity.troubles.contains_key(&it.id);
        let can_check = activity.ladder_trouble.is_none()
            || app.queue.ready().is_some_and(|it| it.terms == backlog.class.ladder.terms);
        if can_check && submissions.any(is_awaited) {
            return;
        }
        self.is_playing_the_final = true;
        let play = move |options: &RunOptions<'_>| {
            let tell = &|progress| match (progress, &mut locked(&app.queue.activity).final_progress)
            {
                (Progress::Stage(name, steps), shown) => *shown = Some((name, 0, steps)),
                (Progress::Step, Some((_, done, _))) => *done += 1,
                _ => {}
            };
            finals::play(app, &RunOptions { tell, ..options.clone() })
        };
        self.spawn(app.jobs, play, News::FinalEnded);
    }

    fn begin_step(
        &mut self,
        ready: &Arc<Ready>,
        team: &Team,
        submission: &Submission,
        step: Step,
    ) -> Result<()> {
        let (app, ready, hand_in) = (self.app, ready.clone(), HandIn::untimed(team, submission));
        if step != Step::Check && submission.charged.is_none() {
            app.store.write(|db| submissions::charge(db, submission.id))?;
        }
        let (team, submission, ladder) = (team.id, submission.id, ready.id);
        self.turns.begin(team, step, Instant::now());
        let kept = self.entrants.remove(&team);
        let work = move |options: &RunOptions<'_>| {
            let mut entrant = None;
            match kept {
                Some((ids, kept)) if ids == (submission, ladder) => entrant = Some(kept),
                Some((_, other)) => other.finish(),
                None => {}
            }
            let work = Work { app, ready: &ready, hand_in, options };
            if step == Step::Check { work.check() } else { work.play(entrant) }
        };
        let jobs = (step != Step::AllGamesOnACluster).then_some(1);
        self.spawn(jobs, work, move |result| News::Stepped { team, submission, ladder, result });
        Ok(())
    }

    fn hear(&mut self, news: News) {
        let app = self.app;
        match news {
            News::Changed | News::Recomputed(Ok(())) => {}
            News::Recomputed(Err(error)) => {
                (app.warn)(&format!("cannot check the ladder's games: {error:#}"))
            }
            News::Opened(opened) => self.hear_of_ladder(opened),
            News::Stepped { team, submission, ladder, result } => {
                self.turns.end(team, Instant::now());
                if let Some(entrant) = self.hear_of_step(submission, result) {
                    self.entrants.insert(team, ((submission, ladder), entrant));
                }
            }
            News::FinalEnded(result) => {
                self.is_playing_the_final = false;
                locked(&app.queue.activity).final_progress = None;
                if let Err(error) = result {
                    (app.warn)(&format!("the final stopped: {error:#}"));
                    let failed = Final { stage: Stage::Failed, error: Some(format!("{error:#}")) };
                    // If even this cannot be written, the final is simply begun again.
                    if app.store.write(|db| failed.save(db)).is_err() {
                        std::thread::sleep(COURSE_CHECK);
                    }
                }
            }
        }
    }

    fn hear_of_ladder(&mut self, opened: Result<Arc<Ready>>) {
        let app = self.app;
        self.is_opening = false;
        let earlier = locked(&app.queue.activity).ladder_trouble.take();
        match opened {
            Ok(ready) => {
                app.queue.set_ready(ready.clone());
                self.spawn(
                    Some(1),
                    move |it| {
                        ladders::recompute(app, &ready, it)
                            .and_then(|()| ladders::prune(app, ready.id))
                    },
                    News::Recomputed,
                );
            }
            Err(error) => {
                let trouble =
                    self.trouble("the ladder", earlier, format!("{error:#}"), AFTER_AN_ERROR);
                locked(&app.queue.activity).ladder_trouble = Some(trouble);
            }
        }
    }

    fn hear_of_step(&self, submission: i64, result: Result<Stepped>) -> Option<Box<Entrant>> {
        let Activity { games_left, troubles, .. } = &mut *locked(&self.app.queue.activity);
        games_left.remove(&submission);
        let earlier = troubles.remove(&submission);
        let (reason, longest) = match result {
            Ok(Stepped::Done) => return None,
            Ok(Stepped::Paused(entrant)) => {
                games_left.insert(submission, entrant.games_left());
                return Some(entrant);
            }
            Ok(Stepped::Held(reason)) => (reason, AFTER_A_HOLD),
            Err(error) => (format!("{error:#}"), AFTER_AN_ERROR),
        };
        let subject = format!("submission {submission}");
        troubles.insert(submission, self.trouble(&subject, earlier, reason, longest));
        None
    }

    fn trouble(
        &self,
        subject: &str,
        earlier: Option<Trouble>,
        reason: String,
        longest: Duration,
    ) -> Trouble {
        if earlier.is_none() {
            let first_line = reason.lines().next().unwrap_or_default();
            (self.app.warn)(&format!("{subject} will be tried again: {first_line}"));
        }
        Trouble::after(earlier.as_ref(), reason, longest)
    }
}
