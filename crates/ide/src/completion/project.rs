//! The project's own names that can be seen at a place.

use std::collections::BTreeMap;

use warplight_semantics::{Model, Symbol, namespace_of, path_to, scope_of};
use warplight_structure::{Kind, Node};

use super::offer::{MAX_OFFERS, Offer, matches};
use crate::c::declarations::{is_local, kind_of, macros, outer_declarations};
use crate::c::description::{comment_on, heading};

/// Locals and members come before the catalog's names, and what only a header has comes among them.
const NEAR: u8 = 0;
const IN_FILE: u8 = 2;
const IN_HEADER: u8 = 4;

/// The offers so far. Of those with one name, the first is the one that hides the others.
pub struct Gathered<'g> {
    typed: &'g str,
    is_wanted: bool,
    offers: BTreeMap<String, Offer>,
}

impl<'g> Gathered<'g> {
    /// It takes the names that go on from `typed`, or none unless the project's names are wanted.
    pub fn new(typed: &'g str, is_wanted: bool) -> Self {
        Self { typed, is_wanted, offers: BTreeMap::new() }
    }

    pub fn into_offers(self) -> impl Iterator<Item = Offer> {
        self.offers.into_values()
    }

    /// Adds what needs no qualifier `at` a node, where the word that is being typed has its `start`.
    pub fn add_visible<'t>(
        &mut self,
        model: &'t Model,
        at: Node<'t>,
        start: usize,
        opened: &[String],
    ) {
        if !self.is_wanted {
            return;
        }
        let is_earlier = |node: &Node| node.token().is_some_and(|name| name.span().end < start);
        let is_owner = |node: &Node| {
            matches!(node.kind(), Kind::Function | Kind::Template | Kind::Macro | Kind::Lambda)
        };
        let owners = at.ancestors().filter(is_owner).map(|owner| match owner.kind() {
            Kind::Template => owner.first().unwrap_or(owner),
            _ => owner,
        });
        for owner in owners {
            let declared =
                owner.descendants().filter(|node| node.is_declaration() && is_earlier(node));
            let visible: Vec<Node> =
                declared.filter(|&node| is_local(node) && scope_of(node).holds(at)).collect();
            let parameters =
                owner.parameters().filter(|_| owner.is(Kind::Macro)).into_iter().flatten();
            visible.into_iter().rev().chain(parameters).for_each(|node| self.add(node, NEAR));
        }
        for member in model.records_around(at).flat_map(|record| model.members(&record)) {
            if let Symbol::Declared(node) = member {
                self.add_member(node);
            }
        }
        let own = path_to(at);
        let outer = own.match_indices("::").map(|(end, _)| &own[..end]).chain(["", &own]);
        let paths: Vec<String> = outer.map(Into::into).chain(opened.iter().cloned()).collect();
        self.add_outer(model, &paths, Some(start));
    }

    /// Adds the names in the namespaces `paths`.
    pub fn add_namespaces(&mut self, model: &Model, paths: &[String]) {
        self.add_outer(model, paths, None);
    }

    /// Adds a member of a record or an enum, unless it is a constructor.
    pub fn add_member(&mut self, node: Node) {
        if node.word() != scope_of(node).word() {
            self.add(node, NEAR);
        }
    }

    /// A word with no qualifier, which is `typed_at` an offset, may be a macro too. Half typed, it may
    /// read as a declaration of itself.
    fn add_outer(&mut self, model: &Model, paths: &[String], typed_at: Option<usize>) {
        if !self.is_wanted || paths.is_empty() {
            return;
        }
        for (index, code) in model.included_files().iter().enumerate() {
            let (tree, rank) = (code.tree(), if index == 0 { IN_FILE } else { IN_HEADER });
            let is_typed =
                |node: Node| index == 0 && node.token().map(|name| name.span().start) == typed_at;
            for node in outer_declarations(tree, false) {
                let is_qualified = || {
                    node.child(Kind::Name)
                        .is_some_and(|name| name.is_declared_name() && name.qualifier().is_some())
                };
                let is_inside = || namespace_of(node).is_some_and(|path| paths.contains(&path));
                if self.takes(node).is_some() && !is_typed(node) && !is_qualified() && is_inside() {
                    self.add(node, rank);
                }
            }
            typed_at
                .map(|_| macros(tree))
                .into_iter()
                .flatten()
                .for_each(|node| self.add(node, rank + 1));
        }
    }

    /// The name of `node`, if it is wanted and new.
    fn takes<'t>(&self, node: Node<'t>) -> Option<&'t str> {
        let name = str::from_utf8(node.word()).ok().filter(|name| matches(name, self.typed))?;
        let is_word = !matches!(name, "" | "~" | "operator");
        (self.is_wanted
            && is_word
            && self.offers.len() <= MAX_OFFERS
            && !self.offers.contains_key(name))
        .then_some(name)
    }

    fn add(&mut self, node: Node, rank: u8) {
        let Some(name) = self.takes(node) else { return };
        let detail = if node.is(Kind::Macro) { "macro".into() } else { heading(node).text };
        let offer = Offer::new(name.to_owned(), kind_of(node));
        self.offers.insert(
            name.into(),
            Offer { detail: Some(detail), comment: comment_on(node), rank, ..offer },
        );
    }
}
