//! Backups, the database's versions, and deleting a class's data.

use std::fs;
use std::io::Read;

use serde_json::json;

use super::class::{Class, SERVE, SETTINGS, agent, course, team, wait_for};
use crate::common::{Desk, assert_says, has_sandbox, repo};

const DATABASE: &str = "course/server/class.sqlite";

#[test]
fn a_backup_of_a_running_server_restores_its_links_uploads_and_ladder() {
    let Some(mut class) = Class::start(course()) else { return };
    let upload = team(3);
    class.hand_in("ada", &upload);
    class.hand_in("grace", team(1));
    class.settle();
    let ladder = class.get("staff", "/api/ladder").json();
    let replay = || class.get("ada", "/submissions/1/games/1/replay").body;
    let digest =
        class.desk.write("before.ares", replay()).json("verify before.ares")["digest"].clone();
    class.desk.ares("serve course --backup backup.sqlite").succeeded();
    class.desk.ares(&format!("serve course --backup {DATABASE}")).refused(2, "outside");

    class.desk.ares("serve course --delete-data").refused(1, "already running");
    class.stop();
    class.desk.ares("serve course --delete-data").succeeded();
    assert!(
        !class.desk.path("course/server").exists() && class.desk.path("course/hidden").exists()
    );
    class.desk.ares("serve course --delete-data").refused(2, "no server has run here");

    class.desk.write(DATABASE, fs::read(class.desk.path("backup.sqlite")).unwrap());
    class.restart();
    assert_eq!(class.get("ada", "/submissions/1/upload").body, upload);
    let replay = wait_for(|| {
        Some(class.get("ada", "/submissions/1/games/1/replay")).filter(|it| it.status == 200)
    });
    assert!(digest.is_string());
    assert_eq!(
        class.desk.write("after.ares", replay.body).json("verify after.ares")["digest"],
        digest
    );
    wait_for(|| (class.get("grace", "/submissions/2/feedback").status == 200).then_some(()));
    class.settle();
    assert_eq!(class.get("staff", "/api/ladder").json(), ladder);
}

#[test]
fn a_restored_final_has_the_same_seeds_and_the_instructors_overrides() {
    let desk = course();
    desk.write("course/tournament.toml", SETTINGS.replace("secret", "# secret"));
    let Some(mut class) = Class::start(desk) else { return };
    class.hand_in("ada", team(3));
    class.play_the_final();
    let [file, games] =
        ["grades.toml", "games.csv"].map(|it| format!("course/server/results/{it}"));
    let appeal = "[[override]]\nteam = \"red\"\nmark = 77\nreason = \"Appeal\"\n";
    let played = class.desk.write(&file, class.desk.read(&file) + appeal).read(&games);
    class.desk.ares("serve course --backup backup.sqlite").succeeded();
    class.stop();
    class.desk.ares("serve course --delete-data").succeeded();

    class.desk.write(DATABASE, fs::read(class.desk.path("backup.sqlite")).unwrap());
    class.restart();
    class.play_the_final();
    class.order("/staff/release", "");
    assert_eq!(class.desk.read(&games), played);
    assert_says(&class.get("ada", "/").text(), "77 of 100");
}

#[test]
fn a_folder_of_other_files_is_neither_used_nor_deleted() {
    let desk = course();
    desk.write("course/server/notes.txt", "mine");
    desk.ares("serve course --delete-data").refused(2, "no server has run here");
    if has_sandbox() {
        desk.ares(SERVE).refused(2, "holds other files");
    }
    assert_eq!(desk.read("course/server/notes.txt"), "mine");
}

const FROZEN: &str = "tests/serve/fixtures/class-1.sqlite.gz";
const FROZEN_LINK: &str = "tests/serve/fixtures/class-1.link";

fn with_frozen_database(change: impl FnOnce(&mut Vec<u8>)) -> Desk {
    let (desk, mut bytes) = (course(), Vec::new());
    flate2::read::GzDecoder::new(fs::File::open(repo(FROZEN)).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    change(&mut bytes);
    desk.write(DATABASE, bytes);
    desk
}

#[test]
fn a_database_of_version_1_still_opens() {
    let Some(mut class) = Class::start(with_frozen_database(|_| ())) else { return };
    class
        .links
        .insert("ada".to_owned(), fs::read_to_string(repo(FROZEN_LINK)).unwrap().trim().to_owned());
    assert_eq!(class.history("ada", "counts"), json!([true, false, false]));
    assert_eq!(class.history("ada", "state")[2], "refused");
    assert_eq!(class.get("ada", "/submissions/1/upload").text(), agent(2));
    assert_says(&class.get("ada", "/").text(), "40 of 100");
    assert_says(&class.get("ada", "/submissions/2").with(200).text(), "75.0%");
    assert_says(
        &class.get("staff", "/staff/term").text(),
        "blue</bdi></a> has until 2999-01-02 23:59",
    );
    assert_says(&class.get("staff", "/staff/show?names=true").with(200).text(), "40.0%");
    wait_for(|| (class.get("ada", "/submissions/1/feedback").status == 200).then_some(()));
    class.settle();
    assert_eq!(class.ladder("score"), json!([0.5]));
}

#[test]
fn a_database_of_a_newer_release_is_refused_by_name() {
    // SQLite keeps `user_version` in bytes 60 to 63.
    let desk = with_frozen_database(|bytes| bytes[63] = 99);
    desk.ares("serve course --backup backup.sqlite").refused(2, "version 99");
}

#[test]
#[ignore = "writes the fixture of a new version of the database"]
fn freeze_a_database() {
    let class = Class::start(course()).unwrap();
    for upload in [agent(2), agent(3), "exit 1\n".to_owned()] {
        class.post("ada", "/api/submissions?name=agent.sh", upload).with(201);
    }
    class.post("ada", "/submissions/1/choice", "chosen=true").with(303);
    class.order("/staff/deadline", "due=2999-01-01&zone=Europe/Paris");
    class.order("/staff/teams/2/extension", "until=2999-01-02");
    class.play_the_final();
    class.order("/staff/release", "");
    class.desk.ares("serve course --backup backup.sqlite").succeeded();
    let mut packed = flate2::write::GzEncoder::new(
        fs::File::create_new(repo(FROZEN)).unwrap(),
        flate2::Compression::best(),
    );
    std::io::copy(&mut fs::File::open(class.desk.path("backup.sqlite")).unwrap(), &mut packed)
        .unwrap();
    packed.finish().unwrap();
    fs::write(repo(FROZEN_LINK), format!("{}\n", class.links["ada"])).unwrap();
}
