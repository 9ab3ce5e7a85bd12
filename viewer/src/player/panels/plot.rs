//! Each team's rescues, or points, over time.

use ares_protocol::TeamId;
use ares_wid::film::{self, Film};
use ares_wid::game::Event;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType};

use crate::theme;

pub fn draw(frame: &mut Frame<'_>, area: Rect, film: &Film, now: &film::Frame, last_round: u32) {
    // Rescues are counted in people, unless there are other points to add them to.
    let score = &film.header().rules.score;
    let worth = |alive: bool| if film.bonus() > 0 { score.per_person(alive) } else { alive.into() };
    let mut curves = vec![vec![(0.0, 0.0)]; now.teams.len()];
    let mut extend = |team: usize, round: u32, gain: u32| {
        let (_, total) = curves[team][curves[team].len() - 1];
        curves[team].extend([(round.into(), total), (round.into(), total + f64::from(gain))]);
    };
    for (round, event) in film.events().iter().take_while(|(round, _)| *round <= now.round) {
        if let Event::Saved { people, alive, teams, .. } = event {
            for team in teams {
                extend(team.index(), *round, people.saturating_mul(worth(*alive)));
            }
        } else if let Event::Scored { agent, points } = event {
            extend(now.agents[agent.index()].team.index(), *round, *points);
        }
    }
    (0..now.teams.len()).for_each(|team| extend(team, now.round, 0));
    let datasets = curves.iter().enumerate().map(|(team, points)| {
        let line = Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line);
        line.style(theme::team(TeamId::from_index(team))).data(points)
    });
    let axis = |most: u64| {
        let axis = Axis::default().bounds([0.0, most.max(1) as f64]).style(theme::FAINT);
        axis.labels(["0".to_owned(), most.to_string()])
    };
    let rescues = film.people().saturating_mul(worth(true).max(worth(false)).into());
    let chart = Chart::new(datasets.collect()).style(theme::BASE).x_axis(axis(last_round.into()));
    frame.render_widget(chart.y_axis(axis(rescues.saturating_add(film.bonus()))), area);
}
