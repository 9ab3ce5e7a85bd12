//! Stays put, so that a turn's CPU time is the SDK's alone.

fn main() {
    let mut game = ares::connect();
    while game.next_turn().is_some() {
        game.go(ares::Direction::StayPut);
    }
}
