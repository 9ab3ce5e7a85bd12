//! Briefings, encoded once for all the agents that get the same one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use ares_protocol::{AgentId, Briefing, Dialect};
use ares_wid::rules::Rules;

use crate::wid::MapSource;

#[derive(Default)]
pub struct Briefings {
    encoded: BTreeMap<(Dialect, Vec<AgentId>), Encoded>,
}

struct Encoded {
    /// Empty for a dialect that reads a file.
    inline: Rc<Vec<u8>>,
    file: PathBuf,
}

impl Briefings {
    /// Puts the briefing in the agent's `file`, or returns it if its dialect sends it inline.
    pub fn deliver(
        &mut self,
        agent: AgentId,
        team: &[AgentId],
        dialect: Dialect,
        file: &Path,
        rules: &Rules,
        map_source: &mut MapSource,
    ) -> Result<Rc<Vec<u8>>> {
        let unwritable = || format!("cannot write the briefing {}", file.display());
        let key = (dialect, team.to_vec());
        if !rules.briefing.shared {
            self.encoded.clear();
        }
        // Linking fails once the first reader has left and taken its file along.
        let has_it = |encoded: &Encoded| {
            !dialect.has_briefing_file() || fs::hard_link(&encoded.file, file).is_ok()
        };
        if !self.encoded.get(&key).is_some_and(has_it) {
            let briefing = Briefing {
                rules: rules.by_key(),
                team: key.1.clone(),
                map: map_source.map(agent)?,
            };
            let mut inline = dialect.briefing(&briefing);
            if dialect.has_briefing_file() {
                fs::write(file, std::mem::take(&mut inline)).with_context(unwritable)?;
                // All may read it, as its agent may be another user. The folder around it keeps others out.
                ares_files::system::set_run_bit(file, false).with_context(unwritable)?;
            }
            self.encoded
                .insert(key.clone(), Encoded { inline: Rc::new(inline), file: file.to_owned() });
        }
        Ok(Rc::clone(&self.encoded[&key].inline))
    }
}
