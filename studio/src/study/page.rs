//! A study as one page that works offline.

use anyhow::Result;

use super::Study;

pub fn html(study: &Study) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.add_filter("plain", |text: &str| ares_wid::plain::text(text));
    templates.add_filter("percent", |share: f64| format!("{:.1}", 100.0 * share));
    Ok(templates.render_named_str("page.html", include_str!("page.html"), study)?)
}
