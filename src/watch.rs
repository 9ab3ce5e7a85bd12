//! `ares run --watch`: the game on one thread, the viewer on this one.

use anyhow::Result;
use ares_kernel::{Config, LiveGame};
use ares_protocol::AgentId;
use ares_viewer::player::Live;
use ares_viewer::terminal;
use ares_wid::GameSpec;
use ares_wid::outcome::Outcome;

use crate::output;

pub fn play(
    spec: GameSpec,
    config: Config,
    holds_start: bool,
    played: Option<AgentId>,
) -> Result<Outcome> {
    let interrupted = config.interrupted.clone();
    let (game, link) = LiveGame::start(spec, config, played);
    let mut screen = Live::new(link, holds_start);
    let shown = terminal::run(&mut screen, &interrupted);
    let outcome = game.stop(output::warn);
    shown?;
    outcome
}
