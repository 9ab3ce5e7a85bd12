//! What students hand in. The input is a list of files: each is a line `== PATH`, and then its text.
//! Nothing in it may count as a fault of the machine, which would stop the whole class.
#![no_main]

use std::fs;
use std::io::{Cursor, Write};

use ares_grader::intake::{Hints, gather};
use ares_kernel::Manifest;
use ares_teams::kit::Sdk;
use ares_wid::Problem;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

libfuzzer_sys::fuzz_target!(|files: &[u8]| {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for line in files.split_inclusive(|&byte| byte == b'\n') {
        // The writer refuses a second file of one name, and text before the first file.
        let _ = match line.strip_prefix(b"== ") {
            Some(path) => {
                let path = String::from_utf8_lossy(path.trim_ascii_end());
                zip.start_file(path, SimpleFileOptions::default()).is_ok()
            }
            None => zip.write_all(line).is_ok(),
        };
    }
    let Ok(download) = zip.finish() else { return };
    let folder = tempfile::tempdir().unwrap();
    let [source, store, work] =
        ["class.zip", "out/store", "out/work"].map(|it| folder.path().join(it));
    fs::write(&source, download.into_inner()).unwrap();
    match gather(&source, &|_| Hints { sdk: Some(Sdk::Full), ..Hints::default() }, &store, &work) {
        Ok(class) => {
            for hash in class.iter().filter_map(|team| team.hash.as_ref().ok()) {
                let _ = Manifest::read(&store.join(hash));
            }
        }
        Err(error) => assert!(error.is::<Problem>(), "{error:#}"),
    }
});
