//! The pages and the API.
//!
//! `listen` takes connections, and `guard` decides whom a request is from and whether it is
//! answered. `routes` lists every address with who may use it. No handler runs before all that.

mod api;
mod call;
mod games;
mod guard;
mod limits;
mod listen;
mod login;
mod pages;
mod reply;
pub mod routes;
mod staff;
mod student;
mod uploads;
mod views;

pub use guard::Proxy;
pub use listen::serve;
