//! The text format of Godot's scenes, resources and settings: `[sections]` of `key = value`.

use std::fmt;

use glam::{DVec2, Vec4};

use crate::base::Rect;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    /// A string, or a bare word such as `true`.
    Text(String),
    /// `Vector2(1, 2)` and the like. An array or a dictionary has no name.
    Call(String, Vec<Value>),
    /// What an `ExtResource(…)` or a `SubResource(…)` becomes once its file has been read.
    Resource(ResourceId),
}

/// A resource's number among all that have been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ResourceId(pub usize);

/// Later ones override earlier ones.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(pub Vec<(String, Value)>);

#[derive(Clone, Debug, Default)]
pub(super) struct Section {
    pub tag: String,
    /// The byte at which it starts.
    pub start: usize,
    /// Those between the brackets, and those on the lines below.
    pub head: Fields,
    pub body: Fields,
}

#[derive(Debug)]
pub(super) struct SyntaxError {
    cause: &'static str,
    line: usize,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on line {}", self.cause, self.line)
    }
}

/// The first section has no tag, and holds what comes before any.
pub(super) fn parse(text: &str) -> Result<Vec<Section>, SyntaxError> {
    Parser { text, rest: text }.sections()
}

struct Parser<'a> {
    text: &'a str,
    /// What is left of it.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn error(&self, cause: &'static str) -> SyntaxError {
        SyntaxError { cause, line: self.text[..self.offset()].matches('\n').count() + 1 }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn sections(&mut self) -> Result<Vec<Section>, SyntaxError> {
        let mut sections = Vec::new();
        let mut section = Section::default();
        while self.peek().is_some() {
            if !self.eat('[') {
                section.body.0.push(self.field()?);
                continue;
            }
            let start = self.offset() - 1;
            let tag = self.take_while(|c| !c.is_whitespace() && c != ']').to_owned();
            sections.push(std::mem::replace(&mut section, Section { tag, start, ..Section::default() }));
            while !self.eat(']') {
                section.head.0.push(self.field()?);
            }
        }
        sections.push(section);
        Ok(sections)
    }

    fn field(&mut self) -> Result<(String, Value), SyntaxError> {
        let key = if self.eat('"') {
            self.string()?
        } else {
            self.take_while(|c| !matches!(c, '=' | '\n')).trim().to_owned()
        };
        if self.eat('=') { Ok((key, self.value(0)?)) } else { Err(self.error("`=` is missing")) }
    }

    fn value(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(self.error("a value is nested too deeply"));
        }
        // These mark a string as a name or a node's path.
        if let Some('&' | '^' | '@') = self.peek() {
            self.rest = &self.rest[1..];
        }
        if self.eat('"') {
            return self.string().map(Value::Text);
        }
        let word = self.take_while(|c| c.is_alphanumeric() || "_.+-#".contains(c));
        // An array's type comes between its name and its items: `Array[int]([1])`.
        let mut items = None;
        while let Some(close) = self.rest.chars().next().and_then(closing_bracket) {
            self.rest = &self.rest[1..];
            let list = items.insert(Vec::new());
            while !self.eat(close) {
                if !self.eat(',') && !self.eat(':') {
                    list.push(self.value(depth + 1)?);
                }
            }
        }
        match items {
            Some(items) => Ok(Value::Call(word.to_owned(), items)),
            None if word.is_empty() => Err(self.error("a value is missing")),
            None => match word.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Value::Number(number)),
                _ => Ok(Value::Text(word.to_owned())),
            },
        }
    }

    /// After its opening quote.
    fn string(&mut self) -> Result<String, SyntaxError> {
        let mut text = String::new();
        let mut chars = self.rest.chars();
        loop {
            let next = match chars.next() {
                Some('"') => break,
                Some('\\') => unescape(&mut chars),
                other => other,
            };
            text.push(next.ok_or_else(|| self.error("a string is never closed"))?);
        }
        self.rest = chars.as_str();
        Ok(text)
    }

    /// The next character that is no white space or comment.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.take_while(|c| c != '\n');
            self.rest = self.rest.trim_start();
        }
        self.rest.chars().next()
    }

    /// Consumes the next character if it is `wanted`, and returns whether it was.
    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        is_next
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let taken = &self.rest[..end];
        self.rest = &self.rest[end..];
        taken
    }
}

