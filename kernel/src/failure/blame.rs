//! Whose fault a failure was.

use regex_lite::Regex;

use super::{Failure, FailureKind, Sign, Stage, pattern};
use crate::team::{Toolchain, Version};
use crate::{Machine, Team};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Blame {
    Team,
    /// The team's if it fails again: a kill from outside can look like this.
    TeamIfRepeated,
    /// Another try may go well.
    Machine,
    /// The set-up of this machine, or nobody can tell. It holds the advice.
    Setup(String),
}

impl Failure {
    pub fn blame(&self, team: &Team, machine: Machine) -> Blame {
        use FailureKind::*;
        if self.kind == Killed || self.sign == Some(Sign::MachineTrouble) {
            return Blame::Machine;
        }
        match (self.kind, &self.sign) {
            (OverLimit, _) if self.stage == Stage::Building => Blame::TeamIfRepeated,
            (OverLimit | NoProgram, _) | (_, Some(Sign::MissingSdk)) => Blame::Team,
            _ => match self.cure(team, machine) {
                Some(cure) => Blame::Setup(cure),
                None if self.traceback.is_some() => Blame::Team,
                // A launch script ends in this way when its child is killed.
                None if self.kind == Exited || self.stage != Stage::Playing => {
                    Blame::TeamIfRepeated
                }
                None => Blame::Team,
            },
        }
    }

    fn cure(&self, team: &Team, machine: Machine) -> Option<String> {
        if let Some(cure) = team.outdated_language().or_else(|| self.newer_language(team)) {
            return Some(cure);
        }
        let cure = match &self.sign {
            Some(Sign::MissingPackage(name)) => {
                format!("install {name} where agents can read it, such as in the course's environment")
            }
            Some(Sign::OtherVersion) => {
                "install the version of the language or package that the team used".to_owned()
            }
            Some(Sign::NoPools) => {
                "grade on a machine where `ares doctor` finds namespaces and landlock-sockets".to_owned()
            }
            Some(Sign::OldServer) if !team.is_framed() => {
                "name its dialect, if it was written for an older server".to_owned()
            }
            Some(Sign::Denied) if machine.other_users && self.stage != Stage::Playing => {
                "agents run as other users here, so let every user read the language and its packages"
                    .to_owned()
            }
            _ if machine.has_low_limits => {
                "start ARES from a shell with higher hard limits (see `ulimit -Ha`)".to_owned()
            }
            _ => return None,
        };
        Some(cure)
    }

    /// For code that a later version of its language would have taken.
    fn newer_language(&self, team: &Team) -> Option<String> {
        let error = self.traceback.iter().map(|it| format!("{}: {}", it.error_type, it.message));
        let text = Vec::from_iter(self.stderr.iter().cloned().chain(error)).join("\n");
        newer_features().into_iter().find_map(|(starter, least, sign)| {
            let toolchain = Toolchain::ALL.iter().find(|it| it.starter == starter)?;
            let found =
                sign.is_match(&text).then(|| toolchain.version_on(&team.search_path()))??;
            let name = toolchain.name;
            (found < least).then(|| {
                format!("this machine has {name} {found}; install {name} {least} or later")
            })
        })
    }
}

