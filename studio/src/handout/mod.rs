//! The semester's rules in plain prose, for students.

mod own_text;

use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_files::{disk, load};
use ares_grader::course::languages::{Language, Languages};
use ares_grader::course::{Course, PRACTICE, RulesInForce, Search, shown};
use ares_grader::plan::Curve;
use ares_wid::Problem;
use ares_wid::generator::{DISTRICT, WORLD_KINDS};
use ares_wid::rules::Rules;
use minijinja::{Value, context};

pub use own_text::{Found, OwnText};

/// These lie beside the rules that are handed out.
pub const FILE: &str = "HANDOUT.md";
pub const TUTORIAL: &str = "TUTORIAL.md";

/// What a handout tells of.
pub struct Handout<'a> {
    pub rules: &'a Rules,
    pub curve: Option<Curve>,
    pub languages: Option<Languages>,
    /// The file names of the practice worlds.
    pub worlds: Vec<String>,
    pub has_tutorial: bool,
}

impl<'a> Handout<'a> {
    pub fn of(found: &'a RulesInForce) -> Result<Self, Problem> {
        let (file, course) = (found.file.as_deref(), found.course.as_ref());
        let worlds = course.map(Course::practice_worlds).unwrap_or_default();
        let name = |world: &PathBuf| Some(world.file_name()?.to_str()?.to_owned());
        Ok(Self {
            rules: &found.rules,
            curve: found.curve()?,
            languages: file.map(Languages::beside).transpose()?.flatten(),
            worlds: worlds.iter().filter_map(name).collect(),
            has_tutorial: file.is_some_and(|file| file.with_file_name(TUTORIAL).is_file()),
        })
    }

    /// Markdown, with the instructor's text around ARES's.
    pub fn with(&self, own: &OwnText) -> Result<String> {
        Ok(own.around(&self.text()?))
    }

    /// Keeps the instructor's text in `file`. Gives a warning if that took some judgement.
    pub fn write(&self, file: &Path) -> Result<Option<String>> {
        let own = own_text(file)?;
        let text = self.with(&own)?;
        let warning = match own.found {
            Found::Apart => None,
            Found::Moved => Some(format!(
                "paragraphs that you wrote or changed within ARES's part of {} now follow that \
                 part; see that they are still true",
                file.display()
            )),
            Found::ByHeadings => {
                let copy = file.with_extension("old.md");
                disk::write_new(&copy, std::fs::read(file)?)?;
                Some(format!(
                    "the old handout did not mark ARES's part, so only sections under headings of \
                     your own were kept; take what else you need from {}, and remove that file",
                    copy.display()
                ))
            }
        };
        disk::write(file, text)?;
        Ok(warning)
    }

    fn text(&self) -> Result<String> {
        let mut templates = minijinja::Environment::new();
        templates.set_trim_blocks(true);
        templates.set_keep_trailing_newline(true);
        templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
        templates.add_filter("of", |count: u64, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        });
        let families = self.rules.families().map(|family| format!("{}\n", family.handout));
        templates.add_template_owned("families", String::from_iter(families))?;
        templates.add_template("path", include_str!("path.md"))?;
        let stated = self.languages.as_ref();
        let allowed = stated.map_or(&Language::WITH_STARTER[..], |it| &it.languages);
        // A town shows the game better than a puzzle does.
        let first_world =
            self.worlds.iter().min_by_key(|&name| (!name.starts_with(WORLD_KINDS[0]), name));
        let facts = context! {
            marks => self.curve.as_ref().map(Curve::in_words),
            languages => stated.map(Languages::in_words),
            packages => stated.map(|it| &it.python_packages),
            starters => Vec::from_iter(allowed.iter().filter_map(|it| it.starter())),
            first_world => first_world.map(|name| format!("{PRACTICE}/{name}")),
            has_districts => self.worlds.iter().any(|name| Course::is_of_kind(name.as_ref(), DISTRICT)),
            is_path => self.rules.is_path(),
            has_tutorial => self.has_tutorial,
            ..Value::from_serialize(self.rules)
        };
        Ok(templates.render_str(include_str!("handout.md"), facts)?)
    }
}

