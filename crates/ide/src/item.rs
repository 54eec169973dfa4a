//! Named things, as lists in an editor show them.

use std::ops::Range;

/// What a name stands for, as far as its icon tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// A function, a method or a kernel.
    Function,
    /// A record, an enum or an alias.
    Type,
    /// An enumerator, or another fixed value.
    Constant,
    /// A macro of the project's.
    Macro,
    /// A variable, a parameter or a register.
    Variable,
    /// A field, or a vector's components.
    Field,
    /// A namespace.
    Namespace,
    /// A header.
    Header,
    /// A label in PTX.
    Label,
    /// A qualifier, an instruction or another word of a language.
    Keyword,
}

/// One line of an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// What it is called.
    pub name: String,
    /// What it is, in a word or two.
    pub noun: &'static str,
    /// The same for its icon.
    pub kind: ItemKind,
    /// All its bytes, which hold `name_span`.
    pub span: Range<usize>,
    /// The bytes of its name.
    pub name_span: Range<usize>,
    /// The items inside it.
    pub children: Vec<Item>,
}

impl Item {
    pub(crate) fn new(
        name: String,
        noun: &'static str,
        kind: ItemKind,
        span: Range<usize>,
        name_span: Range<usize>,
    ) -> Self {
        // VS Code rejects a whole outline for one name outside its symbol.
        let span = span.start.min(name_span.start)..span.end.max(name_span.end);
        Self { name, noun, kind, span, name_span, children: Vec::new() }
    }
}
