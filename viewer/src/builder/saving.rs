//! Saving, leaving and recovering, with the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use ares_wid::Problem;
use ratatui::crossterm::event::KeyCode;

use super::draft::Draft;
use super::figures::new_layer;
use super::file::Clash;
use super::question::Question;
use super::tasks::Task;
use super::{Ask, Builder, Dialog};
use crate::prompt::Prompt;

/// Where the user is going once the work is safe.
pub enum Leave {
    Quit,
    Open(PathBuf),
}

impl Builder {
    pub(super) fn save(&mut self) -> Result<(), String> {
        if !self.file.is_named {
            self.ask_for_name();
            return Ok(());
        }
        self.save_as(self.file.path.clone())
    }

    pub(super) fn ask_for_name(&mut self) {
        let suggestion = self.file.path.to_string_lossy();
        self.dialog = Some(Dialog::Prompt(Prompt::new(Ask::SaveAs, "Save as", &suggestion)));
    }

    pub(super) fn save_as(&mut self, path: PathBuf) -> Result<(), String> {
        match self.file.clash(&path) {
            None => return self.write(&path),
            Some(Clash::Original) => {
                return Err(
                    "that is the original, in another format or encoding; choose another name"
                        .into(),
                );
            }
            Some(clash) => self.dialog = Some(Dialog::Question(Question::Overwrite(path, clash))),
        }
        Ok(())
    }

    fn write(&mut self, path: &Path) -> Result<(), String> {
        self.file.save(path, self.draft.world()).map_err(|error| error.to_string())?;
        self.notice = Some(Ok(format!("saved {}", path.display())));
        let found = self.find_rules.as_ref().and_then(|find| find(path).ok());
        if let Some((rules, name)) = found.filter(|(rules, _)| *rules != self.rules) {
            self.survey = super::Survey::of(&self.draft, &rules);
            self.recipe.max_lift = rules.heaviest_lift();
            self.rules = rules;
            self.name_rules(&name);
        }
        self.finish_leaving()
    }

    fn open_next(&self, path: &Path) -> Result<Self, Problem> {
        let Some(find) = &self.find_rules else {
            return Self::open(Some(path), self.rules.clone());
        };
        let (rules, name) = find(path)?;
        let mut next =
            Self { find_rules: self.find_rules.clone(), ..Self::open(Some(path), rules)? };
        next.name_rules(&name);
        Ok(next)
    }

    pub(super) fn leave(&mut self, leave: Leave) -> Result<(), String> {
        self.leaving = Some(leave);
        if !self.is_unsaved() {
            return self.finish_leaving();
        }
        self.dialog = Some(Dialog::Question(Question::Unsaved));
        Ok(())
    }

    fn finish_leaving(&mut self) -> Result<(), String> {
        match self.leaving.take() {
            None => {}
            Some(Leave::Quit) => {
                self.file.drop_recovery();
                self.is_done = true;
            }
            Some(Leave::Open(path)) => {
                let next = self.open_next(&path).map_err(|problem| problem.to_string())?;
                std::mem::replace(self, next).file.drop_recovery();
            }
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, question: Question, key: KeyCode) -> Result<(), String> {
        match (key, question) {
            (KeyCode::Esc, _) => {}
            (KeyCode::Char('y'), Question::Unsaved) => self.save()?,
            (KeyCode::Char('n'), Question::Unsaved) => self.finish_leaving()?,
            (KeyCode::Char('y'), Question::Overwrite(path, _)) => self.write(&path)?,
            (KeyCode::Char('n'), Question::Overwrite(..)) => self.ask_for_name(),
            (KeyCode::Char('y'), Question::Recover(path)) => {
                self.draft =
                    Draft::new(self.file.recover(&path).map_err(|problem| problem.to_string())?);
                self.survey = super::Survey::of(&self.draft, &self.rules);
            }
            (KeyCode::Char('n'), Question::Recover(path)) => {
                std::fs::remove_file(&path)
                    .map_err(|error| format!("cannot delete {}: {error}", path.display()))?;
            }
            (_, Question::LayerKind { is_below }) => {
                if let Some(layer) = key.as_char().and_then(new_layer) {
                    self.begin(Task::Insert(self.depth + usize::from(is_below), layer));
                }
            }
            (_, question) => self.dialog = Some(Dialog::Question(question)),
        }
        Ok(())
    }
}
