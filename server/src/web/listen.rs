//! Takes connections. Each carries one request, and none may stay for long.

use std::collections::HashMap;
use std::future::poll_fn;
use std::net::{IpAddr, TcpListener};
use std::pin::Pin;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWrite;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::limits::{
    CONNECTION_TIME, CONNECTIONS, CONNECTIONS_OF_A_PEER, HEADER_BYTES, HEADER_TIME,
};
use super::{Proxy, guard};
use crate::{App, system};

const INTERRUPTION_CHECK: Duration = Duration::from_millis(50);
const DRAIN_TIME: Duration = Duration::from_secs(3);
const HANDLER_THREADS: usize = 16;

pub fn serve(app: Arc<App>, listener: TcpListener, proxy: Option<Proxy>) -> Result<()> {
    // Half of the open files stay free for games and the database.
    let most = system::allow_open_files(4 * CONNECTIONS as u64)? as usize / 2;
    let router = guard::router(app.clone(), proxy)?;
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.max_blocking_threads(HANDLER_THREADS).enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        tokio::spawn(accept(listener, router, most.min(CONNECTIONS)));
        while !app.interrupted.load(Ordering::Relaxed) {
            sleep(INTERRUPTION_CHECK).await;
        }
        Ok(())
    })
}

async fn accept(listener: tokio::net::TcpListener, router: Router, most: usize) {
    // Each connection holds a clone of both, so their counts are the numbers of connections.
    let (all, mut peers) = (Arc::new(()), HashMap::<IpAddr, Weak<()>>::new());
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(INTERRUPTION_CHECK).await;
            continue;
        };
        peers.retain(|_, connections| connections.strong_count() > 0);
        let own = peers.get(&peer.ip()).and_then(Weak::upgrade).unwrap_or_default();
        // A proxy on this machine speaks for everyone.
        let is_greedy = !peer.ip().is_loopback() && Arc::strong_count(&own) > CONNECTIONS_OF_A_PEER;
        if is_greedy || Arc::strong_count(&all) > most {
            continue;
        }
        peers.insert(peer.ip(), Arc::downgrade(&own));
        let (counted, router) = ((all.clone(), own), router.clone());
        tokio::spawn(async move {
            let _ = timeout(CONNECTION_TIME, answer(stream, router)).await;
            drop(counted);
        });
    }
}

async fn answer(stream: TcpStream, router: Router) -> Result<()> {
    stream.set_nodelay(true)?;
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(HEADER_BYTES)
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut stream = connection.without_shutdown().await?.io.into_inner();
    poll_fn(|context| Pin::new(&mut stream).poll_shutdown(context)).await?;
    // To close with a refused upload unread would reset the connection, and lose the refusal.
    let drain = async {
        let mut unread = vec![0; HEADER_BYTES];
        while stream.readable().await.is_ok() {
            match stream.try_read(&mut unread) {
                Ok(1..) => tokio::task::yield_now().await,
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
                _ => break,
            }
        }
    };
    Ok(timeout(DRAIN_TIME, drain).await?)
}
