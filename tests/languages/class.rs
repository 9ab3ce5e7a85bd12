//! A class of very small teams, as the grader takes them in.

use serde_json::Value;

use crate::common::{Desk, assert_says};

pub const PYTHON: &str = "import sys\nprint('CONNECT', flush=True)\nfor line in sys.stdin:\n    \
                          if line.strip() == 'ROUND_START':\n        print('END_TURN', flush=True)\n";
pub const SHELL: &str = "echo CONNECT\nwhile read -r line; do\n  \
                         [ \"$line\" != ROUND_START ] || echo END_TURN\ndone\n";
pub const NODE: &str = "console.log('CONNECT');\n\
                        require('readline').createInterface({ input: process.stdin })\n\
                        .on('line', (line) => line === 'ROUND_START' && console.log('END_TURN'));\n";
/// Defines `play`, in C that is also C++.
pub const C_PLAY: &str = "#include <stdio.h>\n#include <string.h>\nvoid play(void) {\n\
                          char line[4096]; puts(\"CONNECT\"); fflush(stdout);\n\
                          while (fgets(line, sizeof line, stdin))\n\
                          if (!strcmp(line, \"ROUND_START\\n\")) puts(\"END_TURN\"), fflush(stdout);\n}\n";
pub const RUST_PLAY: &str = "pub fn play() { println!(\"CONNECT\");\n\
                             for line in std::io::stdin().lines() {\n\
                             if line.unwrap() == \"ROUND_START\" { println!(\"END_TURN\") } } }\n";

/// A Java class that runs `first` and then plays.
pub fn java(head: &str, class: &str, first: &str) -> String {
    format!(
        "{head}\npublic class {class} {{ public static void main(String[] a) throws Exception {{\n\
         {first}\njava.util.Scanner in = new java.util.Scanner(System.in);\n\
         System.out.println(\"CONNECT\");\nwhile (in.hasNextLine())\n\
         if (in.nextLine().equals(\"ROUND_START\")) System.out.println(\"END_TURN\");\n}} }}\n"
    )
}

pub struct Class(pub Desk);

impl Class {
    pub fn new() -> Self {
        Self(Desk::new())
    }

    pub fn team(&self, name: &str, files: &[(&str, &str)]) -> &Self {
        for (path, text) in files {
            self.0.write(&format!("class/{name}/{path}"), text);
        }
        self
    }

    /// Plays the tournament. Each of `held` must be held with that cure, and all others must play.
    #[track_caller]
    pub fn plays_but_for(&self, flags: &str, held: &[(&str, &str)]) {
        let standings = self.0.json(&format!(
            "tournament class --worlds village --seeds 1 --agents 1 --rounds 2 --out out \
             --set turn.cpu_ms=10000 --set turn.idle_ms=60000 {flags}"
        ));
        let teams = standings["teams"].as_array().unwrap();
        assert_eq!(teams.len(), self.0.path("class").read_dir().unwrap().count());
        let mut wrong = Vec::new();
        for team in teams {
            let Value::Array(problems) = &team["problems"] else { panic!("{team}") };
            match held.iter().find(|(name, _)| team["name"] == *name) {
                Some((_, cure)) if team["held"] == true => {
                    assert_says(&problems[0].to_string(), cure)
                }
                None if problems.is_empty() && team["games"] == 1 => {}
                _ => wrong.push(format!("{}: {problems:?}", team["name"])),
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
