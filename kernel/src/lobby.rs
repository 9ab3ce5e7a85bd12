//! Before the first round: starts the teams' agents and admits those that connect by themselves.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ares_protocol::{AgentId, FRAMED_PORT};
use ares_wid::Problem;

use crate::hall::Hall;
use crate::limits::Resources;
use crate::process::{Launcher, Process};
use crate::seat::{Caller, Log, Seat};
use crate::{Config, Listen, News, Team};

/// Connections that have not said `CONNECT`. Past this many, the oldest is dropped.
const MOST_CALLERS: usize = 2048;
const PORT_PATIENCE: Duration = Duration::from_secs(600);

pub async fn seat_everyone(
    hall: &mut Hall,
    config: &Config,
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    let door = config.listen.as_ref().map(open_door).transpose()?;
    if let Some(folder) = &config.logs {
        fs::create_dir_all(folder).map_err(|error| {
            Problem::new(folder.display(), format!("cannot make the log folder: {error}"))
        })?;
    }
    // Everyone joins before anyone starts, so that each briefing names the whole team.
    let mut joined = Vec::new();
    for team in &config.teams {
        let members = (0..hall.table.rules.game.agents).map(|_| join(hall, config, &team.name));
        for &id in joined.push_mut(members.collect::<Result<Vec<_>>>()?).iter() {
            tell(News::Waiting { id, team: team.name.clone() });
        }
    }
    for (team, ids) in config.teams.iter().zip(joined) {
        start_team(hall, config, team, &ids, tell).await?;
    }
    if let Some((door, listen)) = door.zip(config.listen.as_ref()) {
        tell(News::Listening(door.local_addr()?));
        admit_callers(hall, config, &door, listen, tell).await?;
    }
    let mut starting: Vec<_> = (0..hall.seats.len()).map(AgentId::from_index).collect();
    while config.setup.watched && !starting.is_empty() && !hall.is_interrupted() {
        hall.attend_for_a_tick().await?;
        starting
            .extract_if(.., |id| hall.seats[id.index()].is_ready())
            .for_each(|id| tell(News::Ready(id)));
    }
    hall.attend_all().await?;
    hall.table.briefings = Default::default();
    Ok(())
}

fn join(hall: &mut Hall, config: &Config, team: &str) -> Result<AgentId> {
    let welcome = hall.table.wid.join(team)?;
    hall.table.roster.join(team);
    let file = log_path(config, welcome.id).map(|path| {
        File::create(&path)
            .map_err(|error| Problem::new(path.display(), format!("cannot write the log: {error}")))
    });
    let log = Log::new(file.transpose()?);
    hall.seats.push(Seat::new(welcome, team, hall.cloakroom.locker()?, log, &hall.table.rules));
    Ok(welcome.id)
}

fn log_path(config: &Config, agent: AgentId) -> Option<PathBuf> {
    config.logs.as_ref().map(|folder| folder.join(format!("{agent}.log")))
}

async fn start_team(
    hall: &mut Hall,
    config: &Config,
    team: &Team,
    ids: &[AgentId],
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    let mut secrets = config.all_secrets();
    secrets.push(hall.cloakroom.path().to_owned());
    secrets.extend(
        (0..hall.seats.len()).filter_map(|index| log_path(config, AgentId::from_index(index))),
    );
    let resources = Resources::for_agent(&hall.table.rules);
    let launcher = Launcher::new(team, config.sandbox, resources, &config.allowed, &secrets)?;

    for &id in ids {
        let shared_port =
            if launcher.shares_port() { wait_for_port(hall, tell).await? } else { None };
        if hall.is_interrupted() {
            break;
        }
        let seat = &mut hall.seats[id.index()];
        let plan = launcher.agent_plan(seat.locker(), ares_wid::agent_seed(hall.table.seed, id));
        let (process, streams) =
            Process::start(&plan).with_context(|| format!("cannot start agent {id}"))?;
        seat.take(process, streams, shared_port, team.dialect, &hall.table.rules)?;
        while launcher.shares_port()
            && hall.seats[id.index()].holds_port()
            && !hall.is_interrupted()
        {
            hall.attend_for_a_tick().await?;
        }
    }
    Ok(())
}

/// Without namespaces there is one port 6001 for the whole machine. Holding it for one agent at
/// a time both tells which connection is whose and lets several games take turns.
async fn wait_for_port(hall: &mut Hall, tell: &mut dyn FnMut(News)) -> Result<Option<TcpListener>> {
    let began = Instant::now();
    let mut told = false;
    while !hall.is_interrupted() {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, FRAMED_PORT)) {
            Ok(port) => return Ok(Some(port)),
            Err(error)
                if error.kind() == ErrorKind::AddrInUse && began.elapsed() < PORT_PATIENCE => {}
            Err(error) => {
                bail!("cannot listen on port {FRAMED_PORT}, which framed agents need: {error}")
            }
        }
        if began.elapsed() > Duration::from_secs(5) && !std::mem::replace(&mut told, true) {
            tell(News::Warning(format!("waiting for another program to free port {FRAMED_PORT}")));
        }
        hall.attend_for_a_tick().await?;
    }
    Ok(None)
}

/// A bare port means the loopback address.
fn open_door(listen: &Listen) -> Result<TcpListener> {
    let door = match listen.address.trim_start_matches(':').parse() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
        Err(_) => TcpListener::bind(&listen.address),
    };
    let door = door.map_err(|error| Problem::new(format!("--listen {}", listen.address), error))?;
    door.set_nonblocking(true)?;
    Ok(door)
}

async fn admit_callers(
    hall: &mut Hall,
    config: &Config,
    door: &TcpListener,
    listen: &Listen,
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    let mut callers = VecDeque::<(SocketAddr, Caller)>::new();
    while hall.table.open_seats > 0 && !hall.is_interrupted() {
        while let Ok((socket, from)) = door.accept() {
            if callers.len() == MOST_CALLERS {
                callers.pop_front();
            }
            callers.extend(Caller::new(socket, &hall.table.rules).map(|caller| (from, caller)));
        }
        for _ in 0..callers.len() {
            let Some((from, mut caller)) =
                callers.pop_front().filter(|_| hall.table.open_seats > 0)
            else {
                break;
            };
            match caller.introduction(&hall.table) {
                Ok(None) => callers.push_back((from, caller)),
                Ok(Some((dialect, team))) => {
                    hall.table.open_seats -= 1;
                    let id = join(hall, config, &team)?;
                    hall.seats[id.index()].admit(
                        caller,
                        dialect,
                        listen.wall_limit,
                        &mut hall.table,
                    )?;
                    tell(News::Joined { id, team });
                }
                Err(why) => tell(News::Warning(format!(
                    "the connection from {from} took no seat: it {why}"
                ))),
            }
        }
        hall.attend_for_a_tick().await?;
    }
    Ok(())
}
