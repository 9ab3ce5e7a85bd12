//! A date and time, as a course system or an instructor writes it.

use std::fmt;
use std::str::FromStr;

use itertools::{Itertools, iproduct};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// No format has both day and month as numbers before the year, since their order differs by country.
const DATES: [&str; 5] = ["%Y-%m-%d", "%Y-%m-%dt", "%Y/%m/%d", "%d %b %Y", "%b %d %Y"];
const CLOCKS: [&str; 6] = ["", "%H:%M", "%H:%M:%S%.f", "%I %p", "%I:%M %p", "%I:%M:%S %p"];
const OFFSETS: [&str; 3] = ["", "%:z", "%z"];
/// A smaller number is a day, or a year of two digits.
const FIRST_YEAR: i16 = 1970;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Moment {
    /// As the course's clocks showed it.
    Local(DateTime),
    /// It came with its offset from UTC.
    Exact(Timestamp),
}

impl Moment {
    /// What the clocks of `zone` showed. `None` if that takes a zone, and there is none.
    pub fn on_clock(self, zone: Option<&TimeZone>) -> Option<DateTime> {
        match self {
            Self::Local(time) => Some(time),
            Self::Exact(time) => Some(zone?.to_datetime(time)),
        }
    }

    fn in_format(format: &str, text: &str) -> Option<Self> {
        let read = BrokenDownTime::parse(format.trim(), text).ok()?;
        let date = read.to_date().ok().filter(|date| date.year() >= FIRST_YEAR)?;
        let time = match read.hour() {
            Some(_) => read.to_datetime().ok()?,
            None => date.at(23, 59, 59, 0),
        };
        match read.offset() {
            Some(offset) => offset.to_timestamp(time).ok().map(Self::Exact),
            None => Some(Self::Local(time)),
        }
    }
}

/// A date alone stands for the end of that day.
impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase().replace(',', " ").replace(".m.", "m");
        let mut plain = lower.split_whitespace().filter_map(plain_word).join(" ");
        if let Some(time) = plain.strip_suffix("utc").or(plain.strip_suffix('z')) {
            plain = format!("{time}+00:00");
        }
        let mut formats = iproduct!(DATES, CLOCKS, OFFSETS);
        let read =
            |(date, clock, offset)| Self::in_format(&format!("{date} {clock} {offset}"), &plain);
        formats.find_map(read).ok_or_else(|| {
            format!("{text:?} is no date with one sure meaning; write it as 2026-10-31 23:59")
        })
    }
}

/// Drops a weekday, shortens a month to three letters, and turns `3rd` into `3`.
fn plain_word(word: &str) -> Option<&str> {
    let word = word.trim_end_matches('.');
    let is_short_for = |name: &&str| word.len() >= 3 && name.starts_with(word);
    if word == "at" || WEEKDAYS.iter().any(is_short_for) {
        return None;
    }
    if MONTHS.iter().any(is_short_for) {
        return Some(&word[..3]);
    }
    Some(["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word))
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(time) => time.fmt(f),
            Self::Exact(time) => time.fmt(f),
        }
    }
}

impl TryFrom<String> for Moment {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_spelling_gives_its_one_meaning() {
        for (text, meaning) in [
            ("2026-10-03 21:05", "2026-10-03T21:05:00"),
            ("2026/10/3 9:05pm", "2026-10-03T21:05:00"),
            ("Saturday, 3 October 2026, 9:05\u{202f}PM", "2026-10-03T21:05:00"),
            ("Sept. 3rd, 2026 at 12 a.m.", "2026-09-03T00:00:00"),
            ("August 3, 2026", "2026-08-03T23:59:59"),
            ("2026-10-03 21:05:09.500000000 -07:00", "2026-10-04T04:05:09.5Z"),
            ("2026-10-03 21:05:09.000000000 Z", "2026-10-03T21:05:09Z"),
        ] {
            assert_eq!(text.parse::<Moment>().unwrap().to_string(), meaning);
        }
        for text in ["03/10/2026", "10/11/12", "3.10.2026", "Oct 2026", "2026-02-30", "-", ""] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_stored_moment_is_read_back(second in 0..4_000_000_000_i64, noise: String) {
            let exact = Timestamp::from_second(second).unwrap();
            for moment in [Moment::Exact(exact), Moment::Local(TimeZone::UTC.to_datetime(exact))] {
                prop_assert_eq!(moment.to_string().parse(), Ok(moment));
                let _ = format!("{moment}{noise}").parse::<Moment>();
            }
        }
    }
}
