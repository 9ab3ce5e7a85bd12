//! What `ares submit` sends.

use ares_grader::intake::pack;

use crate::files;
use crate::pack::{Desk, under};

const LIMIT: u64 = 1 << 20;

#[test]
fn a_packed_folder_is_taken_in_as_the_folder_itself() {
    let desk = Desk::new();
    let team = files![
        "code/agent.toml" => "build = 'javac -d out Agent.java'", "code/Agent.java" => "1",
        "code/carte é/map.txt" => "2", "report.pdf" => "3",
    ];
    desk.put(&under("my team/", &team));
    std::fs::create_dir(desk.path("my team/code/out")).unwrap();
    let upload = pack(&desk.path("my team"), LIMIT).unwrap();
    assert_eq!(upload.name, "my team.zip");
    desk.put(&files![upload.name => upload.bytes]);
    assert_eq!(desk.one("my team.zip").hash.unwrap(), desk.one("my team").hash.unwrap());
}

#[test]
fn what_tools_leave_is_not_sent() {
    let desk = Desk::new();
    desk.put(&files!["team/agent.py" => "1"]);
    let tidy = pack(&desk.path("team"), LIMIT).unwrap().bytes;
    let clutter =
        files![".git/config" => "x", "env/pyvenv.cfg" => "x", "target/debug/agent" => "x"];
    desk.put(&under("team/", &clutter));
    assert_eq!(pack(&desk.path("team"), LIMIT).unwrap().bytes, tidy);
}

#[test]
fn a_file_is_sent_as_it_is_up_to_the_limit() {
    let desk = Desk::new();
    let full = vec![b'#'; LIMIT as usize];
    desk.put(&files!["main.py" => full, "large.py" => [&full[..], b"#"].concat()]);
    let upload = pack(&desk.path("main.py"), LIMIT).unwrap();
    assert!(upload.name == "main.py" && upload.bytes == full);
    let refusal = pack(&desk.path("large.py"), LIMIT).err().unwrap().to_string();
    assert!(refusal.contains("large.py") && refusal.contains("larger than 1 MiB"), "{refusal}");
}

#[test]
fn a_folder_with_no_work_is_not_sent() {
    let desk = Desk::new();
    desk.put(&files!["team/.git/HEAD" => "x"]);
    assert!(pack(&desk.path("team"), LIMIT).err().unwrap().to_string().contains("it is empty"));
}
