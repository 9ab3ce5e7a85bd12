//! A small JSON reader. What is missing reads as null, and null reads as 0, "" and empty.

use std::borrow::Cow;
use std::ops::Index;

const MAX_DEPTH: usize = 64;

pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut reader = Reader { rest: text };
        reader.value(0).filter(|_| reader.rest.trim().is_empty())
    }

    pub fn as_number(&self) -> Option<i32> {
        match self {
            Json::Number(number) => Some(*number as i32),
            _ => None,
        }
    }

    pub fn number(&self) -> i32 {
        self.as_number().unwrap_or(0)
    }

    pub fn text(&self) -> &str {
        match self {
            Json::String(text) => text,
            _ => "",
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Json::Array(items) => items,
            _ => &[],
        }
    }

    pub fn numbers(&self) -> Vec<i32> {
        self.items().iter().map(Json::number).collect()
    }

    pub fn members(&self) -> &[(Cow<'a, str>, Self)] {
        match self {
            Json::Object(members) => members,
            _ => &[],
        }
    }
}

impl Index<&str> for Json<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.members().iter().find(|(name, _)| name == key).map_or(&Json::Null, |(_, value)| value)
    }
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '\0'..='\x1f' | '"' | '\\' => quoted += &format!("\\u{:04x}", character as u32),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn take(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(token)?;
        Some(())
    }

    fn cut(&mut self, bytes: usize) -> Option<&'a str> {
        let head = self.rest.get(..bytes)?;
        self.rest = &self.rest[bytes..];
        Some(head)
    }

    fn value(&mut self, depth: usize) -> Option<Json<'a>> {
        self.rest = self.rest.trim_start();
        match self.rest.bytes().next().filter(|_| depth < MAX_DEPTH)? {
            b'{' => self.list("}", |reader| reader.member(depth + 1)).map(Json::Object),
            b'[' => self.list("]", |reader| reader.value(depth + 1)).map(Json::Array),
            b'"' => self.string().map(Json::String),
            b'n' => self.take("null").map(|()| Json::Null),
            b't' => self.take("true").map(|()| Json::Bool(true)),
            b'f' => self.take("false").map(|()| Json::Bool(false)),
            _ => {
                let size = self.rest.bytes().take_while(|byte| b"0123456789+-.eE".contains(byte));
                self.cut(size.count())?.parse().ok().map(Json::Number)
            }
        }
    }

    fn member(&mut self, depth: usize) -> Option<(Cow<'a, str>, Json<'a>)> {
        let key = self.string()?;
        self.take(":")?;
        Some((key, self.value(depth)?))
    }

    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.cut(1)?;
        let mut items = Vec::new();
        while self.take(close).is_none() {
            if !items.is_empty() {
                self.take(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn string(&mut self) -> Option<Cow<'a, str>> {
        self.take("\"")?;
        let mut text = Cow::Borrowed("");
        loop {
            text += self.cut(self.rest.bytes().position(|byte| byte == b'"' || byte == b'\\')?)?;
            if self.cut(1)? == "\"" {
                return Some(text);
            }
            text.to_mut().push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.cut(1)?;
        if letter != "u" {
            return "\"\\/\x08\x0c\n\r\t".chars().nth("\"\\/bfnrt".find(letter)?);
        }
        let first = self.code_unit()?;
        char::from_u32(first.into()).or_else(|| {
            self.take("\\u")?;
            char::decode_utf16([first, self.code_unit()?]).next()?.ok()
        })
    }

    fn code_unit(&mut self) -> Option<u16> {
        u16::from_str_radix(self.cut(4)?, 16).ok()
    }
}
