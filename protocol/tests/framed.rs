//! The framed dialects, whose clients need every space in its place.

use ares_protocol::Dialect::{Aegis2024, Aegis2025, Ares2014};
use ares_protocol::{
    Action, ActionResult, Address, AgentId, Briefing, Command, Dialect, Direction, Energy,
    GridKind, GridView, Layer, Location, Map, MapGrid, Notice, RuleValue, Surroundings, TeamId,
    TopLayer, Turn,
};

use crate::wire::{agents, mailed, read, send, written};

fn result_frame(dialect: Dialect, result: ActionResult) -> String {
    let turn = Turn { energy: Energy(9), result: Some(result), ..Turn::default() };
    written(dialect, Notice::Turn(&turn)).remove(3)
}

fn burning_grid() -> GridView {
    GridView {
        at: Location::new(0, 1),
        kind: GridKind::Fire,
        move_cost: Energy(4),
        agents: vec![AgentId(3), AgentId(2)],
        top: Some(TopLayer { id: 6, layer: Layer::Group { count: 2, energy: Energy(50) } }),
    }
}

/// Two rows: fire and charging, then killer and normal.
fn briefing_file(dialect: Dialect, figure: &str, move_cost: Option<Energy>) -> String {
    let kinds = [GridKind::Fire, GridKind::Charging, GridKind::Killer, GridKind::Normal];
    let grid = |(kind, survivors)| MapGrid { kind, move_cost, survivors };
    let briefing = Briefing {
        rules: [("briefing.survivors".into(), RuleValue::Word(figure.into()))].into(),
        team: Vec::new(),
        map: Map {
            facts: Vec::new(),
            rows: 2,
            cols: 2,
            grids: kinds.into_iter().zip([0, 7, 0, 35]).map(grid).collect(),
        },
    };
    String::from_utf8(dialect.briefing(&briefing)).unwrap()
}

#[test]
fn each_dialect_words_a_grid_in_its_own_way() {
    let observed = |dialect| {
        let (grid, signals) = (Some(burning_grid()), vec![Energy(50), Energy(0)]);
        result_frame(dialect, ActionResult::Observe { grid, signals })
    };
    assert_eq!(
        observed(Ares2014),
        "OBSERVE_RESULT ( ENG_LEV 9 , GRID_INFO ( NORMAL_GRID ( ROW_ID 0 , COL_ID 1 , \
         ON_FIRE TRUE , MV_COST 4 , NUM_AGT 2 , ID_List ( [ ID 1 , GID 2 ] , [ ID 2 , GID 1 ] , ) , \
         TOP_LAYER ( SURVIVOR_GROUP ( ID 6 , NUM_SV 2 , ENG_LV 50 ) ) ) ) , \
         NUM_SIG 2 , LIFE_SIG ( 50 , 0 , ) )"
    );
    assert_eq!(
        observed(Aegis2024),
        "OBSERVE_RESULT ( ENG_LEV 9 , CELL_INFO ( FIRE_CELL ( X 1 , Y 2 , \
         ON_FIRE TRUE , MV_COST 4 , NUM_AGT 2 , ID_LIST ( [ ID 1 , GID 2 ] , [ ID 2 , GID 1 ] ) , \
         TOP_LAYER ( SURVIVOR_GROUP ( ID 6 , NUM_SV 2 , ENG_LV 50 ) ) ) ) , \
         NUM_SIG 2 , LIFE_SIG ( 50 , 0 ) )"
    );
    assert_eq!(observed(Aegis2025), observed(Aegis2024).replace("ON_FIRE TRUE , ", ""));
    let september = observed(ares_protocol::Dialect::AegisSeptember2024);
    assert_eq!(september, observed(Aegis2024).replace("CELL", "GRID").replace("None", "NO_LAYERS"));
}

#[test]
fn both_aegis_dialects_label_the_surroundings_after_a_save() {
    let here = GridView { top: None, ..burning_grid() };
    let seen = Surroundings { here, signals: Vec::new(), around: Vec::new() };
    for dialect in [Aegis2024, Aegis2025] {
        let saved = result_frame(dialect, ActionResult::Save(seen.clone()));
        assert!(
            saved.starts_with("SAVE_SURV_RESULT ( ENG_LEV 9 , SUR_INFO CURR_CELL ( "),
            "{saved}"
        );
        assert!(
            saved.contains("( None ) ) ) , NUM_SIG 0 , LIFE_SIG (  ) , NORTH_WEST ( NO_CELL )")
        );
        let dug = result_frame(dialect, ActionResult::Dig(seen.clone()));
        assert!(dug.starts_with("TEAM_DIG_RESULT ( ENG_LEV 9 , CURR_CELL ( "), "{dug}");
    }
}

