//! How `ares grades` grows with the gradebook.

use std::fmt::Write;

use crate::harness::{Bench, medians, timed};

/// A team has this many members, so a larger class has more teams too.
const MEMBERS: usize = 10;
const MOST: f64 = 12.0;

/// A name of letters alone, which differs for each number.
fn name(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

/// A tournament, a Canvas sheet, a roster by name for each team, and a penalty for one of its members.
fn class_of(rows: usize) -> Bench {
    let bench = Bench::new();
    let mut sheet =
        "Student,ID,SIS User ID,SIS Login ID,Section,Rescue (77)\nPoints Possible,,,,,20.00\n"
            .to_owned();
    let mut policy = "version = 1\npoints = 20\n".to_owned();
    for team in 0..rows / MEMBERS {
        let people = team * MEMBERS..(team + 1) * MEMBERS;
        for at in people.clone() {
            let (name, id) = (name(at), 100_000 + at);
            writeln!(sheet, "\"Last{name}, First\",{id},3{id},{name}@example.edu,L01,").unwrap();
        }
        let members = Vec::from_iter(people.map(|at| format!("First Last{}", name(at))));
        writeln!(policy, "[[roster]]\nteam = 't{team}'\nmembers = {members:?}").unwrap();
        writeln!(policy, "[[penalty]]\nperson = '{}'\npoints = 1\nreason = 'Late'", members[0])
            .unwrap();
        let agent = format!("team={team}\necho CONNECT; while read -r _; do echo END_TURN; done");
        bench.write(&format!("class/t{team}/agent.sh"), agent);
    }
    let world = bench.world(12);
    let options = "--agents 1 --rounds 2 --seeds 1 --out out";
    timed(&mut bench.ares(&format!("tournament class --worlds {world} {options}")));
    bench.write("sheet.csv", sheet);
    bench.write("out/grades.toml", policy);
    bench
}

pub fn ten_times_the_rows() {
    let seconds = |bench: &Bench, rows: usize| {
        let (seconds, output) = timed(&mut bench.ares("grades out --sheet sheet.csv"));
        assert!(String::from_utf8_lossy(&output).contains(&format!("Wrote {rows} marks")));
        seconds
    };
    let (small, large) = (class_of(1000), class_of(10_000));
    let [small, large] = medians([&|| seconds(&small, 1000), &|| seconds(&large, 10_000)]);
    println!(
        "`ares grades` takes {small:.3} s for 1,000 rows in 100 teams and {large:.3} s for 10,000 \
         in 1,000: {:.1} times as long, where at most {MOST} is wanted",
        large / small
    );
}
