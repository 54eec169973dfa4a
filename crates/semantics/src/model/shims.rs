//! Telling the catalog's names from those that a project defines for itself.

use warplight_catalog::{Entry, Kind as EntryKind};
use warplight_structure::{Kind, Node, is_upper_case};

use super::names::{Symbol, namespace_of, scope_of};
use super::query::Model;
use crate::{BuildSet, Code};

impl Model<'_> {
    /// The builds in which the project may define `entry`'s name for itself, outside functions.
    ///
    /// Any namespace counts, since macros and headers can open one out of sight. Only for a name that
    /// `is_qualified` by the catalog's namespace must it be that one.
    pub fn shims(&self, entry: &Entry, is_qualified: bool) -> BuildSet {
        let macros = self.unit().defined_in(entry.name).possible;
        if let (EntryKind::Field, Some(owner)) = (entry.kind, entry.scope) {
            return macros | self.shims(&Entry::new(entry.api, EntryKind::Type, owner), false);
        }
        let innermost =
            entry.scope.filter(|_| is_qualified).and_then(|scope| scope.rsplit("::").next());
        let hides = |node: Node| {
            let is_value =
                node.is(Kind::Enumerator) || node.is(Kind::Declarator) && !is_typedef(node);
            let is_inside = |scope: &str| {
                namespace_of(node).is_some_and(|path| path.rsplit("::").next() == Some(scope))
            };
            is_definition(node)
                && !(is_value && entry.kind == EntryKind::Type)
                && innermost.is_none_or(is_inside)
        };
        let shims =
            self.declarations(entry.name.as_bytes()).into_iter().filter(|&(node, _)| hides(node));
        shims.fold(if innermost.is_some() { BuildSet::EMPTY } else { macros }, |all, (_, reach)| {
            all | reach.possible
        })
    }

    /// Whether `node`, whose word the lexer took for `entry`, is a use of that: no declaration, no
    /// member, nothing in another namespace, and no local variable or parameter.
    pub fn is_use_of(&self, entry: &Entry, node: Node, offset: usize) -> bool {
        if node.token().is_none_or(|token| token.span().start != offset) {
            // The parser could not read this place, or passed over it as an attribute.
            let before = node.tree().text()[..offset].trim_ascii_end();
            return !before.ends_with(b".") && !before.ends_with(b"->");
        }
        let is_local =
            |symbol: &Symbol| matches!(symbol, Symbol::Declared(own) if is_local_definition(*own));
        match node.kind() {
            Kind::Name if node.is_declared_name() => node.parent().is_some_and(is_call_after_macro),
            Kind::Name
                if node.member().is_some()
                    || node.parent().is_some_and(|it| it.is(Kind::Parameters)) =>
            {
                false
            }
            Kind::Name if node.qualifier().is_some() => entry.scope.is_some(),
            Kind::Name => node.is_rooted() || !self.resolve(node).iter().any(is_local),
            _ => false,
        }
    }

    /// Whether any file of the project defines `name`, in sight or not.
    pub fn is_defined_in_project(&self, name: &str) -> bool {
        let files = self.headers.files_mentioning(name.as_bytes(), self.code().path());
        files.iter().any(|code| code.defines(name))
    }
}

impl Code {
    /// Whether it defines `name` as a macro, or declares it outside functions.
    pub fn defines(&self, name: &str) -> bool {
        let is_macro = |entry: &crate::outline::Entry| matches!(&entry.item, crate::outline::Item::Define(own, Some(_)) if &**own == name);
        let is_outer = |node: &Node| !is_local_definition(*node);
        self.outline().entries.iter().any(is_macro)
            || self
                .tree()
                .root()
                .declarations_of(name.as_bytes())
                .filter(is_outer)
                .any(is_definition)
    }
}

/// Whether `declaration` brings a name of its own, rather than one from elsewhere.
fn is_definition(declaration: Node) -> bool {
    !matches!(declaration.kind(), Kind::Using | Kind::Namespace)
        && !is_call_after_macro(declaration)
}

fn is_local_definition(declaration: Node) -> bool {
    let is_outer = matches!(
        scope_of(declaration).kind(),
        Kind::File | Kind::Namespace | Kind::Record | Kind::Enum
    );
    !is_outer && is_definition(declaration)
}

fn is_typedef(declarator: Node) -> bool {
    declarator.declaration().is_some_and(|declaration| declaration.has_specifier("typedef"))
}

/// Whether `declarator` is only the `f()` of `MACRO f();` in a block, which reads as a declaration.
fn is_call_after_macro(declarator: Node) -> bool {
    let declaration = declarator.parent().filter(|parent| parent.is(Kind::Declaration));
    let kind = declaration.and_then(|declaration| declaration.child(Kind::Type)?.first());
    kind.is_some_and(|kind| is_upper_case(kind.word()))
        && declarator.token().is_some_and(|token| token.class == warplight_syntax::Class::Function)
        && scope_of(declarator).is(Kind::Block)
}
