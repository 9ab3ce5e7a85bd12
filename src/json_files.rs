//! `--json` for the commands whose whole result is the files that they make.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::output;

#[derive(clap::Args)]
pub struct JsonFlag {
    /// Say what was made in one JSON document
    #[arg(long)]
    json: bool,
}

impl JsonFlag {
    /// Without `--json`, it prints `in_words`.
    pub fn of_file(&self, file: &Path, in_words: &str) -> Result<()> {
        self.print("file", file.to_string_lossy(), in_words)
    }

    pub fn of_folder(
        &self,
        folder: &Path,
        files: &[(PathBuf, impl Sized)],
        in_words: &str,
    ) -> Result<()> {
        let paths = files.iter().map(|(name, _)| folder.join(name).display().to_string());
        self.print("files", Vec::from_iter(paths), in_words)
    }

    /// For a file that goes to standard output.
    pub fn of_text(&self, text: &str) -> Result<()> {
        if self.json {
            output::json(&json!({ "version": 1, "text": text }))
        } else {
            output::verbatim(text)
        }
    }

    fn print(&self, key: &str, made: impl serde::Serialize, in_words: &str) -> Result<()> {
        if self.json {
            output::json(&json!({ "version": 1, key: made }))
        } else {
            output::text(in_words)
        }
    }
}
