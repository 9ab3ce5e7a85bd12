//! Starts and stops the server. Whatever can be wrong is found before it listens.

use std::fs::{self, File};
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use ares_files::disk;
use ares_files::system::RealPath;
use ares_kernel::{Machine, SandboxMode};
use ares_wid::Problem;
use axum::http::{HeaderName, Uri};

use crate::class::Term;
use crate::course::{Reading, Watched};
use crate::queue::{self, Queue};
use crate::state::State;
use crate::store::{Setting, Store, ladders};
use crate::web::{self, Proxy};
use crate::{App, finals, links, roster, secret, system};

pub struct Options {
    pub course: PathBuf,
    pub roster: PathBuf,
    pub address: SocketAddr,
    /// Where students reach the server, if not at `address`.
    pub url: Option<String>,
    /// The header in which a proxy names the user.
    pub user_header: Option<String>,
    pub jobs: Option<usize>,
    /// Options for `sbatch`, to play on Slurm.
    pub sbatch: Option<Vec<String>>,
    pub interrupted: Arc<AtomicBool>,
    pub warn: fn(&str),
}

pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    proxy: Option<Proxy>,
    _lock: File,
}

impl Server {
    /// Makes the course the current folder, as for a tournament that is played in it.
    pub fn start(options: Options) -> Result<Self> {
        let Options { course, roster, address, url, user_header, jobs, sbatch, interrupted, warn } =
            options;
        let root = Reading::of(&course)?.course.root.real_path()?;
        let students = roster::read(&roster)?;
        let roster = roster.real_path()?;
        let url = url.as_deref().map(origin).transpose()?;
        let user_header = user_header.as_deref().map(header_name).transpose()?;
        let sandbox = Machine::this_one()?.sandbox_report(SandboxMode::Require);
        ensure!(
            sandbox.is_complete(),
            "the server runs students' code, so it needs the full sandbox, but {}; see `ares doctor`",
            sandbox.gaps.first().map_or("that is incomplete", String::as_str)
        );
        std::env::set_current_dir(&root)?;
        let course = Reading::of(&root)?;
        queue::own_worlds(&course)?;

        let (state, _lock) = State::claim(&root)?;
        let listener = TcpListener::bind(address).map_err(|error| {
            Problem::new(
                format!("port {} of {}", address.port(), address.ip()),
                format!("cannot listen on it: {error}"),
            )
        })?;
        let url = url.map_or_else(|| own_url(listener.local_addr()?), Ok)?;
        if !address.ip().is_loopback() && !url.starts_with("https:") {
            warn("links and uploads cross the network unencrypted; put a proxy with TLS in front");
        }
        let store = Store::open(&state.database())?;
        let proxy =
            user_header.map(|header| anyhow::Ok(Proxy::new(header, &proxy_secret(&state)?)));
        let proxy = proxy.transpose()?;
        let (terms, course, queue) = (course.terms.clone(), Watched::new(course), Queue::default());
        let app = App { state, store, course, queue, roster, url, sbatch, jobs, interrupted, warn };
        app.store.write(|db| {
            if ladders::in_force(db)?.is_none() {
                ladders::begin_fresh(db, &terms)?;
            }
            // A start that changes nothing writes nothing, and so works on a full disk.
            if Term::load(db)?.url != app.url {
                Term::change(db, |term| term.url.clone_from(&app.url))?;
            }
            roster::apply(db, &students)?;
            links::issue(&app, db)
        })?;
        if let Err(error) = finals::follow_changes(&app) {
            warn(&format!("the results folder may lack changes to the roster: {error:#}"));
        }
        Ok(Self { app: app.into(), listener, proxy, _lock })
    }

    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    pub fn links_file(&self) -> PathBuf {
        self.app.state.links()
    }

    /// Returns once it is interrupted, and every game has ended.
    pub fn serve(self) -> Result<()> {
        let Self { app, listener, proxy, _lock } = self;
        std::thread::scope(|scope| {
            scope.spawn(|| queue::run(&app));
            let served = web::serve(app.clone(), listener, proxy);
            app.interrupted.store(true, Ordering::Relaxed);
            served
        })
    }
}

/// As a browser spells it in `Origin`.
fn origin(url: &str) -> Result<String> {
    let lower = url.to_ascii_lowercase();
    let uri = lower.parse::<Uri>().unwrap_or_default();
    let (Some(scheme @ ("http" | "https")), Some(host)) = (uri.scheme_str(), uri.authority())
    else {
        bail!(Problem::new(url, "write the server's address as https://ares.example.edu"));
    };
    if lower.trim_end_matches('/') != format!("{scheme}://{host}") || lower.contains('@') {
        let cause = "the server needs a host name or a port of its own, with no path after it";
        bail!(Problem::new(url, cause));
    }
    let usual_port = if scheme == "https" { ":443" } else { ":80" };
    Ok(format!("{scheme}://{}", host.as_str().trim_end_matches(usual_port)))
}

fn own_url(address: SocketAddr) -> Result<String> {
    let host = match address.ip() {
        any if any.is_unspecified() => system::host_name()?,
        IpAddr::V4(ip) => ip.to_string(),
        IpAddr::V6(ip) => format!("[{ip}]"),
    };
    origin(&format!("http://{host}:{}", address.port()))
}

fn header_name(name: &str) -> Result<HeaderName, Problem> {
    name.parse()
        .map_err(|_| Problem::new(name, "this is no name of a header, such as X-Remote-User"))
}

fn proxy_secret(state: &State) -> Result<String> {
    let file = state.proxy_secret();
    if !file.exists() {
        disk::write_private(&file, format!("{}\n", secret::fresh()).as_bytes())?;
    }
    let secret = fs::read_to_string(&file)?.trim().to_owned();
    if secret.len() < secret::LENGTH / 2 {
        bail!(Problem::new(
            file.display(),
            "this secret is too short; delete the file to get a new one"
        ));
    }
    Ok(secret)
}
