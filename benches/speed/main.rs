//! Every benchmark, as ratios within one run: `cargo bench --bench speed [-- SECTION...]`.
//!
//! The program also plays the bare loop's processes, when started with their role as its argument.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

mod aegis;
mod app;
mod bare;
#[allow(dead_code)]
#[path = "../../tests/page/browser.rs"]
mod browser;
mod builds;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../../tests/serve/class.rs"]
mod class;
#[allow(dead_code)]
#[path = "../../tests/common/mod.rs"]
mod common;
mod copies;
mod fire;
mod footprint;
mod grader;
mod harness;
mod marks;
#[allow(dead_code)]
#[path = "../../tests/app/served.rs"]
mod served;
#[cfg(target_os = "linux")]
mod server;
mod starters;
mod studio;
mod turns;
mod viewer;

const SECTIONS: &[(&str, fn())] = &[
    ("run", starters::one_game),
    ("tournament", starters::tournaments),
    ("aegis", aegis::each_agent_on_each_world),
    ("pipe", turns::against_the_bare_loop),
    ("replay", turns::cost_of_a_replay),
    ("fire", fire::a_round_against_its_front),
    ("builds", builds::a_second_run_against_its_game),
    ("memory", footprint::large_jobs),
    ("viewer", viewer::opening_and_seeking),
    ("app", app::first_frame_and_frame_rate),
    ("studio", studio::in_process_and_a_study),
    ("jobs", grader::two_jobs_against_one),
    ("many", grader::many_games),
    ("grades", marks::ten_times_the_rows),
    #[cfg(target_os = "linux")]
    ("server", server::a_rush_of_uploads),
    ("copies", copies::ten_times_the_class),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    match wanted.first().map(String::as_str) {
        Some(bare::ECHO) => bare::echo(),
        _ => {
            for (name, section) in SECTIONS {
                if wanted.is_empty() || wanted.iter().any(|word| word == name) {
                    println!("== {name}");
                    section();
                }
            }
        }
    }
}
