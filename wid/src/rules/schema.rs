//! The rules file as JSON Schema, with which an editor can complete and check it.

use serde_json::{Value, json};

use super::{KEYS, Rules, VERSION};

impl Rules {
    pub fn schema() -> Value {
        let mut properties = json!({
            "version": { "type": "integer", "minimum": 1, "maximum": VERSION },
            "extends": { "enum": Self::presets().collect::<Vec<_>>(), "description": "The preset to start from." },
        });
        for key in KEYS.iter() {
            let (section, name) = key.parts();
            let mut schema = (key.schema)();
            schema["description"] = key.doc.concat().trim().into();
            schema["default"] = json!((key.get)(&Self::default()));
            let section = &mut properties[section];
            (section["type"], section["additionalProperties"]) = ("object".into(), false.into());
            section["properties"][name] = schema;
        }
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "ARES rules",
            "type": "object",
            "additionalProperties": false,
            "properties": properties,
        })
    }
}
