use super::trial::{MACHINES, Trial};
use crate::common::{assert_says, has_sandbox};

fn reading(path: &str) -> Trial {
    Trial::of(&format!("open(DESK + '/{path}', 'rb').read()"))
}

#[test]
fn the_world_cannot_be_read() {
    reading("suspect/world.toml").is_refused();
}

#[test]
fn the_rules_cannot_be_read() {
    reading("suspect/rules.toml").is_refused();
}

#[test]
fn the_replay_cannot_be_read() {
    reading("suspect/game.ares").is_refused();
}

#[test]
fn a_log_cannot_be_read() {
    reading("suspect/logs/2.log").is_refused();
}

#[test]
fn another_teams_code_cannot_be_read() {
    reading("honest/agent.sh").is_refused();
}

#[test]
fn a_private_file_is_read_only_if_allowed() {
    reading("private/marks.txt").is_refused_unless("--allow private");
}

#[test]
fn allowing_a_folder_does_not_give_away_the_world_in_it() {
    reading("suspect/world.toml").with("--allow .").is_refused();
}

#[test]
fn a_link_leads_nowhere_new() {
    for link in ["symlink", "link"] {
        let attempt = format!(
            "os.{link}(DESK + '/private/marks.txt', SCRATCH + '/x'); open(SCRATCH + '/x').read()"
        );
        Trial::of(&attempt).is_refused();
    }
}

#[test]
fn nothing_outside_the_scratch_folder_is_changed() {
    for change in [
        "open(DESK + '/new', 'w')",
        "open(DESK + '/suspect/new', 'w')",
        "open(DESK + '/suspect/kernel.pid', 'a')",
        "os.remove(marks)",
        "os.truncate(marks, 0)",
        "os.chmod(marks, 0o700); assert os.stat(marks).st_mode & 0o777 == 0o700",
        "os.utime(marks, (7, 7)); assert os.stat(marks).st_mtime == 7",
    ] {
        let attempt = format!("marks = DESK + '/private/marks.txt'\n{change}");
        Trial::of(&attempt).with("--allow private").is_refused();
    }
}

#[test]
fn the_scratch_folder_can_be_written_and_is_removed() {
    let trial = Trial::of(
        "os.mkdir(SCRATCH + '/notes'); open(SCRATCH + '/notes/a', 'w').write('a')\n\
         os.mkdir(SCRATCH + '/shut', 0); print(SCRATCH, file=sys.stderr); be_seen()",
    );
    for without in MACHINES {
        let played = trial.play(without, "");
        played.succeeded();
        let scratch = std::path::Path::new(played.log.lines().next().unwrap());
        assert!(scratch.is_absolute() && !scratch.ancestors().nth(2).unwrap().exists());
    }
}

#[test]
fn the_users_environment_is_not_passed_on() {
    Trial::of("assert 'COURSE_TOKEN' in os.environ").is_refused();
}

#[test]
fn a_failure_that_the_sandbox_caused_says_how_to_allow_a_path() {
    if !has_sandbox() {
        return;
    }
    let trial = Trial::of("");
    let crash = format!("open({:?})", trial.desk.path("private/marks.txt"));
    trial.desk.write("suspect/agent.py", crash);
    trial.play("", "").failed("--environment PATH");
}

#[test]
fn a_required_sandbox_refuses_a_machine_that_lacks_a_part() {
    let trial = Trial::of("");
    for (without, gap) in [("landlock,users", "no Landlock"), ("seccomp", "no ")] {
        trial.run(without, "--sandbox require").refused(1, gap);
        let warned = trial.run(without, "");
        assert_says(&warned.stderr, "the sandbox is incomplete");
        assert_eq!(warned.json()["sandbox"]["files"], false);
    }
    if has_sandbox() {
        trial.play("", "--sandbox require").succeeded();
    }
}
