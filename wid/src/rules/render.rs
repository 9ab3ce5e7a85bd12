//! Rules as a commented file that reads back the same.

use ares_protocol::RuleValue;

use super::{FAMILIES, KEYS, RuleKey, Rules, VERSION};

impl Rules {
    pub fn to_toml(&self) -> String {
        self.toml_of(|_| true)
    }

    /// Leaves out each family that is off, unless one of its keys was changed.
    pub fn to_toml_without_unused_families(&self) -> String {
        let defaults = Self::default();
        let is_changed = |section: &str| {
            KEYS.iter()
                .any(|key| key.parts().0 == section && (key.get)(self) != (key.get)(&defaults))
        };
        let unused =
            FAMILIES.iter().filter(|family| !(family.is_on)(self) && !is_changed(family.name));
        let unused = Vec::from_iter(unused.map(|family| family.name));
        self.toml_of(|key| !unused.contains(&key.parts().0))
    }

    fn toml_of(&self, is_wanted: impl Fn(&RuleKey) -> bool) -> String {
        let mut file = format!(
            "# The rules of an ARES game. A key that is left out has its default.\n\
             # To start from a preset instead, write extends = \"ares-2014\" above the first section,\n\
             # and keep only the keys that you change: every key below wins over the preset.\n\
             version = {VERSION}\n"
        );
        let mut open_section = "";
        for key in KEYS.iter().filter(|key| is_wanted(key)) {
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
