//! What an agent writes, in each dialect.
#![no_main]

use std::sync::LazyLock;

use ares_protocol::{Context, Dialect, Form, Roster};
use ares_wid::rules::Rules;

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    Rules::presets().flat_map(|name| Rules::preset(name).unwrap().forms()).collect()
});

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    let mut roster = Roster::default();
    for team in ["red", "red", "blue"] {
        roster.join(team);
    }
    for dialect in Dialect::ALL {
        let mut commands = Vec::new();
        let context = Context { rows: 3, roster: &roster, forms: &FORMS };
        if let Err(error) = dialect.read(line, context, &mut commands) {
            assert!(commands.is_empty(), "a refused line must count for nothing");
            assert!((1..=line.len() + 1).contains(&error.column), "{error}");
        }
    }
});
