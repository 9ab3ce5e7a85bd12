//! Tries a game or a build again until it is clear whose fault each failure is.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use ares_kernel::{Blame, Failure};

use crate::hold::Hold;

const ATTEMPTS: u32 = 3;

/// Something that went wrong for one team in one attempt.
pub struct Trouble {
    /// The team's place in the game.
    pub side: usize,
    pub blame: Blame,
    pub failure: Option<Failure>,
}

/// Returns the attempt that counts, and by side the teams to hold. An error is tried again too.
pub fn until_settled<T>(
    is_interrupted: impl Fn() -> bool,
    mut attempt: impl FnMut() -> Result<(T, Vec<Trouble>)>,
) -> Result<(T, BTreeMap<usize, Hold>)> {
    let mut failed_before = BTreeSet::new();
    for _ in 1..ATTEMPTS {
        if let Ok((result, mut troubles)) = attempt() {
            troubles.retain(|trouble| !counts(trouble, &failed_before));
            let is_lasting = |trouble: &Trouble| matches!(trouble.blame, Blame::Setup(_));
            if troubles.is_empty() || troubles.iter().any(is_lasting) {
                return Ok((result, holds(troubles.into_iter().filter(is_lasting))));
            }
            let unsure = troubles.iter().filter(|it| it.blame == Blame::TeamIfRepeated);
            failed_before.extend(unsure.map(|trouble| trouble.side));
        }
        ensure!(!is_interrupted(), "interrupted");
    }
    let (result, troubles) = attempt()?;
    Ok((result, holds(troubles.into_iter().filter(|trouble| !counts(trouble, &failed_before)))))
}

fn counts(trouble: &Trouble, failed_before: &BTreeSet<usize>) -> bool {
    match trouble.blame {
        Blame::Team => true,
        Blame::TeamIfRepeated => failed_before.contains(&trouble.side),
        Blame::Machine | Blame::Setup(_) => false,
    }
}

fn holds(troubles: impl Iterator<Item = Trouble>) -> BTreeMap<usize, Hold> {
    let mut holds = BTreeMap::new();
    for Trouble { side, blame, failure } in troubles {
        let cure = match blame {
            Blame::Setup(cure) => cure,
            _ => format!(
                "it was cut short in all {ATTEMPTS} tries, as happens on a machine that is short of \
                 memory; free some memory or play fewer games at once"
            ),
        };
        holds.entry(side).or_insert_with(|| Hold::new(&cure, failure));
    }
    holds
}

#[cfg(test)]
mod tests {
    use super::*;
    use Blame::*;

    /// The attempt that counts, and whether the team is held.
    fn settle(blames: &[Option<Blame>]) -> (usize, bool) {
        let mut attempts = (1..).zip(blames);
        let attempt = || {
            let (number, blame) = attempts.next().expect("too many attempts");
            let trouble = blame.clone().map(|blame| Trouble { side: 0, blame, failure: None });
            Ok((number, Vec::from_iter(trouble)))
        };
        let (number, holds) = until_settled(|| false, attempt).unwrap();
        (number, !holds.is_empty())
    }

    #[test]
    fn each_kind_of_blame_has_its_own_number_of_tries() {
        assert_eq!(settle(&[None]), (1, false));
        assert_eq!(settle(&[Some(Team)]), (1, false));
        assert_eq!(settle(&[Some(Setup("install it".into()))]), (1, true));
        assert_eq!(settle(&[Some(TeamIfRepeated), None]), (2, false));
        assert_eq!(settle(&[Some(TeamIfRepeated), Some(TeamIfRepeated)]), (2, false));
        assert_eq!(settle(&[Some(Machine), Some(Machine), None]), (3, false));
        assert_eq!(settle(&[Some(Machine), Some(Machine), Some(Machine)]), (3, true));
        assert_eq!(settle(&[Some(Machine), Some(Machine), Some(TeamIfRepeated)]), (3, true));
    }
}
