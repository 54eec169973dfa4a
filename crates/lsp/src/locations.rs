//! From bytes in any file to the protocol's locations.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Location, Uri};
use warplight_text::Decoded;

use crate::document::Document;
use crate::text::{Encoding, Text};
use crate::uri;

/// Converts the places of one answer.
pub struct Locations<'a> {
    open: Vec<&'a Document>,
    encoding: Encoding,
    /// The files that are not open, each decoded once.
    others: HashMap<PathBuf, (Uri, Decoded, Text)>,
}

impl<'a> Locations<'a> {
    pub fn new(open: Vec<&'a Document>, encoding: Encoding) -> Self {
        Self { open, encoding, others: HashMap::new() }
    }

    pub fn of(&mut self, location: &warplight_ide::Location) -> Location {
        match self.open.iter().find(|document| document.buffer.has(location)) {
            Some(document) => document.location(location.span.clone()),
            None => self.in_file(&location.path, &location.text, location.span.clone()),
        }
    }

    /// The place of `span` in `text`, which the file at `path` has.
    pub fn in_file(&mut self, path: &Path, text: &[u8], span: Range<usize>) -> Location {
        let (uri, decoded, text) = self.others.entry(path.into()).or_insert_with(|| {
            // A client knows an open file by its own spelling of the URI.
            let open = self.open.iter().find(|document| document.buffer.path() == Some(path));
            let uri = open.map_or_else(|| uri::from_path(path), |document| document.uri.clone());
            let decoded = Decoded::new(text);
            let text = Text::new(decoded.as_str().into(), self.encoding);
            (uri, decoded, text)
        });
        Location {
            uri: uri.clone(),
            range: text.range(decoded.offset(span.start)..decoded.offset(span.end)),
        }
    }
}
