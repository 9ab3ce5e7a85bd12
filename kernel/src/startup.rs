//! Before the first round: starts the teams' agents and admits those that connect by themselves.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ares_files::disk;
use ares_protocol::{AgentId, FRAMED_PORT, Welcome};
use ares_wid::replay::AgentLog;
use ares_wid::{Problem, Setting};

use crate::agents::Agents;
use crate::limits::Resources;
use crate::process::{Launcher, Log, Process};
use crate::seat::{Identity, PendingConnection, Seat};
use crate::system::{self, Port};
use crate::{Config, GameEvent, Listen, Team};

/// Connections that have not said `CONNECT`. Past this many, the oldest is dropped.
const MOST_PENDING: usize = 2048;
const PORT_TIMEOUT: Duration = Duration::from_secs(600);

pub async fn start_all(
    agents: &mut Agents,
    config: &Config,
    on_event: &mut dyn FnMut(GameEvent),
) -> Result<()> {
    let listener = config.listen.as_ref().map(listen_on).transpose()?;
    // Everyone joins before anyone starts, so that each briefing names the whole team.
    let mut joined = Vec::new();
    for team in &config.teams {
        let members =
            (0..agents.context.rules.game.agents).map(|_| join(agents, config, &team.name));
        for &id in joined.push_mut(members.collect::<Result<Vec<_>>>()?).iter() {
            on_event(GameEvent::Waiting { id, team: team.name.clone() });
        }
    }
    let played = config.person.as_ref().map(|person| person.agent);
    if let Some(id) = played {
        agents.seats[id.index()].admit_person();
    }
    for (team, ids) in config.teams.iter().zip(joined) {
        let started: Vec<_> = ids
            .into_iter()
            .filter(|id| !attached(config).contains(id) && played != Some(*id))
            .map(AgentId::index)
            .collect();
        start_team(agents, config, team, &started, on_event).await?;
    }
    if let Some((listener, listen)) = listener.zip(config.listen.as_ref()) {
        accept_remote_agents(agents, config, &listener, listen, on_event).await?;
    }
    let mut starting: Vec<_> = (0..agents.seats.len()).map(AgentId::from_index).collect();
    while config.recording.is_watched && !starting.is_empty() && !agents.is_interrupted() {
        agents.wait_one_tick().await?;
        starting
            .extract_if(.., |id| agents.seats[id.index()].is_ready())
            .for_each(|id| on_event(GameEvent::Ready(id)));
    }
    agents.wait_for_all().await?;
    agents.context.briefings = Default::default();
    Ok(())
}

/// Seats the one agent of a rerun.
pub async fn start_one(
    agents: &mut Agents,
    config: &Config,
    log: &AgentLog,
    on_event: &mut dyn FnMut(GameEvent),
) -> Result<()> {
    add_seat(agents, config, log.welcome, log.seed, "rerun")?;
    match (config.teams.first(), &config.listen) {
        (Some(team), _) => start_team(agents, config, team, &[0], on_event).await?,
        (None, Some(listen)) => {
            accept_remote_agents(agents, config, &listen_on(listen)?, listen, on_event).await?
        }
        (None, None) => bail!("a rerun needs a team or an address"),
    }
    agents.wait_for_all().await
}

fn attached(config: &Config) -> &[AgentId] {
    config.listen.as_ref().map_or(&[], |listen| &listen.attach)
}

fn join(agents: &mut Agents, config: &Config, team: &str) -> Result<AgentId> {
    let welcome = agents.context.map_source.wid()?.join(team)?;
    agents.context.roster.join(team);
    add_seat(agents, config, welcome, ares_wid::agent_seed(agents.context.seed, welcome.id), team)?;
    Ok(welcome.id)
}

fn add_seat(
    agents: &mut Agents,
    config: &Config,
    welcome: Welcome,
    seed: u32,
    team: &str,
) -> Result<()> {
    let file = config.logs.as_ref().zip(log_path(config, welcome.id)).map(|(folder, path)| {
        let made = fs::create_dir_all(folder).and_then(|()| File::create(&path));
        made.map_err(|error| disk::unwritable(&path, error)).map(|file| (file, path))
    });
    let (dir, framed_dialect) = (agents.dirs.create()?, agents.context.rules.protocol.framed);
    let agent = Identity { welcome, team: team.to_owned(), seed, dir, framed_dialect };
    agents.seats.push(Seat::new(agent, Log::new(file.transpose()?)));
    Ok(())
}

fn log_path(config: &Config, agent: AgentId) -> Option<PathBuf> {
    config.logs.as_ref().map(|folder| folder.join(format!("{agent}.log")))
}

