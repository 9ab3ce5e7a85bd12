//! A game that runs on its own thread, while a front end shows it and steers it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use ares_protocol::AgentId;
use ares_wid::GameSpec;
use ares_wid::outcome::Outcome;

use crate::{Config, GameEvent, HumanLink, LiveControls, Person};

/// Dropping it ends the game and waits for its thread, so that no agent outlives a front end.
pub struct LiveGame {
    interrupted: Arc<AtomicBool>,
    /// The thread returns the game's warnings and its outcome.
    thread: Option<JoinHandle<(Vec<String>, Result<Outcome>)>>,
}

/// What a front end holds of a live game.
pub struct LiveLink {
    /// If the channel closes before [`GameEvent::Finished`], the game has failed.
    pub events: Receiver<GameEvent>,
    pub controls: Arc<LiveControls>,
    pub human: Option<HumanLink>,
}

impl LiveGame {
    /// Starts the agents, except `played`, which a person plays. No round is played before
    /// [`LiveControls::set_round_gate`] allows it.
    pub fn start(spec: GameSpec, mut config: Config, played: Option<AgentId>) -> (Self, LiveLink) {
        let (sender, events) = mpsc::channel();
        let (person, human) = played.map(Person::new).unzip();
        let link = LiveLink { events, controls: Arc::default(), human };
        config.recording.is_watched = true;
        config.controls = Some(Arc::clone(&link.controls));
        config.person = person;
        let interrupted = Arc::clone(&config.interrupted);
        let thread = thread::spawn(move || {
            let mut warnings = Vec::new();
            // Sending fails only when the front end has gone, and it then stops the game.
            let outcome = crate::play(&spec, &config, &mut |event| {
                if let GameEvent::Warning(warning) = &event {
                    warnings.push(warning.clone());
                }
                let _ = sender.send(event);
            });
            if let Ok(outcome) = &outcome {
                let _ = sender.send(GameEvent::Finished(Box::new(outcome.clone())));
            }
            (warnings, outcome)
        });
        (Self { interrupted, thread: Some(thread) }, link)
    }

    /// Ends the game after its last whole round, if it still runs. `warn` gets each of its
    /// warnings again, since a front end may no longer show them.
    pub fn stop(mut self, warn: impl FnMut(String)) -> Result<Outcome> {
        let joined = self.interrupt_and_join().expect("a game is stopped only once");
        let (warnings, outcome) = joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        warnings.into_iter().for_each(warn);
        outcome
    }

    fn interrupt_and_join(&mut self) -> Option<thread::Result<(Vec<String>, Result<Outcome>)>> {
        self.interrupted.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join)
    }
}

impl Drop for LiveGame {
    fn drop(&mut self) {
        self.interrupt_and_join();
    }
}
