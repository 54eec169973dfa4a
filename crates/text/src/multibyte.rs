//! A file in an encoding such as Shift-JIS or GBK, beside the UTF-8 that it was decoded to.
//!
//! The second byte of a character in these may be a backslash or a letter, so the lexers cannot read
//! the file itself. Some characters have two spellings, so the decoded text cannot give it back.

use std::ops::Range;
use std::sync::OnceLock;

/// The bytes of the file, and where its characters went.
#[derive(Clone, Debug)]
pub(crate) struct Multibyte {
    pub file: Vec<u8>,
    encoding: &'static encoding_rs::Encoding,
    /// Most runs only show the text, and never ask for these.
    characters: OnceLock<Vec<Character>>,
}

/// Where a character that is not ASCII is in the text and in the file.
#[derive(Clone, Debug)]
struct Character {
    text: Range<usize>,
    file: Range<usize>,
}

impl Multibyte {
    pub fn new(file: Vec<u8>, encoding: &'static encoding_rs::Encoding) -> Self {
        Self { file, encoding, characters: OnceLock::new() }
    }

    /// The offset in the file of `offset` in the text.
    pub fn file_offset(&self, offset: usize) -> usize {
        let characters = self.characters();
        let (passed, rest) =
            characters.split_at(characters.partition_point(|it| it.text.end <= offset));
        let shifted = passed.last().map_or(offset, |last| last.file.end + offset - last.text.end);
        rest.first().map_or(shifted, |next| shifted.min(next.file.start))
    }

    /// The file for `edited`, a changed copy of `text`, in which the characters that were in `text`
    /// keep their bytes. It is `None` if the encoding lacks a new one.
    pub fn encode(&self, text: &[u8], mut edited: &str) -> Option<Vec<u8>> {
        let (mut file, mut characters) =
            (Vec::with_capacity(self.file.len()), self.characters().iter());
        loop {
            let (ascii, rest) =
                edited.split_at(encoding_rs::Encoding::ascii_valid_up_to(edited.as_bytes()));
            file.extend_from_slice(ascii.as_bytes());
            let Some(kept) =
                characters.find(|it| rest.as_bytes().starts_with(&text[it.text.clone()]))
            else {
                let (encoded, _, is_lacking) = self.encoding.encode(rest);
                file.extend_from_slice(&encoded);
                return (!is_lacking).then_some(file);
            };
            file.extend_from_slice(&self.file[kept.file.clone()]);
            edited = &rest[kept.text.len()..];
        }
    }

    fn characters(&self) -> &[Character] {
        self.characters.get_or_init(|| {
            let mut decoder = self.encoding.new_decoder_without_bom_handling();
            let (mut characters, mut text_end, mut file_end) = (Vec::new(), 0, 0);
            let mut decoded = [0; 32];
            for (index, &byte) in self.file.iter().enumerate() {
                let is_last = index + 1 == self.file.len();
                let (_, _, len, _) = decoder.decode_to_utf8(&[byte], &mut decoded, is_last);
                if len == 0 {
                    continue;
                }
                // The ASCII that ends a broken character comes out with it, and is no part of it.
                let ascii = decoded[..len].iter().rev().take_while(|it| it.is_ascii()).count();
                let (text, file) = (text_end..text_end + len - ascii, file_end..index + 1 - ascii);
                characters.extend((ascii < len).then_some(Character { text, file }));
                (text_end, file_end) = (text_end + len, index + 1);
            }
            characters
        })
    }
}
