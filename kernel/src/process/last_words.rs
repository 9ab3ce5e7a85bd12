//! Makes a failed process's last lines of stderr into something that its author can act on.

use std::path::Path;

use super::Plan;

pub const SDK_IS_MISSING: &str =
    "The SDK is missing: the files that `ares new` wrote must lie beside the agent.";

/// How Python, Java, C and Rust say so, in lower case.
const NO_SDK: [&str; 8] = [
    "no module named 'ares'",
    "package ares does not exist",
    "ares/*.java",
    "ares.h: no such file",
    "'ares.h' file not found",
    "unresolved import `ares`",
    "unlinked crate `ares`",
    "undeclared crate or module `ares`",
];

pub struct LastWords {
    /// Left out, so that the lines name its files as its author knows them.
    own_prefixes: Vec<String>,
    sandboxed: bool,
}

impl LastWords {
    pub fn new(plan: &Plan) -> Self {
        let own_prefixes =
            plan.own_folders().map(|folder| format!("{}/", folder.display())).collect();
        Self { own_prefixes, sandboxed: plan.is_sandboxed() }
    }

    /// The cause of a failure, then the last lines of stderr, then any advice.
    pub fn explain(&self, cause: &str, last_lines: &[String]) -> String {
        let quoted = last_lines.iter().map(|line| {
            self.own_prefixes
                .iter()
                .fold(format!("| {line}"), |line, prefix| line.replace(prefix, ""))
        });
        let advice = self.advice(last_lines).map(str::to_owned);
        [cause.to_owned()].into_iter().chain(quoted).chain(advice).collect::<Vec<_>>().join("\n")
    }

    fn lacks_sdk(&self, text: &str) -> bool {
        let has = |file| self.own_prefixes.iter().any(|own| Path::new(own).join(file).exists());
        NO_SDK.iter().any(|sign| text.contains(sign))
            || text.contains("module_not_found") && text.contains("/ares.mjs'")
            // A forgotten import reads the same.
            || text.contains("symbol:   class game\n") && !has("ares/Game.java")
    }

    fn advice(&self, last_lines: &[String]) -> Option<&'static str> {
        let text = last_lines.join("\n").to_lowercase();
        let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        if self.lacks_sdk(&text) {
            Some(SDK_IS_MISSING)
        } else if mentions(&["6001", "to aegis", "to ares", "connection refused"]) {
            Some(
                "If this is an agent of the 2014 server or of AEGIS, name its dialect in agent.toml or with --dialect.",
            )
        } else if !self.sandboxed {
            None
        } else if mentions(&["no space left", "file too large"]) {
            Some("The sandbox limits the size of the scratch folder.")
        } else if mentions(&[
            "permission",
            "not permitted",
            "eacces",
            "accessdenied",
            "not implemented",
            "no module named",
            "cannot open shared",
            "cannot find module",
        ]) {
            Some(
                "The sandbox may be the cause: an agent reads only its own files and its language's, writes \
                 only to $ARES_SCRATCH, and has no network. Let it read a path with --allow PATH, or try --sandbox off.",
            )
        } else {
            None
        }
    }
}
