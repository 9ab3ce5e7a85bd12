//! A world in any format. One that is accepted can be stored in a replay and read back.
#![no_main]

use ares_wid::rules::Rules;
use ares_wid::world::ParsedWorld;

/// Writing a larger map takes long, and tries no more of the code.
const MOST_CELLS: i32 = 2500;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(parsed) = ParsedWorld::from_bytes("fuzzed", file) else { return };
    if parsed.world.rows() * parsed.world.cols() <= MOST_CELLS {
        parsed.advice(&Rules::default());
        let stored = ParsedWorld::from_bytes("stored", parsed.world.to_toml().as_bytes());
        assert_eq!(stored.unwrap().world, parsed.world);
    }
});
