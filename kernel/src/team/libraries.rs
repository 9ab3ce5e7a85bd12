//! Outside libraries that a team's build is sure to need, and cannot download.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use super::files::File;
use super::{Surroundings, Team, cargo, find_program_in, java, portable};

/// The packages that come with Java, and the SDK's, whose absence has its own message.
const PROVIDED: [&str; 8] =
    ["java/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/", "org/ietf/", "ares/"];
/// The parts of `javax` that come with Java.
const PROVIDED_JAVAX: &str = "accessibility annotation crypto imageio lang management naming net \
                              print rmi script security smartcardio sound sql swing tools xml";

impl Team {
    /// The cause and the cure, if its build needs a library that is not here. Ask before it is built.
    pub fn missing_library(&self) -> Option<String> {
        let words = shlex::split(self.build.as_deref()?)?;
        let uses = |program: &str| words.iter().any(|word| word == program);
        let files =
            portable::list(self.places().next().filter(|_| uses("javac") || uses("cargo"))?);
        let has_own_cargo = self.folder()?.join(".cargo").exists()
            || self.environment.iter().any(|folder| find_program_in(folder, "cargo").is_some());
        if let Some(name) = cargo::outside_crate(&files).filter(|_| uses("cargo") && !has_own_cargo)
        {
            return Some(format!(
                "it needs the crate {name}, which a build cannot download; run `cargo vendor` in \
                 the team's folder, and save what it prints as .cargo/config.toml"
            ));
        }
        let package = self.missing_package(&words, &files)?;
        Some(format!(
            "it needs the Java library {package}, which is not here; put its jar in the team's \
             folder, or give it to all teams with {}",
            ares_wid::Setting::Environment
        ))
    }

    /// Looks only at the sources that the `build` names, since the others may never be compiled.
    fn missing_package(&self, build: &[String], files: &[File]) -> Option<String> {
        let named: BTreeSet<_> = build.iter().map(|word| word.trim_start_matches("./")).collect();
        let is_compiled =
            |file: &File| named.contains(&*file.path) || named.contains(&*file.pattern());
        let project = java::Project::of(files);
        let own = BTreeSet::from_iter(project.units.iter().map(|unit| &*unit.package));
        let is_own =
            |name: &&Vec<&str>| (1..name.len()).any(|end| own.contains(&*name[..end].join(".")));
        let compiled = project.units.iter().filter(|unit| is_compiled(unit.file));
        let imports = compiled.flat_map(|unit| &unit.imports).filter(|name| !is_own(name));
        let mut wanted: BTreeSet<_> = imports.map(|name| folder_of(name)).collect();
        wanted.retain(|folder| {
            let is_in_javax = |part| folder.starts_with(&format!("javax/{part}/"));
            !folder.is_empty()
                && !PROVIDED.iter().any(|provided| folder.starts_with(provided))
                && !PROVIDED_JAVAX.split(' ').any(is_in_javax)
                && !files
                    .iter()
                    .any(|file| file.has_ending(&["class"]) && file.path.contains(folder))
        });
        let own_jars = project.jars().filter_map(|jar| Some(self.folder()?.join(&jar.stored_path)));
        for place in own_jars.chain(self.shared_class_path(build)) {
            if wanted.is_empty() {
                break;
            }
            // A jar lists its files by name, uncompressed.
            let jar =
                if place.is_file() { fs::read(&place).unwrap_or_default() } else { Vec::new() };
            wanted.retain(|folder| {
                memchr::memmem::find(&jar, folder.as_bytes()).is_none()
                    && !place.join(folder).is_dir()
            });
        }
        Some(wanted.first()?.trim_end_matches('/').replace('/', "."))
    }

    /// The folders and jars that the course, the user and the `build` put on the class path.
    fn shared_class_path(&self, build: &[String]) -> Vec<PathBuf> {
        let inherited = env::var("CLASSPATH").unwrap_or_default();
        let here = Surroundings::here();
        let lists = Vec::from_iter(build.iter().chain([&inherited]).map(|it| here.list(it)));
        let listed = lists.iter().flat_map(|list| list.split(here.conventions.list_separator));
        let listed = listed.map(|path| PathBuf::from(path.trim_end_matches('*')));
        let listed = listed.filter(|path| path.is_absolute());
        let with_jars = |place: PathBuf| crate::disk::entries(&place).chain([place]);
        let places = self.environment.iter().cloned().chain(listed).flat_map(with_jars);
        places
            .filter(|path| path.is_dir() || path.extension().is_some_and(|it| it == "jar"))
            .collect()
    }
}

/// Where a jar keeps the package of an imported name, such as `com/google/gson/`.
fn folder_of(name: &[&str]) -> String {
    let package = name.split_last().map_or(&[][..], |(_, package)| package).iter().enumerate();
    let package =
        package.take_while(|(index, part)| *index == 0 || !part.starts_with(char::is_uppercase));
    package.map(|(_, part)| format!("{part}/")).collect()
}
