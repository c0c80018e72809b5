//! What a file's name says of it.

use std::path::Path;

/// How far back things usually are, from 0 (the sky) to 1 (the front).
const SUBJECTS: &[(f64, &[&str])] = &[
    (0.0, &["sky", "skybox", "gradient", "backdrop", "space"]),
    (0.05, &["star", "starfield", "nebula", "galaxy", "aurora"]),
    (0.1, &["sun", "moon", "planet", "sunset"]),
    (0.2, &["cloud", "horizon"]),
    (0.3, &["mountain", "peak", "glacier", "volcano", "skyline", "island", "mesa"]),
    (0.4, &["city", "building", "tower", "castle", "skyscraper", "cliff"]),
    (0.45, &["hill", "dune", "valley", "sea", "ocean"]),
    (0.5, &["fog", "mist", "haze", "lake", "field", "town", "village", "light"]),
    (0.6, &["rock", "house", "ruin", "forest", "wood", "wall", "water", "river"]),
    (0.65, &["tree", "pine", "palm", "cactus", "pillar", "trunk"]),
    (0.75, &["bush", "plant", "shrub", "fence", "lamp"]),
    (0.85, &["grass", "flower", "vine", "leaves", "foliage"]),
    (0.9, &["ground", "floor", "road", "street", "highway", "path", "platform", "terrain", "land"]),
];
const DISTANCES: &[(f64, &[&str])] = &[
    (0.0, &["farthest", "furthest", "backmost"]),
    (0.1, &["back", "background", "bg", "rear"]),
    (0.2, &["far", "farther", "further", "distant", "distance", "behind", "deep"]),
    (0.5, &["mid", "middle", "midground", "middleground", "mg", "medium"]),
    (0.8, &["near", "nearer", "close", "closer"]),
    (0.95, &["front", "fore", "foreground", "fg"]),
    (1.0, &["nearest", "closest", "frontmost", "overlay"]),
];
const ORDINALS: [[&str; 2]; 10] = [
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
/// Words for a picture of the whole pack: those that are never anything else, and those that mean it only on an opaque image.
const PREVIEWS: &[&str] = &["preview", "mockup", "screenshot", "thumbnail", "thumb", "logo", "license", "licence"];
const COMPOSITES: &[&str] = &[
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

pub(super) struct Name {
    pub stem: String,
    /// Sorts `layer2` before `layer10`.
    pub sort_key: Vec<Token>,
    /// Without what all the pack's names have in common.
    distinct: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Token {
    Number(u64),
    Word(String),
}

impl Name {
    pub fn new(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let letters: Vec<char> = stem.chars().collect();
        let belong_together = |a: &char, b: &char| {
            a.is_ascii_digit() && b.is_ascii_digit()
                || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
        };
        let token = |letters: &[char]| {
            let word = String::from_iter(letters).to_lowercase();
            let ordinal = ORDINALS.iter().position(|forms| forms.contains(&&*word)).map(|index| index as u64 + 1);
            match word.parse().ok().or(ordinal) {
                Some(number) => Token::Number(number),
                None => Token::Word(word),
            }
        };
        let sort_key: Vec<_> =
            letters.chunk_by(belong_together).filter(|part| part[0].is_alphanumeric()).map(token).collect();
        Self { stem, distinct: sort_key.clone(), sort_key }
    }

    /// Drops the pack's own name from the start and the end of each.
    pub fn drop_shared(names: &mut [&mut Self]) {
        // The first round trims the ends, and the second, with the tokens reversed, the starts.
        for _ in 0..2 {
            while let [first, others @ ..] = names
                && !others.is_empty()
                && let Some(shared) = first.distinct.last()
                && others.iter().all(|name| name.distinct.last() == Some(shared))
            {
                for name in names.iter_mut() {
                    name.distinct.pop();
                }
            }
            for name in names.iter_mut() {
                name.distinct.reverse();
            }
        }
    }

    pub fn starts_with_number(&self) -> bool {
        matches!(self.distinct.first(), Some(Token::Number(_)))
    }

    /// Its numbers, the first of which counts most.
    pub fn numbers(&self) -> Vec<u64> {
        self.distinct
            .iter()
            .filter_map(|token| if let Token::Number(number) = token { Some(*number) } else { None })
            .collect()
    }

    pub fn words(&self) -> Vec<&str> {
        self.distinct
            .iter()
            .filter_map(|token| if let Token::Word(word) = token { Some(&**word) } else { None })
            .collect()
    }

    /// The usual depth of what it shows.
    pub fn subject_depth(&self) -> Option<f64> {
        self.look_up(SUBJECTS)
    }

    /// From 0 at the back to 1 at the front.
    pub fn depth(&self) -> Option<f64> {
        match (self.look_up(DISTANCES), self.subject_depth()) {
            // Near clouds are still behind far trees.
            (Some(distance), Some(subject)) if subject < 0.25 => Some(subject + (distance - 0.5) * 0.1),
            (Some(distance), Some(subject)) => Some(0.55 * distance + 0.45 * subject),
            (distance, subject) => distance.or(subject),
        }
    }

    pub fn says_preview(&self, is_opaque: bool) -> bool {
        self.words().iter().any(|word| PREVIEWS.contains(word) || is_opaque && COMPOSITES.contains(word))
    }

    /// The mean for the words that `table` has. Plurals count, and so does one typo in a long word.
    fn look_up(&self, table: &[(f64, &[&str])]) -> Option<f64> {
        let means = |word: &str, known: &str| {
            let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
            forms
                .into_iter()
                .flatten()
                .any(|form| form == known || known.len() > 7 && strsim::damerau_levenshtein(form, known) == 1)
        };
        let value =
            |word: &str| table.iter().find(|(_, words)| words.iter().any(|known| means(word, known))).map(|row| row.0);
        let values: Vec<_> = self.words().into_iter().filter_map(value).collect();
        if values.is_empty() { None } else { Some(values.iter().sum::<f64>() / values.len() as f64) }
    }
}

pub(super) fn suggests_layers(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ["layer", "parallax", "separate", "background"].iter().any(|word| name.contains(word))
}
