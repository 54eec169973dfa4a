//! The words for a syntax error.

use warplight_ptx::{MAX_DEPTH, MAX_MODIFIERS, Problem, SyntaxError};

use super::wording::{error, quote};
use crate::{Diagnostic, Rule};

pub fn describe(text: &[u8], SyntaxError { span, problem, .. }: SyntaxError) -> Diagnostic {
    let token = quote(text, span);
    let message = match problem {
        Problem::Expected(what) if span.range().is_empty() => format!("expected {what}"),
        Problem::Expected(what) => format!("expected {what}, not {token}"),
        Problem::Missing(what) => format!("expected {what} after {token}"),
        Problem::Truncated(what) => format!("expected {what} after {token}, but the text ends"),
        Problem::Unclosed => format!("this {token} is never closed"),
        Problem::Number => format!("{token} is not a number in PTX"),
        Problem::OutsideFunction => format!("{token} is outside any function"),
        Problem::Preprocessor => "ptxas does not run the C preprocessor".to_owned(),
        Problem::TooDeep => format!("more than {MAX_DEPTH} levels nest here; the rest is not read"),
        Problem::TooLong => format!("{token} has more than {MAX_MODIFIERS} modifiers"),
        _ => format!("{token} cannot stand here"),
    };
    let help = match problem {
        Problem::Number => {
            Some("write `1.0`, `0f3F800000`, `0x1F` or `1U`, with no other suffix".to_owned())
        }
        Problem::Preprocessor => Some("run `cpp` on the file first".to_owned()),
        _ => foreign_character(&text[span.range()]),
    };
    error(Rule::PtxSyntax, span, message, help)
}

/// Names a character that may look like ASCII, as a no-break space from a web page does.
fn foreign_character(token: &[u8]) -> Option<String> {
    let foreign = str::from_utf8(token).ok()?.chars().find(|it| !it.is_ascii())?;
    Some(format!("ptxas reads only ASCII, and this has U+{:04X}", u32::from(foreign)))
}
