//! The pages of a tournament: the instructor's report, and each team's feedback.
#![cfg(target_os = "linux")]

use crate::common::{Desk, assert_says};
use ares_grader::text::slug;
use serde_json::Value;

const WORLD: &str = r#"
version = 1
rounds = 40
map = """
. . .
F . .
"""
starts = [{ at = [0, 0] }]

[[stack]]
at = [0, 1]
layers = [{ kind = "survivor", energy = 90 }]

[[stack]]
at = [1, 2]
layers = [{ kind = "group", count = 3, energy = 900 }]
"#;
const PACE: &str = "'MOVE ( EAST )' SAVE_SURV 'MOVE ( WEST )'";
const BURN: &str = "'MOVE ( SOUTH )'";
const SCRIPT: &str = "<script>alert(1)";

struct Class(Desk);

impl Class {
    fn new() -> Self {
        let desk = Desk::new();
        desk.write("atlantis.toml", WORLD);
        Self(desk)
    }

    fn script(&self, name: &str, script: &str) -> &Self {
        self.0.write(&format!("class/{name}/agent.toml"), "run = 'sh agent.sh'\n");
        self.0.write(&format!("class/{name}/agent.sh"), script);
        self
    }

    /// A team that logs a line, and then gives its commands over and over.
    fn team(&self, name: &str, log: &str, commands: &str) -> &Self {
        let script = format!(
            r#"echo '{log}' >&2; echo CONNECT; set -- {commands}
            while read -r line; do case $line in
              ROUND_START) echo "$1"; echo END_TURN; set -- "$@" "$1"; shift ;;
              DEATH_CARD | DISCONNECT) exit ;;
            esac; done"#
        );
        self.script(name, &script)
    }

    /// Returns the report.
    fn play(&self, options: &str) -> String {
        let game = "--worlds atlantis.toml --agents 1 --seeds 2 --sandbox auto --secret 1";
        self.0.ares(&format!("tournament class --out out {game} {options}")).succeeded();
        self.page("report.html")
    }

    fn feedback(&self, name: &str) -> String {
        self.page(&format!("feedback/{}.html", slug(name)))
    }

    fn page(&self, path: &str) -> String {
        self.0.read(&format!("out/{path}")).replace("&#x2f;", "/")
    }

    fn seeds(&self) -> Vec<String> {
        let plan: Value = serde_json::from_str(&self.0.read("out/plan.json")).unwrap();
        plan["worlds"][0]["seeds"].as_array().unwrap().iter().map(Value::to_string).collect()
    }
}

fn section<'a>(report: &'a str, id: &str) -> &'a str {
    let (_, rest) = report.split_once(&format!("<h2 id=\"{id}\"")).unwrap();
    rest.split("<h2").next().unwrap()
}

#[track_caller]
fn assert_omits(page: &str, secrets: &[&str]) {
    for secret in secrets {
        assert!(!page.contains(secret), "{secret:?} is in:\n{page}");
    }
}

/// The rows of "Where the points went".
fn points(feedback: &str) -> Vec<(String, u64)> {
    let row = |row: &str| {
        let (label, points) = row.split_once("<td class=\"number\">").unwrap();
        (label.to_owned(), points.lines().next().unwrap().parse().unwrap())
    };
    let table = section(feedback, "points").replace("<b>", "").replace("</b>", "");
    table.split("<tr><td>").skip(1).map(row).collect()
}

#[test]
fn feedback_accounts_for_every_point_on_offer() {
    let class = Class::new();
    class.team("pacer", "", PACE).team("burner", "", BURN);
    class.play("--set score.agent_alive=5");
    let rows = |rows: &[(&str, u64)]| Vec::from_iter(rows.iter().map(|it| (it.0.to_owned(), it.1)));
    let left = "Lost: survivors who were alive at the end, but not rescued";
    let pacer = [("On offer", 18), ("Won", 12), (left, 6)];
    assert_eq!(points(&class.feedback("pacer")), rows(&pacer));
    let burner = points(&class.feedback("burner"));
    assert_eq!(burner[2], ("Lost: your agents that died or crashed".to_owned(), 10));
    assert_eq!(burner[1..].iter().map(|row| row.1).sum::<u64>(), 18);
}

