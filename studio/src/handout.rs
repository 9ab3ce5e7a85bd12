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
    use ares_wid::families::Family;
    use ares_wid::rules::{FAMILIES, KEYS};

    use super::*;

    /// So that a new rule cannot be left out.
    #[test]
    fn every_rule_shows_in_the_prose() {
        for key in KEYS.iter().filter(|key| key.name != "protocol.framed") {
            let concerns = |family: &&&Family| [family.name, "observe"].contains(&key.parts().0);
            let family = FAMILIES.iter().find(concerns);
            let mut rules =
                family.map_or_else(Rules::default, |it| Rules::preset(it.preset).unwrap());
            let usual = handout(&rules).unwrap();
            let other = match (key.get)(&rules) {
                RuleValue::Switch(on) => RuleValue::Switch(!on),
                RuleValue::Number(number) => RuleValue::Number(number + 7),
                word => {
                    let choices = serde_json::from_value((key.schema)()["enum"].take());
                    let choices = choices.unwrap_or(vec![RuleValue::Number(7)]);
                    choices.into_iter().find(|choice| *choice != word).unwrap()
                }
            };
            rules.set(key.name, &other).unwrap();
            assert_ne!(handout(&rules).unwrap(), usual, "{}", key.name);
        }
    }
}
