//! A wrong world is refused with its file, line and cause, and a doubtful one gets a warning.

use std::path::Path;

use ares_files::load;
use ares_wid::limits;
use ares_wid::rules::Rules;
use ares_wid::world::ParsedWorld;

use crate::scene::{changed, world};
use crate::world_formats::{AEGIS, ARES, NATIVE, protobuf};

fn refusal(file: impl AsRef<[u8]>) -> String {
    ParsedWorld::from_bytes("w", file.as_ref()).unwrap_err().to_string()
}

/// Each case replaces some text of `file`, and gives the start of the refusal.
#[track_caller]
fn assert_refusals(file: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        let refusal = refusal(file.replacen(old, new, 1));
        assert!(refusal.starts_with(expected), "{refusal}\nshould start with\n{expected}");
    }
}

fn advice(file: &str, rules: &str) -> Vec<String> {
    let loaded = ParsedWorld::from_bytes("w", file.as_bytes()).unwrap();
    loaded.advice(&changed(Rules::default(), rules)).iter().map(ToString::to_string).collect()
}

#[test]
fn faults_in_a_native_world() {
    let cases = [
        ("seed = 7", "sede = 7", "w:3: unknown field `sede`"),
        (". . X", ". . ?", "w:10: '?' is no kind of cell"),
        (". . X", ". .", "w:10: this row has 2 cells, but the map's first has 3"),
        ("4 1 1", "4 1.5 1", "w:15: \"1.5\" is no move cost"),
        ("4 1 1\n", "", "w:13: costs has 1 rows, but the map has 2"),
        ("[1, 1]", "[2, 1]", "w:22: (2,1) is off the 2 x 3 map"),
        ("count = 2", "count = 0", "w:20: team, agent and count start at 1"),
        ("agents = 2, ", "", "w:28: rubble has exactly the keys agents and energy"),
        ("\"group\"", "\"crowd\"", "w:30: a layer's kind is"),
        ("energy = 4", "energy = -4", "w:31: invalid value: integer `-4`, expected a whole number"),
    ];
    assert_refusals(NATIVE, &cases);
    let twice = format!("{NATIVE}[[stack]]\nat = [0, 0]\nlayers = []");
    assert_eq!(refusal(twice), "w:34: (0,0) already has a stack");
}

#[test]
fn faults_in_an_ares_world() {
    let cases = [
        ("Size (2,3)", "", "w:1: the world has no Size"),
        ("Mid 3, ", "", "w:3: expected three levels"),
        (
            "Fire_Grids",
            "Lava_Grids",
            "w:9: expected Fire_Grids, Killer_Grids or Charging_Grids, found Lava",
        ),
        ("Move_Cost 4", "Move_Cost -4", "w:14: expected a whole number, found -4"),
        ("RB(10,2)", "RB(10)", "w:15: expected RB(energy,agents)"),
        ("RB(10,2); }\n}", "RB(10,2); }", "w:15: expected }, found the end of the file"),
    ];
    assert_refusals(ARES, &cases);
}

#[test]
fn faults_in_an_aegis_world() {
    let cases = [
        ("\"seed\": 7,", "\"seed\": 7", "w:4: expected `,` or `}`"),
        ("\"gid\": 2", "\"gid\": 0", "w:8: a group's spawn needs a gid"),
        ("fire_cells", "lava_cells", "w:11: unknown variant `lava_cells`"),
        ("[{ \"x\": 2, \"y\": 1 }]", "[{ \"X\": 2 }]", "w:11: unknown field `X`"),
        ("\"move_cost\": 4", "\"move_cost\": 2000000000", "w:15: the move cost at (1,0) is"),
        ("\"sv\"", "\"cat\"", "w:20: unknown variant `cat`"),
    ];
    assert_refusals(AEGIS, &cases);
}

#[test]
fn a_protobuf_world_cut_short_is_refused_wherever_the_cut_falls() {
    let file = protobuf(&[]);
    for length in 5..file.len() {
        let refusal = refusal(&file[..length]);
        assert!(refusal.starts_with("w: this AEGIS world is damaged: "), "{refusal}");
    }
}

#[test]
fn what_is_no_world_is_refused() {
    assert_eq!(refusal(""), "w:1: this is no world: not native TOML, ARES or AEGIS");
    assert_eq!(
        refusal("version = 1\nmap = 'FX'"),
        "w: every cell is deadly or blocked, so no agent could start"
    );
    let missing = load::world(Path::new("no-such-world")).unwrap_err();
    assert!(missing.cause.starts_with("there is no such file; the shipped worlds are "));
}

#[test]
fn a_newer_version_is_refused_before_its_content_is_judged() {
    assert_eq!(
        refusal("flood = true\nversion = 2"),
        "w:2: this world has version 2, and this release of ARES reads up to version 1; upgrade ARES"
    );
}

