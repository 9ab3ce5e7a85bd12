use serde_json::json;

use super::{SMALL, class, games, team, usual_class};
use crate::common::assert_says;

#[test]
fn every_team_meets_the_same_wide_seeds_under_each_rule_set() {
    let desk = usual_class();
    desk.write("double.toml", "score.alive = 2");
    let standings = desk.json(&format!("tournament class --worlds hidden --out out --seeds 2 --rules ares-2002 --rules double.toml {SMALL}"));
    let rows = games(&desk, "out");
    assert_eq!(rows.len(), 3 * 2 * 2 * 2);
    let met = |name: &str| -> Vec<_> {
        rows.iter()
            .filter(|row| row["team"] == name)
            .map(|row| [&row["world"], &row["rules"], &row["seed"]])
            .collect()
    };
    assert!(met("all") == met("one") && met("one") == met("none"));
    assert!(
        rows.iter()
            .all(|row| row["seed"].len() > 12 && desk.path("out").join(&row["replay"]).is_file())
    );
    let page = desk.read(&format!("out/feedback/{}.html", ares_grader::text::slug("all")));
    for (index, row) in rows.iter().filter(|row| row["team"] == "all").enumerate() {
        let world = if row["world"] == "heap" { 1 } else { 2 };
        let [game, rules, points] = ["game", "rules", "score"].map(|column| &row[column]);
        let shown = page.split_once(&format!(">{game}<td>World {world}<td>{rules}<td")).unwrap().1;
        assert!(shown.split_once("<b>").unwrap().1.starts_with(&format!("{points}<")));
        assert_eq!(*game, (index + 1).to_string());
    }
    assert_eq!(team(&standings, "all")["by_world"][0], 1.0);
    assert_eq!(team(&standings, "one")["by_world"][0], 0.25);
    assert_eq!(
        standings,
        serde_json::from_str::<serde_json::Value>(&desk.read("out/standings.json")).unwrap()
    );
}

#[test]
fn scores_are_points_shares_or_shares_of_a_baseline() {
    let desk = usual_class();
    desk.write("base/agent.toml", "run = 'sh agent.sh'")
        .write("base/agent.sh", super::script("SAVE_SURV"));
    for (flags, wanted) in [
        ("--score raw", [4.0, 1.0, 0.0]),
        ("", [1.0, 0.25, 0.0]),
        ("--baseline base", [4.0, 1.0, 0.0]),
    ] {
        let standings = desk.json(&format!(
            "tournament class --worlds hidden/heap.toml --out out --seeds 2 {flags} {SMALL}"
        ));
        assert_eq!(
            ["all", "one", "none"].map(|name| team(&standings, name)["score"].as_f64().unwrap()),
            wanted
        );
        assert_eq!(standings["teams"].as_array().unwrap().len(), 3);
        assert_eq!(team(&standings, "all")["level_with_next"], false);
    }
    let ran = desk.ares(&format!(
        "tournament class --worlds hidden --out out --baseline builtin:idle --seeds 1 {SMALL}"
    ));
    assert_says(
        &ran.succeeded().stderr,
        "heap under default does not count: the baseline scored nothing",
    );
}

#[test]
fn weights_and_luck_show_in_the_score_and_its_interval() {
    let desk = class(&[("one", "SAVE_SURV")]);
    let standings = desk.json(&format!(
        "tournament class --worlds hidden --out out --seeds 12 --weight heap=3 {SMALL}"
    ));
    let lucky = games(&desk, "out")
        .iter()
        .filter(|row| row["world"] == "lucky" && row["score"] == "1")
        .count() as f64;
    let one = team(&standings, "one");
    let (score, low, high) = (
        one["score"].as_f64().unwrap(),
        one["interval"][0].as_f64().unwrap(),
        one["interval"][1].as_f64().unwrap(),
    );
    assert!((score - (3.0 * 0.25 + lucky / 12.0) / 4.0).abs() < 1e-8);
    assert!(low < score && score < high, "{one}");
    let feedback = desk.read(&format!("out/feedback/{}.html", ares_grader::text::slug("one")));
    assert!(feedback.contains("World 1, weight 3<") && feedback.contains("World 2, weight 1<"));
    desk.ares("tournament class --worlds hidden --out out --weight hep=3")
        .refused(2, "the worlds are heap, lucky");
}

