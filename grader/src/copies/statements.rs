//! Takes out the statements that are no part of a strategy: imports, and prints for debugging.

use super::lexer::{Kind, Syntax, Token};

/// The last name of a call that prints, as in `System.err.println`.
const PRINTS: [&str; 14] = [
    "print", "println", "printf", "fprintf", "eprint", "eprintln", "dbg", "puts", "fputs",
    "perror", "pprint", "fflush", "cerr", "clog",
];
/// Every call on one of these prints, as in `console.error`.
const PRINTERS: [&str; 5] = ["console", "logging", "logger", "stderr", "err"];

pub fn without_imports_and_prints<'a>(tokens: &[Token<'a>], syntax: Syntax) -> Vec<Token<'a>> {
    let mut kept = Vec::<Token<'a>>::new();
    // Where the current statement starts in `kept`, and the one that opened the latest block.
    let (mut statement, mut header) = (0, 0);
    let mut rest = tokens;
    while let Some((&token, after)) = rest.split_first() {
        let last = kept.last();
        let is_first = last.is_none_or(|last| last.is_boundary() || last.line < token.line);
        let is_if = |start: usize| kept.get(start).is_some_and(|first| first.is("if"));
        let is_guarded = is_if(statement) && last.is_some_and(|it| it.is(")") || it.is(":"));
        if is_first && is_import(rest, syntax) {
            rest = after_statement(rest);
        } else if (is_first || is_guarded) && is_print(rest) {
            rest = after_statement(rest);
            let has_else =
                |next: usize| rest.get(next).is_some_and(|it| it.is("else") || it.is("elif"));
            let was_whole_block = last.is_some_and(|last| last.kind == Kind::Open)
                && rest.first().is_some_and(|next| next.kind == Kind::Close);
            // An `if` that only prints goes with its print.
            if is_guarded && !has_else(0) {
                kept.truncate(statement);
            } else if was_whole_block && is_if(header) && !has_else(1) {
                kept.truncate(header);
                (statement, rest) = (header, &rest[1..]);
            }
        } else {
            // JavaScript needs no semicolon before it.
            if is_first && token.is("if") && !last.is_some_and(|last| last.is("else")) {
                statement = kept.len();
            }
            kept.push(token);
            if token.kind == Kind::Open {
                header = statement;
            }
            if token.is_boundary() {
                statement = kept.len();
            }
            rest = after;
        }
    }
    kept
}

fn is_import(tokens: &[Token<'_>], syntax: Syntax) -> bool {
    let [first, second, ..] = tokens else { return false };
    let words: &[&str] = match syntax {
        Syntax::Python => &["import", "from"],
        Syntax::C => &["import", "package", "using"],
        Syntax::Rust => &["use"],
        Syntax::Shell | Syntax::Lua => &[],
    };
    let is_variable = ["(", "=", ":", ","].iter().any(|next| second.is(next));
    (first.is("#") && second.is("include")) || (words.iter().any(|it| first.is(it)) && !is_variable)
}

fn is_print(tokens: &[Token<'_>]) -> bool {
    const LONGEST_PATH: usize = 8;
    let is_path = |token: &&Token<'_>| token.kind == Kind::Name || token.is(".") || token.is(":");
    let path = &tokens[..tokens.iter().take(LONGEST_PATH).take_while(is_path).count()];
    let (Some((last, owners)), Some(next)) = (path.split_last(), tokens.get(path.len())) else {
        return false;
    };
    // Two names in a row declare something, as in `void print(`.
    let declares = owners.last().is_some_and(|owner| owner.kind == Kind::Name);
    let prints = PRINTS.contains(&last.text) || owners.iter().any(|it| PRINTERS.contains(&it.text));
    prints
        && !declares
        && tokens[0].kind == Kind::Name
        && ["(", "!", "<"].iter().any(|it| next.is(it))
}

/// A statement ends with its semicolon, its block, or a line that leaves nothing open.
fn after_statement<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        if depth == 0 && token.kind == Kind::End {
            return &tokens[index + 1..];
        }
        let starts_line = index > 0 && tokens[index - 1].line < token.line;
        if depth == 0 && (token.nesting() < 0 || (starts_line && !token.is("<"))) {
            return &tokens[index..];
        }
        depth += token.nesting();
    }
    &[]
}

#[cfg(test)]
mod tests {
    use super::super::lexer::tokens;
    use super::*;

    fn kept(source: &str, syntax: Syntax) -> String {
        let kept = without_imports_and_prints(&tokens(source, syntax), syntax);
        Vec::from_iter(kept.iter().map(|token| token.text)).join(" ")
    }

    #[test]
    fn imports_and_prints_go() {
        for (source, syntax) in [
            (
                "import sys\nfrom a import (b,\nc)\nprint(f(1), file=sys.stderr)\ngo()",
                Syntax::Python,
            ),
            (
                "if a % 2:\n  print(a)\n  print(b)\ngo()\nif b: sys.stderr.write('x')",
                Syntax::Python,
            ),
            ("#include <stdio.h>\nif (a) fprintf(stderr,\n\"%d\", a);\ngo();", Syntax::C),
            ("package a.b;\nif (a) { System.err.println(a); }\ngo();", Syntax::C),
            ("import {a,\nb} from 'c'\nconsole.error(a)\ngo(); std::cerr << a\n<< b;", Syntax::C),
            ("use a::{b, c};\neprintln!(\"{}\", a); go();", Syntax::Rust),
        ] {
            assert_eq!(kept(source, syntax), "go ( ) ;", "{source}");
        }
    }

    #[test]
    fn an_if_that_does_more_than_print_stays() {
        assert_eq!(kept("if (a) { puts(a); go(); }", Syntax::C), "if ( a ) { go ( ) ; }");
        assert_eq!(kept("if (a) puts(a); else go();", Syntax::C), "if ( a ) else go ( ) ;");
        assert_eq!(kept("void print() {}", Syntax::C), "void print ( ) { }");
    }
}
