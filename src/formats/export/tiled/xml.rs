//! Small pieces of Tiled's XML.

use crate::{
    art::{Image, Region},
    base::{Color, Diagnostic},
    formats::{export::output::Output, round_trip},
};

/// With a space before it. XML has no way to write most control characters.
pub(super) fn attribute(name: &str, value: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(c)),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => char::REPLACEMENT_CHARACTER.to_string(),
        _ => c.to_string(),
    };
    format!(" {name}=\"{}\"", value.chars().map(escape).collect::<String>())
}

/// The `<properties>` that hold what Tiled cannot show.
pub(super) fn metadata(value: &str) -> String {
    format!("<properties><property{}{}/></properties>", attribute("name", round_trip::KEY), attribute("value", value))
}

/// The `<image>` of a file that holds just `region`. A new file is named after `name`.
pub(super) fn image(output: &mut Output<'_>, image: &Image, region: Region, name: &str) -> Result<String, Diagnostic> {
    let mut path = output.image(image, region, name)?;
    // Tiled takes what comes before a colon for the scheme of a URL.
    if path.contains(':') && !path.starts_with('.') {
        path.insert_str(0, "./");
    }
    Ok(format!("<image{} width=\"{}\" height=\"{}\"/>", attribute("source", &path), region.size.x, region.size.y))
}

/// Tiled puts the alpha first.
pub(super) fn color(color: Color) -> String {
    let Color([red, green, blue, alpha]) = color;
    if color.is_opaque() { color.to_string() } else { format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}") }
}
