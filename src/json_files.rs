//! `--json` for the commands whose whole result is the files that they make.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::output;

#[derive(clap::Args)]
pub struct JsonFlag {
    /// Say what was made in one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct MadeFolder<More> {
    version: u32,
    files: Vec<String>,
    #[serde(flatten)]
    more: More,
}

impl JsonFlag {
    /// Without `--json`, it prints `in_words`.
    pub fn of_file(&self, file: &Path, in_words: &str) -> Result<()> {
        self.print(&json!({ "version": 1, "file": file.to_string_lossy() }), in_words)
    }

    pub fn of_folder(
        &self,
        folder: &Path,
        files: &[(PathBuf, impl Sized)],
        in_words: &str,
    ) -> Result<()> {
        self.of_folder_with(folder, files, &json!({}), in_words)
    }

    /// The keys of `more` stand beside the files.
    pub fn of_folder_with(
        &self,
        folder: &Path,
        files: &[(PathBuf, impl Sized)],
        more: &impl Serialize,
        in_words: &str,
    ) -> Result<()> {
        let paths =
            files.iter().map(|(name, _)| ares_files::system::with_slashes(&folder.join(name)));
        self.print(&MadeFolder { version: 1, files: paths.collect(), more }, in_words)
    }

    /// For a file that goes to standard output.
    pub fn of_text(&self, text: &str) -> Result<()> {
        if self.json {
            output::json(&json!({ "version": 1, "text": text }))
        } else {
            output::verbatim(text)
        }
    }

    fn print(&self, made: &impl Serialize, in_words: &str) -> Result<()> {
        if self.json { output::json(made) } else { output::text(in_words) }
    }
}
