//! Who hears which message, and what is dropped.

use ares_protocol::{Address, AgentId, Message, TeamId};
use ares_wid::game::{Dropped, Orders};
use ares_wid::limits;
use ares_wid::rules::Rules;

use crate::scene::{Scene, changed, orders, say};

fn two_teams(rules: &str) -> Scene {
    Scene::draw(". X").rules("communication.cost=free").rules(rules).agents((0, 0), "red red blue")
}

/// How many of these messages count, and the notes for the sender's log.
fn sent(rules: &str, commands: &[String]) -> (usize, Vec<String>) {
    let (orders, notes) = orders(&commands.join(";"), &changed(Rules::default(), rules));
    (orders.messages.len(), notes)
}

#[test]
fn a_broadcast_reaches_everyone_in_reach_and_its_sender() {
    let heard = |rules| two_teams(rules).round(&[&say(&[], "hi")]).mail();
    assert_eq!(heard("communication.reach=team"), ["hi", "hi", ""]);
    assert_eq!(heard("communication.reach=all"), ["hi", "hi", "hi"]);
}

#[test]
fn mail_arrives_once_in_order_and_costs_nothing() {
    let play =
        two_teams("").round(&[&[say(&[2, 2], "a"), say(&[2], "b")].join(";"), &say(&[2], "c")]);
    assert_eq!(play.mail(), ["", "a b c", ""]);
    assert_eq!((play.energies(), &play.turn(1).result), (vec![100; 3], &None));
    assert_eq!(play.round(&[]).mail(), ["", "", ""]);
}

#[test]
fn mail_out_of_reach_is_dropped_and_noted() {
    let play = two_teams("").round(&[&say(&[2, 3], "a"), &say(&[9], "b")]);
    assert_eq!(play.mail(), ["", "a", ""]);
    let notes = [
        (
            AgentId(1),
            "a message to agent 3 was dropped: communication.reach is \"team\"".to_owned(),
        ),
        (AgentId(2), "a message to an agent that does not exist was dropped".into()),
    ];
    assert_eq!(play.last.notes, notes.map(|(id, note)| (id, Dropped::Message(note))));
}

#[test]
fn a_team_can_be_addressed_as_a_whole() {
    let to_team = |team| {
        let message =
            Message { to: vec![Address::Team { team: TeamId(team) }], payload: "a".into() };
        let from_blue = Orders { messages: vec![message], ..Orders::default() };
        let mut play = two_teams("communication.reach=all").start();
        play.last = play.game.play([&Orders::default(), &Orders::default(), &from_blue]);
        play
    };
    assert_eq!(to_team(1).mail(), ["a", "a", ""]);
    assert_eq!(
        to_team(7).last.notes[0].1.to_string(),
        "a message to a team that does not exist was dropped"
    );
}

#[test]
fn the_last_words_of_the_dead_arrive() {
    let play = two_teams("").round(&[&(say(&[], "argh") + "; MOVE(EAST)")]);
    assert_eq!(play.mail(), ["", "argh", ""]);
}

#[test]
fn max_bytes_caps_all_of_a_turns_payloads() {
    let messages = [say(&[], "abc"), say(&[], "def"), say(&[], "gh")];
    let note = "a message was dropped: it is too long, as communication.max_bytes allows 5 a turn";
    assert_eq!(
        sent("communication.cost=free communication.max_bytes=5", &messages),
        (2, vec![note.into()])
    );
}

#[test]
fn a_message_that_loses_to_a_later_command_is_noted() {
    for (last, messages) in [("SLEEP".to_owned(), 0), (say(&[], "b"), 1)] {
        let (count, notes) = sent("communication.cost=action", &[say(&[], "a"), last]);
        assert_eq!((count, notes.len()), (messages, 1));
        assert!(notes[0].contains("only the turn's last action counts"));
    }
}

#[test]
fn a_sender_cannot_flood_or_crash_a_recipient() {
    let free = "communication.cost=free";
    let dropped = |why: &str| vec![format!("a message was dropped: {why}")];
    let many = vec![say(&[], ""); limits::MESSAGES + 1];
    assert_eq!(sent(free, &many), (limits::MESSAGES, dropped("the limit is 1024 messages a turn")));
    let wide = vec![say(&[1; limits::ADDRESSES / 2], ""); 3];
    assert_eq!(sent(free, &wide), (2, dropped("the limit is 8192 addresses a turn")));
    assert_eq!(sent(free, &[say(&[1, 1 << 31], "")]), (0, dropped("no id is above 2147483647")));
}

#[test]
fn a_framed_client_gets_a_copy_for_each_mention_up_to_four() {
    let play =
        two_teams("").round_with_framed_agent(&[&say(&[1, 1, 2, 2], "a"), &say(&[2; 9], "b")]);
    assert_eq!(play.mail(), ["a", "a a b b b b", ""]);
}
