//! What a node that [declares](Node::is_declaration) a name declares, and where it can be seen.

use std::borrow::Cow;
use std::ops::Range;

use warplight_semantics::{path_to, scope_of};
use warplight_structure::{Kind, Node, Tree};

use crate::item::ItemKind;

pub fn name_of(node: Node<'_>) -> Cow<'_, str> {
    String::from_utf8_lossy(&node.tree().text()[name_span(node)])
}

/// The bytes of its name, which for an operator or a destructor is more than one token.
pub fn name_span(node: Node) -> Range<usize> {
    let word = node.token().map_or(node.span(), |token| token.span());
    let declarator =
        node.child(Kind::Declarator).filter(|_| node.is(Kind::Function)).unwrap_or(node);
    let name = declarator.child(Kind::Name).filter(|_| matches!(node.word(), b"operator" | b"~"));
    word.start..name.map_or(word.end, |name| name.span().end.max(word.end))
}

/// Its name with the namespaces and records that it is in.
pub fn qualified_name(node: Node) -> String {
    if is_local(node) {
        return name_of(node).into();
    }
    let records = node.ancestors().skip(1).filter(|outer| outer.is(Kind::Record));
    let mut parts: Vec<Cow<str>> = vec![name_of(node)];
    let name = node.child(Kind::Name).filter(|name| name.is_declared_name());
    let qualifiers = std::iter::successors(name.and_then(Node::qualifier), |name| name.qualifier());
    parts.extend(qualifiers.chain(records).map(|part| String::from_utf8_lossy(part.word())));
    parts.push(node.parent().map(path_to).unwrap_or_default().into());
    parts.retain(|part| !part.is_empty());
    parts.reverse();
    parts.join("::")
}

pub fn kind_of(node: Node) -> ItemKind {
    match node.kind() {
        Kind::Namespace | Kind::NamespaceAlias => ItemKind::Namespace,
        Kind::Enumerator => ItemKind::Constant,
        Kind::Name => ItemKind::Variable,
        Kind::Macro => ItemKind::Macro,
        Kind::Declarator if has_specifier(node, "typedef") => ItemKind::Type,
        Kind::Declarator if is_function(node) => ItemKind::Function,
        Kind::Declarator if scope_of(node).is(Kind::Record) => ItemKind::Field,
        Kind::Declarator => ItemKind::Variable,
        _ => ItemKind::Type,
    }
}

pub fn is_function(node: Node) -> bool {
    node.is(Kind::Declarator) && node.child(Kind::Parameters).is_some()
}

/// Whether it gives the body of a function or a record, or the storage of a variable.
pub fn is_definition(node: Node) -> bool {
    match node.kind() {
        Kind::Record => node.child(Kind::Members).is_some(),
        Kind::Declarator if kind_of(node) == ItemKind::Function => {
            node.declaration().is_some_and(|whole| whole.is(Kind::Function))
        }
        Kind::Declarator => is_local(node) || !has_specifier(node, "extern"),
        _ => true,
    }
}

/// Whether only a function, a template or a macro can name it.
pub fn is_local(node: Node) -> bool {
    let is_outer = |scope: Node| {
        matches!(scope.kind(), Kind::File | Kind::Namespace | Kind::Record | Kind::Enum)
    };
    !is_outer(scope_of(node)) || node.top().is(Kind::Block)
}

pub fn has_specifier(node: Node, word: &str) -> bool {
    node.declaration().is_some_and(|whole| whole.has_specifier(word))
}

/// Whether a function has a parameter for each of `count` arguments, and a default for any other.
pub fn takes(function: Node, count: usize) -> bool {
    let Some(parameters) = function.parameters() else { return true };
    let is_pack = |parameter: &Node| parameter.text().windows(3).any(|part| part == b"...");
    let is_optional = |parameter: Node| {
        is_pack(&parameter) || parameter.outline().any(|part| part.is(Kind::Initializer))
    };
    (count <= parameters.clone().count() || parameters.clone().any(|last| is_pack(&last)))
        && parameters.skip(count).all(is_optional)
}

/// The declarations of `tree` outside functions, in order, with or without those in records.
pub fn outer_declarations(tree: &Tree, with_members: bool) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![tree.root()]);
    while let Some(node) = pending.pop() {
        found.extend(Some(node).filter(|node| node.is_declaration() && node.token().is_some()));
        let may_declare = |child: &Node| match child.kind() {
            Kind::Members => with_members,
            Kind::Parameters | Kind::Initializer | Kind::Name | Kind::Body | Kind::Block => false,
            Kind::Statement | Kind::Construct | Kind::TypeId => false,
            _ => true,
        };
        let first = pending.len();
        pending.extend(node.children().filter(may_declare));
        pending[first..].reverse();
    }
    found
}

/// The `#define`s of `tree`.
pub fn macros(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    tree.fragments().filter(|fragment| fragment.is(Kind::Macro))
}
