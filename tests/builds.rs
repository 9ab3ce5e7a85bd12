//! An unchanged team is built once, and gets no build but its own.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Stdio;

use crate::common::{Desk, Ran, SEARCH_PATH, assert_says, needs};

/// Each build leaves another mark, and its agent prints that mark by the path that the build noted.
const BUILD: &str = "od -An -N8 -tx8 /dev/urandom >mark && echo \"cat '$PWD/mark' >&2\" >noted.sh";
const AGENT: &str = ". ./noted.sh\necho CONNECT\nwhile read -r line; do\n  \
                     [ \"$line\" != ROUND_START ] || echo END_TURN\ndone\n";

struct Workshop(Desk);

impl Workshop {
    fn new() -> Self {
        let workshop = Self(Desk::new());
        workshop.team("a", "true");
        workshop
    }

    fn team(&self, name: &str, more: &str) {
        let manifest = format!("build = '''{BUILD} && {more}'''\nrun = 'sh agent.sh'");
        self.0.write(&format!("{name}/agent.toml"), manifest);
        self.0.write(&format!("{name}/agent.sh"), AGENT);
    }

    fn command(&self, flags: &str) -> std::process::Command {
        self.ares(&format!("run --agents 1 --rounds 1 --prints {flags}"))
    }

    fn ares(&self, arguments: &str) -> std::process::Command {
        let mut command = self.0.command(arguments);
        command.env("ARES_CACHE", self.0.path("cache")).env_remove("HOME");
        // Nothing is kept where agents run as other users.
        command.env("ARES_WITHOUT", "users");
        command.env("PATH", format!("{}:{}", self.0.path("bin").display(), *SEARCH_PATH));
        command
    }

    fn mark_with(&self, flags: &str, variables: &[(&str, &str)]) -> String {
        mark_in(self.command(flags).envs(variables.iter().copied()).output().unwrap().into())
    }

    fn mark(&self, team: &str) -> String {
        self.mark_with(&format!("--team {team}"), &[])
    }

    fn root(&self) -> PathBuf {
        self.0.path("cache").read_dir().unwrap().next().unwrap().unwrap().path()
    }