fn closing_bracket(open: char) -> Option<char> {
    match open {
        '(' => Some(')'),
        '[' => Some(']'),
        '{' => Some('}'),
        _ => None,
    }
}

/// The character that `chars` stand for after a backslash. `None` at the end of the text.
fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let length = match chars.next()? {
        'n' => return Some('\n'),
        't' => return Some('\t'),
        'r' => return Some('\r'),
        'u' => 4,
        'U' => 6,
        other => return Some(other),
    };
    let digits: String = chars.take(length).collect();
    let code = u32::from_str_radix(&digits, 16).ok();
    Some(code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))
}

impl Value {
    /// Godot 3 numbers its resources, and Godot 4 names them.
    pub fn to_id(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            Self::Call(..) | Self::Resource(_) => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn resource(&self) -> Option<ResourceId> {
        if let Self::Resource(id) = self { Some(*id) } else { None }
    }

    /// Those of an array. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if let Self::Call(_, items) = self { items } else { &[] }
    }

    /// The entries of a dictionary.
    pub fn to_fields(&self) -> Fields {
        let entry = |[key, value]: &[Self; 2]| Some((key.to_id()?, value.clone()));
        Fields(self.items().as_chunks().0.iter().filter_map(entry).collect())
    }
}

impl Fields {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// Whether a switch that is off by default is on.
    pub fn is_on(&self, key: &str) -> bool {
        self.text(key) == Some("true")
    }

    /// Whether a switch that is on by default is off.
    pub fn is_off(&self, key: &str) -> bool {
        self.text(key) == Some("false")
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.number()
    }

    /// The number of one of an enum's values, or `default`.
    pub fn mode(&self, key: &str, default: i32) -> i32 {
        self.number(key).map_or(default, |mode| mode as i32)
    }

    pub fn resource(&self, key: &str) -> Option<ResourceId> {
        self.get(key)?.resource()
    }

    pub fn items(&self, key: &str) -> &[Value] {
        self.get(key).map_or(&[], Value::items)
    }

    /// Those in a vector, a rectangle, a colour or a packed array.
    pub fn numbers(&self, key: &str) -> Option<Vec<f64>> {
        self.get(key)?.items().iter().map(Value::number).collect()
    }

    pub fn pair(&self, key: &str) -> Option<DVec2> {
        let [x, y] = self.items(key) else { return None };
        Some(DVec2::new(x.number()?, y.number()?))
    }

    /// A packed array of vectors.
    pub fn pairs(&self, key: &str) -> Vec<DVec2> {
        self.numbers(key).unwrap_or_default().as_chunks().0.iter().copied().map(DVec2::from_array).collect()
    }

    /// A `Rect2` that has an area.
    pub fn rect(&self, key: &str) -> Option<Rect> {
        let [x, y, width, height] = self.numbers(key)?.try_into().ok()?;
        (width.min(height) > 0.0).then(|| Rect { min: DVec2::new(x, y), max: DVec2::new(x + width, y + height) })
    }

    /// White if there is none.
    pub fn color(&self, key: &str) -> Vec4 {
        self.colors(key).first().copied().unwrap_or(Vec4::ONE)
    }

    /// A packed array of them.
    pub fn colors(&self, key: &str) -> Vec<Vec4> {
        let numbers = self.numbers(key).unwrap_or_default();
        numbers.as_chunks().0.iter().map(|&color| glam::DVec4::from_array(color).as_vec4()).collect()
    }
}
