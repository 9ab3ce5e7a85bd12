//! `ares submit`, against a real server.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use super::class::{Class, agent, column, course, team};
use super::nginx::Nginx;
use crate::common::{Desk, Ran, assert_says};

fn home() -> Desk {
    let home = Desk::new();
    home.write("mon équipe/agent.sh", agent(2)).write("team.zip", team(3));
    home.write("agent.sh", agent(1)).write("broken.zip", "PK no zip");
    home
}

#[test]
fn a_folder_a_zip_and_a_file_are_handed_in_and_listed() {
    let Some(class) = Class::start(course()) else { return };
    let (home, link) = (home(), &class.links["ada"]);
    let submit = |what: &str| home.ares(&format!("submit {what} --to '{link}'"));
    assert_says(&submit("").succeeded().stdout, "Nothing is handed in yet.");

    let said = submit("'mon équipe'").succeeded().stdout;
    assert_says(&said, "Receipt: submission 1 arrived at 20");
    assert_says(&said, class.history("ada", "sha256")[0].as_str().unwrap());
    assert_eq!(column(&submit("team.zip --json").json()["submissions"], "id"), json!([1, 2]));
    submit("agent.sh").succeeded();
    submit("broken.zip").succeeded();
    class.settle();

    let listed = submit("--json").json()["submissions"].take();
    assert_eq!(column(&listed, "state"), json!(["scored", "scored", "scored", "refused"]));
    assert_eq!(column(&listed, "score"), json!([0.5, 0.75, 0.25, null]));
    let table = submit("").succeeded().stdout;
    let row = table.lines().find(|row| row.contains("counts for your mark")).unwrap();
    assert!(row.trim_start().starts_with("3 ") && row.contains(" 25.0% "), "{table}");
    assert_says(&table, "It was refused");
}

#[test]
fn the_link_may_be_typed_and_is_never_shown() {
    let Some(class) = Class::start(course()) else { return };
    let (home, link) = (home(), &class.links["grace"]);
    let mut command = home.command("submit --json");
    let mut asked = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(asked.stdin.take().unwrap(), "<{link}>\r\n").unwrap();
    assert_eq!(Ran::from(asked.wait_with_output().unwrap()).json()["team"], "blue");

    let wrong = link.replace(class.secret("grace"), &"0".repeat(64));
    for (arguments, code, cause) in [
        (format!("team.zip --to '{wrong}'"), 1, "ask them for a new one"),
        (format!("team.zip --to '{}'", &link[..link.len() - 1]), 2, "copy all of it again"),
        (format!("team.zip --to '{}'", class.links["staff"]), 1, "in no team"),
        (format!("missing --to '{link}'"), 2, "missing: cannot read it"),
        (format!("'{link}'"), 2, "after --to"),
    ] {
        let ran = home.ares(&format!("submit {arguments}"));
        assert!(!ran.stderr.contains(&class.secret("grace")[..16]), "{}", ran.stderr);
        ran.refused(code, cause);
    }
    assert_eq!(class.history("grace", "id"), json!([]));
}

#[test]
fn a_redirect_is_not_followed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("http://{}/login#{}", listener.local_addr().unwrap(), "a".repeat(64));
    let mut command = Desk::new().command(&format!("submit --to '{link}'"));
    let client = command.current_dir("/").stderr(Stdio::piped()).spawn().unwrap();
    let (mut stream, _) = listener.accept().unwrap();
    assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
    stream
        .write_all(b"HTTP/1.1 302 Found\r\nLocation: /campus\r\nContent-Length: 0\r\n\r\n")
        .unwrap();
    Ran::from(client.wait_with_output().unwrap()).refused(1, "not the answer of a class server");
}

#[test]
fn tls_needs_a_certificate_that_the_system_trusts() {
    if !Nginx::is_installed() {
        return;
    }
    let Some(class) = Class::start(course()) else { return };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("https://{}/login#{}", listener.local_addr().unwrap(), class.secret("ada"));
    let _nginx = Nginx::start(&class.desk, listener, &class.host);
    let home = home();
    let mut submit = home.command(&format!("submit team.zip --json --to '{link}'"));
    Ran::from(submit.output().unwrap()).refused(1, "certificate");
    submit.env("SSL_CERT_FILE", class.desk.path("ares.pem"));
    assert_eq!(Ran::from(submit.output().unwrap()).json()["submissions"][0]["id"], 1);
}
