//! A place that spells a name of the catalog's, and whether it is a use of that.

use std::cell::OnceCell;
use std::ops::Range;

use warplight_catalog::{Api, ApiSet, Entry, Kind as EntryKind};
use warplight_semantics::{
    Argument, BuildSet, Builds, Expansion, Handling, Location, Model, Need, Symbol, Type,
};
use warplight_structure::{Kind, Node};

use crate::availability::Availability;
use crate::context::Context;
use crate::finding::Failure;
use crate::{Safety, opt_in};

/// A place that may use a name with which something is wrong in some build.
pub struct Use<'u, 'm> {
    pub model: &'u Model<'m>,
    pub availability: &'u Availability,
    /// The name in the file, or the macro that pastes it together.
    pub span: Range<usize>,
    context: &'u Context<'u, 'm>,
    /// The node at `span`. A header has none.
    pub node: Option<Node<'u>>,
    pasted: Option<Pasted<'u>>,
    handling: OnceCell<Handling>,
    arguments: OnceCell<Option<Vec<Argument>>>,
}

/// A name that only the expansion of a macro has.
#[derive(Clone, Copy)]
pub struct Pasted<'p> {
    pub expansion: &'p Expansion,
    pub name: Node<'p>,
    /// The `##` that make it.
    pub definition: &'p Location,
}

impl<'u, 'm> Use<'u, 'm> {
    /// The place at `span`. It is `None` if that is no code, as in a `#pragma`.
    pub fn new(
        context: &'u Context<'u, 'm>,
        availability: &'u Availability,
        span: Range<usize>,
        pasted: Option<Pasted<'u>>,
    ) -> Option<Self> {
        let (model, is_header) = (context.model, availability.entry.kind == EntryKind::Header);
        let is_whole =
            || model.tree().token_at(span.start).is_some_and(|token| token.span() == span);
        let node = if is_header {
            None
        } else {
            Some(model.tree().node_at(span.start).filter(|_| is_whole())?)
        };
        Some(Self {
            model,
            availability,
            span,
            context,
            node,
            pasted,
            handling: OnceCell::new(),
            arguments: OnceCell::new(),
        })
    }

