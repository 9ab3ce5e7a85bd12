//! From an upload to a place on the ladder.

use std::fs::{self, Permissions};
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::class::{
    Class, RULES, SERVE, SETTINGS, agent, column, course, heap, team, wait_for, zip,
};
use crate::common::{SEARCH_PATH, assert_says};

#[test]
fn an_upload_gets_a_receipt_a_score_and_a_place_among_aliases() {
    let desk = course();
    desk.write("course/students/curve.toml", "version = 1\ncurve = [[0, 0], [\"greedy\", 80]]\n");
    let Some(class) = Class::start(desk) else { return };
    let receipt = class.post("ada", "/api/submissions?name=team.zip", "abc").with(201).json();
    assert_eq!(
        receipt["sha256"],
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    assert_eq!((&receipt["team"], &receipt["state"]), (&json!("red"), &json!("queued")));
    class.post("alan", "/api/submissions?name=agent.sh", agent(1)).with(201);
    class.desk.write("mine/agent.sh", agent(3));
    class.desk.ares(&format!("submit mine --to '{}'", class.links["grace"])).succeeded();
    class.settle();

    assert_eq!(class.history("ada", "score")[1], 0.25);
    assert_eq!(class.history("ada", "mark")[1], 20.0);
    let listed = class.desk.json(&format!("submit --to '{}'", class.links["grace"]));
    assert_eq!(column(&listed["submissions"], "state"), json!(["scored"]));
    let ladder = class.get("ada", "/api/ladder").json();
    assert_eq!(column(&ladder["teams"], "score"), json!([0.75, 0.25]));
    assert_eq!(column(&ladder["teams"], "own"), json!([false, true]));
    assert_eq!(column(&ladder["anchors"], "score"), json!([1.0]));
    for page in ["/api/ladder", "/ladder", "/"].map(|path| class.get("ada", path).text()) {
        assert!(!page.contains("blue") && !page.contains("Grace"), "{page}");
    }
    assert_says(&class.get("ada", "/submissions/2/games/1/logs").text(), "I save 1 &lt;i&gt;");
    let replay = class.get("ada", "/submissions/2/games/2/replay").with(200);
    class.desk.write("game.ares", replay.body).ares("verify game.ares").succeeded();
}

#[test]
fn only_what_would_score_nothing_is_refused_and_it_displaces_no_submission() {
    let Some(class) = Class::start(course()) else { return };
    let mut bomb = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let quickly = zip::write::SimpleFileOptions::default().compression_level(Some(1));
    bomb.start_file("agent.sh", quickly).unwrap();
    (0..101).for_each(|_| bomb.write_all(&[b'#'; 1 << 20]).unwrap());
    let crashes_later = agent(2).replace("[ $# = 0 ] || shift", "[ $# = 0 ] && exit 3; shift");
    let uploads = [
        (zip(&[("agent.sh", &crashes_later)]), ""),
        (team(4)[..60].to_vec(), "damaged"),
        (zip(&[("agent.py", "def broken(:\n")]), "first round"),
        (
            zip(&[
                ("agent.toml", "run = 'sh a.sh'\nbuild = 'echo typo >&2; false'\n"),
                ("a.sh", ""),
            ]),
            "typo",
        ),
        (zip(&[("notes.txt", "no code")]), "refused"),
        (bomb.finish().unwrap().into_inner(), "100 MiB"),
    ];
    uploads.iter().for_each(|(upload, _)| drop(class.hand_in("ada", upload)));
    class.settle();
    assert_eq!(class.history("ada", "counts"), json!([true, false, false, false, false, false]));
    assert_eq!(class.history("ada", "score")[0], 0.5);
    for (at, (_, reason)) in uploads.iter().enumerate().skip(1) {
        assert_eq!(class.history("ada", "state")[at], "refused");
        assert_says(class.history("ada", "note")[at].as_str().unwrap(), reason);
    }
    assert_says(&class.get("ada", "/submissions/3").text(), "SyntaxError");
    assert_says(&class.get("ada", "/").text(), "9 of 10 ladder runs");
    assert_says(&class.get("staff", "/staff").text(), "crashes");
    class.post("ada", "/submissions/2/choice", "chosen=true").with(400);
}

#[test]
fn past_its_allowance_a_team_still_hands_in_and_only_the_games_wait() {
    let Some(class) = Class::start(course()) else { return };
    class.order("/staff/allowance", "allowance=1");
    class.hand_in("ada", team(1));
    class.settle();
    class.hand_in("ada", team(2));
    wait_for(|| class.history("ada", "note")[1].as_str()?.contains("allowance").then_some(()));
    class.hand_in("grace", team(3));
    wait_for(|| (class.history("grace", "state") == json!(["scored"])).then_some(()));
    assert_eq!(class.history("ada", "state"), json!(["scored", "queued"]));
    assert_eq!(class.history("ada", "counts"), json!([false, true]));
    assert_eq!(class.ladder("score"), json!([0.75, 0.25]));
    class.order("/staff/allowance", "allowance=2");
    class.settle();
    assert_eq!(class.ladder("score"), json!([0.75, 0.5]));
}

#[test]
fn new_worlds_and_new_rules_each_begin_a_ladder_that_what_counts_plays_for_free() {
    let Some(class) = Class::start(course()) else { return };
    class.hand_in("ada", team(3));
    class.hand_in("ada", team(2));
    class.settle();
    class.order("/staff/allowance", "allowance=1");
    class.desk.write("course/ladder/rung.toml", heap(8));
    class.order("/staff/ladder", "");
    class.settle();
    assert_eq!(class.history("ada", "score"), json!([0.75, 0.25]));
    assert_eq!(class.history("ada", "on_this_ladder"), json!([false, true]));
    class.post("alan", "/submissions/1/choice", "chosen=true").with(303);
    class.settle();
    assert_eq!(class.ladder("score"), json!([0.375]));

    class.desk.write("course/students/world_rules.toml", "[game\n");
    wait_for(|| class.get("staff", "/staff").text().contains("have a mistake").then_some(()));
    assert_eq!(class.ladder("score"), json!([0.375]));
    class.desk.write("course/students/world_rules.toml", RULES.replace("rounds = 6", "rounds = 1"));
    wait_for(|| (class.ladder("score") == json!([0.125])).then_some(()));
    let receipt = class.hand_in("ada", team(4));
    assert_says(receipt["note"].as_str().unwrap(), "your team chose submission 1");
}

#[test]
fn drawn_worlds_are_not_the_hidden_ones_and_each_draw_has_others() {
    let desk = course();
    fs::remove_dir_all(desk.path("course/ladder")).unwrap();
    desk.write("course/students/world_rules.toml", "version = 1\nextends = \"path\"\n");
    desk.write("course/tournament.toml", SETTINGS);
    let Some(class) = Class::start(desk) else { return };
    let first_world = |ladder: u64| {
        wait_for(|| (class.get("ada", "/api/ladder").json()["ladder"] == ladder).then_some(()));
        let mut worlds =
            fs::read_dir(class.desk.path(&format!("course/server/ladders/{ladder}/worlds")))
                .unwrap();
        let world = worlds.next().unwrap().unwrap();
        assert_says(world.file_name().to_str().unwrap(), "terrain");
        fs::read_to_string(world.path()).unwrap()
    };
    let first = first_world(1);
    class.order("/staff/ladder", "");
    assert_ne!(first, first_world(2));

    class.desk.write("course/ladder/renamed.toml", heap(5));
    assert_says(&class.post("staff", "/staff/ladder", "").with(400).text(), "also a hidden");
}

#[test]
fn what_the_machine_lacks_costs_a_team_nothing_and_is_played_once_it_is_there() {
    let desk = course();
    desk.write("course/tournament.toml", format!("{SETTINGS}environment = [\"tools\"]\n"));
    desk.write("course/tools/bin/readme", "");
    let Some(class) = Class::start(desk) else { return };
    class.hand_in("ada", zip(&[("agent.toml", "run = 'rare-shell a.sh'"), ("a.sh", &agent(2))]));
    class.hand_in("grace", team(1));
    wait_for(|| class.get("staff", "/staff").text().contains("it needs rare-shell").then_some(()));
    wait_for(|| (class.ladder("team") == json!(["blue"])).then_some(()));
    assert_eq!(class.history("ada", "state"), json!(["queued"]));
    assert_says(&class.get("ada", "/").text(), "10 of 10 ladder runs");

    let shell = "course/tools/bin/rare-shell";
    class.desk.write(shell, "#!/bin/sh\nexec sh \"$@\"\n");
    fs::set_permissions(class.desk.path(shell), Permissions::from_mode(0o755)).unwrap();
    class.order("/staff/retry", "");
    class.settle();
    assert_eq!(class.ladder("score"), json!([0.5, 0.25]));
}

#[test]
fn a_team_that_takes_for_ever_holds_up_neither_another_team_nor_a_stop() {
    let Some(mut class) = Class::start(course()) else { return };
    let endless = zip(&[("agent.toml", "run = 'sh a.sh'\nbuild = 'sleep 9999'\n"), ("a.sh", "")]);
    (0..5).for_each(|_| drop(class.hand_in("ada", &endless)));
    class.hand_in("grace", team(1));
    wait_for(|| (class.ladder("team") == json!(["blue"])).then_some(()));
    class.restart();
    assert_eq!(class.history("ada", "state")[0], "queued");
}

#[test]
fn uploads_are_checked_while_the_ladder_is_not_ready() {
    let desk = course();
    desk.write("course/tournament.toml", format!("{SETTINGS}baseline = \"staff\"\n"));
    desk.write("course/staff/agent.toml", "run = 'sh a.sh'\nbuild = 'false'\n");
    desk.write("course/staff/a.sh", agent(2));
    let Some(class) = Class::start(desk) else { return };
    class.hand_in("ada", team(1));
    class.hand_in("grace", "no zip");
    wait_for(|| (class.history("grace", "state") == json!(["refused"])).then_some(()));
    wait_for(|| class.history("ada", "note")[0].as_str()?.contains("new ladder").then_some(()));
    wait_for(|| class.get("staff", "/staff").text().contains("the baseline team").then_some(()));

    class.desk.write("course/staff/agent.toml", "run = 'sh a.sh'\n");
    class.order("/staff/retry", "");
    class.settle();
    assert_eq!(class.ladder("score"), json!([0.5]));
}

#[test]
fn a_lone_main_py_for_aegis_plays_and_raw_scores_with_no_curve_get_no_expected_mark() {
    let desk = course();
    let rules = "version = 1\nextends = \"aegis-game\"\n[game]\nagents = 1\nrounds = 6\n";
    desk.write("course/students/world_rules.toml", rules);
    desk.write("course/tournament.toml", format!("{SETTINGS}score = \"raw\"\n"));
    let Some(class) = Class::start(desk) else { return };
    let main = "from aegis_game.stub import *\n\ndef think():\n    save()\n";
    class.post("ada", "/api/submissions?name=main.py", main).with(201);
    class.settle();
    assert_eq!(class.history("ada", "score"), json!([400.0]));
    assert_eq!(class.history("ada", "mark"), json!([null]));
    for (who, page) in [("ada", "/"), ("ada", "/submissions/1"), ("staff", "/staff")] {
        assert_says(&class.get(who, page).with(200).text(), "400.00");
    }
}

#[test]
fn slurm_plays_the_ladder_and_the_final() {
    let desk = course();
    let sbatch =
        "echo \"$*\" >>\"$SITE/submitted\"; SLURM_ARRAY_TASK_ID=0 sh slurm/task.sh >&2; echo 41";
    for (name, script) in [("sbatch", sbatch), ("squeue", ""), ("scancel", "")] {
        let file = format!("site/{name}");
        desk.write(&file, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(desk.path(&file), Permissions::from_mode(0o755)).unwrap();
    }
    let mut command =
        desk.command(&SERVE.replace("--jobs 2", "--slurm --sbatch=--partition=teaching"));
    let site = desk.path("site");
    command.env("PATH", format!("{}:{}", site.display(), *SEARCH_PATH)).env("SITE", site);
    let Some(class) = Class::start_with(desk, command) else { return };
    class.hand_in("ada", team(2));
    class.settle();
    assert_eq!(class.ladder("score"), json!([0.5]));
    class.play_the_final();
    class.desk.ares("verify course/server/results").succeeded();
    assert_eq!(class.desk.read("site/submitted").matches("--partition=teaching").count(), 2);
}
