//! JSON lines to and from the kernel. A kernel that hangs up has ended the game.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::net::TcpStream;

use crate::json::{quoted, Json};

pub struct Link {
    incoming: BufReader<Box<dyn Read + Send>>,
    outgoing: Box<dyn Write + Send>,
    over: bool,
}

impl Link {
    /// Finds the kernel and asks to join, or says what is in the way.
    pub fn open() -> Result<Link, String> {
        let (mut link, greeting) = match setting("ARES_CONNECT") {
            Some(address) => {
                let team = setting("ARES_TEAM").map(|team| format!(r#""team":{}"#, quoted(&team)));
                (
                    Link::dial(&address)?,
                    format!(r#"{{"connect":{{{}}}}}"#, team.unwrap_or_default()),
                )
            }
            // The line break ends any half line that was printed and flushed before now.
            None => (Link::over_pipes()?, "\n{\"connect\":{}}".to_owned()),
        };
        link.say(greeting);
        Ok(link)
    }

    pub fn say(&mut self, line: String) {
        // If the kernel has gone, the next read finds that out.
        let _ = self.outgoing.write_all((line + "\n").as_bytes());
    }

    /// Skips lines until `understand` makes something of one. `None` once the game is over.
    pub fn hear<T>(&mut self, mut understand: impl FnMut(&Json) -> Option<T>) -> Option<T> {
        while !self.over {
            let mut line = Vec::new();
            if self.incoming.read_until(b'\n', &mut line).is_err() || !line.ends_with(b"\n") {
                break;
            }
            let Some(told) = std::str::from_utf8(&line).ok().and_then(Json::parse) else {
                continue;
            };
            match told["type"].text() {
                "death" | "disconnect" => break,
                // A refused line does not end the turn, so waiting for the next would hang.
                "unknown" => panic!("ARES refused what this agent sent: {}", told["reason"].text()),
                _ => {}
            }
            if let Some(understood) = understand(&told) {
                return Some(understood);
            }
        }
        self.over = true;
        None
    }

    fn new(incoming: impl Read + Send + 'static, outgoing: impl Write + Send + 'static) -> Link {
        Link {
            incoming: BufReader::new(Box::new(incoming)),
            outgoing: Box::new(outgoing),
            over: false,
        }
    }

    fn over_pipes() -> Result<Link, String> {
        if io::stdin().is_terminal() {
            return Err("An agent needs a game. Start one with: ares run --team FOLDER".to_owned());
        }
        crate::stack::print_on_abort();
        match crate::pipes::claim() {
            Ok((incoming, outgoing)) => Ok(Link::new(incoming, outgoing)),
            Err(error) => Err(format!("cannot send printing to the log: {error}")),
        }
    }

    fn dial(address: &str) -> Result<Link, String> {
        let parts = address.rsplit_once(':').filter(|(host, _)| !host.is_empty());
        let Some((host, Ok(port))) = parts.map(|(host, port)| (host, port.parse::<u16>())) else {
            return Err(format!(
                "ARES_CONNECT is {address:?}; write HOST:PORT, such as localhost:6001"
            ));
        };
        let link = TcpStream::connect((host.trim_matches(['[', ']']), port)).and_then(|socket| {
            socket.set_nodelay(true)?;
            Ok(Link::new(socket.try_clone()?, socket))
        });
        link.map_err(|error| {
            format!(
                "cannot reach ARES at {address} ({error}); start `ares run --listen {port}` first"
            )
        })
    }
}

/// An environment variable, unless it is empty.
pub fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
