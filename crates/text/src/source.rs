//! A file's contents, ready for the lexers.

use std::borrow::Cow;
use std::io::{self, Read};

use crate::encoding::{self, Encoding, HEAD_LEN, UTF8_BOM};
use crate::multibyte::Multibyte;

/// The size in bytes of the largest source that is read: 2 GiB, as [`Source::bytes`] counts them.
pub const MAX_LEN: usize = 2 << 30;

/// Why a file is not read. The messages are meant to follow the file's name and a colon.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It has a NUL among its first 8 KiB, and is not UTF-16.
    #[error("this looks like a binary file: it has a NUL byte")]
    Binary,
    /// It begins with the byte order mark of UTF-32.
    #[error("UTF-32 is not supported; save the file as UTF-8")]
    Utf32,
    /// It is longer than [`MAX_LEN`].
    #[error("the file is larger than the limit of {} GiB", MAX_LEN >> 30)]
    TooLarge,
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The contents of a text file, in a form in which ASCII is ASCII.
///
/// UTF-8, and code pages with one byte to a character such as Windows-1252, are kept byte for byte,
/// byte order mark included, so that offsets are those of the file. UTF-16 and the other code pages,
/// such as GBK, become UTF-8 without a mark. In a file whose lines all end in a lone CR, those become
/// line feeds. Other line ends are never changed.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    bytes: Cow<'a, [u8]>,
    encoding: Encoding,
    has_bom: bool,
    multibyte: Option<Multibyte>,
    /// Whether decoding replaced something, so that the file cannot be rebuilt.
    lossy: bool,
    /// Whether its line feeds were carriage returns in the file.
    had_cr_lines: bool,
}

impl<'a> Source<'a> {
    /// Decodes the contents of a file. Only what becomes UTF-8 is copied.
    pub fn new(file: &'a [u8]) -> Result<Self, ReadError> {
        match encoding::sniff(file)? {
            (Encoding::Utf8, has_bom) => Self::from_eight_bit(file.into(), has_bom, MAX_LEN),
            (utf16, has_bom) => Source::from_utf16(file, utf16, has_bom, MAX_LEN),
        }
        .map(Self::without_cr_lines)
    }

    /// Takes text that is already decoded. It is never refused as binary.
    pub fn from_text(text: &'a str) -> Result<Self, ReadError> {
        let bytes = text.as_bytes();
        Self::from_eight_bit(bytes.into(), bytes.starts_with(UTF8_BOM), MAX_LEN)
    }

    /// Reads and decodes a file that is expected to be `len` bytes long, or 0 if that is unknown.
    ///
    /// Only the result is ever held in memory, and a binary file is refused after its first 8 KiB.
    pub fn read(reader: impl Read, len: u64) -> Result<Self, ReadError> {
        Self::read_up_to(MAX_LEN, reader, len).map(Self::without_cr_lines)
    }

    /// What the lexers read, and what offsets count.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What [`file_offset`](Self::file_offset) counts: the bytes of the file, or for UTF-16 its
    /// text as UTF-8.
    pub fn file_bytes(&self) -> &[u8] {
        self.multibyte.as_ref().map_or(&self.bytes, |multibyte| &multibyte.file)
    }

    /// The offset in the file of `offset` in [`bytes`](Self::bytes). They differ only in a code page
    /// such as GBK or Shift-JIS.
    #[inline]
    pub fn file_offset(&self, offset: usize) -> usize {
        self.multibyte.as_ref().map_or(offset, |multibyte| multibyte.file_offset(offset))
    }

    /// The offset in [`bytes`](Self::bytes) of the first character: 3 after a byte order mark.
    pub fn text_start(&self) -> usize {
        if self.has_bom && self.encoding == Encoding::Utf8 { UTF8_BOM.len() } else { 0 }
    }

