//! The comment that documents a declaration.

use std::ops::Range;

/// The most lines of a comment that are read, and the most bytes of one of them.
const MAX_LINES: usize = 40;
const MAX_LINE_LEN: usize = 400;

/// The comment after the declaration at `span` of `text` on its line, or else the one just above it,
/// as one paragraph.
pub fn documentation(text: &[u8], span: Range<usize>) -> Option<String> {
    let lines = trailing(&text[span.end..]).map(|line| vec![line]);
    let lines = lines.or_else(|| above(&text[..span.start]))?;
    let words = lines.iter().flat_map(|line| undecorated(line).split_whitespace());
    let words: Vec<&str> = words.filter(|word| !matches!(*word, "@brief" | "\\brief")).collect();
    (!words.is_empty()).then(|| warplight_text::inert(&words.join(" ")).into())
}

fn trailing(after: &[u8]) -> Option<String> {
    let line = after[..after.len().min(MAX_LINE_LEN)].split(is_break).next()?;
    let line = String::from_utf8_lossy(line);
    let comment = line.trim_start_matches([' ', '\t', ',', ';']).trim_end();
    let is_block = comment.starts_with("/*") && comment.find("*/") == Some(comment.len() - 2);
    (comment.starts_with("//") || is_block).then(|| comment.into())
}

fn above(before: &[u8]) -> Option<Vec<String>> {
    let near = &before[before.len().saturating_sub(MAX_LINES * MAX_LINE_LEN)..];
    let near = String::from_utf8_lossy(near).replace("\r\n", "\n");
    let mut lines = near.rsplit(['\n', '\r']).map(str::trim).take(MAX_LINES).peekable();
    lines.next().filter(|own| own.is_empty())?;
    let mut comment = Vec::new();
    if lines.peek()?.ends_with("*/") {
        while !comment.last().is_some_and(|line: &&str| line.contains("/*")) {
            comment.push(lines.next()?);
        }
        // After code on its line, a comment is about that code.
        comment.last().filter(|first| first.starts_with("/*"))?;
    } else {
        comment.extend(lines.take_while(|line| line.starts_with("//")));
    }
    Some(comment.into_iter().rev().map(Into::into).collect())
}

fn undecorated(line: &str) -> &str {
    let line = line.trim_start_matches(['/', '*', '!']).trim_start_matches('<');
    let line = line.strip_suffix("*/").unwrap_or(line).trim_end_matches('*');
    if line.contains(char::is_alphanumeric) { line } else { "" }
}

fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
