//! Each team's rescues, or points, over time.

use ares_protocol::TeamId;
use ares_wid::game::Event;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::widgets::{Axis, Chart, Dataset, GraphType};

use crate::player::Player;
use crate::theme;

impl Player {
    pub(super) fn draw_plot(&self, frame: &mut Frame<'_>, area: Rect) {
        // Rescues are counted in people, unless there are other points to add them to.
        let score = &self.film.header().rules.score;
        let worth = |alive: bool| {
            if self.film.bonus() > 0 { score.per_person(alive) } else { alive.into() }
        };
        let mut curves = vec![vec![(0.0, 0.0)]; self.frame.teams.len()];
        let mut extend = |team: usize, round: u32, people: u32| {
            let (_, saved) = curves[team][curves[team].len() - 1];
            curves[team].extend([(round.into(), saved), (round.into(), saved + f64::from(people))]);
        };
        for (round, event) in
            self.film.events().iter().take_while(|(round, _)| *round <= self.frame.round)
        {
            match event {
                Event::Saved { people, alive, teams, .. } => {
                    let gain = people.saturating_mul(worth(*alive));
                    teams.iter().for_each(|team| extend(team.index(), *round, gain));
                }
                Event::Scored { agent, points } => {
                    extend(self.frame.agents[agent.index()].team.index(), *round, *points)
                }
                _ => {}
            }
        }
        (0..self.frame.teams.len()).for_each(|team| extend(team, self.frame.round, 0));
        let datasets = curves.iter().enumerate().map(|(team, points)| {
            Dataset::default()
                .marker(Marker::Braille)
                .graph_type(GraphType::Line)
                .style(theme::team(TeamId::from_index(team)))
                .data(points)
        });
        let axis = |most: u64| {
            Axis::default()
                .bounds([0.0, most.max(1) as f64])
                .labels(["0".to_owned(), most.to_string()])
                .style(theme::FAINT)
        };
        let most = self
            .film
            .people()
            .saturating_mul(worth(true).max(worth(false)).into())
            .saturating_add(self.film.bonus());
        frame.render_widget(
            Chart::new(datasets.collect())
                .x_axis(axis(self.last_round().into()))
                .y_axis(axis(most))
                .style(theme::BASE),
            area,
        );
    }
}
