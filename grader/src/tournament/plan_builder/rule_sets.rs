//! The rule sets of a plan.

use std::path::PathBuf;

use ares_files::load;
use ares_kernel::unused_name;
use ares_wid::rules::Rules;
use ares_wid::{ChosenRules, Problem, limits};

use crate::plan::RulesEntry;
use crate::settings::Settings;

pub fn rule_sets(settings: &Settings) -> Result<Vec<RulesEntry>, Problem> {
    let named = |choice: &PathBuf| {
        let name = choice.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok((name, load::rules(choice)?))
    };
    let mut chosen: Vec<_> = settings.rules.iter().map(named).collect::<Result<_, Problem>>()?;
    if chosen.is_empty() {
        chosen.push(("default".to_owned(), Rules::default()));
    }
    let mut entries = Vec::<RulesEntry>::new();
    for (name, rules) in chosen {
        let mut changed = ChosenRules::from(rules);
        settings.set.iter().try_for_each(|assignment| changed.change(assignment))?;
        let rules = &mut changed.rules;
        if settings.head_to_head {
            rules.communication.reach = ares_wid::rules::Reach::Team;
            if 2 * rules.game.agents > limits::AGENTS {
                let cause =
                    format!("two teams have more than the limit of {} agents", limits::AGENTS);
                return Err(Problem::new(name, cause));
            }
        }
        let name = unused_name(&name, entries.iter().map(|entry| &entry.name));
        entries.push(RulesEntry::new(name, changed));
    }
    Ok(entries)
}
