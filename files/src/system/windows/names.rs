//! How names are written on Windows: in a command, and on a disk.

/// One word of a command that a message tells the user to type, in PowerShell. Where it can, it
/// takes the quotes that `cmd` knows too.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/._-:+".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if !word.contains(['$', '`', '"', '“', '”', '„']) {
        format!("\"{word}\"")
    } else {
        // PowerShell takes each of these for a single quote.
        let doubled = |word: String, quote| word.replace(quote, &format!("{quote}{quote}"));
        format!("'{}'", "'‘’‚‛".chars().fold(word.to_owned(), doubled))
    }
}

/// Whether a folder can hold an ordinary file of just this name. Windows would take the others for
/// a path, a device or a hidden part of another file, or shorten them.
pub fn is_file_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_numbered = |number: &str| number.parse().is_ok_and(|it: char| it.is_numeric());
    let is_device = matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || stem.strip_prefix("COM").or(stem.strip_prefix("LPT")).is_some_and(is_numbered);
    let is_refused = |letter: char| letter < ' ' || r#"<>:"/\|?*"#.contains(letter);
    !(name.is_empty() || name.ends_with(['.', ' ']) || name.contains(is_refused) || is_device)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_quoted_only_where_powershell_would_change_it() {
        assert_eq!(quoted(r"C:\Users\Zoë\team"), r"C:\Users\Zoë\team");
        assert_eq!(quoted(r"C:\my team"), r#""C:\my team""#);
        assert_eq!(quoted("Al's $(team)"), "'Al''s $(team)'");
    }

    #[test]
    fn only_names_that_mean_one_ordinary_file_are_file_names() {
        for name in ["agent.py", ".gitignore", "console.c", "com10", "my tëam"] {
            assert!(is_file_name(name), "{name}");
        }
        for name in ["", ".", "..", r"..\a", "C:a", "a.py:b", "aux.c", "Com1", "a.", "a ", "a?"] {
            assert!(!is_file_name(name), "{name}");
        }
    }
}
