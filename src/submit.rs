//! `ares submit`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use ares_grader::ladder::State;
use ares_submit::{Client, History, Link, Submission};
use ares_wid::Problem;

use crate::output;

/// How long a person at a terminal waits for the first result.
const WAIT_SECONDS: u32 = 20;

/// Hand a team in to the class server, or list your submissions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ares submit my-team\n  ares submit --to LINK")]
pub struct Args {
    /// A folder, a zip or a source file [default: hand in nothing, and only list]
    team: Option<PathBuf>,
    /// Your personal link [default: ask for it, which hides it from others on this machine]
    #[arg(long, value_name = "LINK")]
    to: Option<String>,
    /// Print the submissions as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Args { team, to, json }: Args) -> Result<()> {
    if team.as_ref().is_some_and(|team| Link::read(&team.to_string_lossy()).is_ok()) {
        bail!(Problem::new("the link", "write it after --to"));
    }
    let client = Client::new(Link::read(&to.map_or_else(ask_for_link, Ok)?)?);
    let history = match team {
        None => client.history()?,
        Some(team) => {
            let (receipt, history) = client.hand_in(&team)?;
            let Submission { id, received, sha256, .. } = &receipt;
            let text =
                format!("Receipt: submission {id} arrived at {received}.\nSHA-256: {sha256}");
            if json {
                output::progress(&text)
            } else {
                output::text(&(text + "\n\n"))?
            }
            if !json && io::stdout().is_terminal() { wait(&client, *id, history) } else { history }
        }
    };
    if json { output::json(&history) } else { output::text(&describe(&history)) }
}

fn ask_for_link() -> io::Result<String> {
    output::progress("Paste your personal link, and press Enter:");
    io::stdin().lines().next().unwrap_or(Ok(String::new()))
}

/// A refusal usually comes within seconds, and a student should hear of it before leaving.
fn wait(client: &Client, id: u64, mut history: History) -> History {
    let is_open = |it: &Submission| it.id == id && it.state.is_pending();
    output::progress("Waiting a moment for the check. Ctrl-C is safe: the server has your team.");
    for _ in 0..WAIT_SECONDS {
        if !history.submissions.iter().any(is_open) {
            break;
        }
        thread::sleep(Duration::from_secs(1));
        history = client.history().unwrap_or(history);
    }
    history
}

fn describe(history: &History) -> String {
    let mut text = format!("Team {}", output::name(&history.team));
    if let Some(deadline) = &history.deadline {
        text += &format!(", with the deadline {deadline}");
    }
    if history.submissions.is_empty() {
        return text + "\nNothing is handed in yet.\n";
    }
    let head = ["id", "arrived", "score", "expected mark", "state"].map(String::from).to_vec();
    let rows = [head].into_iter().chain(history.submissions.iter().map(row));
    text += &format!("\n{}", output::table(rows));
    if history.submissions.iter().any(|it| it.state == State::Queued) {
        text += "\nA queued submission may still be refused. Run `ares submit` later to see.\n";
    }
    text
}

fn row(submission: &Submission) -> Vec<String> {
    let mut state = match submission.state {
        State::Queued => "queued",
        State::Playing => "playing",
        State::Scored => "scored",
        State::Refused => "refused",
    }
    .to_owned();
    if submission.late {
        state += ", late";
    }
    if submission.counts {
        state += ", counts for your mark";
    }
    if let Some(note) = &submission.note {
        state += &format!("\n{note}");
    }
    let score = submission.score.map(|it| submission.scoring.unwrap_or_default().show(it));
    let mark = submission.mark.map(|it| format!("{it:.1}"));
    let [score, mark] = [score, mark].map(|figure| figure.unwrap_or("-".to_owned()));
    vec![submission.id.to_string(), submission.received.clone(), score, mark, state]
}