#[test]
fn aegis_counts_from_the_south_west() {
    let act = |action| Ok(vec![Command::Act(action)]);
    assert_eq!(
        read(Aegis2025, "OBSERVE ( X 1 , Y 0 )"),
        act(Action::Observe { at: (2, 1).into() })
    );
    assert_eq!(
        read(Aegis2025, "MOVE ( CENTER )"),
        act(Action::Move { direction: Direction::StayPut })
    );
}

#[test]
fn predict_is_ignored_by_aegis_alone() {
    let predict = "PREDICT ( SURV_ID 0 , LABEL 5 )";
    assert_eq!(read(Aegis2024, predict), Ok(vec![]));
    assert!(read(Ares2014, predict).is_err());
}

#[test]
fn addresses_are_pairs_and_payloads_are_counted() {
    let frame = |size| {
        let list = "( [ ID 1 , GID 2 ] , [ ID 0 , GID 1 ] , )";
        format!("SEND_MESSAGE ( NumTo 2 , MsgSize {size} , ID_List {list} , MSG a ) MSG\n )")
    };
    let to = [agents(&[3]), vec![Address::Team { team: TeamId(1) }]].concat();
    assert_eq!(read(Ares2014, frame(8)), Ok(vec![send(to, "a ) MSG\n")]));
    let error = read(Ares2014, frame(99)).unwrap_err();
    assert_eq!(error.cause, "expected as many characters as MsgSize says");
}

#[test]
fn a_pair_that_names_nobody_is_heard_as_written() {
    for list in ["( [ ID 7 , GID 4 ] )", "( [ ID -1 , GID -1 ] )"] {
        let frame = format!("SEND_MESSAGE ( NumTo 1 , MsgSize 1 , ID_List {list} , MSG x )");
        let Command::Send(message) = read(Aegis2025, frame).unwrap().remove(0) else { panic!() };
        let head = "SEND_MESSAGE_RESULT ( IDFrom ( 1 , 1 ) , MsgSize 1 , NUM_TO 1";
        assert_eq!(
            written(Aegis2025, Notice::Turn(&mailed(message.to, "x")))[1],
            format!("{head} , IDS {list} , MSG x )")
        );
    }
}

#[test]
fn a_frame_that_is_no_command_gets_no_answer() {
    let error = read(Ares2014, "hello").unwrap_err();
    assert!(written(Ares2014, Notice::Unknown(&error)).is_empty());
}

#[test]
fn a_payload_cannot_crash_a_client_that_reads_ascii() {
    let frames = written(Ares2014, Notice::Turn(&mailed(vec![], b"a\0\xc3\xa9\xff")));
    assert!(frames[1].ends_with("MsgSize 4 , NUM_TO 0 , IDS ( ) , MSG a??? )"), "{}", frames[1]);
}

#[test]
fn the_ares_briefing_goes_row_by_row_and_marks_fire_as_a_killer() {
    assert_eq!(
        briefing_file(Ares2014, "chance", None),
        "Size: ( ROW 2 , COL 2 )\n[(0,0),(+F,+K,-C),  0%]\n[(0,1),(-F,-K,+C),  7%]\n\
         [(1,0),(-F,+K,-C),  0%]\n[(1,1),(-F,-K,-C), 35%]\n"
    );
}

#[test]
fn the_aegis_briefings_go_column_by_column_and_always_have_a_move_cost() {
    assert_eq!(
        briefing_file(Aegis2024, "chance", Some(Energy(3))),
        "Size: ( WIDTH 2 , HEIGHT 2 )\n[(0,0),(-F,+K,-C),  0%,3]\n[(0,1),(+F,-K,-C),  0%,3]\n\
         [(1,0),(-F,-K,-C), 35%,3]\n[(1,1),(-F,-K,+C),  7%,3]\n"
    );
    assert_eq!(
        briefing_file(Aegis2025, "chance", None),
        "Size: ( WIDTH 2 , HEIGHT 2 )\n[(0,0),(-F,+K,-C),False,1]\n[(0,1),(+F,-K,-C),False,1]\n\
         [(1,0),(-F,-K,-C),True,1]\n[(1,1),(-F,-K,+C),True,1]\n"
    );
}

#[test]
fn life_energy_becomes_a_share_of_the_largest() {
    let file = briefing_file(Ares2014, "life_energy", None);
    assert!(file.contains("+C), 20%]") && file.ends_with("-C),100%]\n"), "{file}");
}
