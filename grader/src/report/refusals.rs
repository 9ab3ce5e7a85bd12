//! A team's commands that had no effect, over all its games.

use std::collections::BTreeMap;

use ares_protocol::AgentId;
use ares_wid::game::DropKind;
use ares_wid::remarks::DropCount;
use itertools::Itertools;
use serde::Serialize;

use crate::scoring::played::TeamGame;
use crate::text::count;

/// One kind, and where it was first seen.
#[derive(Serialize)]
pub struct Refused {
    /// As in "12 digs found no rubble, in 3 of 10 games".
    pub what: String,
    /// Whether it points to a fault in the program.
    pub is_mistake: bool,
    game: usize,
    agent: AgentId,
    round: u32,
    /// The note in the agent's log on the first of them, if that may be shown.
    pub why: Option<String>,
}

/// Mistakes come first. Unless `reveal`, no note is given that tells of a cell or quotes the agent.
pub fn of(games: &[TeamGame<'_>], reveal: bool) -> Vec<Refused> {
    let mut by_kind = BTreeMap::<(bool, DropKind), Vec<(usize, AgentId, &DropCount)>>::new();
    for (index, game) in games.iter().enumerate() {
        for agent in game.agents() {
            for dropped in &agent.remarks.dropped {
                let order = (!dropped.kind.is_mistake(), dropped.kind);
                by_kind.entry(order).or_default().push((index + 1, agent.id, dropped));
            }
        }
    }
    let summed = by_kind.into_iter().filter_map(|((_, kind), cases)| {
        let &(game, agent, first) = cases.iter().min_by_key(|(game, _, it)| (*game, it.round))?;
        let times = cases.iter().fold(0_u64, |sum, (.., it)| it.count.saturating_add(sum));
        let games_hit = cases.iter().map(|(game, ..)| game).dedup().count();
        let all = count(games.len() as u64, "game");
        Some(Refused {
            what: format!("{}, in {games_hit} of {all}", kind.in_words(times)),
            is_mistake: kind.is_mistake(),
            game,
            agent,
            round: first.round,
            why: (reveal || has_only_words_of_the_rules(kind)).then(|| first.why.clone()),
        })
    });
    summed.collect()
}

fn has_only_words_of_the_rules(kind: DropKind) -> bool {
    use DropKind::{Error, LostMessage, NoCharge, Refused, ReplacedAction};
    matches!(kind, ReplacedAction | LostMessage | NoCharge | Refused | Error)
}
