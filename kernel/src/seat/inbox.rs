//! Splits an agent's bytes into lines or length frames, as its first bytes decide.

use std::ops::Range;

#[derive(Debug)]
pub struct Inbox {
    bytes: Vec<u8>,
    /// Where the next message begins.
    start: usize,
    /// How far a line's end has been looked for.
    searched: usize,
    longest: usize,
    framed: Option<bool>,
    skipping: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Item {
    Message(Range<usize>),
    /// A line past the limit, which is dropped.
    Overlong,
    /// A frame after which no other can be found.
    Broken(String),
}

const HEADER: usize = 4;

impl Inbox {
    pub fn new(longest: usize) -> Self {
        Self { bytes: Vec::new(), start: 0, searched: 0, longest, framed: None, skipping: false }
    }

    pub fn push(&mut self, more: &[u8]) {
        self.bytes.drain(..self.start);
        self.searched = self.searched.saturating_sub(self.start);
        self.start = 0;
        self.bytes.extend_from_slice(more);
    }

    pub fn is_framed(&self) -> bool {
        self.framed == Some(true)
    }

    pub fn text(&self, message: Range<usize>) -> &[u8] {
        &self.bytes[message]
    }

    /// What has come of a message that is not whole yet.
    pub fn unfinished(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    /// Describes a frame that is not whole yet.
    pub fn cut_frame(&self) -> Option<String> {
        let have = self.unfinished().len();
        (self.is_framed() && have > 0).then(|| match self.claimed() {
            Some(length) => format!(
                "sent a frame that was cut short: {} of its {length} bytes came",
                have - HEADER
            ),
            None => "sent a frame that was cut short within its length".to_owned(),
        })
    }

    pub fn next(&mut self) -> Option<Item> {
        if self.framed.is_none() {
            // UTF-8 text has neither byte. A real length has a NUL, and one near 4 GiB has 0xff.
            let header = self.unfinished().first_chunk::<HEADER>()?;
            self.framed = Some(header.contains(&0) || header.contains(&0xff));
        }
        if self.is_framed() { self.next_frame() } else { self.next_line() }
    }

    fn claimed(&self) -> Option<usize> {
        self.unfinished().first_chunk().map(|&header| u32::from_le_bytes(header) as usize)
    }

    fn next_frame(&mut self) -> Option<Item> {
        let length = self.claimed()?;
        if length > self.longest {
            let longest = self.longest;
            return Some(Item::Broken(format!(
                "sent a frame that claims {length} bytes, and the limit is {longest}"
            )));
        }
        let body = self.start + HEADER..self.start + HEADER + length;
        if self.bytes.get(body.clone())?.last() != Some(&0) {
            let cause = format!(
                "sent a frame that was cut short or miscounted: its {length} bytes do not end in a NUL"
            );
            return Some(Item::Broken(cause));
        }
        self.start = body.end;
        Some(Item::Message(body.start..body.end - 1))
    }

    fn next_line(&mut self) -> Option<Item> {
        let from = self.searched.max(self.start);
        let Some(end) =
            memchr::memchr2(b'\n', b'\r', &self.bytes[from..]).map(|offset| from + offset)
        else {
            self.searched = self.bytes.len();
            if self.unfinished().len() > self.longest {
                (self.start, self.skipping) = (self.bytes.len(), true);
            }
            return None;
        };
        let line = std::mem::replace(&mut self.start, end + 1)..end;
        if std::mem::take(&mut self.skipping) || line.len() > self.longest {
            return Some(Item::Overlong);
        }
        let text = ares_protocol::without_bom(&self.bytes[line.clone()]);
        Some(Item::Message(line.end - text.len()..line.end))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn split(bytes: &[u8], chunk: usize) -> Vec<Result<Vec<u8>, Item>> {
        let (mut inbox, mut items) = (Inbox::new(12), Vec::new());
        for piece in bytes.chunks(chunk) {
            inbox.push(piece);
            while let Some(item) = inbox.next() {
                match item {
                    Item::Message(range) => items.push(Ok(inbox.text(range).to_vec())),
                    Item::Overlong => items.push(Err(item)),
                    Item::Broken(_) => return [Err(item)].into_iter().chain(items).collect(),
                }
            }
        }
        items
    }

    #[test]
    fn an_overlong_line_costs_only_itself() {
        let items = split(b"\xef\xbb\xbfSLEEP\nfar too long a line\nEND_TURN\r", 5);
        assert_eq!(items, [Ok(b"SLEEP".to_vec()), Err(Item::Overlong), Ok(b"END_TURN".to_vec())]);
    }

    #[test]
    fn a_frame_may_hold_a_line_end() {
        assert_eq!(
            split(b"\x04\0\0\0a\nb\0\x01\0\0\0\0", 3),
            [Ok(b"a\nb".to_vec()), Ok(Vec::new())]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn how_bytes_arrive_changes_nothing(
            bytes in prop::collection::vec(prop::sample::select(b"\0\0\0\x01\x02\n\rabcdefgh\xff".to_vec()), 0..80),
            chunk in 1..20usize,
        ) {
            prop_assert_eq!(split(&bytes, chunk), split(&bytes, 100));
        }
    }
}
