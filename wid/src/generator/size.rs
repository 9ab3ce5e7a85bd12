//! How large the worlds of each kind can be.

use super::{DISTRICT, Recipe, WORLD_KINDS, district};
use crate::rules::Rules;

/// For the kinds whose size does not follow the rules.
const LONGEST_FIXED_SIDE: i32 = 30;

/// No world of this kind has more rows or more columns, whatever its seed.
pub fn longest_side(kind: &str, rules: &Rules) -> i32 {
    match kind {
        DISTRICT => district::longest_side(rules),
        _ if kind == WORLD_KINDS[0] => Recipe::suiting(rules).rows,
        _ => LONGEST_FIXED_SIDE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generator::of_kind;

    #[test]
    fn no_world_is_longer_than_the_longest_side_of_its_kind() {
        for (kind, seed) in WORLD_KINDS.iter().flat_map(|kind| (0..60).map(move |it| (kind, it))) {
            let mut rules = Rules::default();
            rules.game.agents = 1 + seed as u32 % 6;
            let world = of_kind(kind, seed, &rules).unwrap();
            assert!(world.rows().max(world.cols()) <= longest_side(kind, &rules), "{kind} {seed}");
        }
    }
}
