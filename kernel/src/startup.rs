//! Before the first round: starts the teams' agents and admits those that connect by themselves.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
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
use crate::system::{self, Port, ProcessSpec};
use crate::warm::{ForkServer, ForkServers, Recipe};
use crate::{Config, GameEvent, Listen, Team, WrittenFiles};

/// Connections that have not said `CONNECT`. Past this many, the oldest is dropped.
const MOST_PENDING: usize = 2048;
const STARTED_AT_ONCE: usize = 16;
const PORT_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Startup<'a, 'b> {
    agents: &'a mut Agents<'b>,
    config: &'a Config,
    fork_servers: Arc<ForkServers>,
}

impl<'a, 'b> Startup<'a, 'b> {
    pub fn new(agents: &'a mut Agents<'b>, config: &'a Config) -> Self {
        Self { agents, config, fork_servers: ForkServers::shared() }
    }

    pub async fn start_all(mut self) -> Result<()> {
        let (config, size) = (self.config, self.agents.context.rules.game.agents as usize);
        let listener = config.listen.as_ref().map(listen_on).transpose()?;
        // Everyone joins before anyone starts, so that each briefing names the whole team.
        for team in config.teams.iter().flat_map(|team| std::iter::repeat_n(team, size)) {
            let id = self.join(&team.name)?;
            (self.agents.on_event)(GameEvent::Waiting { id, team: team.name.clone() });
        }
        let played = config.person.as_ref().map(|person| person.agent);
        if let Some(id) = played {
            self.agents.seats[id.index()].admit_person();
        }
        let attached = config.listen.as_ref().map_or(&[][..], |listen| &listen.attach);
        let is_started = |id: &&AgentId| !attached.contains(id) && played != Some(**id);
        let joined = Vec::from_iter(self.agents.seats.iter().map(Seat::id));
        for (team, ids) in config.teams.iter().zip(joined.chunks(size.max(1))) {
            self.start_team(team, ids.iter().filter(is_started).map(|id| id.index())).await?;
        }
        if let Some((listener, listen)) = listener.zip(config.listen.as_ref()) {
            self.accept_remote_agents(&listener, listen).await?;
        }
        let mut starting = Vec::from_iter(self.agents.seats.iter().map(Seat::id));
        while config.recording.is_watched && !starting.is_empty() && !self.agents.is_interrupted() {
            self.agents.wait_one_tick().await?;
            for id in starting.extract_if(.., |id| self.agents.seats[id.index()].is_ready()) {
                (self.agents.on_event)(GameEvent::Ready(id));
            }
        }
        self.agents.wait_for_all().await?;
        self.agents.context.briefings = Default::default();
        Ok(())
    }

    /// Starts the one agent of a rerun, which may use this much CPU for that.
    pub async fn start_one(mut self, log: &AgentLog, cpu: Duration) -> Result<()> {
        self.add_seat(log.welcome, log.seed, "rerun")?;
        match (self.config.teams.first(), &self.config.listen) {
            (Some(team), _) => self.start_team(team, 0..1).await?,
            (None, Some(listen)) => self.accept_remote_agents(&listen_on(listen)?, listen).await?,
            (None, None) => bail!("a rerun needs a team or an address"),
        }
        self.agents.seats[0].allow_cpu(cpu);
        self.agents.seats[0].is_expected_to_stall = log.dialect.is_none();
        self.agents.wait_for_all().await
    }

    fn join(&mut self, team: &str) -> Result<AgentId> {
        let context = &mut self.agents.context;
        let welcome = context.map_source.wid()?.join(team)?;
        context.roster.join(team);
        let seed = ares_wid::agent_seed(context.seed, welcome.id);
        self.add_seat(welcome, seed, team)?;
        Ok(welcome.id)
    }

