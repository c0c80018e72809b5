//! Where things lie in RON text. ron reads the values but gives no positions, so one lexer of our own finds those.

pub(super) mod errors;
pub(super) mod lexer;
pub(super) mod spans;
