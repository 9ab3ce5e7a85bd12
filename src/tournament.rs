//! `ares tournament`

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::{SETTINGS, Search};
use ares_grader::plan::{Plan, Scoring, Start};
use ares_grader::tournament::{self, Changes, Choices};
use ares_kernel::{Manifest, SandboxMode};
use ares_protocol::Dialect;
use ares_studio::handout::Stale;
use ares_wid::limits;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use crate::{options, output, progress, standings};

/// Grade a class: every team on every world, seed and rule set
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ares tournament submissions.zip --worlds hidden --out results\n\n\
                        Run it again to go on after a stop, or to play only what a change needs. With --out alone,\n\
                        it goes on from the folder's own copies of the submissions, worlds and rules.\n\n\
                        To add seeds: ares tournament --out results --seeds 10\n\
                        To add a late team: ares tournament late --out results --add"
)]
pub struct Args {
    #[command(flatten)]
    changes: ChangeFlags,
    /// Read the settings from this TOML file, or this folder's tournament.toml; flags win over it [default: that of the course that the paths or the current folder belong to]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for games, standings and reports
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Keep the teams that --out already has, and add these submissions to them
    #[arg(long, requires_all = ["submissions", "out"], conflicts_with = "drop")]
    add: bool,
    /// Drop from the standings each team of --out that is not among the submissions
    #[arg(long)]
    drop: bool,
    /// Games at a time, or tasks with --slurm [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Play the games as Slurm job arrays; the nodes must see --out and this program
    #[arg(long)]
    slurm: bool,
    /// Pass an option to sbatch, as in --sbatch=--time=2:00:00; repeats
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Only show who was found and how each will start
    #[arg(long)]
    dry_run: bool,
    /// Print the standings as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct ChangeFlags {
    /// A folder with a team in each entry, or the download from Canvas, Moodle, Brightspace, Blackboard or Gradescope
    submissions: Option<PathBuf>,
    /// World files, folders of them, or names of shipped worlds [default: the course's]
    #[arg(long, value_name = "WORLD", num_args = 1..)]
    worlds: Vec<PathBuf>,
    /// A rules file or a preset; repeats [default: the course's]
    #[arg(long, value_name = "FILE|PRESET")]
    rules: Vec<PathBuf>,
    /// Change one rule in every rule set; repeats
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Agents on each team, whatever the rules say
    #[arg(long, value_name = "N", value_parser = options::up_to(limits::AGENTS))]
    agents: Option<u32>,
    /// The most rounds to play, whatever the worlds and the rules say
    #[arg(long, value_name = "N", value_parser = options::up_to(limits::ROUNDS))]
    rounds: Option<u32>,
    /// Seeds for each world [default: 5]
    #[arg(long, value_name = "N")]
    seeds: Option<u32>,
    /// A secret number from which the seeds are drawn [default: the one that --out has, or a fresh one]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    secret: Option<u64>,
    /// Count points, or their share of: each world's survivors, a baseline team's, the ceiling, or the planner's [default: share]
    #[arg(long, value_name = "KIND", value_parser = scoring())]
    score: Option<Scoring>,
    /// The team to measure against: builtin:NAME, or a folder with an agent.toml
    #[arg(long, value_name = "SPEC")]
    baseline: Option<String>,
    /// Give a world another weight than 1; repeats
    #[arg(long, value_name = "WORLD=WEIGHT", value_parser = weight)]
    weight: Vec<(String, f64)>,
    /// Play every pair of teams in one world, from both sides
    #[arg(long)]
    head_to_head: bool,
    /// Show the worlds, the seeds and its agents' logs in each team's feedback
    #[arg(long)]
    reveal: bool,
    /// Count this team's failures against it, where it would be held for them; repeats
    #[arg(long, value_name = "TEAM")]
    count_failures: Vec<String>,
    /// A venv, a folder of jars or the like, for every build and agent to read; repeats
    #[arg(long, value_name = "DIR")]
    environment: Vec<PathBuf>,
    /// Install the Python packages of the course's languages.toml with pip, into the course's folder venv
    #[arg(long, conflicts_with = "dry_run")]
    install: bool,
    /// Also look for copies from an earlier class: its results folder, download or folder of teams; repeats
    #[arg(long, value_name = "DIR")]
    earlier: Vec<PathBuf>,
    /// Code that you gave the class, which is then not counted as copied; repeats
    #[arg(long, value_name = "DIR")]
    handed_out: Vec<PathBuf>,
    /// The command that starts each submission whose agent.toml names none
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// The dialect of each old submission whose files do not show it, such as ares-2014 or aegis-2025
    #[arg(long)]
    dialect: Option<Dialect>,
    /// Refuse to play unless agents are fully confined, confine them as far as possible, or not at all [default: require]
    #[arg(long, value_name = "MODE", value_parser = options::sandbox_mode())]
    sandbox: Option<SandboxMode>,
}