    pub fn entry(&self) -> &'u Entry {
        &self.availability.entry
    }

    pub fn builds(&self) -> &'m Builds {
        self.model.builds()
    }

    /// The APIs whose names the file spells.
    pub fn apis(&self) -> ApiSet {
        self.context.apis
    }

    /// How it fails, if it is the catalog's name and any of `builds` may compile it.
    pub fn failure(&self, builds: BuildSet) -> Option<Failure<'m>> {
        self.failure_if(builds, Need::Read)
    }

    /// As [`failure`](Self::failure), for a fault that shows only if the compiler gets as far as `need`.
    pub fn failure_if(&self, builds: BuildSet, need: Need) -> Option<Failure<'m>> {
        let (entry, unit) = (self.entry(), (!builds.is_empty()).then(|| self.model.unit())?);
        let (guards, targets) = (self.context.guards(self.span.start), unit.targets(entry.api));
        let expanded = self.pasted.map_or(guards, |pasted| pasted.expansion.reach);
        let builds = builds & targets & guards.possible & expanded.possible;
        if builds.is_empty() || !self.model.in_builds(builds, || self.is_catalogs()) {
            return None;
        }
        let builds = builds - self.shims(entry) - opt_in::provided(entry, unit, self.builds());
        let mut failure = self.context.failure(self.span.clone(), self.node, builds, need)?;
        let newest = |set| self.builds().iter(set).next_back().map(|build| build.version);
        failure.is_fallback = newest(guards.certain & targets) != newest(targets);
        failure.is_certain &= failure.failing.meets(expanded.certain) && !self.is_handed_over();
        failure.if_compiled = if self.is_handed_over() || self.pasted.is_some() {
            BuildSet::EMPTY
        } else {
            failure.if_compiled
        };
        if let Some(Pasted { definition, .. }) = self.pasted {
            failure.labels.push(
                self.context.label(definition, format!("`{}` is pasted together here", entry.name)),
            );
        }
        Some(Failure {
            compiled: failure.compiled & targets,
            entry: Some(entry.clone()),
            ..failure
        })
    }

    /// The builds in which the project may define `entry`'s name for itself, as it is written here.
    pub fn shims(&self, entry: &Entry) -> BuildSet {
        self.context.shims(entry, self.is_qualified())
    }

    /// The arguments that it is called with, if its forms matter and they can be counted.
    pub fn arguments(&self) -> Option<&[Argument]> {
        let find =
            || match (self.pasted, self.node.filter(|_| !self.availability.forms.is_empty())?) {
                (Some(Pasted { expansion, name, .. }), _) => {
                    self.model.arguments(name.call()?, Some(expansion))
                }
                (None, name) if let Some(call) = name.call() => self.model.arguments(call, None),
                // A macro may call it, as in `CALL(name, (a, b))`.
                (None, name) if let Some(expansions) = self.model.expansions_around(name) => {
                    let [expansion] = &*expansions else { return None };
                    self.model.arguments(
                        expansion.copies_of(self.span.start).find_map(Node::call)?,
                        Some(expansion),
                    )
                }
                (None, _) => self.model.grouped_arguments(self.handed_arguments()?),
            };
        self.arguments.get_or_init(find).as_deref()
    }

    /// Whether a macro among its arguments may stand for more or fewer of them than one.
    pub fn has_list_macro(&self) -> bool {
        self.node
            .and_then(Node::call)
            .is_some_and(|call| self.pasted.is_none() && self.model.has_list_macro(call))
    }

    /// Whether it is a call that the file has as the compiler gets it.
    pub fn is_written_out(&self) -> bool {
        self.pasted.is_none() && self.node.and_then(Node::call).is_some()
    }

    /// Whether a name that is in a namespace is written with it.
    pub fn is_qualified(&self) -> bool {
        self.node.is_some_and(|name| name.qualifier().is_some() || name.is_rooted())
    }

    /// Whether it qualifies another name.
    pub fn is_qualifier(&self) -> bool {
        self.node.is_some_and(|name| name.parent().and_then(Node::qualifier) == Some(name))
    }

    pub fn is_chosen_by_target(&self) -> bool {
        self.node.is_some_and(|node| self.model.is_chosen_by_target(node))
    }

    /// How safe it is to put another name in its place, if that may be done at all.
    pub fn safety_of_renaming(&self) -> Option<Safety> {
        let may_be_projects = is_ordinary(self.entry()) && self.model.unit().has_unseen_headers();
        match self.handling() {
            _ if self.pasted.is_some() || may_be_projects || self.is_handed_over() => None,
            Handling::AsCode => Some(Safety::Safe),
            // The macro that quotes it may look it up by that name.
            _ if self.entry().kind == EntryKind::Function && !self.is_written_out() => None,
            Handling::AlsoAsText => Some(Safety::Unsafe),
            _ => None,
        }
    }

    /// Whether the word is the catalog's name here, rather than one of the project's or mere text.
    fn is_catalogs(&self) -> bool {
        let (model, entry) = (self.model, self.entry());
        let Some(node) = self.node else { return model.included_at(self.span.start).is_none() };
        let is_meant = match (self.pasted, entry.kind) {
            (Some(Pasted { name, .. }), _) => {
                !name.is_declared_name() && name.member().is_none() && name.qualifier().is_none()
            }
            (None, EntryKind::Field) => {
                node.member().is_some_and(|member| self.is_field_of(member))
            }
            _ if node.qualifier().is_some()
                && node.token().is_some_and(|token| token.api.is_none()) =>
            {
                model.resolve(node).contains(&Symbol::Catalog(entry.clone()))
            }
            _ => model.is_use_of(entry, node, self.span.start) && self.is_beyond_rivals(node),
        };
        is_meant
            && self.handling() != Handling::NotCompiled
            && !(self.is_handed_over() && self.handed_arguments().is_none())
    }

    /// Whether the object of `member` is of the struct that has this field.
    fn is_field_of(&self, member: Node) -> bool {
        matches!(self.model.object_of(member), Type::Catalog(owner) if owner.has(self.entry()))
            && !member.first().is_some_and(|object| self.model.may_be_redeclared(object))
    }

    /// Whether it is safe to say that no header which is out of sight has its own of an ordinary word.
    fn is_beyond_rivals(&self, node: Node) -> bool {
        let (entry, has_seen_all) = (self.entry(), !self.model.unit().lacks_headers());
        let is_plain = entry.name.bytes().all(|byte| byte.is_ascii_lowercase());
        match (entry.api, entry.kind) {
            _ if entry.scope.is_some() => has_seen_all || self.is_qualified(),
            // Projects take over the names that a toolkit has given up.
            _ if !is_plain => has_seen_all || !is_ordinary(entry) || entry.removed.is_none(),
            // The types of texture and surface references are templates.
            (Api::CudaRuntime, EntryKind::Type) => node.child(Kind::Arguments).is_some(),
            // The old votes and casts have names that every library of vectors has too.
            (Api::CudaDevice, EntryKind::Function) => {
                has_seen_all && self.model.is_on_device(node) && !self.model.is_in_template(node)
            }
            _ => has_seen_all,
        }
    }

    fn handling(&self) -> Handling {
        let node = self.node.filter(|_| self.pasted.is_none());
        *self
            .handling
            .get_or_init(|| node.map_or(Handling::AsCode, |node| self.model.handling(node)))
    }

    /// Whether it is a function that is handed, uncalled, to a macro which may make a string of it.
    fn is_handed_over(&self) -> bool {
        let is_argument = |name: Node| name.parent().is_some_and(|list| list.is(Kind::Arguments));
        self.entry().kind == EntryKind::Function
            && self.node.is_some_and(is_argument)
            && self.handling() == Handling::Unknown
    }

    /// The `(a, b)` of `CALL(name, (a, b))`.
    fn handed_arguments(&self) -> Option<Node<'u>> {
        match self.node?.parent()?.children().take(3).collect::<Vec<_>>()[..] {
            [name, group]
                if Some(name) == self.node && group.is(Kind::Group) && self.is_handed_over() =>
            {
                Some(group)
            }
            _ => None,
        }
    }
}

/// Whether `entry` is a function whose name shows no API, so that a project may well have its own.
pub fn is_ordinary(entry: &Entry) -> bool {
    entry.kind == EntryKind::Function
        && entry.scope.is_none()
        && !(entry.name.starts_with("__") || entry.api.is_unmistakable(entry.name))
}
