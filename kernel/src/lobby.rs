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
use ares_wid::Problem;
use ares_wid::Setting;
use ares_wid::replay::AgentLog;

use crate::hall::Hall;
use crate::limits::Resources;
use crate::process::{Launcher, Port, Process};
use crate::seat::{Caller, Log, Seat};
use crate::{Config, FailureKind, Listen, News, Team};

/// Connections that have not said `CONNECT`. Past this many, the oldest is dropped.
const MOST_CALLERS: usize = 2048;
const PORT_PATIENCE: Duration = Duration::from_secs(600);

pub async fn seat_everyone(
    hall: &mut Hall,
    config: &Config,
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    let door = config.listen.as_ref().map(open_door).transpose()?;
    // Everyone joins before anyone starts, so that each briefing names the whole team.
    let mut joined = Vec::new();
    for team in &config.teams {
        let members = (0..hall.table.rules.game.agents).map(|_| join(hall, config, &team.name));
        for &id in joined.push_mut(members.collect::<Result<Vec<_>>>()?).iter() {
            tell(News::Waiting { id, team: team.name.clone() });
        }
    }
    let played = config.person.as_ref().map(|person| person.agent);
    played.into_iter().for_each(|id| hall.seats[id.index()].admit_person());
    for (team, ids) in config.teams.iter().zip(joined) {
        let started: Vec<_> = ids
            .into_iter()
            .filter(|id| !attached(config).contains(id) && played != Some(*id))
            .map(AgentId::index)
            .collect();
        start_team(hall, config, team, &started, tell).await?;
    }
    if let Some((door, listen)) = door.zip(config.listen.as_ref()) {
        admit_callers(hall, config, &door, listen, tell).await?;
    }
    let mut starting: Vec<_> = (0..hall.seats.len()).map(AgentId::from_index).collect();
    while config.recording.is_watched && !starting.is_empty() && !hall.is_interrupted() {
        hall.attend_for_a_tick().await?;
        starting
            .extract_if(.., |id| hall.seats[id.index()].is_ready())
            .for_each(|id| tell(News::Ready(id)));
    }
    hall.attend_all().await?;
    hall.table.briefings = Default::default();
    Ok(())
}

/// Seats the one agent of a rerun.
pub async fn seat_one(
    hall: &mut Hall,
    config: &Config,
    life: &AgentLog,
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    add_seat(hall, config, life.welcome, life.seed, "rerun")?.lift_cpu_limit();
    match (config.teams.first(), &config.listen) {
        (Some(team), _) => start_team(hall, config, team, &[0], tell).await?,
        (None, Some(listen)) => {
            admit_callers(hall, config, &open_door(listen)?, listen, tell).await?
        }
        (None, None) => bail!("a rerun needs a team or an address"),
    }
    hall.attend_all().await
}

fn attached(config: &Config) -> &[AgentId] {
    config.listen.as_ref().map_or(&[], |listen| &listen.attach)
}

fn join(hall: &mut Hall, config: &Config, team: &str) -> Result<AgentId> {
    let welcome = hall.table.informant.wid()?.join(team)?;
    hall.table.roster.join(team);
    add_seat(hall, config, welcome, ares_wid::agent_seed(hall.table.seed, welcome.id), team)?;
    Ok(welcome.id)
}

fn add_seat<'a>(
    hall: &'a mut Hall,
    config: &Config,
    welcome: Welcome,
    seed: u32,
    team: &str,
) -> Result<&'a mut Seat> {
    let file = config.logs.as_ref().zip(log_path(config, welcome.id)).map(|(folder, path)| {
        let made = fs::create_dir_all(folder).and_then(|()| File::create(&path));
        made.map_err(|error| disk::unwritable(&path, error)).map(|file| (file, path))
    });
    let seat = Seat::new(
        welcome,
        seed,
        team,
        hall.cloakroom.locker()?,
        Log::new(file.transpose()?),
        &hall.table.rules,
    );
    Ok(hall.seats.push_mut(seat))
}

fn log_path(config: &Config, agent: AgentId) -> Option<PathBuf> {
    config.logs.as_ref().map(|folder| folder.join(format!("{agent}.log")))
}

async fn start_team(
    hall: &mut Hall,
    config: &Config,
    team: &Team,
    seats: &[usize],
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    let logs = hall.seats.iter().filter_map(|seat| log_path(config, seat.id()));
    let confinement = config.full_confinement().hiding([hall.cloakroom.path()]).hiding(logs);
    let resources = Resources::for_agent(&hall.table.rules);
    let launcher =
        Launcher::new(team, &confinement, resources)?.with_copies(hall.table.rules.game.agents);
    let shares_port = launcher.port() == Port::Shared;
    let roles = hall.table.rules.roles();

    for &index in seats {
        let shared_port = if shares_port { wait_for_port(hall, tell).await? } else { None };
        if hall.is_interrupted() {
            break;
        }
        let seat = &mut hall.seats[index];
        let id = seat.id();
        let number = hall.table.roster.member(id).map_or(1, |member| member.number);
        let role = roles.iter().cycle().nth(number as usize - 1).copied();
        // Like any program that does not start, this costs the team and not the game.
        let planned = launcher.agent_spec(seat.locker(), seat.seed(), role);
        let Ok(spec) = planned.map_err(|cause| seat.fail(FailureKind::NoProgram.because(cause)))
        else {
            continue;
        };
        let (process, streams) =
            Process::start(&spec).with_context(|| format!("cannot start agent {id}"))?;
        seat.take(process, streams, shared_port, team.dialect, &hall.table.rules)?;
        while shares_port && hall.seats[index].holds_port() && !hall.is_interrupted() {
            hall.attend_for_a_tick().await?;
        }
    }
    Ok(())
}

/// Without namespaces or the sandbox, there is one port 6001 for the whole machine. Holding it for one agent at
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
    let door = door.map_err(|error| Problem::new(Setting::Listen.of(&listen.address), error))?;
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
    let address = door.local_addr()?;
    tell(News::Listening(address));
    let mut vacant: VecDeque<_> = (0..hall.seats.len())
        .filter(|&index| listen.attach.contains(&hall.seats[index].id()))
        .collect();
    for seat in vacant.iter().map(|&index| &hall.seats[index]) {
        tell(News::Vacant { id: seat.id(), seed: seat.seed(), address });
    }
    let has_room =
        |hall: &Hall, vacant: &VecDeque<usize>| hall.table.open_seats > 0 || !vacant.is_empty();
    while has_room(hall, &vacant) && !hall.is_interrupted() {
        while let Ok((socket, from)) = door.accept() {
            if callers.len() == MOST_CALLERS {
                callers.pop_front();
            }
            callers.extend(Caller::new(socket, &hall.table.rules).map(|caller| (from, caller)));
        }
        for _ in 0..callers.len() {
            let Some((from, mut caller)) = callers.pop_front().filter(|_| has_room(hall, &vacant))
            else {
                break;
            };
            match caller.introduction(&hall.table) {
                Ok(None) => callers.push_back((from, caller)),
                Ok(Some((dialect, team))) => {
                    let index = match vacant.pop_front() {
                        Some(index) => index,
                        None => {
                            hall.table.open_seats -= 1;
                            join(hall, config, &team)?.index()
                        }
                    };
                    let seat = &mut hall.seats[index];
                    seat.admit(caller, dialect, listen.wall_limit, &mut hall.table)?;
                    tell(News::Joined { id: seat.id(), team: seat.team().to_owned() });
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
