//! Reading XML that may be nested without end.

use xmlparser::{ElementEnd, Token, Tokenizer};

/// The parser recurses, and so does what reads its tree.
const MAX_DEPTH: usize = 256;

pub(crate) fn parse(text: &str) -> Result<roxmltree::Document<'_>, String> {
    if text.matches('<').nth(MAX_DEPTH).is_some() || text.contains("<!ENTITY") {
        check_depth(text)?;
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| error.to_string())
}

fn check_depth(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for token in Tokenizer::from(text).map_while(Result::ok) {
        match token {
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth = depth.saturating_sub(1),
            Token::EntityDeclaration { .. } => return Err("it declares entities".to_owned()),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(format!("its elements are nested past the limit of {MAX_DEPTH} levels"));
        }
    }
    Ok(())
}