#[test]
fn limits_are_refused_by_name() {
    let cases = [
        ("seed = 7", "seed = 9007199254740992", "w:3: the seed is 9007199254740992, and the limit"),
        ("rounds = 6", "rounds = 1000001", "w:4: the number of rounds is 1000001, and the limit"),
        ("energy = 60", "energy = 0", "w:5: the agents' energy is 0, and the limit"),
        ("count = 3", "count = 1000000001", "w:30: a figure of the layer at (0,0) is 1000000001"),
        ("serial = 5", "serial = 4000000000", "w:29: the serial number at (0,0) is 4000000000"),
    ];
    assert_refusals(NATIVE, &cases);
    let cases = [
        (
            "(2,3)",
            "(1025,3)",
            "w:3: the world is 1025 x 3, and the limit is from 1 x 1 to 1024 x 1024",
        ),
        (
            "Rubble(3,1);",
            &"RB(3,1);".repeat(257),
            "w:14: (1,0) has more than the limit of 256 layers",
        ),
    ];
    assert_refusals(ARES, &cases);
    assert_refusals(
        AEGIS,
        &[("\"width\": 3", "\"width\": 2000000000", "w:3: the world is 2 x 2000000000")],
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    let problem = load::world(file.path()).unwrap_err();
    assert_eq!(problem.cause, "the file is larger than the limit of 256 MiB");
}

#[test]
fn places_off_the_map_are_skipped_with_a_warning_in_the_older_formats() {
    let skipped = "is off the 2 x 3 map, and is skipped";
    let ares = ARES.replace("(2,1,0,1)", "(2,1,5,1)");
    assert_eq!(advice(&ares, ""), [format!("w:5: the start place at (5,1) {skipped}")]);
    let aegis = AEGIS.replace("\"x\": 0, \"y\": 0", "\"x\": 8, \"y\": 0");
    assert_eq!(advice(&aegis, ""), [format!("w:15: the stack at (1,8) {skipped}")]);
}

#[test]
fn rubble_that_is_lowered_or_too_heavy_gets_a_warning() {
    let heavy = "w:28: rubble at (0,0) needs 2 agents";
    assert_eq!(advice(NATIVE, "game.agents=2"), [""; 0]);
    assert_eq!(advice(NATIVE, "game.agents=1"), [format!("{heavy}, but a team has 1")]);
    let lowered = format!("{heavy}, and rubble.max_lift lowers it to 1");
    assert_eq!(advice(NATIVE, "game.agents=1 rubble.max_lift=1"), [lowered]);
}

#[test]
fn a_hopeless_world_gets_warnings() {
    let file = "version = 1\nmap = 'FX.'\nstarts = [{ at = [0, 0] }]
                stack = [{ at = [0, 2], layers = [{ kind = 'survivor', energy = 0 }] }]";
    let warnings = [
        "w: an agent that starts at (0,0) dies there unless it moves at once",
        "w:4: no agent can reach the survivors at (0,2) alive",
        "w: nobody can score by a rescue here: all its survivors have energy 0, and score.dead is \
         0, so the game ends after one round",
    ];
    assert_eq!(advice(file, ""), warnings);
    assert_eq!(advice(file, "score.dead=1"), warnings[..2]);
}

#[test]
fn the_last_of_an_agents_places_wins_with_a_warning() {
    let twice = ARES.replace("(2,1,0,1)", "(2,1,1,1) (2,1,0,1)");
    assert_eq!(world(&twice), world(ARES));
    assert_eq!(advice(&twice, ""), ["w:5: this agent has a later place, so this one is skipped"]);
}

/// Such a file is parsed in pieces.
#[test]
fn a_large_native_world_reads_as_a_small_one_does() {
    let stack = |cell: usize| {
        let layer = format!("{{ kind = 'survivor', energy = {} }}", cell + 1);
        format!("[[stack]]\nat = [{}, {}]\nlayers = [{layer}]\n", cell / 60, cell % 60)
    };
    let map = format!("{}\n", ".".repeat(60)).repeat(60);
    let file =
        format!("version = 1\nmap = '''\n{map}'''\n{}", String::from_iter((0..3600).map(stack)));
    let read = |file: &str| ParsedWorld::from_bytes("large", file.as_bytes()).unwrap().world;
    let in_pieces = read(&file);
    assert_eq!(in_pieces.census().alive, 3600);
    assert_eq!(in_pieces, read(&file.replace("[[stack]]", "[[ stack ]]")));

    let described = file.replacen("map =", "description = '''\n[[stack]]'''\nmap =", 1);
    assert_eq!(read(&described).description, "[[stack]]");
    assert!(read(&format!("{file}[levels]\nlow = 1\nmid = 2\nhigh = 3\n")).levels.is_some());
    for (old, new) in [
        ("[59, 59]", "[59, 60]"),
        ("energy = 3600", "energy = -1"),
        ("'survivor', energy = 3600", "'ghost', energy = 1"),
    ] {
        let faulty = file.replacen(old, new, 1);
        assert_eq!(refusal(&faulty), refusal(faulty.replace("[[stack]]", "[[ stack ]]")));
    }
}
