//! Every route, as a stranger, a student, another team's student and staff.

use std::collections::BTreeSet;

use super::class::{Class, SETTINGS, course, team};

const ANYONE: [u16; 4] = [200; 4];
const CLASS: [u16; 4] = [401, 200, 200, 200];
const OWN_TEAM: [u16; 4] = [401, 200, 404, 200];
/// Staff find a team's final pages in the results folder.
const OWN_FINAL: [u16; 4] = [401, 200, 404, 404];
const STAFF: [u16; 4] = [401, 403, 403, 200];
const STAFF_FORM: [u16; 4] = [401, 403, 403, 303];

/// Each route with a form, and the statuses for a stranger, Ada of red, Edsger of green and staff.
/// Red has a released final. The rows go in an order in which each can succeed.
const TABLE: &[(&str, &str, [u16; 4])] = &[
    ("GET /assets/{name}", "", ANYONE),
    ("GET /login", "", ANYONE),
    ("POST /login", "link=wrong", [401; 4]),
    ("GET /", "", [401, 200, 200, 303]),
    ("GET /ladder", "", CLASS),
    ("GET /api/ladder", "", CLASS),
    ("GET /api/submissions", "", [401, 200, 200, 403]),
    ("GET /api/status", "", STAFF),
    ("GET /submissions/{submission}", "", OWN_TEAM),
    ("GET /submissions/{submission}/upload", "", OWN_TEAM),
    ("GET /submissions/{submission}/feedback", "", OWN_TEAM),
    ("GET /submissions/{submission}/games/{game}", "", OWN_TEAM),
    ("GET /submissions/{submission}/games/{game}/replay", "", OWN_TEAM),
    ("GET /submissions/{submission}/games/{game}/logs", "", OWN_TEAM),
    ("GET /final/feedback", "", OWN_FINAL),
    ("GET /watch/{page}", "", OWN_FINAL),
    ("GET /staff", "", STAFF),
    ("GET /staff/teams/{team}", "", STAFF),
    ("GET /staff/copies", "", STAFF),
    ("GET /staff/term", "", STAFF),
    ("GET /staff/roster", "", STAFF),
    ("GET /staff/final", "", STAFF),
    ("GET /staff/show", "", STAFF),
    ("GET /staff/show/games/{game}", "", STAFF),
    ("GET /staff/results/{*file}", "", STAFF),
    ("POST /staff/release", "", STAFF_FORM),
    ("POST /staff/reopen", "", STAFF_FORM),
    ("POST /submissions/{submission}/choice", "chosen=true", [401, 303, 404, 303]),
    ("POST /api/submissions", "not a zip", [401, 201, 201, 403]),
    ("POST /api/teams/{team}/submissions", "not a zip", [401, 403, 403, 201]),
    ("POST /staff/retry", "", STAFF_FORM),
    ("POST /staff/deadline", "due=2999-01-01&zone=UTC", STAFF_FORM),
    ("POST /staff/teams/{team}/extension", "until=2999-01-02", STAFF_FORM),
    ("POST /staff/allowance", "allowance=3", STAFF_FORM),
    ("POST /staff/ladder", "", STAFF_FORM),
    ("POST /staff/roster", "", STAFF_FORM),
    ("POST /staff/people", "name=Don&email=don@example.edu&team=blue", STAFF),
    ("POST /staff/people/{person}/team", "team=blue", STAFF_FORM),
    ("POST /staff/people/{person}/link", "", STAFF),
    ("POST /staff/people/{person}/remove", "", STAFF_FORM),
    ("POST /staff/final", "", STAFF_FORM),
    ("POST /logout", "", [401, 303, 303, 303]),
];

#[test]
fn the_table_has_every_route() {
    let tried = BTreeSet::from_iter(TABLE.iter().map(|(route, ..)| route.to_string()));
    assert_eq!(tried, BTreeSet::from_iter(ares_server::routes()));
}

#[test]
fn each_route_answers_only_those_whom_it_is_for_and_no_other_site() {
    let desk = course();
    desk.write("course/tournament.toml", format!("{SETTINGS}reveal = true\n"));
    let Some(class) = Class::start(desk) else { return };
    class.hand_in("ada", team(2));
    class.play_the_final();
    class.order("/staff/release", "");
    let mut watch = std::fs::read_dir(class.desk.path("course/server/results/watch")).unwrap();
    let page = watch.next().unwrap().unwrap().file_name().into_string().unwrap();
    let parts = [
        ("name", "server.css"),
        ("submission", "1"),
        ("game", "1"),
        ("team", "1"),
        ("person", "2"),
        ("page", &page),
        ("*file", "report.html"),
    ];
    let cookies = ["ada", "edsger", "staff"].map(|who| class.cookie(who));
    let cookies = Vec::from_iter(["Cookie: none=0".to_owned()].into_iter().chain(cookies));

    for (route, form, expected) in TABLE {
        let fill = |path: String, (name, value): &(&str, &str)| {
            path.replace(&format!("{{{name}}}"), value)
        };
        let request = parts.iter().fold(route.to_string(), fill);
        let statuses = cookies.iter().map(|cookie| {
            for origin in ["Origin: http://127.0.0.1:1", "Origin: null", "X-No-Origin: 1"] {
                if request.starts_with("POST")
                    && (request != "POST /login" || origin.starts_with("Origin"))
                {
                    class.send(&request, &[cookie.clone(), origin.to_owned()], form).with(403);
                }
            }
            let answer = class.send(&request, &[cookie.clone(), class.origin()], form);
            assert_eq!(answer.header("x-content-type-options"), "nosniff");
            let policy = answer.header("content-security-policy");
            assert!(
                policy.starts_with("default-src 'none'") || policy.starts_with("sandbox"),
                "{request}"
            );
            answer.status
        });
        assert_eq!(Vec::from_iter(statuses), expected, "{request}");
    }
    for cookie in cookies {
        class.send("GET /ladder", &[cookie], "").with(401);
    }
    for file in ["plan.json", "..%2Flinks.csv", "feedback/..%2F..%2Flinks.csv", "%2Fetc%2Fhostname"]
    {
        class.get("staff", &format!("/staff/results/{file}")).with(404);
    }
}
