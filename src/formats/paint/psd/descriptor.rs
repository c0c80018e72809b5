//! Photoshop's trees of named values, in which it stores fills, effects and newer settings.

use super::{super::damaged, Result, reader::Reader};

/// Of values within values.
const MAX_DEPTH: usize = 32;

/// Asking for what it lacks gives `None` or nothing.
#[derive(Default)]
pub(super) struct Descriptor<'a>(Vec<(&'a [u8], Value<'a>)>);

enum Value<'a> {
    Number(f64),
    Text(String),
    /// One of a fixed set of names.
    Choice(&'a [u8]),
    Object(Descriptor<'a>),
    List(Vec<Value<'a>>),
    Other,
}

impl<'a> Descriptor<'a> {
    /// After the number of its version. `None` if it is damaged.
    pub fn read(mut reader: Reader<'a>) -> Option<Self> {
        reader.skip(4).ok()?;
        read_object(&mut reader, 0).ok()
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        if let Value::Number(number) = self.get(key)? {
            Some(*number as f32).filter(|number| number.is_finite())
        } else {
            None
        }
    }

    /// A percentage, as a fraction.
    pub fn fraction(&self, key: &str) -> Option<f32> {
        Some(self.number(key)? / 100.0)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        Some(self.number(key)? != 0.0)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// Empty if there is none.
    pub fn choice(&self, key: &str) -> &'a [u8] {
        if let Some(Value::Choice(name)) = self.get(key) { name } else { &[] }
    }

    pub fn object(&self, key: &str) -> Option<&Self> {
        self.objects(key).next()
    }

    /// Those in a list, or the one that is there in its place.
    pub fn objects(&self, key: &str) -> impl DoubleEndedIterator<Item = &Self> + use<'_, 'a> {
        let values = match self.get(key) {
            Some(Value::List(values)) => &values[..],
            Some(value) => std::slice::from_ref(value),
            None => &[],
        };
        values.iter().filter_map(|value| if let Value::Object(object) = value { Some(object) } else { None })
    }

    /// The file pads a short key with spaces.
    fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.0.iter().find(|(name, _)| name.trim_ascii_end() == key.as_bytes()).map(|(_, value)| value)
    }
}

fn read_object<'a>(reader: &mut Reader<'a>, depth: usize) -> Result<Descriptor<'a>> {
    let _name = reader.text()?;
    let _class = read_id(reader)?;
    let count = reader.u32()?;
    (0..count).map(|_| Ok((read_id(reader)?, read_value(reader, depth)?))).collect::<Result<_>>().map(Descriptor)
}

fn read_value<'a>(reader: &mut Reader<'a>, depth: usize) -> Result<Value<'a>> {
    if depth > MAX_DEPTH {
        return Err(damaged("its settings are nested too deeply"));
    }
    Ok(match &reader.array()? {
        b"Objc" | b"GlbO" => Value::Object(read_object(reader, depth + 1)?),
        b"VlLs" => Value::List((0..reader.u32()?).map(|_| read_value(reader, depth + 1)).collect::<Result<_>>()?),
        b"doub" => Value::Number(reader.f64()?),
        b"UntF" => {
            reader.skip(4)?; // The unit.
            Value::Number(reader.f64()?)
        }
        b"long" => Value::Number(reader.i32()?.into()),
        b"bool" => Value::Number(reader.u8()?.into()),
        b"TEXT" => Value::Text(reader.text()?),
        b"enum" => {
            let _set = read_id(reader)?;
            Value::Choice(read_id(reader)?.trim_ascii_end())
        }
        b"comp" => reader.skip(8).map(|()| Value::Other)?,
        b"tdta" | b"alis" => reader.section(false).map(|_| Value::Other)?,
        _ => return Err(damaged("a setting is of an unknown type")),
    })
}

/// A length of 0 stands for 4.
fn read_id<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8]> {
    let length = reader.length(false)?;
    reader.bytes(if length == 0 { 4 } else { length })
}
