//! Plays a game as a job, and sends its film piece by piece.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ares_kernel::{Config, GameEvent, LiveGame, LiveLink};
use ares_protocol::AgentId;
use ares_runner::GameRequest;
use ares_viewer::player::RemotePilot;
use ares_wid::GameSpec;
use ares_wid::film::Film;
use ares_wid::limits;
use ares_wid::outcome::Outcome;
use axum::Json;
use axum::extract::{Path, State};
use axum::routing::post;
use serde::Deserialize;

use crate::choices::Choices;
use crate::jobs::{Job, Started};
use crate::replays::{self, send_pieces};
use crate::reply::{Refusal, Reply, blocking};
use crate::steering::Order;
use crate::trouble::Trouble;
use crate::{Routes, Shared};

/// How long an order may wait for the game to notice it.
const TICK: Duration = Duration::from_millis(8);
/// Rounds are sent together for this long, since a quick game plays thousands in a second.
const PIECE_TIME: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
struct Wanted {
    #[serde(flatten)]
    choices: Choices,
    seed: Option<u64>,
    rounds: Option<u32>,
    agents: Option<u32>,
    /// The agent that the user plays.
    played: Option<AgentId>,
    /// The last round that may be played before an order allows more.
    gate: Option<u32>,
}

pub fn routes() -> Routes {
    Routes::new().route("/games", post(start)).route("/games/{id}/orders", post(steer))
}

async fn start(State(app): Shared, Json(wanted): Json<Wanted>) -> Reply<Json<Started>> {
    blocking(move || {
        let Wanted { choices, seed, rounds, agents, played, gate } = wanted;
        if seed.is_some_and(|seed| seed > limits::SEED) {
            return Err(Refusal::invalid(format!("A seed is at most {}.", limits::SEED)));
        }
        let chosen = choices.within(&app.folder)?;
        app.start(chosen.teams.clone(), move |app, job, options| {
            let (rules, confinement) = chosen.terms(app, options)?;
            let request = GameRequest {
                world: chosen.world,
                teams: chosen.teams.iter().cloned().map(Into::into).collect(),
                replay: Some(job.scratch().join(replays::OF_A_GAME)),
                seed,
                rounds,
                agents,
                played,
                ..GameRequest::default()
            };
            let (spec, config) = request.prepare(rules.rules, confinement, options)?;
            let outcome = play(spec, config, played, gate.unwrap_or(u32::MAX), job)?;
            for trouble in Trouble::of_outcome(&outcome, &app.folder, &chosen.teams) {
                job.say("trouble", trouble);
            }
            Ok(outcome)
        })
    })
    .await
}

async fn steer(
    State(app): Shared,
    Path(id): Path<u64>,
    Json(order): Json<Order>,
) -> Reply<Json<()>> {
    app.jobs.find(id)?.steering.give(order);
    Ok(Json(()))
}

fn play(
    spec: GameSpec,
    config: Config,
    played: Option<AgentId>,
    gate: u32,
    job: &Job,
) -> Result<Outcome> {
    let (game, link) = LiveGame::start(spec, config, played);
    link.controls.set_round_gate(gate);
    Relay { job, link, film: None, feed: ares_page::Feed::new(), pilot: None }.run()?;
    // Its warnings were sent as they came.
    game.stop(drop)
}

/// Passes a live game's events to the page, and the page's orders to the game.
struct Relay<'a> {
    job: &'a Job,
    link: LiveLink,
    film: Option<Film>,
    feed: ares_page::Feed,
    pilot: Option<RemotePilot>,
}

impl Relay<'_> {
    fn run(&mut self) -> Result<()> {
        let mut last_sent: Option<Instant> = None;
        loop {
            let event = self.link.events.recv_timeout(TICK);
            let is_over = matches!(event, Err(RecvTimeoutError::Disconnected));
            let has_news = event.is_ok();
            event.map_or(Ok(()), |event| self.take(event))?;
            let has_news = has_news | self.obey();
            let Some(film) = &self.film else {
                if is_over {
                    return Ok(());
                }
                continue;
            };
            let is_due = last_sent.is_none_or(|time| time.elapsed() >= PIECE_TIME);
            if is_over || is_due || self.pilot.is_some() {
                send_pieces(&mut self.feed, film, self.job)?;
                last_sent = Some(Instant::now());
            }
            if is_over {
                return Ok(());
            }
            if let Some(pilot) = &mut self.pilot
                && pilot.tick() | has_news
            {
                let view = pilot.view(film)?;
                self.job.say("pilot", &view);
                self.pilot.take_if(|_| !view.is_alive);
            }
        }
    }

    fn take(&mut self, event: GameEvent) -> Result<()> {
        match (event, &mut self.film) {
            (GameEvent::Line(line), Some(film)) => {
                film.push(&line).map_err(|cause| anyhow!(cause))?
            }
            (GameEvent::Line(header), None) => {
                let film = self.film.insert(Film::begin(&header).map_err(|cause| anyhow!(cause))?);
                self.pilot = self.link.human.take().map(|link| RemotePilot::new(link, film));
            }
            (GameEvent::Finished(outcome), Some(film)) => film.finish(*outcome),
            (GameEvent::Waiting { id, .. }, _) => self.job.say("waiting", id),
            (GameEvent::Ready(id), _) => self.job.say("ready", id),
            (GameEvent::Warning(warning), _) => self.job.say("warning", warning),
            _ => {}
        }
        Ok(())
    }

    /// Says whether the pilot had any input.
    fn obey(&mut self) -> bool {
        let mut had_input = false;
        for order in self.job.steering.take() {
            match (order, &mut self.pilot, &self.film) {
                (Order::Gate(round), ..) => self.link.controls.set_round_gate(round),
                (Order::Pilot(input), Some(pilot), Some(film)) => {
                    pilot.take(input, film);
                    had_input = true;
                }
                (Order::Pilot(_), ..) => {}
            }
        }
        had_input
    }
}
