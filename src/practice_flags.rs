//! The flags that `ares compare` and `ares score` share.

use std::path::PathBuf;

use anyhow::Result;
use ares_grader::course::Search;
use ares_grader::practice::Terms;
use ares_grader::settings::DEFAULT_SEEDS;
use ares_kernel::TeamSpec;
use ares_runner::RunOptions;

use crate::options::{self, ConfinementFlags, JobsFlag, RulesFlags};
use crate::progress;

#[derive(clap::Args)]
pub struct PracticeFlags {
    /// World files, folders of them, or names of shipped worlds [default: the course's practice worlds, else shipped ones that suit the rules]
    #[arg(long, value_name = "WORLD", num_args = 1..)]
    worlds: Vec<PathBuf>,
    /// Seeds for each world
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEEDS)]
    seeds: u32,
    /// Keep the replays in this folder [default: a new temporary one]
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    confinement: ConfinementFlags,
}

impl PracticeFlags {
    /// Finds and names the rules for `teams`, and shows the progress of `work`.
    pub fn play<T>(
        self,
        teams: &[&TeamSpec],
        work: impl FnOnce(Terms<'_>, &RunOptions<'_>) -> Result<T>,
    ) -> Result<T> {
        let search = Search::default().worlds(&self.worlds).teams(teams.iter().copied());
        let rules = &self.rules.find(&search)?;
        rules.announce(&progress::lines());
        options::renew_handout(rules.course.as_ref());
        let confinement = rules.confine(self.confinement.into(), &search);
        let replays = self.replays.as_deref();
        let terms = Terms { rules, worlds: &self.worlds, seeds: self.seeds, confinement, replays };
        progress::during(self.jobs.limit, |options| work(terms, options))
    }
}
