//! The `config.yaml` of today's AEGIS.

use ares_protocol::RuleValue;
use yaml_rust2::parser::{Event, Parser};

use super::{RuleError, Rules};
use crate::source::is_odd_space;
use crate::{Problem, Source};

/// Where an AEGIS project keeps its settings.
pub const AEGIS_FILE: &str = "config/config.yaml";

/// AEGIS looks for each setting in both of these.
const SECTIONS: [&str; 2] = ["features", "competition_specific"];

const AMOUNT: &str = "DEFAULT_AGENT_AMOUNT";
const DECAY: &str = "SURV_HEALTH_DECAY_RATE";
const HIDDEN_COSTS: &str = "HIDDEN_MOVE_COSTS";
const SCANS: &str = "ALLOW_DRONE_SCAN";
const TYPES: &str = "ALLOW_AGENT_TYPES";
const PREDICTIONS: &str = "ALLOW_AGENT_PREDICTIONS";
/// No other setting changes a game in AEGIS.
const NAMES: [&str; 6] = [AMOUNT, DECAY, HIDDEN_COSTS, SCANS, TYPES, PREDICTIONS];

struct Setting {
    name: String,
    /// Empty if there is none.
    value: String,
    line: usize,
}

pub(super) fn is_meant(source: &Source) -> bool {
    let name = source.name.to_lowercase();
    name.ends_with(".yaml")
        || name.ends_with(".yml")
        || source.text.lines().any(|line| line.starts_with("features:"))
}

pub(super) fn read(source: &Source) -> Result<Rules, Problem> {
    let usual = Rules::preset("aegis-game").expect("the preset is built in");
    // In AEGIS, a setting that is left out is off.
    let mut rules = usual.clone();
    (rules.game.agents, rules.survey.scan_rounds) = (1, 0);
    for setting in settings(source)? {
        let applied = setting.apply(&mut rules, &usual);
        applied.map_err(|cause| source.problem(cause).on_line(setting.line))?;
    }
    Ok(rules)
}

impl Setting {
    fn apply(&self, rules: &mut Rules, usual: &Rules) -> Result<(), String> {
        let name = self.name.to_uppercase();
        match name.as_str() {
            AMOUNT => self.set(rules, "game.agents", 1)?,
            DECAY => {
                self.set(rules, "survivors.decay", 0)?;
                rules.score = usual.score.clone();
                if rules.survivors.decay.0 > 0 {
                    (rules.score.alive, rules.score.dead, rules.score.life) = (0, 0, 1);
                }
            }
            HIDDEN_COSTS => rules.briefing.move_costs = !self.is_on()?,
            SCANS => {
                rules.survey.scan_rounds = if self.is_on()? { usual.survey.scan_rounds } else { 0 }
            }
            TYPES if self.is_on()? => {
                return Err(format!(
                    "ARES has no agent types and no spawn_agent; set {TYPES} to false"
                ));
            }
            PREDICTIONS if self.is_on()? => {
                return Err(format!("ARES has no predictions; set {PREDICTIONS} to false"));
            }
            TYPES | PREDICTIONS => {}
            _ => {
                let is_near = |known: &&str| strsim::damerau_levenshtein(known, &name) <= 2;
                if let Some(meant) = NAMES.into_iter().find(is_near) {
                    return Err(format!("AEGIS has no setting {name}; did you mean {meant}?"));
                }
            }
        }
        Ok(())
    }

    /// YAML 1.1, which AEGIS reads, has several words for each.
    fn is_on(&self) -> Result<bool, String> {
        match self.value.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" | "" => Ok(false),
            _ => Err(format!("{} must be true or false, not {:.40}", self.name, self.value)),
        }
    }

    fn set(&self, rules: &mut Rules, key: &str, without_value: i64) -> Result<(), String> {
        let value = match self.value.as_str() {
            "" => RuleValue::Number(without_value),
            text => RuleValue::from_bare(text),
        };
        rules.set(key, &value).map_err(|error| match error {
            RuleError::BadValue { allowed, .. } => {
                format!("{} must be {allowed}, not {:.40}", self.name, self.value)
            }
            other => other.to_string(),
        })
    }
}

/// A mapping or a list that is being read.
#[derive(Default)]
struct Level {
    /// The key whose value comes next, with its line.
    key: Option<(String, usize)>,
}

/// Reads the file event by event, which gives lines, and never expands an alias.
fn settings(source: &Source) -> Result<Vec<Setting>, Problem> {
    let is_section = |level: &Level| {
        let key = level.key.as_ref();
        key.is_some_and(|(key, _)| SECTIONS.iter().any(|it| it.eq_ignore_ascii_case(key)))
    };
    let mut parser = Parser::new_from_str(&source.text);
    let (mut levels, mut settings) = (Vec::<Level>::new(), Vec::new());
    loop {
        let (event, mark) = parser.next_token().map_err(|error| {
            // The parser notices an odd space after a key only on a later line.
            let has_odd_space =
                |line: &str| line.split('#').take(1).any(|it| it.contains(is_odd_space));
            let odd = source.text.lines().take(error.marker().line()).position(has_odd_space);
            let problem = source.problem(format!("this is not YAML: {}", error.info()));
            source.naming_odd_space(problem.on_line(odd.map_or(error.marker().line(), |at| at + 1)))
        })?;
        let value = match event {
            Event::StreamEnd => break,
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                levels.push(Level::default());
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                levels.pop();
                "a list".to_owned()
            }
            Event::Alias(_) => "an alias".to_owned(),
            Event::Scalar(text, ..) if text == "~" || text == "null" => String::new(),
            Event::Scalar(text, ..) => text.trim().to_owned(),
            _ => continue,
        };
        let is_in_section = matches!(levels.as_slice(), [section, _] if is_section(section));
        let Some(level) = levels.last_mut() else { continue };
        match level.key.take() {
            None => level.key = Some((value, mark.line())),
            Some((name, line)) if is_in_section => settings.push(Setting { name, value, line }),
            Some((name, line)) if NAMES.contains(&name.as_str()) => {
                let cause = format!("{name} must stand under \"features:\", and be indented");
                return Err(source.problem(cause).on_line(line));
            }
            Some(_) => {}
        }
    }
    if settings.is_empty() {
        return Err(source.problem("this is no config.yaml of AEGIS: it has no \"features:\""));
    }
    Ok(settings)
}
