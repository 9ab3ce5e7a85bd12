//! What a route answers.

use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Redirect, Response};

/// A page of the grader or the viewer holds students' text. It gets an origin of its own, so that
/// even a mistake in its escaping could not act for whoever reads it.
const APART: &str = "sandbox allow-scripts; frame-ancestors 'self'";

pub type Reply<T = Response> = Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    /// For the user.
    pub text: String,
    /// Only for the log and for staff, since it may name the machine's files.
    pub cause: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, text: impl Into<String>) -> Self {
        Self { status, text: text.into(), cause: None }
    }

    pub fn forbidden(text: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, text)
    }

    pub fn invalid(text: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, text)
    }

    /// Also for what is another team's, so that nobody learns whether it exists.
    pub fn missing() -> Self {
        Self::new(StatusCode::NOT_FOUND, "There is no such page.")
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let error = error.into();
        let is_full = error.chain().any(|cause| {
            let code = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
            let kind = cause.downcast_ref().map(std::io::Error::kind);
            code == Some(rusqlite::ErrorCode::DiskFull)
                || kind == Some(std::io::ErrorKind::StorageFull)
        });
        let (status, text) = match is_full {
            true => (
                StatusCode::INSUFFICIENT_STORAGE,
                "The server's disk is full, so nothing was stored.",
            ),
            false => (StatusCode::INTERNAL_SERVER_ERROR, "The server could not do this."),
        };
        let text = format!("{text} Try again, and tell your instructor.");
        Self { status, text, cause: Some(format!("{error:#}")) }
    }
}

pub fn see(path: &str) -> Reply {
    Ok(Redirect::to(path).into_response())
}

/// Adds the version that every document has.
pub fn json(document: impl serde::Serialize) -> Reply {
    #[derive(serde::Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        document: T,
    }
    Ok(axum::Json(Versioned { version: 1, document }).into_response())
}

pub fn page_apart(html: String) -> Reply {
    Ok(([(CONTENT_SECURITY_POLICY, APART)], Html(html)).into_response())
}

/// A file to save, which no browser shows.
pub fn attachment(name: &str, content: Vec<u8>) -> Reply {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-_".contains(c), "_");
    let disposition = format!("attachment; filename=\"{name}\"");
    let headers = [(CONTENT_TYPE, "application/octet-stream"), (CONTENT_DISPOSITION, &disposition)];
    Ok((headers, content).into_response())
}
