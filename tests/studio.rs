//! `ares study` and `ares hunt`.
#![cfg(target_os = "linux")]

use crate::common::{Desk, Ran, assert_says, has_sandbox};
use ares_files::load;
use ares_wid::rules::Rules;

/// Saves on the spot for ever, so it wins where nothing lies on top.
const SAVER: &str = "echo CONNECT; while read -r line; do [ \"$line\" = ROUND_START ] && printf 'SAVE_SURV\\nEND_TURN\\n'; done";

#[test]
fn built_in_teams_play_the_same_game_in_process() {
    let (desk, world) = (Desk::new(), load::world("harbour".as_ref()).unwrap().world);
    for (index, name) in ares_teams::NAMES.iter().enumerate() {
        let mut rules = Rules::default();
        let sets =
            ["game.rounds=50", ["briefing.shared=false", "communication.cost=free"][index % 2]];
        sets.iter().for_each(|set| rules.assign(set).unwrap());
        let mut world = world.clone();
        world.rounds = None;
        let in_process = ares_runner::in_process::play(
            &ares_wid::GameSpec::unnamed(&world, &rules, 9),
            name,
            ares_teams::factory(name).unwrap(),
        )
        .game()
        .clone();
        let through_the_kernel = desk.json(&format!(
            "run harbour --team builtin:{name} --seed 9 --set {}",
            sets.join(" --set ")
        ));
        assert_eq!(through_the_kernel["digest"], in_process.digest(), "{name}");
    }
}

#[test]
fn a_study_finds_the_rule_that_ends_a_lead() {
    let desk = Desk::new();
    // Greedy looks before it saves, which costs it the one round that a quick decay leaves.
    desk.write("saver.sh", SAVER).write(
        "spot.toml",
        "version = 1\nmap = '..'\nstarts = [{ at = [0, 0] }]\n[[stack]]\nat = [0, 0]\nlayers = [{ kind = 'survivor', energy = 100 }]\n\
         [[stack]]\nat = [0, 1]\nlayers = [{ kind = 'group', count = 3, energy = 300 }]",
    );
    let study = "study --team '<b>=saver.sh' --worlds spot.toml --seeds 2 --set game.agents=1 --set game.rounds=8 --vary survivors.decay=100 --vary energy.charge=3";
    let found = &desk.json(&format!("{study} --html study.html"))["findings"][0];
    let scores = |set: usize| {
        [0, 1].map(|team| found["rule_sets"][set]["teams"][team]["score"]["mean"].as_f64().unwrap())
    };
    assert_eq!((scores(0), scores(2)), ([0.25, 1.0], [0.25, 0.0]));
    assert_eq!(found["rule_sets"][0]["teams"][0]["gain_over_greedy"]["mean"], -0.75);
    assert_eq!(
        (&found["effects"][0]["rule"], &found["effects"][1]["on_scores"]),
        (&"survivors.decay".into(), &0.0.into())
    );
    assert_eq!(
        (&found["winner"], &found["advice"][0]["changes"]),
        (&"greedy".into(), &serde_json::json!(["survivors.decay=100"]))
    );
    assert!(found["effects"][0]["most_moved"] == "greedy");
    assert_eq!(found["effects"][0]["on_most_moved"], 1.0);
    let page = desk.read("study.html");
    crate::common::assert_style_is_allowed(&page);
    assert_says(&page, "<code>game.rounds=8</code>");
    assert_says(&page, "<code>survivors.decay=1</code>");
    let unwritable = desk.ares(&format!("{study} --html nowhere/study.html"));
    assert_eq!(unwritable.stdout, "", "no game is played for a page that cannot be written");
    unwritable.refused(2, "cannot write it");
    assert!(page.contains("&lt;b&gt; leads it by 25.0") && page.contains("<svg"), "{page}");
    assert_says(
        &desk.ares(&format!("{study} --winner '<b>=saver.sh'")).succeeded().stdout,
        "the base rules: greedy leads it by 75±0",
    );
    desk.ares("study --vary rubble.max_lft=2").refused(2, "did you mean rubble.max_lift");
}

#[test]
fn a_study_warns_of_a_varied_rule_that_a_world_overrules() {
    let desk = Desk::new();
    for (name, own) in [("brief", "rounds = 2"), ("weary", "energy = 9"), ("plain", "")] {
        desk.write(&format!("{name}.toml"), format!("version = 1\n{own}\nmap = '..'"));
    }
    let warnings = |varied: &str| {
        let study = "study --team builtin:idle --seeds 1 --worlds brief.toml weary.toml plain.toml";
        let said = desk.ares(&format!("{study} {varied}")).succeeded().stderr;
        assert_says(&said, "\nwarning: with fewer than 5 games");
        Vec::from_iter(
            said.lines()
                .filter_map(|line| line.strip_prefix("warning: "))
                .skip(1)
                .map(str::to_owned),
        )
    };
    assert_eq!(
        warnings("--vary game.rounds=3 --vary energy.initial=5"),
        [
            "varying game.rounds changes nothing on brief, which sets its own `rounds`",
            "varying energy.initial changes nothing on weary, which sets its own `energy`"
        ]
    );
    assert!(warnings("--vary energy.charge=3").is_empty());
    assert!(warnings("--set game.rounds=4 --vary game.rounds=3").is_empty());
    assert!(warnings("--set energy.initial=4 --vary energy.initial=5").is_empty());
}

