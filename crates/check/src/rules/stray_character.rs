//! `stray-character`.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use warplight_catalog::ApiSet;
use warplight_syntax::{Class, Dialect, Language};

use super::Rule;
use crate::preprocessor::Compiler;
use crate::suspect::{Suspect, Trial, Wording};
use crate::{Checker, Product, Severity};

pub const DESCRIPTION: &str = "\
Code has a character that looks like a space and is none, such as the no-break space that comes \
with code copied from a web page. nvcc refuses it, so there it is an error. clang takes it for a \
space, so in OpenCL C and in host code it is a warning. So is a character of no width, which \
becomes part of the name beside it.

```cuda
cudaDeviceSynchronize();  // an error if U+00A0 indents this line
```

`--fix` puts an ordinary space in its place. Comments and strings may hold any character.";

/// The zero-width space, the word joiner, and a byte order mark in the midst of a file.
const INVISIBLE: [char; 3] = ['\u{200b}', '\u{2060}', '\u{feff}'];

/// A run of such characters.
pub struct Stray {
    span: Range<usize>,
    first: char,
    count: usize,
    language: Language,
}

/// The strays in the code of `text`, in order.
pub fn find(text: &[u8], dialect: Dialect) -> Vec<Stray> {
    let mut strays: Vec<Stray> = Vec::new();
    if text.is_ascii() || spaces(text).next().is_none() {
        return strays;
    }
    warplight_syntax::scan(text, dialect, |batch| {
        let is_code = |class| !matches!(class, Class::Comment | Class::String | Class::Escape);
        let is_c =
            |language| !matches!(language, Language::Python | Language::Ptx | Language::Text);
        for token in batch.iter().filter(|token| is_code(token.class) && is_c(token.language)) {
            for (span, first) in spaces(&text[token.span()]) {
                let span = token.span().start + span.start..token.span().start + span.end;
                match strays.last_mut().filter(|last| last.span.end == span.start) {
                    Some(last) => (last.span.end, last.count) = (span.end, last.count + 1),
                    None => strays.push(Stray { span, first, count: 1, language: token.language }),
                }
            }
        }
        ControlFlow::Continue(())
    });
    strays
}

/// The characters in `text` that show as nothing and are not ASCII.
fn spaces(text: &[u8]) -> impl Iterator<Item = (Range<usize>, char)> {
    let chunks = text.utf8_chunks().scan(0, |start, chunk| {
        let here = *start;
        *start += chunk.valid().len() + chunk.invalid().len();
        Some((here, chunk.valid(), chunk.invalid()))
    });
    chunks.flat_map(|(start, valid, invalid)| {
        let spaces = valid
            .char_indices()
            .filter(|(_, it)| !it.is_ascii() && (it.is_whitespace() || INVISIBLE.contains(it)));
        let spaces =
            spaces.map(move |(at, space)| (start + at..start + at + space.len_utf8(), space));
        // Code pages of one byte keep their bytes, and this is the no-break space in nearly all.
        let end = start + valid.len();
        spaces.chain((invalid == b"\xa0").then_some((end..end + 1, '\u{a0}')))
    })
}

/// `text` with spaces for the bytes of `strays`, so that the names beside them can be read.
pub fn blanked<'t>(text: &'t [u8], strays: &[Stray]) -> Cow<'t, [u8]> {
    let mut text = Cow::Borrowed(text);
    strays.iter().for_each(|stray| text.to_mut()[stray.span.clone()].fill(b' '));
    text
}

/// The suspects among `strays`, in a file that `compiler` gets and that uses `apis`.
pub fn suspects<'c>(
    checker: &Checker,
    strays: &[Stray],
    compiler: Compiler,
    apis: ApiSet,
) -> Vec<Suspect<'c>> {
    let suspect = |&Stray { ref span, first, count, language }: &Stray| {
        let product = match language {
            Language::Cuda => Product::Cuda,
            Language::OpenCl => Product::OpenCl,
            _ => apis.iter().find_map(Product::of)?,
        };
        let is_nvccs =
            language == Language::Cuda && compiler == Compiler::Nvcc && !INVISIBLE.contains(&first);
        let describe = Box::new(move |_: &Trial| {
            if INVISIBLE.contains(&first) {
                let message =
                    format!("U+{:04X} is invisible, and becomes part of a name", u32::from(first));
                return Some(Wording::new(message, Some("delete it".into())));
            }
            let refuser = if is_nvccs { "nvcc refuses" } else { "some compilers refuse" };
            let message =
                format!("U+{:04X} looks like a space, but {refuser} it", u32::from(first));
            let help = Some("use an ordinary space".into());
            Some(Wording { message, help, replacement: Some(" ".repeat(count)) })
        });
        Some(Suspect {
            rule: Rule::StrayCharacter,
            severity: if is_nvccs { Severity::Error } else { Severity::Warning },
            span: span.clone(),
            builds: checker.builds.of(product),
            entry: None,
            describe,
        })
    };
    strays.iter().filter_map(suspect).collect()
}
