//! Semantic tokens, in the protocol's relative numbers.

use std::ops::Range;

use gen_lsp_types::{SemanticToken, SemanticTokens};
use warplight_syntax::Token;

use crate::document::Document;
use crate::legend::Legend;
use crate::text::Text;

/// The tokens that meet `span`.
pub fn tokens(document: &Document, span: Range<usize>, legend: &Legend) -> SemanticTokens {
    let mut encoder = Encoder::new(&document.text, legend);
    warplight_ide::highlighted(&document.buffer, span).iter().for_each(|token| encoder.add(token));
    SemanticTokens { result_id: None, data: encoder.data }
}

/// Writes each token relative to the one before, measuring no text twice.
struct Encoder<'a> {
    text: &'a Text,
    legend: &'a Legend,
    data: Vec<SemanticToken>,
    /// The line and offset of the last token.
    line: u32,
    start: usize,
}

impl<'a> Encoder<'a> {
    fn new(text: &'a Text, legend: &'a Legend) -> Self {
        Self { text, legend, data: Vec::new(), line: 0, start: 0 }
    }

    /// Adds `token` a line at a time, as not every client takes more.
    fn add(&mut self, token: &Token) {
        let Some((kind, bits)) = self.legend.encode(token) else { return };
        let (text, span) = (self.text, token.span());
        let len = |span: Range<usize>| text.encoding().len(&text.as_str()[span]);
        for line in text.line_of(span.start)..=text.line_of(span.end - 1) {
            let whole = text.line_span(line);
            let part = span.start.max(whole.start)..span.end.min(whole.end);
            if !part.is_empty() {
                self.data.push(SemanticToken {
                    delta_line: line - self.line,
                    delta_start: len(self.start.max(whole.start)..part.start),
                    length: len(part.clone()),
                    token_type: kind,
                    token_modifiers_bitset: bits,
                });
                (self.line, self.start) = (line, part.start);
            }
        }
    }
}
