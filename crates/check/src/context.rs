//! What a rule can ask about the file that it checks.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warplight_catalog::{ApiSet, Entry};
use warplight_semantics::{BuildSet, Location, Model, Need, Reach, Step, Usage, Used, is_source};
use warplight_structure::{Kind, Node};

use crate::finding::Failure;
use crate::{Label, LabelFile};

/// One file, or one kernel in a string, as one way of compiling it sees it.
pub struct Context<'c, 'm> {
    pub model: &'c Model<'m>,
    /// The APIs whose names it spells.
    pub apis: ApiSet,
    pub usage: Usage<'c, 'm>,
    host: Host<'c>,
    shims: RefCell<FxHashMap<Written, BuildSet>>,
}

/// A name, its namespace, and whether it is written with that.
type Written = (&'static str, Option<&'static str>, bool);

/// What holds the code from outside.
#[derive(Clone, Copy)]
pub struct Host<'h> {
    /// The builds that get to an offset of the code.
    pub reach: &'h dyn Fn(usize) -> Reach,
    /// Whether another kernel of the same file defines a name. Programs join their strings.
    pub defines: &'h dyn Fn(&str) -> bool,
}

impl<'c, 'm> Context<'c, 'm> {
    pub fn new(model: &'c Model<'m>, apis: ApiSet, host: Host<'c>) -> Self {
        Self { model, apis, usage: Usage::new(model), host, shims: RefCell::default() }
    }

    /// The builds that the guards around `offset` let in.
    pub fn guards(&self, offset: usize) -> Reach {
        self.model.unit().reach(offset).and((self.host.reach)(offset))
    }

    /// The builds in which the project may define `entry`'s name for itself.
    pub fn shims(&self, entry: &Entry, is_qualified: bool) -> BuildSet {
        let find = || {
            if (self.host.defines)(entry.name) {
                self.model.live()
            } else {
                self.model.shims(entry, is_qualified)
            }
        };
        *self.shims.borrow_mut().entry((entry.name, entry.scope, is_qualified)).or_insert_with(find)
    }

    /// How `span` fails, if any of `builds` may compile it as far as `need`. It is in `node`.
    pub fn failure(
        &self,
        span: Range<usize>,
        node: Option<Node>,
        builds: BuildSet,
        need: Need,
    ) -> Option<Failure<'m>> {
        let guards = self.guards(span.start);
        let wanted = Some(builds & guards.possible).filter(|wanted| !wanted.is_empty())?;
        let (used, steps, is_used) =
            match node.map(|node| (node, self.usage.of(node, need, wanted))) {
                None => (Reach::certain(wanted), Vec::new(), true),
                Some((_, Used::By(route))) => (route.reach, route.steps, true),
                Some((_, Used::Elsewhere)) => return None,
                Some((node, Used::Unseen)) if need == Need::Emitted => {
                    (self.model.kept(node).doubted(), Vec::new(), false)
                }
                Some((_, Used::Unseen)) => (Reach::certain(wanted).doubted(), Vec::new(), false),
            };
        let failing = Some(wanted & used.possible).filter(|failing| !failing.is_empty())?;
        let code = self.model.code();
        Some(Failure {
            builds: self.model.builds(),
            span,
            failing,
            compiled: guards.possible,
            is_certain: failing.meets(guards.certain & used.certain),
            if_compiled: failing & used.certain,
            is_spare: !is_used && !is_source(code.path()) && code.holes().is_none(),
            is_fallback: false,
            entry: None,
            labels: steps.iter().map(|step| self.label_of(step)).collect(),
        })
    }

    /// A label at `location`, which may be in another file.
    pub fn label(&self, Location { path, text, span }: &Location, message: String) -> Label {
        let label = Label::new(span.clone(), message);
        let own = self.model.code();
        match Arc::ptr_eq(text, own.text()) || **path == *own.path() && text == own.text() {
            true => label,
            false => label.in_file(LabelFile { path: path.to_path_buf(), text: text.clone() }),
        }
    }

    fn label_of(&self, Step { location, kind }: &Step) -> Label {
        let verb = match kind {
            Kind::Launch => "launched",
            Kind::Call => "called",
            Kind::Macro => "expanded",
            _ => "used",
        };
        let name = String::from_utf8_lossy(&location.text[location.span.clone()]);
        self.label(location, format!("`{name}` is {verb} here"))
    }
}
