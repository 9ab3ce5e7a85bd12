//! Teams that were saved on Windows, or on a disk where letter case does not count.

use super::class::{C_PLAY, Class, NODE, PYTHON, RUST_PLAY, SHELL, java};
use super::language::Language;
use crate::common::assert_says;
use crate::common::needs::has_toolchain;

#[test]
fn each_language_plays_in_each_encoding() {
    let class = Class::new();
    // An agent stops at once if its accent has changed.
    let source = |language| match language {
        "python" => ("agent.py", format!("assert 'é' == '\\xe9'\n{PYTHON}")),
        "java" => ("Agent.java", java("", "Agent", "if ('é' != 0xe9) return;")),
        "c" => ("agent.c", format!("// é\n{C_PLAY}int main() {{ play(); }}")),
        "rust" => {
            ("agent.rs", format!("{RUST_PLAY}fn main() {{ assert!('é' == '\\u{{e9}}'); play() }}"))
        }
        _ => ("agent.js", format!("if ('é' !== '\\xe9') process.exit(1);\n{NODE}")),
    };
    let sources = Language::installed().into_iter().map(|language| source(language.name));
    for (name, text) in sources.chain([("agent.sh", format!("# é\n{SHELL}"))]) {
        let text = text.replace('\n', "\r\n");
        let marked = format!("\u{feff}{text}");
        let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        let ansi = Vec::from_iter(text.chars().map(|c| u8::try_from(c).unwrap()));
        for (encoding, bytes) in [("mark", marked.into_bytes()), ("wide", wide), ("ansi", ansi)] {
            class.0.write(&format!("class/{}-{encoding}/{name}", name.replace('.', "-")), bytes);
        }
    }
    let declared = [b"# coding: cp1251\nassert '\xe9' == '\\u0439'\n", PYTHON.as_bytes()].concat();
    class.0.write("class/declared/agent.py", declared);
    class.plays_but_for("", &[]);

    for team in ["agent-sh-mark", "agent-py-wide/agent.py"] {
        let game = class.0.json(&format!("run --team class/{team} --agents 1 --rounds 1"));
        assert_eq!(game["teams"][0]["agents"][0]["status"], "alive", "{game}");
    }
    assert!(class.0.read("class/agent-sh-mark/agent.sh").contains('\r'), "the original changed");
}

#[test]
fn a_command_may_be_written_as_on_windows() {
    let class = Class::new();
    for (index, manifest) in [
        r#"run = "python src\team.py""#,
        r#"run = "py -3 .\\src\\team.py""#,
        r"run = 'python.exe SRC\Team.py'",
        r"run = ['.venv\Scripts\python.exe', 'src\team.py']",
        r"run = 'C:\Python312\python.exe src\team.py'",
        r"run = '/Users/ada/venv/bin/python src/team.py'",
        r#"run = "cd src\npy team.py""#,
        r#"run = ".\run.sh""#,
        r"run = '.\src\Team.py'",
        r"run = 'python -m src.Team'",
    ]
    .into_iter()
    .enumerate()
    {
        let script = "#!/bin/sh\r\nexec py src/Team.py\r\n";
        let files = [("agent.toml", manifest), ("src/team.py", PYTHON), ("run.sh", script)];
        class.team(&format!("python-{index}"), &files);
    }
    let escapes = r#"run = '''printf 'CONNECT\n'; tail -n +2 agent.sh > "$ARES_SCRATCH/rest"; . "$ARES_SCRATCH/rest"'''"#;
    class.team("escapes", &[("agent.toml", escapes), ("agent.sh", SHELL)]);
    for language in Language::installed() {
        let (name, source) = (language.name, format!("{C_PLAY}int main() {{ play(); }}"));
        if name == "c" {
            for (team, output, run) in [
                ("exe", "agent", r".\agent.exe"),
                ("bare", "agent", "agent"),
                ("kept", "agent.exe", "agent.exe"),
            ] {
                let manifest = format!("build = 'cc agent.c -o {output}'\nrun = '{run}'");
                class.team(team, &[("agent.toml", &manifest), ("agent.c", &source)]);
            }
        } else if name == "java" {
            let manifest = "build = 'javac -d out src\\*.java'\nrun = 'java -cp \"lib;out\" Agent'";
            class.team(
                name,
                &[("agent.toml", manifest), ("src/Agent.java", &java("", "Agent", ""))],
            );
        }
    }
    class.plays_but_for("", &[]);
}

#[test]
fn a_name_may_be_in_the_wrong_letter_case() {
    let (class, run) = (Class::new(), "run = 'python3 digger.py'");
    let importer = "import random, brain.play\nrandom.seed(1)";
    class
        .team("entry", &[("agent.toml", run), ("Digger.PY", PYTHON)])
        .team("manifest", &[("in/Agent.TOML", run), ("in/digger.py", PYTHON), ("in/main.py", "")])
        .team("notepad", &[("agent.toml.txt", run), ("digger.py", PYTHON), ("main.py", "")])
        .team(
            "import",
            &[("agent.py", importer), ("Brain/Play.py", PYTHON), ("Random.py", "1 / 0")],
        )
        .team(
            "data",
            &[
                ("agent.py", &format!("open('Data\\\\Weights.txt')\n{PYTHON}")),
                ("data/weights.txt", "1"),
            ],
        );
    if has_toolchain("make", "make --version") {
        class.team(
            "make",
            &[
                ("agent.toml", "build = 'make'\nrun = 'sh made'"),
                ("MAKEFILE", "made:\r\n\tcp Source.sh made\r\n"),
                ("source.sh", SHELL),
            ],
        );
    }
    let package = "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'";
    for language in Language::installed() {
        match language.name {
            "java" => class.team(
                "java",
                &[
                    ("agent.toml", "build = 'javac agent.java'\nrun = 'java Agent'"),
                    ("agent.java", &java("", "Agent", "")),
                ],
            ),
            "c" => class.team(
                "c",
                &[
                    (
                        "agent.c",
                        "#include \"Logic\\Play.h\"\n#include \"string.h\"\nint main() { play(); }",
                    ),
                    ("logic/play.h", C_PLAY),
                    ("String.h", "#error"),
                ],
            ),
            "rust" => class.team(
                "rust",
                &[
                    ("cargo.toml", package),
                    ("src/Main.rs", "mod play; fn main() { play::play() }"),
                    ("src/Play.rs", RUST_PLAY),
                ],
            ),
            "js" => class.team(
                "js",
                &[
                    ("agent.mjs", "import './First.cjs';"),
                    ("first.cjs", "require('./Lib/Play');"),
                    ("lib/play.js", NODE),
                ],
            ),
            _ => &class,
        };
    }
    class.plays_but_for("", &[]);
}

#[test]
fn check_warns_of_what_linux_would_not_find() {
    let class = Class::new();
    let agent = format!("open('Data.txt')\nif not __name__:\n    import msvcrt\n{PYTHON}");
    class.team("a", &[("agent.py", &agent), ("data.txt", "")]);
    let said = class.0.ares("check class/a --worlds village --set game.rounds=2").stdout;
    assert_says(&said, "agent.py, line 1 names Data.txt");
    assert_says(&said, "agent.py, line 3 uses msvcrt");
}
