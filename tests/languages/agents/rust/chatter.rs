//! Broadcasts text and then bytes, and logs all the mail that it gets.

fn main() {
    let mut game = ares::connect();
    while let Some(turn) = game.next_turn() {
        match turn.round {
            1 => game.broadcast(format!("hello from {} é\"\\", game.id)),
            2 => game.broadcast([0x00, 0xff, 0x0a]),
            _ => {}
        }
        for mail in &turn.mail {
            let hex: Vec<_> = mail.payload.iter().map(|byte| format!("{byte:02x}")).collect();
            println!("mail {} {}", mail.sender, hex.concat());
        }
    }
}
