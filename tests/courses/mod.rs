//! From each course system's download to its filled sheet.
#![cfg(target_os = "linux")]

mod class;
mod lateness;
mod packages;
mod people;
mod rosters;
mod terms;

use crate::common::Desk;

/// So many people lie under the start, and a team's mark out of this is the number that it saves.
const PEOPLE: usize = 40;

/// Plays the folder or zip `class`.
fn play(desk: &Desk, class: &str) {
    let layers = "{ kind = 'survivor', energy = 900 }, ".repeat(PEOPLE);
    let world = format!(
        "version = 1\nrounds = {PEOPLE}\nmap = '''\n. .\n. .\n'''\nstarts = [{{ at = [0, 0] }}]\n\
         [[stack]]\nat = [0, 0]\nlayers = [{layers}]\n"
    );
    desk.write("cellar.toml", world);
    let options = "--worlds cellar.toml --out out --seeds 1 --agents 1 --sandbox auto";
    desk.ares(&format!("tournament {class} {options}")).succeeded();
}

/// Each prefix starts the name of an `agent.sh` that saves so many people.
fn played(class: &[(&str, usize)]) -> Desk {
    let desk = Desk::new();
    for (prefix, people) in class {
        desk.write(&format!("class/{prefix}agent.sh"), saving(*people));
    }
    play(&desk, "class");
    desk
}

const CANVAS: &str = "Student,ID,SIS Login ID,Section,A1 (77)\nPoints Possible,,,,40.00\n\
    \"Lovelace, Ada\",4101,ada,L01,@@\n\"Hopper, Grace\",4102,grace,L01,@@\n\
    \"Turing, Alan\",4103,alan,L01,@@\n\"Noether, Emmy\",3,emmy,L01,@@\n";

/// A shell agent that saves so many people.
fn saving(people: usize) -> String {
    format!(
        "echo CONNECT\nleft={people}\nwhile read -r line; do\n\
         [ \"$line\" = ROUND_START ] || continue\n\
         [ $left -gt 0 ] && echo SAVE_SURV\nleft=$((left - 1))\necho END_TURN\ndone\n"
    )
}

/// Fills `sheet`, in which `@@` stands in each mark's cell. Gives the marks and the warnings.
fn filled(desk: &Desk, sheet: &str) -> (Vec<String>, String) {
    desk.write("export.csv", sheet.replace("@@", ""));
    let warnings = desk.ares("grades out --sheet export.csv").succeeded().stderr;
    let copy = desk.read("export-marked.csv");
    assert_eq!(copy.lines().count(), sheet.lines().count());
    let mark = |(row, marked): (&str, &str)| {
        let (before, after) = row.split_once("@@")?;
        Some(marked.strip_prefix(before).unwrap().strip_suffix(after).unwrap().to_owned())
    };
    (sheet.lines().zip(copy.lines()).filter_map(mark).collect(), warnings)
}
