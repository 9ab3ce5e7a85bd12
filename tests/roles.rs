//! A team with a program for each role, through the real binary.
#![cfg(target_os = "linux")]

use crate::common::{Desk, assert_says};

const RULES: &str = "--rules robocup --set roles.ambulances=1 --set roles.brigades=0 \
                     --set roles.police=1 --set roles.centres=1";
const WORLD: &str = r#"version = 1
rounds = 5
map = ". B R"
starts = [{ at = [0, 0] }]
features = [{ kind = "blockade", at = [0, 1], work = 1 }]
stack = [{ at = [0, 0], layers = [{ kind = "survivor", energy = 9 }] }]
"#;
const ROLES: &str = "[roles]\nambulance = 'sh carry.sh'\npolice = ['sh', 'clear.sh']\n";

/// Gives these commands, one a turn, and then sleeps.
fn script(commands: &str) -> String {
    format!(
        "echo \"$0 is $ARES_ROLE\" >&2; set -- {commands}; echo CONNECT
         while read -r line; do case $line in ROUND_START*)
             echo \"${{1:-SLEEP}}\"; echo END_TURN; [ $# = 0 ] || shift
         esac; done"
    )
}

/// The survivor is rescued only if the ambulance and the police each run their own program.
fn desk_with(manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("street.toml", WORLD).write("class/team/agent.toml", manifest);
    desk.write("class/team/carry.sh", script("LOAD 'MOVE(EAST)' 'MOVE(EAST)' UNLOAD"));
    desk.write("class/team/clear.sh", script("'CLEAR(ROW 0, COL 1)'"));
    desk.write("class/team/rest.sh", script(""));
    desk
}

#[test]
fn each_role_runs_its_own_program_in_a_game_and_in_a_rerun() {
    let desk = desk_with(&format!("run = 'sh rest.sh'\n{ROLES}"));
    let teams = "--team builtin:idle --team class/team";
    let result =
        desk.json(&format!("run street.toml {RULES} {teams} --logs logs --replay game.ares"));
    assert_eq!(result["teams"][1]["saved_alive"], 1);
    for (id, line) in
        [(4, "carry.sh is ambulance"), (5, "clear.sh is police"), (6, "rest.sh is centre")]
    {
        assert_says(&desk.read(&format!("logs/{id}.log")), line);
        let rerun = desk.json(&format!("rerun game.ares --agent {id} --team class/team"));
        assert!(rerun["difference"].is_null() && rerun["rounds"] == 4, "{rerun}");
    }
    desk.ares("verify game.ares").succeeded();
}

#[test]
fn an_agent_without_a_program_fails_and_says_why() {
    let desk = desk_with(ROLES);
    let team = &desk.json(&format!("run street.toml {RULES} --team class/team"))["teams"][0];
    assert_eq!(team["saved_alive"], 1);
    assert_says(&team["agents"][2]["reason"].to_string(), "neither run nor roles.centre");
    let classic = desk.json("run village --agents 1 --team class/team");
    assert_says(
        &classic["teams"][0]["agents"][0]["reason"].to_string(),
        "these rules have no roles",
    );
}

#[test]
fn a_mistake_among_the_roles_is_named() {
    for (line, cause) in [
        (
            "center = 'sh rest.sh'",
            "agent.toml:4: there is no role center; the roles are ambulance,",
        ),
        ("centre = ' '", "agent.toml:4: roles.centre is empty"),
    ] {
        let desk = desk_with(&format!("{ROLES}{line}"));
        desk.ares(&format!("run street.toml {RULES} --team class/team")).refused(2, cause);
    }
}

#[test]
fn a_tournament_keeps_the_roles_and_lets_the_course_override_them() {
    let desk = desk_with(&format!("{ROLES}centre = 'sh rest.sh'"));
    let run = format!(
        "tournament class --worlds street.toml {RULES} --out out --seeds 1 --sandbox auto --secret 1"
    );
    let saved = |run: &str| {
        let standings = desk.json(run);
        let teams = standings["teams"].as_array().unwrap();
        teams.iter().find(|team| team["name"] == "team").unwrap()["score"].as_f64().unwrap()
    };
    assert!(saved(&run) > 0.0);
    desk.write("course.toml", "version = 1\n[teams.team]\nrun = 'sh rest.sh'");
    assert_eq!(saved(&format!("{run} --config course.toml")), 0.0);
}

#[test]
fn the_check_looks_at_every_roles_program() {
    let check = |centre: &str| {
        let desk = desk_with(&format!("{ROLES}centre = '{centre}'"));
        desk.ares(&format!("check class/team {RULES}"))
    };
    check("sh rest.sh").succeeded();
    let lacking = check("nolang rest.nl");
    assert_says(&(lacking.stdout + &lacking.stderr), "nolang");
}
