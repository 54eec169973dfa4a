//! What the uses of the project's macros come to.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use warplight_structure::{Kind, Node, is_upper_case};

use super::query::{Location, Model};
use crate::pieces::{is_name, pieces};
use crate::preprocessor::{Expander, Piece, Source};
use crate::{Code, Reach};

/// The most definitions of one macro that are tried.
const MAX_CHOICES: usize = 4;
/// The most tokens that expanding macros may handle in one file.
const MAX_WORK: usize = 4_000_000;
/// An expansion is read as the body of a macro is, since it may be anything from an operand to items.
const PREFIX: &[u8] = b"#define _";

/// One use of a macro, expanded by one choice of definitions.
pub struct Expansion {
    /// The name of the macro at its use.
    pub site: Range<usize>,
    /// What it comes to.
    pub code: Code,
    /// The builds that compile the use with these definitions.
    pub reach: Reach,
    /// The offsets in `code` of the tokens that come from the file, each with its offset there.
    copies: Vec<(usize, usize)>,
    pasted: Vec<(usize, Location)>,
    taken_as_text: Vec<usize>,
}

/// What becomes of a token that may stand in a macro's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    /// The compiler gets it as it is, and only so.
    AsCode,
    /// The compiler gets it, and a macro also quotes it, as for a message.
    AlsoAsText,
    /// It is handed to a macro that is out of sight.
    Unknown,
    /// A macro only quotes, pastes or drops it.
    NotCompiled,
}

/// The expansions of one use. There are none if it is too large.
struct Choices(Rc<[Expansion]>);

impl Expansion {
    /// The offset in the file of the token at `offset`, if an argument has it.
    pub fn origin(&self, offset: usize) -> Option<usize> {
        self.copies
            .binary_search_by_key(&offset, |copy| copy.0)
            .ok()
            .map(|index| self.copies[index].1)
    }

    /// Where a macro pastes together the token at `offset`, if one does.
    pub fn pasted(&self, offset: usize) -> Option<&Location> {
        self.pasted.iter().find(|(at, _)| *at == offset).map(|(_, location)| location)
    }

    /// The nodes that the token at `offset` of the file has become.
    pub fn copies_of(&self, offset: usize) -> impl Iterator<Item = Node<'_>> {
        self.copies
            .iter()
            .filter(move |copy| copy.1 == offset)
            .filter_map(|copy| self.code.tree().node_at(copy.0))
    }
}