    /// The characters, without a byte order mark. Invalid bytes become U+FFFD.
    pub fn text(&self) -> Cow<'_, str> {
        self.encoding.decode(&self.bytes[self.text_start()..])
    }

    /// How the file was saved.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Turns `edited`, a changed copy of [`bytes`](Self::bytes), into a file saved as this one was.
    ///
    /// Returns `None` if that would lose something, as it would for malformed UTF-16.
    pub fn encode<'e>(&self, edited: &'e [u8]) -> Option<Cow<'e, [u8]>> {
        let mut edited = match &self.multibyte {
            Some(multibyte) => multibyte.encode(&self.bytes, str::from_utf8(edited).ok()?)?.into(),
            None => Cow::from(edited),
        };
        if self.had_cr_lines {
            replace(edited.to_mut(), b'\n', b'\r');
        }
        let unit_bytes = match self.encoding {
            Encoding::Utf8 | Encoding::Windows1252 | Encoding::Other(_) => return Some(edited),
            Encoding::Utf16Le => u16::to_le_bytes,
            Encoding::Utf16Be => u16::to_be_bytes,
        };
        let text = str::from_utf8(&edited).ok().filter(|_| !self.lossy)?;
        let units = self.has_bom.then_some(0xfeff).into_iter().chain(text.encode_utf16());
        Some(units.flat_map(unit_bytes).collect())
    }

    /// This source with `edited`, a changed copy of [`bytes`](Self::bytes), in their place.
    ///
    /// Returns `None` if its code page lacks a character of `edited`.
    pub fn edited<'e>(&self, edited: &'e [u8]) -> Option<Source<'e>> {
        let mut source = Source::holding(edited.into(), self.encoding, self.has_bom);
        (source.lossy, source.had_cr_lines) = (self.lossy, self.had_cr_lines);
        if let Some(multibyte) = &self.multibyte {
            let file = multibyte.encode(&self.bytes, str::from_utf8(edited).ok()?)?;
            source.multibyte = Some(Multibyte::new(file, self.encoding.standard()));
        }
        Some(source)
    }

    fn without_cr_lines(mut self) -> Self {
        // A single CR is more likely a stray than a convention.
        self.had_cr_lines = !self.bytes.contains(&b'\n')
            && self.bytes.iter().filter(|&&byte| byte == b'\r').nth(1).is_some();
        if self.had_cr_lines {
            replace(self.bytes.to_mut(), b'\r', b'\n');
            if let Some(multibyte) = &mut self.multibyte {
                replace(&mut multibyte.file, b'\r', b'\n');
            }
        }
        self
    }

    fn read_up_to(limit: usize, mut reader: impl Read, len: u64) -> Result<Self, ReadError> {
        let mut bytes = Vec::with_capacity(HEAD_LEN);
        // A terminal would wait for more if it were read again after its end.
        let ended = reader.by_ref().take(HEAD_LEN as u64).read_to_end(&mut bytes)? < HEAD_LEN;
        let mut rest = reader.take(if ended { 0 } else { u64::MAX });
        match encoding::sniff(&bytes)? {
            (Encoding::Utf8, _) if len > limit as u64 => Err(ReadError::TooLarge),
            (Encoding::Utf8, has_bom) => {
                let missing = (len as usize).saturating_sub(bytes.len());
                bytes.try_reserve_exact(missing).map_err(io::Error::from)?;
                rest.by_ref().take((limit + 1 - bytes.len()) as u64).read_to_end(&mut bytes)?;
                Self::from_eight_bit(bytes.into(), has_bom, limit)
            }
            _ if len / 2 > limit as u64 + 1 => Err(ReadError::TooLarge),
            (utf16, has_bom) => Self::from_utf16(bytes.chain(rest), utf16, has_bom, limit),
        }
    }

    fn from_eight_bit(
        bytes: Cow<'a, [u8]>,
        has_bom: bool,
        limit: usize,
    ) -> Result<Self, ReadError> {
        if bytes.len() > limit {
            return Err(ReadError::TooLarge);
        }
        let encoding = if has_bom { Encoding::Utf8 } else { encoding::detect(&bytes) };
        if encoding == Encoding::Utf8 || encoding.is_single_byte() {
            return Ok(Self::holding(bytes, encoding, has_bom));
        }
        let text = encoding.standard().decode_without_bom_handling(&bytes).0.into_owned();
        if text.len() > limit {
            return Err(ReadError::TooLarge);
        }
        let multibyte = Some(Multibyte::new(bytes.into_owned(), encoding.standard()));
        Ok(Self { multibyte, ..Self::holding(text.into_bytes().into(), encoding, false) })
    }

    fn holding(bytes: Cow<'a, [u8]>, encoding: Encoding, has_bom: bool) -> Self {
        Self { bytes, encoding, has_bom, multibyte: None, lossy: false, had_cr_lines: false }
    }

    fn from_utf16(
        mut reader: impl Read,
        encoding: Encoding,
        has_bom: bool,
        limit: usize,
    ) -> Result<Self, ReadError> {
        const PIECE_LEN: usize = 32 << 10;
        let mut decoder = encoding.standard().new_decoder_with_bom_removal();
        let (mut bytes, mut lossy) = (Vec::new(), false);
        // Two bytes of UTF-16 are at most three of UTF-8.
        let (mut piece, mut decoded) = (Vec::new(), vec![0; 2 * PIECE_LEN]);
        loop {
            piece.clear();
            let ended = reader.by_ref().take(PIECE_LEN as u64).read_to_end(&mut piece)? < PIECE_LEN;
            let (_, _, written, replaced) = decoder.decode_to_utf8(&piece, &mut decoded, ended);
            if bytes.len() + written > limit {
                return Err(ReadError::TooLarge);
            }
            bytes.try_reserve(written).map_err(io::Error::from)?;
            bytes.extend_from_slice(&decoded[..written]);
            lossy |= replaced;
            if ended {
                return Ok(Self { lossy, ..Self::holding(bytes.into(), encoding, has_bom) });
            }
        }
    }
}

