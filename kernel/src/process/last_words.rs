//! Makes a failed process's last lines of stderr into something that its author can act on.

use super::Plan;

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

    fn advice(&self, last_lines: &[String]) -> Option<&'static str> {
        let text = last_lines.join("\n").to_lowercase();
        let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        if mentions(&["6001", "to aegis", "to ares", "connection refused"]) {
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
