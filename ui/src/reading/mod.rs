//! The pages to read: the folder's own, such as the handout, and the manual.

mod markdown;

use ares_grader::course::{RulesInForce, Search};
use ares_studio::handout::{self, Handout, OwnText};
use axum::Json;
use axum::extract::{Query, State};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::catalog::Contents;
use crate::folder::Folder;
use crate::reply::{Refusal, Reply, blocking};
use crate::{Routes, Shared};

pub static MANUAL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../docs");
/// Its table of the manual's pages gives their groups and their order.
const README: &str = include_str!("../../../README.md");

/// A page is `folder/PATH`, `manual/FILE`, or this one, for a folder that has no handout.
const RULES_PAGE: &str = "rules";
const MOST_OWN_PAGES: usize = 40;

#[derive(Serialize)]
struct Group {
    name: &'static str,
    pages: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    page: String,
    title: String,
}

pub fn routes() -> Routes {
    Routes::new().route("/pages", get(list)).route("/page", get(show))
}

#[derive(Deserialize)]
struct Wanted {
    /// Only pages that have each of these words are listed.
    #[serde(default)]
    words: String,
}

async fn list(State(app): Shared, Query(wanted): Query<Wanted>) -> Reply<Json<Vec<Group>>> {
    blocking(move || {
        let mut groups = vec![Group { name: "This folder", pages: own_pages(&app.folder) }];
        groups.extend(manual_groups());
        let words = wanted.words.to_lowercase();
        let has_words = |listed: &Listed| {
            let text = text_of(&listed.page, &app.folder).unwrap_or_default().to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        for group in &mut groups {
            group.pages.retain(|listed| words.is_empty() || has_words(listed));
        }
        groups.retain(|group| !group.pages.is_empty());
        Ok(groups)
    })
    .await
}

#[derive(Deserialize)]
struct Named {
    page: String,
}

async fn show(State(app): Shared, Query(named): Query<Named>) -> Reply<Json<Vec<markdown::Node>>> {
    blocking(move || Ok(markdown::parse(&text_of(&named.page, &app.folder)?))).await
}

/// The handout comes first.
fn own_pages(folder: &Folder) -> Vec<Listed> {
    let mut files = Contents::of(folder).pages;
    files.sort_by_key(|file| !file.ends_with(handout::FILE));
    let lacks_handout = !files.first().is_some_and(|file| file.ends_with(handout::FILE));
    let rules = Listed { page: RULES_PAGE.to_owned(), title: "The rules in force".to_owned() };
    let listed = |file: String| Listed { page: format!("folder/{file}"), title: file };
    let files = files.into_iter().take(MOST_OWN_PAGES).map(listed);
    lacks_handout.then_some(rules).into_iter().chain(files).collect()
}

fn manual_groups() -> Vec<Group> {
    let table = README.split_once("## Manual").unwrap_or_default().1;
    let listed = |link: &str| {
        let file = link.split_once(')')?.0;
        let title = MANUAL.get_file(file)?.contents_utf8()?.lines().next()?;
        Some(Listed {
            page: format!("manual/{file}"),
            title: title.replace(['#', '`'], "").trim().to_owned(),
        })
    };
    let group = |row: &'static str| {
        let (name, links) = row.strip_prefix("| ")?.split_once(" | ")?;
        Some(Group { name, pages: links.split("](docs/").skip(1).filter_map(listed).collect() })
    };
    table.lines().filter_map(group).collect()
}

fn text_of(page: &str, folder: &Folder) -> Reply<String> {
    let missing = || Refusal::missing(format!("There is no page {page}."));
    if page == RULES_PAGE {
        let found = RulesInForce::find(&Search::default(), None, &[])?;
        return Ok(Handout::of(&found)?.with(&OwnText::default())?);
    }
    match page.split_once('/').filter(|_| page.to_lowercase().ends_with(".md")) {
        Some(("folder", file)) => Ok(ares_files::load::text(&folder.file(file)?)?.text),
        Some(("manual", file)) => {
            let text = MANUAL.get_file(file).and_then(|file| file.contents_utf8());
            text.map(str::to_owned).ok_or_else(missing)
        }
        _ => Err(missing()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_of_the_manual_is_listed() {
        let listed = manual_groups().into_iter().flat_map(|group| group.pages);
        let listed = Vec::from_iter(listed.map(|listed| listed.page));
        let files = MANUAL.files().map(|file| format!("manual/{}", file.path().display()));
        let pages = files.filter(|it| it.ends_with(".md") && it != "manual/SUMMARY.md");
        let lacking = Vec::from_iter(pages.filter(|it| !listed.contains(it)));
        assert!(listed.len() > 20 && lacking.is_empty(), "the README's table lacks {lacking:?}");
    }
}
