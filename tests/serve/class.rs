//! A small course, a running `ares serve` for it, and requests to that.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::common::{Desk, has_sandbox};

pub const ROSTER: &str = "name,email,team
Ada Lovelace,ada@example.edu,red
Alan Turing,alan@example.edu,red
Grace Hopper,grace@example.edu,blue
Edsger Dijkstra,edsger@example.edu,green
";
pub const SETTINGS: &str = "version = 1
worlds = [\"hidden\"]
rules = [\"students/world_rules.toml\"]
secret = 424242424242
seeds = 2
";
pub const RULES: &str = "version = 1\n[game]\nagents = 1\nrounds = 6\n";
pub const SERVE: &str = "serve course --roster roster.csv --port 0 --jobs 2";

/// So many people lie under the start, one upon the other. A team scores one for each that it saves.
pub fn heap(people: usize) -> String {
    let layers = vec!["{ kind = \"survivor\", energy = 90 }"; people].join(", ");
    format!(
        "version = 1\nmap = \"..\"\nstarts = [{{ at = [0, 0] }}]\n[[stack]]\nat = [0, 0]\nlayers = [{layers}]\n"
    )
}

/// The ladder's world has 4 people, and the final's has 5.
pub fn course() -> Desk {
    let desk = Desk::new();
    desk.write("roster.csv", ROSTER)
        .write("course/tournament.toml", SETTINGS)
        .write("course/students/world_rules.toml", RULES)
        .write("course/students/worlds/practice.toml", heap(1))
        .write("course/ladder/rung.toml", heap(4))
        .write("course/hidden/vault.toml", heap(5));
    desk
}

/// An agent that saves so many people, and says so in its log.
pub fn agent(saves: usize) -> String {
    let commands = "SAVE_SURV ".repeat(saves);
    format!(
        "set -- {commands}\necho CONNECT\necho 'I save {saves} <i>' >&2\nwhile read -r line; do\n\
         [ \"$line\" = ROUND_START ] || continue\n\
         printf '%s\\nEND_TURN\\n' \"${{1:-SLEEP}}\"\n[ $# = 0 ] || shift\ndone\n"
    )
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(format!("team/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn team(saves: usize) -> Vec<u8> {
    zip(&[("agent.sh", &agent(saves))])
}

#[track_caller]
pub fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    /// `None` if the server dies before it answers.
    pub fn to(request: &[u8], mut stream: TcpStream) -> Option<Self> {
        stream.write_all(request).ok()?;
        let mut all = Vec::new();
        stream.read_to_end(&mut all).ok()?;
        let end = all.windows(4).position(|bytes| bytes == b"\r\n\r\n")?;
        let head = String::from_utf8_lossy(&all[..end]).into_owned();
        Some(Self { status: head[9..12].parse().unwrap(), head, body: all.split_off(end + 4) })
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{}", self.text()))
    }

    #[track_caller]
    pub fn with(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    pub fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or("")
    }
}

pub struct Class {
    process: Child,
    pub desk: Desk,
    /// Such as `127.0.0.1:8800`.
    pub host: String,
    /// By the start of each email, such as `ada`. The link for staff is under `staff`.
    pub links: BTreeMap<String, String>,
}

impl Class {
    /// `None` where there is no sandbox, without which the server does not start.
    pub fn start(desk: Desk) -> Option<Self> {
        let command = desk.command(SERVE);
        Self::start_with(desk, command)
    }

    pub fn start_with(desk: Desk, command: Command) -> Option<Self> {
        has_sandbox().then(|| {
            let (process, host) = spawn(&desk, command);
            let link = desk.ares("serve course --staff-link staff@example.edu").succeeded().stdout;
            let links = BTreeMap::from([("staff".to_owned(), link.trim().to_owned())]);
            let mut class = Self { process, desk, host, links };
            class.read_links();
            class
        })
    }

    pub fn read_links(&mut self) {
        let file = csv::Reader::from_path(self.desk.path("course/server/links.csv"));
        for row in file.unwrap().deserialize::<BTreeMap<String, String>>().map(Result::unwrap) {
            self.links
                .insert(row["email"].split('@').next().unwrap().to_owned(), row["link"].clone());
        }
    }

    pub fn stop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            kill(Pid::from_raw(self.process.id() as i32), Signal::SIGTERM).unwrap();
            let status = self.process.wait().unwrap();
            assert!(status.success() || std::thread::panicking(), "{status}");
        }
    }

    /// With SIGKILL.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// The links stay as they were read before.
    pub fn restart(&mut self) {
        self.stop();
        (self.process, self.host) = spawn(&self.desk, self.desk.command(SERVE));
    }

    pub fn secret(&self, who: &str) -> &str {
        self.links[who].split_once('#').unwrap().1
    }

    pub fn bearer(&self, who: &str) -> String {
        format!("Authorization: Bearer {}", self.secret(who))
    }

    /// Logs in, and returns the header that a browser would then send.
    pub fn cookie(&self, who: &str) -> String {
        let answer = self.send("POST /login", &[], format!("link={}", self.secret(who))).with(303);
        format!("Cookie: {}", answer.header("set-cookie").split(';').next().unwrap())
    }

    pub fn origin(&self) -> String {
        format!("Origin: http://{}", self.host)
    }

    /// Sends these very bytes.
    pub fn exchange(&self, request: &[u8]) -> Answer {
        Answer::to(request, TcpStream::connect(&self.host).unwrap()).unwrap()
    }

    pub fn send(
        &self,
        method_and_path: &str,
        headers: &[String],
        body: impl AsRef<[u8]>,
    ) -> Answer {
        self.exchange(&self.request(method_and_path, headers, body))
    }

    pub fn request(
        &self,
        method_and_path: &str,
        headers: &[String],
        body: impl AsRef<[u8]>,
    ) -> Vec<u8> {
        let headers = String::from_iter(headers.iter().map(|header| format!("{header}\r\n")));
        let (host, length) = (&self.host, body.as_ref().len());
        let head = format!(
            "{method_and_path} HTTP/1.1\r\nHost: {host}\r\n{headers}Content-Length: {length}\r\n\r\n"
        );
        [head.as_bytes(), body.as_ref()].concat()
    }

    pub fn get(&self, who: &str, path: &str) -> Answer {
        self.send(&format!("GET {path}"), &[self.bearer(who)], "")
    }

    pub fn post(&self, who: &str, path: &str, body: impl AsRef<[u8]>) -> Answer {
        self.send(&format!("POST {path}"), &[self.bearer(who)], body)
    }

    /// A form of staff that succeeds.
    #[track_caller]
    pub fn order(&self, path: &str, form: &str) {
        self.post("staff", path, form).with(303);
    }

    /// Returns the receipt.
    #[track_caller]
    pub fn hand_in(&self, who: &str, zip: impl AsRef<[u8]>) -> Value {
        self.post(who, "/api/submissions?name=team.zip", zip).with(201).json()
    }

    /// One key of each of the team's submissions, the oldest first.
    pub fn history(&self, who: &str, key: &str) -> Value {
        column(&self.get(who, "/api/submissions").with(200).json()["submissions"], key)
    }

    /// One key of each team on the ladder, as staff see it.
    pub fn ladder(&self, key: &str) -> Value {
        column(&self.get("staff", "/api/ladder").json()["teams"], key)
    }

    /// Waits until the queue has nothing left to do.
    #[track_caller]
    pub fn settle(&self) {
        wait_for(|| {
            let status = self.get("staff", "/api/status").json();
            assert_ne!(status["final"], "failed", "{}", self.desk.read("serve.log"));
            (status["waiting"] == 0 && status["final"] != "playing").then_some(())
        });
    }

    #[track_caller]
    pub fn play_the_final(&self) {
        self.order("/staff/final", "");
        self.settle();
    }
}

pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn spawn(desk: &Desk, mut command: Command) -> (Child, String) {
    let mut process =
        command.stderr(File::create(desk.path("serve.log")).unwrap()).spawn().unwrap();
    let host = wait_for(|| {
        let log = desk.read("serve.log");
        assert!(process.try_wait().unwrap().is_none(), "{}", desk.read("serve.log"));
        Some(log.split_once("listening on http://")?.1.split_once('\n')?.0.to_owned())
    });
    (process, host)
}

impl Drop for Class {
    fn drop(&mut self) {
        self.stop();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.desk.read("serve.log"));
        }
    }
}
