//! Runs `ares serve`.

use std::path::PathBuf;

use anyhow::Result;
use ares_server::{Options, Server, upkeep};
use serde_json::{Value, json};

use crate::output;
use crate::serve::{Args, Serving};

pub fn serve(args: Args) -> Result<()> {
    let Args { course, roster, serving, staff_link, backup, delete_data, json } = args;
    let print = |document: Value, text: String| match json {
        true => output::json(&document),
        false => output::text(&(text + "\n")),
    };
    match (roster, staff_link, backup, delete_data) {
        (Some(roster), ..) => run(course, roster, serving, json),
        (_, Some(name), ..) => {
            let link = upkeep::staff_link(&course, &name)?;
            print(json!({ "version": 1, "link": link }), link)
        }
        (_, _, Some(file), _) => {
            upkeep::back_up(&course, &file)?;
            let file = file.to_string_lossy();
            print(json!({ "version": 1, "file": file }), format!("Wrote {file}"))
        }
        (.., true) => {
            let folder = upkeep::delete_data(&course)?.display().to_string();
            let text = format!("Deleted {folder}\nDelete the roster file and any backups too.");
            print(json!({ "version": 1, "deleted": folder }), text)
        }
        _ => unreachable!("clap requires one action"),
    }
}

fn run(course: PathBuf, roster: PathBuf, serving: Serving, json: bool) -> Result<()> {
    let Serving { port, bind, url, user_header, jobs, slurm, sbatch } = serving;
    let typed = ares_files::system::quoted(&course.to_string_lossy());
    crate::options::renew_handout_in(&course);
    let server = Server::start(Options {
        course,
        roster,
        address: (bind, port).into(),
        url,
        user_header,
        jobs: jobs.map(usize::from),
        sbatch: slurm.then_some(sbatch),
        interrupted: ares_files::system::interruption()?,
        warn: |warning| output::warn(warning),
    })?;
    let (url, links) = (format!("http://{}", server.address()?), server.links_file());
    output::progress(&format!("listening on {url}"));
    output::progress(&format!("Send each student their link from {}", links.display()));
    output::progress(&format!(
        "To log in as staff, run: ares serve {typed} --staff-link YOUR_EMAIL"
    ));
    if json {
        output::json(&json!({ "version": 1, "url": url, "links": links.to_string_lossy() }))?;
    }
    server.serve()
}
