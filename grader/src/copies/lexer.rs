//! Splits source code into tokens, without its comments and layout.

use logos::Logos;

/// Languages that write comments and strings in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Python,
    Rust,
    /// C, C++, Java, JavaScript and their relatives.
    C,
    /// Comments start with `#`.
    Shell,
    /// Comments start with `--`.
    Lua,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    Text,
    Symbol,
    /// The start of a block: a brace, or in Python a deeper indent.
    Open,
    Close,
    /// The end of a statement: a semicolon, or in Python the end of its line.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A string comes without its quotes.
    pub text: &'a str,
    /// From 1.
    pub line: u32,
}

/// Each pattern for a comment or a string also takes one that is never closed. Otherwise the lexer
/// would read to the end of the file again for each opening.
macro_rules! lexer {
    ($name:ident, [$($comment:literal),*], [$($text:literal),*]) => {
        #[derive(Logos)]
        #[logos(skip r"[ \t\n\x0c\u{a0}\u{feff}]+")]
        $(#[logos(skip($comment, allow_greedy = true))])*
        enum $name {
            #[regex(r"[A-Za-z_$\u{c0}-\u{d7ff}][A-Za-z0-9_$\u{c0}-\u{d7ff}]*")]
            Name,
            #[regex(r"[0-9][A-Za-z0-9_]*(\.[0-9][A-Za-z0-9_]*)?")]
            Number,
            $(#[regex($text)])*
            Text,
        }

        impl $name {
            fn spans(source: &str) -> Vec<(Kind, std::ops::Range<usize>)> {
                let kind = |found| match found {
                    Ok(Self::Name) => Kind::Name,
                    Ok(Self::Number) => Kind::Number,
                    Ok(Self::Text) => Kind::Text,
                    Err(()) => Kind::Symbol,
                };
                Self::lexer(source).spanned().map(|(found, span)| (kind(found), span)).collect()
            }
        }
    };
}

lexer!(
    Python,
    [r"#[^\n]*", r"\\\n"],
    [
        r#"[bBfFrRuU]{0,2}"([^"\\\n]|\\(.|\n))*"?"#,
        r#"[bBfFrRuU]{0,2}'([^'\\\n]|\\(.|\n))*'?"#,
        r#"[bBfFrRuU]{0,2}"""("?"?([^"\\]|\\(.|\n)))*"?"?"?"#,
        r#"[bBfFrRuU]{0,2}'''('?'?([^'\\]|\\(.|\n)))*'?'?'?"#
    ]
);
lexer!(
    Rust,
    [r"//[^\n]*", r"/\*([^*]|\*+[^*/])*(\*+/)?"],
    [
        r#""([^"\\]|\\(.|\n))*"?"#,
        r"'([^'\\\n]|\\.[0-9a-fA-F{}]{0,8})'",
        r"'[A-Za-z_][A-Za-z0-9_]*",
        r##"r#"([^"]|"+[^"#])*("+#)?"##
    ]
);
lexer!(
    C,
    [r"//[^\n]*", r"/\*([^*]|\*+[^*/])*(\*+/)?", r"\\\n", r"#![^\n]*"],
    [
        r#""([^"\\\n]|\\(.|\n))*"?"#,
        r"'([^'\\\n]|\\(.|\n))*'?",
        r"`([^`\\]|\\(.|\n))*`?",
        r#""""("?"?([^"\\]|\\(.|\n)))*"?"?"?"#
    ]
);
lexer!(
    Shell,
    [r"#[^\n]*", r"\\\n"],
    [r#""([^"\\\n]|\\(.|\n))*"?"#, r"'[^'\n]*'?", r"\$(\{[A-Za-z0-9_]*)?#"]
);
lexer!(Lua, [r"--[^\n]*"], [r#""([^"\\\n]|\\(.|\n))*"?"#]);

/// The words that shape a program. Names of types are left out, since a copy can change them.
#[rustfmt::skip]
const KEYWORDS: [&str; 47] = [
    "False", "None", "True", "and", "as", "break", "case", "catch", "class", "continue", "def",
    "do", "done", "elif", "else", "end", "enum", "esac", "except", "false", "fi", "finally", "fn",
    "for", "function", "if", "impl", "in", "instanceof", "is", "lambda", "loop", "match", "new",
    "not", "null", "or", "raise", "return", "struct", "switch", "then", "throw", "true", "try",
    "while", "yield",
];

impl Token<'_> {
    /// Whether it is this word or symbol, and not a string that holds it.
    pub fn is(&self, text: &str) -> bool {
        self.kind != Kind::Text && self.text == text
    }

    pub fn is_boundary(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::Close | Kind::End)
    }

    /// How it changes the depth of brackets.
    pub fn nesting(&self) -> i32 {
        match (self.kind, self.text) {
            (Kind::Open, _) | (Kind::Symbol, "(" | "[" | "{") => 1,
            (Kind::Close, _) | (Kind::Symbol, ")" | "]" | "}") => -1,
            _ => 0,
        }
    }
}

/// The text of a source file, with every kind of line end as `\n`.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn tokens(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let spans = match syntax {
        Syntax::Python => Python::spans(source),
        Syntax::Rust => Rust::spans(source),
        Syntax::C => C::spans(source),
        Syntax::Shell => Shell::spans(source),
        Syntax::Lua => Lua::spans(source),
    };
    let (mut tokens, mut blocks) = (Vec::<Token<'_>>::new(), PythonBlocks::default());
    let (mut line, mut start, mut end) = (1, 0, 0);
    for (kind, span) in spans {
        let Some((gap, text)) = source.get(end..span.start).zip(source.get(span.clone())) else {
            continue;
        };
        line += source[start..span.start].matches('\n').count() as u32;
        (start, end) = (span.start, span.end);
        let has_braces = syntax != Syntax::Python;
        let (kind, text) = match (kind, text) {
            (Kind::Name, _) if KEYWORDS.binary_search(&text).is_ok() => (Kind::Keyword, text),
            (Kind::Text, _) => (kind, unquoted(text)),
            (Kind::Symbol, ";") => (Kind::End, text),
            (Kind::Symbol, "{") if has_braces => (Kind::Open, text),
            (Kind::Symbol, "}") if has_braces => (Kind::Close, text),
            other => other,
        };
        let token = Token { kind, text, line };
        // Formatters add and remove the comma after a list's last item.
        if token.nesting() < 0 {
            tokens.pop_if(|last| last.is(","));
        }
        if syntax == Syntax::Python {
            blocks.before(token, gap, &mut tokens);
        }
        tokens.push(token);
    }
    if syntax == Syntax::Python {
        blocks.start_line(0, &mut tokens);
    }
    tokens
}

fn unquoted(text: &str) -> &str {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    text.find(QUOTES).map_or(text, |quote| text[quote..].trim_matches(QUOTES))
}

/// Turns Python's line ends and indents into tokens.
#[derive(Default)]
struct PythonBlocks {
    indents: Vec<usize>,
    brackets: i32,
    /// Where the current statement starts among the tokens.
    statement: usize,
}

impl PythonBlocks {
    /// `gap` is the space and the comments before `token`.
    fn before(&mut self, token: Token<'_>, gap: &str, tokens: &mut Vec<Token<'_>>) {
        let is_continued = gap.trim_start_matches([' ', '\t']).starts_with('\\');
        if let Some((_, indent)) = gap.rsplit_once('\n')
            && self.brackets == 0
            && !is_continued
        {
            self.start_line(indent.len(), tokens);
        }
        self.brackets = (self.brackets + token.nesting()).max(0);
    }

    fn start_line(&mut self, indent: usize, tokens: &mut Vec<Token<'_>>) {
        let Some(&Token { line, .. }) = tokens.last() else { return };
        let mut statement = tokens.split_off(self.statement);
        // A string on its own is a docstring, which is a comment.
        if statement.iter().any(|token| token.kind != Kind::Text) {
            tokens.append(&mut statement);
        }
        if indent > self.indents.last().copied().unwrap_or(0) {
            self.indents.push(indent);
            tokens.push(Token { kind: Kind::Open, text: "{", line });
        } else if tokens.last().is_some_and(|last| !last.is_boundary()) {
            tokens.push(Token { kind: Kind::End, text: ";", line });
        }
        while self.indents.pop_if(|open| *open > indent).is_some() {
            tokens.push(Token { kind: Kind::Close, text: "}", line });
        }
        self.statement = tokens.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(source: &str, syntax: Syntax) -> String {
        Vec::from_iter(tokens(source, syntax).iter().map(|token| token.text)).join(" ")
    }

    #[test]
    fn the_keywords_are_sorted() {
        assert!(KEYWORDS.is_sorted());
    }

    #[test]
    fn comments_go_and_their_marks_in_strings_stay() {
        assert_eq!(spelt("a /* x **/ = \"//\"; // y\nb('\"')", Syntax::C), "a = // ; b (  )");
        assert_eq!(spelt("f(`/*`, [1.5,],)", Syntax::C), "f ( /* , [ 1.5 ] )");
        assert_eq!(
            spelt("f::<'a>('x', r#\"a\"b\"#) // y", Syntax::Rust),
            "f : : < a > ( x , a\"b\"# )"
        );
        assert_eq!(spelt("a = 7 // 2  # x\nb = '#'", Syntax::Python), "a = 7 / / 2 ; b = # ;");
        assert_eq!(spelt("echo $# # x", Syntax::Shell), "echo $#");
        assert_eq!(spelt("a = 1 -- x", Syntax::Lua), "a = 1");
    }

    #[test]
    fn pythons_blocks_count_and_its_layout_does_not() {
        let plain = spelt("def f():\n  if a and b:\n    g(1)\n  h()\n", Syntax::Python);
        assert_eq!(plain, "def f ( ) : { if a and b : { g ( 1 ) ; } h ( ) ; }");
        let loose = "'''Hi.'''\ndef f():\n\t\"\"\"A \"b\".\n\t\"\"\"\n\tif a and b:\n\t\tg(\n1,\n)\n# x\n\th \\\n()";
        assert_eq!(spelt(loose, Syntax::Python), plain);
        assert_ne!(spelt("def f():\n  if a and b:\n    g(1)\n    h()\n", Syntax::Python), plain);
    }

    #[test]
    fn lines_are_counted_through_comments_and_strings() {
        let source = decode(b"\xef\xbb\xbfa /*\r\n*/ `\r` b\nc");
        assert_eq!(
            Vec::from_iter(tokens(&source, Syntax::C).iter().map(|it| it.line)),
            [1, 2, 3, 4]
        );
    }
}
