//! The words and signs of Java, C or C++, without comments and quoted text.

pub fn tokens(mut text: &str) -> Vec<&str> {
    let is_of_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let enclosed = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\"")]
            .into_iter()
            .find_map(|(open, close)| Some((text.strip_prefix(open)?, close)));
        text = if let Some((inside, close)) = enclosed {
            inside.split_once(close).map_or("", |(_, after)| after)
        } else if first == '"' || first == '\'' {
            after_quote(&text[1..], first)
        } else {
            let length = match is_of_word(first) {
                true => text.find(|c| !is_of_word(c)).unwrap_or(text.len()),
                false => first.len_utf8(),
            };
            found.extend(Some(&text[..length]).filter(|_| !first.is_whitespace()));
            &text[length..]
        };
    }
    found
}

/// A quote that is never closed ends with its line.
fn after_quote(text: &str, quote: char) -> &str {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == quote || character == '\n' {
            break;
        }
    }
    characters.as_str()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn comments_and_quotes_hide_their_words() {
        let text = "a /* b */ é1('\\'', \"c\\\" // d\") // e\n\"\"\"\nf \" g\"\"\"; 'h\ni";
        assert_eq!(tokens(text), ["a", "é1", "(", ",", ")", ";", "i"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn tokens_are_their_own_tokens(text in "[a€é/*\"'\\\\ \n;]{0,40}") {
            let found = tokens(&text);
            let joined = found.join(" ");
            prop_assert_eq!(tokens(&joined), found);
        }
    }
}
