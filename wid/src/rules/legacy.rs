//! The settings files of the older servers: `Config.ares` and `aegis_config.json`.

use ares_protocol::syntax::{self, Parsed, bracketed, literal, one_of};
use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;
use serde::Deserialize;

use super::{Credit, MessageCost, Reach, Recharge, Rules, Tie};
use crate::world::ares::block;
use crate::{Problem, Source};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    #[serde(rename = "Send_Message")]
    messages: Option<Messages>,
    #[serde(rename = "Sleep_On_Every")]
    sleep_anywhere: Option<bool>,
    #[serde(rename = "Save_Surv")]
    saving: Option<Saving>,
    #[serde(rename = "Enable_Move_Cost")]
    move_costs: Option<bool>,
    #[serde(rename = "Predictions")]
    _predictions: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Messages {
    enabled: bool,
    target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Saving {
    strategy: Strategy,
    tie_strategy: TieStrategy,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Target {
    #[default]
    AllGroups,
    SingleGroup,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Strategy {
    #[default]
    All,
    Random,
    Count,
}

#[derive(Clone, Copy, Default, Deserialize)]
enum TieStrategy {
    #[default]
    #[serde(rename = "C_ALL")]
    All,
    #[serde(rename = "C_RANDOM")]
    Random,
}

impl Settings {
    fn apply(self, rules: &mut Rules) {
        if let Some(Messages { enabled, target }) = self.messages {
            rules.communication.cost =
                if enabled { MessageCost::Free } else { MessageCost::Action };
            rules.communication.reach = match target {
                Target::AllGroups => Reach::All,
                Target::SingleGroup => Reach::Team,
            };
        }
        if let Some(anywhere) = self.sleep_anywhere {
            rules.energy.recharge =
                if anywhere { Recharge::Anywhere } else { Recharge::ChargingGrids };
        }
        if let Some(Saving { strategy, tie_strategy }) = self.saving {
            rules.score.credit = match strategy {
                Strategy::All => Credit::All,
                Strategy::Random => Credit::Random,
                Strategy::Count => Credit::Majority,
            };
            rules.score.tie = match tie_strategy {
                TieStrategy::All => Tie::All,
                TieStrategy::Random => Tie::Random,
            };
        }
        if let Some(shown) = self.move_costs {
            rules.briefing.move_costs = shown;
        }
    }
}

pub(super) fn from_aegis_config(source: &Source) -> Result<Rules, Problem> {
    let settings =
        serde_json::from_str(&source.text).map_err(|error| source.json_problem(&error))?;
    Ok(on_preset("aegis", vec![settings]))
}

pub(super) fn from_ares_config(source: &Source) -> Result<Rules, Problem> {
    let code = source.without_comments();
    let settings = syntax::whole(&code, preceded(literal("Config"), block(setting)));
    Ok(on_preset("ares-2014", settings.map_err(|error| source.syntax_problem(&error))?))
}

fn on_preset(preset: &str, settings: Vec<Settings>) -> Rules {
    let mut rules = Rules::preset(preset).expect("the preset is built in");
    settings.into_iter().for_each(|settings| settings.apply(&mut rules));
    rules
}

fn setting(input: &[u8]) -> Parsed<'_, Settings> {
    type Value = fn(&[u8]) -> Parsed<'_, Settings>;
    let names: [(&str, Value); 3] =
        [("Send_Message", send_message), ("Sleep_On_Every", sleep), ("Save_Surv", save)];
    let (input, value) =
        one_of("Send_Message, Sleep_On_Every or Save_Surv", names.into_iter()).parse(input)?;
    (literal("="), bracketed(value), opt(literal(";"))).map(|(_, value, _)| value).parse(input)
}

fn send_message(input: &[u8]) -> Parsed<'_, Settings> {
    let targets = [("ALL_GROUPS", Target::AllGroups), ("SINGLE_GROUP", Target::SingleGroup)];
    (syntax::boolean, literal(","), one_of("ALL_GROUPS or SINGLE_GROUP", targets.into_iter()))
        .map(|(enabled, _, target)| Some(Messages { enabled, target }))
        .map(|messages| Settings { messages, ..Settings::default() })
        .parse(input)
}

fn sleep(input: &[u8]) -> Parsed<'_, Settings> {
    syntax::boolean
        .map(|on| Settings { sleep_anywhere: Some(on), ..Settings::default() })
        .parse(input)
}

fn save(input: &[u8]) -> Parsed<'_, Settings> {
    let strategies =
        [("ALL", Strategy::All), ("RANDOM", Strategy::Random), ("COUNT", Strategy::Count)];
    let ties = [("C_ALL", TieStrategy::All), ("C_RANDOM", TieStrategy::Random)];
    let tie =
        preceded(literal(","), nom::combinator::cut(one_of("C_ALL or C_RANDOM", ties.into_iter())));
    (one_of("ALL, RANDOM or COUNT", strategies.into_iter()), opt(tie))
        .map(|(strategy, tie)| Some(Saving { strategy, tie_strategy: tie.unwrap_or_default() }))
        .map(|saving| Settings { saving, ..Settings::default() })
        .parse(input)
}
