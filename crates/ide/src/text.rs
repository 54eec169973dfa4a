//! A text and its lines. A line ends at `\n`, `\r\n` or a lone `\r`.

use std::ops::Range;
use std::sync::Arc;

/// A text that knows where its lines begin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    string: Arc<String>,
    line_starts: Vec<u32>,
}

impl Text {
    /// Finds the lines of `string`.
    pub fn new(string: String) -> Self {
        let line_starts = [0].into_iter().chain(line_starts(&string, 0..string.len())).collect();
        Self { string: string.into(), line_starts }
    }

    /// Its characters.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The text as it is now, whatever edits follow.
    pub fn shared(&self) -> Arc<String> {
        self.string.clone()
    }

    /// What ends the first line.
    pub fn line_break(&self) -> &str {
        self.line_starts
            .get(1)
            .map_or("\n", |&next| &self.string[self.line_span(0).end..next as usize])
    }

    /// Puts `new` in the place of `span`.
    pub fn replace(&mut self, span: Range<usize>, new: &str) {
        // An edit may join or part the `\r` before it and a `\n`, so that byte is read again.
        let from = span.start.saturating_sub(1);
        let after = |offset| self.line_starts.partition_point(|&start| start as usize <= offset);
        let stale = after(from)..after(span.end);
        for start in &mut self.line_starts[stale.end..] {
            *start = *start - span.len() as u32 + new.len() as u32;
        }
        // Built anew at its exact size: it is usually shared, and growing it would double it.
        self.string = [&self.string[..span.start], new, &self.string[span.end..]].concat().into();
        self.line_starts.splice(stale, line_starts(&self.string, from..span.start + new.len()));
    }

    /// The number of the line that holds `offset`.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= offset) as u32 - 1
    }

    /// The bytes of a line, without its line break.
    pub fn line_span(&self, line: u32) -> Range<usize> {
        let start_of = |line| self.line_starts.get(line).map_or(self.string.len(), |&at| at as _);
        let (start, next) = (start_of(line as usize), start_of(line as usize + 1));
        start..start + self.string[start..next].trim_end_matches(['\r', '\n']).len()
    }
}

/// The starts of the lines that follow the line breaks in `span`.
fn line_starts(text: &str, span: Range<usize>) -> impl Iterator<Item = u32> {
    let (bytes, start) = (text.as_bytes(), span.start);
    let breaks = memchr::memchr2_iter(b'\n', b'\r', &bytes[span]).map(move |at| start + at);
    breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edit_among_line_breaks_keeps_the_index() {
        let original = "\n\ra\r\n\r\rb\n\n\r";
        for start in 0..=original.len() {
            for end in start..=original.len() {
                for new in ["", "\r", "\n", "x", "\nx\r"] {
                    let mut text = Text::new(original.into());
                    text.replace(start..end, new);
                    assert_eq!(text, Text::new(text.as_str().into()));
                }
            }
        }
    }
}
