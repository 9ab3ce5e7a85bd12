//! The WID's loop writes a replay, and `verify` judges it.

use std::io::{self, Write};

use ares_files::load;
use ares_wid::outcome::{Ending, Fate, Survivors};
use ares_wid::replay::{self, Refusal, Verified};

use crate::frozen::{REPLAY, REPLAY_2};
use crate::kernel::{Kernel, serve, unzipped, zipped};
use crate::scene::world;
use crate::world_formats::{ARES, NATIVE};

pub fn verify(file: &[u8]) -> Result<Verified, Refusal> {
    let mut replay = tempfile::NamedTempFile::new().unwrap();
    replay.write_all(file).unwrap();
    load::replay(replay.path()).map_err(Refusal::from).and_then(replay::verify)
}

/// The verdict on these lines, without the file's name.
fn verdict(lines: &str) -> String {
    match verify(&zipped(lines)) {
        Ok(verified) => format!("agrees for {} rounds", verified.outcome.rounds),
        Err(Refusal::Disagrees(why)) => {
            format!("disagrees at {}: {}", why.line.unwrap(), why.cause)
        }
        Err(Refusal::Unreadable(why)) => {
            format!("unreadable at {}: {}", why.line.unwrap(), why.cause)
        }
    }
}

/// Each case replaces some text of the frozen replay, and gives the start of the verdict.
#[track_caller]
fn assert_verdicts(cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        assert!(REPLAY.contains(old), "{old}");
        let verdict = verdict(&REPLAY.replacen(old, new, 1));
        assert!(verdict.starts_with(expected), "{new}: {verdict}\nshould start with\n{expected}");
    }
}

#[test]
fn a_replay_gives_the_result_of_its_game() {
    let kernel = Kernel::new();
    let (steps, outcome) = kernel.play(6);
    assert_eq!(steps.iter().position(|step| step.game_over), Some(6));
    let verified =
        load::replay(&kernel.replay()).map_err(Refusal::from).and_then(replay::verify).unwrap();
    assert_eq!((verified.outcome, verified.cut_short), (outcome, false));
}

#[test]
fn the_result_says_what_became_of_everyone() {
    let (_, outcome) = Kernel::new().play(6);
    let survivors = Survivors { saved_alive: 4, saved_dead: 1, buried_alive: 0, buried_dead: 0 };
    assert_eq!((outcome.ending, outcome.survivors), (Ending::RoundLimit, survivors));
    let agents: Vec<_> = outcome.teams.iter().flat_map(|team| &team.agents).collect();
    let fates = agents.iter().map(|agent| (agent.status, agent.round, agent.reason.as_deref()));
    let expected = [
        (Fate::Alive, None, None),
        (Fate::Dead, Some(5), Some("stood on a killer grid at (1,2)")),
        (Fate::Dead, Some(4), Some("stood on a fire grid at (0,2)")),
        (Fate::Failed, Some(3), Some("it crashed")),
    ];
    assert_eq!(Vec::from_iter(fates), expected);
    assert_eq!((agents[0].cpu_ms, agents[0].max_turn_cpu_ms), (4.646, 1.111));
    assert_eq!((agents[3].overruns, outcome.depends_on_timing), (1, true));
}

#[test]
fn flags_win_over_the_world_and_the_world_over_the_rules() {
    let mut kernel = Kernel::new();
    let in_force = |kernel: &Kernel| {
        let opened = kernel.spec();
        (opened.seed, opened.rules.game.rounds, opened.rules.energy.initial.0)
    };
    assert_eq!(in_force(&kernel), (7, 6, 60));
    kernel.seed = Some(9);
    kernel.rules.change("game.rounds=3").unwrap();
    assert_eq!(in_force(&kernel), (9, 3, 60));
    kernel = Kernel::new();
    kernel.world = "version = 1\nmap = '.'".to_owned();
    assert_eq!(in_force(&kernel), (1, 40, 80));
}

#[test]
fn a_game_whose_replay_could_not_be_read_is_refused() {
    let mut kernel = Kernel::new();
    kernel.seed = Some(1 << 53);
    assert!(kernel.open().unwrap_err().to_string().contains("seed: the seed is 9007199254740992"));
    assert!(
        kernel.rules.change("game.rounds=0").unwrap_err().cause.starts_with("game.rounds must be")
    );
}

#[test]
fn a_broadcast_crosses_the_link_once_and_reaches_everyone() {
    let (kernel, mut answers) = (Kernel::new(), Vec::new());
    serve(&kernel.requests(1), &mut answers).unwrap();
    assert_eq!(answers.windows(5).filter(|bytes| bytes == b"hello").count(), 1);
    let turns = kernel.play(1).0.remove(1).turns;
    let mail = turns.into_iter().flatten().flat_map(|turn| turn.mail);
    assert_eq!(Vec::from_iter(mail.map(|mail| mail.payload)), vec!["hello".into(); 4]);
}

#[test]
fn a_converted_world_gives_the_same_game() {
    let digest = |file: &str| {
        let mut kernel = Kernel::new();
        kernel.world = file.to_owned();
        kernel.play(2).1.digest
    };
    assert_eq!(digest(&world(ARES).to_toml()), digest(ARES));
    assert_ne!(digest(NATIVE), digest(ARES));
}

