//! `[late]` and `[[extension]]` of `grades.toml`, as they are written.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Spanned;

use crate::submission::Moment;

pub const NEEDS_ZONE: &str =
    "so [late] needs the course's `time_zone`, such as \"America/Toronto\"";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenLate {
    pub due: Option<Spanned<toml::Value>>,
    pub time_zone: Option<Spanned<String>>,
    pub percent_per_day: Option<f64>,
    pub points_per_day: Option<f64>,
    #[serde(default)]
    pub grace_minutes: u16,
    #[serde(default)]
    pub days: BTreeMap<Spanned<String>, u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenExtension {
    pub team: Option<Spanned<String>>,
    pub person: Option<Spanned<String>>,
    pub days: Option<u16>,
    pub until: Option<toml::Value>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Extension {
    Days(u16),
    Until(DateTime),
}

pub fn zone(name: &str) -> Result<TimeZone, String> {
    TimeZone::get(name.trim()).map_err(|_| {
        format!("no time zone is named {name:?}; write one such as \"America/Toronto\" or \"UTC\"")
    })
}

/// The last second that is in time, on the course's clocks. 23:59 lasts to the end of that minute.
pub fn deadline(written: &toml::Value, zone: Option<&TimeZone>) -> Result<DateTime, String> {
    let text = match written {
        toml::Value::String(text) => text.clone(),
        toml::Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    };
    let time = text.parse::<Moment>()?.on_clock(zone);
    let time = time.ok_or_else(|| format!("{text} has an offset from UTC, {NEEDS_ZONE}"))?;
    let second = if time.second() == 0 { 59 } else { time.second() };
    Ok(time.date().at(time.hour(), time.minute(), second, 0))
}

impl WrittenExtension {
    pub fn length(
        &self,
        due: Option<DateTime>,
        zone: Option<&TimeZone>,
    ) -> Result<Extension, String> {
        match (self.days, &self.until, due) {
            (Some(days), None, _) => Ok(Extension::Days(days)),
            (None, Some(until), Some(due)) => match deadline(until, zone)? {
                until if until < due => Err("`until` lies before the due date".to_owned()),
                until => Ok(Extension::Until(until)),
            },
            (None, Some(_), None) => Err("`until` needs a `due` under [late]".to_owned()),
            _ => Err("an extension needs one of `days` and `until`".to_owned()),
        }
    }
}
