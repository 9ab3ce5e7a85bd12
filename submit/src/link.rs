//! A student's personal link: the address of a class server, and a secret.

use std::net::IpAddr;

use ares_wid::Problem;
use ureq::http::Uri;

const PATH: &str = "/login#";
const SECRET_DIGITS: usize = 64;

/// It has no `Debug` or `Display`, so that no message can show the secret.
#[derive(Clone)]
pub struct Link {
    server: String,
    secret: String,
}

impl Link {
    /// Takes a link as people paste it, with spaces, quotes or a mail program's brackets around it.
    pub fn read(text: &str) -> Result<Self, Problem> {
        let problem = |cause: &str| Problem::new("the link", cause);
        let text = text.trim_matches(|c: char| c.is_whitespace() || "<>\"'\u{feff}.".contains(c));
        let (server, secret) = text.split_once(PATH).ok_or_else(|| {
            problem(
                "this is not a personal link; copy the whole link that your instructor sent, \
                 which looks like https://HOST/login#SECRET",
            )
        })?;
        let is_a_server = server.parse::<Uri>().is_ok_and(|address| {
            matches!(address.scheme_str(), Some("http" | "https")) && address.host().is_some()
        });
        if !is_a_server {
            return Err(problem("it must start with https:// or http:// and the server's name"));
        }
        if secret.len() != SECRET_DIGITS || !secret.bytes().all(|it| it.is_ascii_hexdigit()) {
            return Err(problem(&format!(
                "it must have {SECRET_DIGITS} letters and digits after the #; copy all of it again"
            )));
        }
        Ok(Self { server: server.to_owned(), secret: secret.to_owned() })
    }

    /// The address without the secret, such as `https://ares.example.edu`.
    pub fn server(&self) -> &str {
        &self.server
    }

    pub(crate) fn authorization(&self) -> String {
        format!("Bearer {}", self.secret)
    }

    pub(crate) fn is_on_this_machine(&self) -> bool {
        let address = self.server.parse::<Uri>().unwrap_or_default();
        let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|it: IpAddr| it.is_loopback())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SECRET: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

    #[test]
    fn a_link_is_read_as_people_paste_it() {
        let link = format!("https://ares.example.edu/login#{SECRET}");
        for (before, after) in [("", ""), ("<", ">."), ("\"", "\"\r\n"), ("\u{feff} ", "\u{a0}")] {
            let read = Link::read(&format!("{before}{link}{after}")).unwrap();
            assert_eq!((read.server(), &*read.secret), ("https://ares.example.edu", SECRET));
        }
    }

    #[test]
    fn only_a_loopback_address_is_on_this_machine() {
        let is_here =
            |server| Link::read(&format!("{server}{PATH}{SECRET}")).unwrap().is_on_this_machine();
        assert!(
            ["http://localhost:8800", "http://127.0.0.1", "http://[::1]:1"].map(is_here)
                == [true; 3]
        );
        assert!(["https://localhost.example.edu", "http://192.0.2.1"].map(is_here) == [false; 2]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_refusal_shows_the_secret(before in "\\PC{0,30}(/login#)?", after in "\\PC{0,3}") {
            if let Err(problem) = Link::read(&format!("{before}{SECRET}{after}")) {
                prop_assert!(!problem.to_string().contains(&SECRET[..16]));
            }
        }
    }
}