impl Model<'_> {
    /// The definitions that the macro `name` may have at `offset`.
    pub fn macro_definitions(&self, name: &[u8], offset: usize) -> Vec<Location> {
        let meanings = self.unit().meanings_at(name, offset).into_iter();
        meanings.map(|(it, _)| Location::of_macro(it)).collect()
    }

    /// What becomes of the word of `node`, one of this file's.
    pub fn handling(&self, node: Node) -> Handling {
        let offset = node.token().map_or(node.span(), |token| token.span()).start;
        let is_in_unknown = |node: Node| {
            callees_around(node)
                .any(|name| is_upper_case(name.word()) && self.definitions_for(name).is_empty())
        };
        let Some(expansions) = self.expansions_around(node) else {
            return if is_in_unknown(node) { Handling::Unknown } else { Handling::AsCode };
        };
        let mut copies =
            expansions.iter().flat_map(|expansion| expansion.copies_of(offset)).peekable();
        match () {
            () if expansions.is_empty() || is_in_unknown(node) && copies.peek().is_some() => {
                Handling::Unknown
            }
            () if copies.peek().is_none() => Handling::NotCompiled,
            () if copies
                .any(|copy| callees_around(copy).any(|name| is_upper_case(name.word()))) =>
            {
                Handling::Unknown
            }
            () if expansions.iter().any(|expansion| expansion.taken_as_text.contains(&offset)) => {
                Handling::AlsoAsText
            }
            () => Handling::AsCode,
        }
    }

    /// The expansions of the outermost use of a macro that has `node` in an argument, if there is one.
    pub fn expansions_around(&self, node: Node) -> Option<Rc<[Expansion]>> {
        let name =
            callees_around(node).filter(|&name| !self.definitions_for(name).is_empty()).last()?;
        Some(self.expansions(name.span(), self.position_of(name)))
    }

    /// The expansions of every use of a macro that may paste one of the catalog's names together.
    pub fn pasting_expansions(&self) -> Vec<Rc<[Expansion]>> {
        let (text, mut builders) = (self.code().text(), FxHashMap::default());
        let (mut found, mut end) = (Vec::new(), 0);
        for token in self.tree().root().tokens().iter().filter(|token| is_name(&text[token.span()]))
        {
            if token.span().start >= end && self.builds_names(&text[token.span()], &mut builders, 0)
            {
                found.push(self.expansions(token.span(), token.span().start));
                end = use_end(text, token.span());
            }
        }
        found
    }

    /// Whether expanding had to give up, so that some uses of macros were not looked into.
    pub fn has_unexpanded_macros(&self) -> bool {
        self.expanded.get().1
    }

    /// Whether its headers have a macro that pastes the catalog's names together, and whether they
    /// give one of its namespaces another name. It is quick, and needs no preprocessing.
    pub fn hides(&self) -> (bool, bool) {
        let hidden = self.headers.files.hidden_from(self.code(), &self.configuration.include);
        (hidden.by_pasting, hidden.by_alias)
    }

    fn builds_names<'t>(
        &'t self,
        name: &'t [u8],
        known: &mut FxHashMap<&'t [u8], bool>,
        depth: usize,
    ) -> bool {
        if let Some(&builds) = known.get(name) {
            return builds;
        }
        known.insert(name, false);
        let mut meanings = self.unit().meanings(str::from_utf8(name).unwrap_or(""));
        let builds = meanings.any(|meaning| {
            let mut words = meaning.body().filter(|word| is_name(word) && depth < 64);
            meaning.builds_names() || words.any(|word| self.builds_names(word, known, depth + 1))
        });
        known.insert(name, builds);
        builds
    }

    fn definitions_for(&self, name: Node) -> Vec<Location> {
        self.macro_definitions(name.word(), self.position_of(name))
    }

    /// The offset whose macros hold for `node`. The body of a macro sees those that come later too.
    fn position_of(&self, node: Node) -> usize {
        if node.top().is(Kind::Macro) { self.code().text().len() } else { node.span().start }
    }

    /// The expansions of the use whose name is `site`, by the macros that hold at `position`.
    fn expansions(&self, site: Range<usize>, position: usize) -> Rc<[Expansion]> {
        let text = self.code().text();
        let expand = |choice| {
            let mut expander = Expander::new(self.unit(), position, choice);
            let (work, has_given_up) = self.expanded.get();
            let pieces = (work < MAX_WORK)
                .then(|| expander.expand(text, site.start..use_end(text, site.clone())))
                .flatten();
            self.expanded.set((work + expander.work, has_given_up || pieces.is_none()));
            Some((expander.choices, self.expansion(site.clone(), &pieces?, expander)))
        };
        let choices = self.remembered(site.start, || {
            let Some((count, first)) = expand(0) else { return Choices(Rc::new([])) };
            let others = (1..count.min(MAX_CHOICES)).filter_map(|choice| Some(expand(choice)?.1));
            Choices([first].into_iter().chain(others).collect())
        });
        choices.0.clone()
    }

    fn expansion(&self, site: Range<usize>, pieces: &[Piece], expander: Expander) -> Expansion {
        let (mut text, mut copies, mut pasted) = (PREFIX.to_vec(), Vec::new(), Vec::new());
        for piece in pieces {
            // The parser reads `a < b` and `a<b>` in different ways.
            text.extend(
                (!matches!(&*piece.text, b"<" | b"::") || text.len() == PREFIX.len())
                    .then_some(b' '),
            );
            match piece.source {
                Source::File(offset) => copies.push((text.len(), offset)),
                Source::Pasted(definition, offset) => {
                    let span = offset..pasted_end(&definition.text, offset);
                    pasted.push((
                        text.len(),
                        Location {
                            path: definition.path.clone(),
                            text: definition.text.clone(),
                            span,
                        },
                    ));
                }
                Source::Body => {}
            }
            text.extend_from_slice(&piece.text);
        }
        let code = Code::new(self.code().path(), text, self.code().dialect());
        Expansion {
            site,
            code,
            reach: expander.reach,
            copies,
            pasted,
            taken_as_text: expander.taken_as_text,
        }
    }
}

/// The unqualified names of the calls that have `node` in an argument, the innermost first.
fn callees_around(node: Node) -> impl Iterator<Item = Node> {
    let calls = node
        .ancestors()
        .take(128)
        .filter(|outer| outer.is(Kind::Arguments))
        .filter_map(Node::parent);
    calls
        .filter(|call| call.is(Kind::Call))
        .filter_map(Node::first)
        .filter(|name| name.is(Kind::Name) && name.first().is_none())
}

/// The end of the use of a macro whose name is `site`, with any lists in parentheses after it.
fn use_end(text: &[u8], site: Range<usize>) -> usize {
    const MAX_LEN: usize = 1 << 20;
    let (mut end, mut depth) = (site.end, 0);
    for piece in pieces(text, site.end..text.len().min(site.end + MAX_LEN)) {
        match &text[piece.clone()] {
            b"(" => depth += 1,
            _ if depth == 0 => break,
            b")" => depth -= 1,
            _ => {}
        }
        end = piece.end;
    }
    end
}

/// The end of the `a##b##c` that begins at `start`.
fn pasted_end(text: &[u8], start: usize) -> usize {
    let mut pieces = pieces(text, start..text.len().min(start + 1024));
    let mut end = pieces.next().map_or(start, |piece| piece.end);
    while let Some((_, operand)) =
        pieces.next().filter(|sign| &text[sign.clone()] == b"##").zip(pieces.next())
    {
        end = operand.end;
    }
    end
}
