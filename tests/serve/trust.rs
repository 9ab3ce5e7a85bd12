//! Secrets, the sandbox, the proxy's header, and limits.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::class::{Class, SERVE, SETTINGS, agent, course, team, zip};
use crate::common::{Ran, assert_says};

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn no_secret_is_logged_or_stored_but_in_links_csv_which_only_its_owner_reads() {
    let Some(mut class) = Class::start(course()) else { return };
    let login = class.send("POST /login", &[], format!("link={}", class.secret("ada"))).with(303);
    let cookie = login.header("set-cookie");
    assert_says(cookie, "; HttpOnly; SameSite=Lax");
    let session = cookie.split([';', '=']).nth(1).unwrap().to_owned();
    class.hand_in("ada", team(1));
    class.settle();
    class.stop();

    let links = class.desk.path("course/server/links.csv");
    assert!(
        class.desk.read("course/server/links.csv").starts_with(
            "name,email,team,link\nAda Lovelace,ada@example.edu,red,http://127.0.0.1:"
        )
    );
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&links), mode(links.parent().unwrap())), (0o600, 0o700));
    let holders = |secret: &str| {
        assert_eq!(secret.len(), 64);
        let files = files_below(class.desk.root()).into_iter();
        Vec::from_iter(
            files.filter(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(secret)),
        )
    };
    assert_eq!(holders(class.secret("ada")), [links]);
    assert!(holders(class.secret("staff")).is_empty() && holders(&session).is_empty());
}

#[test]
fn another_persons_link_replaces_no_session_unasked() {
    let Some(class) = Class::start(course()) else { return };
    let (ada, form) =
        ([class.cookie("ada"), class.origin()], format!("link={}", class.secret("grace")));
    let asked = class.send("POST /login", &ada, &form).with(200);
    assert_says(&asked.text(), "belongs to <b><bdi>Grace Hopper");
    assert_eq!(asked.header("set-cookie"), "");
    class.send("POST /login", &ada, format!("{form}&switch=true")).with(303);
}

#[test]
fn a_header_names_the_user_only_beside_the_proxys_secret() {
    let desk = course();
    let command = desk.command(&format!(
        "{SERVE} --user-header X-Remote-User --url HTTPS://Ares.Example.edu:443/"
    ));
    let Some(class) = Class::start_with(desk, command) else { return };
    assert!(class.links["ada"].starts_with("https://ares.example.edu/login#"));
    let proof = format!("X-Ares-Proxy: {}", class.desk.read("course/server/proxy-secret").trim());
    let [ada, staff, unknown] =
        ["ADA", "staff", "eve"].map(|it| format!("X-Remote-User: {it}@example.edu"));
    for (request, headers, status) in [
        ("GET /", vec![&*ada, &proof], 200),
        ("GET /staff", vec![&ada, &proof], 403),
        ("GET /staff", vec![&staff, &proof], 200),
        ("GET /", vec![&ada], 401),
        ("GET /", vec![&ada, "X-Ares-Proxy: guess"], 401),
        ("GET /", vec![&unknown, &proof], 401),
        ("GET /", vec![&staff, &ada, &proof], 401),
        ("POST /staff/retry", vec![&staff, &proof], 403),
        ("POST /staff/retry", vec![&staff, &proof, &class.origin()], 403),
        ("POST /staff/retry", vec![&staff, &proof, "Origin: https://ares.example.edu"], 303),
    ] {
        let headers = Vec::from_iter(headers.into_iter().map(str::to_owned));
        assert_eq!(class.send(request, &headers, "").status, status, "{request} {headers:?}");
    }
}

