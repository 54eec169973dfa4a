//! Telling quickly that a file does not have a word, so that it need not be parsed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// A Bloom filter of the words of a text, those in comments and strings included.
pub struct WordFilter(Box<[u64]>);

/// A word as filters know it.
#[derive(Clone, Copy)]
pub struct WordHash(u64);

impl WordHash {
    pub fn of(word: &[u8]) -> Self {
        Self(FxBuildHasher.hash_one(word))
    }

    /// The index of its cell among `len`, which is a power of two, and its bits there.
    fn place(self, len: usize) -> (usize, u64) {
        let bit = |shift: u32| 1 << (self.0 >> shift & 63);
        ((self.0 >> 24) as usize & (len - 1), bit(0) | bit(6) | bit(12) | bit(18))
    }
}

impl WordFilter {
    pub fn new(text: &[u8]) -> Self {
        let mut cells = vec![0; (text.len() / 64).max(4).next_power_of_two()];
        for_each_word(text, |word| {
            let (index, bits) = WordHash::of(word).place(cells.len());
            cells[index] |= bits;
        });
        Self(cells.into())
    }

    pub fn may_have(&self, word: WordHash) -> bool {
        let (index, bits) = word.place(self.0.len());
        self.0[index] & bits == bits
    }
}

/// Every file of a project goes through this, so it finds the words' edges without a branch a byte.
fn for_each_word(text: &[u8], mut visit: impl FnMut(&[u8])) {
    let mut start = None;
    for (offset, chunk) in (0..).step_by(64).zip(text.chunks(64)) {
        let bit = |mask: u64, &byte: &u8| mask << 1 | u64::from(IS_WORD[usize::from(byte)]);
        let inside = chunk.iter().rev().fold(0, bit);
        let mut edges = inside ^ (inside << 1 | u64::from(start.is_some()));
        while edges != 0 {
            let edge = offset + edges.trailing_zeros() as usize;
            edges &= edges - 1;
            match start.take() {
                Some(start) => visit(&text[start..edge]),
                None => start = Some(edge),
            }
        }
    }
    start.into_iter().for_each(|start| visit(&text[start..]));
}

/// For each byte, whether a name may have it.
pub static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_wherever_a_chunk_ends() {
        for padding in 0..130 {
            let text = format!("{}ab+{} c", " ".repeat(padding), "x".repeat(70));
            let mut words = Vec::new();
            for_each_word(text.as_bytes(), |word| words.push(word.len()));
            assert_eq!(words, [2, 70, 1], "{padding}");
        }
    }
}
