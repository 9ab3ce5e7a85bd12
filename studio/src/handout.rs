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
    Ok(templates.render_str(include_str!("handout.md"), rules)?)
}

#[cfg(test)]
mod tests {
    use ares_protocol::RuleValue;
    use ares_wid::rules::KEYS;

    use super::*;

    /// So that a new rule cannot be left out.
    #[test]
    fn every_rule_shows_in_the_prose() {
        let usual = handout(&Rules::default()).unwrap();
        for key in KEYS.iter().filter(|key| key.name != "protocol.framed") {
            let other = match (key.get)(&Rules::default()) {
                RuleValue::Switch(on) => RuleValue::Switch(!on),
                RuleValue::Number(number) => RuleValue::Number(number + 7),
                word => {
                    let choices: Vec<RuleValue> =
                        serde_json::from_value((key.schema)()["enum"].take()).unwrap();
                    choices.into_iter().find(|choice| *choice != word).unwrap()
                }
            };
            let mut rules = Rules::default();
            rules.set(key.name, &other).unwrap();
            assert_ne!(handout(&rules).unwrap(), usual, "{}", key.name);
        }
    }
}
