//! Links, and students who come, move and go.

use serde_json::json;

use super::class::{Class, ROSTER, SERVE, course, team};
use crate::common::assert_says;

fn team_of(class: &Class, who: &str) -> serde_json::Value {
    class.get(who, "/api/submissions").json()["team"].clone()
}

#[test]
fn a_student_who_moves_sees_the_new_teams_work_and_no_longer_the_olds() {
    let Some(mut class) = Class::start(course()) else { return };
    class.hand_in("alan", team(1));
    class.hand_in("grace", team(2));
    let alan = [class.cookie("alan")];
    class.send("GET /submissions/1", &alan, "").with(200);
    class.order("/staff/people/2/team", "team=BLUE");
    class.send("GET /submissions/1", &alan, "").with(404);
    class.send("GET /submissions/2", &alan, "").with(200);
    assert_eq!(class.history("ada", "id"), json!([1]));

    // The file still has Alan in red. It renames Grace's team, drops Edsger and adds Don.
    let changed = ROSTER.replace("Edsger Dijkstra,edsger", "Don Knuth,don");
    class.desk.write("roster.csv", changed.replace('\n', "\r\n"));
    class.restart();
    assert_eq!(team_of(&class, "alan"), "blue");
    class.get("edsger", "/").with(401);
    let ada = class.secret("ada").to_owned();
    class.read_links();
    assert_eq!((team_of(&class, "don"), class.secret("ada")), (json!("green"), &*ada));
    assert!(class.links["ada"].contains(&class.host));

    class.desk.write("roster.csv", ROSTER.replace(",red", ",Crimson Tide"));
    class.order("/staff/roster", "");
    assert_eq!(team_of(&class, "alan"), "Crimson Tide");
    class.get("edsger", "/").with(200);
    class.settle();
    assert_eq!(class.ladder("team"), json!(["blue", "Crimson Tide"]));
}

#[test]
fn revoking_ends_a_link_and_its_sessions_and_gives_a_new_one() {
    let Some(mut class) = Class::start(course()) else { return };
    let session = [class.cookie("ada")];
    std::fs::remove_file(class.desk.path("course/server/links.csv")).unwrap();
    let page = class.post("staff", "/staff/people/1/link", "").with(200).text();
    class.get("ada", "/").with(401);
    class.send("GET /", &session, "").with(401);
    class.send("POST /login", &[], format!("link={}", class.secret("ada"))).with(401);
    class.get("alan", "/").with(200);
    assert_eq!(class.desk.read("course/server/links.csv").lines().count(), 2);
    class.read_links();
    assert_says(&page, class.secret("ada"));
    class.get("ada", "/").with(200);

    class.post("staff", "/staff/people", "name=%3Dcmd&email=new@example.edu&team=").with(200);
    assert_says(&class.desk.read("course/server/links.csv"), "\n'=cmd,new@example.edu,,http");
    class.read_links();
    assert_says(&class.post("new", "/api/submissions", team(1)).with(403).text(), "no team");
    assert_says(&class.get("new", "/").with(200).text(), "no team");
}

#[test]
fn it_takes_canvas_rosters_and_refuses_one_that_is_unclear() {
    let desk = course();
    for (roster, mistake) in [
        ("name,email,team\n", "lists nobody"),
        ("name,email\nAda,ada@example.edu\n", "needs a header"),
        ("email,team\nada@example.edu,red\nADA@example.edu,blue\n", "already in red, on line 2"),
    ] {
        desk.write("roster.csv", roster).ares(SERVE).refused(2, mistake);
        assert!(!desk.path("course/server").exists());
    }
    let canvas = "\u{feff}name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id\r\n\
                  \"Lovelace, Ada\",11,30004,ada@example.edu,L1,<b>/../red,7\r\n";
    desk.write("roster.csv", canvas);
    let Some(class) = Class::start(desk) else { return };
    class.hand_in("ada", team(5));
    class.play_the_final();
    class.order("/staff/release", "");
    assert_says(&class.get("ada", "/").text(), "100 of 100");
    for page in ["/staff", "/staff/roster", "/staff/final", "/staff/show?names=true", "/ladder"] {
        assert_says(&class.get("staff", page).with(200).text(), "&lt;b&gt;");
    }
}
