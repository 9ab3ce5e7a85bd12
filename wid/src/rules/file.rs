//! Rules files, presets, and changes of single keys.

use ares_protocol::RuleValue;
use include_dir::{Dir, include_dir};
use toml::de::{DeTable, DeValue};

use super::RuleError;
use super::{Rules, aegis_yaml, legacy};
use crate::source::embedded;
use crate::{Problem, Setting, Source, limits};

/// Used, where it exists, when no rules are named.
pub const DEFAULT_FILE: &str = "world_rules.toml";
pub const VERSION: i64 = 1;

static PRESETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../rules");

impl Rules {
    pub fn presets() -> impl Iterator<Item = &'static str> {
        std::collections::BTreeSet::from_iter(embedded(&PRESETS).map(|(name, _)| name)).into_iter()
    }

    pub fn preset(name: &str) -> Result<Self, RuleError> {
        let found = embedded(&PRESETS).find(|(preset, _)| preset.eq_ignore_ascii_case(name));
        let (name, text) = found.ok_or_else(|| RuleError::UnknownPreset(name.to_owned()))?;
        Ok(from_toml(&Source::new(name, text)).expect("a preset is valid"))
    }

    pub fn from_source(source: &Source) -> Result<Self, Problem> {
        let code = source.without_comments().to_ascii_lowercase();
        match code.trim_ascii_start() {
            _ if aegis_yaml::is_meant(source) => aegis_yaml::read(source),
            // An empty TOML file means the defaults. An empty `Config.ares` must not pass as that.
            [] if !source.name.to_lowercase().ends_with(".toml") => {
                Err(source.problem_at(0, "the file holds no rules"))
            }
            [b'{', ..] => legacy::from_aegis_config(source),
            start if start.starts_with(b"config") => legacy::from_ares_config(source),
            _ => from_toml(source),
        }
    }

    /// A warning, if this `KEY=VALUE` tunes a family that is off.
    pub fn idle_assignment(&self, assignment: &str) -> Option<Problem> {
        let name = assignment.split_once('=')?.0.trim().to_lowercase();
        let section = name.split_once('.')?.0;
        let family = super::FAMILIES.iter().find(|it| it.name == section && !(it.is_on)(self))?;
        let (switch, on) =
            Self::preset(family.preset).ok()?.by_key().into_iter().find(|(key, value)| {
                let mut trial = self.clone();
                trial.set(key, value).is_ok() && (family.is_on)(&trial)
            })?;
        let cause = format!(
            "this has no effect while the {section} family is off; add {} {switch}={on}, or use {}",
            Setting::Set,
            Setting::Rules.of(family.preset)
        );
        (switch != name).then(|| Problem::new(Setting::Set.of(assignment), cause))
    }

    /// Applies one `KEY=VALUE`.
    pub fn assign(&mut self, assignment: &str) -> Result<(), Problem> {
        let problem = |cause| Problem::new(Setting::Set.of(assignment), cause);
        let Some((key, value)) = assignment.split_once('=') else {
            return Err(problem("write it as KEY=VALUE, such as turn.cpu_ms=50".to_owned()));
        };
        let value = RuleValue::from_bare(value.trim().trim_matches(['"', '\'']));
        match (key.trim(), value) {
            (key, RuleValue::Number(agents @ 1..)) if key.eq_ignore_ascii_case("game.agents") => {
                self.set_team_size(agents)
            }
            (key, value) => self.set(key, &value),
        }
        .map_err(|error| problem(error.to_string()))
    }

    /// Refuses a size that the rules would override.
    pub fn set_team_size(&mut self, agents: i64) -> Result<(), RuleError> {
        self.set("game.agents", &RuleValue::Number(agents))?;
        if i64::from(self.game.agents) == agents {
            return Ok(());
        }
        Err(RuleError::TeamSizeFixed(self.game.agents))
    }
}

/// A value in the file, under its dotted key in lower case.
struct Entry {
    key: String,
    value: RuleValue,
    offset: usize,
}

fn from_toml(source: &Source) -> Result<Rules, Problem> {
    let table = source.toml_table(limits::TOML_BYTES, "rules file")?;
    let mut entries = Vec::new();
    flatten(source, "", table.get_ref(), &mut entries);
    entries.sort_by_key(|entry| (entry.key != "version", entry.key != "extends", entry.offset));

    let mut rules = Rules::default();
    for (index, Entry { key, value, offset }) in entries.iter().enumerate() {
        let applied = match (key.as_str(), value) {
            _ if entries[..index].iter().any(|earlier| earlier.key == *key) => {
                Err(format!("{key} is set twice"))
            }
            ("version", RuleValue::Number(found)) => {
                Problem::check_version("rules file", *found, VERSION)
                    .map_err(|error| error.to_string())
            }
            ("version", _) => Err(format!("write version = {VERSION}")),
            ("extends", preset) => Rules::preset(&preset.to_string())
                .map(|base| rules = base)
                .map_err(|error| error.to_string()),
            _ => match key.rsplit_once('.') {
                Some((section, top @ ("extends" | "version"))) => {
                    Err(format!("{top} stands under [{section}]; move it above the first section"))
                }
                _ => rules.set(key, value).map_err(|error| error.to_string()),
            },
        };
        applied.map_err(|cause| source.problem_at(*offset, cause))?;
    }
    Ok(rules)
}

fn flatten(source: &Source, prefix: &str, table: &DeTable<'_>, entries: &mut Vec<Entry>) {
    for (name, item) in table {
        let key = format!("{prefix}{}", name.get_ref().to_lowercase());
        let as_typed = || RuleValue::Word(source.text[item.span()].to_owned());
        let value = match item.get_ref() {
            DeValue::Table(inner) => {
                // Each key under it gets a copy, and no rule's section is nearly this long.
                flatten(source, &format!("{key:.80}."), inner, entries);
                continue;
            }
            DeValue::Boolean(on) => RuleValue::Switch(*on),
            DeValue::String(text) => RuleValue::from_bare(text.trim()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| as_typed(), RuleValue::Number),
            _ => as_typed(),
        };
        entries.push(Entry { key, value, offset: name.span().start });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_section_name_is_not_copied_for_each_of_its_keys() {
        let source = Source::new("r", format!("[{}]\nx = 1\ny = 2", "a".repeat(5000)).as_bytes());
        let mut entries = Vec::new();
        flatten(&source, "", DeTable::parse(&source.text).unwrap().get_ref(), &mut entries);
        assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.key.len())), [82, 82]);
        let refusal = from_toml(&source).unwrap_err().to_string();
        assert!(refusal.starts_with("r:2: there is no rule aaa"), "{refusal}");
    }
}
