//! Blackboard: a file `TITLE_LOGIN_attempt_TIME_ORIGINAL` for each upload, and a receipt
//! `TITLE_LOGIN_attempt_TIME.txt` for each attempt.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::civil::DateTime;

use super::fault::Fault;
use super::hand_in::{Attempt, HandIn, member};
use super::tree::{Node, Tree};
use crate::submission::{Member, Moment, System};

/// Each 0 stands for a digit. Such times sort as text.
const TIME: &str = "_0000-00-00-00-00-00";
const RECEIPT: &str = ".txt";

struct Item<'a> {
    /// `TITLE_LOGIN`, in which either may have underscores.
    owner: &'a str,
    time: &'a str,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

fn parse<'a>(item: &'a str, download: &Tree) -> Option<Item<'a>> {
    item.match_indices('_').find_map(|(at, _)| {
        let (start, rest) = item.split_at_checked(at + TIME.len())?;
        let fits = |(found, wanted): (u8, u8)| {
            found == wanted || (wanted == b'0' && found.is_ascii_digit())
        };
        let is_time = start[at..].bytes().zip(TIME.bytes()).all(fits);
        let (owner, word) = item[..at].rsplit_once('_').filter(|_| is_time)?;
        let file = if rest == RECEIPT { None } else { Some(rest.strip_prefix('_')?) };
        // In another language the word differs, and only the receipt shows whose file it is.
        let is_attempt = word == "attempt"
            || (!word.contains(|c: char| c.is_ascii_digit())
                && download.contains_key(&format!("{start}{RECEIPT}")));
        (is_attempt && owner.contains('_')).then_some(Item { owner, time: &start[at + 1..], file })
    })
}

pub fn owns(tree: &Tree) -> bool {
    tree.keys().any(|item| parse(item, tree).is_some())
}

/// What a receipt says. Its labels are translated, so only the order of its lines is used.
#[derive(Default)]
struct Receipt {
    author: String,
    title: String,
    /// Each file's name in the download, and the name that its author gave it.
    files: BTreeMap<String, String>,
}

impl Receipt {
    fn read(text: &str) -> Self {
        let value = |line: &str| {
            line.split_once([':', '：']).map_or("", |(_, value)| value.trim()).to_owned()
        };
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let author = lines.next().map(value).unwrap_or_default();
        let title = lines.next().map(value).unwrap_or_default();
        // Only the end is Blackboard's own: the student's comments come before it.
        let listed: Vec<_> =
            lines.rev().take_while(|line| line.starts_with(['\t', ' '])).map(value).collect();
        let file = |pair: &[String]| {
            (pair[0].clone(), pair[1].rsplit(['/', '\\']).next().unwrap_or_default().to_owned())
        };
        Self { author, title, files: listed.chunks_exact(2).map(file).collect() }
    }

    /// The parts of `Ada Lovelace (alove)`.
    fn name_and_login(&self) -> Option<(&str, &str)> {
        let (name, login) = self.author.strip_suffix(')')?.rsplit_once('(')?;
        Some((name.trim(), login))
    }
}

/// The files of one attempt, each with its name in the download and what follows the time there.
#[derive(Default)]
struct Listed {
    receipt: Receipt,
    origin: String,
    files: Vec<(String, String)>,
}