#[test]
fn a_study_takes_a_folder_of_worlds_hides_its_inputs_and_tells_namesakes_apart() {
    let desk = Desk::new();
    let spot = "version = 1\nmap = '..'\nstarts = [{ at = [0, 0] }]\n[[stack]]\nat = [0, 0]\n\
                layers = [{ kind = 'survivor', energy = 100 }]";
    desk.write("hidden/a.toml", spot).write("hidden/b.toml", spot);
    desk.write("term.toml", "game = { agents = 1, rounds = 2 }").write("saver.sh", SAVER);
    desk.write("shy.sh", format!("grep -q . term.toml hidden/a.toml && exit\n{SAVER}"));
    let study = desk.json(
        "study --team x=saver.sh --team 'x=cmd:sh shy.sh' --worlds hidden --rules term.toml \
         --vary energy.charge=3 --seeds 1 --jobs 1",
    );
    assert_eq!([0, 1].map(|at| &study["findings"][at]["name"]), ["a", "b"]);
    assert!(study["teams"][0] == "x" && study["teams"][1] != "x", "{study}");
    if has_sandbox() {
        assert_eq!(study["findings"][0]["rule_sets"][0]["teams"][1]["score"]["mean"], 1.0);
    }
}

#[test]
fn a_hunt_shrinks_a_crash_to_a_world_that_shows_it() {
    let desk = Desk::new();
    desk.write(
        "agent.sh",
        SAVER
            .replace(
                "do [",
                "do case $line in *'ON_FIRE TRUE'*) echo too hot >&2; exit 3;; esac; [",
            )
            .replace("SAVE_SURV", "MOVE(SOUTH_EAST)"),
    );
    let rules =
        "--team agent.sh --set game.agents=1 --set game.rounds=10 --set game.stop_early=false";
    let found =
        desk.json(&format!("hunt {rules} --baseline builtin:idle --seed 1 --out trap.toml"));
    assert_eq!(found["rows"].as_u64().unwrap() * found["cols"].as_u64().unwrap(), 2);
    assert_says(&desk.ares(&format!("run trap.toml {rules}")).succeeded().stdout, "too hot");
    assert_eq!(desk.json("hunt --team builtin:greedy --seed 1 --tries 4 --jobs 1")["found"], false);
}

#[test]
fn a_new_world_has_a_fresh_seed_that_makes_it_again() {
    let desk = Desk::new();
    for command in ["world new", "world new --family fire-ring", "hunt --team builtin:idle"] {
        let [first, second] = [(); 2].map(|()| desk.ares(command).succeeded());
        let seed = |ran: &Ran| {
            ran.stderr.split_once("seed: ").unwrap().1.split_once(';').unwrap().0.to_owned()
        };
        assert_ne!(seed(&first), seed(&second));
        let again = desk.ares(&format!("{command} --seed {}", seed(&first))).succeeded();
        assert_eq!(again.stdout, first.stdout);
    }
}

#[test]
fn the_schema_has_every_rule_with_its_default_and_range() {
    let desk = Desk::new();
    let schema = desk.json("rules schema");
    for (section, rules) in desk.json("rules show").as_object().unwrap() {
        for (name, value) in rules.as_object().unwrap() {
            assert_eq!(&schema["properties"][section]["properties"][name]["default"], value);
        }
    }
    assert_eq!(schema["properties"]["game"]["properties"]["agents"]["maximum"], 1024);
    assert_eq!(
        schema["properties"]["communication"]["properties"]["cost"]["enum"],
        serde_json::json!(["action", "free"])
    );
}

#[test]
fn a_study_warns_of_a_crash_and_never_recommends_the_rule_that_caused_it() {
    let desk = Desk::new();
    let world = "version = 1\nmap = \"..\"\nstarts = [{ at = [0, 0] }]\n[[stack]]\nat = [0, 0]\n\
                 layers = [{ kind = \"survivor\", energy = 90 }]\n";
    desk.write("cellar.toml", world).write("frail.sh", "echo CONNECT; exit 3");
    let flags = "--worlds cellar.toml --set game.agents=1 --set game.rounds=3 --seeds 2";
    let study = desk.json(&format!(
        "study --team builtin:greedy --winner frail.sh {flags} --vary energy.upkeep=2 --html page.html"
    ));
    assert_eq!(study["findings"][0]["advice"], serde_json::json!([]));
    for text in [study["warnings"].to_string(), desk.read("page.html")] {
        assert_says(&text, "crashed in 4 of its 4 games on cellar");
    }
    assert_says(&desk.read("page.html"), "game.rounds=3");
}
