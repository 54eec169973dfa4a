//! A document's text, and the way between its byte offsets and the protocol's positions.
//!
//! Any position is valid: one past the end of its line or of the text stands for that end, and one
//! inside a character for the character's start.

use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::sync::Arc;

use gen_lsp_types::{self as lsp, Position};
use warplight_ide as ide;

/// What the columns of positions count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn len(self, text: &str) -> u32 {
        let is_bytes = self == Self::Utf8 || text.is_ascii();
        (if is_bytes { text.len() } else { text.encode_utf16().count() }) as u32
    }
}

/// In a line longer than this, columns are counted from the nearest multiple of it.
const BLOCK_LEN: usize = 1024;

#[derive(Debug, PartialEq, Eq)]
pub struct Text {
    lines: Arc<ide::Text>,
    /// The units before each block.
    block_units: OnceCell<Vec<u32>>,
    encoding: Encoding,
}

impl Text {
    pub fn new(string: String, encoding: Encoding) -> Self {
        Self { lines: ide::Text::new(string).into(), block_units: OnceCell::new(), encoding }
    }

    /// The text as it is now, whatever edits follow.
    pub fn lines(&self) -> Arc<ide::Text> {
        self.lines.clone()
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn replace(&mut self, span: Range<usize>, new: &str) {
        Arc::make_mut(&mut self.lines).replace(span, new);
        self.block_units.take();
    }

    pub fn offset(&self, position: Position) -> usize {
        let span = self.line_span(position.line);
        let (line, column) = (&self.as_str()[span.clone()], position.character as usize);
        if self.encoding == Encoding::Utf8 || line.is_ascii() {
            return span.start + line.floor_char_boundary(column);
        }
        let mut units = 0;
        let reached = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > column
        });
        reached.map_or(span.end, |(at, _)| span.start + at)
    }

    pub fn span(&self, range: lsp::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let span = self.line_span(line);
        let end = self.as_str().floor_char_boundary(offset.min(span.end));
        let character = match end - span.start {
            ..=BLOCK_LEN => self.encoding.len(&self.as_str()[span.start..end]),
            _ => self.units_before(end) - self.units_before(span.start),
        };
        Position { line, character }
    }

    fn units_before(&self, offset: usize) -> u32 {
        let start = |block| self.as_str().floor_char_boundary(block * BLOCK_LEN);
        let block_units = self.block_units.get_or_init(|| {
            let mut units = vec![0];
            for block in 0..self.as_str().len() / BLOCK_LEN {
                let text = &self.as_str()[start(block)..start(block + 1)];
                units.push(units[block] + self.encoding.len(text));
            }
            units
        });
        let block = offset / BLOCK_LEN;
        block_units[block] + self.encoding.len(&self.as_str()[start(block)..offset])
    }

    pub fn range(&self, span: Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(span.start), end: self.position(span.end) }
    }
}

impl Deref for Text {
    type Target = ide::Text;

    fn deref(&self) -> &ide::Text {
        &self.lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_the_units_of_the_encoding() {
        for (encoding, column) in [(Encoding::Utf16, 3), (Encoding::Utf8, 6)] {
            let text = Text::new("a\r\nb\ré𐐀x\n".into(), encoding);
            assert_eq!(text.position(11), Position::new(2, column));
            assert_eq!(text.offset(Position::new(2, column)), 11);
            assert_eq!(text.offset(Position::new(2, column - 1)), 7, "inside 𐐀");
            assert_eq!(text.offset(Position::new(0, 99)), 1, "before the line break");
            assert_eq!(text.offset(Position::new(u32::MAX, u32::MAX)), 13);
        }
    }

    #[test]
    fn columns_are_right_far_into_a_long_line() {
        let text = Text::new("é\n".to_owned() + &"a𐐀".repeat(1000), Encoding::Utf16);
        for count in 0..=1000 {
            assert_eq!(text.position(3 + 5 * count), Position::new(1, 3 * count as u32));
        }
    }

    #[test]
    fn random_edits_leave_the_clients_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for encoding in [Encoding::Utf16, Encoding::Utf8] {
            let (mut clients, mut text) = (String::new(), Text::new(String::new(), encoding));
            for _ in 0..2000 {
                let mut place = || {
                    let at = clients.floor_char_boundary(random.usize(..=clients.len()));
                    at - usize::from(
                        clients[..at].ends_with('\r') && clients[at..].starts_with('\n'),
                    )
                };
                let position = |offset| {
                    let before = clients[..offset].replace("\r\n", "\n");
                    let lines: Vec<&str> = before.split(['\r', '\n']).collect();
                    Position::new(lines.len() as u32 - 1, encoding.len(lines[lines.len() - 1]))
                };
                let (start, end) = (place(), place());
                let range = lsp::Range { start: position(start), end: position(end) };
                let mut piece = || random.choice(["a", "é", "😀", "\r", "\n", "\r\n"]).unwrap();
                let new: String = (0..8).map(|_| piece()).collect();
                text.replace(text.span(range), &new);
                clients.replace_range(start.min(end)..start.max(end), &new);
                assert_eq!(text, Text::new(clients.clone(), encoding));
            }
        }
    }
}
