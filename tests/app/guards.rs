//! What the server refuses. Each test also shows that the same request passes once it is in order,
//! so that only its guard can be what refused it.

use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::served::Served;
use super::{RULES, YARD, course, serve};
use crate::common::{Desk, assert_says};

const REQUESTS: [(&str, &str); 6] = [
    ("GET", ""),
    ("GET", "ui/web/shell.js"),
    ("GET", "page/web/theme.css"),
    ("GET", "api/catalog"),
    ("POST", "api/stamp"),
    ("GET", "api/build/unsaved"),
];

#[track_caller]
fn assert_all_get(status: u16, app: &Served, prefix: &str, headers: &[String]) {
    for (method, path) in REQUESTS {
        let answer = app.send(&format!("{method} {prefix}/{path}"), headers, "{}");
        assert_eq!(answer.status, status, "{method} {prefix}/{path} with {headers:?}");
        assert!(status == 200 || !(answer.text() + &answer.head).contains(&app.token));
    }
}

#[test]
fn a_request_without_the_token_is_refused() {
    let desk = Desk::new();
    let (app, other) = (serve(&desk), serve(&desk));
    assert_all_get(200, &app, &format!("/{}", app.token), &[app.own_host()]);
    let token = &app.token;
    for wrong in [
        "",
        "/",
        "/x",
        &format!("/{}", other.token),
        &format!("/{}", &token[1..]),
        &format!("/{token}0"),
    ] {
        assert_all_get(403, &app, wrong, &[app.own_host()]);
    }
}

#[test]
fn a_request_for_another_host_is_refused() {
    let desk = Desk::new();
    let app = serve(&desk);
    let (prefix, port) = (format!("/{}", app.token), app.host.split_once(':').unwrap().1);
    assert_eq!(app.host.parse::<SocketAddr>().unwrap().ip(), Ipv4Addr::LOCALHOST);
    assert_all_get(200, &app, &prefix, &[format!("Host: localhost:{port}")]);
    assert_all_get(403, &app, &prefix, &[]);
    for name in
        ["other.example", "localhost.example", "127.0.0.1.example", "localhost:1@other.example"]
    {
        assert_all_get(403, &app, &prefix, &[format!("Host: {name}:{port}")]);
    }
}

#[test]
fn a_request_from_another_origin_is_refused() {
    let desk = Desk::new();
    let app = serve(&desk);
    let (prefix, own) = (format!("/{}", app.token), format!("http://{}", app.host));
    let from = |origin: &str| [app.own_host(), format!("Origin: {origin}")];
    assert_all_get(200, &app, &prefix, &from(&own));
    for origin in ["http://other.example", "null", "http://127.0.0.1", &format!("{own}0")] {
        assert_all_get(403, &app, &prefix, &from(origin));
    }
}

/// A request for each place where a path can stand, with its paths below `at`.
fn requests_for(at: &str) -> Vec<(&'static str, Value)> {
    let (yard, fresh) = (format!("{at}/yard.toml"), format!("{at}/fresh.toml"));
    let (team, replay) = (format!("{at}/team"), json!({"file": format!("{at}/game.ares")}));
    vec![
        ("games", json!({"teams": [team], "gate": 0})),
        ("games", json!({"world": format!("{at}/yard.toml"), "gate": 0})),
        ("games", json!({"rules": format!("{at}/rules.toml"), "gate": 0})),
        ("practice/check", json!({"teams": [team]})),
        ("stamp", json!({"teams": [team]})),
        ("replays", json!({"replay": replay})),
        ("replays/difference", json!([replay, replay])),
        ("teams", json!({"name": format!("{at}/new"), "language": "python"})),
        ("build/open", json!({"world": yard})),
        ("build/open", json!({"world": fresh})),
        ("build/open", json!({"rules": format!("{at}/rules.toml")})),
        ("build/edit", json!({"file": yard, "edit": "resize", "rows": 2, "cols": 4})),
        ("build/outlook", json!({"file": yard})),
        ("build/save", json!({"file": fresh})),
        ("build/save", json!({"file": "inside/fresh.toml", "to": fresh, "overwrite": true})),
    ]
}

