//! The words of a build file.

use std::ops::Range;

/// The spans of the identifiers and numbers in `span` of `text`.
pub fn words(text: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut at = span.start;
    std::iter::from_fn(move || {
        let start = at + text[at..span.end].iter().position(is_part)?;
        let is_number = text[start].is_ascii_digit();
        let rest = text[start..span.end].iter();
        at = start + rest.take_while(|&byte| is_part(byte) || is_number && *byte == b'.').count();
        Some(start..at)
    })
}

/// Whether `word` holds one of `parts`, which are in lower case, in any case.
pub fn has_any(word: &[u8], parts: &[&str]) -> bool {
    let has =
        |part: &&str| word.windows(part.len()).any(|it| it.eq_ignore_ascii_case(part.as_bytes()));
    parts.iter().any(has)
}
