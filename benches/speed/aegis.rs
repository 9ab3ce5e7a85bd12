//! Agents of today's AEGIS, in ARES and under `aegis launch`, with the same Python.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::harness::{ARES, timed};

/// The names in one of a project's folders, without their endings.
fn names(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.path().file_stem().unwrap().display().to_string();
    let mut names = Vec::from_iter(fs::read_dir(folder).unwrap().flatten().map(name));
    names.sort();
    names
}

pub fn each_agent_on_each_world() {
    let (Some(aegis), Some(projects)) = (env::var_os("AEGIS"), env::var_os("AEGIS_PROJECTS"))
    else {
        return println!("skipped: set AEGIS and AEGIS_PROJECTS");
    };
    let aegis = PathBuf::from(aegis);
    let path = format!("{}:{}", aegis.parent().unwrap().display(), env::var("PATH").unwrap());
    for project in env::split_paths(&projects) {
        let play = |program: &Path, line: String| {
            let mut command = Command::new(program);
            command.args(line.split(' ')).args(["--rounds", "100"]).current_dir(&project);
            timed(command.env("PATH", &path).env_remove("LD_LIBRARY_PATH"))
        };
        let worlds = names(&project.join("worlds"));
        for agent in names(&project.join("agents")) {
            let (mut ours, mut theirs) = (0.0, 0.0);
            for world in &worlds {
                let run = format!(
                    "run worlds/{world}.world --rules config/config.yaml --team agents/{agent} \
                     --sandbox require --json"
                );
                let (seconds, result) = play(ARES.as_ref(), run);
                let result: serde_json::Value = serde_json::from_slice(&result).unwrap();
                let agents = result["teams"][0]["agents"].as_array().unwrap();
                assert!(agents.iter().all(|agent| agent["status"] != "failed"), "{result}");
                ours += seconds;
                theirs += play(&aegis, format!("launch --world {world} --agent {agent}")).0;
            }
            let [ours, theirs] = [ours, theirs].map(|sum| 1e3 * sum / worlds.len() as f64);
            println!(
                "{agent} on {} worlds: {ours:.0} ms a game, {:.2} times as fast as the {theirs:.0} of AEGIS",
                worlds.len(),
                theirs / ours
            );
        }
    }
}
