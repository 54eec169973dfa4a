//! Renaming in a PTX file. A rename never changes what any name refers to.
//!
//! In C and its kin, macros and templates hide uses of a name, so renaming is left to a compiler.

use std::ops::Range;

use warplight_catalog::{self as catalog, Api, Kind};
use warplight_ptx::Index;

use crate::buffer::Buffer;

/// The edit that renames a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    /// The bytes to replace, in order.
    pub spans: Vec<Range<usize>>,
    /// What takes the place of each.
    pub name: String,
}

/// What would be renamed from `offset`. Of `%r3` in a range, that is the `%r` of them all.
pub fn prepare_rename(buffer: &Buffer, offset: usize) -> Option<Range<usize>> {
    let index = buffer.index()?;
    let occurrence = index.occurrence_at(offset as u32)?;
    let len = index.module().symbol(occurrence.symbol).name.range().len();
    let start = occurrence.span.range().start;
    // A client may refuse a range that does not hold the cursor.
    let end = if offset <= start + len { start + len } else { occurrence.span.range().end };
    Some(start..end)
}

/// Gives the symbol at `offset` a `new_name`, or says why it cannot have that.
pub fn rename(buffer: &Buffer, offset: usize, new_name: &str) -> Result<Option<Rename>, String> {
    let Some(index) = buffer.index() else { return Ok(None) };
    let Some(occurrence) = index.occurrence_at(offset as u32) else { return Ok(None) };
    let symbol = index.module().symbol(occurrence.symbol);
    let len = symbol.name.range().len();
    // From `%r3`, both `%x` and `%x3` mean `%x`.
    let number = &occurrence.span.text(buffer.bytes())[len..];
    let name = new_name.strip_suffix(number).unwrap_or(new_name);
    if !is_identifier(name) {
        return Err(format!("`{new_name}` is not a PTX identifier"));
    } else if symbol.count.is_some() && name.ends_with(|it: char| it.is_ascii_digit()) {
        return Err("a range's members keep their numbers; give a name without one".into());
    } else if catalog::named(name).any(|it| it.api == Api::Ptx && it.kind == Kind::Register) {
        return Err(format!("`{name}` is a special register"));
    }
    let starts = index.occurrences_of(occurrence.symbol).map(|span| span.range().start);
    let spans: Vec<Range<usize>> = starts.map(|start| start..start + len).collect();
    if !keeps_meaning(buffer.text().as_str(), index, &spans, name) {
        return Err(format!("`{name}` would clash with a name that is in use"));
    }
    Ok(Some(Rename { spans, name: name.into() }))
}

fn is_identifier(name: &str) -> bool {
    let follows = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte);
    match name.as_bytes() {
        [b'a'..=b'z' | b'A'..=b'Z', rest @ ..] => rest.iter().all(follows),
        [b'_' | b'$' | b'%', rest @ ..] => !rest.is_empty() && rest.iter().all(follows),
        _ => false,
    }
}

/// Whether every name means the same symbol after the edit as before.
fn keeps_meaning(source: &str, index: &Index, spans: &[Range<usize>], name: &str) -> bool {
    let (mut edited, mut copied) = (String::with_capacity(source.len()), 0);
    for span in spans {
        edited.extend([&source[copied..span.start], name]);
        copied = span.end;
    }
    edited += &source[copied..];
    let after = Index::new(edited.as_bytes());
    let symbols =
        |index: &Index| index.occurrences().iter().map(|it| it.symbol).collect::<Vec<_>>();
    symbols(index) == symbols(&after)
}
