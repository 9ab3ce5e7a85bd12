//! Rules as a commented file that reads back the same.

use ares_protocol::RuleValue;

use super::{KEYS, Rules, VERSION};

impl Rules {
    pub fn to_toml(&self) -> String {
        let mut file = format!(
            "# The rules of an ARES game. A key that is left out has its default.\n\
             # To start from a preset instead, write extends = \"ares-2014\" above the first section,\n\
             # and keep only the keys that you change: every key below wins over the preset.\n\
             version = {VERSION}\n"
        );
        let mut open_section = "";
        for key in KEYS.iter() {
            let (section, name) = key.parts();
            file.push('\n');
            if section != open_section {
                file += &format!("[{section}]\n");
                open_section = section;
            }
            for line in key.doc {
                file += &format!("#{line}\n");
            }
            let value = match (key.get)(self) {
                RuleValue::Word(word) => format!("{word:?}"),
                other => other.to_string(),
            };
            file += &format!("# Takes {}.\n{name} = {value}\n", (key.allowed)());
        }
        file
    }
}
