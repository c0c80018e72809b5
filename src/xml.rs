//! Reading XML that may be nested without end.

/// The parser recurses, and so does what reads its tree.
const MAX_DEPTH: usize = 256;

pub(crate) fn parse(text: &str) -> Result<roxmltree::Document<'_>, String> {
    let mut depth = 0_usize;
    for token in xmlparser::Tokenizer::from(text).map_while(Result::ok) {
        match token {
            xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Open, .. } => depth += 1,
            xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Close(..), .. } => {
                depth = depth.saturating_sub(1)
            }
            xmlparser::Token::EntityDeclaration { .. } => return Err("it declares entities".to_owned()),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(format!("its elements are nested past the limit of {MAX_DEPTH} levels"));
        }
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| error.to_string())
}
