//! A study as one page that works offline.

use anyhow::Result;

use super::Study;

const STYLE: &str = include_str!("page.css");

pub fn html(study: &Study) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.add_filter("plain", |text: &str| ares_wid::escape::text(text));
    templates.add_filter("percent", |share: f64| format!("{:.1}", 100.0 * share));
    templates.add_global("gain_axis", gain_axis(study));
    templates.add_global("style", STYLE);
    templates.add_global("style_hash", ares_viewer::page::fingerprint(STYLE));
    Ok(templates.render_named_str("page.html", include_str!("page.html"), study)?)
}

/// The lowest gain that a plot shows and its range, in whole quarters, so that every gain fits.
fn gain_axis(study: &Study) -> Vec<f64> {
    let placings = study.findings.iter().flat_map(|it| &it.rule_sets).flat_map(|it| &it.teams);
    let quarters = placings.filter_map(|it| it.gain_over_greedy).map(|gain| 4.0 * gain.mean);
    let (low, high) =
        quarters.fold((-1.0_f64, 0.0_f64), |(low, high), it| (low.min(it), high.max(it)));
    let least = low.floor() / 4.0;
    vec![least, (high / 4.0 - least).ceil().max(1.0)]
}
