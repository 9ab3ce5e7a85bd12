//! From settings to a plan: reads the worlds and the rules, and finds how each team starts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_kernel::{Manifest, Team, unused_name};
use ares_wid::rules::Rules;
use ares_wid::world::Loaded;
use ares_wid::{Problem, limits};

use crate::intake;
use crate::plan::{Entry, Plan, Role, RulesEntry, Scoring, Start, VERSION, WorldEntry};
use crate::settings::Settings;
use crate::submission::{Submission, hash_of};

const MOST_SEEDS: u32 = 10_000;
const MOST_GAMES: u64 = 1_000_000;

/// A plan that has no teams yet.
pub struct Draft {
    pub plan: Plan,
    /// Each world in the native format.
    pub texts: Vec<String>,
    pub warnings: Vec<String>,
}

impl Draft {
    pub fn new(settings: &Settings) -> Result<Self, Problem> {
        if !(1..=MOST_SEEDS).contains(&settings.seeds) {
            return Err(Problem::new("--seeds", format!("the limit is from 1 to {MOST_SEEDS}")));
        }
        let teams =
            settings.teams.iter().map(|(name, team)| (format!("[teams.{name:?}]"), &team.run));
        for (place, run) in teams.chain([("--run".to_owned(), &settings.run)]) {
            if run.as_ref().is_some_and(|run| run.trim().is_empty()) {
                return Err(Problem::new(place, "run is empty"));
            }
        }
        let scoring = match (settings.score, &settings.baseline) {
            (None | Some(Scoring::Baseline), Some(_)) => Scoring::Baseline,
            (Some(Scoring::Baseline), None) => {
                return Err(Problem::new("--score baseline", "name the team with --baseline"));
            }
            (Some(_), Some(_)) => {
                return Err(Problem::new("--baseline", "it counts only under --score baseline"));
            }
            (score, None) => score.unwrap_or_default(),
        };
        if scoring.has_yardstick() && settings.head_to_head {
            let cause = "the ceiling and the planner are for a team alone; choose another --score";
            return Err(Problem::new("--head-to-head", cause));
        }
        let real = |path: &PathBuf| {
            path.canonicalize().map_err(|error| Problem::new(path.display(), error))
        };
        let originals =
            settings.worlds.iter().chain(&settings.rules).chain(&settings.submissions).cloned();
        let plan = Plan {
            version: VERSION,
            engine: ares_wid::game::ENGINE,
            entries: Vec::new(),
            worlds: Vec::new(),
            rules: rule_sets(settings)?,
            scoring,
            head_to_head: settings.head_to_head,
            reveal: settings.reveal,
            sandbox: settings.sandbox,
            environment: settings.environment.iter().map(real).collect::<Result<_, _>>()?,
            secrets: originals
                .chain(settings.baseline.iter().map(PathBuf::from))
                .filter(|path| path.exists())
                .collect(),
        };
        let family = plan.rules.iter().find_map(|entry| entry.rules.families().next());
        if let Some(family) = family.filter(|_| scoring == Scoring::Planner) {
            let cause = format!("it does not apply under the {} rules", family.name);
            return Err(Problem::new("--score planner", cause));
        }
        let mut draft = Self { plan, texts: Vec::new(), warnings: Vec::new() };
        for file in world_files(&settings.worlds)? {
            draft.add_world(&file, settings)?;
        }
        draft.weigh(settings)?;
        Ok(draft)
    }

