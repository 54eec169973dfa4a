//! What becomes of a name that stands in a macro's argument. `#` and `##` take it as text, so that
//! it is not the API's name to the compiler, and renaming it would change the program.

use warplight_syntax::Language;

use super::Use;
use crate::code::{Code, is_upper_case};
use crate::preprocessor::{Macro, Unit};

/// The most brackets around a name, and the most macros that hand it on, that are followed.
const MAX_DEPTH: usize = 12;
/// The most tokens that are read for one name.
const MAX_WORK: usize = 8192;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handling {
    /// The compiler gets it as it is, and only so.
    AsCode,
    /// The compiler gets it, and a macro may also quote or paste it.
    AlsoAsText,
    /// A macro only quotes, pastes or drops it.
    NotCompiled,
}

/// The ways in which a token reaches the compiler.
#[derive(Clone, Copy, Default)]
struct Ways {
    as_code: bool,
    as_text: bool,
}

/// Whether a name is the first token, and the last, of the text that holds it. Only there can `##`
/// make another name of it.
#[derive(Clone, Copy)]
struct Edges {
    is_first: bool,
    is_last: bool,
    /// Where that text is several arguments, as `__VA_ARGS__` is, how many come before the name's.
    skipped: usize,
}

pub fn handling(code: &Code, place: &Use, unit: &Unit) -> Handling {
    let Some(index) = place.index else { return Handling::AsCode };
    let mut follower = Follower { unit, work: 0 };
    match follower.follow(code, index, Edges { is_first: true, is_last: true, skipped: 0 }, 0) {
        Ways { as_code: false, .. } => Handling::NotCompiled,
        Ways { as_text: true, .. } => Handling::AlsoAsText,
        _ => Handling::AsCode,
    }
}

struct Follower<'u> {
    unit: &'u Unit,
    work: usize,
}

impl Follower<'_> {
    const UNKNOWN: Ways = Ways { as_code: true, as_text: true };

    /// Follows the token at `index` through the macros whose arguments it is in.
    fn follow(&mut self, code: &Code, index: usize, edges: Edges, depth: usize) -> Ways {
        let blocks = code.blocks();
        let mut ways = Ways { as_code: true, as_text: false };
        let openers = std::iter::successors(blocks.opener(index), |&open| blocks.outer(open));
        let mut skipped = edges.skipped;
        for open in openers.take(MAX_DEPTH).filter(|&open| code.word(open) == b"(") {
            let skipped = std::mem::take(&mut skipped);
            let Ok(callee) = str::from_utf8(code.word_before(open, 1)) else { continue };
            let definitions: Vec<&Macro> = self.definitions(callee);
            if definitions.is_empty() {
                ways.as_text |= is_upper_case(callee.as_bytes());
                continue;
            }
            let edges = Edges {
                is_first: edges.is_first && matches!(code.word_before(index, 1), b"(" | b","),
                is_last: edges.is_last && matches!(code.word(index + 1), b")" | b","),
                skipped: 0,
            };
            let mut by_any = Ways::default();
            for definition in definitions {
                let position = self.position(code, open, index);
                let by_one = position.map_or(Self::UNKNOWN, |at| {
                    self.through(definition, at + skipped, edges, depth)
                });
                by_any.as_code |= by_one.as_code;
                by_any.as_text |= by_one.as_text;
            }
            ways.as_code &= by_any.as_code;
            ways.as_text |= by_any.as_text;
        }
        ways
    }

    /// What `definition` makes of a token at the `edges` of its argument at `position`.
    fn through(&mut self, definition: &Macro, position: usize, edges: Edges, depth: usize) -> Ways {
        self.work += definition.source.len() / 4;
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        // The last parameter may take all the other arguments.
        let Some(name) = parameters.get(position).or(parameters.last()) else {
            return Self::UNKNOWN;
        };
        if depth == MAX_DEPTH || self.work > MAX_WORK {
            return Self::UNKNOWN;
        }
        let body = Code::new(&definition.source, Language::Cuda.into());
        let edges = Edges { skipped: position.saturating_sub(parameters.len() - 1), ..edges };
        let mut ways = Ways::default();
        for at in (0..body.tokens.len()).filter(|&at| body.word(at) == name.as_bytes()) {
            let before = body.word_before(at, 1);
            // `, ##__VA_ARGS__` only drops the comma.
            let is_pasted_on = before == b"##" && body.word_before(at, 2) != b",";
            let is_text = before == b"#"
                || is_pasted_on && edges.is_first
                || body.word(at + 1) == b"##" && edges.is_last;
            let here = match is_text {
                true => Ways { as_code: false, as_text: true },
                false => self.follow(&body, at, edges, depth + 1),
            };
            ways.as_code |= here.as_code;
            ways.as_text |= here.as_text;
        }
        ways
    }
}

impl<'u> Follower<'u> {
    /// The macros with parameters that `name` may stand for.
    fn definitions(&self, name: &str) -> Vec<&'u Macro> {
        let all = self.unit.definitions(name).flat_map(|definition| match definition.alias() {
            Some(alias) => self.unit.definitions(alias).collect(),
            None => vec![definition],
        });
        all.filter(|definition| definition.parameters.is_some()).collect()
    }

    /// Which argument of the call at `open` holds the token at `index`.
    fn position(&mut self, code: &Code, open: usize, index: usize) -> Option<usize> {
        let (mut position, mut at) = (0, open + 1);
        while at < index {
            self.work += 1;
            match code.word(at) {
                _ if self.work > MAX_WORK => return None,
                b"(" => at = code.blocks().closer(at),
                b"," => position += 1,
                _ => {}
            }
            at += 1;
        }
        Some(position)
    }
}
