//! The secrets of links, sessions and the proxy.

use sha2::{Digest, Sha256};

/// In hexadecimal digits.
pub const LENGTH: usize = 64;

pub fn fresh() -> String {
    let mut bytes = [0; LENGTH / 2];
    getrandom::fill(&mut bytes).expect("the system has a random source");
    hex::encode(bytes)
}

/// A secret is too long to guess, so it needs no salt and no slow hash.
pub fn sha256(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}
