//! Finds a team's root among wrapper folders, reports and archives within archives.

use std::collections::BTreeSet;

use ares_kernel::Manifest;
use ares_teams::kit::Sdk;
use ares_wid::Setting;
use itertools::Itertools;

use super::archive::Unpacker;
use super::clutter;
use super::fault::Fault;
use super::kinds::{self, has_manifest, is_manifest};
use super::tree::{self, Node, Tree};
use crate::text::some_of;

const MAX_NESTING: usize = 4;
const COMPILED: [&str; 7] = ["java", "c", "cpp", "cc", "cxx", "c++", "cp"];
const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// What the course and the instructor say of one submission.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// The command that starts it.
    pub run: Option<&'a str>,
    /// The path of the team within it.
    pub root: Option<&'a str>,
    /// What it gets if it uses an SDK and brings none.
    pub sdk: Option<Sdk>,
}

/// The team's root, without clutter. Mere wrappers get no note.
pub fn find(
    files: Tree,
    team: &str,
    hints: Hints<'_>,
    unpacker: &mut Unpacker,
    notes: &mut Vec<String>,
) -> Result<Tree, Fault> {
    let mut search = RootFinder {
        unpacker,
        team,
        run: hints.run.unwrap_or_default(),
        path: String::new(),
        nesting: 0,
        clutter: BTreeSet::new(),
        beside: Vec::new(),
    };
    let root = search.tidied(files).and_then(|files| match hints.root {
        Some(root) => search.follow(root, files),
        None => search.descend(files),
    });
    if root.is_ok() && !search.path.is_empty() && !search.beside.is_empty() {
        notes.push(format!("the team was found in {}", search.path.trim_end_matches('/')));
    }
    if !search.beside.is_empty() {
        notes.push(format!("left out what lay outside the team: {}", some_of(&search.beside)));
    }
    if !search.clutter.is_empty() {
        notes.push(format!("left out {}", some_of(&Vec::from_iter(search.clutter))));
    }
    root
}

struct RootFinder<'a, 'b> {
    unpacker: &'a mut Unpacker<'b>,
    team: &'a str,
    run: &'a str,
    path: String,
    /// The depth of archives within archives.
    nesting: usize,
    clutter: BTreeSet<String>,
    beside: Vec<String>,
}

impl RootFinder<'_, '_> {
    fn tidied(&mut self, mut tree: Tree) -> Result<Tree, Fault> {
        rename_manifests(&mut tree);
        clutter::drop_from(&mut tree, &mut self.clutter)?;
        tree::check(&tree)?;
        Ok(tree)
    }

    fn descend(&mut self, mut here: Tree) -> Result<Tree, Fault> {
        while !has_manifest(&here) {
            let Some((name, inner)) = self.step(&here)? else { return Ok(here) };
            self.enter(&name, here);
            here = inner;
        }
        self.with_packed_code(here)
    }

    /// Goes where the instructor points, and further only if no entry point is there.
    fn follow(&mut self, root: &str, mut here: Tree) -> Result<Tree, Fault> {
        for name in root.split('/').filter(|step| !matches!(*step, "" | ".")) {
            let inner = match here.get(name) {
                Some(Node::Folder(inner)) => inner.clone(),
                Some(node) if kinds::is_archive(name, node) => self.unpack(name, node)?,
                _ => {
                    let (path, found) = (&self.path, some_of(&Vec::from_iter(here.keys())));
                    return Err(Fault::Doubt(format!(
                        "it has no folder {path}{name}, only {found}\n\
                         Correct its entry under [roots] in the {} file.",
                        Setting::Config
                    )));
                }
            };
            self.enter(name, here);
            here = inner;
        }
        let has_entry = here.iter().any(|(name, node)| kinds::is_entry(name, node));
        if has_entry { Ok(here) } else { self.descend(here) }
    }

    fn enter(&mut self, name: &str, mut from: Tree) {
        self.nesting += usize::from(from.remove(name).is_some_and(|node| node.folder().is_none()));
        self.beside.extend(from.into_keys());
        self.path += &format!("{name}/");
    }

