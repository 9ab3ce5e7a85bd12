//! A study as one page that works offline.

use anyhow::Result;

use super::Study;

const STYLE: &str = include_str!("page.css");

pub fn html(study: &Study) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.add_filter("plain", |text: &str| ares_wid::escape::text(text));
    templates.add_filter("percent", |share: f64| format!("{:.1}", 100.0 * share));
    templates.add_global("style", STYLE);
    templates.add_global("style_hash", ares_viewer::page::fingerprint(STYLE));
    Ok(templates.render_named_str("page.html", include_str!("page.html"), study)?)
}
