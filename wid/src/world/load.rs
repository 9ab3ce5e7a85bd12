//! The shipped worlds, and telling a world's format from its content.

use std::collections::BTreeMap;
use std::path::Path;

use ares_protocol::Location;
use include_dir::{Dir, include_dir};
use toml_parser::lexer::TokenKind;

use super::{World, aegis_json, aegis_protobuf, ares, native};
use crate::families::WALL;
use crate::rules::Rules;
use crate::source::embedded;
use crate::{Problem, Source, generator};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../worlds");

/// The names of the worlds that are built into the program.
pub fn shipped() -> impl Iterator<Item = &'static str> {
    embedded(&SHIPPED).map(|(name, _)| name)
}

/// The shipped worlds that are made for these rules, without the test worlds.
pub fn practice(rules: &Rules) -> impl Iterator<Item = &'static str> {
    let is_of_family =
        |name: &str| rules.leading_family().feature(name).is_some() && name != WALL.form.name;
    embedded(&SHIPPED).filter_map(move |(name, bytes)| {
        let world = ParsedWorld::from_bytes(name, bytes).ok()?.world;
        let features = || world.features.iter().map(|(_, fact)| fact.name.as_ref());
        let suits = if rules.is_path() {
            name == generator::TERRAIN
        } else if rules.features().next().is_none() {
            world.features.is_empty() && !generator::WORLD_KINDS.contains(&name)
        } else {
            features().all(|name| rules.has_feature(name)) && features().any(is_of_family)
        };
        suits.then_some(name)
    })
}

/// A world, with enough of its file to point at a line.
#[derive(Debug)]
pub struct ParsedWorld {
    pub world: World,
    pub warnings: Vec<Problem>,
    pub(super) source: Source,
    /// Where each stack stands in the source.
    pub(super) marks: BTreeMap<Location, usize>,
}

impl ParsedWorld {
    pub fn shipped(name: &str) -> Option<Self> {
        let (name, bytes) =
            embedded(&SHIPPED).find(|(world, _)| world.eq_ignore_ascii_case(name))?;
        Some(Self::from_bytes(name, bytes).expect("a shipped world is valid"))
    }

    /// In any supported format.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.first() == Some(&aegis_protobuf::FIRST_BYTE) {
            return aegis_protobuf::read(name, bytes);
        }
        let source = Source::new(name, bytes);
        let code = source.without_comments();
        // Every native world has an assignment before any brace, and no ARES world has one.
        match code.iter().find(|byte| b"{=".contains(byte)) {
            Some(b'{') if code.trim_ascii_start().starts_with(b"{") => aegis_json::read(&source),
            Some(b'{') => ares::read(source, &code),
            Some(_) => native::read(source),
            None => Err(source.problem_at(0, "this is no world: not native TOML, ARES or AEGIS")),
        }
    }

    /// The file as it was written. Empty for a binary one.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The line of the first TOML comment that [`Self::text`] could not give as it was written.
    pub fn undecoded_comment(&self) -> Option<usize> {
        let offset = self.source.undecoded(|kind| kind == TokenKind::Comment)?;
        self.source.problem_at(offset, "").line
    }

    /// The file's name without its folder or ending.
    pub fn name(&self) -> String {
        Path::new(&self.source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
