//! A real nginx with TLS, set up by the manual's own file.

use std::fs;
use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::process::{Child, Command};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::needs::has_toolchain;
use crate::common::{Desk, repo};

/// Debian keeps nginx where only root's `PATH` looks.
const WITH_SBIN: &str = "PATH=$PATH:/usr/sbin";

pub struct Nginx(Child);

impl Nginx {
    pub fn is_installed() -> bool {
        has_toolchain("nginx", &format!("{WITH_SBIN} nginx -v && openssl version"))
    }

    /// Takes over `listener`, and passes its requests on to the server at `host`.
    pub fn start(desk: &Desk, listener: TcpListener, host: &str) -> Self {
        let [key, certificate] =
            ["ares.key", "ares.pem"].map(|name| desk.path(name).display().to_string());
        let request =
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost";
        let mut openssl = Command::new("openssl");
        let extensions = ["subjectAltName=IP:127.0.0.1", "basicConstraints=critical,CA:FALSE"];
        openssl.args(request.split(' ')).args(["-keyout", &key, "-out", &certificate]);
        openssl.args(extensions.into_iter().flat_map(|it| ["-addext", it]));
        assert!(openssl.output().unwrap().status.success());

        let mut server = fs::read_to_string(repo("docs/server/nginx.conf")).unwrap();
        for (theirs, ours) in [
            ("listen 443", &*format!("listen {}", listener.local_addr().unwrap())),
            ("ares.example.edu", "localhost"),
            ("/etc/ssl/certs/ares.pem", &certificate),
            ("/etc/ssl/private/ares.key", &key),
            ("127.0.0.1:8800", host),
        ] {
            assert!(server.contains(theirs), "{theirs}");
            server = server.replace(theirs, ours);
        }
        let kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = kinds.map(|kind| format!("{kind}_temp_path {kind};\n")).concat();
        // Under root, the workers would become a user that cannot enter the test's folder.
        let main = "daemon off; user root; pid nginx.pid; error_log error.log; events {}";
        desk.write(
            "nginx/nginx.conf",
            format!("{main}\nhttp {{\naccess_log access.log;\n{temporary}{server}}}\n"),
        );

        // nginx listens on the sockets that the variable `NGINX` names.
        listener.set_nonblocking(true).unwrap();
        let start = format!(
            "{WITH_SBIN}; NGINX='3;' exec nginx -p \"$0\" -c nginx.conf -e error.log 3<&0 </dev/null"
        );
        let mut nginx = Command::new("sh");
        Self(
            nginx
                .args(["-c", &start])
                .arg(desk.path("nginx"))
                .stdin(OwnedFd::from(listener))
                .spawn()
                .unwrap(),
        )
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = kill(Pid::from_raw(self.0.id() as i32), Signal::SIGTERM);
        let _ = self.0.wait();
    }
}
