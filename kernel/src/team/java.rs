//! Java sources in any layout: their main classes, and the `javac` command that builds one.

use std::collections::{BTreeMap, BTreeSet};

use super::files::{File, quoted};
use super::tokens::tokens;

/// A folder of its own, so that no class that was handed in is used in place of its source.
const CLASSES: &str = "agent.classes";
/// A class that uses none of these, and no other class of the team, cannot be an agent.
const INPUTS: [&str; 6] = ["in", "Socket", "SocketChannel", "console", "IO", "FileInputStream"];
/// Of a dotted name. It keeps the time for a very long one short.
const MOST_PARTS: usize = 32;
const LOADS_BY_NAME: [&str; 3] = ["forName", "loadClass", "ServiceLoader"];

/// One source file.
pub struct Unit<'a> {
    pub file: &'a File,
    pub package: String,
    /// The parts of each name that it imports or spells out in full.
    pub imports: Vec<Vec<&'a str>>,
    pub public_type: Option<&'a str>,
    types: Vec<&'a str>,
    main_class: Option<&'a str>,
    words: BTreeSet<&'a str>,
}

impl<'a> Unit<'a> {
    pub fn of(file: &'a File) -> Self {
        let tokens = tokens(&file.text);
        let mut unit = Self {
            file,
            package: String::new(),
            imports: Vec::new(),
            public_type: None,
            types: Vec::new(),
            main_class: None,
            words: tokens.iter().copied().collect(),
        };
        let is_variable = |word| tokens.windows(2).any(|pair| pair[0] == word && pair[1] != ".");
        let domains = Vec::from_iter(["com", "org"].into_iter().filter(|word| !is_variable(*word)));
        let (mut depth, mut is_public, mut is_static) = (0_usize, false, false);
        for index in 0..tokens.len() {
            let follows_dot = index > 0 && tokens[index - 1] == ".";
            match &tokens[index..] {
                ["{", ..] => (depth, is_public, is_static) = (depth + 1, false, false),
                ["}", ..] => depth = depth.saturating_sub(1),
                [";", ..] => (is_public, is_static) = (false, false),
                ["public", ..] => is_public = true,
                ["static", ..] => is_static = true,
                _ if follows_dot => {}
                ["package", name @ ..] => unit.package = dotted(name).join("."),
                ["import", "module", ..] => {}
                ["import", "static", name @ ..] | ["import", name @ ..] => {
                    unit.imports.push(dotted(name));
                }
                ["class" | "interface" | "enum" | "record", name, ..] if depth == 0 => {
                    unit.types.push(name);
                    unit.public_type = unit.public_type.or(is_public.then_some(*name));
                }
                ["void", "main", "(", ..] if is_static && depth == 1 => {
                    unit.main_class = unit.main_class.or(unit.types.last().copied());
                }
                name @ [first, ".", ..] if depth > 0 && domains.contains(first) => {
                    unit.imports.extend(Some(dotted(name)).filter(|name| name.len() > 2));
                }
                _ => {}
            }
        }
        unit
    }

    /// The full name of the class that `java` starts.
    pub fn class(&self) -> String {
        let class = self.main_class.unwrap_or(self.file.stem());
        format!("{}.{class}", self.package).trim_start_matches('.').to_owned()
    }

    /// The folder in which its package starts.
    pub fn source_root(&self) -> &'a str {
        let folder = self.file.folder();
        folder.strip_suffix(&self.package.replace('.', "/")).unwrap_or(folder).trim_end_matches('/')
    }

    pub fn is_main(&self) -> bool {
        self.main_class.is_some()
    }

    fn is_aside(&self) -> bool {
        let is_test = |name: &Vec<&str>| name.contains(&"junit") || name.contains(&"testng");
        self.file.is_aside() || self.imports.iter().any(is_test)
    }

    fn may_see(&self, other: &Self) -> bool {
        let last = other.package.rsplit('.').next().unwrap_or_default();
        self.package == other.package || self.words.contains(last)
    }
}

/// The parts of the name such as `a.b.*` with which `tokens` start.
fn dotted<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let rest = tokens.get(1..).unwrap_or_default().chunks_exact(2);
    let rest = rest.take_while(|pair| pair[0] == ".").map(|pair| pair[1]);
    tokens.first().copied().into_iter().chain(rest).take(MOST_PARTS).collect()
}

pub struct Project<'a> {
    files: &'a [File],
    pub units: Vec<Unit<'a>>,
}

