use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::files;
use crate::pack::{Desk, Files, listing, tar_gz, under, zip};

fn kept(files: &Files) -> Vec<String> {
    let desk = Desk::new();
    listing(&desk.copy(&desk.team(files)))
}

#[test]
fn a_mess_has_the_hash_of_the_tidy_team() {
    let clutter = files![
        "__MACOSX/._agent.py" => "x", "._agent.py" => "x", ".git/HEAD" => "x",
        "lib/__pycache__/map.pyc" => "x", "venv/bin/python" => "-> /usr/bin/python3",
        "env/pyvenv.cfg" => "x", "env/bin/python" => "-> /usr/bin/python3",
        "node_modules/x/agent.toml" => "x", "target/debug/agent" => "x", "logs/" => "",
    ];
    let bare = files!["agent.py" => "1", "lib/map.py" => "2"];
    for tidy in [bare.clone(), [bare, files!["agent.toml" => ""]].concat()] {
        let desk = Desk::new();
        let expected = desk.team(&tidy);
        assert!(expected.hash.is_ok() && expected.notes.is_empty());
        let dirty = [tidy.clone(), clutter.clone()].concat();
        let windows = tidy.iter().map(|(name, text)| (name.replace('/', "\\"), text.clone()));
        let windows: Files = windows.collect();
        for mess in [
            dirty.clone(),
            files!["a.zip" => zip(&under("cpsc/a3/", &dirty))],
            files!["a.zip" => zip(&files!["in/b.ZIP" => zip(&tidy)])],
            files!["a.tgz" => tar_gz(&dirty)],
            files!["misnamed.zip" => tar_gz(&tidy)],
            files!["a.zip" => zip(&under("team\\", &windows))],
            [under("code/", &tidy), files!["report.pdf" => "x", "docs/README" => "x"]].concat(),
        ] {
            let team = desk.team(&mess);
            assert_eq!(team.hash, expected.hash, "{:?}", team.notes);
        }
        desk.put(&under("unpacked/", &windows));
        assert_eq!(desk.one("unpacked").hash, expected.hash);
    }
}

#[test]
fn the_notes_say_what_was_changed() {
    let inner = files!["t/run.sh" => "a\r\n", "t/.git/HEAD" => "x", "report.pdf" => "x"];
    let expected = [
        "the team was found in a.zip/t",
        "left out what lay outside the team: report.pdf",
        "left out .git",
        "changed Windows line ends in run.sh",
        "set the run bit of run.sh",
    ];
    assert_eq!(Desk::new().team(&files!["a.zip" => zip(&inner)]).notes, expected);
}

#[test]
fn wrappers_and_caches_get_no_note() {
    let inner = files!["t/agent.py" => "1", "t/__pycache__/a.pyc" => "x", "__MACOSX/._t" => "x"];
    assert_eq!(Desk::new().team(&files!["a.zip" => zip(&inner)]).notes, [""; 0]);
}

#[test]
fn what_a_team_needs_is_kept() {
    for needed in [
        files!["node_modules/x/target/y" => "1", "package.json" => r#"{"dependencies":{"x":"1"}}"#],
        files!["Main.java" => "1", "target/Picker.java" => "2"],
        files!["agent.toml" => "run = 'java -jar target/a.jar'", "target/a.jar" => "PK"],
        files!["bot.py" => "1", "old.rar" => "Rar!", "weights.zip" => zip(&files!["w" => "1"])],
        files!["agent.toml" => "", "examples/agent.toml" => "1"],
        files!["agent.py" => "1", "lib/here" => "-> ../agent.py"],
    ] {
        assert_eq!(kept(&needed), needed.iter().map(|(name, _)| &**name).collect::<Vec<_>>());
    }
    let desk = Desk::new();
    let team = desk.team(&files!["Makefile" => "a:\n\tcc -o bin/a a.c", "bin/" => ""]);
    assert!(desk.copy(&team).join("bin").is_dir());
}

#[test]
fn a_manifest_shows_where_the_team_is() {
    let code = zip(&files!["bot.py" => "1"]);
    assert_eq!(kept(&files!["agent.toml" => "", "code.zip" => code]), ["agent.toml", "bot.py"]);
    let team = zip(&files!["agent.toml" => "1"]);
    assert_eq!(kept(&files!["plot.py" => "1", "team.zip" => team]), ["agent.toml"]);
}

#[test]
fn scripts_get_their_run_bit_and_line_ends_and_nothing_else_does() {
    let cases: [(&str, &str, u32, &str); 7] = [
        ("run.sh", "\u{feff}./bot.py\r\n", 0o755, "./bot.py\n"),
        ("bot.py", "#!/usr/bin/env python3\r\n", 0o755, "#!/usr/bin/env python3\n"),
        ("other.py", "#!C:\\python\r\n", 0o644, "#!C:\\python\r\n"),
        ("tool", "\x7fELF\0\r\n", 0o755, "\x7fELF\0\r\n"),
        ("stale", "\x7fELF\0", 0o644, "\x7fELF\0"),
        ("stale.c", "a\r\n", 0o644, "a\r\n"),
        ("Makefile", "a:\r\n", 0o644, "a:\n"),
    ];
    let files: Files = cases.iter().flat_map(|(name, text, ..)| files![name => text]).collect();
    let desk = Desk::new();
    let team = desk.team(&files);
    assert_eq!(desk.team(&files!["a.tgz" => tar_gz(&files)]).hash, team.hash);
    for (name, _, mode, text) in cases {
        let path = desk.copy(&team).join(name);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o7777, mode, "{name}");
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}
