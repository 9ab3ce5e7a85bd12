//! A course's handout over a term, and the next term's course.

use super::saving;
use crate::common::{Desk, assert_says};

const HANDOUT: &str = "fall/students/HANDOUT.md";
const STALE: &str = "HANDOUT.md is out of date";

fn edit(desk: &Desk, file: &str, old: &str, new: &str) {
    assert_says(&desk.read(file), old);
    desk.write(file, desk.read(file).replacen(old, new, 1));
}

#[test]
fn a_handout_keeps_its_own_text_through_changes_and_into_the_next_term() {
    let desk = &Desk::new();
    desk.ares("course fall --secret 123456789012 --set game.agents=2 --set game.rounds=30")
        .succeeded();
    let handout = desk.read(HANDOUT);
    let first = handout.lines().find_map(|line| line.strip_prefix("ares run ")).unwrap();
    assert!(desk.path("fall/students").join(first.split(' ').next().unwrap()).is_file());
    assert_says(&handout, "](TUTORIAL.md)");
    assert_says(&desk.read("fall/students/TUTORIAL.md"), "ares new my-team");
    assert!(!desk.read("fall/students/world_rules.toml").contains("[dungeon]"));

    let play =
        "tournament class --config fall --out fall/results --seeds 1 --rounds 2 --sandbox auto";
    desk.write("class/owls/agent.sh", saving(1));
    desk.write(HANDOUT, format!("Welcome to AI 101.\n\n{handout}\n## Report\n\nTwo pages.\n"));
    assert!(!desk.ares(play).succeeded().stderr.contains(STALE));
    edit(desk, "fall/students/world_rules.toml", "\nmemory_mb = ", "\nmemory_mb = 777 # ");
    edit(
        desk,
        "fall/students/languages.toml",
        "\"python\", \"java\", \"c\", \"rust\", \"js\"]",
        "\"c\"]",
    );
    assert_says(&desk.ares(&format!("{play} --dry-run")).stderr, STALE);
    assert!(!desk.read(HANDOUT).contains("777 MB"));
    assert_says(&desk.ares("world check fall/hidden/district-1.toml").stderr, "is written again");
    assert!(!desk.ares(&format!("{play} --dry-run")).stderr.contains(STALE));

    edit(desk, "fall/tournament.toml", "seeds = 5", "seeds = 1\ncount_failures = ['owls']");
    desk.write(
        "fall/server/results/grades.toml",
        "version = 1\npoints = 50\ncurve = [[0, 0], [0.8, 50]]\nroster_file = 'owls.csv'\n\
         roster = [{ team = 'owls', members = ['Ada'] }]\n\
         extension = [{ team = 'owls', days = 1, reason = 'Ada was ill' }]\n\
         override = [{ team = 'owls', mark = 1, reason = 'Appeal' }]\n\
         [late]\ndue = 2031-05-06\npercent_per_day = 7\ndays = { owls = 2 } # Ada",
    );
    desk.ares("course spring --like fall/hidden").refused(2, "no course folder");
    let made = desk.json("course spring --like fall");
    for file in made["files"].as_array().unwrap() {
        let text = desk.read(file.as_str().unwrap());
        for private in ["owls", "Ada ", "2031-05", "123456789012"] {
            assert!(!text.contains(private), "{private} in {file}");
        }
    }
    for file in [HANDOUT, "spring/students/HANDOUT.md"] {
        for text in ["Welcome to AI 101.", "Two pages.", "777 MB", "ares new my-team --lang c"] {
            assert_says(&desk.read(file), text);
        }
    }
    assert_says(&desk.read("spring/students/HANDOUT.md"), "A score of 80% earns the mark 100");
    assert_says(&desk.read("spring/grades.toml"), "percent_per_day = 7");
    let hidden = |course: &str| desk.read(&format!("{course}/hidden/district-1.toml"));
    assert_ne!(hidden("fall"), hidden("spring"));
    let ran = desk.ares(&play.replace("fall", "spring")).succeeded();
    assert!(!ran.stderr.contains(STALE), "{}", ran.stderr);
    assert_eq!(desk.json("grades spring/results")["points"], 50.0);

    desk.write("spring/results/grades.toml", "version = 2\npoints = 33");
    std::fs::rename(desk.path("spring/results"), desk.path("beside")).unwrap();
    desk.ares("course autumn --like spring --assignment path").succeeded();
    assert_says(&desk.read("autumn/grades.toml"), "points = 33");
}
