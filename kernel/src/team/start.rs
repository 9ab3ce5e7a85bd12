//! From what `agent.toml` says, or leaves open, to the commands that start a team here.

use std::collections::BTreeSet;
use std::path::Path;

use ares_files::load;
use ares_wid::Problem;

use super::entry::{self, Commands, NoStart};
use super::files::{self, File};
use super::old_client::{self, OldClient};
use super::{Manifest, aegis, java, line, portable};
use crate::system::Conventions;

/// These fetch their own parts from the network, which a build cannot reach.
const JAVA_TOOLS: [&str; 4] = ["mvn", "mvnw", "gradle", "gradlew"];
const WINDOWS_SCRIPTS: [&str; 3] = ["bat", "cmd", "ps1"];

impl Manifest {
    /// [`Self::fitted_to`], for a team that the user named.
    pub fn completed(self, path: &Path) -> Result<Self, Problem> {
        self.fitted_to(path).map_err(|cause| Problem::new(path.display(), cause))
    }

    /// Fits the commands to the team at `path`. Without a `run` or any role, finds its entry point.
    pub fn fitted_to(mut self, path: &Path) -> Result<Self, NoStart> {
        let files = portable::list(path);
        if self.runs().next().is_none() {
            let Commands { run, build } = old_client::entry(&files, path)
                .filter(|_| path.is_dir())
                .or_else(|| aegis::entry(&files, path))
                .unwrap_or_else(|| entry::find(path, &files))?;
            self.build = self.build.filter(|own| !needs_java_tool(own));
            self = self.or(Self { run: Some(run), build, ..Self::default() });
        }
        let written_build = self.build.clone().unwrap_or_default();
        let mender = portable::Mender::new(path, &files, &written_build);
        for command in self.run.iter_mut().chain(&mut self.build).chain(self.roles.values_mut()) {
            *command = mender.command(command);
        }
        self.use_plain_javac(&files)?;
        self.refuse_foreign_commands(path)?;
        self.find_dialect(path, &files)?;
        if self.build.is_none() && mender.changes_files() {
            // Files are mended in the copy that is made for a build.
            self.build = Some("true".to_owned());
        }
        Ok(self)
    }