/// The errors that an older version gives for the features that students use most.
fn newer_features() -> [(&'static str, Version, &'static Regex); 8] {
    [
        (
            "python",
            Version(3, 12),
            pattern!(
                r"SyntaxError: f-string|(?m)^ +(type \w+.*=|(def|class) \w+\[).*\n.*\nSyntaxError"
            ),
        ),
        ("python", Version(3, 14), pattern!("SyntaxError: multiple exception types must be")),
        (
            "python",
            Version(3, 10),
            pattern!(r"(?m)^ +match .*:\n.*\nSyntaxError|unsupported operand type\(s\) for \|: '"),
        ),
        ("python", Version(3, 9), pattern!("TypeError: 'type' object is not subscriptable")),
        (
            "java",
            Version(21, 0),
            pattern!(r"symbol: +method ((get|add|remove)(First|Last)|reversed|clamp)\("),
        ),
        (
            "java",
            Version(25, 0),
            pattern!(r"symbol: +variable IO\b|'_' is a keyword|import module "),
        ),
        (
            "js",
            Version(20, 0),
            pattern!(r"\.(toSorted|toReversed|toSpliced|with) is not a function"),
        ),
        (
            "js",
            Version(22, 0),
            pattern!(
                r"(\.(groupBy|union|intersection|difference|isSubsetOf|withResolvers)|\.(keys|values|entries)\(\.\.\.\)\.\w+) is not a function|require\(\) of ES Module|Cannot use import statement outside"
            ),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::super::{Evidence, Tail};
    use super::*;

    fn verdict(kind: FailureKind, stage: Stage, stderr: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("plans")).unwrap();
        let own_folders = &[folder.path()];
        let evidence =
            Evidence { tail: Tail::new(stderr, ""), quoted: None, own_folders, is_sandboxed: true };
        let failure = Failure::new(kind.because("failed"), stage, &evidence);
        format!("{:?}", failure.blame(&Team::without_files("true"), Machine::default()))
    }

    fn python(error: &str) -> String {
        format!("Traceback (most recent call last):\n  File \"agent.py\", line 1\n    x\n{error}")
    }

    #[test]
    fn the_last_error_of_an_agent_decides() {
        let caught = python("ModuleNotFoundError: No module named 'numba'");
        for (stderr, wanted) in [
            (python("KeyError: 'Killed'"), "Team"),
            (format!("{caught}\n{}", python("ZeroDivisionError: division by zero")), "Team"),
            (python("ModuleNotFoundError: No module named 'ares'"), "Team"),
            (python("ModuleNotFoundError: No module named 'plans.paths'"), "Team"),
            (python("PermissionError: [Errno 13] Permission denied: '/etc/shadow'"), "Team"),
            (
                python(
                    "AttributeError: module 'math' has no attribute 'sqr'. Did you mean: 'sqrt'?",
                ),
                "Team",
            ),
            (caught.clone(), "Setup(\"install numba "),
            (
                python("ImportError: libblas.so.3: cannot open shared object file"),
                "Setup(\"install libblas.so.3 ",
            ),
            (python("AttributeError: module 'itertools' has no attribute 'batched'"), "Setup"),
            (
                python(
                    "ImportError: cannot import name 'override' from 'typing' (/usr/lib/typing.py)",
                ),
                "Setup",
            ),
            (python("OSError: [Errno 116] Stale file handle"), "Machine"),
            ("Killed\nfinished".to_owned(), "Machine"),
            ("run.sh: line 1:  12 Killed       python3 bot.py".to_owned(), "Machine"),
        ] {
            let verdict = verdict(FailureKind::Exited, Stage::Playing, &stderr);
            assert!(
                verdict.starts_with(wanted) && verdict != "TeamIfRepeated",
                "{stderr}: {verdict}"
            );
        }
    }

    #[test]
    fn a_build_fails_by_the_team_only_if_nothing_points_elsewhere() {
        for (stderr, wanted) in [
            ("agent.c:1:1: error: expected ';'", "TeamIfRepeated"),
            (
                "a.c:1:10: fatal error: mine.h: No such file or directory\n 1 | #include \"mine.h\"",
                "TeamIfRepeated",
            ),
            (
                "a.c:1:10: fatal error: gsl/rng.h: No such file or directory\n 1 | #include <gsl/rng.h>",
                "Setup(\"install gsl/rng.h ",
            ),
            ("A.java:1: error: package org.json does not exist", "Setup(\"install org.json "),
            ("error: no matching package named `rand` found", "Setup(\"install rand "),
            ("error: release version 21 not supported", "Setup"),
            ("cc: fatal error: Killed signal terminated program cc1", "Machine"),
            ("process didn't exit successfully: `rustc` (signal: 9, SIGKILL: kill)", "Machine"),
        ] {
            let verdict = verdict(FailureKind::Exited, Stage::Building, stderr);
            assert!(verdict.starts_with(wanted), "{stderr}: {verdict}");
        }
    }

    #[test]
    fn a_passed_limit_is_the_teams_and_a_kill_the_machines() {
        assert_eq!(verdict(FailureKind::OverLimit, Stage::Playing, ""), "Team");
        assert_eq!(
            verdict(FailureKind::Exited, Stage::Playing, "Killed the dragon"),
            "TeamIfRepeated"
        );
        assert_eq!(verdict(FailureKind::Crashed, Stage::Playing, ""), "Team");
        assert_eq!(verdict(FailureKind::Killed, Stage::Playing, ""), "Machine");
    }

    #[test]
    fn newer_syntax_is_known_by_its_error() {
        let fits = |text: &str| {
            let known = newer_features().into_iter().find(|(_, _, sign)| sign.is_match(text));
            known.map(|(language, least, _)| format!("{language} {least}"))
        };
        assert_eq!(fits("SyntaxError: f-string: unmatched '['").unwrap(), "python 3.12");
        assert_eq!(
            fits("    type P = int\n         ^\nSyntaxError: invalid").unwrap(),
            "python 3.12"
        );
        assert_eq!(fits("  symbol:   method getFirst()").unwrap(), "java 21");
        assert_eq!(fits("TypeError: seen.union is not a function").unwrap(), "js 22");
        assert_eq!(fits("    def f(:\n          ^\nSyntaxError: invalid syntax"), None);
    }
}
