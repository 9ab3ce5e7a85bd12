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

/// The first and last tick of the plots of gains, in steps of 25%. Every gain fits, and so does 0.
fn gain_axis(study: &Study) -> Vec<i32> {
    let placings = study.findings.iter().flat_map(|it| &it.rule_sets).flat_map(|it| &it.teams);
    quarters_around(placings.filter_map(|it| it.gain_over_greedy).map(|gain| gain.mean)).into()
}

fn quarters_around(gains: impl Iterator<Item = f64>) -> [i32; 2] {
    gains.fold([-1, 1], |[low, high], gain| {
        [low.min((4.0 * gain).floor() as i32), high.max((4.0 * gain).ceil() as i32)]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_ends_at_the_first_tick_past_each_gain() {
        assert_eq!(quarters_around([1.0].into_iter()), [-1, 4]);
        assert_eq!(quarters_around([-0.6, 0.3].into_iter()), [-3, 2]);
    }
}