    fn add_seat(&mut self, welcome: Welcome, seed: u32, team: &str) -> Result<()> {
        let file =
            self.config.logs.as_ref().zip(self.log_path(welcome.id)).map(|(folder, path)| {
                let made = fs::create_dir_all(folder).and_then(|()| File::create(&path));
                made.map_err(|error| disk::unwritable(&path, error)).map(|file| (file, path))
            });
        let Agents { seats, context, dirs, .. } = &mut *self.agents;
        let (dir, framed_dialect) = (dirs.create()?, context.rules.protocol.framed);
        let (team, has_sdk) = (team.to_owned(), false);
        let agent = Identity { welcome, team, seed, dir, framed_dialect, has_sdk };
        let mut log = Log::new(file.transpose()?);
        if self.config.follows_logs {
            log.keep_lines_of(welcome.id);
        }
        seats.push(Seat::new(agent, log));
        Ok(())
    }

    fn log_path(&self, agent: AgentId) -> Option<PathBuf> {
        self.config.logs.as_ref().map(|folder| folder.join(format!("{agent}.log")))
    }

    async fn start_team(
        &mut self,
        team: &Team,
        indices: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let Agents { seats, context, dirs, .. } = &*self.agents;
        let logs = seats.iter().filter_map(|seat| self.log_path(seat.id()));
        let confinement = self.config.full_confinement().hiding([dirs.path()]).hiding(logs);
        let resources = Resources::for_agent(&context.rules, system::cores());
        let launcher = Launcher::new(team, &confinement, resources)?;
        let launcher = launcher.with_copies(context.rules.game.agents);
        let shares_port = launcher.port() == Port::Shared;
        let (roles, has_sdk) = (context.rules.roles(), team.has_sdk());
        let (mut servers, mut waiting) = (BTreeMap::new(), Vec::new());

        for index in indices {
            let shared_port = if shares_port { self.wait_for_port().await? } else { None };
            let agents = &mut *self.agents;
            if agents.is_interrupted() {
                break;
            }
            let seat = &mut agents.seats[index];
            let id = seat.id();
            let number = agents.context.roster.member(id).map_or(1, |member| member.number);
            let role = roles.iter().cycle().nth(number as usize - 1).copied();
            // Like any program that does not start, this costs the team and not the game.
            let mut spec = match launcher.agent_spec(&seat.agent.dir, seat.agent.seed, role) {
                Ok(spec) => spec,
                Err(cause) => {
                    seat.fail(cause);
                    continue;
                }
            };
            if let Entry::Vacant(unknown) = servers.entry(role) {
                unknown.insert(self.fork_server(team, &spec).await?);
            }
            servers[&role].iter().for_each(|server| server.warm(&mut spec));
            let agents = &mut *self.agents;
            let seat = &mut agents.seats[index];
            seat.agent.has_sdk = has_sdk;
            if self.config.written_files != WrittenFiles::Ignored && team.built_in().is_none() {
                let keep_in = self.config.written_files.folder().map(|it| it.join(id.to_string()));
                let keep_in = keep_in.map(std::path::absolute).transpose()?;
                let sets_aside = matches!(self.config.written_files, WrittenFiles::SetAside(_));
                launcher.watch_files(&mut spec, keep_in, sets_aside);
            }
            if let Some(dialect) = team.dialect.filter(|dialect| dialect.is_framed()) {
                seat.agent.framed_dialect = dialect;
            }
            waiting.push((index, spec));
            if shares_port || waiting.len() == STARTED_AT_ONCE {
                self.start_together(std::mem::take(&mut waiting), shared_port)?;
            }
            let agents = &mut *self.agents;
            while shares_port && agents.seats[index].holds_port() && !agents.is_interrupted() {
                agents.wait_one_tick().await?;
            }
        }
        self.start_together(waiting, None)
    }

    /// By seat. Most of a start is spent waiting for the keeper, so each has a thread.
    fn start_together(
        &mut self,
        specs: Vec<(usize, ProcessSpec)>,
        mut shared_port: Option<TcpListener>,
    ) -> Result<()> {
        let runtime = tokio::runtime::Handle::current();
        let start = |spec| {
            let _inside = runtime.enter();
            Process::start(spec)
        };
        let started = thread::scope(|scope| {
            let threads =
                Vec::from_iter(specs.iter().map(|(_, it)| scope.spawn(move || start(it))));
            Vec::from_iter(threads.into_iter().map(|it| it.join().expect("a start panicked")))
        });
        let Agents { seats, context, .. } = &mut *self.agents;
        for (&(index, _), started) in specs.iter().zip(started) {
            let seat = &mut seats[index];
            let started = started.with_context(|| format!("cannot start agent {}", seat.id()))?;
            seat.admit_process(started, shared_port.take(), &context.rules)?;
        }
        Ok(())
    }

