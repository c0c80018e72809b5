//! Reads XML, and refuses what would overflow the stack or expand without limit.

use xmlparser::{ElementEnd, Token, Tokenizer};

/// The parser recurses, and so does what reads its tree.
const MAX_DEPTH: usize = 256;

/// Why text could not be read as XML.
#[derive(Debug, thiserror::Error)]
pub(crate) enum XmlError {
    #[error("it declares entities")]
    Entities,
    #[error("its elements are nested past the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error(transparent)]
    Syntax(#[from] roxmltree::Error),
}

pub(crate) fn parse(text: &str) -> Result<roxmltree::Document<'_>, XmlError> {
    // A text with few tags and no entities is within the limits, and is spared the extra pass.
    if text.matches('<').nth(MAX_DEPTH).is_some() || text.contains("<!ENTITY") {
        check_limits(text)?;
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    Ok(roxmltree::Document::parse_with_options(text, options)?)
}

fn check_limits(text: &str) -> Result<(), XmlError> {
    let mut depth = 0_usize;
    for token in Tokenizer::from(text).map_while(Result::ok) {
        match token {
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth = depth.saturating_sub(1),
            Token::EntityDeclaration { .. } => return Err(XmlError::Entities),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(XmlError::TooDeep);
        }
    }
    Ok(())
}
