use std::fs;

use super::{SMALL, games, team, usual_class};
use crate::common::{Desk, repo};

#[test]
fn any_altered_part_is_refused() {
    let desk = usual_class();
    let standings = desk
        .json(&format!("tournament class --worlds hidden/heap.toml --out out --seeds 1 {SMALL}"));
    assert_eq!(desk.json("verify out"), standings);
    assert_eq!(desk.json("verify out --jobs 1"), standings);
    let rows = games(&desk, "out");
    let (best, worst) =
        (format!("out/{}", rows[0]["replay"]), format!("out/{}", rows[1]["replay"]));
    let record = |replay: &str| replay.replace(".ares", ".json");
    let edit = |file: &str, from: &str, to: &str| {
        (file.to_owned(), desk.read(file).replacen(from, to, 1).into_bytes())
    };
    let copy = |from: &str, to: &str| (to.to_owned(), fs::read(desk.path(from)).unwrap());
    let alterations = [
        (
            vec![edit("out/standings.json", "0.25", "0.95")],
            "standings.json is not what the games give",
        ),
        (vec![edit("out/games.csv", ",4,", ",5,")], "games.csv is not what the games give"),
        (
            vec![edit(&record(&worst), "\"score\":0", "\"score\":4")],
            "the recorded result is not this replay's",
        ),
        (
            vec![copy(&best, &worst), copy(&record(&best), &record(&worst))],
            "played by another submission",
        ),
        (
            vec![edit(
                &format!("out/submissions/{}/agent.sh", rows[0]["submission"]),
                "SAVE",
                "save",
            )],
            "is not the one that played",
        ),
        (
            vec![edit("out/plan.json", "\"people\": 4", "\"people\": 2")],
            "plan.json: it was changed or damaged",
        ),
    ];
    for (files, refusal) in alterations {
        let originals: Vec<_> = files.iter().map(|(file, _)| copy(file, file)).collect();
        let write_all = |files: &[(String, Vec<u8>)]| {
            files.iter().for_each(|(file, bytes)| fs::write(desk.path(file), bytes).unwrap())
        };
        write_all(&files);
        desk.ares("verify out").refused(1, refusal);
        write_all(&originals);
    }
    desk.write(
        "out/plan.json",
        desk.read("out/plan.json").replacen("\"version\": 2", "\"version\": 3", 1),
    );
    for command in ["verify out", "grades out", "tournament --out out"] {
        desk.ares(command).refused(2, "plan.json: this tournament folder has version 3, and this release of ARES reads up to version 2; upgrade ARES");
    }
    desk.ares("verify class").refused(2, "no tournament folder");
}

#[test]
fn a_folder_of_version_1_still_verifies() {
    let standings =
        Desk::new().json(&format!("verify '{}'", repo("tests/tournament/fixtures/folder-1")));
    assert_eq!(
        (team(&standings, "one")["score"].as_f64(), team(&standings, "broken")["rank"].as_u64()),
        (Some(0.25), Some(2))
    );
}
