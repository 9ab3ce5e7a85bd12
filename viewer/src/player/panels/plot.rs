//! Each team's points over time.

use ares_protocol::TeamId;
use ares_wid::film::{self, Film};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType};

use crate::theme;

pub fn draw(frame: &mut Frame<'_>, area: Rect, film: &Film, now: &film::Frame, last_round: u32) {
    let mut curves = vec![vec![(0.0, 0.0)]; now.teams.len()];
    for (round, scores) in (0..=now.round).zip(film.scores()) {
        for (curve, &score) in curves.iter_mut().zip(scores) {
            let (_, before) = curve[curve.len() - 1];
            if score as f64 != before || round == now.round {
                curve.extend([(round.into(), before), (round.into(), score as f64)]);
            }
        }
    }
    let datasets = curves.iter().enumerate().map(|(team, points)| {
        let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line);
        line.style(theme::team(TeamId::from_index(team))).data(points)
    });
    let axis = |most: u64| {
        let axis = Axis::default().bounds([0.0, most.max(1) as f64]).style(theme::FAINT);
        axis.labels(["0".to_owned(), most.to_string()])
    };
    let score = &film.header().rules.score;
    let rescues =
        film.people().saturating_mul(score.per_person(true).max(score.per_person(false)).into());
    let chart = Chart::new(datasets.collect()).style(theme::BASE).x_axis(axis(last_round.into()));
    frame.render_widget(chart.y_axis(axis(rescues.saturating_add(film.bonus()))), area);
}
