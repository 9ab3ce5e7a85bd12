//! `ares study`

use std::fmt::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::{Sandboxing, Search};
use ares_kernel::NamedSpec;
use ares_studio::study::{self, Figure, Findings, Request, Study};
use ares_wid::generator::{Recipe, WORLD_KINDS};
use ares_wid::limits;
use clap::builder::PossibleValuesParser;
use clap::value_parser;

use crate::options::{self, ConfinementFlags, JobsFlag, RulesFlags};
use crate::output::{self, count};
use crate::progress;

const MOST_SEEDS: u64 = 10_000;

/// Find out which strategy wins under which rules
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ares study --rules last-term.toml --vary rubble.max_lift=2,3,5 --html study.html"
)]
pub struct Args {
    /// A team to compare; repeats [default: the reference teams]; greedy always takes part
    #[arg(long, value_name = "[NAME=]SPEC")]
    team: Vec<NamedSpec>,
    /// Last term's winner, whose lead is to be ended [default: the leader under the base rules]
    #[arg(long, value_name = "[NAME=]SPEC")]
    winner: Option<NamedSpec>,
    #[command(flatten)]
    rules: RulesFlags,
    /// Values for one rule, beside the base rules' own; repeats [default: the paper's four rules, or a rule family's own]
    #[arg(long, value_name = "KEY=VALUE,VALUE")]
    vary: Vec<String>,
    /// A kind of generated world, studied on its own; repeats [default: the course's kind or its own worlds, else town]
    #[arg(long = "family", value_name = "KIND", value_parser = PossibleValuesParser::new(WORLD_KINDS))]
    kinds: Vec<String>,
    /// World files, folders of them, or names of shipped worlds, each studied on its own
    #[arg(long, value_name = "WORLD", num_args = 1..)]
    worlds: Vec<PathBuf>,
    /// Worlds to generate, or seeds on which to play each given world
    #[arg(long, value_name = "N", default_value = "20", value_parser = value_parser!(u64).range(1..=MOST_SEEDS))]
    seeds: u64,
    /// The first of those seeds
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed, value_parser = value_parser!(u64).range(..=limits::SEED - MOST_SEEDS))]
    seed: u64,
    /// Also write the findings as a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    confinement: ConfinementFlags,
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let teams = args.team.iter().chain(&args.winner).map(|it| &it.spec);
    let search = Search::default().worlds(&args.worlds).teams(teams).output(args.html.as_deref());
    let rules = args.rules.find(&search)?;
    rules.announce(&progress::lines());
    options::renew_handout(rules.course.as_ref());
    let request = Request {
        teams: args.team,
        winner: args.winner,
        vary: args.vary,
        kinds: args.kinds,
        worlds: args.worlds,
        seeds: args.seed..args.seed + args.seeds,
    };
    if let Some(page) = &args.html {
        ares_files::disk::refuse_to_overwrite(
            page,
            request.world_files(&rules)?.iter().chain(&rules.file),
        )?;
        ares_files::disk::check_writable(page)?;
    }
    let sandboxing = Sandboxing { is_for_staff: true, ..args.confinement.into() };
    let confinement = rules.confine(sandboxing, &search);
    let study =
        progress::during(args.jobs.limit, |options| request.run(&rules, confinement, options))?;
    if args.json {
        output::json(&study)?
    } else {
        output::text(&describe(&study)?)?
    }
    args.html.iter().try_for_each(|file| ares_files::disk::write(file, &study::html(&study)?))
}

fn points(figure: Figure) -> String {
    let margin =
        figure.margin().map(|margin| format!("±{:.0}", 100.0 * margin)).unwrap_or_default();
    format!("{:.0}{margin}", 100.0 * figure.mean)
}

fn changes(list: &[String]) -> String {
    if list.is_empty() { "the base rules".to_owned() } else { list.join(" ") }
}

fn describe(study: &Study) -> Result<String, fmt::Error> {
    let teams: Vec<_> = study.teams.iter().map(|team| output::name(team)).collect();
    let mut text =
        "Percent of each world's points, ± the 95% margin. * leads, or is level with the leader.\n"
            .to_owned();
    study.findings.iter().try_for_each(|found| describe_findings(&mut text, &teams, found))?;
    Ok(text)
}

fn describe_findings(out: &mut String, teams: &[String], found: &Findings) -> fmt::Result {
    let mut rows = vec![[teams, &["rules".to_owned()]].concat()];
    for set in &found.rule_sets {
        let scores = set
            .teams
            .iter()
            .map(|team| format!("{}{}", if team.leads { "*" } else { "" }, points(team.score)));
        rows.push(scores.chain([changes(&set.changes)]).collect());
    }
    let gains = found.rule_sets[0]
        .teams
        .iter()
        .map(|team| team.gain_over_greedy.map(points).unwrap_or_default());
    rows.push(gains.chain(["gain over greedy, under the base rules".to_owned()]).collect());
    let (name, games) = (output::name(&found.name), count(found.games as u64, "game"));
    write!(out, "\n{name}, {games} each\n{}", output::table(rows))?;

    writeln!(out, "\nWhich rule matters most:")?;
    for effect in &found.effects {
        if effect.on_most_moved == 0.0 {
            writeln!(out, "  {} moves no team's score", effect.rule)?;
            continue;
        }
        let [most, leads, scores, upsets] =
            [effect.on_most_moved, effect.on_leads, effect.on_scores, effect.upsets]
                .map(|share| 100.0 * share);
        writeln!(
            out,
            "  {} moves {} most, by {most:.1}; on average it moves a team against the others by {leads:.1} and scores by {scores:.1}, and unseats the leader {upsets:.0}% of the time",
            effect.rule,
            output::name(&effect.most_moved)
        )?;
    }
    writeln!(out, "\nRules under which {} does not lead:", output::name(&found.winner))?;
    for advice in &found.advice {
        writeln!(
            out,
            "  {}: {} leads it by {}",
            changes(&advice.changes),
            output::name(&advice.leader),
            points(advice.lead)
        )?;
    }
    if found.advice.is_empty() {
        writeln!(out, "  none of these, clearly; vary other rules, or play more seeds")?;
    }
    Ok(())
}
