//! The words that people name layers with, and what is no layer.

/// Depths, from 0 at the back to 1 at the front, each with its words.
pub(super) type Depths = &'static [(f64, &'static [&'static str])];

/// What lies farther back than this is in the sky.
pub(super) const HORIZON: f64 = 0.25;

/// How far back things usually are.
pub(super) const SUBJECTS: Depths = &[
    (0.0, &["sky", "skybox", "gradient", "backdrop", "space", "cielo", "ceu", "céu", "ciel", "himmel"]),
    (0.05, &["star", "starfield", "nebula", "galaxy", "aurora", "estrella", "estrela", "etoile", "sterne"]),
    (0.1, &["sun", "moon", "planet", "sunset", "luna", "lua", "lune", "soleil", "sonne", "mond"]),
    (0.2, &["cloud", "horizon", "nube", "nuvem", "nuvens", "nuage", "wolke", "wolken"]),
    (0.3, &["mountain", "mount", "peak", "glacier", "volcano", "skyline", "island", "mesa"]),
    (0.3, &["montana", "montaña", "montanha", "montagne", "berg", "berge"]),
    (0.4, &["city", "building", "tower", "castle", "skyscraper", "cliff", "canyon", "factory", "pyramid"]),
    (0.45, &["hill", "dune", "valley", "sea", "ocean", "colina", "colline"]),
    (0.5, &["fog", "mist", "haze", "lake", "field", "town", "village"]),
    (
        0.6,
        &["rock", "house", "ruin", "forest", "wood", "wall", "water", "river", "bosque", "floresta", "foret", "wald"],
    ),
    (
        0.65,
        &["tree", "pine", "fir", "palm", "cactus", "pillar", "trunk", "arbol", "árbol", "arvore", "árvore", "arbre"],
    ),
    (0.75, &["bush", "plant", "shrub", "fence", "lamp"]),
    (0.85, &["grass", "flower", "vine", "leaves", "foliage", "pasto", "grama", "herbe"]),
    (0.9, &["ground", "floor", "road", "street", "highway", "path", "platform", "terrain", "land"]),
    (0.9, &["suelo", "piso", "chao", "chão", "boden"]),
];
pub(super) const DISTANCES: Depths = &[
    (0.0, &["farthest", "furthest", "backmost"]),
    (0.1, &["back", "background", "bg", "rear", "fondo", "fundo", "fond", "hintergrund"]),
    (0.2, &["far", "farther", "further", "distant", "distance", "behind", "deep"]),
    (0.5, &["mid", "middle", "midground", "middleground", "mg", "medium", "medio", "meio"]),
    (0.8, &["near", "nearer", "close", "closer"]),
    (0.95, &["front", "fore", "foreground", "fg", "frente", "vordergrund"]),
    (1.0, &["nearest", "closest", "frontmost", "overlay"]),
];
pub(super) const ORDINALS: [[&str; 2]; 10] = [
    ["first", "one"],
    ["second", "two"],
    ["third", "three"],
    ["fourth", "four"],
    ["fifth", "five"],
    ["sixth", "six"],
    ["seventh", "seven"],
    ["eighth", "eight"],
    ["ninth", "nine"],
    ["tenth", "ten"],
];

/// A picture of the whole pack.
pub(super) const PREVIEWS: &[&str] = &["preview", "mockup", "screenshot", "thumbnail", "thumb"];
/// These mean that only on an opaque image.
pub(super) const COMPOSITES: &[&str] = &[
    "full",
    "all",
    "complete",
    "composite",
    "combined",
    "merged",
    "flattened",
    "final",
    "orig",
    "original",
    "example",
    "sample",
    "demo",
    "cover",
    "banner",
    "promo",
];
pub(super) const ADVERTS: &[&str] =
    &["logo", "license", "licence", "advert", "watermark", "credit", "readme", "patreon", "coupon", "palette"];
/// The art of a game that is no scenery.
pub(super) const SPRITES: &[&str] = &[
    "tile",
    "tileset",
    "tilemap",
    "tilesheet",
    "sheet",
    "sprite",
    "spritesheet",
    "atlas",
    "prop",
    "obj",
    "object",
    "item",
    "icon",
    "ui",
    "gui",
    "hud",
    "button",
    "menu",
    "font",
    "player",
    "enemy",
    "character",
];
/// A game's other screens, whose parts may be shaped and named like scenery.
pub(super) const SCREENS: &[&str] = &["title", "screen", "instruction"];
/// Frames side by side.
pub(super) const STRIPS: &[&str] = &["strip", "sheet", "spritesheet", "anim", "animated", "animation", "frame"];
pub(super) const COPIES: &[&str] = &["copy", "copia", "cópia", "copie", "kopie", "kopia", "копия", "副本"];
/// In the name of a folder.
pub(super) const LAYERS: &[&str] = &["layer", "parallax", "separate", "separated", "background", "bg"];
