//! The teams of a plan, and how each starts.

use std::path::Path;

use anyhow::{Result, bail};
use ares_kernel::{Manifest, Team, TeamSpec};
use ares_protocol::Dialect;
use ares_wid::{Problem, Setting};
use itertools::Itertools;

use super::PlanBuilder;
use super::stored::StoredTeams;
use crate::check;
use crate::course::languages::Languages;
use crate::intake::{self, Hints};
use crate::plan::{Curve, EntryKind, Start, StartOverrides, built_in};
use crate::settings::Settings;

const MOST_GAMES: u64 = 1_000_000;

impl PlanBuilder {
    /// Leaves a cleaned copy of each team of `submissions` in `store`. `work` is an empty folder
    /// beside it. A team of `submissions` takes the place of a stored one with its name.
    pub fn enrol(
        &mut self,
        settings: &Settings,
        submissions: Option<&Path>,
        stored: Option<StoredTeams<'_>>,
        store: &Path,
        work: &Path,
    ) -> Result<()> {
        if let Some(source) = submissions {
            self.enrol_students(settings, source, store, work)?;
        }
        if let Some(stored) = stored {
            self.follow_download(stored, settings, store);
            self.keep_students(stored, settings);
        }
        if let Some(baseline) = stored.and_then(|stored| stored.baseline(settings)) {
            self.plan.entries.push(baseline.clone());
        } else if let Some(spec) = &settings.baseline {
            self.enrol_baseline(spec, store, work)?;
        }
        self.enrol_anchors();
        Ok(())
    }

    pub fn enrol_students(
        &mut self,
        settings: &Settings,
        source: &Path,
        store: &Path,
        work: &Path,
    ) -> Result<()> {
        let sdk = Some(self.plan.sdk());
        let hints_of = |name: &str| {
            let own_run = settings.teams.get(name).and_then(|team| team.run.as_deref());
            let root = settings.roots.get(name).map(String::as_str);
            Hints { run: own_run.or(settings.run.as_deref()), root, sdk }
        };
        let allowed = settings.rules.first().map(|it| Languages::beside(it)).transpose()?.flatten();
        let environment = self.plan.confinement.environment.clone();
        for submission in intake::gather(source, &hints_of, store, work)? {
            let overrides = settings.overrides(&submission.name);
            let entry = self.plan.add(EntryKind::Student, submission, store, overrides);
            if let (Some(allowed), Start::Files(manifest)) = (&allowed, &entry.start) {
                let mut team = Team::at(&store.join(entry.hash()), manifest);
                team.environment.clone_from(&environment);
                entry.breach = check::breach(&team, allowed);
            }
        }
        Ok(())
    }

    /// The baseline's games serve for the anchor of its name.
    fn enrol_anchors(&mut self) {
        let baseline = self.plan.baseline().map(|entry| self.plan.entries[entry].name());
        let names = self.plan.curve.iter().flat_map(Curve::teams);
        for name in
            Vec::from_iter(names.filter(|&name| Some(name) != baseline).filter_map(built_in))
        {
            self.plan.add_built_in(EntryKind::Anchor, name);
        }
    }

    /// Refuses settings that do not fit the teams that were enrolled.
    pub fn check_teams(&self, settings: &Settings) -> Result<()> {
        let teams = settings.teams.keys().map(|name| (name, format!("[teams.{name:?}]")));
        let roots = settings.roots.keys().map(|name| (name, format!("roots.{name:?}")));
        let unknown = |key: String| {
            Problem::new(
                key,
                format!("no submission has this name; {} lists them", Setting::DryRun),
            )
        };
        let is_unknown = |name: &str| self.plan.students().all(|(_, entry)| entry.name() != name);
        if let Some((_, key)) = teams.chain(roots).find(|(name, _)| is_unknown(name)) {
            bail!(unknown(key));
        }
        for name in &settings.count_failures {
            let called = self.plan.students().filter(|(_, entry)| entry.is_called(name));
            let key = Setting::CountFailures.of(name);
            match called.map(|(_, entry)| entry.name()).at_most_one() {
                Ok(Some(_)) => {}
                Ok(None) => bail!(unknown(key)),
                Err(mut all) => {
                    bail!(Problem::new(key, format!("it could be {}", all.join(" or "))))
                }
            }
        }
        Ok(self.check_size()?)
    }

    /// The preset of the older server that most of the teams were written for, if there is one.
    pub fn preset_of_the_class(&self) -> Option<&'static str> {
        let presets = self.plan.students().filter_map(|(_, entry)| match &entry.start {
            Start::Files(manifest) => Some(manifest.dialect.and_then(|dialect| match dialect {
                Dialect::Ares2014 => Some("ares-2014"),
                _ => dialect.is_framed().then_some("aegis"),
            })),
            _ => None,
        });
        let counts = presets.counts();
        let teams = counts.values().sum::<usize>();
        counts.into_iter().find(|&(_, count)| 2 * count > teams)?.0
    }

    fn enrol_baseline(&mut self, spec: &str, store: &Path, work: &Path) -> Result<()> {
        let problem = |cause: &str| Problem::new(Setting::Baseline.of(spec), cause);
        if let built_in @ TeamSpec::BuiltIn(name) = &TeamSpec::from(spec) {
            ares_runner::teams::open(built_in).map_err(|wrong| problem(&wrong.cause))?;
            self.plan.add_built_in(EntryKind::Baseline, name);
        } else if Path::new(spec).join(Manifest::FILE).exists() {
            let team = intake::gather_one(Path::new(spec), Hints::default(), store, work)?;
            self.plan.add(EntryKind::Baseline, team, store, StartOverrides::default());
        } else {
            bail!(problem("give builtin:NAME, or a folder with an agent.toml"));
        }
        Ok(())
    }

    fn check_size(&self) -> Result<(), Problem> {
        let plan = &self.plan;
        let teams = plan.students().filter(|(_, entry)| entry.plays()).count() as u64;
        if plan.head_to_head && teams < 2 {
            return Err(Problem::new(Setting::HeadToHead, "it needs two teams that can play"));
        }
        let lineups = if plan.head_to_head { teams * (teams - 1) } else { teams };
        let games =
            lineups * (plan.worlds.len() * plan.rules.len() * plan.seeds_per_world()) as u64;
        if games > MOST_GAMES {
            let cause = format!("{games} games are more than the limit of {MOST_GAMES}");
            return Err(Problem::new("the tournament", cause));
        }
        Ok(())
    }
}
