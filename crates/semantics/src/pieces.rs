//! The tokens of the preprocessor, which are only stretches of text.

use std::ops::Range;

use memchr::memmem;

use crate::words::IS_WORD;

/// The signs of several characters, each before those that it begins with.
const SIGNS: [&[u8]; 28] = [
    b"<<<", b">>>", b"<<=", b">>=", b"<=>", b"...", b"##", b"::", b"->", b"<<", b">>", b"<=",
    b">=", b"==", b"!=", b"&&", b"||", b"++", b"--", b"+=", b"-=", b"*=", b"/=", b"%=", b"&=",
    b"|=", b"^=", b".*",
];

/// The tokens in `span` of `text`. Comments and splices are left out.
pub fn pieces(text: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (text, mut at) = (&text[..span.end], span.start);
    let run = |from: usize, is_in: &dyn Fn(usize) -> bool| {
        (from..text.len()).find(|&at| !is_in(at)).unwrap_or(text.len())
    };
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at = match *text.get(at..).filter(|rest| !rest.is_empty())? {
                [b'/', b'*', ..] => {
                    memmem::find(&text[at + 2..], b"*/").map_or(text.len(), |len| at + len + 4)
                }
                [b'/', b'/', ..] => run(at, &|at| text[at] != b'\n'),
                [byte, ..] if byte.is_ascii_whitespace() || byte == b'\\' => at + 1,
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                    at = run(at + 1, &|at| match text[at] {
                        b'+' | b'-' => b"eEpP".contains(&text[at - 1]),
                        byte => IS_WORD[usize::from(byte)] || byte == b'.' || byte == b'\'',
                    });
                    return Some(start..at);
                }
                [quote @ (b'"' | b'\''), ..] => {
                    at += 1;
                    while text.get(at).is_some_and(|&byte| byte != quote && byte != b'\n') {
                        at += if text[at] == b'\\' { 2 } else { 1 };
                    }
                    at = text.len().min(at + 1);
                    return Some(start..at);
                }
                [byte, ..] if IS_WORD[usize::from(byte)] => {
                    at = run(at, &|at| IS_WORD[usize::from(text[at])]);
                    return Some(start..at);
                }
                _ => {
                    at += SIGNS
                        .iter()
                        .find(|sign| text[at..].starts_with(sign))
                        .map_or(1, |sign| sign.len());
                    return Some(start..at);
                }
            };
        }
    })
}

/// Whether `piece` is an identifier.
pub fn is_name(piece: &[u8]) -> bool {
    piece.first().is_some_and(|&first| IS_WORD[usize::from(first)] && !first.is_ascii_digit())
}
