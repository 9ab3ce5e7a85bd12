//! Carries one agent's turns over the `json` dialect.

use std::io::{self, BufRead, ErrorKind, Write};

use ares_protocol::json::{CONNECT, Heard};

use crate::AgentFactory;

pub fn play(
    new_agent: AgentFactory,
    seed: u64,
    from: impl BufRead,
    to: impl Write,
) -> io::Result<()> {
    match play_turns(new_agent, seed, from, to) {
        // A kernel that hangs up has ended the game, which is no fault of the agent's.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        ended => ended,
    }
}

fn play_turns(
    new_agent: AgentFactory,
    seed: u64,
    from: impl BufRead,
    mut to: impl Write,
) -> io::Result<()> {
    let mut out = format!("{CONNECT}\n").into_bytes();
    send(&mut out, &mut to)?;
    let mut agent = None;
    for line in from.split(b'\n') {
        let heard = Heard::from_line(&line?)
            .map_err(|error| broken(format!("cannot read the kernel's line: {error}")))?;
        match (heard, &mut agent) {
            (Heard::Welcome { welcome, briefing }, _) => {
                agent = Some(new_agent(&welcome, &briefing, seed));
            }
            (Heard::Team { team }, Some(agent)) => agent.set_team(&team),
            (Heard::Turn(turn), Some(agent)) => {
                agent.turn(&turn).write(&mut out);
                send(&mut out, &mut to)?;
            }
            (Heard::Team { .. } | Heard::Turn(_), None) => {
                return Err(broken("the game began before the welcome".to_owned()));
            }
            (Heard::Unknown { reason }, _) => {
                return Err(broken(format!("the kernel refused a line: {reason}")));
            }
            (Heard::Death | Heard::Disconnect, _) => break,
            (Heard::Other, _) => {}
        }
    }
    Ok(())
}

fn send(line: &mut Vec<u8>, to: &mut impl Write) -> io::Result<()> {
    to.write_all(line)?;
    line.clear();
    to.flush()
}

fn broken(cause: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}
