//! One game, from the first process to the result.

use std::net::SocketAddr;

use anyhow::Result;
use ares_protocol::AgentId;
use ares_wid::outcome::{Outcome, Protection};
use ares_wid::{GameSpec, Problem, Setting};
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use crate::hall::Hall;
use crate::process::real_paths;
use crate::wid::{Informant, Wid};
use crate::{Conduct, Config, Machine, SandboxMode, lobby, system};

/// What the user may want to hear before the result.
#[derive(Debug)]
pub enum News {
    Warning(String),
    Listening(SocketAddr),
    /// The next to connect takes this seat, and needs this `ARES_SEED` to play as it would have.
    Vacant {
        id: AgentId,
        seed: u32,
        address: SocketAddr,
    },
    Joined {
        id: AgentId,
        team: String,
    },
    /// An agent that the kernel is starting.
    Waiting {
        id: AgentId,
        team: String,
    },
    /// It has read its briefing, or has failed.
    Ready(AgentId),
    /// The replay's next line, in a game that is watched.
    Line(Vec<u8>),
    /// The last event of a [`crate::LiveGame`] that did not fail.
    Finished(Box<Outcome>),
}

impl News {
    /// The words for a warning, or for what a user needs in order to connect an agent.
    pub fn notice(&self) -> Option<String> {
        match self {
            Self::Warning(warning) => Some(warning.clone()),
            Self::Listening(address) => Some(format!("listening on {address}")),
            Self::Vacant { id, seed, address } => Some(format!(
                "start agent {id} yourself, with: ARES_CONNECT={address} ARES_SEED={seed} PYTHONHASHSEED=0"
            )),
            _ => None,
        }
    }
}

/// Plays one game on this thread. An error that holds a [`Problem`] is the user's input.
pub fn play(spec: &GameSpec, config: &Config, tell: &mut dyn FnMut(News)) -> Result<Outcome> {
    observe(spec, config, tell, &|| false).map(|(outcome, _)| outcome)
}

/// As [`play`], with each agent's conduct. `is_enough` is asked between rounds, and ends the game.
pub fn observe(
    spec: &GameSpec,
    config: &Config,
    tell: &mut dyn FnMut(News),
    is_enough: &dyn Fn() -> bool,
) -> Result<(Outcome, Vec<Conduct>)> {
    check_head_count(spec, config)?;
    let protection = protection(config)?;
    raise_open_file_limit();
    let wid = Wid::open(spec, &config.recording)?;
    let sandbox = &protection.sandbox;
    if config.confinement.sandbox == SandboxMode::Auto
        && config.listen.is_none()
        && !sandbox.is_complete()
    {
        tell(News::Warning(format!("the sandbox is incomplete: {}", sandbox.gaps[0])));
    }

    crate::block_on(async {
        let mut hall =
            Hall::new(Informant::Live(wid), spec.rules.clone(), spec.seed, spec.size().0, config)?;
        lobby::seat_everyone(&mut hall, config, tell).await?;
        play_rounds(&mut hall, config, protection, tell, is_enough).await?;
        hall.seats.iter_mut().for_each(|seat| seat.dismiss(&hall.table));
        let outcome = hall.table.informant.wid()?.finish()?;
        hall.see_off().await?;
        Ok((outcome, hall.seats.iter().map(|seat| seat.conduct()).collect()))
    })
}

