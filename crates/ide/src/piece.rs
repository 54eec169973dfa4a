//! The pieces of C-family code in a file: the file itself, and each kernel in its strings.

use std::ops::Range;
use std::sync::Arc;

use warplight_semantics::{Code, Location};
use warplight_syntax::Embedded;

use crate::tokens::is_c_family;

/// Code that is parsed as one text. Its own offsets are those of its host only if it is no kernel.
#[derive(Clone)]
pub struct Piece {
    pub code: Arc<Code>,
    pub host: Arc<Code>,
    /// Its index among the host's embedded code.
    kernel: Option<usize>,
}

impl Piece {
    /// The kernels of `host` in order, and then `host` itself unless it is in another language.
    pub fn all_in(host: &Arc<Code>) -> Vec<Self> {
        let embedded = host.tree().embedded().iter().enumerate();
        let kernels = embedded.filter(|(_, embedded)| is_c_family(embedded.language));
        let kernels = kernels.map(|(index, kernel)| (host.kernel(kernel).into(), Some(index)));
        let whole = is_c_family(host.dialect().language).then(|| (host.clone(), None));
        kernels
            .chain(whole)
            .map(|(code, kernel)| Self { code, host: host.clone(), kernel })
            .collect()
    }

    pub fn is_kernel(&self) -> bool {
        self.kernel.is_some()
    }

    /// Whether a cursor at `offset` of the host is in it.
    pub fn holds(&self, offset: usize) -> bool {
        self.embedded().map(Embedded::span).is_none_or(|span| {
            let is_open = || !matches!(self.host.text()[..offset].last(), Some(b'"' | b'\''));
            span.contains(&offset) || offset == span.end && is_open()
        })
    }

    /// The bytes of the host that stand for `span` of the piece.
    pub fn host_span(&self, span: Range<usize>) -> Range<usize> {
        self.embedded().map_or(span.clone(), |kernel| kernel.host_span(span))
    }

    /// Where a cursor at `offset` of the host is in the piece.
    pub fn own_offset(&self, offset: usize) -> usize {
        let Some(kernel) = self.embedded() else { return offset };
        let (mut low, mut high) = (0, kernel.text().len());
        while low < high {
            let middle = low.midpoint(high);
            match kernel.host_span(middle..middle).start < offset {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    }

    /// The place of `span` of the piece in its file.
    pub fn location(&self, span: Range<usize>) -> Location {
        let (path, text) = (self.host.path().into(), self.host.text().clone());
        Location { path, text, span: self.host_span(span) }
    }

    /// `location`, which the piece's model gave, as a place in a file.
    pub fn in_file(&self, location: Location) -> Location {
        if Arc::ptr_eq(&location.text, self.code.text()) {
            self.location(location.span)
        } else {
            location
        }
    }

    fn embedded(&self) -> Option<&Embedded> {
        Some(&self.host.tree().embedded()[self.kernel?])
    }
}
