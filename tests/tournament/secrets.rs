//! A tournament's secret, from which its seeds are drawn.

use super::{class, games};
use crate::common::{Desk, assert_says};

const RUN: &str =
    "tournament class --worlds village --seeds 1 --agents 1 --rounds 2 --sandbox auto";

fn first_seed(desk: &Desk, command: &str, out: &str) -> String {
    desk.ares(&format!("{command} --out {out}")).succeeded();
    games(desk, out)[0]["seed"].clone()
}

#[test]
fn a_new_tournament_draws_a_secret_and_keeps_it() {
    let desk = class(&[("one", "")]);
    let seed = first_seed(&desk, RUN, "a");
    assert_ne!(first_seed(&desk, RUN, "b"), seed);
    for again in [RUN, "tournament", "tournament --seeds 2", "tournament --config a"] {
        assert_eq!(first_seed(&desk, again, "a"), seed, "{again}");
    }
    assert_eq!(first_seed(&desk, "tournament --config a", "copy"), seed);

    for lost in ["plan.json", "tournament.toml"] {
        std::fs::remove_file(desk.path("a").join(lost)).unwrap();
    }
    assert_eq!(first_seed(&desk, RUN, "a"), seed);
}

#[test]
fn a_lost_secret_is_never_replaced_in_silence() {
    let desk = class(&[("one", "")]);
    first_seed(&desk, RUN, "a");
    for lost in ["tournament.toml", "backups/settings.json"] {
        std::fs::remove_file(desk.path("a").join(lost)).unwrap();
    }
    desk.ares(&format!("{RUN} --out a")).refused(2, "no longer has the secret");
}

#[test]
fn a_given_secret_wins_and_only_0_gets_a_warning() {
    let desk = class(&[("one", "")]);
    let warns = |flags: &str| {
        let ran = desk.ares(&format!("{RUN} --out out {flags}")).succeeded();
        ran.stderr.contains("can work out its seeds")
    };
    assert_eq!([warns(""), warns("--secret 0"), warns("--secret 7")], [false, true, false]);
    assert_says(&desk.read("out/tournament.toml"), "\nsecret = 7\n");
    let given = first_seed(&desk, &format!("{RUN} --secret 7"), "other");
    assert_eq!(games(&desk, "out")[0]["seed"], given);
}

#[test]
fn the_instructors_own_settings_in_the_folder_stay_as_they_are() {
    let desk = class(&[("one", "")]);
    let own = "# Spring\nsubmissions = '../class'\nworlds = ['village']\nseeds = 1\n\
               set = ['game.rounds=2', 'game.agents=1']\nsandbox = 'auto'\n";
    desk.write("out/tournament.toml", own);
    let seed = first_seed(&desk, "tournament --config out", "out");
    assert_eq!(first_seed(&desk, "tournament --config out", "out"), seed);
    assert_eq!(desk.read("out/tournament.toml"), own);
}