#[test]
fn a_path_outside_the_folder_is_refused() {
    let desk = Desk::new();
    for at in ["served/inside", "outside"] {
        desk.write(&format!("{at}/yard.toml"), YARD).write(&format!("{at}/rules.toml"), RULES);
        desk.write(&format!("{at}/team/agent.sh"), "").write(&format!("{at}/notes.md"), "Notes");
        desk.ares(&format!("run --rounds 1 --agents 1 --replay {at}/game.ares")).succeeded();
    }
    symlink("../outside", desk.path("served/link")).unwrap();
    symlink("../outside/yard.toml", desk.path("served/village")).unwrap();
    let app = Served::start(desk.command("ui served --no-open --port 0"));

    let absolute = desk.path("outside").display().to_string();
    for (at, status) in [
        ("inside", 200),
        ("../outside", 403),
        ("inside/../../outside", 403),
        ("link", 403),
        (&absolute, 403),
    ] {
        for (route, request) in requests_for(at) {
            assert_eq!(app.post(route, request.clone()).status, status, "{route} {request}");
        }
        assert_eq!(app.get(&format!("api/page?page=folder/{at}/notes.md")).status, status, "{at}");
    }
    assert!(!desk.path("outside/new").exists() && !desk.path("outside/fresh.toml").exists());
    assert_eq!(app.post("games", json!({"world": "village"})).status, 403);
    let listed = app.get("api/catalog").json()["own"].take();
    assert_eq!(listed["worlds"], json!(["inside/fresh.toml", "inside/yard.toml"]));

    // A link in the place of unsaved work is not followed.
    symlink("../outside/yard.toml", desk.path("served/.new.toml.1.recovery")).unwrap();
    assert_eq!(app.post("build/open", json!({"world": "new.toml"})).json()["isUnsaved"], false);
    assert_eq!(app.get("api/build/unsaved").json(), json!(["inside/yard.toml"]));

    let job = app.job("games", json!({"rounds": 1, "agents": 1})).id;
    let kept = json!({"replay": {"job": job, "file": format!("{absolute}/game.ares")}});
    assert_eq!(app.post("replays", kept).status, 403);
}

#[test]
fn a_file_that_an_agent_names_is_shown_only_if_it_is_in_the_folder() {
    let desk = Desk::new();
    desk.write("secret.txt", "a secret\n").write("served/notes.txt", "a note\n");
    desk.write(
        "served/team/agent.toml",
        "run = 'true'\nbuild = 'echo ../secret.txt:1 notes.txt:1 >&2; false'\n",
    );
    let app = Served::start(desk.command("ui served --no-open --port 0"));
    let trouble = app.job("games", json!({"teams": ["team"]})).first("trouble");
    assert_says(trouble["text"].as_str().unwrap(), "secret.txt:1");
    assert_eq!(
        trouble["places"],
        json!([{"file": "notes.txt", "line": 1, "excerpt": [[1, "a note"]]}])
    );
}

#[test]
fn no_request_names_a_command_line() {
    let desk = course();
    let app = serve(&desk);
    for route in ["games", "practice/score", "practice/check"] {
        let answer = app.post(route, json!({"teams": ["cmd:true"]}));
        assert_eq!((answer.status, &*answer.text()), (403, "The app runs no command line."));
        assert_eq!(app.post(route, json!({"teams": ["name=cmd:true"]})).status, 404);
    }
    assert_eq!(app.post("games", json!({"teams": ["mine"], "gate": 0})).status, 200);
}

#[test]
fn the_page_may_load_only_its_own_files() {
    let desk = Desk::new();
    let head = serve(&desk).get("").head;
    for wanted in [
        "default-src 'none'; script-src 'self';",
        "frame-ancestors 'none'",
        "referrer-policy: same-origin",
    ] {
        assert_says(&head, wanted);
    }
}
