//! Moving about in a PTX file, and from it to its source.

use std::ops::Range;
use std::path::{Path, PathBuf};

use warplight_ptx::{Index, SourceFile};

use crate::buffer::Buffer;

/// A place in a file that has not been read, as a module records it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The file, which may be gone.
    pub path: PathBuf,
    /// The line, from 0.
    pub line: u32,
    /// The column, from 0.
    pub column: u32,
}

/// Where the name at `offset` is defined.
pub fn definition(index: &Index, offset: usize) -> Option<Range<usize>> {
    Some(index.module().symbol(index.occurrence_at(offset as u32)?.symbol).name.range())
}

/// The source that the `.loc` or `.file` at `offset` of a PTX file means.
pub fn source_line(buffer: &Buffer, offset: usize) -> Option<SourceLine> {
    let (index, offset) = (buffer.index()?, offset as u32);
    let module = index.module();
    let (file, line, column) = match index.location_at(offset) {
        Some(location) => (module.file(location.file)?, location.line, location.column),
        None => (module.files.iter().find(|file| file.path.touches(offset))?, 0, 0),
    };
    let (line, column) = (line.saturating_sub(1), column.saturating_sub(1));
    Some(SourceLine { path: source_of(buffer, file)?, line, column })
}

/// A module is often read far from where it was compiled. So if its source is not at the recorded
/// path, ever shorter tails of that path are tried in the directories above the module.
fn source_of(buffer: &Buffer, file: &SourceFile) -> Option<PathBuf> {
    const MOST_TAILS: usize = 32;
    let recorded = file.path.text(buffer.bytes()).replace("\\\\", "/").replace('\\', "/");
    let directory = buffer.path().and_then(|path| path.parent()).unwrap_or(Path::new(""));
    let direct = directory.join(recorded.trim_start_matches("./"));
    let tails = recorded.rmatch_indices('/').take(MOST_TAILS).map(|(at, _)| &recorded[at + 1..]);
    let tails: Vec<&str> = tails.chain([&*recorded]).collect();
    let moved =
        tails.iter().rev().flat_map(|tail| directory.ancestors().map(move |it| it.join(tail)));
    let found = [direct.clone()].into_iter().chain(moved).find(|path| path.is_file());
    let path = found.unwrap_or(direct);
    path.has_root().then_some(path)
}

/// The places that name what `offset` does. From `%r3` those are its own, and from `%r<4>` those of
/// all four.
pub fn namesakes<'a>(
    buffer: &'a Buffer,
    index: &'a Index,
    offset: usize,
    with_definition: bool,
) -> Option<impl Iterator<Item = Range<usize>> + 'a> {
    let (source, asked) = (buffer.bytes(), index.occurrence_at(offset as u32)?);
    let definition = index.module().symbol(asked.symbol).name;
    let spans = index.occurrences_of(asked.symbol).filter(move |&span| match span == definition {
        true => with_definition,
        false => asked.span == definition || span.text(source) == asked.span.text(source),
    });
    Some(spans.map(|span| span.range()))
}
