//! The forms that the catalog's functions have had, and which calls they take.
//!
//! Only the number of arguments counts, and the few types that cannot be mistaken for one another.
//! An argument of any other type fits everything.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use warplight_catalog::{self as catalog, Entry, Kind as EntryKind, Role, Signature, Version};
use warplight_structure::{Kind, Node, Tree};
use warplight_syntax::Language;

/// A type, as far as it decides whether an argument fits a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An integer that cannot be a null pointer.
    Integer,
    /// `0` or a constant of the catalog's, which may be an integer or a pointer but is no struct.
    Scalar,
    /// A pointer parameter.
    Pointer,
    /// An argument that points to an integer.
    IntegerPointer,
    /// One of the catalog's structs or templates, by value.
    Struct(&'static str),
    /// Another type of the catalog's: an enum, or a handle such as a stream.
    Named(&'static str),
    /// Anything else.
    Unknown,
}

/// A signature, taken apart.
pub struct Form {
    /// Its text and its history.
    pub signature: Signature,
    /// Its parameters, without a `...`.
    pub parameters: Vec<Parameter>,
    /// The name of the type that it returns, unless that is a pointer or has a longer spelling.
    pub result: Option<&'static str>,
    /// Whether it is a template, which C does not have.
    pub is_template: bool,
    /// The bytes of its `...` in the declaration, if it takes any number of further arguments.
    pub rest: Option<Range<usize>>,
}

/// One parameter of a [`Form`].
pub struct Parameter {
    /// Its bytes in the declaration.
    pub span: Range<usize>,
    /// Its name, which may be empty.
    pub name: &'static str,
    /// What stands before the name.
    pub spelling: &'static str,
    /// Its type.
    pub shape: Shape,
    /// Whether a call may leave it out.
    pub has_default: bool,
}

impl Form {
    /// Every form that `entry` has had, oldest first.
    pub fn all(entry: &Entry) -> Vec<Self> {
        catalog::signatures(entry).filter_map(Self::parse).collect()
    }

    /// Takes `signature` apart.
    pub fn parse(signature: Signature) -> Option<Self> {
        let text = signature.declaration;
        let language =
            if signature.api == catalog::Api::OpenClC { Language::OpenCl } else { Language::Cuda };
        let tree = Tree::parse(format!("{text};").as_bytes(), language.into());
        let is_function =
            |node: &Node| node.is(Kind::Declarator) && node.word() == signature.name.as_bytes();
        let declarator = tree.root().outline().find(is_function)?;
        let (rest, fixed): (Vec<_>, Vec<_>) =
            declarator.parameters()?.partition(|node| text[node.span()].contains("..."));
        let kind = declarator
            .declaration()?
            .child(Kind::Type)
            .filter(|_| declarator.child(Kind::Pointer).is_none());
        Some(Self {
            parameters: fixed.into_iter().map(|node| Parameter::new(node, text)).collect(),
            result: kind.map(|kind| &text[kind.span()]),
            is_template: declarator.ancestors().any(|node| node.is(Kind::Template)),
            rest: rest.first().map(|node| node.span()),
            signature,
        })
    }

    /// Whether `version` has it.
    pub fn is_in(&self, version: Version) -> bool {
        !self.signature.since.is_some_and(|since| since.rules_out(version))
            && self.signature.removed.is_none_or(|removed| version < removed)
    }

    /// Whether `version` deprecates it.
    pub fn is_deprecated_in(&self, version: Version) -> bool {
        self.signature.deprecated.is_some_and(|since| since.version() <= version)
    }

    /// Whether it takes arguments of these shapes.
    pub fn takes(&self, arguments: &[Shape]) -> bool {
        (self.rest.is_some() || arguments.len() <= self.parameters.len())
            && self.parameters.iter().skip(arguments.len()).all(|left_out| left_out.has_default)
            && self
                .parameters
                .iter()
                .zip(arguments)
                .all(|(parameter, &shape)| parameter.takes(shape))
    }

    /// Whether it takes every call that `other` does, as far as shapes tell.
    pub fn covers(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Parameter, &Parameter)| {
            own.shape == other.shape && own.has_default >= other.has_default
        };
        self.parameters.len() == other.parameters.len()
            && self.is_template <= other.is_template
            && self.parameters.iter().zip(&other.parameters).all(is_same)
    }

    /// Its parameters that `other` does not have.
    pub fn added_to(&self, other: &Self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| other.place_of(parameter).is_none())
    }

    /// The position of its parameter that means what `other` means in another form.
    pub fn place_of(&self, other: &Parameter) -> Option<usize> {
        let is_same = |own: &Parameter| own.name == other.name && own.shape == other.shape;
        let is_alike =
            |own: &Parameter| own.spelling == other.spelling && own.shape != Shape::Integer;
        let all = || self.parameters.iter();
        let only_alike =
            || all().position(is_alike).filter(|_| all().filter(|own| is_alike(own)).count() == 1);
        all().position(is_same).or_else(only_alike)
    }
}

