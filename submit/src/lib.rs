//! Hands a team in to a class server, and asks what became of each submission.

mod link;
mod system;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ares_grader::intake;
use ares_grader::ladder::State;
use ares_grader::plan::Scoring;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use ureq::http::Response;
use ureq::http::header::AUTHORIZATION;
use ureq::{Agent, Body};

pub use link::Link;

/// What the server says of a team. Keys that this program does not use are kept, for `--json`.
#[derive(Deserialize, Serialize)]
pub struct History {
    pub team: String,
    pub deadline: Option<String>,
    upload_bytes: u64,
    /// The oldest first.
    pub submissions: Vec<Submission>,
    #[serde(flatten)]
    more: Map<String, Value>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Submission {
    pub id: u64,
    pub state: State,
    pub score: Option<f64>,
    pub scoring: Option<Scoring>,
    pub mark: Option<f64>,
    pub sha256: String,
    pub received: String,
    pub counts: bool,
    pub late: bool,
    pub note: Option<String>,
    #[serde(flatten)]
    more: Map<String, Value>,
}

pub struct Client {
    link: Link,
    agent: Agent,
}

impl Client {
    pub fn new(link: Link) -> Self {
        let mut config = Agent::config_builder()
            .tls_config(system::tls())
            .http_status_as_error(false)
            // Following a redirect could send the secret to another server.
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_global(Some(Duration::from_secs(600)));
        if link.is_on_this_machine() {
            config = config.proxy(None);
        }
        Self { link, agent: config.build().into() }
    }

    pub fn history(&self) -> Result<History> {
        let answer =
            self.agent.get(self.address()).header(AUTHORIZATION, self.link.authorization()).call();
        self.read(answer.with_context(|| format!("cannot reach {}", self.link.server()))?)
    }

    /// Sends a folder, an archive or a source file, and returns the receipt and the new history.
    pub fn hand_in(&self, team: &Path) -> Result<(Submission, History)> {
        let mut history = self.history()?;
        let upload = intake::pack(team, history.upload_bytes)?;
        let request = self.agent.post(self.address()).query("name", &upload.name);
        let answer = request
            .header(AUTHORIZATION, self.link.authorization())
            .send(&upload.bytes)
            .context(
            "the server gave no receipt, so hand in again, or list your submissions to see whether \
             this one arrived",
        )?;
        let receipt: Submission = self.read(answer)?;
        ensure!(
            receipt.sha256 == hex::encode(Sha256::digest(&upload.bytes)),
            "the upload was damaged on its way to the server; hand it in again"
        );
        // With a receipt the team is handed in, even if the server cannot answer again.
        history.submissions.push(receipt.clone());
        Ok((receipt, self.history().unwrap_or(history)))
    }

    fn address(&self) -> String {
        format!("{}/api/submissions", self.link.server())
    }

    fn read<T: DeserializeOwned>(&self, mut answer: Response<Body>) -> Result<T> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
        }
        let (server, status) = (self.link.server(), answer.status());
        let body = answer.body_mut().read_to_vec().context("the server's answer was cut short")?;
        if let Ok(Refusal { error }) = serde_json::from_slice(&body) {
            bail!("the server says: {error}");
        }
        serde_json::from_slice(&body).map_err(|_| {
            let cause = match status.as_u16() {
                502..=504 => "the class server is not running now; try again later",
                _ => "that is not the answer of a class server; hand in on its page instead",
            };
            anyhow!("{server} answered \"{status}\": {cause}, and tell your instructor")
        })
    }
}
