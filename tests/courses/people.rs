//! Whose row each mark goes to.

use std::fs;

use serde_json::json;

use super::{CANVAS, filled, play, played, saving};
use crate::common::{Desk, assert_says};

fn roster(desk: &Desk, team: &str, members: &str) {
    let roster = format!("version = 1\n[[roster]]\nteam = '{team}'\nmembers = [{members}]");
    desk.write("out/grades.toml", roster);
}

#[test]
fn the_number_in_a_canvas_groups_name_is_nobodys_id() {
    let desk = played(&[("team_3_4101_90100_", 5), ("blue_3_4102_90200_", 6)]);
    assert_eq!(filled(&desk, CANVAS).0, ["5", "6", "", ""]);

    let (marks, warnings) = filled(&played(&[("team_3_4101_90100_", 5)]), CANVAS);
    assert_eq!(marks, ["", "", "", ""]);
    assert_says(&warnings, "could be Lovelace, Ada (4101) or Noether, Emmy (3)");

    let desk = Desk::new();
    play(desk.write("class/noetheremmy_3_4101_2026_a.sh", saving(7)), "class");
    assert_eq!(filled(&desk, CANVAS).0, ["", "", "", "7"]);
}

#[test]
fn a_roster_follows_its_canvas_group_when_another_member_hands_in() {
    for group in ["team08", "owls"] {
        let [first, again] = ["4101_90008_", "LATE_4102_90108_"].map(|it| format!("{group}_{it}"));
        for class in [&[(&*first, 5), (&*again, 9)][..], &[(&*again, 9)]] {
            let desk = played(class);
            for name in [group.to_owned(), format!("{group} (4101)")] {
                roster(&desk, &name, "'ada', 'alan'");
                assert_eq!(filled(&desk, CANVAS).0, ["9", "9", "9", ""], "{name} of {class:?}");
            }
        }
    }
    let desk = played(&[("lovelaceada_4101_90008_", 5)]);
    roster(&desk, "lovelaceada (4999)", "'alan'");
    desk.write("export.csv", CANVAS.replace("@@", ""));
    desk.ares("grades out --sheet export.csv")
        .refused(2, "there is \"lovelaceada (4101)\", and if");
}

#[test]
fn canvas_anonymous_grading_is_named_with_its_cure() {
    let desk = played(&[("anon_qD3nX_90100_", 5), ("LATE_anon_41011_90200_", 6)]);
    let (marks, warnings) = filled(&desk, &CANVAS.replace("4101", "41011"));
    assert_eq!(marks, ["", "", "", ""]);
    assert_says(&warnings, "turn anonymous grading off");
    assert!(!warnings.contains("not in the sheet"), "{warnings}");
}

#[test]
fn brightspace_may_put_a_login_beside_the_name() {
    let folder = |who| format!("{who} - Sep 20, 2026 935 PM/");
    let class =
        ["1-9 - al01 Ada Lovelace", "2-9 - al02 Ada Lovelace", "3-9 - Grace Kelly"].map(folder);
    let desk = played(&[(&class[0], 5), (&class[1], 6), (&class[2], 7)]);
    let title = "A1 Points Grade <Numeric MaxPoints:40>,End-of-Line Indicator";
    let named = format!(
        "Username,Last Name,First Name,{title}\n#al02,Lovelace,Ada,@@,#\n#al01,Lovelace,Ada,@@,#\n\
         #grace,Hopper,Grace,@@,#\n"
    );
    let bare = format!("Username,{title}\n#al02,@@,#\n#al01,@@,#\n#grace,@@,#\n");
    for sheet in [named, bare] {
        assert_eq!(filled(&desk, &sheet).0, ["6", "5", ""]);
    }
}