#[test]
fn agents_and_builds_cannot_read_the_servers_state_even_in_a_folder_that_they_are_granted() {
    let desk = course();
    desk.write(
        "course/tournament.toml",
        format!("{SETTINGS}environment = [\".\"]\nreveal = true\n"),
    );
    desk.write("course/open.txt", "").write("course/grades.toml", "version = 2\n");
    fs::rename(desk.path("roster.csv"), desk.path("course/roster.csv")).unwrap();
    let mut command = desk.command(&SERVE.replace("roster.csv", "course/roster.csv"));
    desk.write("cache/empty", "");
    command.env("ARES_CACHE", desk.path("cache"));
    let Some(class) = Class::start_with(desk, command) else { return };
    let secrets = "server/links.csv server/class.sqlite server/ladders/1/worlds/rung.toml ladder/rung.toml hidden/vault.toml tournament.toml";
    let spy = format!(
        "for file in open.txt {secrets} roster.csv grades.toml; do cat {}/$file >/dev/null 2>&1 && echo \"read $file.\"; done; true\n",
        class.desk.path("course").display()
    );
    let manifest = "run = 'sh agent.sh'\nbuild = 'sh spy.sh > built'\n";
    let agent = format!("sh spy.sh >&2; cat built >&2\n{}", agent(1));
    class.hand_in("ada", zip(&[("agent.toml", manifest), ("agent.sh", &agent), ("spy.sh", &spy)]));
    class.settle();
    let logs = class.get("ada", "/submissions/1/games/1/logs").with(200).text();
    assert_eq!(
        (logs.matches("read open.txt").count(), logs.matches("read ").count()),
        (2, 2),
        "{logs}"
    );
    assert_eq!(files_below(&class.desk.path("cache")).len(), 1, "a build was kept outside");

    class.play_the_final();
    class.order("/staff/release", "");
    let feedback = class.get("ada", "/final/feedback").text().replace("&#x2f;", "/");
    assert_says(&feedback, "read open.txt");
    for file in secrets.split(' ').chain(["roster.csv", "grades.toml"]) {
        assert!(!feedback.contains(&format!("read {file}.")), "{file}");
    }
}

#[test]
fn it_refuses_to_start_without_the_sandbox_or_beside_another_server() {
    let desk = course();
    desk.write("course/tournament.toml", format!("{SETTINGS}sandbox = \"off\"\n"));
    let without = desk.command(SERVE).env("ARES_WITHOUT", "seccomp").output().unwrap();
    Ran::from(without).refused(1, "needs the full sandbox");
    desk.ares("serve . --roster roster.csv").refused(2, "no course folder");
    desk.ares(&format!("{SERVE} --url https://example.edu/ares")).refused(2, "no path");
    let Some(class) = Class::start(desk) else { return };
    assert!(class.host.starts_with("127.0.0.1:"));
    let links = class.desk.read("course/server/links.csv");
    class.desk.ares(SERVE).refused(1, "already running");
    assert_eq!(class.desk.read("course/server/links.csv"), links);
}

#[test]
fn too_much_is_refused_before_it_is_sent_and_slow_clients_hold_nobody_up() {
    let Some(class) = Class::start(course()) else { return };
    let head = |path: &str, who: &str, length: &str| {
        format!("POST {path} HTTP/1.1\r\n{who}\r\n{length}\r\n\r\n")
    };
    let (ada, huge) = (class.bearer("ada"), format!("Content-Length: {}", (20 << 20) + 1));
    let stalled = Vec::from_iter((0..100).map(|at| {
        let mut stream = TcpStream::connect(&class.host).unwrap();
        let request = head("/api/submissions", &class.bearer("grace"), "Content-Length: 9");
        stream.write_all(&request.as_bytes()[..request.len() - at % 2]).unwrap();
        stream
    }));
    assert_says(
        &class.exchange(head("/api/submissions", &ada, &huge).as_bytes()).with(413).text(),
        "20 MiB",
    );
    class
        .exchange(
            head("/api/submissions", "Authorization: Bearer 0", "Content-Length: 9").as_bytes(),
        )
        .with(401);
    class.exchange(head("/login", &ada, "Content-Length: 20000").as_bytes()).with(413);
    let chunks = format!("100000\r\n{}\r\n", "x".repeat(1 << 20)).repeat(21) + "0\r\n\r\n";
    class
        .exchange(
            (head("/api/submissions", &ada, "Transfer-Encoding: chunked") + &chunks).as_bytes(),
        )
        .with(413);
    class.post("ada", "/api/submissions", "").with(400);
    drop(stalled);

    (0..100).for_each(|_| drop(class.hand_in("ada", "no zip")));
    class.post("alan", "/api/submissions", "no zip").with(429);
    assert_eq!(class.hand_in("edsger", "no zip")["id"], 101);
}
