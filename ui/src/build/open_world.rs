//! A world that is being built: its steps, its file and its rules.

use std::path::{Path, PathBuf};

use ares_grader::course::{RulesInForce, Search};
use ares_viewer::builder::brush::Stroke;
use ares_viewer::builder::draft::{Change, Draft};
use ares_viewer::builder::file::{Clash, EditedFile};
use ares_wid::generator::Recipe;
use ares_wid::{GameSpec, Problem};

use super::edit::{Edit, Outcome};

const NEW_NAME: &str = "./my-world.toml";

pub struct OpenWorld {
    pub draft: Draft,
    pub file: EditedFile,
    pub rules: RulesInForce,
    /// The warnings of reading the file.
    pub warnings: Vec<Problem>,
    /// While the pen is down.
    pub stroke: Option<Stroke>,
}

fn find_rules(world: Option<&Path>, named: Option<&Path>) -> Result<RulesInForce, Problem> {
    // A name with no ending is that of a shipped world.
    let search = Search::default().new_file(world.filter(|it| it.extension().is_some()));
    RulesInForce::find(&search, named, &[])
}

impl OpenWorld {
    /// Brings back the unsaved work on that world, if there is any.
    pub fn open(choice: Option<&Path>, rules: Option<&Path>) -> Result<Self, Problem> {
        let rules = find_rules(choice, rules)?;
        let (mut file, warnings) = EditedFile::open(choice, &Recipe::suiting(&rules.rules))?;
        if !file.is_named {
            let like = if choice.is_some() { file.path.clone() } else { NEW_NAME.into() };
            give_free_name(&mut file, &like);
        }
        let draft = Draft::new(file.saved.clone());
        let mut open = Self { draft, file, rules, warnings, stroke: None };
        open.recover()?;
        Ok(open)
    }

    /// It is one step, so undoing it leads to the world in the file.
    fn recover(&mut self) -> Result<(), Problem> {
        let Some(recovery) = self.file.find_recovery_beside() else { return Ok(()) };
        let world = self.file.recover(&recovery)?;
        if world == self.file.saved {
            self.file.drop_recovery();
        }
        self.draft.end_step();
        let changed = self.draft.change(Change::World(world.into()));
        changed.map_err(|cause| Problem::new(recovery.display(), cause))
    }

    /// Finds the rules again. Without unsaved work, it also follows a change to the file.
    pub fn refresh(&mut self, rules: Option<&Path>) -> Result<(), Problem> {
        self.rules = find_rules(Some(&self.file.path), rules)?;
        if !self.is_unsaved() && self.has_changed_on_disk() {
            self.read_file()?;
            (self.draft, self.stroke) = (Draft::new(self.file.saved.clone()), None);
        }
        if self.is_unsaved() { Ok(()) } else { self.recover() }
    }

    fn read_file(&mut self) -> Result<(), Problem> {
        let path = self.file.path.clone();
        let (file, warnings) = EditedFile::open(Some(&path), &Recipe::default())?;
        if !file.is_named {
            return Err(Problem::new(
                path.display(),
                "it is no longer a world in the native format",
            ));
        }
        std::mem::replace(&mut self.file, file).drop_recovery();
        self.warnings = warnings;
        Ok(())
    }

    /// Goes back to what the file holds now, in a step that can be undone.
    pub fn revert(&mut self) -> Result<(), String> {
        if self.file.path.is_file() {
            self.read_file().map_err(|problem| problem.to_string())?;
        }
        self.draft.change(Change::World(self.file.saved.clone().into()))
    }

    pub fn is_unsaved(&self) -> bool {
        *self.draft.world() != self.file.saved
    }

    pub fn has_changed_on_disk(&self) -> bool {
        self.file.path.is_file() && self.file.clash(&self.file.path) == Some(Clash::ChangedOnDisk)
    }

    /// Even an edit that is refused may have changed some cells, so the work is kept either way.
    pub fn change(&mut self, edit: Edit) -> Outcome {
        let before = self.draft.revision;
        let outcome = edit.apply(self);
        if self.draft.revision != before {
            let kept = self.file.keep_beside(self.draft.world());
            kept.map_err(|error| format!("this work would be lost if ARES stopped: {error:#}"))?;
        }
        outcome
    }

    pub fn save(&mut self, to: &Path) -> Result<(), String> {
        self.file.save(to, self.draft.world()).map_err(|error| format!("{error:#}"))?;
        self.warnings.clear();
        Ok(())
    }

    pub fn game(&self) -> GameSpec {
        GameSpec::new(&self.file.name(), self.draft.world().clone(), &self.rules.rules, None)
    }
}

/// A new world, or a copy of one, gets a name like `like` that no file and no unsaved work has.
fn give_free_name(file: &mut EditedFile, like: &Path) {
    let stem = like.file_stem().unwrap_or_default().to_string_lossy();
    let like = PathBuf::from_iter(Path::new(".").join(like).components());
    for number in 1.. {
        let ending = if number == 1 { String::new() } else { format!("-{number}") };
        file.path = like.with_file_name(format!("{stem}{ending}.toml"));
        if file.path.symlink_metadata().is_err() && file.find_recovery_beside().is_none() {
            break;
        }
    }
    file.is_named = true;
}
