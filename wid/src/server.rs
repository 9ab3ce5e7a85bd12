//! The loop of the WID process: the only one that knows the hidden world.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant, SystemTime};

use crate::game::Outbox;
use crate::link::{Json, Link, Recording, Request, Step};
use crate::replay::Writer;
use crate::session::PlayedRound;
use crate::{GameSpec, Problem, Session, Setting, limits};

/// A flush costs compression, so a fast game does not flush its replay every round.
const FLUSH_EVERY: Duration = Duration::from_millis(100);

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
    let (mut session, file) = match open(*spec, &recording) {
        Ok(opened) => opened,
        Err(problem) => return link.send(&Json(Err::<(), _>(problem))),
    };
    link.send(&Json(Ok::<_, ()>(())))?;
    loop {
        match next(&mut link)? {
            Some(Request::Join { team }) => link.send(&session.join(&team))?,
            Some(Request::Map(agent)) => link.send(&session.game().map_for(agent))?,
            Some(Request::Start(Json((agents, protection)))) => {
                session.describe(agents, protection);
                return play(&mut link, session, file, recording);
            }
            _ => return Ok(()),
        }
    }
}

/// An older replay stays in the file until the game begins.
fn open(spec: GameSpec, recording: &Recording) -> Result<(Session, Option<File>), Problem> {
    limits::check_seed(spec.seed).map_err(|cause| Problem::new(Setting::Seed, cause))?;
    let session = if recording.is_watched || recording.file.is_some() {
        Session::recorded(spec, SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())?
    } else {
        Session::new(spec)
    };
    let Some(path) = &recording.file else { return Ok((session, None)) };
    match File::options().write(true).create(true).truncate(false).open(path) {
        Ok(file) => Ok((session, Some(file))),
        Err(error) => {
            Err(Problem::new(path.display(), format!("cannot write the replay: {error}")))
        }
    }
}

fn play(
    link: &mut Link<impl Read, impl Write>,
    mut session: Session,
    file: Option<File>,
    Recording { file: path, is_watched }: Recording,
) -> io::Result<()> {
    let path = path.unwrap_or_default();
    let unwritable =
        |error| io::Error::other(format!("cannot write the replay {}: {error}", path.display()));
    let begin = |file: File| {
        if file.metadata()?.is_file() {
            file.set_len(0)?;
        }
        Writer::new(file, session.header())
    };
    let mut writer = file.map(begin).transpose().map_err(unwritable)?;
    let mut flushed_at = Instant::now();

    let line = is_watched.then(|| serde_json::to_vec(session.header())).transpose()?;
    let (turns, outbox) = (session.first_turns(), Outbox::default());
    link.send(&Step { turns, notes: Vec::new(), game_over: false, line, outbox })?;
    loop {
        match next(link)? {
            Some(Request::Play(turns, interventions)) => {
                let (PlayedRound { record, turns, notes }, outbox) =
                    session.play_holding_mail(turns, interventions);
                let line = is_watched.then(|| serde_json::to_vec(&record)).transpose()?;
                let sent =
                    link.send(&Step { turns, notes, game_over: session.is_over(), line, outbox });
                // After the answer, so that compressing overlaps the agents' thinking.
                if let Some(writer) = &mut writer {
                    writer.round(&record).map_err(unwritable)?;
                    if flushed_at.elapsed() >= FLUSH_EVERY {
                        flushed_at = Instant::now();
                        writer.flush().map_err(unwritable)?;
                    }
                }
                sent?;
            }
            Some(Request::Finish(Json(remarks))) => {
                let outcome = session.outcome().with_remarks(&remarks);
                if let Some(writer) = writer {
                    writer.finish(&outcome).map_err(unwritable)?;
                }
                return link.send(&Json(outcome));
            }
            _ => return Ok(()),
        }
    }
}

fn next(link: &mut Link<impl Read, impl Write>) -> io::Result<Option<Request>> {
    if link.is_closed()? { Ok(None) } else { link.receive().map(Some) }
}
