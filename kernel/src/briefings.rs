//! Briefings, worded once for all the agents that get the same one.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_protocol::{AgentId, Briefing, Dialect};
use ares_wid::rules::Rules;

use crate::wid::Informant;

#[derive(Default)]
pub struct Briefings {
    worded: BTreeMap<(Dialect, Vec<AgentId>), Worded>,
}

struct Worded {
    /// Empty for a dialect that reads a file.
    inline: Vec<u8>,
    file: PathBuf,
}

pub struct Reader<'a> {
    pub agent: AgentId,
    pub team: Vec<AgentId>,
    pub dialect: Dialect,
    pub file: &'a Path,
}

impl Briefings {
    /// Puts the briefing in the reader's file, or returns it if its dialect sends it inline.
    pub fn hand_to(
        &mut self,
        reader: Reader<'_>,
        rules: &Rules,
        informant: &mut Informant,
    ) -> Result<&[u8]> {
        let Reader { agent, team, dialect, file } = reader;
        let unwritable = || format!("cannot write the briefing {}", file.display());
        let key = (dialect, team);
        if !rules.briefing.shared {
            self.worded.clear();
        }
        // Linking fails once the first reader has left and taken its file along.
        let has_it = |worded: &Worded| {
            !dialect.has_briefing_file() || fs::hard_link(&worded.file, file).is_ok()
        };
        if !self.worded.get(&key).is_some_and(has_it) {
            let briefing =
                Briefing { rules: rules.by_key(), team: key.1.clone(), map: informant.map(agent)? };
            let mut inline = dialect.briefing(&briefing);
            if dialect.has_briefing_file() {
                fs::write(file, std::mem::take(&mut inline)).with_context(unwritable)?;
                // Its reader may run as another user. The folder around it keeps others out.
                fs::set_permissions(file, Permissions::from_mode(0o644))
                    .with_context(unwritable)?;
            }
            self.worded.insert(key.clone(), Worded { inline, file: file.to_owned() });
        }
        Ok(&self.worded[&key].inline)
    }
}
