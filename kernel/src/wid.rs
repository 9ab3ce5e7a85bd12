//! The kernel's end of the link to the WID process.

use std::io::Read;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, anyhow};
use ares_protocol::{AgentId, Fact, Map, Welcome};
use ares_wid::link::{Json, Link, Recording, Request, Step};
use ares_wid::outcome::{Entrant, Outcome, Protection};
use ares_wid::remarks::Remarks;
use ares_wid::replay::TurnRecord;
use ares_wid::{GameSpec, Problem};
use borsh::BorshDeserialize;

/// Who knows the map: the WID in a game, and a recording in a rerun.
pub enum MapSource {
    Live(Wid),
    Recorded(Map),
}

impl MapSource {
    pub fn wid(&mut self) -> Result<&mut Wid> {
        match self {
            Self::Live(wid) => Ok(wid),
            Self::Recorded(_) => Err(anyhow!("a rerun has no WID")),
        }
    }

    pub fn map(&mut self, agent: AgentId) -> Result<Map> {
        match self {
            Self::Live(wid) => wid.ask(&Request::Map(agent)),
            Self::Recorded(map) => Ok(map.clone()),
        }
    }

    pub fn check(&mut self) -> Result<()> {
        self.wid().map_or(Ok(()), Wid::check)
    }
}

/// Calls block. No agent is in its turn while the WID works.
pub struct Wid {
    link: Option<Link<ChildStdout, ChildStdin>>,
    process: Child,
}

impl Wid {
    pub fn open(spec: &GameSpec, recording: &Recording) -> Result<Self> {
        let mut command = crate::program::own_command("wid")?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().context("cannot start the WID process")?;
        let link =
            process.stdout.take().zip(process.stdin.take()).map(|(from, to)| Link::new(from, to));
        let mut wid = Self { link, process };
        let Json::<Result<(), Problem>>(opened) =
            wid.ask(&Request::Open(Box::new(spec.clone()), Json(recording.clone())))?;
        opened?;
        Ok(wid)
    }

    pub fn join(&mut self, team: &str) -> Result<Welcome> {
        self.ask(&Request::Join { team: team.to_owned() })
    }

    pub fn start(&mut self, entrants: Vec<Entrant>, protection: Protection) -> Result<Step> {
        self.ask(&Request::Start(Json((entrants, protection))))
    }

    pub fn play(&mut self, turns: Vec<TurnRecord>, interventions: Vec<Fact>) -> Result<Step> {
        self.ask(&Request::Play(turns, interventions))
    }

    pub fn finish(&mut self, remarks: Vec<Remarks>) -> Result<Outcome> {
        self.ask(&Request::Finish(Json(remarks))).map(|Json(outcome)| outcome)
    }

    /// Notices a dead WID without waiting for the round to end.
    fn check(&mut self) -> Result<()> {
        if self.process.try_wait()?.is_some() { Err(self.exit_error()) } else { Ok(()) }
    }

    fn ask<T: BorshDeserialize>(&mut self, request: &Request) -> Result<T> {
        let link = self.link.as_mut().context("the WID process has ended")?;
        link.send(request).and_then(|()| link.receive()).map_err(|_| self.exit_error())
    }

    fn exit_error(&mut self) -> anyhow::Error {
        self.link = None;
        let mut output = String::new();
        if let Some(stderr) = &mut self.process.stderr {
            let _ = stderr.read_to_string(&mut output);
        }
        let status =
            self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let cause = output.trim().trim_start_matches("error: ");
        let cause = if cause.is_empty() { &status } else { cause };
        anyhow!("the WID process ended ({cause}), so the game has no result; no agent is at fault")
    }
}

impl Drop for Wid {
    fn drop(&mut self) {
        // Closing the link lets it finish the replay and exit.
        self.link = None;
        let _ = self.process.wait();
    }
}
