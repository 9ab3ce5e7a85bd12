//! `ares course`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::course::{HIDDEN, PRACTICE, RulesInForce, SETTINGS, STUDENTS, Search};
use ares_grader::plan::Scoring;
use ares_studio::course::like::{self, Inherited};
use ares_studio::course::{self, Assignment, Made, Request};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::json_files::JsonFlag;
use crate::options::{JobsFlag, RulesFlags};
use crate::{options, output, progress};

/// The preset that equals the built-in defaults.
const PAPERS_RULES: &str = "ares-2002";

/// Make an assignment: rules, marks, a handout and worlds
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ares course spring\n  ares course first --assignment path\n  ares course autumn --like spring\n\n\
                        Outside a course and without --rules, each assignment but puzzles has the preset of its name."
)]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What students are asked to do: cooperate by messages, solve towns and puzzles, or find the cheapest path over known or hidden costs [default: teamwork, or the one that the rules are made for]
    #[arg(long, value_name = "NAME", value_parser = assignment())]
    assignment: Option<Assignment>,
    /// Carry over this course's assignment, rules, marking, languages and your own handout text
    #[arg(long, value_name = "OLD", conflicts_with = "rules")]
    like: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesFlags,
    /// The number from which the hidden worlds and their seeds are drawn; one of under 12 digits is replaced, since students could guess it [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = options::seed())]
    secret: Option<u64>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    json_flag: JsonFlag,
}

fn assignment() -> impl TypedValueParser<Value = Assignment> {
    PossibleValuesParser::new(Assignment::ALL.map(Assignment::name))
        .map(|name| Assignment::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default())
}

pub fn run(Args { folder, assignment, like, rules, secret, jobs, json_flag }: Args) -> Result<()> {
    course::check_folder(&folder)?;
    let (found, assignment, inherited) = match like {
        Some(old) => carried_over(&old, assignment, rules)?,
        None => {
            let (found, assignment) = chosen(&folder, assignment, rules)?;
            (found, assignment, Inherited::default())
        }
    };
    let guessable = secret.filter(|&secret| course::is_guessable(secret));
    let secret = secret.filter(|_| guessable.is_none()).unwrap_or_else(course::fresh_secret);
    let request = Request { rules: &found.rules, assignment, inherited, secret };
    let made = progress::during(jobs.limit, |options| course::make(request, options))?;
    ares_files::disk::write_all_new(&folder, &made.files, &[HIDDEN, SETTINGS])?;
    if let Some(given) = guessable {
        output::warn(format!(
            "a student could guess the secret {given} and make the hidden worlds, so the course has \
             a fresh one; to make it again, give the secret in {}",
            folder.join(SETTINGS).display()
        ));
    }
    let in_words = describe(&folder, &found, &made)?;
    json_flag.of_folder_with(&folder, &made.files, &made.trial, &in_words)
}

/// The rules and the assignment of a course that is like no other.
fn chosen(
    folder: &Path,
    assignment: Option<Assignment>,
    rules: RulesFlags,
) -> Result<(RulesInForce, Assignment)> {
    let search = Search::default().output(Some(folder));
    let around = rules.without_changes().find(&search)?;
    let assignment = assignment.or(Assignment::path_of(&around.rules)).unwrap_or_default();
    // A rule family has a game of its own, so it starts from the built-in defaults.
    let is_open = rules.find(&search).map(|it| it.file.is_none() && it.rules.is_classic())?;
    let needs_preset = is_open || !assignment.suits(&around.rules);
    let found = rules.or_preset(assignment.preset().filter(|_| needs_preset)).load(&search)?;
    Ok((found, assignment))
}

fn carried_over(
    old: &Path,
    assignment: Option<Assignment>,
    rules: RulesFlags,
) -> Result<(RulesInForce, Assignment, Inherited)> {
    let search = like::search(old)?;
    let before = rules.without_changes().find(&search)?;
    let assignment = assignment.or_else(|| like::assignment(&before)).unwrap_or_default();
    let mut inherited = Inherited::of(&before)?;
    let found = if assignment.suits(&before.rules) {
        rules.load_for_handout(&search)?
    } else {
        let cause = format!("{} has another kind of assignment", old.display());
        inherited.warnings.push(format!("the rules and the curve are not carried over: {cause}"));
        inherited.drop_scoring();
        let preset = assignment.preset().unwrap_or(PAPERS_RULES);
        rules.or_preset(Some(preset)).load_for_handout(&Search::default())?
    };
    inherited.warnings.iter().for_each(output::warn);
    Ok((found, assignment, inherited))
}

fn describe(folder: &Path, rules: &RulesInForce, made: &Made) -> Result<String> {
    let [practice, hidden] = [&Path::new(STUDENTS).join(PRACTICE), Path::new(HIDDEN)]
        .map(|place| made.files.iter().filter(|(path, _)| path.starts_with(place)).count());
    let mut text = format!(
        "Made {}, with {practice} practice worlds and {hidden} hidden ones.\nIts rules: {}.\n\n",
        folder.display(),
        rules.describe()
    );
    let heading = ["score", "mark", "team, in one game on each hidden world"];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for team in &made.trial.anchors {
        let mark = made.curve.anchors().find(|(name, _)| *name == team.name);
        let mark = mark.map_or("-".to_owned(), |(_, mark)| mark.to_string());
        rows.push(vec![Scoring::Share.show(team.score), mark, team.name.clone()]);
    }
    writeln!(text, "{}", output::table(rows))?;
    if let Some(worth) = made.trial.worth_of_talk {
        let worth = 100.0 * worth;
        writeln!(text, "Talk is worth {worth:.1} percentage points: champion less silent.")?;
    }
    writeln!(text, "Hand out its students folder; its README.md says what comes next.")?;
    Ok(text)
}