fn scoring() -> impl TypedValueParser<Value = Scoring> {
    PossibleValuesParser::new(["raw", "share", "baseline", "ceiling", "planner"])
        .try_map(|word| serde_json::from_value(word.into()))
}

fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(world, weight)| Some((world.to_owned(), weight.trim().parse().ok()?)));
    parsed.ok_or("write it as WORLD=WEIGHT, such as maze=2.5")
}

pub fn run(args: Args) -> Result<()> {
    let search = match &args.config {
        Some(config) if config.is_dir() => Search::default().new_file(Some(&config.join(SETTINGS))),
        Some(config) => Search::default().new_file(Some(config)),
        None => Search::default()
            .worlds(&args.changes.worlds)
            .submissions(args.changes.submissions.as_deref())
            .output(args.out.as_deref()),
    };
    let course = search.course();
    if !args.dry_run {
        options::renew_handout(course.as_ref());
    } else if let Some(Stale { file, .. }) = course.as_ref().and_then(Stale::of) {
        output::warn(format!("{} is out of date, and will be written again", file.display()));
    }
    let choices = Choices {
        changes: args.changes.into(),
        config: args.config,
        out: args.out,
        add: args.add,
        drop: args.drop,
        sbatch: args.slurm.then_some(args.sbatch),
    };
    let references = ares_studio::score_reference::of;
    if args.dry_run {
        let plan = progress::during(args.jobs, |options| {
            tournament::dry_run(choices, references, options)
        })?;
        return show_entries(&plan, args.json);
    }
    let results =
        progress::during(args.jobs, |options| tournament::run(choices, references, options))?;
    standings::print(&results, args.json)
}

impl From<ChangeFlags> for Changes {
    fn from(flags: ChangeFlags) -> Self {
        Self {
            submissions: flags.submissions,
            worlds: flags.worlds,
            rules: flags.rules,
            set: flags.set,
            agents: flags.agents,
            rounds: flags.rounds,
            seeds: flags.seeds,
            secret: flags.secret,
            score: flags.score,
            baseline: flags.baseline,
            weights: flags.weight,
            head_to_head: flags.head_to_head,
            reveal: flags.reveal,
            count_failures: flags.count_failures,
            environment: flags.environment,
            install: flags.install,
            earlier: flags.earlier,
            handed_out: flags.handed_out,
            run: flags.run,
            dialect: flags.dialect,
            sandbox: flags.sandbox,
        }
    }
}

fn show_entries(plan: &Plan, json: bool) -> Result<()> {
    let (mut text, mut teams) = (String::new(), Vec::new());
    for (_, entry) in plan.students() {
        let manifest = match &entry.start {
            Start::Files(manifest) => manifest.clone(),
            _ => Manifest::default(),
        };
        let Manifest { run, build, dialect, roles } = &manifest;
        let problems = Vec::from_iter(entry.why_absent().map(str::to_owned));
        let submission = &entry.submission;
        let verdict = if entry.is_held() { "HELD" } else { "CANNOT PLAY" };
        writeln!(
            text,
            "{}{}",
            output::name(entry.name()),
            if submission.late { " (late)" } else { "" }
        )?;
        let runs = Vec::from_iter(manifest.runs());
        let facts = build.iter().map(|build| ("build", build.clone()));
        let facts = facts.chain(runs.iter().map(|(key, run)| (key.as_str(), run.to_string())));
        let facts = facts.chain(dialect.map(|dialect| ("dialect", dialect.to_string())));
        let notes = submission.notes.iter().map(|note| ("note", note.clone()));
        for (what, fact) in facts.chain(notes) {
            writeln!(text, "  {what}: {}", output::name(&fact))?;
        }
        for problem in &problems {
            let lines = Vec::from_iter(problem.lines().map(output::name));
            writeln!(text, "  {verdict}: {}", lines.join("\n    "))?;
        }
        teams.push(json!({
            "name": entry.name(), "members": submission.members, "late": submission.late, "notes": submission.notes,
            "run": run, "roles": roles, "build": build, "dialect": dialect, "problems": problems,
        }));
    }
    if json { output::json(&json!({ "version": 1, "teams": teams })) } else { output::text(&text) }
}
