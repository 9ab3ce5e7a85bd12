//! The percepts file of `ares rerun --export`.

use ares_files::load;
use ares_protocol::AgentId;
use ares_wid::replay::PerceptLog;

use crate::frozen::{PERCEPTS, REPLAY};
use crate::kernel::zipped;

fn open(text: &str) -> Result<PerceptLog, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, zipped(text)).unwrap();
    load::percepts(file.path(), AgentId(3)).map_err(|refusal| refusal.to_string())
}

#[test]
fn the_frozen_file_holds_what_the_frozen_replay_told_its_team() {
    let told = |text| serde_json::to_value(open(text).unwrap().agents).unwrap();
    assert_eq!(told(PERCEPTS), told(REPLAY));
}

#[test]
fn a_newer_or_damaged_file_is_refused_by_name() {
    let crowd = format!(r#""teams":[{}"#, "1,".repeat(1024));
    for (old, new, cause) in [
        (r#""version":1"#, r#""version":2"#, "this percepts file has version 2, and"),
        (r#""teams":["#, &crowd, "the number of agents is 1028, and the limit is from 1 to 1024"),
        (r#""teams":[1,1,2,2]"#, r#""teams":[1,1,2]"#, "agent 4 is on none of its teams"),
    ] {
        let refusal = open(&PERCEPTS.replacen(old, new, 1)).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
