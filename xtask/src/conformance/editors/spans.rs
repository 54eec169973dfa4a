//! What a client made of a file, and ways to read that from its output.

use std::ops::Range;

use anyhow::{Context, Result, bail};

/// A stretch of a sample in one of the client's styles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub range: Range<usize>,
    /// In the client's own terms: a group, a face, a colour, or scopes joined by spaces.
    pub style: String,
}

/// Reads the spans of `files` files from lines of four fields between tabs: the file's number,
/// the start, the end and the style. All count from 0, and the end is exclusive.
pub fn from_table(table: &str, files: usize) -> Result<Vec<Vec<Span>>> {
    let mut spans = vec![Vec::new(); files];
    for line in table.lines() {
        let mut read = || {
            let mut fields = line.splitn(4, '\t');
            let mut number = || fields.next()?.parse::<usize>().ok();
            let (file, range) = (number()?, number()?..number()?);
            spans.get_mut(file)?.push(Span { range, style: fields.next()?.to_owned() });
            Some(())
        };
        read().with_context(|| format!("cannot read the span `{line}`"))?;
    }
    Ok(spans)
}

/// Finds in `text` the `runs` of styled text that a client drew, which may differ in white space.
/// They must reach its end.
pub fn from_runs(
    text: &str,
    runs: impl IntoIterator<Item = (String, String)>,
) -> Result<Vec<Span>> {
    let is_ink = |byte: &u8| !byte.is_ascii_whitespace();
    let mut ink = text.bytes().enumerate().filter(|(_, byte)| is_ink(byte));
    let mut spans: Vec<Span> = Vec::new();
    for (run, style) in runs {
        for drawn in run.bytes().filter(is_ink) {
            let (at, _) = (ink.next().filter(|&(_, byte)| byte == drawn)).with_context(|| {
                format!("the client drew `{run}`, which is not next in the file")
            })?;
            match spans.last_mut() {
                Some(last) if last.style == style && last.range.end == at => last.range.end += 1,
                _ => spans.push(Span { range: at..at + 1, style: style.clone() }),
            }
        }
    }
    if let Some((at, _)) = ink.next() {
        bail!("the client stopped drawing at `{:.80}`", &text[text.floor_char_boundary(at)..]);
    }
    Ok(spans)
}

/// Each offset in `spans` with its style, however they are cut.
pub fn styles(spans: &[Span]) -> impl Iterator<Item = (usize, &str)> {
    spans.iter().flat_map(|span| span.range.clone().map(|offset| (offset, &*span.style)))
}

/// The style of the byte at `offset`, or none.
pub fn style_at(spans: &[Span], offset: usize) -> &str {
    spans.iter().rfind(|span| span.range.contains(&offset)).map_or("", |span| &span.style)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_may_lack_white_space_but_not_the_end() {
        let check = |run: &str| from_runs("dim3 // dim3\n", [(run.into(), "type".into())]);
        assert!(check("dim3//dim3").is_ok());
        assert!(check("dim3").is_err());
    }
}
