//! Plays a built-in team in this process. It is told just what the kernel would tell it.

use ares_teams::AgentFactory;
use ares_wid::replay::TurnRecord;
use ares_wid::{GameSpec, Session};

/// Returns the game as it ended.
pub fn play(spec: &GameSpec, team: &str, factory: AgentFactory) -> Session {
    let rules = &spec.rules;
    let mut session = Session::new(spec.clone());
    let welcomes = Vec::from_iter((0..rules.game.agents).map(|_| session.join(team)));
    let mut briefing = session.briefing(welcomes[0].id);
    let mut agents = Vec::new();
    for welcome in &welcomes {
        if !rules.briefing.shared {
            briefing = session.briefing(welcome.id);
        }
        agents.push(factory(
            welcome,
            &briefing,
            ares_wid::agent_seed(spec.seed, welcome.id).into(),
        ));
    }

    let mut turns = session.first_turns();
    while !session.is_over() {
        let mut records = vec![TurnRecord::default(); agents.len()];
        for ((agent, turn), TurnRecord { orders, .. }) in
            agents.iter_mut().zip(&turns).zip(&mut records)
        {
            let Some(reply) = turn.as_ref().map(|turn| agent.turn(turn)) else { continue };
            for message in reply.messages {
                orders.send(message, &rules.communication);
            }
            if let Some(action) = reply.action {
                orders.act(action, &rules.communication);
            }
        }
        turns = session.play(records, Vec::new()).turns;
    }
    session
}
