//! Uses each call that the starter and chatter leave out, and checks what comes of it.

use ares::{Direction, Location, Outcome, Rule};

fn main() {
    let mut game = ares::connect();
    assert_eq!(game.rules["energy.max"], Rule::Number(game.rules.number("energy.max")));
    assert!(!game.rules.word("energy.recharge").is_empty());
    let complaint = std::panic::catch_unwind(|| game.rules.number("fire_range")).unwrap_err();
    assert!(complaint.downcast::<String>().unwrap().ends_with("did you mean fire.range?"));
    assert_eq!(Location { row: 5, col: 1 }.distance(Location { row: 2, col: 3 }), 3);
    assert!(game.random.fraction() < 1.0 && game.random.below(6) < 6);
    assert!(game.map.get(Location { row: game.map.rows(), col: game.map.cols() }).is_none());

    let turn = game.next_turn().expect("a first turn");
    let at = turn.at;
    assert_ne!(turn.cpu_left_ms, Some(0));
    assert_eq!(game.map[at].move_cost.is_some(), game.rules.switch("briefing.move_costs"));
    assert_eq!(at.towards(at.step(Direction::East)), Direction::East);
    assert_eq!(game.map.cheapest_path_by(at, |grid| grid.at != at, |_| None), None);
    let corners = [(-0.5, -0.5), (-0.5, 2.5), (2.5, 2.5)];
    game.draw.point("tour.point", at, "#ff8800");
    game.draw.line("tour.line", &corners, "cyan");
    game.draw.circle("tour.circle", at, 0.45, "yellow");
    game.draw.polygon("tour.polygon", &corners, "blue");
    game.draw.fill("tour.fill", at, "green");
    game.draw.text("tour.text", at, "é\"\\", "white");
    game.observe(at);

    let result = game.next_turn().expect("a second turn").result;
    assert!(matches!(result, Some(Outcome::Observation { grid: Some(grid), .. }) if grid.at == at));
    game.draw.clear("tour.point");
    game.sleep();

    let result = game.next_turn().expect("a third turn").result;
    assert!(matches!(result, Some(Outcome::Slept { .. })));
    println!("tour done");
    game.send("me", &[game.id]);

    while let Some(turn) = game.next_turn() {
        assert!(turn.round != 4 || turn.mail.iter().any(|mail| mail.text() == "me"));
    }
}
