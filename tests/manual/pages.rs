//! What the manual says of the program and the repository is true: help, messages, paths and links.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::common::{Desk, repo, subcommands};

/// Paths in the manual that look like the repository's, but are in a reader's own folder.
const READERS_PATHS: [&str; 3] = ["src/agent.py", "src/main.py", "src/main/resources"];

/// mdBook's list of the pages.
const CONTENTS: &str = "docs/SUMMARY.md";

const COMMANDS_TITLE: &str = "\
# Commands

Each section is what `--help` prints. [Output for scripts](scripts.md) covers exit statuses and `--json`.
";

/// The files below a folder, without build output and version control.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if !entry.file_type().unwrap().is_dir() {
            files.push(entry.path());
        } else if !["target", ".git"].iter().any(|name| entry.file_name() == *name) {
            files.extend(files_in(&entry.path()));
        }
    }
    files
}

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|its| its == ending)
}

fn pages() -> Vec<PathBuf> {
    let mut pages = files_in(Path::new(&repo("docs")));
    pages.retain(|page| has_ending(page, "md") && !page.ends_with(CONTENTS));
    pages.push(repo("README.md").into());
    pages
}

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// A section with the help of `ares COMMAND`, and then one for each of its subcommands.
fn help_sections(desk: &Desk, command: &str) -> String {
    let mut ares = desk.command(&format!("{command} --help"));
    let output = ares.env("COLUMNS", "100").env("NO_COLOR", "1").output().unwrap();
    let help = crate::common::Ran::from(output).succeeded().stdout;
    let mut sections = format!("\n## `ares{command}`\n\n```text\n{help}```\n");
    for name in subcommands(&help) {
        sections += &help_sections(desk, &format!("{command} {name}"));
    }
    sections
}

#[test]
fn the_command_reference_is_current() {
    let current = COMMANDS_TITLE.to_owned() + &help_sections(&Desk::new(), "");
    assert!(current.contains("## `ares world new`"), "the subcommands were not found");
    assert_current("docs/commands.md", &current);
}

#[test]
fn the_contents_of_the_site_are_current() {
    let mut contents = "# Contents\n".to_owned();
    let readme = prose(Path::new(&repo("README.md")));
    let rows = readme.split_once("## Manual").unwrap().1.lines();
    for row in rows.filter(|row| row.starts_with("| ") && row.contains("](docs/")) {
        contents += &format!("\n# {}\n\n", row.split('|').nth(1).unwrap().trim());
        for file in row.split("](docs/").skip(1).map(|rest| rest.split_once(')').unwrap().0) {
            let page = fs::read_to_string(repo(&format!("docs/{file}"))).unwrap();
            let title = page.lines().next().unwrap().trim_start_matches("# ");
            contents += &format!("- [{title}]({file})\n");
        }
    }
    assert_current(CONTENTS, &contents);
}

#[track_caller]
fn assert_current(page: &str, current: &str) {
    if env::var_os("UPDATE").is_some() {
        fs::write(repo(page), current).unwrap();
    }
    assert!(
        fs::read_to_string(repo(page)).unwrap() == current,
        "{page} is stale: run UPDATE=1 cargo test --test program current"
    );
}

/// The text of each Rust file of the product, without tests and comments, and with each string that
/// goes on over several lines joined.
fn product_sources() -> Vec<String> {
    let root = PathBuf::from(repo(""));
    let is_product = |file: &PathBuf| {
        let inside = file.strip_prefix(&root).unwrap();
        let is_test = inside.with_extension("").iter().any(|part| part == "tests");
        has_ending(file, "rs") && !is_test
    };
    let text_of = |file: PathBuf| {
        let text = fs::read_to_string(file).unwrap();
        let code = text.split("mod tests {").next().unwrap().lines().map(str::trim_start);
        Vec::from_iter(code.filter(|line| !line.starts_with("//"))).join("\n").replace("\\\n", "")
    };
    files_in(&root).into_iter().filter(is_product).map(text_of).collect()
}

#[test]
fn each_message_of_the_troubleshooting_page_is_in_the_source() {
    let page = prose(Path::new(&repo("docs/troubleshooting.md")));
    let rows = page.lines().filter_map(|row| row.strip_prefix("| `"));
    let mut messages = Vec::from_iter(rows.map(|row| row.split_once("` |").unwrap().0));
    assert!(messages.len() > 30, "only {} messages were found", messages.len());
    let sources = product_sources();
    messages.retain(|message| {
        !sources.iter().any(|source| message.split(" … ").all(|part| source.contains(part)))
    });
    assert!(messages.is_empty(), "ARES no longer says: {messages:#?}");
}

#[test]
fn each_path_that_the_manual_names_exists() {
    let files = files_in(Path::new(&repo("")));
    let (mut checked, mut missing) = (0, Vec::new());
    for page in pages() {
        for path in prose(&page).split('`').skip(1).step_by(2) {
            let is_plain = path.chars().all(|c| c.is_ascii_lowercase() || "./_-".contains(c));
            let is_ours = path.split_once('/').is_some_and(|(top, rest)| {
                !["", ".", ".."].contains(&top) && Path::new(&repo(top)).is_dir()
                    || rest.starts_with("src/")
            });
            let is_source = has_ending(Path::new(path), "rs");
            if !is_plain || !(is_ours || is_source) || READERS_PATHS.contains(&path) {
                continue;
            }
            checked += 1;
            // A page may name a file by the end of its path, after it has named the folder.
            if !files.iter().flat_map(|file| file.ancestors()).any(|it| it.ends_with(path)) {
                missing.push(format!("{}: {path}", page.display()));
            }
        }
    }
    assert!(checked > 30, "only {checked} paths were found");
    assert!(missing.is_empty(), "{missing:#?}");
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn each_link_leads_somewhere_and_the_readme_links_each_page() {
    let readme = prose(Path::new(&repo("README.md")));
    let mut broken = Vec::new();
    for page in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "{name}");
        let text = prose(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = page.with_file_name(if file.is_empty() { name } else { file });
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            if !target.exists() || !has_anchor() {
                broken.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
