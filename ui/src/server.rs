//! Listens on this machine alone, until it is interrupted.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use ares_grader::course::Sandboxing;
use ares_wid::Problem;
use axum::Router;
use axum::middleware::from_fn_with_state;

use crate::folder::Folder;
use crate::guard::{self, Guard};
use crate::{App, assets};

/// The app takes the first of these that is free.
const USUAL_PORTS: std::ops::Range<u16> = 8742..8762;
const INTERRUPTION_CHECK: Duration = Duration::from_millis(50);

pub struct Server {
    listener: TcpListener,
    origin: String,
    guard: Arc<Guard>,
    app: Arc<App>,
}

impl Server {
    /// Serves the current folder, from which every command finds its course. Port 0 is any free one.
    pub fn bind(port: Option<u16>, sandboxing: Sandboxing) -> Result<Self> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => listen(port).map_err(|error| {
                Problem::new(format!("port {port}"), format!("cannot listen on it: {error}"))
            })?,
            None => USUAL_PORTS
                .into_iter()
                .find_map(|port| listen(port).ok())
                .map_or_else(|| listen(0), Ok)?,
        };
        let folder = Folder::at(&std::env::current_dir()?)?;
        Ok(Self {
            origin: format!("http://{}", listener.local_addr()?),
            listener,
            guard: Arc::new(Guard::new()),
            app: Arc::new(App {
                folder,
                sandboxing,
                jobs: Default::default(),
                drafts: Default::default(),
            }),
        })
    }

    /// Whoever knows it can run the folder's programs.
    pub fn url(&self) -> String {
        format!("{}/{}/", self.origin, self.guard.token())
    }

    /// Other users of the machine can read a command line, so the browser gets an address that
    /// works only once.
    pub fn open_browser(&self) -> std::io::Result<()> {
        open::that_detached(format!("{}/{}/", self.origin, self.guard.new_ticket()))
    }

    /// Returns once `interrupted` is set, and every game has ended.
    pub fn serve(self, interrupted: &AtomicBool) -> Result<()> {
        let Self { listener, guard, app, .. } = self;
        let routes = assets::routes().nest("/api", crate::api()).with_state(Arc::clone(&app));
        let guarded = Router::new().fallback_service(routes);
        let guarded = guarded.layer(from_fn_with_state(guard, guard::admit));
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(axum::serve(listener, guarded).into_future());
            while !interrupted.load(Ordering::Relaxed) {
                tokio::time::sleep(INTERRUPTION_CHECK).await;
            }
            anyhow::Ok(())
        })?;
        // This waits for the requests in hand, so that none starts a job after the last is stopped.
        drop(runtime);
        app.jobs.stop_all();
        Ok(())
    }
}
