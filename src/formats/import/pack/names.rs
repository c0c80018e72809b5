//! What a file's name says of it.

use std::path::Path;

use super::words::{self, DISTANCES, Depths, HORIZON, ORDINALS, SUBJECTS};

#[derive(Clone)]
pub(in crate::formats::import) struct Name {
    pub stem: String,
    /// They sort `layer2` before `layer10`.
    pub(super) tokens: Vec<Token>,
    /// Without what all the pack's names have in common.
    distinct: Vec<Token>,
    /// The usual depth of what it shows, and the depth that a word such as `far` gives it. Both run from 0 at the back to 1.
    pub subject: Option<f64>,
    pub distance: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Token {
    Number(u64),
    Word(String),
}

impl Name {
    pub fn of_file(path: &Path) -> Self {
        Self::new(&path.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn of_folder(path: &Path) -> Self {
        Self::new(&path.file_name().unwrap_or_default().to_string_lossy())
    }

    pub fn new(stem: &str) -> Self {
        let letters: Vec<char> = stem.chars().collect();
        let belong_together = |a: &char, b: &char| {
            a.is_ascii_digit() && b.is_ascii_digit()
                || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
        };
        let parts = letters.chunk_by(belong_together).filter(|part| part[0].is_alphanumeric());
        let tokens: Vec<_> = parts.flat_map(|part| Token::all_in(&String::from_iter(part).to_lowercase())).collect();
        let mut name = Self { stem: stem.to_owned(), distinct: tokens.clone(), tokens, subject: None, distance: None };
        name.look_up_depths();
        name
    }

    /// Drops the pack's own name from the start and the end of each.
    pub fn drop_shared(names: &mut [&mut Self]) {
        let length = |names: &[&mut Self]| names.first().map(|name| name.distinct.len());
        let length_before = length(names);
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
        if length(names) != length_before {
            for name in names {
                name.look_up_depths();
            }
        }
    }

    pub fn before_number(&self) -> Vec<&str> {
        self.distinct.iter().map_while(Token::word).collect()
    }

    /// Its numbers, the first of which counts most. A lone letter counts as one.
    pub fn numbers(&self) -> Vec<u64> {
        match &self.distinct[..] {
            [Token::Word(letter)] if letter.len() == 1 => letter.bytes().map(u64::from).collect(),
            tokens => tokens.iter().filter_map(Token::number).collect(),
        }
    }

    pub fn words(&self) -> Vec<&str> {
        self.distinct.iter().filter_map(Token::word).collect()
    }

    /// Whether it has one of `known`, or its plural.
    pub fn says(&self, known: &[&str]) -> bool {
        self.words().iter().any(|word| known.iter().any(|known| is_form_of(word, known)))
    }

    pub fn is_in_sky(&self) -> bool {
        self.subject.is_some_and(|depth| depth < HORIZON)
    }

    /// From 0 at the back to 1 at the front.
    pub fn depth(&self) -> Option<f64> {
        match (self.distance, self.subject) {
            // Near clouds are still behind far trees.
            (Some(distance), Some(subject)) if self.is_in_sky() => Some(subject + (distance - 0.5) * 0.1),
            (Some(distance), Some(subject)) => Some(0.6 * distance + 0.4 * subject),
            (distance, subject) => distance.or(subject),
        }
    }

    /// Its tokens without the mark of a copy or of a scale, as in `sky - Copy (2)` and `sky@2x`.
    pub(super) fn original(&self) -> Vec<Token> {
        let is_scale =
            |suffix: &str| suffix.strip_suffix(['x', 'X']).is_some_and(|factor| factor.parse::<f64>().is_ok());
        if let Some((original, suffix)) = self.stem.rsplit_once('@')
            && is_scale(suffix)
        {
            return Self::new(original).tokens;
        }
        let is_mark = |token: &Token| token.word().is_some_and(|word| words::COPIES.contains(&word));
        match self.tokens.iter().position(is_mark) {
            // `Copy of sky`
            Some(0) => self.tokens.iter().skip(2).cloned().collect(),
            Some(mark) if self.tokens[mark..].iter().all(|token| is_mark(token) || token.number().is_some()) => {
                self.tokens[..mark].to_vec()
            }
            _ => self.tokens.clone(),
        }
    }

    /// Its tokens without a lone letter that follows a number, as in `layer4b`.
    pub(super) fn without_last_letter(&self) -> &[Token] {
        match &self.distinct[..] {
            [.., Token::Number(_), Token::Word(letter)] if letter.len() == 1 => {
                &self.distinct[..self.distinct.len() - 1]
            }
            tokens => tokens,
        }
    }

    fn look_up_depths(&mut self) {
        self.subject = self.mean_depth(SUBJECTS);
        self.distance = self.mean_depth(DISTANCES);
    }

    fn mean_depth(&self, table: Depths) -> Option<f64> {
        let depths: Vec<_> = self.words().into_iter().filter_map(|word| depth_of(word, table)).collect();
        if depths.is_empty() { None } else { Some(depths.iter().sum::<f64>() / depths.len() as f64) }
    }
}

impl Token {
    /// Two for known words that are run together, as in `farclouds`.
    fn all_in(text: &str) -> Vec<Self> {
        let ordinal = ORDINALS.iter().position(|forms| forms.contains(&text)).map(|index| index as u64 + 1);
        if let Some(number) = text.parse().ok().or(ordinal) {
            return vec![Self::Number(number)];
        }
        let is_known = |word: &str| {
            let mut known = SUBJECTS.iter().chain(DISTANCES).flat_map(|row| row.1).chain(words::LAYERS);
            known.any(|known| is_form_of(word, known))
        };
        let mut halves = (2..text.len()).filter_map(|middle| text.split_at_checked(middle));
        match halves.find(|&(first, second)| is_known(first) && is_known(second)) {
            Some((first, second)) if !is_known(text) => {
                vec![Self::Word(first.to_owned()), Self::Word(second.to_owned())]
            }
            _ => vec![Self::Word(text.to_owned())],
        }
    }

    pub fn number(&self) -> Option<u64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

/// A long word may have one typo, and a thing may end a longer word, as in `redmoon`.
fn depth_of(word: &str, table: Depths) -> Option<f64> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let means = |known: &&str| {
        let may_be_typo = known.len() > 7 && known.len().abs_diff(singular.len()) <= 1;
        is_form_of(word, known) || may_be_typo && strsim::osa_distance(singular, known) == 1
    };
    // `background` and `underground` are no ground.
    let ends_it = |known: &&str| known.len() > 3 && *known != "ground" && singular.ends_with(known);
    let exact = table.iter().find(|(_, words)| words.iter().any(means));
    exact.or_else(|| table.iter().find(|(_, words)| table == SUBJECTS && words.iter().any(ends_it))).map(|row| row.0)
}

fn is_form_of(word: &str, known: &str) -> bool {
    matches!(word.strip_prefix(known), Some("" | "s" | "es"))
}
