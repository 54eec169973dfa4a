//! `stray-character`.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use warplight_catalog::ApiSet;
use warplight_semantics::{Compiler, Need, Product};
use warplight_syntax::{Class, Dialect, Language};

use crate::context::Context;
use crate::finding::Finding;
use crate::{Fix, Rule};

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

impl Stray {
    /// The product whose compiler meets it, in a file that uses `apis`.
    pub fn product(&self, apis: ApiSet) -> Option<Product> {
        match self.language {
            Language::Cuda => Some(Product::Cuda),
            Language::OpenCl => Some(Product::OpenCl),
            _ => apis.iter().find_map(Product::of),
        }
    }
}

pub fn check(stray: &Stray, context: &Context) -> Option<Finding> {
    let (model, code) = (context.model, u32::from(stray.first));
    let builds = model.builds().of(stray.product(context.apis)?);
    let failure = context.failure(stray.span.clone(), None, builds, Need::Read)?;
    let finding = match stray.language {
        _ if INVISIBLE.contains(&stray.first) => {
            let message = format!("U+{code:04X} is invisible, and becomes part of a name");
            return Some(failure.warning(Rule::StrayCharacter, message).help("delete it"));
        }
        Language::Cuda if model.compiler() == Compiler::Nvcc => failure.error(
            Rule::StrayCharacter,
            format!("U+{code:04X} looks like a space, but nvcc refuses it"),
        ),
        _ => failure.warning(
            Rule::StrayCharacter,
            format!("U+{code:04X} looks like a space, but some compilers refuse it"),
        ),
    };
    Some(
        finding
            .help("use an ordinary space")
            .fix(Fix::replacement(stray.span.clone(), " ".repeat(stray.count)), &failure),
    )
}
