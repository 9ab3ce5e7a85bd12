//! Markdown as a tree, from which the browser builds elements. HTML in it stays text.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde::Serialize;

/// What lies deeper becomes part of its parent, so that no page can exhaust a stack.
const MOST_DEPTH: usize = 32;
const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Debug, Default, Serialize)]
pub struct Element {
    tag: &'static str,
    /// Where a link or an image leads, as it was written, or the first number of a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    children: Vec<Node>,
}

pub fn parse(text: &str) -> Vec<Node> {
    let (mut parents, mut open) = (Vec::new(), Element::default());
    let (mut too_deep, mut is_comment) = (0, false);
    let leaf = |tag, children| Node::Element(Element { tag, target: None, children });
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        let node = match event {
            Event::Start(_) if parents.len() == MOST_DEPTH => {
                too_deep += 1;
                continue;
            }
            Event::End(_) if too_deep > 0 => {
                too_deep -= 1;
                continue;
            }
            Event::Start(tag) => {
                let child = element(tag, open.tag);
                parents.push(std::mem::replace(&mut open, child));
                continue;
            }
            Event::End(_) => {
                Node::Element(std::mem::replace(&mut open, parents.pop().unwrap_or_default()))
            }
            Event::Html(html) | Event::InlineHtml(html)
                if is_comment || html.starts_with("<!--") =>
            {
                is_comment = !html.contains("-->");
                continue;
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                Node::Text(text.into_string())
            }
            Event::Code(code) => leaf("code", vec![Node::Text(code.into_string())]),
            Event::HardBreak => leaf("br", Vec::new()),
            Event::Rule => leaf("hr", Vec::new()),
            _ => Node::Text(" ".to_owned()),
        };
        open.children.push(node);
    }
    open.children
}

fn element(tag: Tag<'_>, parent: &str) -> Element {
    let (tag, target) = match tag {
        Tag::Paragraph | Tag::HtmlBlock => ("p", None),
        Tag::Heading { level, .. } => (HEADINGS[level as usize - 1], None),
        Tag::BlockQuote(_) => ("blockquote", None),
        Tag::CodeBlock(_) => ("pre", None),
        Tag::List(None) => ("ul", None),
        Tag::List(Some(first)) => ("ol", Some(first.to_string())),
        Tag::Item => ("li", None),
        Tag::Table(_) => ("table", None),
        Tag::TableHead => ("thead", None),
        Tag::TableRow => ("tr", None),
        Tag::TableCell => (if parent == "thead" { "th" } else { "td" }, None),
        Tag::Emphasis => ("em", None),
        Tag::Strong => ("strong", None),
        Tag::Strikethrough => ("s", None),
        Tag::Link { dest_url, .. } => ("a", Some(dest_url.into_string())),
        Tag::Image { dest_url, .. } => ("img", Some(dest_url.into_string())),
        _ => ("span", None),
    };
    Element { tag, target, children: Vec::new() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn html_stays_text_and_comments_go() {
        let tree = serde_json::to_value(parse("a <b>b</b><!-- c -->")).unwrap();
        assert_eq!(tree, json!([{"tag": "p", "children": ["a ", "<b>", "b", "</b>"]}]));
    }

    #[test]
    fn deep_quotes_keep_their_text() {
        let tree = serde_json::to_string(&parse(&(">".repeat(100_000) + " deep"))).unwrap();
        assert_eq!(tree.matches("blockquote").count(), MOST_DEPTH);
        assert!(tree.contains("deep"));
    }
}
