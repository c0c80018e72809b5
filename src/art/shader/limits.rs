//! Bounds the work that a node's shader can cause, so that no slip in one stalls the compiler or the GPU.

use std::{ops::Range, sync::LazyLock};

use naga::{Block, Module, Statement};
use regex::Regex;

/// Compilers recurse over a chain of operators, and would run out of stack.
pub(super) const MAX_OPERATORS: usize = 2000;
/// Drivers put a copy of a function in the place of each call, and take minutes over too many.
pub(super) const MAX_EXPRESSIONS: u64 = 200_000;

/// `source` with a space for each byte of a comment.
pub(super) fn without_comments(source: &str) -> String {
    const LINE_ENDS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
    let mut code = String::with_capacity(source.len());
    // Block comments nest.
    let mut depth = 0;
    while let Some(next) = source[code.len()..].chars().next() {
        let rest = &source[code.len()..];
        let comment_length = if rest.starts_with("/*") {
            depth += 1;
            2
        } else if depth > 0 && rest.starts_with("*/") {
            depth -= 1;
            2
        } else if depth > 0 {
            next.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(LINE_ENDS).unwrap_or(rest.len())
        } else {
            code.push(next);
            continue;
        };
        code.extend(std::iter::repeat_n(' ', comment_length));
    }
    code
}

/// The start of the first statement of `code` that has too many operators.
pub(super) fn overlong_statement(code: &str) -> Option<Range<usize>> {
    let is_operator = |c: &char| "+-*/%&|^<>[(".contains(*c);
    let mut statements = code.split([';', '{', '}']);
    let long = statements.find(|statement| statement.chars().filter(is_operator).count() > MAX_OPERATORS)?;
    let start = long.trim_start().as_ptr().addr() - code.as_ptr().addr();
    Some(start..start + 1)
}

/// Makes each round of each loop ask `mp_may_loop` first. `None` if valid `code` has no loop.
///
/// A loop that is out of rounds returns its function's zero value, since a `break` might leave the function without one.
pub(super) fn with_bounded_loops(code: &str) -> Option<String> {
    static HEADER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(fn|loop|for|while)\b([^{]*)\{").expect("it is well formed"));
    // Of the function that the search is in.
    let mut zero_value = String::new();
    let mut has_loop = false;
    let bounded = HEADER.replace_all(code, |found: &regex::Captures<'_>| {
        let (header, [keyword, rest]) = found.extract();
        if keyword == "fn" {
            zero_value = rest.rsplit_once("->").map_or_else(String::new, |(_, result)| format!("{result}()"));
            return header.to_owned();
        }
        has_loop = true;
        format!("{header} if !mp_may_loop() {{ return {zero_value}; }}")
    });
    if has_loop { Some(bounded.into_owned()) } else { None }
}

/// The most expressions that a function of `module` comes to, with each call written out.
pub(super) fn expanded_size(module: &Module) -> u64 {
    fn calls(block: &Block, sizes: &[u64]) -> u64 {
        let of_statement = |statement: &Statement| match statement {
            Statement::Call { function, .. } => sizes[function.index()],
            Statement::Block(inner) => calls(inner, sizes),
            Statement::If { accept, reject, .. } => calls(accept, sizes) + calls(reject, sizes),
            Statement::Loop { body, continuing, .. } => calls(body, sizes) + calls(continuing, sizes),
            Statement::Switch { cases, .. } => cases.iter().map(|case| calls(&case.body, sizes)).sum(),
            _ => 0,
        };
        block.iter().map(of_statement).sum()
    }
    // A valid module has each function after those that it calls.
    let mut sizes = Vec::new();
    for (_, function) in module.functions.iter() {
        let size = 1 + function.expressions.len() as u64 + calls(&function.body, &sizes);
        sizes.push(size.min(MAX_EXPRESSIONS + 1));
    }
    sizes.into_iter().max().unwrap_or(0)
}
