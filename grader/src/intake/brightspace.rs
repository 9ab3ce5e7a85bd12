//! Brightspace: a folder `ID-ID - NAME - DATE` for each attempt, or files with ` - FILE` added.

use std::collections::BTreeMap;

use super::class::HandIn;
use super::fault::{Fault, some_of};
use super::kinds::is_number;
use super::tree::{Node, Tree};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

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

/// Year, month, day and time of day, from `Oct 10, 2025 922 AM` or `10 October 2025 2122`.
fn time(date: &str) -> Option<[usize; 4]> {
    let date = date.to_lowercase().replace([',', '.', ':', '_'], "");
    let words: Vec<_> = date.split_whitespace().collect();
    let [first, second, year, clock, half @ ..] = words.as_slice() else { return None };
    let (month, day) = if is_number(first) { (second, first) } else { (first, second) };
    let month = MONTHS.iter().position(|name| month.starts_with(name))?;
    let clock: usize = clock.parse().ok()?;
    let clock = match half {
        [] => clock,
        ["am"] => clock % 1200,
        ["pm"] => clock % 1200 + 1200,
        _ => return None,
    };
    Some([year.parse().ok()?, month, day.parse().ok()?, clock])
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
    students.into_values().filter_map(latest).collect()
}

fn latest(mut uploads: Vec<(Upload, String, Node)>) -> Option<HandIn> {
    uploads.sort_by_key(|(upload, ..)| (time(&upload.date), upload.date.clone()));
    let mut dates: Vec<_> = uploads.iter().map(|(upload, ..)| upload.date.clone()).collect();
    dates.dedup();
    let ((first, ..), (_, origin, _), last) = (uploads.first()?, uploads.last()?, dates.last()?);
    // The first attempt names the team, so that a later one by another member changes nothing.
    let mut hand_in = HandIn::by(&first.name, Some(&first.id), origin);
    if dates.len() > 1 && dates.iter().any(|date| time(date).is_none()) {
        hand_in.files = Err(Fault::Doubt(format!(
            "it is not clear which attempt is the latest ({}); download them in English",
            some_of(&dates)
        )));
    } else if dates.len() > 1 {
        hand_in.notes.push(format!("took the latest of {} attempts, of {last}", dates.len()));
    }
    for (upload, _, node) in uploads.into_iter().filter(|(upload, ..)| upload.date == *last) {
        hand_in.add(&upload.file, node);
    }
    Some(hand_in)
}