#[test]
fn names_logs_and_crashes_stay_text() {
    let class = Class::new();
    class.team(SCRIPT, "<img src=x>\u{1b}[2J\u{202e}{{ 6 * 7 }}", PACE);
    class.script(
        "crasher",
        r#"echo "$ARES_SCRATCH/x: Permission denied" >&2; echo '</pre><iframe>' >&2; exit 3"#,
    );
    class.0.write("class/broken/agent.toml", "build = \"echo '<embed>' >&2; false\"\nrun = 'true'");
    let report = class.play("--reveal");
    let [named, crasher, broken] = [SCRIPT, "crasher", "broken"].map(|name| class.feedback(name));
    for page in [&report, &named, &crasher, &broken] {
        assert_omits(page, &["<script", "<img", "<iframe", "<embed", "\u{1b}", "\u{202e}"]);
        assert_says(page, "default-src 'none'");
        crate::common::assert_style_is_allowed(page);
    }
    assert_says(&report, "&lt;script&gt;alert(1)");
    assert_says(&report, &format!("href=\"feedback/{}.html\"", slug(SCRIPT)));
    assert_says(section(&report, "problems"), "&lt;embed&gt;");
    assert_says(&named, r"&lt;img src=x&gt;\u{1b}[2J\u{202e}{{ 6 * 7 }}");
    assert_eq!(named.matches("&lt;img").count(), 1, "the same log of two games is shown once");
    assert_says(&crasher, "| &lt;/pre&gt;&lt;iframe&gt;");
    assert_says(section(&report, "problems"), "last wrote: <code>&lt;/pre&gt;&lt;iframe&gt;");
    assert_eq!(
        crasher.matches("Permission denied").count(),
        2,
        "once as the crash, and once as the log"
    );
    assert_omits(&crasher, &["--sandbox", "/scratch"]);
    assert_says(&broken, "could not play, and scores 0");
    assert_says(&broken, "&lt;embed&gt;");
}

#[test]
fn feedback_hides_other_teams_and_until_revealed_the_worlds() {
    let class = Class::new();
    class.team("pacer", "paces", PACE).team("moth", "flutters", BURN);
    let report = class.play("");
    let seeds = class.seeds();
    let secrets = ["atlantis", &seeds[0], &seeds[1], ".ares"];
    assert_says(section(&report, "standings"), "25.0%");
    assert_says(&class.feedback("pacer"), "<b>25.0%</b>");

    let hidden = class.feedback("moth");
    for own in ["World 1", "2 of 2", "stood on a fire grid."] {
        assert_says(&hidden, own);
    }
    assert_omits(&hidden, &secrets);
    assert_omits(&hidden, &["flutters", "pacer", "paces", "25.0%"]);

    class.play("--reveal");
    let revealed = class.feedback("moth");
    secrets.iter().for_each(|secret| assert_says(&revealed, secret));
    assert_says(&revealed, "flutters");
    assert_omits(&revealed, &["pacer", "paces", "25.0%"]);
    let replay = revealed.split(['<', '>']).find(|text| text.ends_with(".ares")).unwrap();
    assert_eq!(class.0.json(&format!("verify out/{replay}"))["teams"][0]["name"], "moth");
}

#[test]
fn opponents_stay_anonymous() {
    let class = Class::new();
    class.team("pacer", "paces", PACE).script("crasher", "echo kaboom >&2; exit 3");
    class.play("--head-to-head --reveal");
    let (pacer, crasher) = (class.feedback("pacer"), class.feedback("crasher"));
    assert_says(&pacer, "paces");
    assert_omits(&pacer, &["crasher", "kaboom", "Crashed"]);
    assert_says(&crasher, "kaboom");
    assert_omits(&crasher, &["pacer", "paces", "25.0%"]);
}

#[test]
fn each_game_tells_who_died_when_and_who_was_left_but_no_place() {
    let class = Class::new();
    class.team("pacer", "", PACE).team("burner", "", BURN);
    class.0.write("atlantis.toml", WORLD.replace("energy = 900", "energy = 60"));
    class.play("");
    let (pacer, burner) = (class.feedback("pacer"), class.feedback("burner"));
    assert_says(
        section(&pacer, "games"),
        "1 of 4 survivors was rescued alive. 3 died: 3 in round 20.",
    );
    let died = ("Lost: survivors who died before they were rescued".to_owned(), 6);
    assert_eq!(points(&pacer)[2..], [died]);
    assert_says(
        section(&burner, "games"),
        "0 of 4 survivors were rescued alive. 4 were left behind, still alive. Agent 1 stood on a \
         fire grid and died in round 1. The game ended in round 1, with 0 of 1 agent left.",
    );
    assert_omits(&burner, &[&ares_protocol::Location::new(1, 0).to_string()]);
}

#[test]
fn people_who_were_dead_from_the_start_are_not_laid_to_the_team() {
    let class = Class::new();
    class.team("pacer", "", PACE);
    class.0.write("atlantis.toml", WORLD.replace("energy = 900", "energy = 0"));
    class.play("--set score.alive=3 --set score.dead=1");
    let pacer = class.feedback("pacer");
    let lost = [
        ("Lost: survivors who were dead from the start, for every team".to_owned(), 12),
        ("Lost: dead survivors who were not rescued".to_owned(), 6),
    ];
    assert_eq!(points(&pacer)[2..], lost);
    assert_says(&pacer, "3 were dead from the start.");
}

