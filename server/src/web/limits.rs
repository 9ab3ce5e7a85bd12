//! How much a client may ask. docs/server.md states these.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use http_body_util::BodyExt;
use hyper::body::Body as _;
use tokio::time::timeout;

use super::reply::{Refusal, Reply};
use crate::locked;

pub const UPLOAD_BYTES: usize = 20 << 20;
pub const UPLOADS_A_DAY: usize = 100;
pub const UPLOAD_BYTES_A_DAY: i64 = 200 << 20;
pub const FORM_BYTES: usize = 16 << 10;

pub const HEADER_BYTES: usize = 64 << 10;
pub const HEADER_TIME: Duration = Duration::from_secs(10);
/// For all of a form, and for each piece of an upload.
const BODY_TIME: Duration = Duration::from_secs(20);
pub const CONNECTION_TIME: Duration = Duration::from_secs(600);
pub const CONNECTIONS: usize = 2048;
pub const CONNECTIONS_OF_A_PEER: usize = 512;

/// Requests that are being read or answered at once.
const REQUESTS_OF_A_PERSON: usize = 32;
const BYTES_OF_A_PERSON: usize = 2 * UPLOAD_BYTES;
const BYTES_OF_EVERYONE: usize = 512 << 20;

/// By person, their requests in hand and the bytes of those.
#[derive(Default)]
pub struct InHand(Mutex<HashMap<i64, (usize, usize)>>);

/// One request's part of [`InHand`]. A stranger has no part, and can send only a form.
pub struct Share<'a> {
    all: &'a InHand,
    person: Option<i64>,
    bytes: usize,
}

impl InHand {
    pub fn admit(&self, person: Option<i64>) -> Reply<Share<'_>> {
        let share = Share { all: self, person, bytes: 0 };
        share.grow(1, 0).map(|()| share)
    }
}

impl Share<'_> {
    /// Counts even what it refuses, since dropping the share takes that off again.
    fn grow(&self, requests: usize, bytes: usize) -> Reply<()> {
        let Some(person) = self.person else { return Ok(()) };
        let mut all = locked(&self.all.0);
        let own = all.entry(person).or_default();
        *own = (own.0 + requests, own.1 + bytes);
        if own.0 > REQUESTS_OF_A_PERSON || own.1 > BYTES_OF_A_PERSON {
            let text = "You have too many requests under way. Wait for them, and try again.";
            Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, text))
        } else if bytes > 0 && all.values().map(|it| it.1).sum::<usize>() > BYTES_OF_EVERYONE {
            let text = "The server is busy with other uploads. Try again in a minute.";
            Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, text))
        } else {
            Ok(())
        }
    }

    /// A body that says it is too long is refused before any of it is read.
    pub async fn read(&mut self, mut body: Body, most: usize) -> Reply<Vec<u8>> {
        let is_upload = most > FORM_BYTES;
        let too_large = || {
            let text = match is_upload {
                true => format!(
                    "An upload may have at most {} MiB. Hand in only what your team needs.",
                    most >> 20
                ),
                false => "This request is too large.".to_owned(),
            };
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, text)
        };
        if body.size_hint().lower() > most as u64 {
            return Err(too_large());
        }
        let too_slow =
            |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request came too slowly.");
        let read = async {
            let mut content = Vec::new();
            while let Some(frame) = timeout(BODY_TIME, body.frame()).await.map_err(too_slow)? {
                let frame = frame.map_err(|_| Refusal::invalid("The request was cut short."))?;
                let piece = frame.into_data().unwrap_or_default();
                if content.len() + piece.len() > most {
                    return Err(too_large());
                }
                self.bytes += piece.len();
                self.grow(0, piece.len())?;
                content.extend_from_slice(&piece);
            }
            Ok(content)
        };
        timeout(if is_upload { CONNECTION_TIME } else { BODY_TIME }, read)
            .await
            .map_err(too_slow)?
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut all = locked(&self.all.0);
        if let Some(own) = self.person.and_then(|person| all.get_mut(&person)) {
            *own = (own.0 - 1, own.1 - self.bytes);
        }
    }
}
