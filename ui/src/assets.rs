//! The app's own files, which the program carries.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, include_dir};

use crate::Routes;
use crate::reading::MANUAL;
use crate::reply::{Refusal, Reply};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

const TYPES: [(&str, &str); 5] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
    (".png", "image/png"),
];

pub fn routes() -> Routes {
    Routes::new()
        .route("/", get(async || send("ui/web/index.html")))
        .route("/{*path}", get(async |Path(path): Path<String>| send(&path)))
}

fn send(path: &str) -> Reply<impl IntoResponse + use<>> {
    let kind = TYPES.into_iter().find(|(ending, _)| path.ends_with(ending));
    let found = kind.zip(content(path)).map(|((_, kind), bytes)| ([(CONTENT_TYPE, kind)], bytes));
    found.ok_or_else(|| Refusal::missing("The app has no such page."))
}

/// Scripts have the same paths as in the repository, so that the type checker follows their imports.
fn content(path: &str) -> Option<&'static [u8]> {
    match path.rsplit_once("/web/").or_else(|| path.split_once('/'))? {
        ("ui", name) => Some(WEB.get_file(name)?.contents()),
        ("page", name) => {
            Some(ares_page::ASSETS.iter().find(|asset| asset.0 == name)?.1.as_bytes())
        }
        ("manual", name) => Some(MANUAL.get_file(name)?.contents()),
        _ => None,
    }
}
