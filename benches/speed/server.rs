//! The class server in the last minute before a deadline.

use std::thread;
use std::time::{Duration, Instant};

use crate::class::{Class, team, zip};
use crate::common::Desk;

const TEAMS: u32 = 200;
/// The uploads are spread over this time.
const RUSH: Duration = Duration::from_secs(50);
const IDLE: Duration = Duration::from_secs(15);
const PAGES: [(&str, &str); 3] = [("s0", "/"), ("s1", "/ladder"), ("staff", "/staff")];
const BETWEEN_VISITS: Duration = Duration::from_millis(25);

pub fn a_rush_of_uploads() {
    let class = class_with_a_full_ladder();
    let (idle, _) = visit_while(&class, || thread::sleep(IDLE));

    let [agent, sdk] = ["agent.py", "ares.py"].map(|it| class.desk.read(&format!("starter/{it}")));
    let own_zip = |number| zip(&[("agent.py", &format!("{agent}# {number}\n")), ("ares.py", &sdk)]);
    let zips = Vec::from_iter((0..TEAMS).map(own_zip));
    let (began, mut receipts, mut took) = (Instant::now(), Vec::new(), Duration::ZERO);
    let (busy, share_with_games) = visit_while(&class, || {
        let hand_in = |number: u32| {
            thread::sleep((RUSH * number / TEAMS).saturating_sub(began.elapsed()));
            class.hand_in(&format!("s{number}"), &zips[number as usize])
        };
        receipts = thread::scope(|scope| {
            let students = Vec::from_iter((0..TEAMS).map(|it| scope.spawn(move || hand_in(it))));
            Vec::from_iter(students.into_iter().map(|student| student.join().unwrap()))
        });
        took = began.elapsed();
    });

    let is_kept = |&number: &usize| {
        let (who, id) = (format!("s{number}"), &receipts[number]["id"]);
        class.get(&who, &format!("/submissions/{id}/upload")).body == zips[number]
            && class.history(&who, "state")[1] != "refused"
    };
    let kept = (0..zips.len()).filter(is_kept).count();
    println!("{TEAMS} uploads took {took:.0?}; {kept} were kept whole");
    println!("games were waiting or playing at {:.0}% of the visits", 100.0 * share_with_games);
    for (((_, page), idle), busy) in PAGES.iter().zip(idle).zip(busy) {
        let ratio = busy.div_duration_f64(idle);
        println!("{page}: 95th percentile {busy:.1?}, {ratio:.1} times the idle {idle:.1?}");
    }
}

/// A teamwork course whose ladder has two districts, and in which each team has a score already.
fn class_with_a_full_ladder() -> Class {
    let desk = Desk::new();
    let rows = (0..TEAMS).map(|it| format!("Student {it},s{it}@example.edu,team {it}\n"));
    desk.write("roster.csv", "name,email,team\n".to_owned() + &String::from_iter(rows));
    desk.ares("new starter").succeeded();
    desk.ares("course course").succeeded();
    std::fs::create_dir(desk.path("course/ladder")).unwrap();
    for name in ["north", "south"] {
        desk.ares(&format!("world new course/ladder/{name}.toml --family district")).succeeded();
    }
    let command = desk.command("serve course --roster roster.csv --port 0");
    let class = Class::start_with(desk, command).expect("the server needs a sandbox");
    for number in 0..TEAMS {
        class.hand_in(&format!("s{number}"), team(number as usize % 5));
    }
    // This takes longer than a test may wait.
    while class.get("staff", "/api/status").json()["waiting"] != 0 {
        thread::sleep(Duration::from_secs(1));
    }
    class
}

/// Each page's 95th percentile, and the share of the visits at which the queue had work.
fn visit_while(class: &Class, meanwhile: impl FnOnce() + Send) -> ([Duration; 3], f64) {
    let (mut times, mut with_games) = (PAGES.map(|_| Vec::new()), 0);
    thread::scope(|scope| {
        let work = scope.spawn(meanwhile);
        while !work.is_finished() {
            for ((who, page), times) in PAGES.iter().zip(&mut times) {
                thread::sleep(BETWEEN_VISITS);
                let began = Instant::now();
                class.get(who, page).with(200);
                times.push(began.elapsed());
            }
            with_games += u32::from(class.get("staff", "/api/status").json()["waiting"] != 0);
        }
    });
    let share = f64::from(with_games) / times[0].len() as f64;
    let percentile = |mut times: Vec<Duration>| {
        times.sort();
        times[times.len() * 95 / 100]
    };
    (times.map(percentile), share)
}