async fn start_team(
    agents: &mut Agents,
    config: &Config,
    team: &Team,
    seats: &[usize],
    on_event: &mut dyn FnMut(GameEvent),
) -> Result<()> {
    let logs = agents.seats.iter().filter_map(|seat| log_path(config, seat.id()));
    let confinement = config.full_confinement().hiding([agents.dirs.path()]).hiding(logs);
    let resources = Resources::for_agent(&agents.context.rules, system::cores());
    let launcher =
        Launcher::new(team, &confinement, resources)?.with_copies(agents.context.rules.game.agents);
    let shares_port = launcher.port() == Port::Shared;
    let roles = agents.context.rules.roles();

    for &index in seats {
        let shared_port = if shares_port { wait_for_port(agents, on_event).await? } else { None };
        if agents.is_interrupted() {
            break;
        }
        let seat = &mut agents.seats[index];
        let id = seat.id();
        let number = agents.context.roster.member(id).map_or(1, |member| member.number);
        let role = roles.iter().cycle().nth(number as usize - 1).copied();
        // Like any program that does not start, this costs the team and not the game.
        let spec = match launcher.agent_spec(&seat.agent.dir, seat.agent.seed, role) {
            Ok(spec) => spec,
            Err(cause) => {
                seat.fail(cause);
                continue;
            }
        };
        if let Some(dialect) = team.dialect.filter(|dialect| dialect.is_framed()) {
            seat.agent.framed_dialect = dialect;
        }
        let started = Process::start(&spec).with_context(|| format!("cannot start agent {id}"))?;
        seat.admit_process(started, shared_port, &agents.context.rules)?;
        while shares_port && agents.seats[index].holds_port() && !agents.is_interrupted() {
            agents.wait_one_tick().await?;
        }
    }
    Ok(())
}

/// Without namespaces or the sandbox, there is one port 6001 for the whole machine. Holding it for one agent at
/// a time both tells which connection is whose and lets several games take turns.
async fn wait_for_port(
    agents: &mut Agents,
    on_event: &mut dyn FnMut(GameEvent),
) -> Result<Option<TcpListener>> {
    let began = Instant::now();
    let mut told = false;
    while !agents.is_interrupted() {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, FRAMED_PORT)) {
            Ok(port) => return Ok(Some(port)),
            Err(error)
                if error.kind() == ErrorKind::AddrInUse && began.elapsed() < PORT_TIMEOUT => {}
            Err(error) => {
                bail!("cannot listen on port {FRAMED_PORT}, which framed agents need: {error}")
            }
        }
        if began.elapsed() > Duration::from_secs(5) && !std::mem::replace(&mut told, true) {
            on_event(GameEvent::Warning(format!(
                "waiting for another program to free port {FRAMED_PORT}"
            )));
        }
        agents.wait_one_tick().await?;
    }
    Ok(None)
}

/// A bare port means the loopback address.
fn listen_on(listen: &Listen) -> Result<TcpListener> {
    let listener = match listen.address.trim_start_matches(':').parse() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
        Err(_) => TcpListener::bind(&listen.address),
    };
    let listener =
        listener.map_err(|error| Problem::new(Setting::Listen.of(&listen.address), error))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

async fn accept_remote_agents(
    agents: &mut Agents,
    config: &Config,
    listener: &TcpListener,
    listen: &Listen,
    on_event: &mut dyn FnMut(GameEvent),
) -> Result<()> {
    let mut waiting = VecDeque::<(SocketAddr, PendingConnection)>::new();
    let address = listener.local_addr()?;
    on_event(GameEvent::Listening(address));
    let mut vacant: VecDeque<_> = (0..agents.seats.len())
        .filter(|&index| listen.attach.contains(&agents.seats[index].id()))
        .collect();
    for seat in vacant.iter().map(|&index| &agents.seats[index]) {
        on_event(GameEvent::Vacant { id: seat.id(), seed: seat.agent.seed, address });
    }
    let has_room = |agents: &Agents, vacant: &VecDeque<usize>| {
        agents.context.open_seats > 0 || !vacant.is_empty()
    };
    while has_room(agents, &vacant) && !agents.is_interrupted() {
        while let Ok((socket, from)) = listener.accept() {
            if waiting.len() == MOST_PENDING {
                waiting.pop_front();
            }
            waiting.extend(
                PendingConnection::new(socket, &agents.context.rules)
                    .map(|pending| (from, pending)),
            );
        }
        for _ in 0..waiting.len() {
            let Some((from, mut pending)) =
                waiting.pop_front().filter(|_| has_room(agents, &vacant))
            else {
                break;
            };
            match pending.introduction(&agents.context) {
                Ok(None) => waiting.push_back((from, pending)),
                Ok(Some((dialect, team))) => {
                    let index = match vacant.pop_front() {
                        Some(index) => index,
                        None => {
                            agents.context.open_seats -= 1;
                            join(agents, config, &team)?.index()
                        }
                    };
                    let seat = &mut agents.seats[index];
                    seat.admit_remote(pending, dialect, listen.wall_limit, &mut agents.context)?;
                    on_event(GameEvent::Joined { id: seat.id(), team: seat.agent.team.clone() });
                }
                Err(why) => on_event(GameEvent::Warning(format!(
                    "the connection from {from} took no seat: it {why}"
                ))),
            }
        }
        agents.wait_one_tick().await?;
    }
    Ok(())
}
