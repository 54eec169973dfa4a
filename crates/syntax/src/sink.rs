//! Where the lexers put tokens: a small buffer that is handed on whenever it fills, so that memory
//! does not grow with the source.

use std::ops::ControlFlow;

use crate::{Class, Embedded, Language, Token};

/// As many as a `u8` can index, which spares each token a check of its bounds.
const BATCH_LEN: usize = 256;

pub struct Sink<'a> {
    batch: [Token; BATCH_LEN],
    len: u8,
    consume: &'a mut dyn FnMut(&[Token]) -> ControlFlow<()>,
    is_closed: bool,
    /// Where embedded code goes, if it is set apart rather than lexed in place.
    pub apart: Option<Vec<Embedded>>,
}

impl Sink<'_> {
    /// Gives `consume` all that `produce` pushes, until it breaks.
    pub fn run(
        produce: impl FnOnce(&mut Sink),
        mut consume: impl FnMut(&[Token]) -> ControlFlow<()>,
    ) {
        let batch = [Token::new(0..0, Class::Plain, Language::Text); BATCH_LEN];
        let mut sink = Sink { batch, len: 0, consume: &mut consume, is_closed: false, apart: None };
        produce(&mut sink);
        sink.flush(sink.len.into());
    }

    /// Gives `consume` all that `produce` pushes, one token at a time.
    pub fn each(produce: impl FnOnce(&mut Sink), mut consume: impl FnMut(Token)) {
        Self::run(produce, |batch| {
            batch.iter().copied().for_each(&mut consume);
            ControlFlow::Continue(())
        });
    }

    /// Makes `tokens` all that `produce` pushes.
    pub fn collect(produce: impl FnOnce(&mut Sink), tokens: &mut Vec<Token>) {
        tokens.clear();
        Self::run(produce, |batch| {
            tokens.extend_from_slice(batch);
            ControlFlow::Continue(())
        });
    }

    #[inline(always)]
    pub fn push(&mut self, token: Token) {
        let len = self.len;
        self.batch[usize::from(len)] = token;
        self.len = len.wrapping_add(1);
        if self.len == 0 {
            self.flush(BATCH_LEN);
        }
    }

    /// Whether the consumer wants no more. Lexers ask once a line.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    #[cold]
    #[inline(never)]
    fn flush(&mut self, len: usize) {
        if !self.is_closed && len > 0 {
            self.is_closed = (self.consume)(&self.batch[..len]).is_break();
        }
    }
}
