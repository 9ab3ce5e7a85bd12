//! Brightspace: a folder `ID-ID - NAME - DATE` for each attempt, or files with ` - FILE` added.

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use super::hand_in::{Attempt, HandIn, member};
use super::kinds::is_number;
use super::tree::{Node, Tree};
use crate::submission::{MONTHS, Moment, System};

struct Upload {
    id: String,
    name: String,
    date: String,
    file: String,
}

fn parse(item: &str) -> Option<Upload> {
    let parts: Vec<_> = item.split(" - ").collect();
    let (id, _) = parts[0].split_once('-').filter(|(a, b)| is_number(a) && is_number(b))?;
    let find = |test: fn(&str) -> bool| (2..parts.len()).find(|at| test(parts[*at]));
    // A date in another language still has a year.
    let at = find(|part| time(part).is_some()).or_else(|| {
        find(|part| part.split([' ', ',', '-']).any(|word| word.len() == 4 && is_number(word)))
    })?;
    let (name, file) = (parts[1..at].join(" - "), parts[at + 1..].join(" - "));
    Some(Upload { id: id.to_owned(), name, date: parts[at].to_owned(), file })
}

/// From `Oct 10, 2025 922 AM` or `10 October 2025 2122`.
fn time(date: &str) -> Option<DateTime> {
    let date = date.to_lowercase().replace([',', '.', ':', '_'], "");
    let words: Vec<_> = date.split_whitespace().collect();
    let [first, second, year, clock, half @ ..] = words.as_slice() else { return None };
    let (month, day) = if is_number(first) { (second, first) } else { (first, second) };
    let month = MONTHS.iter().position(|name| month.len() >= 3 && name.starts_with(month))?;
    let clock: u16 = clock.parse().ok()?;
    let clock = match half {
        [] => clock,
        ["am"] => clock % 1200,
        ["pm"] => clock % 1200 + 1200,
        _ => return None,
    };
    let (hour, minute) = (i8::try_from(clock / 100).ok()?, (clock % 100) as i8);
    DateTime::new(year.parse().ok()?, month as i8 + 1, day.parse().ok()?, hour, minute, 0, 0).ok()
}

pub fn owns(item: &str) -> bool {
    parse(item).is_some()
}

pub fn take(download: &mut Tree) -> Vec<HandIn> {
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (item, node) in download.extract_if(.., |item, _| owns(item)) {
        if let Some(upload) = parse(&item) {
            students.entry(upload.id.clone()).or_default().push((upload, item, node));
        }
    }
    students.into_values().filter_map(hand_in).collect()
}

fn hand_in(mut uploads: Vec<(Upload, String, Node)>) -> Option<HandIn> {
    uploads.sort_by_key(|(upload, ..)| (time(&upload.date), upload.date.clone()));
    let ((first, ..), (_, origin, _)) = (uploads.first()?, uploads.last()?);
    // The first attempt names the team, so that a later one by another member changes nothing.
    let mut hand_in = HandIn::by(member(System::Brightspace, &first.name, Some(&first.id)), origin);
    for (upload, _, node) in uploads {
        if hand_in.members.iter().all(|known| known.name != upload.name) {
            hand_in.members.push(member(System::Brightspace, &upload.name, Some(&upload.id)));
        }
        hand_in.is_in_order &= time(&upload.date).is_some();
        let label = format!("the upload of {}", upload.date);
        if hand_in.attempts.last().is_none_or(|attempt| attempt.label != label) {
            let time = time(&upload.date).map(Moment::Local);
            hand_in.attempts.push(Attempt { time, ..Attempt::uploaded(label) });
        }
        hand_in.attempts.last_mut()?.add(&upload.file, node);
    }
    Some(hand_in)
}
