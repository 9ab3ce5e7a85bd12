//! An agent's log, as students get to see it.

/// The kernel gives each agent a folder of this name and some random letters.
const AGENTS_FOLDER: &str = "/agent-";
const RANDOM_LETTERS: usize = 12;

/// A log without the scratch folder's path, which differs for each agent and game.
pub fn without_scratch(log: &str) -> String {
    let mut pieces = log.split(AGENTS_FOLDER);
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let inside = piece.get(RANDOM_LETTERS..).and_then(|rest| rest.strip_prefix("/scratch/"));
        match inside {
            Some(inside) => {
                let is_of_path = |c: char| !c.is_whitespace() && !"\"'([=:".contains(c);
                kept.truncate(kept.trim_end_matches(is_of_path).len());
                kept += inside;
            }
            None => kept.extend([AGENTS_FOLDER, piece]),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_scratch_path_is_taken_out() {
        let log = "File \"/t/ares-d5/agent-wM34sP3uprsh/scratch/a.py\", in lib/agent-€€€€€/x";
        assert_eq!(without_scratch(log), "File \"a.py\", in lib/agent-€€€€€/x");
    }
}