#[test]
fn moodles_blind_marking_works_in_any_language_with_or_without_names() {
    let sheet = |header: &str, row: &dyn Fn(&str, &str) -> String| {
        let rows = [("18", "Grace Hopper"), ("17", "Ada Lovelace"), ("19", "Alan Turing")];
        let rows = rows.map(|(id, name)| row(id, name) + ",@@,40.00,-\n");
        format!("{header}\n{}", rows.concat())
    };
    let (english, german) = ("Grade,Maximum grade,Last modified", "Bewertung,Bestwertung,Zuletzt");
    let sheets = [
        sheet(&format!("Identifier,Status,{english}"), &|id, _| {
            format!("Participant {id},Submitted")
        }),
        sheet(&format!("Identifier,Full name,Status,{english}"), &|id, name| {
            format!("Participant {id},Participant {id} ({name}),Submitted")
        }),
        sheet(&format!("ID,Status,{german}"), &|id, _| format!("Teilnehmer/in{id},Abgegeben")),
        sheet(&format!("ID,Name,Status,{german}"), &|id, name| {
            format!("Teilnehmer/in{id},Teilnehmer/in {id} ({name}),Abgegeben")
        }),
    ];
    let [ada, grace] = [17, 18].map(|id| format!("Teilnehmerin_{id}_assignsubmission_file/"));
    let (both, one) = (played(&[(&ada, 5), (&grace, 6)]), played(&[(&ada, 5)]));
    for sheet in &sheets {
        assert_eq!(filled(&both, sheet).0, ["6", "5", ""], "{sheet}");
    }
    assert_eq!(filled(&one, &sheets[2]).0, ["", "5", ""]);
    roster(&one, "Teilnehmerin (17)", "'Alan Turing', 'Teilnehmer/in 18'");
    assert_eq!(filled(&one, &sheets[3]).0, ["5", "5", "5"]);

    let groups = played(&[
        ("Red_19_assignsubmission_file/", 5),
        ("Gone_18_assignsubmission_file/", 6),
        ("19/", 7),
    ]);
    let group = |id: &str| if id == "19" { "Blue" } else { "Red" };
    for (header, word) in [
        (format!("Identifier,Status,Group,{english}"), "Participant "),
        (format!("ID,Status,Gruppe,{german}"), "Teilnehmer/in"),
    ] {
        let (marks, warnings) =
            filled(&groups, &sheet(&header, &|id, _| format!("{word}{id},-,{}", group(id))));
        assert_eq!(marks, ["5", "5", ""]);
        assert_says(&warnings, "no such student or group as Gone");
    }
}

#[test]
fn an_id_or_a_name_from_another_system_marks_no_stranger() {
    let desk = played(&[
        ("Bo Li_4101_assignsubmission_file/", 5),
        ("4102-9 - Cy Po - Oct 9, 2026 900 AM/", 6),
    ]);
    assert_eq!(filled(&desk, CANVAS).0, ["", "", "", ""]);

    let desk = Desk::new();
    let submitter = "{':name': Ada Lovelace, ':email': other@example.edu}";
    desk.write(
        "class/submission_metadata.yml",
        format!("submission_1: {{':submitters': [{submitter}]}}"),
    );
    play(desk.write("class/submission_1/agent.sh", saving(5)), "class");
    assert_eq!(filled(&desk, &CANVAS.replace(",ada,", ",ada@example.edu,")).0, ["", "", "", ""]);
}

#[test]
fn blackboards_sheet_comes_back_as_it_was_but_for_the_marks() {
    let [ada, grace] =
        ["alove", "300"].map(|who| format!("HW_1_{who}_attempt_2026-10-01-12-00-00_"));
    let desk = played(&[(&ada, 5), (&grace, 6)]);
    let english = "Last Name;First Name;Username;Student ID;Last Access;Availability;\
        Total [Total Pts: up to 30 Score] |11;A1, [new] [Total Pts: 20 Score] |1234";
    let spanish = "Apellidos;Nombre;Nombre de usuario;ID de estudiante;Último acceso;Disponibilidad;\
        Total [Puntos totales: hasta 30 Puntuación] |11;A1 [Puntos totales: 20 Puntuación] |1234";
    let sheet = |header: &str, [ada, grace]: [&str; 2], separator: &str| {
        let rows = [
            header.to_owned(),
            format!("Lovelace;Ada;ALove;300;2026-10-01 12:00:00;Yes;;{ada}"),
            format!("Hopper;Grâce;300;301;;Yes;;{grace}"),
            "Turing;Alan;alan;302;;Yes;;".to_owned(),
        ];
        let quoted =
            rows.map(|row| format!("\"{}\"\n", row.replace(';', &format!("\"{separator}\""))));
        format!("\u{feff}{}", quoted.concat())
    };
    let wide = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (header, options, mark) in [(english, "", "2.5"), (spanish, "--decimal comma", "2,5")] {
        let forms = |marks| {
            [
                ("csv", sheet(header, marks, ",").into_bytes()),
                ("xls", wide(sheet(header, marks, "\t"))),
            ]
        };
        for ((ending, export), (_, wanted)) in
            forms(["Needs Grading", ""]).into_iter().zip(forms([mark, "3"]))
        {
            desk.write(&format!("gc.{ending}"), export);
            let result = desk.json(&format!("grades out --sheet gc.{ending} {options}"));
            assert_eq!(fs::read(desk.path(&format!("gc-marked.{ending}"))).unwrap(), wanted);
            assert_eq!(result["sheet"]["system"], "blackboard");
            assert!(!result["warnings"].to_string().contains("Needs Grading"));
        }
    }
    desk.write("gc.csv", sheet(&english.replace("20 Score", "20 Percentage"), ["", ""], ","));
    desk.ares("grades out --sheet gc.csv --column 1234").refused(2, "show it as Score");
}

