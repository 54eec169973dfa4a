//! Going through a file's directives, and those of the headers that it includes, in order.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use warplight_catalog::{self as catalog, Api, Kind};

use super::macros::Branch;
use super::outline::{Condition, Guard, Include, Name};
use super::predefined::Predefined;
use super::{Compiler, Item, Outline, Surroundings, Unit, VersionMacros};
use crate::Product;
use crate::builds::Reach;
use crate::declarations::Declared;
use crate::headers::{self, Directory, Header, Inclusion, normal};

const MAX_INCLUDE_DEPTH: usize = 128;
/// How often a guarded header is read for one file, because more builds include it than before.
const MAX_GUARDED_VISITS: u8 = 3;
/// How often any other header is. After that, the macros that it may change are unknown.
const MAX_VISITS: u8 = 16;

/// Fills `unit` from `outline` and all that comes before it or that it includes.
pub fn read(unit: Unit, outline: &Outline, surroundings: &Surroundings) -> Unit {
    let Surroundings { headers, chain, .. } = *surroundings;
    let path = normal(surroundings.path);
    let directory = headers.directory_of(&path);
    let mut reader = Reader {
        unit,
        surroundings,
        being_read: chain.iter().map(|link| link.includer.path.clone()).chain([path]).collect(),
        is_in_bundle: directory.is_in_bundle,
        setting: FxBuildHasher.hash_one((surroundings.builds, surroundings.compiler)),
        visits: FxHashMap::default(),
    };
    let origin = Origin { directory: &directory, depth: 1, is_vendors: false };
    let mut branch = reader.read(surroundings.defines, .., 0, origin);
    if reader.unit.defines("__NVCC__") || reader.unit.defines("__CUDACC__") {
        reader.provide(VersionMacros::NVCC);
    }
    for Inclusion { includer, item } in chain {
        let origin = Origin { directory: headers.directory_of_header(includer), ..origin };
        branch = reader.read(&includer.outline, ..*item, branch, origin);
    }
    reader.unit.regions.push((0, branch));
    reader.read(outline, .., branch, Origin { depth: 0, ..origin });
    reader.unit
}

struct Reader<'s> {
    unit: Unit,
    surroundings: &'s Surroundings<'s>,
    being_read: Vec<PathBuf>,
    /// Whether the file is part of a vendor's library, whose other headers are then its own.
    is_in_bundle: bool,
    /// A digest of the builds and the compiler.
    setting: u64,
    /// For each header, by address.
    visits: FxHashMap<*const Header, Visits>,
}

struct Visits {
    /// The builds that have read the header.
    reach: Reach,
    count: u8,
    is_open: bool,
}

#[derive(Clone, Copy)]
struct Origin<'d> {
    directory: &'d Directory,
    /// It is 0 in the file that is checked.
    depth: usize,
    is_vendors: bool,
}

/// A conditional that is being read.
struct Conditional {
    outer: usize,
    /// The builds that have taken none of its branches.
    remaining: Reach,
}