async fn play_rounds(
    hall: &mut Hall,
    config: &Config,
    protection: Protection,
    tell: &mut dyn FnMut(News),
    is_enough: &dyn Fn() -> bool,
) -> Result<()> {
    let mut entrants: Vec<_> =
        hall.seats.iter_mut().map(|seat| seat.close_startup(&hall.table)).collect();
    for entrant in &mut entrants {
        entrant.submission = config
            .teams
            .iter()
            .find(|team| team.name == entrant.team)
            .and_then(|team| team.hash.clone());
    }
    let mut step = hall.table.informant.wid()?.start(entrants, protection)?;
    for round in 1.. {
        step.line.into_iter().for_each(|line| tell(News::Line(line)));
        let is_held =
            || config.controls.as_ref().is_some_and(|controls| controls.round_gate() < round);
        // Those who have left are told first, and then the rest can be stopped.
        for (seat, _) in hall.seats.iter_mut().zip(&step.turns).filter(|(_, turn)| turn.is_none()) {
            seat.bury(&hall.table);
        }
        let person = config.person.as_ref().filter(|it| !step.game_over && it.ask(&step.turns));
        let mut answer = None;
        let mut is_thinking = || {
            answer = answer.take().or_else(|| person?.answer());
            person.is_some() && answer.is_none()
        };
        while !step.game_over && (is_thinking() || is_held()) && !hall.is_interrupted() {
            hall.seats.iter_mut().for_each(|seat| seat.pause());
            hall.attend_for_a_tick().await?;
        }
        for (agent, note) in &step.notes {
            hall.seats[agent.index()].note(note);
        }
        if step.game_over || hall.is_interrupted() || is_enough() {
            break;
        }
        for (seat, turn) in hall.seats.iter_mut().zip(step.turns) {
            turn.into_iter().for_each(|turn| seat.open_round(turn, &hall.table));
        }
        if let Some((person, commands)) = person.zip(answer) {
            hall.seats[person.agent.index()].hear_person(commands, &hall.table);
        }
        hall.attend_all().await?;
        if hall.is_interrupted() {
            break;
        }
        let turns = hall.seats.iter_mut().map(|seat| seat.close_round(&hall.table)).collect();
        let dropped = config.controls.as_ref().map(|it| std::mem::take(&mut *it.drops()));
        step = hall.table.informant.wid()?.play(turns, dropped.unwrap_or_default())?;
    }
    Ok(())
}

fn check_head_count(spec: &GameSpec, config: &Config) -> Result<(), Problem> {
    let started = config.teams.len() as u64 * u64::from(spec.rules.game.agents);
    let total = started + config.listen.as_ref().map_or(0, |listen| u64::from(listen.expect));
    let attached = config.listen.iter().flat_map(|listen| &listen.attach);
    let played = config.person.iter().map(|person| (Setting::Play, &person.agent));
    let mut kept = attached.map(|id| (Setting::Attach, id)).chain(played);
    if let Some((setting, id)) = kept.find(|(_, id)| !(1..=started).contains(&id.0.into())) {
        return Err(Problem::new(setting.of(id), format!("the teams' agents are 1 to {started}")));
    }
    let most = ares_wid::limits::AGENTS;
    if total <= most.into() {
        let (rows, cols) = spec.size();
        return ares_wid::limits::check_briefings(total, rows, cols)
            .map_err(|cause| Problem::new("the teams", cause));
    }
    Err(Problem::new(
        "the teams",
        format!("{total} agents are more than the limit of {most} in a game"),
    ))
}

pub(crate) fn protection(config: &Config) -> Result<Protection> {
    let machine = Machine::this_one()?;
    let mut sandbox = machine.sandbox_report(config.confinement.sandbox);
    if machine.other_users
        && config.confinement.sandbox != SandboxMode::Off
        && let Err(error) =
            system::prepare_for_other_users(&real_paths(&config.full_confinement().hidden))
    {
        sandbox.files = false;
        sandbox.gaps.insert(0, format!("{error:#}"));
    }
    let mut meter = machine.meter_report();
    if config.listen.is_some() {
        (sandbox.files, sandbox.network, sandbox.signals) = (false, false, false);
        sandbox.gaps.insert(0, "agents that connect by themselves are not confined".to_owned());
        meter
            .gaps
            .insert(0, "agents that connect by themselves are timed by the wall clock".to_owned());
    }
    config.confinement.sandbox.accept(&sandbox)?;
    Ok(Protection { sandbox, meter })
}

/// Each agent takes some six descriptors, and the usual soft limit is 1,024.
fn raise_open_file_limit() {
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        // macOS refuses more than 10,240.
        let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(10_240).max(soft), hard);
    }
}
