use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use super::trial::{MACHINES, OFF, Trial};
use crate::common::{Desk, has_sandbox};

fn with_sockets(attempt: &str) -> Trial {
    Trial::of(&format!("from socket import *\n{attempt}"))
}

#[test]
fn tcp_is_refused() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    with_sockets(&format!("socket().connect(('127.0.0.1', {port}))")).is_refused();
}

#[test]
fn udp_is_refused() {
    let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    with_sockets(&format!("socket(type=SOCK_DGRAM).sendto(b'a', ('127.0.0.1', {port}))"))
        .is_refused();
}

#[test]
fn listening_is_refused() {
    with_sockets("create_server(('127.0.0.1', 0))").is_refused();
}

#[test]
fn unix_sockets_are_refused() {
    let desk = Desk::new();
    let (stream, datagram) = (desk.path("stream"), desk.path("datagram"));
    let name = SocketAddr::from_abstract_name(stream.to_str().unwrap()).unwrap();
    let _listeners = (
        UnixListener::bind(&stream).unwrap(),
        UnixListener::bind_addr(&name).unwrap(),
        UnixDatagram::bind(&datagram).unwrap(),
    );
    for attempt in [
        format!("socket(AF_UNIX).connect({stream:?})"),
        format!("socket(AF_UNIX).connect('\\0' + {stream:?})"),
        format!("socketpair(type=SOCK_DGRAM)[0].sendto(b'a', {datagram:?})"),
    ] {
        with_sockets(&attempt).is_refused();
    }
}

#[test]
fn a_framed_agent_reaches_no_other_port() {
    if !has_sandbox() {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let trial = Trial::of("");
    // The first call would disconnect an inherited socket, which could then be used anew.
    let agent = format!(
        "import ctypes, socket; ctypes.CDLL(None).connect(0, bytes(16), 16)\n\
         socket.socket().connect(('127.0.0.1', {port}))"
    );
    trial
        .desk
        .write("suspect/agent.py", agent)
        .write("suspect/agent.toml", "dialect = 'ares-2014'");
    for without in MACHINES.into_iter().chain(["namespaces"]) {
        assert_eq!(trial.play(without, "--sandbox require").sandbox["network"], true);
        assert!(listener.accept().is_err(), "{without}");
    }
    trial.play("namespaces", OFF);
    assert!(listener.accept().is_ok());
}
