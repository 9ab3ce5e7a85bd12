//! The app that `ares ui` serves to a browser.
//!
//! Internal to ARES. Each request passes `guard`, and each path in it passes `folder`. Work that
//! takes long is a job, whose messages the browser fetches as they come. The screens are in `web/`.

mod assets;
mod build;
mod catalog;
mod choices;
mod folder;
mod games;
mod guard;
mod jobs;
mod practice;
mod reading;
mod replays;
mod reply;
mod server;
mod steering;
mod teams;
mod trouble;

pub use server::Server;

/// What every route shares.
struct App {
    folder: folder::Folder,
    /// As the command line gave it. No request changes it.
    sandboxing: ares_grader::course::Sandboxing,
    jobs: jobs::Jobs,
    drafts: build::Drafts,
}

type Shared = axum::extract::State<std::sync::Arc<App>>;
type Routes = axum::Router<std::sync::Arc<App>>;

/// The routes below `api/`.
fn api() -> Routes {
    Routes::new()
        .merge(build::routes())
        .merge(catalog::routes())
        .merge(games::routes())
        .merge(jobs::routes())
        .merge(practice::routes())
        .merge(reading::routes())
        .merge(replays::routes())
        .merge(teams::routes())
}
