//! Expanding the project's macros in code, with `#` and `##`, and keeping track of each token.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::unit::Unit;
use crate::Reach;
use crate::outline::Macro;
use crate::pieces::{is_name, pieces};

/// The most tokens that are handled for one use of a macro.
const MAX_WORK: usize = 1 << 16;
const MAX_NESTING: usize = 64;

/// A token of an expansion.
#[derive(Clone)]
pub struct Piece<'e> {
    pub text: Cow<'e, [u8]>,
    pub source: Source<'e>,
    /// Whether it names a macro that was being expanded when it was met, and so is never expanded.
    is_painted: bool,
}

/// Where a token comes from.
#[derive(Clone, Copy)]
pub enum Source<'e> {
    /// It is at this offset of the file.
    File(usize),
    /// It is in the body of a macro.
    Body,
    /// This macro has pasted it together, at this offset of its own file.
    Pasted(&'e Arc<Macro>, usize),
}

pub struct Expander<'e> {
    unit: &'e Unit<'e>,
    /// The offset of the use.
    offset: usize,
    /// Which definition is taken of a macro that may have several.
    choice: usize,
    /// The most definitions that any macro may have had.
    pub choices: usize,
    /// The builds in which the macros have the definitions that were taken.
    pub reach: Reach,
    /// The offsets of the file's tokens that were quoted or pasted.
    pub taken_as_text: Vec<usize>,
    pub work: usize,
    expanding: Vec<&'e [u8]>,
    nesting: usize,
}

impl<'e> Expander<'e> {
    pub fn new(unit: &'e Unit<'e>, offset: usize, choice: usize) -> Self {
        let (reach, taken_as_text, expanding) = (unit.reach(offset), Vec::new(), Vec::new());
        Self {
            unit,
            offset,
            choice,
            choices: 0,
            reach,
            taken_as_text,
            work: 0,
            expanding,
            nesting: 0,
        }
    }

    /// What `span` of the file `text` comes to, unless that takes too much work.
    pub fn expand(&mut self, text: &'e [u8], span: Range<usize>) -> Option<Vec<Piece<'e>>> {
        let piece = |span: Range<usize>| Piece::new(&text[span.clone()], Source::File(span.start));
        self.rescan(pieces(text, span).take(MAX_WORK + 1).map(piece).collect())
    }

    fn rescan(&mut self, mut input: Vec<Piece<'e>>) -> Option<Vec<Piece<'e>>> {
        self.spend(input.len())?;
        self.nesting += 1;
        input.reverse();
        // For each macro whose body is still in the input, how many tokens follow that body.
        let (mut output, mut ends) = (Vec::new(), Vec::<usize>::new());
        while let Some(mut piece) = input.pop() {
            while ends.pop_if(|end| *end > input.len()).is_some() {
                self.expanding.pop();
            }
            piece.is_painted |= self.expanding.contains(&&*piece.text);
            let is_called = input.last().is_some_and(|next| *next.text == *b"(");
            let Some(definition) = self.definition(&piece, is_called) else {
                output.push(piece);
                continue;
            };
            let arguments = match &definition.parts().parameters {
                Some(parameters) => take_arguments(&mut input, parameters.len())?,
                None => Vec::new(),
            };
            while ends.pop_if(|end| *end > input.len()).is_some() {
                self.expanding.pop();
            }
            let body = self.substitute(definition, &arguments)?;
            self.expanding.push(definition.word());
            ends.push(input.len());
            input.extend(body.into_iter().rev());
        }
        self.expanding.truncate(self.expanding.len() - ends.len());
        self.nesting -= 1;
        Some(output)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work + 1;
        (self.work <= MAX_WORK
            && self.nesting + self.expanding.len() < 4 * MAX_NESTING
            && self.nesting < MAX_NESTING)
            .then_some(())
    }

    fn definition(&mut self, piece: &Piece, is_called: bool) -> Option<&'e Arc<Macro>> {
        if piece.is_painted || !is_name(&piece.text) {
            return None;
        }
        let mut meanings = self.unit.meanings_at(&piece.text, self.offset);
        meanings.retain(|(meaning, _)| is_called || meaning.parts().parameters.is_none());
        self.choices = self.choices.max(meanings.len());
        let &(meaning, reach) = meanings.get(self.choice).or(meanings.last())?;
        self.reach = self.reach.and(reach);
        Some(meaning)
    }

    fn substitute(
        &mut self,
        definition: &'e Arc<Macro>,
        arguments: &[Vec<Piece<'e>>],
    ) -> Option<Vec<Piece<'e>>> {
        let (spans, body): (_, Vec<&[u8]>) =
            (&definition.parts().body, definition.body().collect());
        let argument = |word: &[u8]| {
            Some(arguments.get(definition.parameter(word)?).map_or(&[][..], Vec::as_slice))
        };
        // Whether the operand before a `##` has left a token to paste onto.
        let (mut output, mut has_left) = (Vec::<Piece>::new(), false);
        for (index, &word) in body.iter().enumerate() {
            let (before, after) =
                (body.get(index.wrapping_sub(1)).copied(), body.get(index + 1).copied());
            let mut operand = match argument(word) {
                _ if word == b"##" || word == b"#" && after.and_then(argument).is_some() => {
                    continue;
                }
                Some(pieces) if before == Some(b"#") => {
                    pieces.iter().for_each(|piece| self.note_text(piece));
                    vec![Piece::new(&b"\"\""[..], Source::Body)]
                }
                Some(pieces) if before == Some(b"##") || after == Some(b"##") => pieces.to_vec(),
                Some(pieces) => self.rescan(pieces.to_vec())?,
                None => vec![Piece::new(word, Source::Body)],
            };
            self.spend(operand.len())?;
            let is_pasted = before == Some(b"##") && has_left;
            has_left = is_pasted || !operand.is_empty();
            match output.last_mut().filter(|_| is_pasted) {
                // `, ##__VA_ARGS__` only drops the comma before nothing.
                Some(left) if *left.text == *b"," => _ = output.pop_if(|_| operand.is_empty()),
                Some(left) if !operand.is_empty() => {
                    let right = operand.remove(0);
                    let text = [&*left.text, &*right.text].concat();
                    self.spend(text.len() / 16)?;
                    let source = if let Source::Pasted(..) = left.source {
                        left.source
                    } else {
                        Source::Pasted(definition, spans[index.saturating_sub(2)].start)
                    };
                    let left = std::mem::replace(left, Piece::new(text, source));
                    [left, right].iter().for_each(|piece| self.note_text(piece));
                }
                _ => {}
            }
            output.append(&mut operand);
        }
        Some(output)
    }

    fn note_text(&mut self, piece: &Piece) {
        if let Source::File(offset) = piece.source {
            self.taken_as_text.push(offset);
        }
    }
}

impl<'e> Piece<'e> {
    fn new(text: impl Into<Cow<'e, [u8]>>, source: Source<'e>) -> Self {
        Self { text: text.into(), source, is_painted: false }
    }
}

/// Takes the arguments for `count` parameters from the end of `reversed`. The last takes all the rest.
fn take_arguments<'e>(reversed: &mut Vec<Piece<'e>>, count: usize) -> Option<Vec<Vec<Piece<'e>>>> {
    reversed.pop();
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    loop {
        let piece = reversed.pop()?;
        match &*piece.text {
            b")" if depth == 0 => return Some(arguments),
            b"," if depth == 0 && arguments.len() < count => arguments.push(Vec::new()),
            text => {
                depth += i32::from(text == b"(") - i32::from(text == b")");
                arguments.last_mut()?.push(piece);
            }
        }
    }
}