impl<'a> Project<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let is_class = |file: &&File| file.has_ending(&["java"]) && !file.stem().ends_with("-info");
        Self { files, units: files.iter().filter(is_class).map(Unit::of).collect() }
    }

    /// The files that may start the agent. Where none has a `main`, the compiler will say why.
    pub fn mains(&self) -> Vec<&Unit<'a>> {
        let types: BTreeSet<_> = self.units.iter().flat_map(|unit| &unit.types).collect();
        let could_play = |unit: &Unit<'_>| {
            let is_a_way_in = |word: &&str| INPUTS.contains(word) || types.contains(word);
            !unit.imports.iter().all(|name| name.first() == Some(&"java"))
                || unit.words.iter().filter(|word| !unit.types.contains(word)).any(is_a_way_in)
        };
        let mut mains = Vec::from_iter(&self.units);
        narrow(&mut mains, Unit::is_main);
        narrow(&mut mains, |unit| !unit.is_aside());
        narrow(&mut mains, could_play);
        let settings = self.main_class_settings();
        narrow(&mut mains, |unit| settings.contains(&*unit.class()));
        mains
    }

    /// The source of `class`, or else of the only main class of that name in any package or case.
    pub fn source_of(&self, class: &str) -> Option<&Unit<'a>> {
        let mut units = Vec::from_iter(&self.units);
        let name = class.rsplit(['.', '/']).next().unwrap_or(class);
        units.retain(|unit| unit.main_class.is_some_and(|main| main.eq_ignore_ascii_case(name)));
        narrow(&mut units, |unit| unit.class() == class);
        narrow(&mut units, |unit| !unit.is_aside());
        Some(*units.first()?).filter(|_| units.len() == 1)
    }

    /// The words of each line in which Maven, Gradle, NetBeans or a jar's manifest names a main class.
    fn main_class_settings(&self) -> BTreeSet<&'a str> {
        let files = self.files.iter().filter(|file| file.is_project_file());
        let names_one =
            |line: &&str| line.to_ascii_lowercase().replace(['-', '.'], "").contains("mainclass");
        let lines = files.flat_map(|file| file.text.lines()).filter(names_one);
        lines
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)))
            .collect()
    }

    /// The files that `main` leads to. Tests and abandoned drafts may not even compile.
    fn needed_by<'b>(&'b self, main: &'b Unit<'a>) -> Vec<&'b Unit<'a>> {
        // Of several copies of a class, the nearest counts.
        let mut ranked = Vec::from_iter(&self.units);
        ranked.sort_by_key(|unit| {
            let is_main = unit.file.path == main.file.path;
            let is_named = unit.types.contains(&unit.file.stem());
            (is_main, !unit.is_aside(), unit.file.nearness(main.file), is_named)
        });
        let mut unused = BTreeMap::<&str, BTreeMap<&str, &Unit<'a>>>::new();
        for unit in ranked {
            for name in &unit.types {
                unused.entry(name).or_default().insert(&unit.package, unit);
            }
        }
        let (mut needed, mut waiting) = (BTreeMap::new(), vec![main]);
        while let Some(unit) = waiting.pop() {
            if needed.insert(&unit.file.path, unit).is_some() {
                continue;
            }
            for word in &unit.words {
                if let Some(namesakes) = unused.get_mut(word) {
                    let seen = namesakes.extract_if(.., |_, other| unit.may_see(other));
                    waiting.extend(seen.map(|(_, other)| other));
                }
            }
            if LOADS_BY_NAME.iter().any(|word| unit.words.contains(word)) {
                let rest =
                    std::mem::take(&mut unused).into_values().flat_map(BTreeMap::into_values);
                waiting.extend(rest.filter(|other| !other.is_aside()));
            }
        }
        needed.into_values().collect()
    }

    /// The libraries that were handed in.
    pub fn jars(&self) -> impl Iterator<Item = &'a File> {
        self.files.iter().filter(|file| {
            file.has_ending(&["jar"]) && !file.is_aside() && file.name() != "gradle-wrapper.jar"
        })
    }

    /// The option that finds `first`, the team's libraries, and then the course's.
    fn class_path(&self, first: &[&str]) -> String {
        let own = first.iter().copied().chain(self.jars().map(|jar| &*jar.path));
        format!("-cp {}:\"$CLASSPATH\"", quoted(&Vec::from_iter(own).join(":")))
    }

    pub fn build(&self, main: &Unit<'a>) -> String {
        let sources = self.needed_by(main).into_iter().map(|unit| unit.file.argument());
        // Without stringConcat=inline, Java links each + of strings on the CPU time of a turn.
        format!(
            "mkdir -p {CLASSES} && javac -encoding UTF-8 -XDstringConcat=inline -sourcepath {CLASSES} \
             -d {CLASSES} {} {}",
            self.class_path(&[CLASSES]),
            Vec::from_iter(sources).join(" ")
        )
    }

    /// What follows `java` and its options in the command that starts `main`.
    pub fn arguments(&self, main: &Unit<'a>) -> String {
        // Build tools copy `resources` to the classes, and IDEs what lies among the sources.
        let root = main.source_root();
        let resources = root.strip_suffix("java").map(|parent| format!("{parent}resources"));
        let first = [CLASSES, resources.as_deref().unwrap_or(root)];
        let first = Vec::from_iter(first.into_iter().filter(|folder| !folder.is_empty()));
        format!("{} {}", self.class_path(&first), quoted(&main.class()))
    }
}

/// Keeps the units that pass `test`, if any does.
fn narrow<'a>(units: &mut Vec<&Unit<'a>>, test: impl Fn(&Unit<'a>) -> bool) {
    if units.iter().any(|unit| test(unit)) {
        units.retain(|unit| test(unit));
    }
}