#[test]
fn a_zero_without_a_round_is_named_and_a_held_team_has_no_rank() {
    let desk = Desk::new();
    desk.write("class/good/agent.sh", saving(4)).write("class/idle/agent.sh", saving(0));
    desk.write("class/crash/agent.sh", "echo CONNECT; read -r line; exit 3");
    desk.write("class/empty/agent.sh", "").write("class/a.rar", "Rar!");
    play(&desk, "class");
    let result = desk.json("grades out");
    let teams = result["teams"].as_array().unwrap().iter();
    let row = |team: &serde_json::Value| {
        json!(["name", "rank", "score", "mark", "played"].map(|key| &team[key]))
    };
    assert_eq!(
        json!(Vec::from_iter(teams.map(row))),
        json!([
            ["good", 1, 0.1, 10.0, true],
            ["crash", 2, 0.0, 0.0, false],
            ["empty", 2, 0.0, 0.0, false],
            ["idle", 2, 0.0, 0.0, true],
            ["a", null, null, null, false]
        ])
    );
    let ran = desk.ares("grades out").succeeded();
    assert_says(&ran.stdout, "   -       -   none  a\n");
    for warnings in [ran.stderr, result["warnings"].to_string()] {
        assert_says(&warnings, "crash gets 0 without having played a round: in 1 of 1 games");
        assert_says(&warnings, "empty gets 0 without having played a round: it is empty");
        assert_eq!(warnings.matches("without having played").count(), 2);
    }
}

#[test]
fn another_members_upload_in_a_new_download_takes_the_groups_place() {
    for (group, teams) in [("team08", 1), ("owls", 2)] {
        let desk = played(&[(&format!("{group}_4101_90008_"), 5)]);
        desk.write(&format!("again/{group}_4102_90108_agent.sh"), saving(9));
        for _ in 0..2 {
            play(&desk, "again");
            assert_eq!(filled(&desk, CANVAS).0, ["9", "9", "", ""], "{group}");
            assert_eq!(desk.json("grades out")["teams"].as_array().unwrap().len(), teams);
        }
    }
}

#[test]
fn a_slip_that_would_give_wrong_marks_stops_the_grading() {
    let desk = played(&[("red/", 20)]);
    desk.write("roster.csv", "```\nname,email,team\nAda,ada@example.edu,red\n```\n");
    assert_eq!(desk.json("grades out --roster roster.csv")["people"].as_array().unwrap().len(), 1);
    desk.write("export.csv", "Student,ID,A1 (77)\nAda,4101,\n");
    let misspelt = "override = [{ person = 'adda@example.edu', mark = 1, reason = 'Appeal' }]";
    for (keys, flags, cause) in [
        ("curve = [[0, 0], [80, 100]]", "", "write 80% as 0.8"),
        (misspelt, "--roster roster.csv", "nobody is known as"),
        ("", "--sheet export.csv", "does not say what its column is out of"),
    ] {
        desk.write("out/grades.toml", format!("version = 2\n{keys}"));
        desk.ares(&format!("grades out {flags}")).refused(2, cause);
    }
}
