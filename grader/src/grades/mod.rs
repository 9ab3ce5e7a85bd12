//! From scores to marks, and from marks into a course system.

mod cells;
mod class;
mod curve;
mod fill;
mod for_a_server;
pub mod gradescope;
mod late_rules;
mod lateness;
mod layout;
mod marks;
mod matching;
mod on_pages;
mod people;
mod policy;
mod roster_file;
mod roster_match;
mod rulings;
mod sheet;
mod spelling;
mod table;
mod teams;
mod unfinished;
mod warnings;

pub use for_a_server::{LateTerms, Student, read_deadline, read_roster, roster_text};
pub use late_rules::zone;
pub use marks::Marks;
pub use on_pages::OnPages;
pub use policy::{POLICY, Policy};
pub use sheet::Sheet;
pub use spelling::as_key;
pub use unfinished::Unfinished;
