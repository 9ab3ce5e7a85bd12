//! The loop of the WID process: the only one that knows the hidden world.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::Session;
use ares_protocol::AgentId;

use crate::game::{ENGINE, Game, Orders, Post};
use crate::link::{Json, Link, Recording, Request, Step};
use crate::replay::{self, Header, Writer};
use crate::{GameSpec, Problem, Setting, limits};

/// Serves one game. It ends quietly when the kernel goes, with the replay readable so far.
pub fn serve(from: impl Read, to: impl Write) -> io::Result<()> {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    match host(Link::new(from, to)) {
        Err(error) if matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof) => {
            Ok(())
        }
        served => served,
    }
}

fn host(mut link: Link<impl Read, impl Write>) -> io::Result<()> {
    let Some(Request::Open(spec, Json(recording))) = next(&mut link)? else { return Ok(()) };
    let mut lobby = match Lobby::open(*spec, recording) {
        Ok(lobby) => lobby,
        Err(problem) => return link.send(&Json(Err::<(), _>(problem))),
    };
    link.send(&Json(Ok::<_, ()>(())))?;

    let (agents, protection) = loop {
        match next(&mut link)? {
            Some(Request::Join { team }) => link.send(&lobby.game.join(&team))?,
            Some(Request::Map(agent)) => link.send(&lobby.game.map_for(agent))?,
            Some(Request::Start(Json(start))) => break start,
            _ => return Ok(()),
        }
    };
    let Lobby { game, world_name, world, replay, file, watched } = lobby;
    let header = Header {
        format: replay::FORMAT.to_owned(),
        version: replay::VERSION,
        engine: ENGINE,
        date: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        seed: game.seed(),
        world_name,
        world,
        rules: game.rules().clone(),
        agents,
        protection,
    };
    let path = replay.unwrap_or_default();
    let unwritable =
        |error| io::Error::other(format!("cannot write the replay {}: {error}", path.display()));
    let begin = |file: File| {
        if file.metadata()?.is_file() {
            file.set_len(0)?;
        }
        Writer::new(file, &header)
    };
    let writer = file.map(begin).transpose().map_err(unwritable)?;
    let header_line = watched.then(|| serde_json::to_vec(&header)).transpose()?;
    play(&mut link, Session::resume(game, header), writer, header_line, &unwritable)
}

struct Lobby {
    game: Game,
    world_name: String,
    /// As it was before the rules touched it, if anyone will want it.
    world: String,
    replay: Option<PathBuf>,
    /// An older replay stays in it until the game begins.
    file: Option<File>,
    watched: bool,
}

impl Lobby {
    fn open(spec: GameSpec, recording: Recording) -> Result<Self, Problem> {
        let GameSpec { world_name, world, rules, seed } = spec;
        let Recording { file: replay, is_watched: watched } = recording;
        limits::check_seed(seed).map_err(|cause| Problem::new(Setting::Seed, cause))?;
        let is_wanted = watched || replay.is_some();
        let text = if is_wanted { world.to_readable_toml(&world_name)? } else { String::new() };
        let create = |path: &PathBuf| {
            File::options().write(true).create(true).truncate(false).open(path).map_err(|error| {
                Problem::new(path.display(), format!("cannot write the replay: {error}"))
            })
        };
        let file = replay.as_ref().map(create).transpose()?;
        Ok(Self {
            game: Game::new(world, rules, seed),
            world_name,
            world: text,
            replay,
            file,
            watched,
        })
    }
}

fn play(
    link: &mut Link<impl Read, impl Write>,
    mut ongoing: Session,
    mut writer: Option<Writer>,
    header_line: Option<Vec<u8>>,
    unwritable: &dyn Fn(io::Error) -> io::Error,
) -> io::Result<()> {
    let watched = header_line.is_some();
    let first_turn = |index| Some(ongoing.game().next_turn(AgentId::from_index(index)));
    let turns = (0..ongoing.game().agents().len()).map(first_turn).collect();
    link.send(&Step {
        turns,
        notes: Vec::new(),
        game_over: false,
        line: header_line,
        post: Post::default(),
    })?;
    loop {
        match next(link)? {
            Some(Request::Play(mut turns, mut interventions)) => {
                // A replay holds only orders that counted, so that none can be altered unnoticed.
                for (turn, agent) in turns.iter_mut().zip(ongoing.game().agents()) {
                    if !agent.is_alive() {
                        turn.orders = Orders::default();
                    }
                }
                interventions.retain(|feature| ongoing.game().admits(feature));
                let (played, post) = ongoing.play_holding_mail(&turns, &interventions);
                let game_over = ongoing.game().ending().is_some();
                let record = (watched || writer.is_some())
                    .then(|| ongoing.record(turns, interventions, played.events));
                let line =
                    record.as_ref().filter(|_| watched).map(serde_json::to_vec).transpose()?;
                let sent = link.send(&Step {
                    turns: played.turns,
                    notes: played.notes,
                    game_over,
                    line,
                    post,
                });
                // After the answer, so that compressing overlaps the agents' thinking.
                if let Some((writer, record)) = writer.as_mut().zip(record) {
                    writer.round(&record).map_err(unwritable)?;
                }
                sent?;
            }
            Some(Request::Finish) => {
                let outcome = ongoing.outcome();
                writer.map(|writer| writer.finish(&outcome)).transpose().map_err(unwritable)?;
                return link.send(&Json(outcome));
            }
            _ => return Ok(()),
        }
    }
}

fn next(link: &mut Link<impl Read, impl Write>) -> io::Result<Option<Request>> {
    if link.is_closed()? { Ok(None) } else { link.receive().map(Some) }
}
