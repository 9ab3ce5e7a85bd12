//! The tree of toggles for drawings: the parts of each set's name, and under them its agents.

use std::collections::BTreeSet;

use ares_protocol::AgentId;
use ares_wid::film::{DrawnSet, Film};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::widgets::{List, ListItem, ListState};

use crate::theme;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Agent(AgentId),
    Name(String),
}

type Node = Vec<Part>;

#[derive(Default)]
pub struct Drawings {
    hidden: BTreeSet<Node>,
    filter: String,
    list: ListState,
}

fn leaf(agent: AgentId, name: &str) -> Node {
    name.split('.').map(|part| Part::Name(part.to_owned())).chain([Part::Agent(agent)]).collect()
}

impl Drawings {
    pub fn shows(&self, set: &DrawnSet) -> bool {
        self.passes(set.agent, &set.name) && self.is_on(&leaf(set.agent, &set.name))
    }

    pub fn filter_by(&mut self, text: &str) {
        (self.filter, self.list) = (text.to_lowercase(), ListState::default());
    }

    pub fn title(&self) -> String {
        if self.filter.is_empty() {
            "Drawings".to_owned()
        } else {
            format!("Drawings with \"{}\"", theme::inline(&self.filter))
        }
    }

    /// Takes the key if it is one of the tree's.
    pub fn press(&mut self, key: KeyCode, film: &Film) -> bool {
        let chosen = self.list.selected().unwrap_or(0);
        match key {
            KeyCode::Up => self.list.select(Some(chosen.saturating_sub(1))),
            KeyCode::Down => {
                self.list.select(Some((chosen + 1).min(self.nodes(film).len().saturating_sub(1))))
            }
            KeyCode::Enter => self.toggle(chosen, film),
            _ => return false,
        }
        true
    }

    pub fn click(&mut self, line: u16, film: &Film) {
        self.toggle(self.list.offset() + usize::from(line), film);
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, film: &Film) {
        let nodes = self.nodes(film);
        if nodes.is_empty() {
            let why = if self.filter.is_empty() {
                "No agent has drawn anything."
            } else {
                "No set matches. Press / and Enter to see all."
            };
            return frame.render_widget(theme::wrapped(why).fg(theme::FAINT), area);
        }
        let item = |node: &Node| {
            let label = match &node[node.len() - 1] {
                Part::Agent(agent) => format!("agent {agent}"),
                Part::Name(name) => theme::inline(name),
            };
            let tick = if self.hidden.contains(node) { ' ' } else { 'x' };
            let colour = if self.is_on(node) { theme::TEXT } else { theme::FAINT };
            ListItem::new(format!("{}[{tick}] {label}", "  ".repeat(node.len() - 1))).fg(colour)
        };
        let list = List::new(nodes.iter().map(item)).highlight_style(Style::new().reversed());
        self.list.select(self.list.selected().or(Some(0)));
        frame.render_stateful_widget(list, area, &mut self.list);
    }

    fn passes(&self, agent: AgentId, name: &str) -> bool {
        name.to_lowercase().contains(&self.filter) || self.filter == format!("agent {agent}")
    }

    fn is_on(&self, node: &[Part]) -> bool {
        (1..=node.len()).all(|depth| !self.hidden.contains(&node[..depth]))
    }

    /// The nodes that pass the filter, each parent before its children.
    fn nodes(&self, film: &Film) -> Vec<Node> {
        let mut nodes = BTreeSet::new();
        for (agent, name) in film.set_names().filter(|&(agent, name)| self.passes(agent, name)) {
            let leaf = leaf(agent, name);
            nodes.extend((1..=leaf.len()).map(|depth| leaf[..depth].to_vec()));
        }
        nodes.into_iter().collect()
    }

    fn toggle(&mut self, index: usize, film: &Film) {
        let Some(node) = self.nodes(film).into_iter().nth(index) else { return };
        self.list.select(Some(index));
        if !self.hidden.remove(&node) {
            self.hidden.insert(node);
        }
    }
}
