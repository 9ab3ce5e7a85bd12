//! Students' text stays text, in a terminal and on a page.

/// Whether `c` would steer a terminal, or reorder the text around it.
pub fn steers(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\n' && c != '\t') || reorders
}

/// Shows control characters, other than line ends and tabs, as escapes.
pub fn text(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// JSON that is safe to print. JSON itself escapes only the controls below the space.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let mut document = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if steers(c) {
            document += &format!("\\u{:04x}", u32::from(c));
        } else {
            document.push(c);
        }
    }
    Ok(document + "\n")
}