pub fn take(download: &mut Tree) -> Result<Vec<HandIn>, Fault> {
    let mut owners = BTreeMap::<String, BTreeMap<String, Listed>>::new();
    let mut taken = Vec::new();
    for (item, node) in download.iter() {
        let Some(Item { owner, time, file }) = parse(item, download) else { continue };
        let listed = owners.entry(owner.into()).or_default().entry(time.into()).or_default();
        match file {
            Some(file) => listed.files.push((item.clone(), file.to_owned())),
            None => listed.receipt = Receipt::read(&node.text()?),
        }
        listed.origin.clone_from(item);
        taken.push(item.clone());
    }
    let mut own: Tree = taken.iter().filter_map(|item| download.remove_entry(item)).collect();
    let title = title(&owners);
    let mut hand_ins = Vec::new();
    for (owner, attempts) in owners {
        let Some(latest) = attempts.values().next_back() else { continue };
        let receipts = Vec::from_iter(attempts.values().map(|listed| &listed.receipt));
        let mut authors = authors(&owner, &title, &receipts).into_iter();
        let Some(first) = authors.next() else { continue };
        let mut hand_in = HandIn::by(first, &latest.origin);
        hand_in.members.extend(authors);
        hand_in.lacks_attempts = attempts.len() == 1;
        let attempt = |(time, listed)| attempt(time, listed, &mut own, download);
        hand_in.attempts = attempts.into_iter().map(attempt).collect();
        hand_ins.push(hand_in);
    }
    Ok(hand_ins)
}

/// A file whose name was changed past recognition is among the `others` of the download.
fn attempt(time: String, listed: Listed, own: &mut Tree, others: &mut Tree) -> Attempt {
    let mut attempt = Attempt::uploaded(format!("the attempt of {time}"));
    attempt.time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", &time).ok().map(Moment::Local);
    let (mut originals, mut unlisted) = (listed.receipt.files, 0);
    for (item, file) in listed.files {
        let original = originals.remove(&item).filter(|name| !name.is_empty());
        unlisted += usize::from(original.is_none());
        if let Some(node) = own.remove(&item) {
            attempt.add(&original.unwrap_or(file), node);
        }
    }
    for (item, original) in originals {
        match others.remove(&item) {
            Some(node) => attempt.add(&original, node),
            // It is there under a name that the receipt spells otherwise.
            None if unlisted > 0 => unlisted -= 1,
            None => {
                let cause = format!("{original} is on its receipt, but not in the download");
                attempt.add(&original, Node::Unreadable(format!("{cause}; download it again")));
            }
        }
    }
    attempt
}

/// `TITLE_`, as a receipt shows it, or else as far as all file names agree.
fn title(owners: &BTreeMap<String, BTreeMap<String, Listed>>) -> String {
    let shown = owners.iter().find_map(|(owner, attempts)| {
        attempts.values().find_map(|Listed { receipt, .. }| {
            let by_login = || before_login(owner, receipt.name_and_login()?.1).map(str::to_owned);
            by_login().or(Some(format!("{}_", receipt.title)).filter(|it| owner.starts_with(it)))
        })
    });
    shown.unwrap_or_else(|| {
        let [first, last] = [owners.keys().next(), owners.keys().next_back()]
            .map(|owner| owner.map_or("", String::as_str));
        let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
        starts.find(|start| last.starts_with(start)).unwrap_or_default().to_owned()
    })
}

fn before_login<'a>(owner: &'a str, login: &str) -> Option<&'a str> {
    let (title, end) = owner.split_at_checked(owner.len().checked_sub(login.len())?)?;
    (title.ends_with('_') && end.eq_ignore_ascii_case(login)).then_some(title)
}

/// The student, or else the group and those who handed in for it.
fn authors(owner: &str, title: &str, receipts: &[&Receipt]) -> Vec<Member> {
    let student = |(name, login): (&str, &str)| Member {
        login: Some(login.to_owned()),
        ..member(System::Blackboard, name, None)
    };
    let named = Vec::from_iter(receipts.iter().filter_map(|it| it.name_and_login()));
    if let Some(&only) = named.iter().find(|(_, login)| before_login(owner, login).is_some()) {
        return vec![student(only)];
    }
    let who = owner.strip_prefix(title).unwrap_or(owner);
    if receipts.iter().all(|receipt| receipt.author.is_empty()) {
        return vec![student((who, who))];
    }
    let group = Member { is_group: true, ..member(System::Blackboard, who, None) };
    [group].into_iter().chain(named.into_iter().sorted().dedup().map(student)).collect()
}
