//! `ares grades`

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_grader::grades::gradescope::{self, Packing};
use ares_grader::grades::{Marks, OnPages, POLICY, Policy, Sheet};
use ares_grader::results::Results;
use ares_grader::results::folder::FEEDBACK;
use ares_kernel::SandboxMode;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use crate::{options, output};

/// Turn a tournament into marks, a gradebook or an autograder
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ares grades results --init\n  \
                        ares grades results --sheet export.csv --column Rescue\n  \
                        ares grades results --gradescope autograder.zip")]
pub struct Args {
    /// The tournament's folder
    dir: PathBuf,
    /// The curve, rosters, penalties and overrides [default: DIR/grades.toml if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Write a commented starter for that file
    #[arg(long, conflicts_with_all = ["sheet", "gradescope", "csv"])]
    init: bool,
    /// Who is in which team: a CSV file with name, email and team, or Canvas's export of a group set [default: the roster_file of grades.toml]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["init", "gradescope"])]
    roster: Option<PathBuf>,
    /// Fill a copy of this CSV export of Canvas, Moodle, Brightspace or Blackboard
    #[arg(long, value_name = "EXPORT", conflicts_with = "gradescope")]
    sheet: Option<PathBuf>,
    /// The column for the marks, where the sheet has several
    #[arg(long, value_name = "TITLE", requires = "sheet")]
    column: Option<String>,
    /// The decimal sign, where the sheet does not show it
    #[arg(long, value_name = "SIGN", value_parser = decimal_sign(), requires = "sheet")]
    decimal: Option<char>,
    /// The filled copy [default: EXPORT-marked.csv]
    #[arg(long, value_name = "FILE", requires = "sheet")]
    out: Option<PathBuf>,
    /// Write an autograder with this tournament's worlds, rules, seeds and curve
    #[arg(long, value_name = "ZIP", conflicts_with = "csv")]
    gradescope: Option<PathBuf>,
    /// The time-out of the assignment on Gradescope, which allows at most 40
    #[arg(long, value_name = "N", default_value_t = 10, requires = "gradescope")]
    #[arg(value_parser = options::up_to(gradescope::MOST_MINUTES))]
    minutes: u32,
    /// A Bash script for the end of the autograder's set-up
    #[arg(long, value_name = "SCRIPT", requires = "gradescope")]
    setup: Option<PathBuf>,
    /// Whether the autograder refuses to play where it cannot confine the agents
    #[arg(long, value_name = "MODE", value_parser = options::sandbox_mode(), default_value = "require", requires = "gradescope")]
    sandbox: SandboxMode,
    /// Print the marks and their reasons as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

fn decimal_sign() -> impl TypedValueParser<Value = char> {
    PossibleValuesParser::new(["point", "comma"])
        .map(|word| if word == "comma" { ',' } else { '.' })
}

pub fn run(args: &Args) -> Result<()> {
    let results = Results::open(&args.dir)?;
    if args.init {
        let file = args.config.clone().unwrap_or_else(|| args.dir.join(POLICY));
        Policy::write_starter(&args.dir, &file)?;
        return wrote(&file, &[], args.json);
    }
    let policy = Policy::load(&args.dir, args.config.as_deref())?;
    if let Some(zip) = &args.gradescope {
        let packing =
            Packing { minutes: args.minutes, sandbox: args.sandbox, setup: args.setup.as_deref() };
        return wrote(zip, &gradescope::pack(&results, &policy, &packing, zip)?, args.json);
    }
    let policy = policy.with_roster(args.roster.as_deref())?;
    let read = |export| Sheet::read(export, args.column.as_deref(), args.decimal);
    let sheet = args.sheet.as_deref().map(read).transpose()?;
    let mut marks = Marks::work_out(&results, &policy, sheet.as_ref())?;
    let filled = sheet.map(|sheet| sheet.fill(&mut marks, args.out.as_deref())).transpose()?;
    let pages = output::name(&args.dir.join(FEEDBACK).display().to_string());
    let on_pages = match marks.write_on_pages(&results, filled.as_ref()) {
        Ok(OnPages::Written) => format!("Wrote each team's mark on its page in {pages}\n"),
        Ok(OnPages::KeptFromSheet) => format!(
            "The pages in {pages} keep the marks of the last filled sheet; --sheet changes both\n"
        ),
        // The marks of a read-only folder are still worth having.
        Err(error) => {
            marks.warnings.push(format!("{error:#}"));
            String::new()
        }
    };

    if args.json {
        let mut document = serde_json::to_value(&marks)?;
        document["sheet"] = serde_json::to_value(filled)?;
        output::json(&document)?;
    } else if args.csv {
        output::verbatim(&marks.to_csv()?)?;
    } else {
        let scaled = filled.as_ref().is_some_and(|filled| filled.maximum != marks.points);
        output::text(&table(&marks, scaled))?;
        output::text("\n")?;
        if let Some(filled) = filled {
            let (marks, file) = (output::count(filled.cells as u64, "mark"), filled.file);
            let (maximum, column) = (filled.maximum, filled.column);
            output::text(&format!("Wrote {marks} out of {maximum} into \"{column}\" of {file}\n"))?;
        }
        output::text(&on_pages)?;
    }
    // Last, so that a long class does not scroll them away.
    marks.warnings.iter().map(|warning| output::name(warning)).for_each(output::warn);
    Ok(())
}

fn wrote(file: &Path, warnings: &[String], json: bool) -> Result<()> {
    warnings.iter().for_each(output::warn);
    let file = file.display().to_string();
    if json {
        output::json(&json!({ "version": 1, "file": file, "warnings": warnings }))
    } else {
        output::text(&format!("Wrote {file}\n"))
    }
}

/// With `scaled`, a column shows what went into the sheet.
fn table(marks: &Marks, scaled: bool) -> String {
    let shown = |mark: f64| format!("{mark:.2}");
    let mut rows =
        vec![["rank", "score", "mark", "in sheet", "team and members"].map(str::to_owned).to_vec()];
    let mut add = |[rank, score]: [String; 2],
                   [mark, in_sheet]: [Option<f64>; 2],
                   name: &str,
                   reasons: &[String]| {
        let reasons =
            String::from_iter(reasons.iter().map(|it| format!("\n    {}", output::name(it))));
        let (mark, in_sheet) =
            (mark.map_or("none".to_owned(), shown), in_sheet.map(shown).unwrap_or_default());
        rows.push(vec![rank, score, mark, in_sheet, output::name(name) + &reasons]);
    };
    for (team, members) in marks.by_team() {
        let standing = team
            .rank
            .zip(team.score)
            .map(|(rank, score)| [rank.to_string(), format!("{score:.4}")]);
        add(
            standing.unwrap_or(["-".into(), "-".into()]),
            [team.mark, None],
            &team.name,
            &team.reasons,
        );
        for person in members {
            add(
                Default::default(),
                [person.mark, person.in_sheet],
                &format!("  {}", person.name),
                &person.reasons,
            );
        }
    }
    for person in marks.teamless() {
        add(Default::default(), [person.mark, person.in_sheet], &person.name, &person.reasons);
    }
    for row in rows.iter_mut().filter(|_| !scaled) {
        row.remove(3);
    }
    format!("{}\n\n{}", marks.in_words, output::table(rows))
}
