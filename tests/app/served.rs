//! A running `ares ui`, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};

#[cfg(target_os = "linux")]
use nix::sys::signal::{Signal, kill};
#[cfg(target_os = "linux")]
use nix::unistd::Pid;
use serde_json::Value;

pub struct Served {
    process: Child,
    pub url: String,
    /// Such as `127.0.0.1:8742`.
    pub host: String,
    pub token: String,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Served {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("listening on ").expect(&line).to_owned();
        let parts = Vec::from_iter(url.split('/').map(str::to_owned));
        Self { process, url, host: parts[2].clone(), token: parts[3].clone() }
    }

    /// Sends just these headers, and the path as it is.
    pub fn send(&self, method_and_path: &str, headers: &[String], body: &str) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers = String::from_iter(headers.iter().map(|header| format!("{header}\r\n")));
        let usual = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let request = format!("{method_and_path} HTTP/1.0\r\n{headers}{usual}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut all = Vec::new();
        stream.read_to_end(&mut all).unwrap();
        let end = all.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&all[..end]).into_owned();
        Answer { status: head[9..12].parse().unwrap(), head, body: all.split_off(end + 4) }
    }

    pub fn own_host(&self) -> String {
        format!("Host: {}", self.host)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET /{}/{path}", self.token), &[self.own_host()], "")
    }

    pub fn post(&self, route: &str, body: Value) -> Answer {
        self.send(
            &format!("POST /{}/api/{route}", self.token),
            &[self.own_host()],
            &body.to_string(),
        )
    }

    /// Starts a job.
    #[track_caller]
    pub fn job(&self, route: &str, request: Value) -> Job<'_> {
        let id = self.post(route, request).json()["job"].as_u64().unwrap();
        Job { served: self, id, messages: Vec::new(), is_done: false }
    }

    #[cfg(target_os = "linux")]
    pub fn end_with(&mut self, signal: Signal) -> ExitStatus {
        kill(Pid::from_raw(self.process.id() as i32), signal).unwrap();
        self.process.wait().unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }
}

#[cfg(target_os = "linux")]
impl Drop for Served {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            self.end_with(Signal::SIGTERM);
        }
    }
}

pub struct Job<'a> {
    served: &'a Served,
    pub id: u64,
    messages: Vec<Value>,
    pub is_done: bool,
}

impl Job<'_> {
    /// The values of the messages of one type that have come so far.
    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.messages.iter().filter(|it| it["type"] == kind).map(|it| &it["value"]).collect()
    }

    #[track_caller]
    pub fn until(&mut self, is_reached: impl Fn(&Self) -> bool) -> &mut Self {
        while !is_reached(self) {
            assert!(!self.is_done, "the job ended early: {:?}", self.all("trouble"));
            let route = format!("api/jobs/{}?from={}", self.id, self.messages.len());
            let mut answer = self.served.get(&route).json();
            self.messages.append(answer["messages"].as_array_mut().unwrap());
            self.is_done = answer["done"] == true;
        }
        self
    }

    #[track_caller]
    pub fn first(&mut self, kind: &str) -> Value {
        self.until(|job| !job.all(kind).is_empty()).all(kind)[0].clone()
    }

    pub fn order(&self, order: Value) {
        self.served.post(&format!("games/{}/orders", self.id), order).json();
    }
}
