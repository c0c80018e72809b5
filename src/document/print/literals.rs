//! Numbers, strings and small records as RON.

use glam::DVec2;

/// A number that was worked out, without the noise in its last digits.
pub fn number(number: f64) -> String {
    exact(tidy(number))
}

/// Rounded to nine decimals.
pub fn tidy(number: f64) -> f64 {
    if number.abs() < 1e6 { (number * 1e9).round() / 1e9 + 0.0 } else { number }
}

/// The shortest text that reads back as `number`.
pub fn exact(number: f64) -> String {
    // With so many digits and no exponent, ron would take it for an integer that is too large.
    if number.abs() >= 1e15 { format!("{number:e}") } else { (number + 0.0).to_string() }
}

/// By way of its shortest text, or 0.1 would come out as 0.10000000149.
pub fn widen(single: f32) -> f64 {
    single.to_string().parse().unwrap_or(f64::NAN)
}

pub fn tuple(numbers: &[f64]) -> String {
    let numbers: Vec<_> = numbers.iter().copied().map(exact).collect();
    format!("({})", numbers.join(", "))
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '\'' => quoted.push(c),
            _ => quoted.extend(c.escape_debug()),
        }
    }
    quoted + "\""
}

/// The name of a record's value. One that is no plain word is written raw.
pub fn identifier(name: &str) -> String {
    let is_plain = !name.starts_with(|c: char| c.is_ascii_digit()) && !name.contains(['.', '+', '-']);
    if is_plain { name.to_owned() } else { format!("r#{name}") }
}

/// Named values in parentheses, on one line.
#[derive(Default)]
pub struct Record(Vec<String>);

impl Record {
    pub fn add(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.0.push(format!("{name}: {value}"));
        self
    }

    pub fn optional(self, name: &str, value: Option<String>) -> Self {
        match value {
            Some(value) => self.add(name, value),
            None => self,
        }
    }

    /// 0 is left out.
    pub fn number(self, name: &str, number: f64) -> Self {
        self.optional(name, (number != 0.0).then(|| exact(number)))
    }

    /// (0, 0) is left out.
    pub fn pair(self, name: &str, pair: DVec2) -> Self {
        self.optional(name, (pair != DVec2::ZERO).then(|| tuple(pair.as_ref())))
    }

    pub fn text(self) -> String {
        format!("({})", self.0.join(", "))
    }
}