/// None, if there is no such file yet.
pub fn own_text(file: &Path) -> Result<OwnText, Problem> {
    if !file.is_file() {
        return Ok(OwnText::default());
    }
    let source = load::text(file)?;
    if let Some(at) = source.text.find(char::REPLACEMENT_CHARACTER) {
        return Err(source.problem_at(at, "this line is not UTF-8; save the file again as UTF-8"));
    }
    Ok(OwnText::of(&source.text))
}

/// The handout of an instructor's course that has changed since the handout was written.
pub struct Stale {
    pub file: PathBuf,
    rules: RulesInForce,
}

impl Stale {
    pub fn of(course: &Course) -> Option<Self> {
        course.settings.file.as_ref()?;
        let file = shown(&course.settings.rules.first()?.with_file_name(FILE));
        let written = load::text(&file).ok()?.text;
        let rules = RulesInForce::find(&Search::default().new_file(Some(&file)), None, &[]).ok()?;
        let current = Handout::of(&rules).ok()?.text().ok()?;
        own_text::is_stale(&written, &current).then_some(Self { file, rules })
    }

    /// Returns what the instructor should be told.
    pub fn write_again(&self) -> Vec<String> {
        let (file, write) = (self.file.display(), || Handout::of(&self.rules)?.write(&self.file));
        match write() {
            Ok(warning) => {
                let news = format!(
                    "{file} was out of date, and is written again; if the class has the old one, \
                     hand out its folder again"
                );
                [news].into_iter().chain(warning).collect()
            }
            Err(error) => vec![format!("{file} is out of date: {error:#}")],
        }
    }
}

/// The manual's tutorial. Its links to other pages become words, as those are not handed out.
pub(crate) fn tutorial() -> String {
    let mut pieces = include_str!("../../../docs/tutorial.md").split("](");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match (text.rfind('['), piece.split_once(')')) {
            (Some(open), Some((page, rest))) if page.contains(".md") => {
                text.remove(open);
                text += &format!(" (`docs/{page}` in ARES's manual){rest}");
            }
            _ => text += &format!("]({piece}"),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use ares_protocol::RuleValue;
    use ares_wid::rules::{FAMILIES, KEYS, RuleKey};

    use super::*;

    fn handout(rules: &Rules) -> Result<String> {
        Handout { rules, curve: None, languages: None, worlds: Vec::new(), has_tutorial: false }
            .text()
    }

    /// The values of `key` to try in place of the one in `rules`.
    fn others(key: &RuleKey, rules: &Rules) -> Vec<Rules> {
        let values = match (key.get)(rules) {
            RuleValue::Switch(on) => vec![RuleValue::Switch(!on)],
            RuleValue::Number(number) => vec![RuleValue::Number(number + 7)],
            _ => serde_json::from_value((key.schema)()["enum"].take()).unwrap_or_default(),
        };
        let changed = |value| {
            let mut rules = rules.clone();
            rules.set(key.name, &value).unwrap();
            rules
        };
        values.into_iter().map(changed).collect()
    }

    /// So that a new rule cannot be left out. A family's may show under just one of its modes.
    #[test]
    fn every_rule_shows_in_the_prose() {
        for key in KEYS.iter().filter(|key| key.name != "protocol.framed") {
            let section = key.parts().0;
            let bases = match FAMILIES.iter().find(|it| [it.name, "observe"].contains(&section)) {
                Some(family) => {
                    let preset = Rules::preset(family.preset).unwrap();
                    let switch = KEYS.iter().find(|key| key.parts().0 == family.name).unwrap();
                    [others(switch, &preset), vec![preset]].concat()
                }
                None => vec![Rules::default()],
            };
            let shows = |base: &Rules| {
                let usual = handout(base).unwrap();
                others(key, base).iter().any(|rules| handout(rules).unwrap() != usual)
            };
            assert!(bases.iter().any(shows), "{}", key.name);
        }
    }
}