#[test]
fn copies_share_a_rank_and_earlier_rescues_break_ties() {
    let desk =
        class(&[("a-slow", "SLEEP SAVE_SURV"), ("copy", "SAVE_SURV"), ("quick", "SAVE_SURV")]);
    let standings =
        desk.json(&format!("tournament class --worlds hidden --out out --seeds 3 {SMALL}"));
    assert_eq!(
        ["copy", "quick", "a-slow"].map(|name| team(&standings, name)["rank"].clone()),
        [json!(1), json!(1), json!(3)]
    );
    assert_eq!(team(&standings, "copy")["level_with_next"], true);
}

#[test]
fn head_to_head_swaps_sides_and_carries_no_mail_across() {
    let shout = "'SEND_MESSAGE(NumTo 0,MsgSize 3,ID_List(),MSG boo)' SAVE_SURV";
    let desk = class(&[("slow", shout)]);
    desk.write(
        "class/quick/agent.sh",
        super::script("SAVE_SURV").replace("do\n[", "do\ncase $line in FWD*) exit;; esac\n["),
    );
    let standings = desk.json(&format!(
        "tournament class --worlds hidden/heap.toml --out out --seeds 1 --head-to-head --score raw --set communication.reach=all {SMALL}"
    ));
    let rows = games(&desk, "out");
    assert_eq!(rows.len(), 4);
    assert!(rows[0]["digest"] != rows[1]["digest"] && rows[0]["opponent"] == "slow");
    assert_eq!(
        (&team(&standings, "quick")["score"], &team(&standings, "slow")["score"]),
        (&json!(1.0), &json!(3.0))
    );
    assert_eq!(team(&standings, "quick")["problems"], json!([]));
    desk.ares("verify out").succeeded();
}

#[test]
fn names_stay_text() {
    let names = ["=cmd|' C calc'!A0", "<script>", "\u{1b}[31m\u{9b}red", "a,\"b\"\nc"];
    let desk = class(&names.map(|name| (name, "SAVE_SURV")));
    let ran = desk
        .ares(&format!("tournament class --worlds hidden/heap.toml --out out --seeds 1 {SMALL}"))
        .succeeded();
    let listed = desk.ares("tournament class --worlds hidden --dry-run").succeeded();
    for text in [
        ran.stdout,
        ran.stderr,
        listed.stdout,
        desk.read("out/games.csv"),
        desk.read("out/standings.json"),
    ] {
        assert!(!text.contains(['\u{1b}', '\u{9b}']), "{text}");
    }
    let cells: Vec<_> = games(&desk, "out").into_iter().map(|row| row["team"].clone()).collect();
    assert_eq!(cells, ["\\u{1b}[31m\\u{9b}red", "<script>", "'=cmd|' C calc'!A0", "a,\"b\"\\nc"]);
}

#[test]
fn worlds_that_tell_nothing_are_pointed_out_and_one_seed_has_no_interval() {
    let desk = class(&[("one", "SAVE_SURV"), ("two", "SAVE_SURV SAVE_SURV")]);
    desk.write("easy.toml", super::LUCKY.replace("..", "."));
    desk.write("bare.toml", "version = 1\nmap = '..'");
    let run = format!(
        "tournament class --worlds hidden/heap.toml bare.toml easy.toml --out out --seeds 1 {SMALL}"
    );
    let table = desk.ares(&run).succeeded().stdout;
    assert!(!table.contains("interval") && !table.contains('~'), "{table}");
    let standings = desk.json("verify out");
    assert_eq!(team(&standings, "one")["by_world"], json!([0.25, null, 1.0]));
    let warnings = desk.ares("grades out").succeeded().stderr;
    assert_says(&warnings, "every working team scores full points on easy,");
    assert_eq!(warnings.matches("full points").count(), 1);
    assert_eq!(desk.read("out/report.html").matches("best</a><td>heap").count(), 2);
    assert_says(&desk.read("out/report.html"), ">–</td>");
    let page = std::fs::read_dir(desk.path("out/feedback")).unwrap().next().unwrap().unwrap();
    assert_says(&std::fs::read_to_string(page.path()).unwrap(), "World 2<td class=\"number\">–");
}
