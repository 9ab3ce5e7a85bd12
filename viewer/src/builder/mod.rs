//! The world builder. Its public modules know no terminal, and the app builds worlds with them too.

pub mod brush;
mod document;
pub mod draft;
pub mod figures;
pub mod file;
mod form;
mod input;
mod layout;
mod picker;
mod question;
mod saving;
pub mod shapes;
mod tasks;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use ares_protocol::Location;
use ares_wid::Problem;
use ares_wid::families::Feature;
use ares_wid::generator::Recipe;
use ares_wid::rules::Rules;
use ares_wid::world::Census;
use ratatui::Frame;
use ratatui::crossterm::event::Event;

use crate::camera::Camera;
use crate::prompt::Prompt;
use crate::terminal::Screen;
use crate::tiles::{Scale, View};
use brush::{Brush, Stroke};
use draft::Draft;
use file::EditedFile;
use form::Form;
use picker::Picker;
use question::Question;
use saving::Leave;
use tasks::Task;

const CANNOT_KEEP: &str = "cannot keep the unsaved changes";

/// The rules for a world's file, and their name.
type FindRules = dyn Fn(&Path) -> Result<(Rules, String), Problem>;

pub struct Builder {
    draft: Draft,
    file: EditedFile,
    rules: Rules,
    /// If `None`, `rules` count for every file.
    find_rules: Option<Rc<FindRules>>,
    survey: Survey,
    camera: Camera,
    view: View,
    brush: Option<Brush>,
    /// While the pen or the mouse button is down.
    stroke: Option<Stroke>,
    /// The chosen item, counted through the cell's layers from the top and then its features.
    depth: usize,
    /// What the next random fill suggests.
    recipe: Recipe,
    dialog: Option<Dialog>,
    /// How the last key went.
    notice: Option<Result<String, String>>,
    /// The revision that the recovery file has, and how long until that may be written again.
    kept: u64,
    pause: Duration,
    leaving: Option<Leave>,
    is_done: bool,
}

/// What has the keys, in place of the map.
enum Dialog {
    Help,
    Features(Picker),
    Form(Form<Task>),
    Prompt(Prompt<Ask>),
    Question(Question),
}

enum Ask {
    Location,
    Open,
    SaveAs,
}

/// Figures that need a pass over the whole map, and so are made again only after a change.
struct Survey {
    revision: u64,
    advice: Vec<(Option<Location>, String)>,
    census: Census,
    scale: Scale,
    starts: BTreeSet<Location>,
    /// The kinds of feature on the map.
    features: Vec<&'static Feature>,
}

impl Survey {
    fn of(draft: &Draft, rules: &Rules) -> Self {
        let world = draft.world();
        let names: BTreeSet<_> = world.features.iter().map(|(_, fact)| &*fact.name).collect();
        Self {
            revision: draft.revision,
            advice: world.advice(rules),
            census: world.census(),
            scale: Scale::of(world),
            starts: world.starts.iter().map(|start| start.at).collect(),
            features: Feature::all().filter(|kind| names.contains(kind.form.name)).collect(),
        }
    }
}

impl Builder {
    /// `choice` is a world, or a `.toml` file to create. Warnings and random fill go by `rules`.
    pub fn open(choice: Option<&Path>, rules: Rules) -> Result<Self, Problem> {
        let usual = Recipe::suiting(&rules);
        let (file, warnings) = EditedFile::open(choice, &usual)?;
        let draft = Draft::new(file.saved.clone());
        let max_lift = rules.heaviest_lift();
        Ok(Self {
            survey: Survey::of(&draft, &rules),
            dialog: file.find_recovery().map(|path| Dialog::Question(Question::Recover(path))),
            notice: warnings.first().map(|warning| Err(warning.cause.clone())),
            recipe: Recipe { max_lift, seed: ares_files::fresh_seed(), ..usual },
            draft,
            file,
            rules,
            find_rules: None,
            camera: Camera::default(),
            view: View::default(),
            brush: None,
            stroke: None,
            depth: 0,
            kept: 0,
            pause: Duration::ZERO,
            leaving: None,
            is_done: false,
        })
    }

    /// A world that is opened, or saved elsewhere, gets the rules that `find` gives for its file.
    pub fn with_rules_of_each_file(
        mut self,
        find: impl Fn(&Path) -> Result<(Rules, String), Problem> + 'static,
    ) -> Self {
        self.find_rules = Some(Rc::new(find));
        self
    }

    fn name_rules(&mut self, name: &str) {
        self.notice = Some(match self.notice.take() {
            None => Ok(format!("rules: {name}")),
            Some(Ok(notice)) => Ok(format!("{notice}; rules: {name}")),
            Some(Err(warning)) => Err(format!("{warning}; rules: {name}")),
        });
    }

    /// Runs `work`. If that ends before the user quits, however it ends, the changes are kept.
    pub fn guard(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let ended = catch_unwind(AssertUnwindSafe(|| work(&mut self)));
        let ended = ended.unwrap_or_else(|_| Err(anyhow!("the builder failed")));
        if self.is_done {
            return ended;
        }
        let kept = self.file.keep(self.draft.world()).context(CANNOT_KEEP)?;
        let Some(kept) = kept else { return ended };
        let cause = ended.err().unwrap_or_else(|| anyhow!("the builder was stopped"));
        Err(anyhow!(
            "{cause:#}; the unsaved changes are in {}, and editing the world again offers them",
            kept.display()
        ))
    }

    fn is_unsaved(&self) -> bool {
        *self.draft.world() != self.file.saved
    }

    fn refresh_survey(&mut self) {
        if self.survey.revision != self.draft.revision {
            self.survey = Survey::of(&self.draft, &self.rules);
        }
    }
}

impl Screen for Builder {
    fn draw(&mut self, frame: &mut Frame<'_>) {
        self.refresh_survey();
        self.draw_screen(frame);
    }

    fn handle(&mut self, event: &Event) {
        let before = self.camera.cursor;
        let size = (self.draft.world().rows(), self.draft.world().cols());
        if let Err(cause) = self.take(event) {
            self.notice = Some(Err(cause));
        }
        if self.dialog.is_none() {
            self.leaving = None;
        }
        // The world may have shrunk, and more keys may come before it is drawn.
        let world = self.draft.world();
        if (world.rows(), world.cols()) != size {
            self.camera.aim(self.camera.area(), world.rows(), world.cols());
        }
        let items = |at| world[at].stack.len() + world.features.at(at).len();
        let height = if self.camera.cursor == before { items(before) } else { 0 };
        self.depth = self.depth.min(height.saturating_sub(1));
    }

    /// Keeps each change at once, since the builder may be killed without warning.
    fn tick(&mut self, elapsed: Duration) -> bool {
        self.pause = self.pause.saturating_sub(elapsed);
        if self.is_done || self.kept == self.draft.revision || !self.pause.is_zero() {
            return false;
        }
        let began = Instant::now();
        let kept = self.file.keep(self.draft.world());
        // A large world is slow to write, and most of the time must go to the keys.
        (self.kept, self.pause) = (self.draft.revision, 5 * began.elapsed());
        let Err(error) = kept else { return false };
        self.notice = Some(Err(format!("{CANNOT_KEEP}: {error:#}")));
        true
    }

    fn is_done(&self) -> bool {
        self.is_done
    }
}

#[cfg(test)]
mod tests;
