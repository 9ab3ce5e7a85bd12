//! The semester's rules in plain prose, for students.

use anyhow::Result;
use ares_wid::rules::Rules;

/// Markdown.
pub fn handout(rules: &Rules) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    templates.add_filter("of", |count: u64, noun: &str| {
        format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
    });
    let families = rules.families().map(|family| format!("{}\n", family.handout));
    templates.add_template_owned("families", String::from_iter(families))?;
    Ok(templates.render_str(include_str!("handout.md"), rules)?)
}

#[cfg(test)]
mod tests {
    use ares_protocol::RuleValue;
    use ares_wid::rules::{FAMILIES, KEYS, RuleKey};

    use super::*;

    /// The values of `key` to try in place of the one in `rules`.
    fn others(key: &RuleKey, rules: &Rules) -> Vec<Rules> {
        let values = match (key.get)(rules) {
            RuleValue::Switch(on) => vec![RuleValue::Switch(!on)],
            RuleValue::Number(number) => vec![RuleValue::Number(number + 7)],
            _ => serde_json::from_value((key.schema)()["enum"].take()).unwrap_or_default(),
        };
        let changed = |value| {
            let mut rules = rules.clone();
            rules.set(key.name, &value).unwrap();
            rules
        };
        values.into_iter().map(changed).collect()
    }

    /// So that a new rule cannot be left out. A family's may show under just one of its modes.
    #[test]
    fn every_rule_shows_in_the_prose() {
        for key in KEYS.iter().filter(|key| key.name != "protocol.framed") {
            let section = key.parts().0;
            let bases = match FAMILIES.iter().find(|it| [it.name, "observe"].contains(&section)) {
                Some(family) => {
                    let preset = Rules::preset(family.preset).unwrap();
                    let switch = KEYS.iter().find(|key| key.parts().0 == family.name).unwrap();
                    [others(switch, &preset), vec![preset]].concat()
                }
                None => vec![Rules::default()],
            };
            let shows = |base: &Rules| {
                let usual = handout(base).unwrap();
                others(key, base).iter().any(|rules| handout(rules).unwrap() != usual)
            };
            assert!(bases.iter().any(shows), "{}", key.name);
        }
    }
}
