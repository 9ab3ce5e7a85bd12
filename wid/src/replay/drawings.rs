//! An agent's drawings. A set is shown only once the turn that drew it has ended.

use ares_protocol::{Drawing, Drawings, Shape};

const SETS: usize = 64;
/// In the weights of shapes.
const TURN_WEIGHT: usize = 4096;
const GAME_WEIGHT: usize = 500_000;

#[derive(Default)]
pub struct DrawingBuffer {
    shown: Drawings,
    drawn: Drawings,
    turn_weight: usize,
    game_weight: usize,
    refusal: Option<String>,
}

impl DrawingBuffer {
    pub fn draw(&mut self, Drawing { set, shapes }: Drawing) {
        self.turn_weight += shapes.iter().map(Shape::weight).sum::<usize>();
        let is_known = self.shown.contains_key(&set) || self.drawn.contains_key(&set);
        let sets = self.shown.len()
            + self.drawn.keys().filter(|set| !self.shown.contains_key(*set)).count();
        if self.turn_weight > TURN_WEIGHT {
            self.drawn.remove(&set);
            self.refusal = Some(format!("the limit is {TURN_WEIGHT} points a turn"));
        } else if !is_known && sets == SETS {
            self.refusal = Some(format!("the limit is {SETS} sets"));
        } else if shapes.is_empty() {
            self.drawn.insert(set, shapes);
        } else {
            self.drawn.entry(set).or_default().extend(shapes);
        }
    }

    /// Ends the turn. Returns the sets that have changed, and why any were dropped.
    pub fn swap(&mut self) -> (Drawings, Option<String>) {
        let mut changed = std::mem::take(&mut self.drawn);
        changed.retain(|set, shapes| {
            self.shown.get(set).map_or(!shapes.is_empty(), |shown| shown != shapes)
        });
        let was_full = self.game_weight > GAME_WEIGHT;
        self.game_weight += changed.values().flatten().map(Shape::weight).sum::<usize>();
        if self.game_weight > GAME_WEIGHT {
            // All sets are cleared, since drawings that no longer change would mislead.
            changed =
                std::mem::take(&mut self.shown).into_keys().map(|set| (set, Vec::new())).collect();
            self.refusal = (!was_full).then(|| format!("the limit is {GAME_WEIGHT} points a game"));
        } else {
            self.shown.extend(changed.clone());
        }
        self.turn_weight = 0;
        (changed, self.refusal.take())
    }
}

#[cfg(test)]
mod tests {
    use ares_protocol::{Color, Point};

    use super::*;

    fn line(set: &str, points: usize) -> Drawing {
        let points = vec![Point(0.0.into(), 0.0.into()); points];
        Drawing { set: set.to_owned(), shapes: vec![Shape::Line { color: Color([0; 3]), points }] }
    }

    fn turn(
        buffer: &mut DrawingBuffer,
        drawings: impl IntoIterator<Item = Drawing>,
    ) -> (Vec<(String, usize)>, bool) {
        drawings.into_iter().for_each(|drawing| buffer.draw(drawing));
        let (changed, refusal) = buffer.swap();
        (changed.into_iter().map(|(set, shapes)| (set, shapes.len())).collect(), refusal.is_some())
    }

    #[test]
    fn a_turn_replaces_whole_sets_and_only_changes_are_kept() {
        let buffer = &mut DrawingBuffer::default();
        assert_eq!(
            turn(buffer, [line("a", 2), line("b", 2), line("a", 3)]).0,
            [("a".into(), 2), ("b".into(), 1)]
        );
        assert_eq!(turn(buffer, [line("a", 3), line("b", 2)]).0, [("a".into(), 1)]);
    }

    #[test]
    fn clearing_also_undoes_what_this_turn_drew() {
        let clear = Drawing { set: "a".to_owned(), shapes: Vec::new() };
        assert_eq!(
            turn(&mut DrawingBuffer::default(), [line("a", 2), clear, line("a", 3)]).0,
            [("a".into(), 1)]
        );
    }

    #[test]
    fn each_cap_drops_sets_whole_and_says_so() {
        assert_eq!(
            turn(&mut DrawingBuffer::default(), [line("a", 1), line("b", 4000), line("b", 99)]),
            (vec![("a".into(), 1)], true)
        );
        let (kept, refused) =
            turn(&mut DrawingBuffer::default(), (0..70).map(|set| line(&set.to_string(), 1)));
        assert_eq!((kept.len(), refused), (SETS, true));
        let buffer = &mut DrawingBuffer::default();
        let turns: Vec<_> =
            (0..127).map(|round| turn(buffer, [line("a", 4000 + round % 2)])).collect();
        assert_eq!(
            turns[123..126],
            [(vec![("a".into(), 1)], false), (vec![("a".into(), 0)], true), (vec![], false)]
        );
    }
}