impl Reader<'_> {
    /// Reads the `items` of `outline` in `branch`, and returns the branch that they end in.
    fn read(
        &mut self,
        outline: &Outline,
        items: impl std::slice::SliceIndex<[(u32, Item)], Output = [(u32, Item)]>,
        mut branch: usize,
        origin: Origin,
    ) -> usize {
        self.unit.features.extend(outline.features.iter().cloned());
        let mut open: Vec<Conditional> = Vec::new();
        for (offset, item) in &outline.items[items] {
            let (before, reach) = (branch, self.unit.macros.branches[branch].reach);
            match item {
                Item::If(condition) => {
                    let mut conditional = Conditional { outer: branch, remaining: reach };
                    branch = self.enter(&mut conditional, Some(condition));
                    open.push(conditional);
                }
                Item::Else(condition) => {
                    if let Some(conditional) = open.last_mut() {
                        self.leave(branch, conditional);
                        branch = self.enter(conditional, condition.as_ref());
                    }
                }
                Item::EndIf => {
                    if let Some(conditional) = open.pop() {
                        self.leave(branch, &conditional);
                        branch = conditional.outer;
                    }
                }
                // The version that is checked stands in for that of a vendored header.
                Item::Define(name, _) if origin.is_vendors && is_versioned(name) => {
                    self.provide(VersionMacros::named(name));
                }
                Item::Define(name, definition) => {
                    self.unit.macros.define(name, definition.clone(), branch);
                    if definition.is_some() && !origin.is_vendors {
                        self.declare(name, Declared::Macro, branch, outline);
                    }
                }
                _ if reach.possible.is_empty() => {}
                Item::PushMacro(name) => self.unit.macros.push(name),
                Item::PopMacro(name) => self.unit.macros.pop(name),
                Item::Include(wanted) => self.include(wanted, branch, origin),
                _ if origin.is_vendors => {}
                Item::Declare(name, what) => self.declare(name, *what, branch, outline),
                Item::Typed(name, type_name) => {
                    self.unit.structs.insert(type_name.clone());
                    let known =
                        self.unit.typed.entry(name.clone()).or_insert(Some(type_name.clone()));
                    known.take_if(|known| known != type_name);
                }
                Item::Field(name) => _ = self.unit.fields.insert(name.clone()),
                Item::Hip => self.unit.hip = self.unit.hip.or(reach),
                Item::Call(api) => self.unit.calls = self.unit.calls.with(*api),
            }
            if origin.depth == 0 && branch != before {
                self.unit.regions.push((*offset, branch));
            }
        }
        branch
    }

    fn declare(&mut self, name: &Name, what: Declared, branch: usize, outline: &Outline) {
        let is_certain = !self.unit.macros.branches[branch].reach.certain.is_empty();
        self.unit.maps_hip |= is_certain && matches!(&**name, "hipError_t" | "hipMalloc");
        self.unit.declare(name, what, branch, outline);
    }

    fn provide(&mut self, macros: VersionMacros) {
        self.unit.version_macros = self.unit.version_macros | macros;
        self.unit.macros.lacking = self.unit.macros.lacking - macros;
    }

    /// Begins the next branch of `conditional`.
    fn enter(&mut self, conditional: &mut Conditional, condition: Option<&Condition>) -> usize {
        let (macros, mut reach) = (&mut self.unit.macros, conditional.remaining);
        conditional.remaining = Reach::NOWHERE;
        let outer = macros.branches[conditional.outer].reach;
        let mut is_whole = false;
        if let Some(condition) = condition {
            let Surroundings { builds, headers, .. } = self.surroundings;
            let holds = headers.answers.evaluate(
                (macros, self.setting),
                (condition, reach.possible),
                builds,
            );
            is_whole = holds.certain == outer.possible;
            (reach, conditional.remaining) = (reach.and(holds), reach.and_not(holds));
        }
        if is_whole && reach == outer && !outer.certain.is_empty() {
            return conditional.outer;
        }
        macros.branches.push(Branch { reach, is_open: true });
        macros.branches.len() - 1
    }

    fn leave(&mut self, branch: usize, conditional: &Conditional) {
        if branch != conditional.outer {
            self.unit.macros.branches[branch].is_open = false;
        }
    }

    fn include(&mut self, wanted: &Include, branch: usize, origin: Origin) {
        let Surroundings { headers, include, .. } = self.surroundings;
        let header = match wanted.is_next {
            true => headers.find_next(origin.directory, &wanted.name, include, &self.being_read),
            false => headers.find(origin.directory, wanted, include),
        };
        let reach = self.unit.macros.branches[branch].reach;
        if header.as_ref().is_none_or(|header| header.is_vendors) {
            self.include_outside(wanted, header.is_some(), reach);
        }
        let Some(header) = header else { return };
        if origin.depth == 0 {
            self.unit.own_headers.push(wanted.name.clone());
        }
        let is_checked = || {
            let outer = &self.being_read[..=self.surroundings.chain.len()];
            outer.iter().any(|path| path.as_os_str() == header.path.as_os_str())
        };
        if origin.depth >= MAX_INCLUDE_DEPTH || is_checked() || !self.visit(&header, branch) {
            return;
        }
        let directory = headers.directory_of_header(&header);
        let is_sibling = self.is_in_bundle && directory.is_in_bundle;
        let is_vendors = origin.is_vendors || header.is_vendors && !is_sibling;
        self.being_read.push(header.path.clone());
        self.read(
            &header.outline,
            ..,
            branch,
            Origin { directory, depth: origin.depth + 1, is_vendors },
        );
        self.being_read.pop();
        self.visits.entry(Arc::as_ptr(&header)).and_modify(|visits| visits.is_open = false);
    }

    /// Notes what a header that is not the project's own brings.
    fn include_outside(
        &mut self,
        Include { name, is_quoted, .. }: &Include,
        is_found: bool,
        reach: Reach,
    ) {
        if name.starts_with("hip/") {
            self.unit.hip = self.unit.hip.or(reach);
            return;
        }
        if !is_found && headers::is_systems(name) {
            return;
        }
        self.unit.outside_headers.insert(name.clone());
        let listed = catalog::named(name).find(|entry| entry.kind == Kind::Header);
        self.unit.has_vendor_header |= listed.is_some();
        if listed.is_none() && !is_found {
            self.unit.has_unseen_headers = true;
            self.unit.lacks_headers |= is_quoted;
        }
        let is_foreign = |api: Api| Product::of(api).is_some_and(|it| it != Product::Cuda);
        match VersionMacros::of_header(name) {
            Some(macros) => self.provide(macros),
            None if listed.is_some_and(|entry| is_foreign(entry.api)) => {}
            None => self.unit.macros.lacking = self.unit.macros.lacking - VersionMacros::OF_HEADERS,
        }
    }

    /// Counts an `#include` of `header` in `branch`, and says whether it is to be read.
    fn visit(&mut self, header: &Arc<Header>, branch: usize) -> bool {
        let reach = self.unit.macros.branches[branch].reach;
        let first = Visits { reach: Reach::NOWHERE, count: 0, is_open: false };
        let visits = self.visits.entry(Arc::as_ptr(header)).or_insert(first);
        let is_repeatable = match header.outline.guard() {
            Guard::Pragma => false,
            Guard::Macro(name) => visits.count > 0 && self.unit.macros.is_undone(name),
            Guard::None => true,
        };
        let is_wider = visits.reach.or(reach) != visits.reach && visits.count < MAX_GUARDED_VISITS;
        if visits.is_open || visits.count > MAX_VISITS || !(is_repeatable || is_wider) {
            return false;
        }
        (visits.reach, visits.count) = (visits.reach.or(reach), visits.count + 1);
        visits.is_open = visits.count <= MAX_VISITS;
        if !visits.is_open {
            self.blur(&header.outline, branch);
            return false;
        }
        true
    }

    /// Takes `outline` to be read any number of times more, through any of its branches.
    fn blur(&mut self, outline: &Outline, branch: usize) {
        let mut depth = 0_usize;
        for (_, item) in &outline.items {
            match item {
                Item::If(_) => depth += 1,
                Item::EndIf => depth = depth.saturating_sub(1),
                Item::Define(name, definition) if depth > 0 || definition.is_none() => {
                    self.unit.macros.blur(name);
                    self.unit.declare(name, Declared::Macro, branch, outline);
                }
                Item::Declare(name, what) => self.unit.declare(name, *what, branch, outline),
                _ => {}
            }
        }
    }
}

fn is_versioned(name: &str) -> bool {
    Predefined::of(name, Compiler::Nvcc).is_some()
}
