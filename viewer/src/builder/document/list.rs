//! A list of tables, written inline or as `[[sections]]`. A removed entry's comments stay.

use std::mem::take;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, TableLike, Value};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// What becomes of the next written entry, or what goes before it.
pub enum Slot<'a> {
    Keep,
    Drop,
    Add(&'a dyn TableLike),
}

pub fn entries(list: Option<&Item>) -> Vec<&dyn TableLike> {
    let entry = |index| list?.get(index)?.as_table_like();
    match list {
        Some(Item::Value(Value::Array(inline))) => {
            inline.iter().filter_map(|entry| Some(entry.as_inline_table()? as _)).collect()
        }
        _ => (0..).map_while(entry).collect(),
    }
}

pub fn entries_mut(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::Value(Value::Array(inline)) => {
            inline.iter_mut().filter_map(|entry| Some(entry.as_inline_table_mut()? as _)).collect()
        }
        Item::ArrayOfTables(sections) => sections.iter_mut().map(|entry| entry as _).collect(),
        _ => Vec::new(),
    }
}

/// The steps that turn `old` into `new`, whose entries are `fresh`.
pub fn align<'a, T: PartialEq>(
    mut old: &[T],
    new: &[T],
    fresh: Vec<&'a dyn TableLike>,
) -> Vec<Slot<'a>> {
    let mut slots = Vec::new();
    for (wanted, fresh) in new.iter().zip(fresh) {
        match old.iter().position(|written| written == wanted) {
            Some(skipped) => {
                slots.extend((0..skipped).map(|_| Slot::Drop).chain([Slot::Keep]));
                old = &old[skipped + 1..];
            }
            None => slots.push(Slot::Add(fresh)),
        }
    }
    slots.extend(old.iter().map(|_| Slot::Drop));
    slots
}

/// Returns the comments that are left without an entry to stand above.
pub fn rebuild(list: &mut Item, slots: Vec<Slot>) -> String {
    match list {
        _ if slots.iter().all(|slot| matches!(slot, Slot::Keep)) => {}
        Item::Value(Value::Array(inline)) => rebuild_inline(inline, slots),
        Item::ArrayOfTables(sections) => return rebuild_sections(sections, slots),
        _ => {}
    }
    String::new()
}

/// Every comment of `text`, each on a line. A `#` in a string, as in a map, is none.
pub fn comments(text: &str) -> String {
    let comments = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|it| format!("{}\n", &text[it.span().start()..it.span().end()])).collect()
}

/// The comments above a key, in its value and beside it.
fn comments_of(table: &dyn TableLike, key: &str) -> String {
    let Some((key, item)) = table.get_key_value(key) else { return String::new() };
    comments(&format!("{}{item}", text(key.leaf_decor().prefix())))
}

/// Returns the key's comments.
pub fn remove_key(table: &mut dyn TableLike, key: &str) -> String {
    let orphans = comments_of(table, key);
    table.remove(key);
    orphans
}

/// Evens out the spaces in an entry, unless a comment would go with them.
pub fn tidy(entry: &mut dyn TableLike) {
    if entry.iter().all(|(key, _)| comments_of(entry, key).is_empty()) {
        entry.fmt();
    }
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

fn unplaced(fresh: &dyn TableLike) -> Table {
    fresh.iter().map(|(key, item)| (key, item.clone())).collect()
}

fn rebuild_sections(sections: &mut ArrayOfTables, slots: Vec<Slot>) -> String {
    let (mut written, mut orphans) = (take(sections).into_iter(), String::new());
    for slot in slots {
        let mut section = match slot {
            Slot::Add(fresh) => {
                sections.push(unplaced(fresh));
                continue;
            }
            Slot::Keep | Slot::Drop => written.next().unwrap_or_default(),
        };
        if let Slot::Drop = slot {
            let mut alone = DocumentMut::new();
            alone.insert("gone", Item::Table(section));
            orphans += &comments(&alone.to_string());
            continue;
        }
        if !orphans.is_empty() {
            let own = text(section.decor().prefix()).trim_start_matches('\n');
            let prefix = format!("\n{}{own}", take(&mut orphans));
            section.decor_mut().set_prefix(prefix);
        }
        sections.push(section);
    }
    orphans
}

/// An entry with the text around it. TOML gives a comment after a comma to the entry that follows.
struct Line {
    above: String,
    entry: Value,
    beside: String,
}

/// The rest of the line, and what comes after it.
fn split_line(gap: &str) -> (&str, &str) {
    gap.split_at(gap.find('\n').unwrap_or(0))
}

fn rebuild_inline(list: &mut Array, slots: Vec<Slot>) {
    let mut gaps = vec![String::new()];
    for (index, entry) in list.iter().enumerate() {
        gaps[index] += text(entry.decor().prefix());
        gaps.push(text(entry.decor().suffix()).to_owned());
    }
    gaps[list.len()] += text(Some(list.trailing()));
    let is_tall = gaps.iter().any(|gap| gap.contains('\n'));
    let indent =
        gaps[0].rsplit_once('\n').filter(|_| !list.is_empty()).map_or("  ", |(_, end)| end);
    let written: Vec<_> = list.iter().cloned().collect();
    let mut written = written.into_iter().zip(gaps.windows(2)).map(|(entry, gaps)| Line {
        above: split_line(&gaps[0]).1.to_owned(),
        entry,
        beside: split_line(&gaps[1]).0.to_owned(),
    });

    let (mut entries, mut gap) = (Vec::new(), split_line(&gaps[0]).0.to_owned());
    for slot in slots {
        let line = match slot {
            Slot::Add(fresh) => {
                let entry = unplaced(fresh).into_inline_table().into();
                Some(Line { above: format!("\n{indent}"), entry, beside: String::new() })
            }
            Slot::Keep | Slot::Drop => written.next(),
        };
        let Some(Line { above, entry, beside }) = line else { continue };
        if let Slot::Drop = slot {
            for comment in
                comments(&format!("{above}{entry}{beside}", entry = entry.decorated("", "")))
                    .lines()
            {
                gap += &format!("\n{indent}{comment}");
            }
        } else {
            let has_own_line = above.contains('\n');
            let above = if has_own_line || (is_tall && !gap.contains('#')) {
                above
            } else {
                format!("\n{indent}")
            };
            entries.push(entry.decorated(std::mem::replace(&mut gap, beside) + &above, ""));
        }
    }
    let end = split_line(&gaps[list.len()]).1;
    gap += if end.contains('\n') { end } else { "\n" };
    list.clear();
    list.set_trailing_comma(true);
    list.set_trailing(gap);
    entries.into_iter().for_each(|entry| list.push_formatted(entry));
}