    fn add_world(&mut self, file: &Path, settings: &Settings) -> Result<(), Problem> {
        let loaded = Loaded::open(file)?;
        for warning in self
            .plan
            .rules
            .iter()
            .flat_map(|entry| loaded.advice(&entry.rules))
            .map(|advice| advice.to_string())
        {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        if !file.exists() && settings.seed == 0 {
            let name = file.display();
            self.warnings.push(format!("students have the world {name} and can work out its seeds; for marks, add --seed SECRET_NUMBER"));
        }
        let name = unused_name(&loaded.name(), self.plan.worlds.iter().map(|world| &world.name));
        let text = loaded.world.to_toml();
        let hash = hash_of(&[&name, &text]);
        self.plan.worlds.push(WorldEntry {
            seeds: WorldEntry::draw_seeds(&hash, settings.seed, settings.seeds),
            name,
            hash,
            weight: 1.0,
            people: loaded.world.census().people(),
            bonuses: WorldEntry::bonuses(&loaded.world, &self.plan.rules),
            rounds: loaded.world.rounds,
            yardstick: Vec::new(),
        });
        self.texts.push(text);
        Ok(())
    }

    fn weigh(&mut self, settings: &Settings) -> Result<(), Problem> {
        let names =
            self.plan.worlds.iter().map(|world| world.name.as_str()).collect::<Vec<_>>().join(", ");
        for (name, &weight) in &settings.weights {
            let problem = |cause: &str| Problem::new(format!("the weight of {name}"), cause);
            let is_named = |world: &&mut WorldEntry| {
                world.name == *name
                    || Path::new(name).file_stem().is_some_and(|stem| *stem == *world.name)
            };
            let world = self.plan.worlds.iter_mut().find(is_named);
            let world = world.ok_or_else(|| {
                problem(&format!("there is no such world; the worlds are {names}"))
            })?;
            world.weight = Some(weight)
                .filter(|weight| (0.0..=1e6).contains(weight))
                .ok_or_else(|| problem("the limit is from 0 to 1000000"))?;
        }
        if self.plan.worlds.iter().all(|world| world.weight == 0.0) {
            return Err(Problem::new("--worlds", "name at least one world, with a weight above 0"));
        }
        Ok(())
    }

    /// Leaves a cleaned copy of each team in `store`. `work` is an empty folder beside it.
    pub fn enrol(
        &mut self,
        settings: &Settings,
        submissions: &Path,
        store: &Path,
        work: &Path,
    ) -> Result<()> {
        let gather_one = |source: &Path| intake::gather_one(source, None, store, work);
        let run_of = |name: &str| {
            settings
                .teams
                .get(name)
                .and_then(|team| team.run.as_deref())
                .or(settings.run.as_deref())
        };
        let class = intake::gather(submissions, &run_of, store, work)?;
        if let Some(name) =
            settings.teams.keys().find(|name| class.iter().all(|team| team.name != **name))
        {
            return Err(Problem::new(
                format!("[teams.{name:?}]"),
                "no submission has this name; --dry-run lists them",
            )
            .into());
        }
        let course = Manifest { run: settings.run.clone(), build: None, dialect: settings.dialect };
        for submission in class {
            let forced = settings.teams.get(&submission.name).cloned().unwrap_or_default();
            self.add(Role::Student, submission, store, forced, course.clone());
        }
        let is_old = |(_, entry): &(_, &Entry)| matches!(entry.start, Start::Files(Manifest { dialect: Some(dialect), .. }) if dialect.is_framed());
        if let Some((_, old)) =
            self.plan.students().find(is_old).filter(|_| settings.rules.is_empty())
        {
            self.warnings.push(format!(
                "{} was written for an older server, and may fail under the default rules; name the \
                 course's rules with --rules, such as ares-2014 or aegis",
                old.name()
            ));
        }

        if let Some(spec) = &settings.baseline {
            let problem = |cause: &str| Problem::new(format!("--baseline {spec}"), cause);
            if let Some(name) = spec.strip_prefix("builtin:") {
                Team::from_spec(spec, ares_teams::NAMES).map_err(|wrong| problem(&wrong.cause))?;
                self.add_built_in(Role::Baseline, name);
            } else {
                if !Path::new(spec).join(Manifest::FILE).exists() {
                    return Err(problem("give builtin:NAME, or a folder with an agent.toml").into());
                }
                let team = gather_one(Path::new(spec))?;
                self.add(Role::Baseline, team, store, Manifest::default(), Manifest::default());
            }
        }
        let is_telling = |name: &&str| *name != "idle" && self.plan.rules[0].rules.suit_team(name);
        for name in Vec::from_iter(ares_teams::NAMES.iter().copied().filter(is_telling)) {
            self.add_built_in(Role::Reference, name);
        }
        let starter = work.join("starter");
        fs::create_dir(&starter)
            .and_then(|()| {
                ares_teams::kit::files("python")
                    .iter()
                    .try_for_each(|(name, text)| fs::write(starter.join(name), text))
            })
            .with_context(|| format!("cannot write in {}", work.display()))?;
        let starter = gather_one(&starter)?;
        self.add(Role::Starter, starter, store, Manifest::default(), Manifest::default());
        Ok(self.check_size()?)
    }

    pub(crate) fn add_built_in(&mut self, role: Role, name: &str) {
        let (origin, members, late, notes) = Default::default();
        let submission = Submission {
            name: format!("builtin:{name}"),
            origin,
            members,
            late,
            notes,
            hash: Ok(String::new()),
        };
        self.plan.entries.push(Entry { role, submission, start: Start::BuiltIn(name.to_owned()) });
    }

    /// `forced` wins over the team's own `agent.toml`, and that over `course`.
    pub(crate) fn add(
        &mut self,
        role: Role,
        submission: Submission,
        store: &Path,
        forced: Manifest,
        course: Manifest,
    ) {
        let start = start_of(&submission, store, forced, course, &self.plan.environment);
        self.plan.entries.push(Entry { role, submission, start });
    }

    fn check_size(&self) -> Result<(), Problem> {
        let plan = &self.plan;
        let teams = plan.students().filter(|(_, entry)| entry.plays()).count() as u64;
        if plan.head_to_head && teams < 2 {
            return Err(Problem::new("--head-to-head", "it needs two teams that can play"));
        }
        let lineups = if plan.head_to_head { teams * (teams - 1) } else { teams };
        let games =
            lineups * (plan.worlds.len() * plan.rules.len() * plan.worlds[0].seeds.len()) as u64;
        if games > MOST_GAMES {
            return Err(Problem::new(
                "the tournament",
                format!("{games} games are more than the limit of {MOST_GAMES}"),
            ));
        }
        Ok(())
    }
}

/// How the cleaned copy of a submission starts.
pub(crate) fn start_of(
    submission: &Submission,
    store: &Path,
    forced: Manifest,
    course: Manifest,
    environment: &[PathBuf],
) -> Start {
    let find_start = |hash: &String| {
        let root = store.join(hash);
        // What students read should speak of their files, not of this machine's folders.
        let in_their_words = |problem: Problem| match Path::new(&problem.file).strip_prefix(&root) {
            Ok(file) if file != "" => {
                Problem { file: file.display().to_string(), ..problem }.to_string()
            }
            _ => problem.cause,
        };
        let own = match Manifest::read(&root) {
            Err(_) if forced.run.is_some() => None,
            own => own.map_err(in_their_words)?,
        };
        let manifest = forced
            .or(own.unwrap_or_default())
            .or(course)
            .completed(&root)
            .map_err(in_their_words)?;
        let mut team = Team::at(&root, &manifest);
        team.environment = environment.to_vec();
        Ok(match team.missing_program() {
            Some(program) => {
                Start::Held(format!("it needs {program}, which the grading machine lacks"))
            }
            None => Start::Files(manifest),
        })
    };
    submission
        .hash
        .as_ref()
        .map_err(String::clone)
        .and_then(find_start)
        .unwrap_or_else(Start::Failed)
}

pub(crate) fn rule_sets(settings: &Settings) -> Result<Vec<RulesEntry>, Problem> {
    let named = |choice: &PathBuf| {
        Ok((
            choice.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Rules::load(choice)?,
        ))
    };
    let mut chosen: Vec<_> = settings.rules.iter().map(named).collect::<Result<_, Problem>>()?;
    if chosen.is_empty() {
        chosen.push(("default".to_owned(), Rules::default()));
    }
    let mut entries = Vec::<RulesEntry>::new();
    for (name, mut rules) in chosen {
        settings.set.iter().try_for_each(|assignment| rules.assign(assignment))?;
        if settings.head_to_head {
            rules.communication.reach = ares_wid::rules::Reach::Team;
            if 2 * rules.game.agents > limits::AGENTS {
                return Err(Problem::new(
                    name,
                    format!("two teams have more than the limit of {} agents", limits::AGENTS),
                ));
            }
        }
        let rounds = rules.explicit_rounds(&settings.set);
        let name = unused_name(&name, entries.iter().map(|entry| &entry.name));
        let mut parts = vec![name.clone(), rounds.is_some().to_string()];
        parts.extend(rules.by_key().iter().map(|(key, value)| format!("{key}={value}")));
        entries.push(RulesEntry {
            hash: hash_of(&parts.iter().map(String::as_str).collect::<Vec<_>>()),
            name,
            rules,
            rounds,
        });
    }
    Ok(entries)
}

/// A folder stands for the worlds in it.
fn world_files(choices: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for choice in choices {
        let Ok(listing) = fs::read_dir(choice) else {
            files.push(choice.clone());
            continue;
        };
        let is_world = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            (name.ends_with(".world") || name.ends_with(".toml"))
                && !name.starts_with('.')
                && name != ares_wid::rules::DEFAULT_FILE
        };
        let mut inside: Vec<_> =
            listing.flatten().map(|entry| entry.path()).filter(is_world).collect();
        if inside.is_empty() {
            return Err(Problem::new(choice.display(), "this folder has no .toml or .world file"));
        }
        inside.sort();
        files.append(&mut inside);
    }
    Ok(files)
}