#[test]
fn a_team_without_points_has_a_reason_and_no_best_game() {
    let class = Class::new();
    class.team("pacer", "", PACE).team("burner", "", BURN).team("sleeper", "", "SLEEP");
    class.team("walker", "", "'MOVE ( EAST )' 'MOVE ( WEST )'");
    let report = class.play("--reveal");
    let case = |name: &str| {
        let (_, rest) = section(&report, "problems").split_once(&format!("<bdi>{name}<")).unwrap();
        rest.split("</section>").next().unwrap()
    };
    assert_says(case("burner"), "in 2 of 2 games an agent stood on a fire grid and died");
    assert_says(case("sleeper"), "only slept or stayed put");
    assert_says(case("walker"), "did nothing that wins points");
    assert_omits(section(&report, "problems"), &["<bdi>pacer<"]);
    assert_eq!(section(&report, "feedback").matches(">best<").count(), 1);
    assert_says(&class.feedback("burner"), ">no points<");
    assert_omits(&class.feedback("burner"), &[">best<"]);
}

#[test]
fn each_family_is_told_in_its_own_words() {
    for (rules, world, aim, lost, foreign) in [
        (
            "dungeon",
            "catacombs",
            "every goal was collected",
            "goals that were not collected",
            "surviv",
        ),
        (
            "robocup --set roles.brigades=0 --set roles.police=0 --set roles.centres=0",
            "walled-town",
            "every civilian was brought to a refuge alive",
            "civilians who were alive at the end, but not brought to a refuge",
            "surviv",
        ),
        ("firestorm", "old-town", "every survivor was rescued", "survivors who were alive", "goal"),
    ] {
        let class = Class::new();
        class.team("sleeper", "", "SLEEP");
        let game = format!("--rules {rules} --worlds {world} --rounds 2 --seeds 1 --sandbox auto");
        class.0.ares(&format!("tournament class --out out {game}")).succeeded();
        let (report, feedback) = (class.page("report.html"), class.feedback("sleeper"));
        assert_says(section(&feedback, "points"), lost);
        let points = points(&feedback);
        assert_eq!(points[1..].iter().map(|row| row.1).sum::<u64>(), points[0].1);
        for page in [&report, &feedback] {
            assert_says(page, aim);
            let prose = page.replace("survivors.decay", "").replace("briefing.survivors", "");
            assert_omits(&prose.to_lowercase(), &[foreign, "people", "saved"]);
        }
        assert_eq!(feedback.contains("goals were not collected."), rules == "dungeon");
    }
}

#[test]
fn a_page_is_named_in_its_teams_own_script() {
    assert!(slug("救援 队").starts_with("救援-队-"));
    assert!(slug("../\u{202e}").starts_with("team-"));
}

#[test]
fn points_that_a_detour_costs_are_laid_to_energy() {
    let class = Class::new();
    class.team(
        "rambler",
        "",
        "'MOVE ( EAST )' 'MOVE ( WEST )' 'MOVE ( EAST )' 'MOVE ( EAST )' 'MOVE ( WEST )' SAVE_SURV",
    );
    class.0.write("atlantis.toml", WORLD.rsplit_once("[[stack]]").unwrap().0);
    class.play("--rules path");
    let feedback = class.feedback("rambler");
    let lost = ("Lost: energy that was spent beyond the least possible".to_owned(), 16_000);
    assert_eq!(points(&feedback)[1..], [("Won".to_owned(), 4000), lost]);
    assert_says(&feedback, "You spent 5 energy, and the cheapest rescue takes 1.");
}

#[test]
fn commands_without_effect_are_counted_and_quoted_only_once_revealed() {
    let class = Class::new();
    class.team("typo", "", "'MOVV ( atlantis )' TEAM_DIG");
    let report = class.play("");
    assert_says(section(&report, "problems"), "40 lines were no commands, in 2 of 2 games");
    assert_says(section(&report, "problems"), "MOVV ( atlantis )");
    let hidden = class.feedback("typo");
    for told in ["40 lines were no commands", "40 digs found no rubble", "game 1, round 2."] {
        assert_says(section(&hidden, "refusals"), told);
    }
    assert_omits(&hidden, &["MOVV", "atlantis"]);
    class.play("--reveal");
    assert_says(section(&class.feedback("typo"), "refusals"), "MOVV ( atlantis )");
}
