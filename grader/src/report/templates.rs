//! Fills the templates, and keeps whatever goes into them plain text.

use anyhow::{Context, Result};
use ares_viewer::page::fingerprint;
use ares_wid::escape;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, escape_formatter};

use crate::plan::Scoring;
use crate::text;

const STYLE: &str = include_str!("templates/style.css");
const SOURCES: [(&str, &str); 4] = [
    ("page.html", include_str!("templates/page.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("report.html", include_str!("templates/report.html")),
    ("feedback.html", include_str!("templates/feedback.html")),
];
/// The most that is shown of one log, reason or note.
const EXCERPT_BYTES: usize = 4000;

pub struct Templates(Environment<'static>);

/// Templates in which every value is plain text. They have the filters `counted` and `excerpt`.
pub fn escaping_environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    // Every value passes here, so that no template can forget.
    environment.set_formatter(|out, state, value| {
        match value.as_str().filter(|_| !value.is_safe()) {
            Some(text) => escape_formatter(out, state, &escape::text(text).into()),
            None => escape_formatter(out, state, value),
        }
    });
    environment.add_filter("counted", |count: u64, noun: &str| text::count(count, noun));
    environment.add_filter("excerpt", excerpt);
    environment
}

impl Templates {
    pub fn new(scoring: Scoring) -> Result<Self> {
        let mut environment = escaping_environment();
        let (factor, unit) = if scoring == Scoring::Raw { (1.0, "") } else { (100.0, "%") };
        environment.add_filter("score", move |score: Option<f64>| {
            score.map_or("–".to_owned(), |score| format!("{:.1}{unit}", score * factor))
        });
        environment.add_filter("tick", move |score: f64| {
            format!("{}{unit}", (score * factor * 1e6).round() / 1e6)
        });
        environment.add_filter("mark", |mark: f64| mark.to_string());
        environment.add_filter("percent", |share: f64| format!("{:.1}%", share * 100.0));
        environment.add_global("on_ladder", false);
        environment.add_global("style", Value::from_safe_string(STYLE.to_owned()));
        environment.add_global("style_hash", Value::from_safe_string(fingerprint(STYLE)));
        for (name, source) in SOURCES {
            environment.add_template(name, source)?;
        }
        Ok(Self(environment))
    }

    pub fn render(&self, name: &str, page: Value) -> Result<String> {
        let rendered = self.0.get_template(name).and_then(|template| template.render(page));
        rendered.with_context(|| format!("cannot make {name}"))
    }
}

/// The start and the end of a long text.
fn excerpt(text: &str) -> String {
    let text = text.trim_end().replace("\r\n", "\n");
    if text.len() <= EXCERPT_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(EXCERPT_BYTES / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - EXCERPT_BYTES / 2)..];
    let start = start.rsplit_once('\n').map_or(start, |(whole_lines, _)| whole_lines);
    let end = end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines);
    format!("{start}\n[…]\n{end}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_both_ends_and_splits_no_character() {
        assert_eq!(excerpt("one\r\ntwo\n"), "one\ntwo");
        let long = "€".repeat(EXCERPT_BYTES);
        assert_eq!(excerpt(&format!("first\n{long}\nlast\n")), "first\n[…]\nlast");
        assert!(excerpt(&long).len() < EXCERPT_BYTES + 10);
    }
}