fn replace(bytes: &mut [u8], old: u8, new: u8) {
    bytes.iter_mut().filter(|byte| **byte == old).for_each(|byte| *byte = new);
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "int größe; // 5 €\r\n";

    fn utf16(text: &str, unit_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit_bytes).collect()
    }

    /// Both ways of reading `file` give `text`, and it can be written back unchanged.
    #[track_caller]
    fn check(file: &[u8], encoding: Encoding, text: &str) {
        for source in [Source::new(file).unwrap(), Source::read(file, 0).unwrap()] {
            assert_eq!((source.encoding(), &*source.text()), (encoding, text));
            assert_eq!(source.encode(source.bytes()).unwrap(), file);
        }
    }

    #[test]
    fn every_encoding_reads_the_same_and_is_written_back() {
        for bom in ["", "\u{feff}"] {
            let marked = format!("{bom}{CODE}");
            check(marked.as_bytes(), Encoding::Utf8, CODE);
            check(&utf16(&marked, u16::to_le_bytes), Encoding::Utf16Le, CODE);
            check(&utf16(&marked, u16::to_be_bytes), Encoding::Utf16Be, CODE);
        }
        check(b"int gr\xf6\xdfe; // 5 \x80\r\n", Encoding::Windows1252, CODE);
        check(b"", Encoding::Utf8, "");
        check(b"x\0", Encoding::Utf16Le, "x");
    }

    #[test]
    fn utf16_may_be_mostly_not_ascii_and_longer_than_a_piece() {
        let text = "// 一个线程处理一个元素😀\nint x;\n".repeat(5000);
        check(&utf16(&text, u16::to_le_bytes), Encoding::Utf16Le, &text);
        check(&utf16(&text, u16::to_be_bytes), Encoding::Utf16Be, &text);
    }

    #[test]
    fn lines_that_all_end_in_a_lone_cr_are_lines() {
        check(b"a\rb\r", Encoding::Utf8, "a\nb\n");
        check(&utf16("a\rb\r", u16::to_le_bytes), Encoding::Utf16Le, "a\nb\n");
        check(b"a\rb\rc\n", Encoding::Utf8, "a\rb\rc\n");
    }

    #[test]
    fn a_byte_order_mark_holds_in_spite_of_a_bad_byte() {
        check(b"\xef\xbb\xbf\xc3\xa9 \xff", Encoding::Utf8, "é \u{fffd}");
    }

    #[test]
    fn code_pages_are_told_apart_and_written_back() {
        for (name, comment) in [
            ("GBK", "每个线程处理一个元素"),
            ("Big5", "每個執行緒處理一個元素的功能"),
            ("Shift_JIS", "スレッドごとに計算する機能"),
            ("EUC-JP", "スレッドごとに計算する機能"),
            ("EUC-KR", "각 스레드가 요소 하나를 처리한다"),
            ("windows-1251", "Каждый поток обрабатывает один элемент"),
            ("windows-1250", "Každé vlákno zpracuje jeden prvek, případně více"),
        ] {
            let standard = encoding_rs::Encoding::for_label(name.as_bytes()).unwrap();
            for end in ["\n", "\r\n", "\r"] {
                let text = format!("// {comment}{end}int x;{end}");
                let file = standard.encode(&text).0;
                let source = Source::new(&file).unwrap();
                assert_eq!(source.encoding().name(), name);
                check(
                    &file,
                    source.encoding(),
                    &if end == "\r" { text.replace(end, "\n") } else { text.clone() },
                );
                assert_eq!(source.file_offset(source.bytes().len()), file.len());
            }
        }
    }

    #[test]
    fn an_edit_keeps_the_spelling_of_every_other_character() {
        // Shift-JIS has two spellings of this sign, and an encoder would choose the second for both.
        let comment = encoding_rs::SHIFT_JIS.encode("// スレッドごとに計算する ").0;
        let file = |code: &[u8]| [&comment[..], b"\x87\x90\x81\xe0\n", code].concat();
        let source = Source::read(&file(b"old")[..], 0).unwrap();
        assert!(source.text().contains("≒≒"));
        let encode =
            |new| Some(source.encode(source.text().replace("old", new).as_bytes())?.to_vec());
        assert_eq!(encode("newer"), Some(file(b"newer")));
        assert_eq!(encode("表"), Some(file(b"\x95\x5c")));
        assert_eq!(encode("😀"), None);
    }

    #[test]
    fn damage_after_the_sample_is_shown_and_written_back() {
        let text = "// 每个线程处理一个元素\n".repeat(12_000);
        let file =
            [&encoding_rs::GBK.encode(&text).0[..], b"\x81 \x81\x30; \x81\x30\x81!x\x81"].concat();
        let source = Source::new(&file).unwrap();
        assert!(source.text().ends_with("\u{fffd} \u{fffd}0; \u{fffd}0\u{fffd}!x\u{fffd}"));
        assert!(source.encode(source.bytes()).unwrap() == file);
    }

    #[test]
    fn malformed_utf16_is_read_but_not_written_back() {
        let source = Source::new(b"\xff\xfea\0\0\xd8b\0").unwrap();
        assert_eq!(source.text(), "a\u{fffd}b");
        assert_eq!(source.encode(source.bytes()), None);
    }

    #[test]
    fn binary_files_are_refused_but_a_terminating_nul_is_not() {
        for file in [&b"\x7fELF\x02\x01\x01\0\0\0"[..], b"\x01\0\x02\0\x03\0", b"\0\0\0\0"] {
            assert!(matches!(Source::new(file), Err(ReadError::Binary)));
        }
        assert!(matches!(Source::read(io::repeat(0), 0), Err(ReadError::Binary)));
        assert!(matches!(Source::new(b"\xff\xfe\0\0a\0\0\0"), Err(ReadError::Utf32)));
        check(b"ret;\n\0", Encoding::Utf8, "ret;\n\0");
    }

    #[test]
    fn the_limit_holds_whether_or_not_the_length_is_known() {
        const LIMIT: usize = 20_000;
        let too_large = |result| matches!(result, Err(ReadError::TooLarge));
        assert!(too_large(Source::read_up_to(LIMIT, io::repeat(b'x'), 0)));
        assert!(too_large(Source::read(&b"x"[..], MAX_LEN as u64 + 1)));
        for (len, refused) in [(LIMIT, false), (LIMIT + 1, true)] {
            let text = "x".repeat(len);
            for file in [text.as_bytes(), &utf16(&text, u16::to_le_bytes)] {
                assert_eq!(too_large(Source::read_up_to(LIMIT, file, 0)), refused);
            }
        }
    }

    #[test]
    fn reading_by_character_agrees_with_decoding() {
        let bytes: Vec<u8> = (0..=255).chain("é€😀".bytes()).chain(*b"\xf0\x9f\x98 \xe2").collect();
        for encoding in [Encoding::Utf8, Encoding::Windows1252] {
            let (mut rest, mut text) = (&bytes[..], String::new());
            while let Some((character, len)) = encoding.first_char(rest) {
                text.push(character);
                rest = &rest[len..];
            }
            assert_eq!(text, encoding.decode(&bytes));
        }
    }
}
