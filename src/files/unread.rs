//! Formats that people bring and that we do not read, each with the way to get something that we do.

use std::path::Path;

use super::FileError;
use crate::art::has_extension;

const AS_PNG: &str = "convert it to PNG";
const AS_PSD: &str = "export it from that program as PSD, which keeps its layers";
const LAYERS_AS_PNG: &str = "export each layer as a PNG, and open their folder";
const OPEN_ITS_IMAGES: &str = "open the folder that holds its images instead";

/// The extensions, what "it is" goes on with, and the remedy.
const FORMATS: &[(&[&str], &str, &str)] = &[
    (&["xcf"], "a GIMP file", "in GIMP, choose File > Export As, and end the name in .ora, which keeps its layers"),
    (&["clip", "lip"], "a Clip Studio Paint file", "in Clip Studio, choose File > Save Duplicate > .psd"),
    (&["procreate"], "a Procreate file", "in Procreate, choose Actions > Share > PSD"),
    (&["afphoto", "afdesign", "afpub", "af"], "an Affinity file", "in Affinity, choose File > Export > PSD"),
    (&["sai", "sai2"], "a PaintTool SAI file", AS_PSD),
    (&["mdp"], "a FireAlpaca or MediBang file", AS_PSD),
    (&["pxd", "pxm"], "a Pixelmator file", AS_PSD),
    (&["rif", "riff"], "a Corel Painter file", AS_PSD),
    (&["pdn"], "a Paint.NET file", LAYERS_AS_PNG),
    (&["pxo"], "a Pixelorama file", "in Pixelorama, export PNGs with the layers split, and open their folder"),
    (&["pyxel"], "a Pyxel Edit file", LAYERS_AS_PNG),
    (&["piskel"], "a Piskel file", "in Piskel, export a ZIP that is split by layers, and open that"),
    (&["gal"], "a GraphicsGale file", LAYERS_AS_PNG),
    (&["ai", "eps"], "an Illustrator or PostScript file", LAYERS_AS_PNG),
    (&["cdr"], "a CorelDRAW file", LAYERS_AS_PNG),
    (&["fig", "sketch", "xd"], "a Figma, Sketch or XD file", LAYERS_AS_PNG),
    (&["pdf"], "a PDF document", LAYERS_AS_PNG),
    (&["blend"], "a Blender file", "render each layer to a PNG, and open their folder"),
    (&["gif"], "a GIF image", "convert it to PNG, with the frames side by side if it moves"),
    (&["tif", "tiff"], "a TIFF image", "convert it to PNG, or to PSD if it has layers"),
    (&["bmp"], "a BMP image", AS_PNG),
    (&["tga"], "a TGA image", AS_PNG),
    (&["avif"], "an AVIF image", AS_PNG),
    (&["heic", "heif"], "a HEIF image", AS_PNG),
    (&["jxl"], "a JPEG XL image", AS_PNG),
    (&["qoi"], "a QOI image", AS_PNG),
    (&["exr", "hdr"], "an HDR image", AS_PNG),
    (&["dds", "ktx", "ktx2", "pvr"], "a GPU texture", AS_PNG),
    (&["mp4", "webm", "mov", "mkv", "avi"], "a video", OPEN_ITS_IMAGES),
    (&["scn"], "a binary Godot scene", "in Godot, choose Scene > Save Scene As, and end the name in .tscn"),
    (&["tres", "res"], "a Godot resource", "open a .tscn scene that uses it"),
    (&["godot"], "a Godot project", "open one of its .tscn scenes"),
    (&["ctex", "stex"], "a texture that Godot has imported", "open the image that it was imported from"),
    (&["tsx", "tsj"], "a Tiled tileset", "open a map that uses it"),
    (&["unity", "prefab"], "a Unity scene or prefab", OPEN_ITS_IMAGES),
    (&["unitypackage"], "a Unity package", "import it in Unity, and open the folder that holds its images"),
    (&["yy", "yyp"], "a GameMaker file", OPEN_ITS_IMAGES),
    (&["rar"], "a RAR archive", "unpack it, and open the folder"),
    (&["7z"], "a 7-Zip archive", "unpack it, and open the folder"),
    (&["tar", "gz", "tgz", "bz2", "xz", "zst"], "a tar or compressed archive", "unpack it, and open what it holds"),
];

/// Why `path` cannot be used, if it is named for one of these formats.
pub(crate) fn refusal(path: &Path) -> Option<FileError> {
    let (_, what, remedy) = FORMATS.iter().find(|(extensions, ..)| has_extension(path, extensions))?;
    Some(FileError::content(path, format!("it is {what}, which multiplane does not read"), *remedy))
}
