//! Rules in any format. Those that are accepted can be read back, and a round can be played.
#![no_main]

use std::sync::LazyLock;

use ares_wid::game::Orders;
use ares_wid::rules::Rules;
use ares_wid::world::{ParsedWorld, World};
use ares_wid::{GameSpec, Session, Source};

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let file = include_bytes!("../../wid/tests/fixtures/world-v1.toml");
    ParsedWorld::from_bytes("frozen", file).unwrap().world
});

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let source = Source::new("fuzzed", file);
    let _ = Rules::default().assign(&source.text);
    let Ok(rules) = Rules::from_source(&source) else { return };
    let stored = Rules::from_source(&Source::new("stored", rules.to_toml().as_bytes()));
    assert_eq!(stored.unwrap(), rules);

    let mut session = Session::new(GameSpec::unnamed(&WORLD, &rules, 1));
    let agent = session.join("red").id;
    session.briefing(agent);
    session.play_unrecorded(&[Orders::default()]);
});
