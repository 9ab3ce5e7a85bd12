//! Projects as build tools and IDEs lay them out.

use std::process::Command;

use super::class::{C_PLAY, Class, PYTHON, java};
use crate::common::needs::has_toolchain;
use crate::common::{Ran, assert_says};

const HELPER: &str = "package uni.util; public class Helper { public static void help() {} }";
const UNIT_TEST: &str = "package uni.rescue; import org.junit.Test; public class AgentTest {}";
const STARTERS_COMMANDS: &str = include_str!("../../student-template/java/agent.toml");
const HELLO: &str =
    "public class Main { public static void main(String[] a) { System.out.println(\"Hi\"); } }";

fn has_java() -> bool {
    has_toolchain("java", "javac -version && java -version")
}

#[test]
fn java_plays_in_each_tools_layout() {
    if !has_java() {
        return;
    }
    let head = "package uni.rescue; import uni.util.Helper;";
    let agent = &*java(head, "Agent", "Helper.help();");
    let reads = "Agent.class.getResourceAsStream(\"/weights.txt\").read();";
    let class = Class::new();
    class
        .team("flat", &[("Agent.java", agent), ("Helper.java", HELPER)])
        .team("packages", &[("uni/rescue/Agent.java", agent), ("uni/util/Helper.java", HELPER)])
        .team(
            "two-roots",
            &[
                ("rescue/Bot.java", &java("package rescue;", "Bot", "uni.util.Helper.help();")),
                ("uni/util/Helper.java", HELPER),
            ],
        )
        .team(
            "maven",
            &[
                ("pom.xml", "<project/>"),
                ("plot.py", "import matplotlib"),
                ("src/main/java/module-info.java", "module rescue { requires org.junit; }"),
                (
                    "src/main/java/uni/rescue/Agent.java",
                    &java("package uni.rescue;", "Agent", reads),
                ),
                ("src/main/resources/weights.txt", "1"),
                ("src/test/java/uni/rescue/AgentTest.java", UNIT_TEST),
            ],
        )
        .team(
            "gradle",
            &[
                ("settings.gradle", "include 'app'"),
                ("gradlew", "#!/bin/sh\nexit 1"),
                ("gradle/wrapper/gradle-wrapper.jar", "PK"),
                ("app/build.gradle", "application {\n  mainClass = 'uni.Digger'\n}"),
                ("app/src/main/java/uni/Digger.java", &java("package uni;", "Digger", "")),
                (
                    "app/src/main/java/uni/Main.java",
                    &java("package uni;", "Main", "System.exit(1);"),
                ),
            ],
        )
        .team(
            "eclipse",
            &[
                ("bin/uni/rescue/Agent.class", "stale"),
                ("src/uni/rescue/Agent.java", agent),
                ("src/uni/rescue/Draft.java", "package uni.rescue; class Draft { not java"),
                ("src/uni/util/Helper.java", HELPER),
            ],
        )
        .team(
            "intellij",
            &[
                ("team.iml", "<module/>"),
                ("out/production/team/Digger.class", "stale"),
                ("src/Main.java", HELLO),
                ("src/Digger.java", &java("", "Digger", "")),
                ("test/AgentTest.java", UNIT_TEST),
            ],
        )
        .team(
            "says-maven",
            &[
                (
                    "agent.toml",
                    "build = 'mvn -q package'\nrun = 'java -Dx=1 -jar target/a-1.0.jar fast'",
                ),
                (
                    "src/main/java/Agent.java",
                    &java("", "Agent", "System.getProperty(\"x\").concat(a[0]);"),
                ),
            ],
        )
        .team(
            "built-by-ide",
            &[
                ("agent.toml", "run = 'java -cp bin uni.Agent'"),
                ("src/uni/Agent.java", &java("package uni;", "Agent", "")),
            ],
        )
        .team(
            "two-mains",
            &[("Red.java", &java("", "Red", "")), ("Blue.java", &java("", "Blue", ""))],
        )
        .team(
            "moved",
            &[("agent.toml", STARTERS_COMMANDS), ("src/Agent.java", &java("", "Agent", ""))],
        )
        .team(
            "packaged",
            &[
                ("agent.toml", "build = 'javac -d classes *.java'\nrun = 'java -cp classes Agent'"),
                ("Agent.java", &java("package uni;", "Agent", "")),
            ],
        )
        .team("only-classes", &[("Agent.class", "compiled")]);
    class.plays_but_for(
        "",
        &[
            ("two-mains", "which of Blue.java, Red.java starts the agent; add an agent.toml"),
            ("only-classes", "how to start Agent.class; add an agent.toml"),
        ],
    );
    for team in ["flat", "maven", "flat/Agent.java"] {
        let game = class.0.json(&format!("run --team class/{team} --agents 1 --rounds 1"));
        assert_eq!(game["teams"][0]["agents"][0]["status"], "alive", "{game}");
    }
}

