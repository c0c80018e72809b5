//! Small paint files, written from their formats' specifications.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use image::{ImageFormat, Rgba, RgbaImage};

/// An Aseprite layer. Each frame's cel is a rectangle of one colour: `[x, y, width, height]`.
#[derive(Clone, Default)]
pub struct AseLayer {
    pub name: &'static str,
    pub is_hidden: bool,
    pub is_group: bool,
    pub level: u16,
    pub blend: u16,
    pub transparency: u8,
    pub cels: Vec<([i16; 4], [u8; 4])>,
}

/// An RGBA file with frames of these milliseconds. A layer's last cel stays for the other frames.
pub fn aseprite(size: [u16; 2], frames: &[u16], layers: &[AseLayer]) -> Vec<u8> {
    aseprite_with_profile(size, frames, layers, b"no")
}

pub fn aseprite_with_profile([width, height]: [u16; 2], frames: &[u16], layers: &[AseLayer], icc: &[u8]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let sized = |body: Vec<u8>| [&(body.len() as u32 + 4).to_le_bytes(), &body[..]].concat();
    let mut file = words(&[0xa5e0, frames.len() as u16, width, height, 32, 1, 0]);
    file.resize(124, 0);
    for (frame, &milliseconds) in frames.iter().enumerate() {
        let mut chunks = Vec::new();
        if frame == 0 {
            chunks.push([&words(&[0x2007, 2, 0, 0, 0, 0, 0, 0, 0, icc.len() as u16, 0]), icc].concat());
            chunks.extend(layers.iter().map(|layer| {
                let head = [0x2004, u16::from(!layer.is_hidden), layer.is_group.into(), layer.level, 0, 0, layer.blend];
                let rest = [(255 - layer.transparency).into(), 0, layer.name.len() as u16];
                [words(&head), words(&rest), layer.name.into()].concat()
            }));
        }
        for (layer, index) in layers.iter().zip(0..) {
            let Some(&([x, y, width, height], color)) = layer.cels.get(frame).or(layer.cels.last()) else { continue };
            let head = words(&[0x2005, index, x as u16, y as u16]);
            let size = words(&[width as u16, height as u16]);
            chunks.push([head, vec![255], vec![0; 9], size, color.repeat((width * height) as usize)].concat());
        }
        let head = words(&[0xf1fa, chunks.len() as u16, milliseconds, 0, chunks.len() as u16, 0]);
        file.extend(sized([head, chunks.into_iter().flat_map(sized).collect()].concat()));
    }
    sized(file)
}

/// `stack` is the XML inside the root stack. Each image is a name, a size and a colour.
pub fn openraster([width, height]: [u32; 2], stack: &str, images: &[(&str, [u32; 2], [u8; 4])]) -> Vec<u8> {
    let stack = format!(r#"<image w="{width}" h="{height}"><stack>{stack}</stack></image>"#);
    let mut members = vec![("mimetype", b"image/openraster".to_vec()), ("stack.xml", stack.into_bytes())];
    for &(name, [width, height], color) in images {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::from_pixel(width, height, Rgba(color)).write_to(&mut png, ImageFormat::Png).unwrap();
        members.push((name, png.into_inner()));
    }
    zipped(&members)
}

pub fn zipped(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A Krita file. Its layers have paint in their first row only.
pub struct Kra {
    pub height: u32,
    /// A `colorspacename`.
    pub model: &'static str,
    pub profile: Vec<u8>,
    /// XML that follows the layers.
    pub settings: &'static str,
    /// By their names in the folder of layers.
    pub members: BTreeMap<String, Vec<u8>>,
}

impl Default for Kra {
    fn default() -> Self {
        Self { height: 1, model: "RGBA", profile: Vec::new(), settings: "", members: BTreeMap::new() }
    }
}

impl Kra {
    pub fn add(&mut self, name: &str, content: impl Into<Vec<u8>>) {
        self.members.insert(name.to_owned(), content.into());
    }

    /// Adds the file of a paint layer in 8-bit RGB, and returns its element.
    pub fn layer(&mut self, name: &str, attributes: &str, row: &[[u8; 4]]) -> String {
        let stored: Vec<_> = row.iter().flat_map(|&[r, g, b, alpha]| [b, g, r, alpha]).collect();
        self.add(name, row_of_tiles(4, &stored));
        format!(r#"<layer nodetype="paintlayer" name="{name}" filename="{name}" {attributes}/>"#)
    }

    /// Adds the files of a transparency mask, and returns its element in a list.
    pub fn mask(&mut self, name: &str, attributes: &str, row: &[u8], outside: u8) -> String {
        self.add(&format!("{name}.pixelselection"), row_of_tiles(1, row));
        self.add(&format!("{name}.pixelselection.defaultpixel"), [outside]);
        format!(r#"<masks><mask nodetype="transparencymask" filename="{name}" {attributes}/></masks>"#)
    }

    /// `layers` are elements, from the back to the front.
    pub fn finish(&self, width: u32, layers: &[String]) -> Vec<u8> {
        let Self { height, model, settings, .. } = self;
        let layers: String = layers.iter().rev().cloned().collect();
        let image = format!(
            r#"<IMAGE width="{width}" height="{height}" colorspacename="{model}"><layers>{layers}</layers>{settings}</IMAGE>"#
        );
        let document = format!(r#"<DOC xmlns="http://www.calligra.org/DTD/krita">{image}</DOC>"#);
        let paths: Vec<_> = self.members.keys().map(|name| format!("art/layers/{name}")).collect();
        let mut members = vec![("maindoc.xml", document.into_bytes()), ("art/annotations/icc", self.profile.clone())];
        members.extend(paths.iter().map(String::as_str).zip(self.members.values().cloned()));
        zipped(&members)
    }
}

/// One plain tile that starts with `row`, or none if that is empty.
fn row_of_tiles(pixel_length: usize, row: &[u8]) -> Vec<u8> {
    let mut tile = [&[0], row].concat();
    tile.resize(1 + 64 * 64 * pixel_length, 0);
    tiles(pixel_length, &[(0, tile)][..row.len().min(1)])
}

/// The file of a Krita layer. Each tile has its left edge, and its data.
pub fn tiles(pixel_length: usize, tiles: &[(i32, Vec<u8>)]) -> Vec<u8> {
    let header = format!("VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE {pixel_length}\nDATA {}\n", tiles.len());
    let tile = |(x, data): &(i32, Vec<u8>)| [format!("{x},0,LZF,{}\n", data.len()).as_bytes(), data].concat();
    header.bytes().chain(tiles.iter().flat_map(tile)).collect()
}

/// A tile of one `pixel`, under LZF. Each plane is one byte, and then matches with the byte before.
pub fn packed_tile(pixel: &[u8]) -> Vec<u8> {
    let long_match = |length: u16| [0xe0, (length - 9) as u8, 0];
    let plane = |&byte: &u8| [&[0, byte][..], &long_match(256).repeat(15), &long_match(252), &[0x20, 0]].concat();
    std::iter::once(1).chain(pixel.iter().flat_map(plane)).collect()
}
