//! PTX, checked as ptxas would: in modules, and in the templates of `asm` statements.
//!
//! Both are read by the same parser. Each opcode and word is then either at fault wherever it is
//! built, or a *feature* with a gate. A module is held to its own `.version` and `.target`, and a
//! template to those that nvcc would write for each build.

mod condition;
mod feature;
pub mod inline;
pub mod module;
mod names;
mod needs;
mod opcode;
mod reachability;
pub mod rules;
mod syntax;
mod template;
mod word;

use std::fmt::Display;

pub use needs::{PtxNeeds, Reason};
use warplight_ptx::Span;

use crate::{Diagnostic, Rule, Severity};

fn error(rule: Rule, span: Span, message: String, help: Option<String>) -> Diagnostic {
    Diagnostic { help, ..Diagnostic::new(rule, Severity::Error, span.range(), message) }
}

fn warning(rule: Rule, span: Span, message: String, help: Option<String>) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..error(rule, span, message, help) }
}

/// The text at `span` in backquotes, cut short if it is longer than any opcode.
fn quote(text: &[u8], span: Span) -> String {
    const MAX_LEN: usize = 200;
    let bytes = &text[span.range()];
    let line = bytes[..bytes.len().min(MAX_LEN)].split(|byte| b"\r\n".contains(byte)).next();
    let shown = line.unwrap_or_default();
    let ellipsis = if shown.len() < bytes.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", String::from_utf8_lossy(shown))
}

/// `a`, `a or b`, `a, b or c`.
fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    match &items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

fn either_word(words: &[&str]) -> String {
    either(words.iter().map(|word| format!("`{word}`")))
}

/// `message` with the first few of `guesses`, if there are any.
fn with_guesses(message: String, guesses: &[&str]) -> String {
    match guesses.len().min(3) {
        0 => message,
        count => format!("{message}; did you mean {}?", either_word(&guesses[..count])),
    }
}