    fn kept(&self) -> Vec<PathBuf> {
        self.root().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

#[track_caller]
fn mark_in(ran: Ran) -> String {
    let said = ran.succeeded().stderr;
    let is_mark = |word: &&str| word.len() == 16 && word.chars().all(|c| c.is_ascii_hexdigit());
    said.split_whitespace().find(is_mark).unwrap_or_else(|| panic!("{said}")).to_owned()
}

#[test]
fn a_team_is_built_again_only_when_something_has_changed() {
    let shop = Workshop::new();
    let (desk, flags) = (&shop.0, "--team a --allow library");
    desk.write("library/x.h", "").write("outside/y.h", "");
    symlink(desk.path("outside"), desk.path("a/linked")).unwrap();
    let run_bit = |path| fs::set_permissions(desk.path(path), PermissionsExt::from_mode(0o755));
    let changes: [&dyn Fn(); 8] = [
        &|| _ = desk.write("a/deep/data", "1"),
        &|| _ = desk.write("a/deep/data", "2"),
        &|| fs::rename(desk.path("a/deep/data"), desk.path("a/deep/date")).unwrap(),
        &|| run_bit("a/agent.sh").unwrap(),
        &|| _ = (desk.write("bin/javac", "old"), run_bit("bin/javac")),
        &|| _ = desk.write("bin/javac", "newer"),
        &|| _ = desk.write("library/x.h", "new"),
        &|| _ = desk.write("outside/y.h", "new"),
    ];
    let mut marks = vec![shop.mark_with(flags, &[])];
    for (index, change) in changes.iter().enumerate() {
        change();
        let mark = shop.mark_with(flags, &[]);
        assert!(!marks.contains(&mark), "change {index} went unseen");
        marks.push(mark);
    }
    desk.write("a/agent.sh", AGENT).write("a/.git/HEAD", "").write("a/target/old", "");
    assert_eq!(Some(&shop.mark_with(flags, &[])), marks.last());
    assert_eq!(Some(&shop.mark_with(&format!("{flags} --replay a/game.ares"), &[])), marks.last());
}

#[test]
fn a_damaged_build_is_replaced() {
    let shop = Workshop::new();
    for (file, content) in
        [("build/team/mark", " 0123456789abcdef\n"), ("build/team/new", ""), ("record", "{")]
    {
        let first = shop.mark("a");
        assert_eq!(shop.mark("a"), first);
        for entry in shop.kept() {
            fs::write(entry.join(file), content).unwrap();
        }
        let second = shop.mark("a");
        assert!(second != first && second != content.trim(), "{file}");
    }
}

#[test]
fn the_builds_used_longest_ago_make_room() {
    let shop = Workshop::new();
    for (name, bytes) in [("a", 400_000), ("b", 400_001), ("c", 400_002), ("huge", 2_000_000)] {
        shop.team(name, &format!("head -c {bytes} /dev/zero >big"));
    }
    let mark = |team: &str| shop.mark_with(&format!("--team {team}"), &[("ARES_CACHE_MB", "1")]);
    let [a, b, _, c, _] = ["a", "b", "a", "c", "huge"].map(mark);
    assert_eq!((shop.kept().len(), mark("a"), mark("c")), (2, a, c));
    assert_ne!(mark("b"), b);
}

#[test]
fn a_build_in_use_outlasts_the_limit_and_a_second_process() {
    let shop = Workshop::new();
    shop.team("a", "head -c 900000 /dev/zero >big");
    shop.team("b", "head -c 900001 /dev/zero >big");
    let small = [("ARES_CACHE_MB", "1")];
    let start = |flags| {
        shop.command(flags).envs(small).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    };
    let at_once = [start("--team a").unwrap(), start("--team a").unwrap()];
    let marks = at_once.map(|child| mark_in(child.wait_with_output().unwrap().into()));
    let kept = shop.mark_with("--team a", &small);
    assert!(marks.contains(&kept));
    // The second team's build finds the cache full while the first team holds its own.
    assert_eq!(shop.mark_with("--team a --team b", &small).len(), 16);
    assert_eq!(shop.mark_with("--team a", &small), kept);
}

#[test]
fn without_a_fit_cache_every_run_builds() {
    let shop = Workshop::new();
    let differs =
        |flags, variables| shop.mark_with(flags, variables) != shop.mark_with(flags, variables);
    assert!(differs("--team a", &[("ARES_CACHE_MB", "0")]));
    assert!(differs("--team a", &[("ARES_CACHE", "a/agent.sh/none")]));
    assert!(differs("--team a --sandbox off", &[]));

    shop.mark("a");
    let root = shop.root();
    assert_eq!(root.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    fs::rename(&root, shop.0.path("elsewhere")).unwrap();
    symlink(shop.0.path("elsewhere"), &root).unwrap();
    assert!(differs("--team a", &[]));
}

#[test]
fn a_second_score_builds_nothing() {
    let shop = Workshop::new();
    for _ in 0..2 {
        let mut score = shop.ares("score a --worlds village --seeds 1 --set game.rounds=1");
        Ran::from(score.output().unwrap()).succeeded();
        assert_eq!(shop.kept().len(), 1);
    }
}

#[test]
fn a_failed_build_leaves_nothing() {
    let shop = Workshop::new();
    shop.team("a", "echo broken && false");
    Ran::from(shop.command("--team a").output().unwrap()).refused(2, "broken");
    assert_eq!(shop.kept(), Vec::<PathBuf>::new());
}

#[test]
fn no_team_reaches_another_teams_build() {
    let shop = Workshop::new();
    let game = Ran::from(shop.command("--team a --json").output().unwrap()).json();
    if !needs::has("Landlock", game["sandbox"]["files"] == true) {
        return;
    }
    let first = shop.mark("a");
    let entry = shop.kept().remove(0).display().to_string();
    let tries = format!(
        "cat {entry}/build/team/mark; echo >{entry}/build/team/mark; echo >../../record; mkdir ../../../new; true"
    );
    shop.team("b", &format!("({tries}) >tried 2>&1"));
    shop.0.write("b/agent.sh", format!("cat tried >&2; ({tries}) >&2\n{AGENT}"));
    for team in ["--team b --allow .", &format!("--team 'cmd:({tries}) >&2'")] {
        let said = Ran::from(shop.command(team).output().unwrap()).succeeded().stderr;
        assert_says(&said, "mark: Permission denied");
        assert!(!said.contains(&first), "{said}");
    }
    assert_eq!((shop.mark("a"), shop.kept().len()), (first, 2));
}
