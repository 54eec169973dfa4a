//! A diagnostic with its place as people count it, and the code around it.

use std::borrow::Cow;
use std::ops::Range;

use warplight::{Encoding, Source};
use warplight_check::Diagnostic;

/// The most bytes of a line that are kept on either side of a finding, and of the finding itself.
const MAX_CONTEXT_LEN: usize = 160;

pub struct Finding<'a> {
    pub diagnostic: &'a Diagnostic,
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
    /// Its first line, in three parts: before it, itself, and after it. `…` marks a cut.
    pub line: [Cow<'a, str>; 3],
    /// In a code page, the same line with each byte read as Windows-1252.
    pub undecoded_line: Option<String>,
    /// The offsets in the file of the finding, and of what its fix replaces.
    pub file_span: Range<usize>,
    pub fix_span: Option<Range<usize>>,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    offset: usize,
}

/// Places `diagnostics`, which are in order, in `text`: the bytes of `source`, or an edited copy.
pub fn locate<'a>(
    source: &Source,
    text: &'a [u8],
    diagnostics: &'a [Diagnostic],
) -> Vec<Finding<'a>> {
    let encoding = source.encoding();
    let is_unicode = matches!(encoding, Encoding::Utf8 | Encoding::Utf16Le | Encoding::Utf16Be);
    let edited = (!diagnostics.is_empty() && text != source.bytes()).then(|| source.edited(text));
    let source = edited.as_ref().map_or(source, |it| it.as_ref().expect("fixes add only ASCII"));
    let in_file =
        |span: &Range<usize>| source.file_offset(span.start)..source.file_offset(span.end);
    let mut start = Position { line: 1, column: 1, offset: source.text_start() };
    let locate = |diagnostic: &'a Diagnostic| {
        start = start.advanced(text, diagnostic.span.start, encoding);
        let end = start.advanced(text, diagnostic.span.end, encoding);
        let (span, is_one_line) = (start.offset..end.offset, end.line == start.line);
        let undecoded = || {
            line_around(source.file_bytes(), 0, in_file(&span), is_one_line, Encoding::Windows1252)
        };
        Finding {
            diagnostic,
            start,
            end,
            line: line_around(text, source.text_start(), span.clone(), is_one_line, encoding),
            undecoded_line: (!is_unicode).then(|| undecoded().concat()),
            file_span: in_file(&diagnostic.span),
            fix_span: diagnostic.replacement().map(|fix| in_file(&fix.span)),
        }
    };
    diagnostics.iter().map(locate).collect()
}

impl Position {
    fn advanced(self, text: &[u8], offset: usize, encoding: Encoding) -> Self {
        let offset = offset.max(self.offset);
        let passed = &text[self.offset..offset];
        let last = passed.rsplit(|&byte| byte == b'\n').next().unwrap_or(passed);
        let lines = passed.iter().filter(|&&byte| byte == b'\n').count();
        let column = if lines == 0 { self.column } else { 1 };
        Self {
            line: self.line + lines,
            column: column + encoding.decode(last).chars().count(),
            offset,
        }
    }
}

fn line_around(
    text: &[u8],
    text_start: usize,
    span: Range<usize>,
    is_one_line: bool,
    encoding: Encoding,
) -> [Cow<'_, str>; 3] {
    let rest = if is_one_line { &text[span.end..] } else { &[] };
    let before = last_line(&text[text_start..span.start], encoding);
    [before, first_line(&text[span], encoding), first_line(rest, encoding)]
}

fn first_line(text: &[u8], encoding: Encoding) -> Cow<'_, str> {
    let near = &text[..text.len().min(MAX_CONTEXT_LEN)];
    match near.iter().position(|&byte| byte == b'\n') {
        Some(end) => encoding.decode(near[..end].trim_ascii_end()),
        None if near.len() == text.len() => encoding.decode(near),
        None => format!("{}…", encoding.decode(near).trim_end_matches(['\u{fffd}', '\r'])).into(),
    }
}

fn last_line(text: &[u8], encoding: Encoding) -> Cow<'_, str> {
    let near = &text[text.len().saturating_sub(MAX_CONTEXT_LEN)..];
    match near.iter().rposition(|&byte| byte == b'\n') {
        Some(end) => encoding.decode(&near[end + 1..]),
        None if near.len() == text.len() => encoding.decode(near),
        None => format!("…{}", encoding.decode(near).trim_start_matches('\u{fffd}')).into(),
    }
}