    /// The folder or archive of `here` that holds the team, unless `here` is the root.
    fn step(&mut self, here: &Tree) -> Result<Option<(String, Tree)>, Fault> {
        let entry = here.iter().find(|(name, node)| kinds::is_entry(name, node));
        let has_code = here.iter().any(|(name, node)| kinds::is_code(name, node));
        let folders =
            here.iter().filter_map(|(name, node)| Some((name.clone(), node.folder()?.clone())));
        let mut places = folders.collect_vec();
        let is_project = !places.is_empty() && here.keys().any(|name| kinds::marks_project(name));
        if manifests(&places).is_empty()
            && (has_path_of(self.run, here) || is_project || are_one_program(&places))
        {
            return Ok(None);
        }
        if entry.is_none() && manifests(&places).is_empty() {
            for (name, node) in here.iter().filter(|(name, node)| kinds::is_archive(name, node)) {
                match self.unpack(name, node) {
                    Ok(inner) => places.push((name.clone(), inner)),
                    // Beside a program it may be data, which is the program's to read.
                    Err(Fault::Refusal(_) | Fault::Doubt(_)) if has_code => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        let manifests = manifests(&places);
        if !manifests.is_empty() {
            let rivals: Vec<_> =
                entry.map(|(name, _)| name).into_iter().chain(&manifests).collect();
            if rivals.len() > 1 {
                return Err(self.ambiguous(&rivals));
            }
            places.retain(|(_, inner)| tree::holds(inner, &is_manifest));
        } else if has_code {
            places.clear();
        } else if places.len() > 1 {
            places.retain(|(_, inner)| tree::holds(inner, &kinds::may_hold_code));
            if places.len() > 1 {
                places.retain(|(name, _)| !TEST_FOLDERS.contains(&name.as_str()));
            }
        }
        if places.len() > 1 {
            return Err(self.ambiguous(&places.iter().map(|(name, _)| name).collect::<Vec<_>>()));
        }
        Ok(places.pop())
    }

    /// An `agent.toml` may have been uploaded beside the archive that holds all the code.
    fn with_packed_code(&mut self, mut root: Tree) -> Result<Tree, Fault> {
        let others = root.iter().filter(|(name, _)| *name != Manifest::FILE);
        let code = others.filter(|(name, node)| kinds::may_hold_code(name, node));
        let Some((name, node)) = code.exactly_one().ok() else { return Ok(root) };
        if !kinds::is_archive(name, node) || root[Manifest::FILE].text()?.contains(name) {
            return Ok(root);
        }
        let name = name.clone();
        let inner = match self.unpack(&name, node) {
            Ok(inner) if tree::holds(&inner, &kinds::is_program) => inner,
            Err(Fault::Machine(error)) => return Err(error.into()),
            _ => return Ok(root),
        };
        if tree::holds(&inner, &is_manifest) || inner.keys().any(|file| root.contains_key(file)) {
            return Err(self.ambiguous(&[&Manifest::FILE.to_owned(), &name]));
        }
        root.remove(&name);
        root.extend(inner);
        Ok(root)
    }

    fn unpack(&mut self, name: &str, node: &Node) -> Result<Tree, Fault> {
        if self.nesting == MAX_NESTING {
            let reason = format!("its archives are nested more than {MAX_NESTING} deep");
            return Err(Fault::Refusal(reason));
        }
        let Node::File(content) = node else { return Err(Fault::damaged(name)) };
        let inner = self.unpacker.list(name, content)?;
        self.tidied(inner)
    }

    fn ambiguous(&self, rivals: &[&String]) -> Fault {
        let rivals: Vec<_> = rivals.iter().map(|name| format!("{}{name}", self.path)).collect();
        let example = rivals.last().map_or("", |last| last.trim_end_matches(Manifest::FILE));
        Fault::Doubt(format!(
            "it is not clear which of {} marks the team; hand in one team, with its {} at the top\n\
             To pick one, name its folder under [roots] in the {} file, such as: {} = {}",
            some_of(&rivals),
            Manifest::FILE,
            Setting::Config,
            toml_string(self.team),
            toml_string(example.trim_end_matches('/'))
        ))
    }
}

/// In double quotes and on one line. JSON's escapes are TOML's too, where Rust's own are not.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Whether `command` names a path, such as `src/main.py`, that leads from `here` to something.
fn has_path_of(command: &str, here: &Tree) -> bool {
    let leads_somewhere = |path: &str| {
        let mut steps = path.trim_end_matches('/').split('/').filter(|step| *step != ".");
        let Some(first) = steps.next().and_then(|name| here.get(name)) else { return false };
        steps.try_fold(first, |node, name| node.folder()?.get(name)).is_some()
    };
    let words = shlex::split(command).unwrap_or_default();
    let parts = words.iter().flat_map(|word| word.split(['=', ':', ';']));
    parts.filter(|part| part.contains('/')).any(leads_somewhere)
}

/// Gives each `agent.toml` that very name.
fn rename_manifests(tree: &mut Tree) {
    let misnamed = tree.iter().find(|(name, node)| is_manifest(name, node));
    if let Some(name) = misnamed.map(|(name, _)| name.clone())
        && !tree.contains_key(Manifest::FILE)
        && let Some(node) = tree.remove(&name)
    {
        tree.insert(Manifest::FILE.to_owned(), node);
    }
    for node in tree.values_mut() {
        if let Node::Folder(inner) = node {
            rename_manifests(inner);
        }
    }
}

/// Whether `folders` are the parts of one Java, C or C++ program, and not rival teams.
fn are_one_program(folders: &[(String, Tree)]) -> bool {
    let is_compiled = |name: &str, _: &Node| kinds::has_ending(name, &COMPILED);
    let is_part = |(folder, inner): &(String, Tree)| {
        let is_in_package = |name: &str, node: &Node| {
            let names_folder = |line: &str| {
                let package = line.trim_start().strip_prefix("package ").unwrap_or_default();
                package.split(['.', ';']).any(|part| part.trim() == folder)
            };
            kinds::has_ending(name, &["java"])
                && node.text().is_ok_and(|text| text.lines().any(names_folder))
        };
        (folder == "src" && tree::holds(inner, &is_compiled)) || tree::holds(inner, &is_in_package)
    };
    folders.len() > 1 && folders.iter().any(is_part)
}

/// The path of each `agent.toml` that has no other above it.
fn manifests(places: &[(String, Tree)]) -> Vec<String> {
    fn collect(path: &str, tree: &Tree, found: &mut Vec<String>) {
        if has_manifest(tree) {
            return found.push(format!("{path}/{}", Manifest::FILE));
        }
        for (name, node) in tree {
            if let Some(inner) = node.folder() {
                collect(&format!("{path}/{name}"), inner, found);
            }
        }
    }
    let mut found = Vec::new();
    for (name, tree) in places {
        collect(name, tree, &mut found);
    }
    found
}
