//! Finding the preprocessor's directives, several times faster than the code between them is lexed.

use std::ops::Range;

use memchr::{memchr, memchr2, memmem};

/// A line that begins with `#`, with those that are spliced onto it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive<'t> {
    /// From its `#` to the end of its last line.
    pub span: Range<usize>,
    /// The word after the `#`, such as `define`.
    pub name: &'t [u8],
    /// All that follows the name, comments included.
    pub rest: &'t [u8],
}

/// The directives of `text`, in order.
pub fn directives(text: &[u8]) -> impl Iterator<Item = Directive<'_>> {
    let mut at = 0;
    // The end of the last comment that had nothing but blanks before it on its line.
    let mut comment_end = usize::MAX;
    std::iter::from_fn(move || {
        loop {
            at = next_sign(text, at)?;
            let begins_line = || {
                let before = trim_blanks(&text[..at]);
                matches!(before, [] | [.., b'\n' | b'\r'] | b"\xef\xbb\xbf")
                    || before.len() == comment_end
            };
            match text[at..] {
                [b'#', ..] if begins_line() => break,
                [b'/', b'*', ..] if begins_line() => {
                    comment_end = step(text, at);
                    at = comment_end;
                }
                _ => at = step(text, at),
            }
        }
        let start = at;
        at = line_end(text, at);
        let line = &text[start + 1..at];
        let line = &line[line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
        let (name, rest) = line.split_at(line.iter().take_while(|&&byte| is_word(byte)).count());
        Some(Directive { span: start..at, name, rest })
    })
}

/// The next byte that may open a directive, a comment or a literal.
fn next_sign(text: &[u8], mut at: usize) -> Option<usize> {
    let is_sign = |&byte: &u8| matches!(byte, b'#' | b'/' | b'"' | b'\'');
    // Without an early exit, the compiler tests a whole block at once.
    while let Some(block) = text[at..].first_chunk::<32>()
        && !block.iter().fold(false, |any, byte| any | is_sign(byte))
    {
        at += 32;
    }
    Some(at + text[at..].iter().position(is_sign)?)
}

/// The end of the logical line that `at` is on.
fn line_end(text: &[u8], mut at: usize) -> usize {
    loop {
        let stop = |byte: &u8| matches!(byte, b'\n' | b'\r' | b'/' | b'"' | b'\'');
        let Some(len) = text[at..].iter().position(stop) else { return text.len() };
        at += len;
        at = match text[at] {
            b'\n' | b'\r' if !is_spliced(text, at) => return at,
            b'\r' if text.get(at + 1) == Some(&b'\n') => at + 2,
            _ => step(text, at),
        };
    }
}

/// Steps over the comment or literal at `at`, or else over one byte.
fn step(text: &[u8], at: usize) -> usize {
    let after = |from: usize, closer: &[u8]| {
        memmem::find(&text[from..], closer).map_or(text.len(), |len| from + len + closer.len())
    };
    let word = || text[..at].iter().rev().take(64).take_while(|&&byte| is_word(byte)).last();
    match text[at..] {
        [b'/', b'*', ..] => after(at + 2, b"*/"),
        [b'/', b'/', ..] => {
            let mut end = at;
            loop {
                let Some(len) = memchr2(b'\n', b'\r', &text[end..]) else { return text.len() };
                end += len;
                if !is_spliced(text, end) {
                    return end;
                }
                end += if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
            }
        }
        [b'"', ref rest @ ..]
            if text[..at].ends_with(b"R")
                && let Some(len) = memchr(b'(', &rest[..rest.len().min(17)])
                && !rest[..len].iter().any(|byte| b" \"\n".contains(byte)) =>
        {
            after(at + len + 2, &[b")", &rest[..len], b"\""].concat())
        }
        // In `1'000` it parts digits.
        [b'\'', ..] if word().is_some_and(u8::is_ascii_digit) => at + 1,
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = at + 1;
            loop {
                end += match text[end..] {
                    [] | [b'\n' | b'\r', ..] => return end,
                    [byte, ..] if byte == quote => return end + 1,
                    [b'\\', b'\r', b'\n', ..] => 3,
                    [b'\\', _, ..] => 2,
                    _ => 1,
                };
            }
        }
        _ => at + 1,
    }
}

fn is_spliced(text: &[u8], line_break: usize) -> bool {
    trim_blanks(&text[..line_break]).ends_with(b"\\")
}

fn trim_blanks(text: &[u8]) -> &[u8] {
    let blanks = text.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
    &text[..text.len() - blanks.count()]
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
