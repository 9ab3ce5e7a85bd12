//! Keeps apart things that would share a name.

/// `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that is free.
/// Tournament folders store these names, so the form is fixed.
pub fn unused_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names =
        [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| taken.clone().all(|other| other != name)).unwrap_or_default()
}
