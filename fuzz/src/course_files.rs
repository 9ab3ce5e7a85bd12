//! The files that instructors write or export: settings, curves, rosters and gradebooks.
#![no_main]

use std::fs;

use ares_grader::course::languages::Languages;
use ares_grader::grades::{Policy, Sheet};
use ares_grader::plan::{CURVE_FILE, Curve};
use ares_grader::settings::Settings;
use ares_wid::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    // A curve is found by its name, and the other readers take any path.
    let file = folder.path().join(CURVE_FILE);
    fs::write(&file, bytes).unwrap();
    let _ = Curve::beside(&file);
    let _ = Settings::load(&file);
    let _ = Languages::parse(&Source::new("fuzzed", bytes));
    let _ = Sheet::read(&file, None, None);
    let _ = Policy::load(folder.path(), Some(&file));
    let _ = Policy::load(folder.path(), None).unwrap().with_roster(Some(&file));
});
