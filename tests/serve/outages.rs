//! A server that is killed, or whose disk fills, loses no upload that it gave a receipt for.

use std::fs::{self, File};
use std::io;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::Duration;

use ares_protocol::AgentId;
use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::sched::{CloneFlags, unshare};
use serde_json::Value;

use super::class::{Answer, Class, agent, course, zip};
use crate::common::Desk;
use crate::common::needs::{has, has_root};

const STUDENTS: [&str; 3] = ["ada", "grace", "edsger"];
const UPLOAD: &str = "POST /api/submissions?name=team.zip";

/// A seeded number below `bound`.
fn draw(purpose: u64, index: u32, bound: u64) -> u64 {
    u64::from(ares_wid::agent_seed(purpose, AgentId(index))) % bound
}

/// Its score depends on the game's seed, so a game that is lost or mixed up changes the ladder.
fn lucky_team(number: u32) -> Vec<u8> {
    let script = agent(4).replacen('\n', &format!("\nshift $(((ARES_SEED + {number}) % 5))\n"), 1);
    let notes =
        String::from_iter((0..4000).map(|at| format!("{:x}", draw(number.into(), at, 1 << 30))));
    zip(&[("agent.sh", &script), ("notes.txt", &notes)])
}

/// A class, and what its students have been promised.
struct Promises {
    class: Class,
    receipts: Vec<(&'static str, Value, Vec<u8>)>,
}

impl Promises {
    fn start(desk: Desk) -> Option<Self> {
        let class = Class::start(desk)?;
        class.order("/staff/allowance", "allowance=100");
        class.settle();
        Some(Self { class, receipts: Vec::new() })
    }

    /// The same class with the same seeds, in a folder where nothing will go wrong.
    fn twin(&mut self) -> Class {
        self.class.stop();
        let desk = Desk::new();
        let mut copy = Command::new("cp");
        assert!(
            copy.arg("-rT").args([self.class.desk.root(), desk.root()]).status().unwrap().success()
        );
        self.class.restart();
        Class::start(desk).unwrap()
    }

    /// Returns the status of the answer, if one came. `meanwhile` runs as the upload is sent.
    fn upload(&mut self, number: u32, meanwhile: impl FnOnce(&mut Class)) -> Option<u16> {
        let (who, zip) = (STUDENTS[number as usize % STUDENTS.len()], lucky_team(number));
        let request = self.class.request(UPLOAD, &[self.class.bearer(who)], &zip);
        let stream = TcpStream::connect(&self.class.host).unwrap();
        let sender = thread::spawn(move || Answer::to(&request, stream));
        meanwhile(&mut self.class);
        let answer = sender.join().unwrap()?;
        if answer.status == 201 {
            self.receipts.push((who, answer.json()["id"].take(), zip));
        }
        Some(answer.status)
    }

    fn hand_in(&mut self, number: u32) -> u16 {
        self.upload(number, |_| ()).unwrap()
    }

    #[track_caller]
    fn assert_uploads_are_whole(&self) {
        for (who, id, zip) in &self.receipts {
            let kept = self.class.get(who, &format!("/submissions/{id}/upload")).with(200);
            assert!(kept.body == *zip, "submission {id} has changed");
        }
    }

    /// `twin` gets each team's last upload, and must end with the same ladder.
    #[track_caller]
    fn assert_ladder_is_that_of(&self, twin: &Class) {
        for who in STUDENTS {
            twin.hand_in(who, &self.receipts.iter().rfind(|it| it.0 == who).unwrap().2);
        }
        twin.settle();
        self.class.settle();
        for who in STUDENTS {
            let states = self.class.history(who, "state");
            assert!(states.as_array().unwrap().iter().all(|it| it == "scored"), "{states}");
        }
        for key in ["team", "alias", "rank", "score", "interval", "mark"] {
            assert_eq!(self.class.ladder(key), twin.ladder(key), "{key}");
        }
        let scores = twin.ladder("score");
        assert!(scores[0].as_f64() > scores[2].as_f64() && scores[2].is_number(), "{scores}");
    }
}

#[test]
fn twenty_kills_lose_no_upload_and_change_no_score() {
    let Some(mut promises) = Promises::start(course()) else { return };
    let twin = promises.twin();
    let mut unanswered = 0;
    for number in 0..20 {
        // A short wait ends in the upload, and a long one in a check or a game.
        let longest_microseconds = [3_000, 30_000, 300_000][draw(1, number, 3) as usize];
        let wait = Duration::from_micros(draw(2, number, longest_microseconds));
        let status = promises.upload(number, |class| {
            thread::sleep(wait);
            class.kill();
        });
        promises.class.restart();
        if status != Some(201) {
            unanswered += 1;
            assert_eq!(promises.hand_in(number), 201);
        }
        promises.assert_uploads_are_whole();
    }
    println!("{unanswered} kills came before the receipt");
    promises.assert_ladder_is_that_of(&twin);
}

/// A disk that only this thread and its processes see.
struct SmallDisk(PathBuf);

impl SmallDisk {
    fn at(folder: PathBuf) -> Option<Self> {
        if !has_root() || !has("mount namespaces", unshare(CloneFlags::CLONE_NEWNS).is_ok()) {
            return None;
        }
        let none = None::<&str>;
        mount(none, "/", none, MsFlags::MS_REC | MsFlags::MS_PRIVATE, none).unwrap();
        fs::create_dir_all(&folder).unwrap();
        mount(Some("tmpfs"), &folder, Some("tmpfs"), MsFlags::empty(), Some("size=64m")).unwrap();
        Some(Self(folder))
    }

    fn fill(&self) {
        let mut filler =
            File::options().create(true).append(true).open(self.0.join("filler")).unwrap();
        let error = io::copy(&mut io::repeat(0), &mut filler).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = umount2(&self.0, MntFlags::MNT_DETACH);
    }
}

#[test]
fn a_full_disk_loses_no_upload_and_changes_no_score() {
    let desk = course();
    let Some(disk) = SmallDisk::at(desk.path("course/server")) else { return };
    let Some(mut promises) = Promises::start(desk) else { return };
    let twin = promises.twin();
    for number in 0..6 {
        assert_eq!(promises.hand_in(number), 201);
    }
    // The games of those are still playing. A game that ends frees a little room.
    let refused = (6..90).find_map(|number| {
        disk.fill();
        Some(promises.hand_in(number)).filter(|&status| status != 201)
    });
    assert_eq!(refused, Some(507));
    promises.assert_uploads_are_whole();

    promises.class.kill();
    promises.class.restart();
    promises.assert_uploads_are_whole();
    promises.class.get("ada", "/ladder").with(200);

    fs::remove_file(disk.0.join("filler")).unwrap();
    for number in 6..9 {
        assert_eq!(promises.hand_in(number), 201);
    }
    promises.class.order("/staff/retry", "");
    promises.assert_ladder_is_that_of(&twin);
    promises.assert_uploads_are_whole();
}
