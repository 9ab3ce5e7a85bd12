//! Files of every version keep their meaning. Never rewrite these fixtures or figures: a change that
//! breaks them needs a new format version or engine revision.

use ares_protocol::AgentId;
use ares_wid::agent_seed;

use crate::kernel::{Kernel, zipped};
use crate::replays::verify;

/// Kept unzipped, so that it can be read and diffed.
pub const REPLAY: &str = include_str!("fixtures/replay-v1.jsonl");
pub const REPLAY_2: &str = include_str!("fixtures/replay-v2.jsonl");
pub const PERCEPTS: &str = include_str!("fixtures/percepts-v1.json");
pub const DIGEST: &str = "fbc9452e801987acfbf6a4630945f2f2a4b0bd57d509ed77be58376618f217d2";

#[test]
fn the_frozen_world_and_rules_give_the_pinned_digest() {
    assert_eq!(Kernel::new().play(6).1.digest, DIGEST);
}

#[test]
fn the_frozen_replay_still_verifies() {
    for replay in [REPLAY, REPLAY_2] {
        let verified = verify(&zipped(replay)).unwrap();
        assert_eq!((verified.outcome.digest.as_str(), verified.cut_short), (DIGEST, false));
    }
}

/// No digest covers this, yet an agent that draws from it plays another game if it changes.
#[test]
fn an_agents_seed_is_pinned() {
    assert_eq!(agent_seed(7, AgentId(1)), 810_501_385);
}

#[test]
fn the_frozen_replay_of_each_rule_family_still_verifies() {
    let replays: [(&[u8], &str); 4] = [
        (include_bytes!("fixtures/fire-v1.ares"), "40c789e5b3630ba8"),
        (include_bytes!("fixtures/roles-v1.ares"), "a8bc6ebe7ca64fa3"),
        (include_bytes!("fixtures/dungeon-v1.ares"), "5739554dbd7d5a61"),
        (include_bytes!("fixtures/survey-v2.ares"), "4b8344363b4273a6"),
    ];
    for (replay, digest) in replays {
        let verified = verify(replay).unwrap();
        assert_eq!((&verified.outcome.digest[..16], verified.cut_short), (digest, false));
    }
}
