//! `ares doctor`

use std::fmt::Write;

use anyhow::Result;
use ares_kernel::Machine;
use ares_runner::doctor::{Checkup, StarterState};

use crate::output;

/// Say what this machine can enforce, and try each language
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ares doctor")]
pub struct Args {
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let checkup = Checkup::of_this_machine()?;
    if args.json {
        return output::json(&checkup);
    }
    let Checkup { protection, features, accuracy, languages, starters, fit_for_grading } = checkup;
    let (sandbox, meter) = (protection.sandbox, protection.meter);
    let either = |on, yes, no| if on { yes } else { no };
    let mut text = format!("CPU meter: {}\n", meter.name);
    writeln!(
        text,
        "  A spinning agent with {} ms a turn got {:.1}% of its budget over {} rounds; its longest turn took {:.1} ms.",
        accuracy.budget_ms, accuracy.percent_of_budget, accuracy.rounds, accuracy.max_turn_cpu_ms
    )?;
    if !accuracy.meter_works {
        writeln!(
            text,
            "  The meter does NOT work: it did not stop that agent, so no budget holds here."
        )?;
    }
    meter.gaps.iter().try_for_each(|gap| writeln!(text, "  Gap: {gap}."))?;

    let whole = sandbox.is_complete();
    writeln!(
        text,
        "\nSandbox: {}",
        either(whole, "complete", "incomplete, so --sandbox require refuses to run")
    )?;
    for (what, on) in
        [("files", sandbox.files), ("network", sandbox.network), ("signals", sandbox.signals)]
    {
        writeln!(text, "  {what:<16} {}", either(on, "confined", "NOT confined"))?;
    }
    let is_confined = Machine::may_have_a_sandbox();
    for (feature, on) in features.into_iter().filter(|_| is_confined) {
        writeln!(text, "  {feature:<16} {}", either(on, "available", "missing"))?;
    }
    sandbox.gaps.iter().try_for_each(|gap| writeln!(text, "  Gap: {gap}."))?;

    let place = either(is_confined, "inside the sandbox", "on this machine");
    writeln!(text, "\nLanguages, as started {place}:")?;
    for language in languages {
        writeln!(
            text,
            "  {:<16} {}{}",
            language.program,
            either(language.works, "", "unusable: "),
            language.detail
        )?;
    }

    writeln!(text, "\nStarters, built and played {place}:")?;
    for starter in &starters {
        let played = starter.state == StarterState::Played;
        let detail = starter.detail.replace('\n', "\n    ");
        writeln!(text, "  {:<16} {}", starter.language, if played { "played" } else { &detail })?;
    }
    let unready = starters.iter().filter(|starter| starter.state != StarterState::Played);
    let unready = Vec::from_iter(unready.map(|starter| starter.language)).join(", ");
    if fit_for_grading {
        writeln!(text, "\nThis machine is fit for grading.")?;
    } else if !accuracy.meter_works {
        writeln!(text, "\nThis machine cannot measure CPU time, so it is not fit for grading.")?;
    } else if whole && unready.is_empty() {
        writeln!(
            text,
            "\nThis shell's hard limits are too low for some agents (see `ulimit -Ha`). Grade from another shell."
        )?;
    } else if whole {
        writeln!(text, "\nThis machine cannot yet grade teams in these languages: {unready}.")?;
    } else {
        writeln!(
            text,
            "\nThis machine can play games, but cannot keep hidden worlds from agents."
        )?;
    }
    output::text(&text)
}
