//! A checksum inside a JSON object, which shows that it is as ARES wrote it.
//!
//! Spaces, line ends and the order of keys do not count. It shows accidents and edits by hand. It
//! has no key, so it is no defence against forgery: `ares verify` plays the replays again for that.

use serde::Serialize;
use serde_json::Value;

use crate::hash::hash_of;

const KEY: &str = "checksum";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checksum {
    Whole,
    Broken,
    /// As in a folder of version 1.
    Absent,
}

/// The checksum also covers `context`, which is not stored.
pub fn add(object: &impl Serialize, context: &str) -> serde_json::Result<Value> {
    let mut object = serde_json::to_value(object)?;
    object[KEY] = checksum(object.clone(), context).into();
    Ok(object)
}

pub fn check(mut object: Value, context: &str) -> Checksum {
    match object.as_object_mut().and_then(|object| object.remove(KEY)) {
        None => Checksum::Absent,
        Some(stored) if stored == checksum(object, context) => Checksum::Whole,
        Some(_) => Checksum::Broken,
    }
}

fn checksum(mut object: Value, context: &str) -> String {
    object.sort_all_objects();
    hash_of(&[context, &object.to_string()])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_seal_outlasts_storing_but_no_change(name: String, weight in -1e9..1e9, seed: u64) {
            let sealed = add(&json!({ "seed": seed, "of": { "z": name, "a": weight } }), "a")?;
            let mut read: Value = serde_json::from_str(&format!("{sealed:#}").replace('\n', "\r\n"))?;
            read.sort_all_objects();
            prop_assert_eq!(check(read.clone(), "a"), Checksum::Whole);
            prop_assert_eq!(check(read.clone(), "b"), Checksum::Broken);
            read["seed"] = (seed ^ 1).into();
            prop_assert_eq!(check(read, "a"), Checksum::Broken);
        }
    }
}
