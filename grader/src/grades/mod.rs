//! From scores to marks, and from marks into a course system.

mod anchors;
mod class;
mod curve;
pub mod gradescope;
mod layout;
mod marks;
mod people;
mod policy;
mod rulings;
mod sheet;
mod table;

pub use marks::Marks;
pub use policy::{POLICY, Policy};
pub use sheet::Sheet;
