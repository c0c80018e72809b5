//! Several sets of layers in one folder, such as `day1`, `day2`, `night1` and `night2`.

use super::{Candidate, names::Token, select::covers_all};

/// What sets a backdrop's name apart from those of the others.
#[derive(PartialEq)]
enum Mark<'a> {
    Word(&'a str),
    /// A number means a set only in its place, so this is the name up to it.
    Start(&'a [Token]),
    /// The plain one, as `sky` is beside `sky_night`.
    None,
}

/// Each set with its name, or nothing if there is only one. A layer that no set claims belongs to all.
pub(super) fn split(all: &[Candidate]) -> Vec<(String, Vec<Candidate>)> {
    let backdrops: Vec<_> =
        all.iter().filter(|layer| layer.sampled.is_opaque && !is_strip_of_ground(layer, all)).collect();
    let Some(first) = backdrops.first() else { return Vec::new() };
    let is_shared = |&place: &usize| {
        backdrops.iter().all(|backdrop| backdrop.name.tokens.get(place) == first.name.tokens.get(place))
    };
    let place = (0..first.name.tokens.len()).take_while(is_shared).count();
    let mut marks: Vec<_> = backdrops.iter().map(|backdrop| Mark::at(&backdrop.name.tokens, place)).collect();
    marks.dedup();

    let is_unmarked = |layer: &Candidate| !marks.iter().any(|mark| mark.is_on(layer));
    let members = |mark: &Mark<'_>| -> Vec<Candidate> {
        let belongs = |layer: &&Candidate| if *mark == Mark::None { is_unmarked(layer) } else { mark.is_on(layer) };
        all.iter().filter(belongs).cloned().collect()
    };
    let mut sets: Vec<_> = marks.iter().map(|mark| (mark.name(), members(mark))).collect();
    sets.retain(|(_, layers)| is_whole(layers));
    if sets.len() < 2 {
        return Vec::new();
    }
    let plain: Vec<_> = all.iter().filter(|layer| is_unmarked(layer)).collect();
    for (name, layers) in &mut sets {
        if !marks.contains(&Mark::None) {
            layers.extend(plain.iter().copied().cloned());
        } else if layers.iter().all(|layer| plain.iter().any(|other| replaces(layer, other, name))) {
            // Some layers come again in other colours, and the rest serve both sets.
            let kept = plain.iter().filter(|other| !layers.iter().any(|layer| replaces(layer, other, name)));
            let kept: Vec<_> = kept.copied().cloned().collect();
            layers.extend(kept);
        }
    }
    sets
}

/// Whether its name is that of `plain` with the word `mark`.
fn replaces(layer: &Candidate, plain: &Candidate, mark: &str) -> bool {
    layer.name.tokens.iter().filter(|token| token.word() != Some(mark)).eq(&plain.name.tokens)
}

/// Such as water, which is as wide as a backdrop and far lower.
fn is_strip_of_ground(layer: &Candidate, all: &[Candidate]) -> bool {
    let size = layer.sampled.size();
    all.iter().any(|other| {
        other.sampled.is_opaque && other.sampled.size().x == size.x && other.sampled.size().y > size.y * 2.0
    })
}

fn is_whole(layers: &[Candidate]) -> bool {
    let has_backdrop = layers.iter().any(|layer| covers_all(layer, layers));
    has_backdrop && layers.iter().any(|layer| !layer.sampled.is_opaque && layer.sampled.spans)
}

impl<'a> Mark<'a> {
    fn at(tokens: &'a [Token], place: usize) -> Self {
        match tokens.get(place) {
            Some(Token::Word(word)) => Self::Word(word),
            Some(Token::Number(_)) => Self::Start(&tokens[..=place]),
            None => Self::None,
        }
    }

    fn is_on(&self, layer: &Candidate) -> bool {
        match self {
            Self::Word(word) => layer.name.tokens.iter().any(|token| token.word() == Some(word)),
            Self::Start(start) => layer.name.tokens.starts_with(start),
            Self::None => false,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Word(word) => (*word).to_owned(),
            Self::Start([.., Token::Number(number)]) => format!("set {number}"),
            Self::Start(_) | Self::None => "plain".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use image::RgbaImage;

    use super::{Candidate, split};
    use crate::art::Image;

    #[test]
    fn a_set_that_recolours_some_layers_shares_the_rest() {
        let layer = |(name, top): (&str, u32)| {
            let pixels = RgbaImage::from_fn(32, 18, |_, y| [9, 9, 9, u8::from(y >= top) * 255].into());
            Candidate::new(name.into(), Image::from_rgba(pixels))
        };
        let sets = split(&[("hills", 8), ("hills_red", 8), ("sky", 0), ("sky_red", 0), ("trees", 12)].map(layer));
        let names = |set: usize| sets[set].1.iter().map(|layer| layer.name.stem.as_str()).collect::<Vec<_>>();
        assert_eq!([names(0), names(1)], [["hills", "sky", "trees"], ["hills_red", "sky_red", "trees"]]);
    }
}
