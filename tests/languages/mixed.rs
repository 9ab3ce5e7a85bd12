//! One team with an agent in each language, joined over sockets.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::language::Language;
use crate::common::Desk;

/// Ended with the test, since the others would wait for ever for one that failed.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_team_of_all_languages_exchanges_text_and_bytes() {
    let (desk, languages) = (Desk::new(), Language::installed());
    let commands = Vec::from_iter(languages.iter().map(|it| it.deploy("chatter", &desk, it.name)));

    let count = languages.len();
    let mut kernel =
        desk.command(&format!("run --listen 127.0.0.1:0 --agents {count} --rounds 4 --wall-ms 0"));
    let mut kernel = Process(kernel.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut notes = BufReader::new(kernel.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address =
        notes.find_map(|line| Some(line.strip_prefix("listening on ")?.to_owned())).unwrap();
    let log = |language: &Language| format!("{}.log", language.name);
    let mut running: Vec<_> = languages
        .iter()
        .zip(commands)
        .map(|(language, run)| {
            let file = File::create(desk.path(&log(language))).unwrap();
            let mut agent = Command::new("sh");
            agent.args(["-c", &format!("exec {run}")]).current_dir(desk.path(language.name));
            agent.stdin(Stdio::null());
            agent.env("ARES_CONNECT", &address).stdout(file.try_clone().unwrap()).stderr(file);
            (language, Process(agent.spawn().unwrap()))
        })
        .collect();
    while !running.is_empty() {
        std::thread::sleep(Duration::from_millis(20));
        running.retain_mut(|(language, agent)| {
            let status = agent.0.try_wait().unwrap();
            assert!(status.is_none_or(|status| status.success()), "{}", desk.read(&log(language)));
            status.is_none()
        });
    }

    let hex = |text: String| text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>();
    let texts =
        (1..=count).map(|id| format!("mail {id} {}", hex(format!("hello from {id} é\"\\"))));
    let wanted: Vec<_> = texts.chain((1..=count).map(|id| format!("mail {id} 00ff0a"))).collect();
    for language in languages {
        let heard = desk.read(&log(language));
        let mail: Vec<_> = heard.lines().filter(|line| line.starts_with("mail ")).collect();
        assert_eq!(mail, wanted, "{}:\n{heard}", language.name);
    }
    assert!(kernel.0.wait().unwrap().success());
}