    /// The one for agents like that of `spec`, once it has loaded. `None` if they must start cold.
    async fn fork_server(
        &mut self,
        team: &Team,
        spec: &ProcessSpec,
    ) -> Result<Option<Arc<ForkServer>>> {
        let server = Recipe::of(team, spec).and_then(|it| self.fork_servers.with(it, team).ok());
        while server.as_ref().is_some_and(|it| it.is_loading()) && !self.agents.is_interrupted() {
            self.agents.wait_one_tick().await?;
        }
        self.agents.fork_servers.extend(server.clone());
        Ok(server)
    }

    /// Without namespaces or the sandbox, the whole machine has one port 6001. Holding it for one
    /// agent at a time tells which connection is whose, and lets several games take turns.
    async fn wait_for_port(&mut self) -> Result<Option<TcpListener>> {
        let began = Instant::now();
        let mut warning = Some(format!("waiting for another program to free port {FRAMED_PORT}"));
        while !self.agents.is_interrupted() {
            let error = match TcpListener::bind((Ipv4Addr::LOCALHOST, FRAMED_PORT)) {
                Ok(port) => return Ok(Some(port)),
                Err(error) => error,
            };
            if error.kind() != ErrorKind::AddrInUse || began.elapsed() >= PORT_TIMEOUT {
                bail!("cannot listen on port {FRAMED_PORT}, which framed agents need: {error}");
            }
            if let Some(warning) = warning.take_if(|_| began.elapsed() > Duration::from_secs(5)) {
                (self.agents.on_event)(GameEvent::Warning(warning));
            }
            self.agents.wait_one_tick().await?;
        }
        Ok(None)
    }

    async fn accept_remote_agents(&mut self, port: &TcpListener, listen: &Listen) -> Result<()> {
        let address = port.local_addr()?;
        (self.agents.on_event)(GameEvent::Listening(address));
        let (mut waiting, mut vacant) = (VecDeque::new(), VecDeque::new());
        for (index, seat) in self.agents.seats.iter().enumerate() {
            if listen.attach.contains(&seat.id()) {
                vacant.push_back(index);
                (self.agents.on_event)(GameEvent::Vacant {
                    id: seat.id(),
                    seed: seat.agent.seed,
                    address,
                });
            }
        }
        let mut room = vacant.len() + self.agents.context.open_seats as usize;
        while room > 0 && !self.agents.is_interrupted() {
            while let Ok((socket, from)) = port.accept() {
                if waiting.len() == MOST_PENDING {
                    waiting.pop_front();
                }
                if let Ok(pending) = PendingConnection::new(socket, &self.agents.context.rules) {
                    waiting.push_back((from, pending));
                }
            }
            for (from, mut pending) in std::mem::take(&mut waiting) {
                if room == 0 {
                    break;
                }
                match pending.introduction(&self.agents.context) {
                    Ok(None) => waiting.push_back((from, pending)),
                    Ok(Some((dialect, team))) => {
                        room -= 1;
                        let index = match vacant.pop_front() {
                            Some(index) => index,
                            None => {
                                self.agents.context.open_seats -= 1;
                                self.join(&team)?.index()
                            }
                        };
                        let Agents { seats, context, .. } = &mut *self.agents;
                        let seat = &mut seats[index];
                        seat.admit_remote(pending, dialect, listen.wall_limit, context)?;
                        let (id, team) = (seat.id(), seat.agent.team.clone());
                        (self.agents.on_event)(GameEvent::Joined { id, team });
                    }
                    Err(why) => {
                        let warning = format!("the connection from {from} took no seat: it {why}");
                        (self.agents.on_event)(GameEvent::Warning(warning));
                    }
                }
            }
            self.agents.wait_one_tick().await?;
        }
        Ok(())
    }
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