#[test]
fn an_altered_command_event_or_score_is_refused() {
    let altered = "round 1 does not play out as recorded; the replay has been altered";
    assert_verdicts(&[
        (r#"{"type":"dig"}"#, r#"{"type":"sleep"}"#, &format!("disagrees at 2: {altered}")),
        (r#""at":[0,2]}"#, r#""at":[0,1]}"#, "disagrees at 2: round 1"),
        (r#""help""#, r#""HELP""#, "disagrees at 3: round 2"),
        (r#""people":3"#, r#""people":4"#, "disagrees at 4: round 3"),
        (r#""red","score":"#, r#""red","score":1"#, "disagrees at 8: the recorded result"),
        (r#""alive":10"#, r#""alive":11"#, "disagrees at 8: the recorded result"),
        ("energy = 200", "energy = 201", "disagrees at 2: round 1"),
    ]);
}

#[test]
fn an_altered_start_or_score_of_a_round_is_refused() {
    let start = REPLAY_2.replacen(r#""most_bonus":0"#, r#""most_bonus":1"#, 1);
    assert!(verdict(&start).starts_with("disagrees at 1: the game does not start as recorded"));
    let score = REPLAY_2.replacen(r#"],"check""#, r#",7],"check""#, 1);
    assert!(verdict(&score).starts_with("disagrees at 2: round 1"));
}

#[test]
fn what_the_rules_would_not_have_let_through_is_refused() {
    assert_verdicts(&[
        (r#""max_bytes":64"#, r#""max_bytes":4"#, "disagrees at 2: the rules do not allow round 1"),
        (
            r#""cost":"free""#,
            r#""cost":"action""#,
            "disagrees at 3: the rules do not allow round 2",
        ),
        (r#""rounds":6"#, r#""rounds":5"#, "disagrees at 7: the rules do not allow round 6"),
        (
            r#"{"cpu_us":505}"#,
            r#"{"action":{"type":"dig"},"cpu_us":505}"#,
            "disagrees at 6: the rules",
        ),
    ]);
}

#[test]
fn a_missing_or_added_line_is_refused() {
    let lines: Vec<_> = REPLAY.lines().collect();
    let without = |index| [&lines[..index], &lines[index + 1..]].concat().join("\n");
    assert!(verdict(&without(2)).starts_with("disagrees at 3: round 2"));
    assert!(verdict(&without(6)).starts_with("disagrees at 7: the recorded result"));
    assert!(
        verdict(&format!("{REPLAY}{}", lines[6])).starts_with("disagrees at 9: the replay goes on")
    );
}

#[test]
fn another_engine_is_named_when_it_disagrees() {
    let other = REPLAY.replace(r#""engine":1"#, r#""engine":0"#);
    assert_eq!(verdict(&other), "agrees for 6 rounds");
    assert!(verdict(&other.replace("help", "HELP")).contains("played by engine revision 0"));
}

#[test]
fn a_wrong_file_is_unreadable_with_its_line_and_cause() {
    assert_verdicts(&[
        ("ares-replay", "diary", "unreadable at 1: this is no ARES replay"),
        (r#""version":1"#, r#""version":3"#, "unreadable at 1: this replay has version 3, and"),
        (". C F", ". C ?", "unreadable at 1: its world:"),
        (r#""decay":2"#, r#""decay":-2"#, "unreadable at 1: survivors.decay must be"),
        (r#""sleep""#, r#""nap""#, "unreadable at 3: its rules have no such action: nap"),
        (
            r#"{"cpu_us":505},"#,
            "",
            "unreadable at 6: this round does not have the header's 4 agents",
        ),
    ]);
    assert!(matches!(verify(NATIVE.as_bytes()), Err(Refusal::Unreadable(_))));
}

#[test]
fn a_replay_cut_anywhere_opens_up_to_its_last_whole_round() {
    let file = zipped(REPLAY);
    let rounds_at = |length| verify(&file[..length]).ok().map(|verified| verified.outcome.rounds);
    let mut rounds: Vec<_> = (0..file.len()).step_by(7).map(rounds_at).collect();
    rounds.dedup();
    assert_eq!(rounds, [None, Some(0), Some(1), Some(2), Some(3), Some(4), Some(5), Some(6)]);
}

#[test]
fn an_interrupted_game_has_its_standing_as_the_result() {
    let kernel = Kernel::new();
    let (_, outcome) = kernel.play(3);
    assert_eq!((outcome.rounds, outcome.ending), (3, Ending::Interrupted));
    assert_eq!(
        load::replay(&kernel.replay())
            .map_err(Refusal::from)
            .and_then(replay::verify)
            .unwrap()
            .outcome,
        outcome
    );
}

/// Takes this many answers, and then behaves like a pipe whose reader has gone.
struct Dying(usize);

impl Write for Dying {
    fn write(&mut self, answer: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(1).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(answer.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn the_wid_ends_quietly_with_a_readable_replay_when_the_kernel_dies() {
    let kernel = Kernel::new();
    let requests = kernel.requests(3);
    for answers_taken in [requests.len(), requests.len() - 1] {
        serve(&requests, Dying(answers_taken)).unwrap();
        let verified =
            load::replay(&kernel.replay()).map_err(Refusal::from).and_then(replay::verify).unwrap();
        assert_eq!((verified.outcome.rounds, verified.cut_short), (3, true));
        assert_eq!(unzipped(&kernel.replay()).lines().count(), 4);
    }
}

#[test]
fn no_flipped_bit_is_taken_for_a_forgery() {
    let whole = zipped(REPLAY);
    let mut damaged = 0;
    // The first ten bytes are gzip's own header.
    for index in 10..whole.len() {
        let mut file = whole.clone();
        file[index] ^= 1 << (index % 8);
        match verify(&file) {
            Err(Refusal::Disagrees(why)) => panic!("byte {index}: {why}"),
            Err(Refusal::Unreadable(why)) => damaged += usize::from(why.cause.contains("damaged")),
            Ok(_) => {}
        }
    }
    assert!(damaged * 10 > whole.len() * 9, "{damaged} of {}", whole.len());
}
