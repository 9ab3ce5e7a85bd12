//! Cures in the team's own language.

use ares_kernel::Team;

pub struct Language {
    /// Its programs, and the endings of its files.
    signs: &'static [&'static str],
    pub flush: &'static str,
    pub seed: &'static str,
}

const LANGUAGES: [Language; 7] = [
    Language {
        signs: &["python", "pypy", "py"],
        flush: "print(line, flush=True)",
        seed: "random.seed(int(os.environ[\"ARES_SEED\"]))",
    },
    Language {
        signs: &["java", "javac", "jar"],
        flush: "out.println(line); out.flush();",
        seed: "new Random(Long.parseLong(System.getenv(\"ARES_SEED\")))",
    },
    Language {
        signs: &["node", "js", "mjs"],
        flush: "fs.writeSync(1, line + \"\\n\")",
        seed: "Math.random() takes no seed, so start a generator from process.env.ARES_SEED",
    },
    Language {
        signs: &["c++", "g++", "clang++", "cpp"],
        flush: "std::cout << line << std::endl;",
        seed: "std::mt19937 random(std::stoull(std::getenv(\"ARES_SEED\")));",
    },
    Language {
        signs: &["cc", "gcc", "clang", "c"],
        flush: "puts(line); fflush(stdout);",
        seed: "srand(strtoull(getenv(\"ARES_SEED\"), NULL, 10));",
    },
    Language {
        signs: &["cargo", "rustc", "rs"],
        flush: "writeln!(out, \"{line}\")?; out.flush()?;",
        seed: "read std::env::var(\"ARES_SEED\"), and loop over a BTreeMap, not a HashMap",
    },
    Language {
        signs: &["go"],
        flush: "fmt.Fprintln(out, line); out.Flush()",
        seed: "read os.Getenv(\"ARES_SEED\"), and sort a map's keys before looping over them",
    },
];

const ANY: Language = Language {
    signs: &[],
    flush: "call flush on standard output, or turn its buffer off",
    seed: "read that environment variable",
};

impl Language {
    /// By its commands, or else by its files. Ask before it is built.
    pub fn of(team: &Team) -> &'static Self {
        let files = team.entries().into_iter().map(|file| file.to_string_lossy().into_owned());
        let named_by = |word: String| {
            let unnumbered = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let sign = unnumbered.rsplit(['/', '.']).next()?.to_lowercase();
            LANGUAGES.iter().find(|language| language.signs.contains(&sign.as_str()))
        };
        team.programs().chain(files).find_map(named_by).unwrap_or(&ANY)
    }
}