impl Parameter {
    fn new(node: Node, text: &'static str) -> Self {
        let declarator = node.child(Kind::Declarator).unwrap_or(node);
        let default = declarator.child(Kind::Initializer);
        let end = default.map_or(node.span().end, |default| default.span().start);
        let name = declarator.token().map_or(end..end, |token| token.span());
        let kind = node.child(Kind::Type).map(|kind| kind.first().unwrap_or(kind));
        let shape = match kind.and_then(|kind| Some((kind, &text[kind.token()?.span()]))) {
            _ if declarator
                .outline()
                .any(|part| matches!(part.kind(), Kind::Pointer | Kind::Array)) =>
            {
                Shape::Pointer
            }
            Some((kind, _)) if kind.qualifier().is_some() => Shape::Unknown,
            Some((kind, word)) => Shape::named(word, kind.child(Kind::Arguments).is_some()),
            None => Shape::Unknown,
        };
        let spelling = text[node.span().start..name.start].trim();
        Self {
            span: node.span(),
            name: &text[name],
            spelling,
            shape,
            has_default: default.is_some(),
        }
    }

    fn takes(&self, argument: Shape) -> bool {
        match (self.shape, argument) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => true,
            // The driver's structs have second names, such as `_v1` and `_st`.
            (Shape::Struct(wanted), Shape::Struct(given)) => {
                wanted.starts_with(given) || given.starts_with(wanted)
            }
            (Shape::Struct(_), _) | (_, Shape::Struct(_)) => false,
            (Shape::Pointer, Shape::Integer) | (Shape::Integer, Shape::IntegerPointer) => false,
            (Shape::Integer, Shape::Named(given)) => !Role::Handle.is_of(given.as_bytes()),
            (Shape::Pointer, Shape::IntegerPointer) => !self.spelling.contains("**"),
            _ => true,
        }
    }
}

impl Shape {
    /// The shape of the type called `word`, which `is_template` if it has arguments.
    pub(crate) fn named(word: &str, is_template: bool) -> Self {
        if is_integer(word.as_bytes()) {
            return Self::Integer;
        }
        match catalog::named(word)
            .find(|entry| entry.kind == EntryKind::Type && entry.scope.is_none())
        {
            // `dim3` and its like convert from integers.
            _ if word.ends_with(|last: char| last.is_ascii_digit()) => Self::Unknown,
            Some(entry) if is_template || has_fields(word) => Self::Struct(entry.name),
            Some(entry) => Self::Named(entry.name),
            None => Self::Unknown,
        }
    }
}

/// Whether the catalog has fields of the type with this full `name`.
pub(crate) fn has_fields(name: &str) -> bool {
    static SCOPES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| catalog::fields().filter_map(|field| field.scope).collect());
    SCOPES.contains(name)
}

/// Whether `word` names an integer type of C's or of an API's.
pub(crate) fn is_integer(word: &[u8]) -> bool {
    let sized = word.strip_prefix(b"u").unwrap_or(word);
    matches!(word, b"int" | b"unsigned" | b"signed" | b"long" | b"short" | b"size_t" | b"ptrdiff_t")
        || matches!(sized, b"int8_t" | b"int16_t" | b"int32_t" | b"int64_t")
        || Role::Integer.is_of(word)
}
