//! From scores to marks, and from marks into a course system.

mod cells;
mod class;
mod curve;
mod fill;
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
mod warnings;

pub use marks::Marks;
pub use on_pages::OnPages;
pub use policy::{POLICY, Policy};
pub use sheet::Sheet;
