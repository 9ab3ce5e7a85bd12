//! The teams, to be looked up by what `grades.toml` calls them.

use std::collections::HashMap;

use itertools::Itertools;

use super::spelling::folded;
use crate::submission::{Submission, name_and_id};

/// A number is a position in `all`.
pub struct Teams<'a> {
    pub all: Vec<&'a Submission>,
    by_name: HashMap<&'a str, usize>,
    /// By the name without its id.
    by_author: HashMap<&'a str, Vec<usize>>,
}

pub enum Named<'n> {
    Team(usize),
    /// A team of that name has another id now. The text is the id that was written.
    Renumbered(usize, &'n str),
    /// With a team whose name is like it.
    Unknown(Option<usize>),
}

impl<'a> Teams<'a> {
    pub fn new(all: Vec<&'a Submission>) -> Self {
        let names = all.iter().map(|&submission| submission.name.as_str()).zip(0..);
        let authors = names.clone().filter_map(|(name, team)| Some((name_and_id(name)?.0, team)));
        let (by_name, by_author) = (names.collect(), authors.into_group_map());
        Self { all, by_name, by_author }
    }

    /// `current` gives the team that stands for a team, which may be a later upload of it.
    pub fn find<'n>(&self, name: &'n str, current: impl Fn(usize) -> usize) -> Named<'n> {
        let only = |author: &str| {
            self.by_author.get(author)?.iter().map(|&team| current(team)).all_equal_value().ok()
        };
        if let Some(team) = self.by_name.get(name).map(|&it| current(it)).or_else(|| only(name)) {
            return Named::Team(team);
        }
        let (author, id) = name_and_id(name).unwrap_or((name, ""));
        match only(author) {
            Some(team) => Named::Renumbered(team, id),
            None => {
                let is_like = |team: &&Submission| folded(&team.name).contains(&folded(author));
                Named::Unknown(self.all.iter().position(is_like))
            }
        }
    }

    /// Its name, with and without the id, and as a Canvas file's name may also be read.
    pub fn names_of(&self, team: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let Submission { name, members, .. } = self.all[team];
        let others = members.iter().filter_map(|member| Some(&*member.other_reading.as_ref()?.0));
        [name.as_str()].into_iter().chain(name_and_id(name).map(|(author, _)| author)).chain(others)
    }

    /// The teams from Canvas that share a name, each list in the order of their uploads.
    pub fn canvas_namesakes(&self) -> impl Iterator<Item = Vec<usize>> {
        let upload = |&team: &usize| {
            self.all[team].members.iter().filter_map(|member| member.last_upload).max()
        };
        let shared = self.by_author.values().filter(|teams| teams.len() > 1);
        let uploaded = shared.filter(move |teams| teams.iter().all(|it| upload(it).is_some()));
        uploaded.map(move |teams| teams.iter().copied().sorted_by_key(upload).collect())
    }
}