#[test]
fn a_java_team_is_held_until_its_library_is_there() {
    if !has_java() {
        return;
    }
    let agent = &*java("import uni.util.*;", "Agent", "Helper.help();");
    let class = Class::new();
    class
        .team("lacks", &[("Agent.java", agent)])
        .team(
            "says",
            &[("Agent.java", agent), ("agent.toml", "build = 'javac *.java'\nrun = 'java Agent'")],
        )
        .team("brings", &[("src/Agent.java", agent), ("lib/notes.txt", "")]);
    class.0.write("library/Helper.java", HELPER);
    let pack = "javac -d . Helper.java; python3 -m zipfile -c util.jar uni; rm -r uni Helper.java
                cp util.jar ../class/brings/lib";
    let mut shell = Command::new("sh");
    Ran::from(shell.args(["-ec", pack]).current_dir(class.0.path("library")).output().unwrap())
        .succeeded();
    let cure = "the Java library uni.util, which is not here; put its jar";
    class.plays_but_for("", &[("lacks", cure), ("says", cure)]);
    class.plays_but_for("--environment library", &[]);
}

#[test]
fn c_and_cpp_play_under_each_ending_and_layout() {
    if !has_toolchain("c++", "c++ --version") {
        return;
    }
    let (class, main) = (Class::new(), "#include \"play.h\"\nint main() { play(); }");
    for ending in ["cc", "cxx", "c++", "cp", "C", "CPP"] {
        let source = format!("{C_PLAY}namespace team {{}}\nint main() {{ play(); }}");
        class.team(&format!("ending-{ending}"), &[(&format!("agent.{ending}"), &source)]);
    }
    let only_c = format!("{C_PLAY}int class;");
    class
        .team("mixed", &[("main.cc", main), ("play.h", "void play();"), ("agent.c", C_PLAY)])
        .team(
            "linked",
            &[("main.cpp", main), ("play.h", "extern \"C\" void play();"), ("play.c", &only_c)],
        )
        .team(
            "folders",
            &[
                ("src/main.c", main),
                ("src/logic/play.c", C_PLAY),
                ("include/play.h", "void play(void);"),
                ("tests/check.c", "int main() { return 1; }"),
            ],
        )
        .team(
            "twenty",
            &[
                (
                    "agent.cpp",
                    &format!("{C_PLAY}consteval int f() {{ return 0; }} int main() {{ play(); }}"),
                ),
                ("experiment.cpp", "int main() { return 1; }"),
            ],
        );
    class.plays_but_for("", &[]);
}

#[test]
fn a_team_is_held_where_only_a_person_can_say_how_it_starts() {
    let class = Class::new();
    let crate_user = "[package]\nname = 'a'\nversion = '0.1.0'\n[dependencies]\nrand = '0.8'";
    class
        .team("tested", &[("src/agent.py", PYTHON), ("tests/test_agent.py", "import pytest")])
        .team("with-sdk", &[("digger.py", PYTHON), ("ares.py", "")])
        .team("unknown", &[("agent.go", "package main")])
        .team("batch", &[("agent.toml", "run = 'run.bat'"), ("run.bat", "python agent.py")])
        .team("binary", &[("agent.toml", "run = 'agent.exe'"), ("agent.exe", "MZ\0")])
        .team("crate", &[("Cargo.toml", crate_user), ("src/main.rs", "fn main() {}")]);
    class.plays_but_for(
        "",
        &[
            ("unknown", "how to start agent.go; add an agent.toml"),
            ("batch", "run.bat runs only on Windows"),
            ("binary", "agent.exe runs only on Windows"),
            ("crate", "the crate rand, which a build cannot download; run `cargo vendor`"),
        ],
    );
}

#[test]
fn the_offered_roots_line_is_toml_in_any_script() {
    for name in ["Jose\u{301}", "टीम हिन्दी", "a \"b\" c"] {
        let class = Class::new();
        let second = format!("z{name}/agent.py");
        class.team(name, &[("first/agent.py", "raise SystemExit"), (&second, PYTHON)]);
        class.team("other", &[("agent.py", PYTHON)]);
        let said = class.0.ares("tournament class --worlds village --dry-run").succeeded().stdout;
        assert_says(&said, "such as: ");
        let line = said.split("such as: ").nth(1).unwrap().lines().next().unwrap();
        class.0.write("course.toml", format!("version = 1\n[roots]\n{line}\n"));
        class.plays_but_for("--config course.toml", &[]);
    }
}
