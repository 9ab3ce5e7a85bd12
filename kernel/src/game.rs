//! One game, from the first process to the result.

use anyhow::Result;
use ares_protocol::{Command, Notice};
use ares_wid::outcome::{Outcome, Protection};
use ares_wid::{GameSpec, Problem, Setting};

use crate::agents::Agents;
use crate::context::GameContext;
use crate::process::real_paths;
use crate::startup::Startup;
use crate::wid::{MapSource, Wid};
use crate::{Config, GameEvent, Machine, ProtocolStats, SandboxMode, system};

/// A turn that has lasted this many rounds is likely to be an endless loop.
const LONG_TURN_ROUNDS: u32 = 10;

/// Plays one game on this thread. An error that holds a [`Problem`] is the user's input.
pub fn play(
    spec: &GameSpec,
    config: &Config,
    on_event: &mut dyn FnMut(GameEvent),
) -> Result<Outcome> {
    observe(spec, config, on_event, &|| false).map(|(outcome, _)| outcome)
}

/// As [`play`], with each agent's stats. `should_stop` is asked between rounds, and ends the game.
pub fn observe(
    spec: &GameSpec,
    config: &Config,
    on_event: &mut dyn FnMut(GameEvent),
    should_stop: &dyn Fn() -> bool,
) -> Result<(Outcome, Vec<ProtocolStats>)> {
    check_head_count(spec, config)?;
    let protection = protection(config)?;
    system::raise_open_file_limit();
    let wid = Wid::open(spec, &config.recording)?;
    let sandbox = &protection.sandbox;
    if config.confinement.sandbox == SandboxMode::Auto
        && config.listen.is_none()
        && !sandbox.is_complete()
    {
        let start = if Machine::may_have_a_sandbox() { "the sandbox is incomplete: " } else { "" };
        on_event(GameEvent::Warning(format!("{start}{}", sandbox.gaps[0])));
    }

    crate::block_on(async {
        let context =
            GameContext::new(MapSource::Live(wid), spec.rules.clone(), spec.seed, spec.size().0);
        let mut agents = Agents::new(context, config, on_event)?;
        Startup::new(&mut agents, config).start_all().await?;
        play_rounds(&mut agents, config, protection, should_stop).await?;
        agents.dismiss_all();
        let remarks = agents.wait_for_exits().await;
        // A log that cannot be written must not cost the replay its result.
        let known = remarks.as_ref().cloned().unwrap_or_default();
        let outcome = agents.context.map_source.wid()?.finish(known)?;
        remarks?;
        Ok((outcome, agents.seats.iter().map(|seat| seat.stats()).collect()))
    })
}

async fn play_rounds(
    agents: &mut Agents<'_>,
    config: &Config,
    protection: Protection,
    should_stop: &dyn Fn() -> bool,
) -> Result<()> {
    let mut entrants: Vec<_> =
        agents.seats.iter_mut().map(|seat| seat.close_startup(&agents.context)).collect();
    for entrant in &mut entrants {
        let team = config.teams.iter().find(|team| team.name == entrant.team);
        entrant.submission = team.and_then(|team| team.hash.clone());
    }
    let mut step = agents.context.map_source.wid()?.start(entrants, protection)?;
    for round in 1.. {
        if let Some(line) = step.line {
            (agents.on_event)(GameEvent::Line(line));
        }
        for (agent, dropped) in step.notes {
            agents.seats[agent.index()].note_dropped(dropped);
        }
        warn_of_endless_loop(agents, round);
        agents.report();
        let is_held =
            || config.controls.as_ref().is_some_and(|controls| controls.round_gate() < round);
        // Dead agents are told first, since a paused agent could not read the notice.
        for (seat, _) in agents.seats.iter_mut().zip(&step.turns).filter(|(_, turn)| turn.is_none())
        {
            seat.dismiss(Notice::Death, &agents.context);
        }
        let person = config.person.as_ref().filter(|it| !step.game_over && it.ask(&step.turns));
        let mut answer = None;
        let mut is_thinking = || {
            answer = answer.take().or_else(|| person?.answer());
            person.is_some() && answer.is_none()
        };
        while !step.game_over && (is_thinking() || is_held()) && !agents.is_interrupted() {
            agents.seats.iter_mut().for_each(|seat| seat.pause());
            agents.wait_one_tick().await?;
        }
        if step.game_over || agents.is_interrupted() || should_stop() {
            break;
        }
        for (seat, turn) in agents.seats.iter_mut().zip(step.turns) {
            if let Some(turn) = turn {
                seat.open_round(turn, &agents.context);
            }
        }
        if let Some((person, mut commands)) = person.zip(answer) {
            commands.push(Command::EndTurn);
            agents.seats[person.agent.index()].take_commands(commands, &agents.context);
        }
        agents.wait_for_all().await?;
        if agents.is_interrupted() {
            break;
        }
        if config.recording.file.is_some() || config.recording.is_watched {
            // This lets the runtime see who has printed, so that no line is recorded a round late.
            tokio::task::yield_now().await;
        }
        let turns = agents.seats.iter_mut().map(|seat| seat.close_round(&agents.context)).collect();
        let dropped = config.controls.as_ref().map(|it| std::mem::take(&mut *it.drops()));
        step = agents.context.map_source.wid()?.play(turns, dropped.unwrap_or_default())?;
    }
    Ok(())
}

fn warn_of_endless_loop(agents: &mut Agents<'_>, round: u32) {
    let Some(began) = round.checked_sub(LONG_TURN_ROUNDS) else { return };
    if let Some(seat) = agents.seats.iter().find(|seat| seat.stuck_since() == Some(began)) {
        agents.context.warn_once(&format!(
            "agent {} has spent {LONG_TURN_ROUNDS} rounds in its turn of round {began}, perhaps in an \
             endless loop; to see where, stop the game (in a terminal, with Ctrl-C)",
            seat.id()
        ));
    }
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
    if total > most.into() {
        let cause = format!("{total} agents are more than the limit of {most} in a game");
        return Err(Problem::new("the teams", cause));
    }
    let (rows, cols) = spec.size();
    ares_wid::limits::check_briefings(total, rows, cols)
        .map_err(|cause| Problem::new("the teams", cause))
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
        let gap = "agents that connect by themselves are timed by the wall clock";
        meter.gaps.insert(0, gap.to_owned());
    }
    config.confinement.sandbox.accept(&sandbox)?;
    Ok(Protection { sandbox, meter })
}