    /// Builds with `javac` a team that leaves its build to Maven, Gradle or an IDE, or whose
    /// commands are from before its sources moved into packages.
    fn use_plain_javac(&mut self, files: &[File]) -> Result<(), NoStart> {
        let Some(run) = self.run.clone().filter(|_| self.roles.is_empty()) else { return Ok(()) };
        let words = shlex::split(&run).unwrap_or_default();
        let launch = JavaLaunch::of(&words);
        let is_unbuilt = |launch: &JavaLaunch<'_>| self.build.is_none() && !launch.is_among(files);
        let uses_tool = needs_java_tool(&run) || self.build.as_deref().is_some_and(needs_java_tool);
        if !uses_tool && launch.is_none() {
            return Ok(());
        }
        let project = java::Project::of(files);
        let main = match launch.as_ref().and_then(|launch| launch.class) {
            Some(class) => project.source_of(class),
            None => Some(project.mains()).filter(|mains| mains.len() == 1).map(|mains| mains[0]),
        };
        let is_needed = |main: &&java::Unit<'_>| match &launch {
            Some(launch) => {
                uses_tool || is_unbuilt(launch) || self.has_stale_javac(launch, main, files)
            }
            None => needs_java_tool(&run),
        };
        match main.filter(is_needed) {
            Some(main) => {
                let (options, rest) = launch.map(|it| (it.options, it.rest)).unwrap_or_default();
                let words = |list: &[String]| -> String {
                    list.iter().map(|word| format!(" {}", files::quoted(word))).collect()
                };
                let arguments = project.arguments(main);
                self.run = Some(format!("exec java{} {arguments}{}", words(&options), words(rest)));
                self.build = Some(project.build(main));
                Ok(())
            }
            None if uses_tool => Err(NoStart::Unclear(
                "Maven and Gradle need the network, which a build cannot reach; in agent.toml, \
                 build with javac and run with java -cp FOLDER CLASS"
                    .to_owned(),
            )),
            None => Ok(()),
        }
    }

    /// Whether the build is one `javac`, and it or the `launch` names something that is not there.
    fn has_stale_javac(
        &self,
        launch: &JavaLaunch<'_>,
        main: &java::Unit<'_>,
        files: &[File],
    ) -> bool {
        let build = self.build.as_deref().unwrap_or_default();
        let is_plain = build.starts_with("javac ") && !build.contains(['&', ';', '$', '`', '\n']);
        let sources = files.iter().filter(|file| file.has_ending(&["java"]));
        let named: BTreeSet<_> =
            sources.flat_map(|file| [file.path.clone(), file.pattern()]).collect();
        let is_lost = |word: &String| {
            let word = word.trim_start_matches("./");
            let has_other_pattern = word.trim_end_matches("*.java").contains(['*', '?', '[']);
            word.ends_with(".java") && !has_other_pattern && !named.contains(word)
        };
        let is_misnamed = launch.class.is_some_and(|class| class.replace('/', ".") != main.class());
        is_plain && (is_misnamed || shlex::split(build).unwrap_or_default().iter().any(is_lost))
    }

    /// Under another old dialect than its own, an agent may misread its map and say nothing of it.
    fn find_dialect(&mut self, team: &Path, files: &[File]) -> Result<(), NoStart> {
        let folder = if team.is_dir() { team } else { team.parent().unwrap_or(team) };
        let commands = Vec::from_iter(self.all_commands().map(String::as_str)).join("\n");
        match (self.dialect, OldClient::among(files, folder, &commands)) {
            (None, found) => self.dialect = found.map(|client| client.dialect),
            (Some(named), Some(OldClient { dialect, file }))
                if named.is_framed() && named != dialect =>
            {
                return Err(NoStart::Unclear(format!(
                    "its dialect is given as {named}, but {file} speaks {dialect}; remove the line \
                     that names the dialect"
                )));
            }
            (Some(_), _) => {}
        }
        Ok(())
    }

    fn all_commands(&self) -> impl Iterator<Item = &String> {
        self.runs().map(|(_, run)| run).chain(&self.build)
    }

    /// Refuses what only another system can run.
    fn refuse_foreign_commands(&self, team: &Path) -> Result<(), NoStart> {
        let refusal = match Conventions::HERE.has_program_endings() {
            true => None,
            false => self.windows_program(team).map(|program| {
                format!(
                    "{program} runs only on Windows; in agent.toml, give the commands that build \
                     and start the sources, such as: run = \"python3 agent.py\""
                )
            }),
        };
        let unusual =
            || self.all_commands().find_map(|it| line::check(it, Conventions::HERE).err());
        let refusal = refusal.or_else(|| Some(unusual()?.to_string()));
        refusal.map_or(Ok(()), |cause| Err(NoStart::Unclear(cause)))
    }

    /// A program that its commands start, and that runs only on Windows.
    pub(super) fn windows_program(&self, team: &Path) -> Option<&str> {
        let is_windows_only = |program: &&str| match &*files::ending(program) {
            "exe" if self.build.is_none() => {
                load::text(&team.join(program)).is_ok_and(|it| it.text.starts_with("MZ"))
            }
            ending => WINDOWS_SCRIPTS.contains(&ending),
        };
        self.all_commands().filter_map(|it| it.split_whitespace().next()).find(is_windows_only)
    }
}

/// A course that provides Maven or Gradle with all they need has its teams say `--offline`.
fn needs_java_tool(command: &str) -> bool {
    let mut words = command.split_whitespace();
    let is_tool = |word| JAVA_TOOLS.contains(&files::name(word).split('.').next().unwrap_or(word));
    words.clone().take(2).any(is_tool) && !words.any(|word| word == "-o" || word == "--offline")
}

/// The parts of a `java` command.
#[derive(Default)]
struct JavaLaunch<'a> {
    /// Without the class path.
    options: Vec<String>,
    /// The class path or the jar.
    code: &'a str,
    class: Option<&'a str>,
    /// The agent's own arguments.
    rest: &'a [String],
}

impl<'a> JavaLaunch<'a> {
    fn of(words: &'a [String]) -> Option<Self> {
        let (_, mut words) = words.split_first().filter(|(program, _)| *program == "java")?;
        let mut launch = Self::default();
        loop {
            words = match words {
                [flag, jar, rest @ ..] if flag == "-jar" => {
                    return Some(Self { code: jar, rest, ..launch });
                }
                [flag, path, rest @ ..] if portable::CLASS_PATH_FLAGS.contains(&&**flag) => {
                    launch.code = path;
                    rest
                }
                [option, rest @ ..] if option.starts_with('-') => {
                    launch.options.push(option.clone());
                    rest
                }
                [class, rest @ ..] => return Some(Self { class: Some(class), rest, ..launch }),
                [] => return None,
            };
        }
    }

    /// Whether what it starts was handed in, already compiled.
    fn is_among(&self, files: &[File]) -> bool {
        let class = self.class.map(|class| format!("{}.class", class.replace('.', "/")));
        self.code.split(':').any(|place| {
            let place = place.trim_start_matches("./").trim_end_matches(['/', '.', '*']);
            files.iter().filter(|file| file.path.starts_with(place)).any(|file| {
                (file.has_ending(&["jar"]) && !place.is_empty())
                    || class.as_ref().is_some_and(|class| file.path.ends_with(class))
            })
        })
    }
}
