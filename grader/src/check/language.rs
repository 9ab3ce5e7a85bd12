//! Cures in the team's own language.

use ares_kernel::Team;

use crate::course::languages::Language as Name;

pub struct Language {
    pub name: Name,
    /// Its programs, and the endings of its files.
    signs: &'static [&'static str],
    is_compiled: bool,
    pub flush: &'static str,
    pub seed: &'static str,
}

const LANGUAGES: [Language; 7] = [
    Language {
        name: Name::Python,
        signs: &["python", "pypy", "py"],
        is_compiled: false,
        flush: "print(line, flush=True)",
        seed: "random.seed(int(os.environ[\"ARES_SEED\"]))",
    },
    Language {
        name: Name::Java,
        signs: &["java", "javac", "jar"],
        is_compiled: true,
        flush: "out.println(line); out.flush();",
        seed: "new Random(Long.parseLong(System.getenv(\"ARES_SEED\")))",
    },
    Language {
        name: Name::Js,
        signs: &["node", "js", "mjs"],
        is_compiled: false,
        flush: "fs.writeSync(1, line + \"\\n\")",
        seed: "Math.random() takes no seed, so start a generator from process.env.ARES_SEED",
    },
    Language {
        name: Name::Cpp,
        signs: &["c++", "g++", "clang++", "cpp"],
        is_compiled: true,
        flush: "std::cout << line << std::endl;",
        seed: "std::mt19937 random(std::stoull(std::getenv(\"ARES_SEED\")));",
    },
    Language {
        name: Name::C,
        signs: &["cc", "gcc", "clang", "c"],
        is_compiled: true,
        flush: "puts(line); fflush(stdout);",
        seed: "srand(strtoull(getenv(\"ARES_SEED\"), NULL, 10));",
    },
    Language {
        name: Name::Rust,
        signs: &["cargo", "rustc", "rs"],
        is_compiled: true,
        flush: "writeln!(out, \"{line}\")?; out.flush()?;",
        seed: "read std::env::var(\"ARES_SEED\"), and loop over a BTreeMap, not a HashMap",
    },
    Language {
        name: Name::Go,
        signs: &["go"],
        is_compiled: true,
        flush: "fmt.Fprintln(out, line); out.Flush()",
        seed: "read os.Getenv(\"ARES_SEED\"), and sort a map's keys before looping over them",
    },
];

const ANY: Language = Language {
    name: Name::Other,
    signs: &[],
    is_compiled: false,
    flush: "call flush on standard output, or turn its buffer off",
    seed: "read that environment variable",
};

impl Language {
    /// By what it starts, or else by what it builds. Ask before it is built.
    pub fn of(team: &Team) -> &'static Self {
        let files = team.entries().into_iter().map(|file| file.to_string_lossy().into_owned());
        let named_by = |word: String| {
            let unnumbered = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let sign = unnumbered.rsplit(['/', '.']).next()?.to_lowercase();
            LANGUAGES.iter().find(|language| language.signs.contains(&sign.as_str()))
        };
        // A script that merely lies beside the agent, or helps to build it, says nothing.
        let built = team
            .programs()
            .chain(files)
            .filter_map(named_by)
            .find(|language| language.is_compiled && team.needs_build());
        team.words_to_run().into_iter().find_map(named_by).or(built).unwrap_or(&ANY)
    }
}
