//! The text format of Godot's scenes, resources and settings: `[sections]` of `key = value`.

use glam::{DVec2, Vec4};

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(f64),
    /// A string, or a bare word such as `true`.
    Text(String),
    /// `Vector2(1, 2)` and the like. An array or a dictionary has no name.
    Call(String, Vec<Value>),
}

/// Later ones override earlier ones.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(pub Vec<(String, Value)>);

#[derive(Clone, Debug, Default)]
pub(super) struct Section {
    pub tag: String,
    /// Those between the brackets, and those on the lines below.
    pub head: Fields,
    pub body: Fields,
}

/// The first section has no tag, and holds what comes before any.
pub(super) fn parse(text: &str) -> Result<Vec<Section>, String> {
    let mut reader = Reader(text);
    reader
        .sections()
        .map_err(|cause| format!("{cause} on line {}", text[..text.len() - reader.0.len()].matches('\n').count() + 1))
}

/// What is left of the text.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn sections(&mut self) -> Result<Vec<Section>, &'static str> {
        let (mut sections, mut section) = (Vec::new(), Section::default());
        while self.peek().is_some() {
            if !self.eat('[') {
                section.body.0.push(self.field()?);
                continue;
            }
            let tag = self.take(|c| !c.is_whitespace() && c != ']').to_owned();
            sections.push(std::mem::replace(&mut section, Section { tag, ..Section::default() }));
            while !self.eat(']') {
                section.head.0.push(self.field()?);
            }
        }
        sections.push(section);
        Ok(sections)
    }

    fn field(&mut self) -> Result<(String, Value), &'static str> {
        let key =
            if self.eat('"') { self.string()? } else { self.take(|c| !matches!(c, '=' | '\n')).trim().to_owned() };
        if self.eat('=') { Ok((key, self.value(0)?)) } else { Err("`=` is missing") }
    }

    fn value(&mut self, depth: usize) -> Result<Value, &'static str> {
        if depth > MAX_DEPTH {
            return Err("a value is nested too deeply");
        }
        let _is_name = self.eat('&') || self.eat('^') || self.eat('@');
        if self.eat('"') {
            return self.string().map(Value::Text);
        }
        let word = self.take(|c| c.is_alphanumeric() || "_.+-#".contains(c));
        // An array's type comes between its name and its items: `Array[int]([1])`.
        let mut items = None;
        while let Some(close) = self.0.chars().next().and_then(|open| Some(b")]}"["([{".find(open)?] as char)) {
            self.0 = &self.0[1..];
            let list = items.insert(Vec::new());
            while !self.eat(close) {
                if !self.eat(',') && !self.eat(':') {
                    list.push(self.value(depth + 1)?);
                }
            }
        }
        match items {
            Some(items) => Ok(Value::Call(word.to_owned(), items)),
            None if word.is_empty() => Err("a value is missing"),
            None => Ok(word
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map_or_else(|| Value::Text(word.to_owned()), Value::Number)),
        }
    }

    /// After its opening quote.
    fn string(&mut self) -> Result<String, &'static str> {
        let (mut text, mut rest) = (String::new(), self.0.chars());
        loop {
            match rest.next().ok_or("a string is never closed")? {
                '"' => break,
                '\\' => text.extend(rest.next().map(|escape| match escape {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'u' | 'U' => {
                        let digits: String = rest.by_ref().take(if escape == 'u' { 4 } else { 6 }).collect();
                        u32::from_str_radix(&digits, 16)
                            .ok()
                            .and_then(char::from_u32)
                            .unwrap_or(char::REPLACEMENT_CHARACTER)
                    }
                    other => other,
                })),
                other => text.push(other),
            }
        }
        self.0 = rest.as_str();
        Ok(text)
    }

    /// The next character that is no white space or comment.
    fn peek(&mut self) -> Option<char> {
        self.0 = self.0.trim_start();
        while self.0.starts_with(';') {
            self.take(|c| c != '\n');
            self.0 = self.0.trim_start();
        }
        self.0.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.0 = &self.0[usize::from(is_next)..];
        is_next
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !belongs(c)).unwrap_or(self.0.len()));
        taken
    }
}

impl Value {
    /// Godot 3 numbers its resources, and Godot 4 names them.
    pub fn to_id(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            Self::Call(..) => None,
        }
    }
}

impl Fields {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        self.text(key)?.parse().ok()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        if let Value::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    /// Those in a vector, a rectangle, a colour or a packed array.
    pub fn numbers(&self, key: &str) -> Option<Vec<f64>> {
        let Value::Call(_, items) = self.get(key)? else { return None };
        items.iter().map(|item| if let Value::Number(number) = item { Some(*number) } else { None }).collect()
    }

    pub fn pair(&self, key: &str) -> Option<DVec2> {
        <[f64; 2]>::try_from(self.numbers(key)?).ok().map(DVec2::from)
    }

    pub fn four(&self, key: &str) -> Option<[f64; 4]> {
        self.numbers(key)?.try_into().ok()
    }

    pub fn color(&self, key: &str) -> Option<Vec4> {
        self.four(key).map(|parts| parts.map(|part| part as f32).into())
    }
}
