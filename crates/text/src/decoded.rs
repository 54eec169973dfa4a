//! The characters of a source whose encoding has been forgotten, and the way to them from offsets.

use crate::encoding::{self, Encoding, UTF8_BOM};

/// What [`Source::text`](crate::Source::text) would give, made from
/// [`Source::bytes`](crate::Source::bytes) alone.
///
/// ```
/// let decoded = warplight_text::Decoded::new(b"gr\xf6\xdfe = 1");
/// assert_eq!(&decoded.as_str()[..decoded.offset(5)], "größe");
/// let decoded = warplight_text::Decoded::new("\u{feff}größe = 1".as_bytes());
/// assert_eq!(&decoded.as_str()[..decoded.offset(10)], "größe");
/// ```
#[derive(Clone, Debug)]
pub struct Decoded {
    text: String,
    /// Pairs of an offset in the bytes and one in the text, from which on the two keep in step.
    anchors: Vec<(usize, usize)>,
}

impl Decoded {
    /// Decodes `bytes`, which are UTF-8 or in a code page with one byte to a character.
    pub fn new(bytes: &[u8]) -> Self {
        let mut read = if bytes.starts_with(UTF8_BOM) { UTF8_BOM.len() } else { 0 };
        let (mut text, mut anchors) = (String::new(), vec![(read, 0)]);
        if let Ok(valid) = str::from_utf8(&bytes[read..]) {
            return Self { text: valid.into(), anchors };
        }
        let encoding = if read > 0 { Encoding::Utf8 } else { encoding::detect(bytes) };
        while let Some((character, len)) = encoding.first_char(&bytes[read..]) {
            text.push(character);
            read += len;
            anchors.extend((len != character.len_utf8()).then_some((read, text.len())));
        }
        Self { text, anchors }
    }

    /// The characters, without a byte order mark.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The offset in [`as_str`](Self::as_str) of the character at `offset` in the bytes.
    pub fn offset(&self, offset: usize) -> usize {
        let passed = self.anchors.partition_point(|&(anchor, _)| anchor <= offset);
        let anchor = self.anchors[..passed].last();
        self.text.floor_char_boundary(anchor.map_or(0, |&(from, to)| to + offset - from))
    }
}
