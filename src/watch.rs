//! `ares run --watch`: the game on one thread, the viewer on this one.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, mpsc};

use anyhow::Result;
use ares_kernel::{Config, News, Person};
use ares_protocol::AgentId;
use ares_viewer::player::{Cue, Live, Reins};
use ares_viewer::terminal;
use ares_wid::outcome::Outcome;

use crate::output;

pub fn play(
    spec: &ares_wid::GameSpec,
    mut config: Config,
    holds_start: bool,
    played: Option<AgentId>,
) -> Result<Outcome> {
    config.recording.is_watched = true;
    let leash = Arc::new(AtomicU32::new(0));
    config.leash = Some(Arc::clone(&leash));
    let (cues, received) = mpsc::channel();
    let mut live = Live::new(received, leash, holds_start);
    config.interventions = live.chute();
    if let Some(agent) = played {
        let ((ask, turns), (answers, hear)) = (mpsc::channel(), mpsc::channel());
        config.person = Some(Person::new(agent, ask, hear));
        live.hand(Reins { agent, turns, answers });
    }
    let (config, mut warnings) = (&config, Vec::new());
    let (shown, played) = std::thread::scope(|scope| {
        let warnings = &mut warnings;
        let game = scope.spawn(move || {
            let cue = |cue| drop(cues.send(cue));
            let outcome = ares_kernel::play(spec, config, &mut |news| match news {
                News::Warning(warning) => cue(Cue::Note(warnings.push_mut(warning).clone())),
                News::Listening(address) => cue(Cue::Note(format!("listening on {address}"))),
                News::Vacant { id, seed, address } => {
                    cue(Cue::Note(crate::game_events::invitation(id, seed, address)))
                }
                News::Waiting { id, team } => cue(Cue::Starting { id, team }),
                News::Joined { id, team } => {
                    [Cue::Starting { id, team }, Cue::Ready(id)].into_iter().for_each(cue)
                }
                News::Ready(id) => cue(Cue::Ready(id)),
                News::Line(line) => cue(Cue::Line(line)),
            });
            outcome.inspect(|outcome| cue(Cue::Finished(Box::new(outcome.clone()))))
        });
        // The scope waits for the game, so it must also be told to end if the viewer panics.
        let show = std::panic::AssertUnwindSafe(|| terminal::run(&mut live, &config.interrupted));
        let shown = std::panic::catch_unwind(show);
        config.interrupted.store(true, Ordering::Relaxed);
        (shown, game.join())
    });
    warnings.iter().for_each(output::warn);
    shown.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    played.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
