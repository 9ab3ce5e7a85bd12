//! Finds the file that a path would name on Windows or macOS, where letter case does not count.

use std::collections::{BTreeMap, BTreeSet};

use crate::team::files::File;

/// Headers of the system, which a header of the team's in another case never replaces.
const STANDARD_HEADERS: &str = "assert.h ctype.h errno.h float.h limits.h locale.h math.h memory.h \
                                signal.h stdio.h stdlib.h string.h time.h";
/// Node's `require` tries these.
const OPTIONAL_ENDINGS: [&str; 3] = ["", ".js", ".json"];
const LONGEST_PATH: usize = 1000;
/// A path of more steps is mended only if it starts from the top of the team.
const MOST_STEPS: usize = 6;

pub struct Names<'a> {
    /// For each run of steps in a file's path, in lower case, all its true spellings.
    spellings: BTreeMap<String, BTreeSet<&'a str>>,
}

impl<'a> Names<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let mut spellings = BTreeMap::<_, BTreeSet<_>>::new();
        let folders = files
            .iter()
            .flat_map(|file| file.path.match_indices('/').map(|(slash, _)| &file.path[..slash]));
        for path in BTreeSet::from_iter(folders.chain(files.iter().map(|file| &*file.path))) {
            for start in
                path.rmatch_indices('/').take(MOST_STEPS).map(|(slash, _)| slash + 1).chain([0])
            {
                spellings.entry(path[start..].to_lowercase()).or_default().insert(&path[start..]);
            }
        }
        Self { spellings }
    }

    /// Whether some file or folder has this name, in any case.
    pub fn has(&self, name: &str) -> bool {
        self.spellings.contains_key(&name.to_lowercase())
    }

    /// The true spelling of `path`, if only one fits. It may start from any of the team's folders.
    pub fn spelling(&self, path: &str) -> Option<String> {
        let mut rest = path;
        while let Some(shorter) = rest.strip_prefix("./").or(rest.strip_prefix("../")) {
            rest = shorter;
        }
        let lead = &path[..path.len() - rest.len()];
        let endings = if lead.is_empty() { &OPTIONAL_ENDINGS[..1] } else { &OPTIONAL_ENDINGS };
        endings.iter().find_map(|ending| {
            let wanted = format!("{rest}{ending}");
            let spellings = self.spellings.get(&wanted.to_lowercase())?;
            let only = spellings.first().filter(|_| spellings.len() == 1);
            let found = spellings.get(&*wanted).or(only)?;
            Some(format!("{lead}{}", found.strip_suffix(ending)?))
        })
    }

    /// Respells each quoted path of a team's file, as in an `#include`, an `import` or an `open`.
    pub fn mend_quoted(&self, text: &str) -> String {
        let mut mended = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let is_include = line.trim_start().starts_with("#include");
            let is_quote =
                |c: char| c == '"' || c == '\'' || (is_include && (c == '<' || c == '>'));
            for (index, piece) in line.split_inclusive(is_quote).enumerate() {
                let inside = piece.strip_suffix(is_quote).filter(|_| index > 0);
                match inside.and_then(|inside| Some((inside, self.quoted_path(inside)?))) {
                    Some((inside, path)) => mended.extend([&path, &piece[inside.len()..]]),
                    None => mended += piece,
                }
            }
        }
        mended
    }

    pub fn quoted_path(&self, written: &str) -> Option<String> {
        // A plain word, such as "Agent", is seldom meant as a path.
        let is_path = written.len() <= LONGEST_PATH && written.contains(['.', '/']);
        if !is_path || STANDARD_HEADERS.split(' ').any(|name| name == written) {
            return None;
        }
        self.spelling(&written.replace("\\\\", "/").replace('\\', "/"))
    }
}
