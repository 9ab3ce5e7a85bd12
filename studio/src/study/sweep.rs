//! Every combination of the values that some rules are to take.

use ares_protocol::RuleValue;
use ares_wid::Problem;
use ares_wid::Setting;
use ares_wid::rules::Rules;

const MOST_SETS: usize = 4096;

pub struct Sweep {
    pub(super) keys: Vec<String>,
    /// The first is the base.
    pub(super) sets: Vec<RuleSet>,
}

#[derive(Clone)]
pub(super) struct RuleSet {
    pub rules: Rules,
    /// Beside each of the sweep's keys.
    pub values: Vec<RuleValue>,
}

impl Sweep {
    /// Each of `varied` is `KEY=VALUE,VALUE`. The base's own value always takes part.
    /// With none, those that matter under the base's rule family are varied.
    pub fn new(base: &Rules, varied: &[String]) -> Result<Self, Problem> {
        let mut sweep = Self {
            keys: Vec::new(),
            sets: vec![RuleSet { rules: base.clone(), values: Vec::new() }],
        };
        let usual = base.leading_family().varied.iter().copied().filter(|_| varied.is_empty());
        for text in varied.iter().map(String::as_str).chain(usual) {
            sweep.vary(base, text).map_err(|cause| Problem::new(Setting::Vary.of(text), cause))?;
        }
        Ok(sweep)
    }

    fn vary(&mut self, base: &Rules, text: &str) -> Result<(), String> {
        let (key, listed) = text
            .split_once('=')
            .ok_or("write it as KEY=VALUE,VALUE, such as rubble.max_lift=2,5")?;
        let key = key.trim().to_lowercase();
        let mut values = Vec::from_iter(base.by_key().remove(&key));
        for value in listed.split(',') {
            let mut rules = base.clone();
            rules
                .set(&key, &RuleValue::from_bare(value.trim()))
                .map_err(|error| error.to_string())?;
            let value = rules.by_key().remove(&key).filter(|value| !values.contains(value));
            values.extend(value);
        }
        if self.keys.contains(&key) {
            return Err("this rule is varied twice; list all its values in one place".to_owned());
        }
        if self.sets.len() * values.len() > MOST_SETS {
            return Err(format!("that makes more than the limit of {MOST_SETS} rule sets"));
        }
        for set in std::mem::take(&mut self.sets) {
            for value in &values {
                let set = self.sets.push_mut(set.clone());
                set.rules
                    .set(&key, set.values.push_mut(value.clone()))
                    .map_err(|error| error.to_string())?;
            }
        }
        self.keys.push(key);
        Ok(())
    }

    /// How a set differs from the base, as `--set` would take it.
    pub(super) fn changes(&self, set: usize) -> Vec<String> {
        let values = self.keys.iter().zip(&self.sets[set].values).zip(&self.sets[0].values);
        values
            .filter(|((_, value), base)| value != base)
            .map(|((key, value), _)| format!("{key}={value}"))
            .collect()
    }

    /// The pairs of sets that differ in this key alone.
    pub(super) fn contrasts(&self, key: usize) -> impl Iterator<Item = (usize, usize)> {
        let pairs =
            (0..self.sets.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        pairs.filter(move |&(first, second)| {
            let values = self.sets[first].values.iter().zip(&self.sets[second].values);
            values.enumerate().all(|(index, (one, other))| (one != other) == (index == key))
        })
    }
}

#[cfg(test)]
mod tests {
    use ares_wid::rules::FAMILIES;

    use super::*;

    #[test]
    fn under_a_rule_family_its_own_rules_are_varied() {
        assert_eq!(Sweep::new(&Rules::default(), &[]).unwrap().keys.len(), 4);
        for family in FAMILIES.iter() {
            let sweep = Sweep::new(&Rules::preset(family.preset).unwrap(), &[]).unwrap();
            assert!(sweep.keys[0].starts_with(family.name), "{:?}", sweep.keys);
            assert_eq!(sweep.sets.len(), 1 << sweep.keys.len());
        }
    }
}
