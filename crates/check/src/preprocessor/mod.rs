//! As much of the preprocessor as a check needs, for all builds at once.
//!
//! It follows a file's conditionals, macros and includes, and gives a [`Unit`]: which builds compile
//! each offset, certainly or possibly, and which of the catalog's names the project defines. A macro
//! that nothing in sight defines is unknown, since the build system may.

mod expression;
mod macros;
mod outline;
mod predefined;
mod recall;

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use expression::{Atom, Value, evaluate};
use macros::{Branch, Macros};
use outline::{Condition, Name};
pub use outline::{Item, Outline};
pub use predefined::{Compiler, Predefined};
pub use recall::Answers;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use warplight_catalog::{Api, Entry, Kind, Version};

use crate::builds::{BuildSet, Builds, Reach};
use crate::declarations::Declared;
use crate::headers::{Directory, Header, Headers, normal};
use crate::{Product, Profile};

const MAX_INCLUDE_DEPTH: usize = 128;
/// How often a header is read again for one file, because more builds include it than before.
const MAX_VISITS: u8 = 3;

/// What preprocessing does not learn from the file itself.
pub struct Surroundings<'s> {
    pub builds: &'s Builds,
    /// The builds that are asked about.
    pub live: BuildSet,
    pub compiler: Compiler,
    pub path: &'s Path,
    pub headers: &'s Headers,
    pub include: &'s [PathBuf],
    /// The macros of the command line.
    pub defines: &'s Outline,
}

/// A file with all that it includes.
pub struct Unit {
    macros: Macros,
    /// The offsets in the file at which another branch begins.
    regions: Vec<(u32, usize)>,
    declared: FxHashMap<Name, Vec<Shim>>,
    typed: FxHashMap<Name, Option<Name>>,
    /// The structs that are in `typed`, or were.
    structs: FxHashSet<Name>,
    fields: FxHashSet<Name>,
    features: FxHashSet<Name>,
    /// The OpenCL version that it declares as its target.
    pub opencl: Option<Version>,
    /// Whether it certainly uses HIP.
    pub is_hip: bool,
    /// Whether a header of the project's could not be found.
    pub lacks_headers: bool,
    /// The headers that the file itself includes and the project has, as it names them.
    pub own_headers: Vec<Name>,
}

struct Shim {
    what: Declared,
    builds: BuildSet,
    /// The catalog's namespaces that it may be in.
    namespaces: Vec<Name>,
}

impl Unit {
    pub fn new(outline: &Outline, surroundings: &Surroundings) -> Self {
        let unit = Self {
            macros: Macros::new(surroundings.live, surroundings.compiler),
            regions: Vec::new(),
            declared: FxHashMap::default(),
            typed: FxHashMap::default(),
            structs: FxHashSet::default(),
            fields: FxHashSet::default(),
            features: FxHashSet::default(),
            opencl: None,
            is_hip: false,
            lacks_headers: false,
            own_headers: Vec::new(),
        };
        let path = normal(surroundings.path);
        let directory = surroundings.headers.directory_of(&path);
        let is_in_bundle = directory.is_in_bundle;
        let mut reader = Reader {
            unit,
            surroundings,
            path,
            is_in_bundle,
            setting: FxBuildHasher.hash_one((surroundings.builds, surroundings.compiler)),
            visits: FxHashMap::default(),
        };
        let origin = Origin { directory: &directory, depth: 1, is_vendors: false };
        reader.read(surroundings.defines, 0, origin);
        if !outline.items.iter().any(|(_, item)| matches!(item, Item::Include { .. })) {
            reader.read_owner(origin);
        }
        reader.read(outline, 0, Origin { depth: 0, ..origin });
        let mut unit = reader.unit;
        let index = (surroundings.live & surroundings.builds.of(Product::OpenCl)).first();
        let value = |name| unit.macros.value(name, index?, surroundings.builds);
        let number = ["CL_TARGET_OPENCL_VERSION", "CL_HPP_TARGET_OPENCL_VERSION"]
            .into_iter()
            .find_map(value);
        let is_declared =
            |it: &Version| number == Some(i64::from(it.major) * 100 + i64::from(it.minor) * 10);
        unit.opencl = Product::OpenCl.versions().into_iter().find(is_declared);
        unit
    }

    /// The builds that compile the byte at `offset` of the file.
    pub fn reach(&self, offset: usize) -> Reach {
        let after = self.regions.partition_point(|&(start, _)| start as usize <= offset);
        self.macros.branches[after.checked_sub(1).map_or(0, |last| self.regions[last].1)].reach
    }

    /// The builds against which the names of `api` are judged.
    pub fn targets(&self, api: Api, builds: &Builds, profile: &Profile) -> BuildSet {
        let Some(product) = Product::of(api) else { return BuildSet::EMPTY };
        if product != Product::OpenCl || profile.opencl.is_some() {
            return builds.of(product);
        }
        let declared = self.opencl.filter(|_| api == Api::OpenClHost);
        let version = declared.unwrap_or_else(|| profile.versions(product).last);
        builds.such_that(|build| build.product == product && build.version == version)
    }

    /// The builds in which the project may define `entry`'s name for itself.
    pub fn shims(&self, entry: &Entry) -> BuildSet {
        if let (Kind::Field, Some(owner)) = (entry.kind, entry.scope) {
            let owner = Entry::new(entry.api, Kind::Type, owner);
            return self.macros.defined_in(entry.name) | self.shims(&owner);
        }
        let hides = |shim: &&Shim| {
            let innermost = entry.scope.and_then(|scope| scope.rsplit("::").next());
            (shim.what != Declared::Value || entry.kind != Kind::Type)
                && innermost.is_none_or(|scope| shim.namespaces.iter().any(|it| &**it == scope))
        };
        let shims = self.declared.get(entry.name).into_iter().flatten().filter(hides);
        shims.fold(BuildSet::EMPTY, |all, shim| all | shim.builds)
    }

    /// Whether the project declares `name` in any way or namespace.
    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    /// Takes `declarations` as made here, but for the names that it has its own of.
    pub fn adopt(&mut self, declarations: &[(Name, Declared)], own: &[(Name, Declared)]) {
        for (name, what) in declarations.iter().filter(|it| !own.contains(it)) {
            self.declare(name, *what, 0, &Outline::default());
        }
    }

    /// Whether some build may define the macro `name`.
    pub fn defines(&self, name: &str) -> bool {
        !self.macros.defined_in(name).is_empty()
    }

    /// Whether a directive tests or enables the OpenCL `feature`.
    pub fn mentions(&self, feature: &str) -> bool {
        self.features.contains(feature) || self.defines(feature)
    }

    /// The struct of the catalog that everything called `name` has as its type.
    pub fn struct_of(&self, name: &str) -> Option<&str> {
        self.typed.get(name)?.as_deref()
    }

    /// Whether anything is declared to be of the catalog's struct `name`.
    pub fn has_value_of(&self, name: &str) -> bool {
        self.structs.contains(name)
    }

    /// Whether the project may have a field of its own called `name`, as one of the catalog's is.
    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains(name)
    }

    /// Whether `name` may be a macro for no argument at all, or for several.
    pub fn may_be_list(&self, name: &str) -> bool {
        self.macros.may_be_list(name)
    }

    fn declare(&mut self, name: &Name, what: Declared, branch: usize, outline: &Outline) {
        let builds = self.macros.branches[branch].reach.possible;
        if builds.is_empty() || !warplight_syntax::is_known_word(name.as_bytes()) {
            return;
        }
        let shims = self.declared.entry(name.clone()).or_default();
        let namespaces = &outline.namespaces;
        match shims.iter_mut().find(|it| it.what == what && it.namespaces == *namespaces) {
            Some(shim) => shim.builds = shim.builds | builds,
            None => shims.push(Shim { what, builds, namespaces: namespaces.clone() }),
        }
    }
}

struct Reader<'s> {
    unit: Unit,
    surroundings: &'s Surroundings<'s>,
    path: PathBuf,
    /// Whether the file is part of a vendor's library, whose other headers are then its own.
    is_in_bundle: bool,
    /// A digest of the builds and the compiler.
    setting: u64,
    /// For each header, by address: the builds that have read it, and how often it was read.
    visits: FxHashMap<*const Header, (Reach, u8)>,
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
    /// A file that includes nothing may count on what comes before it in the header that includes it.
    fn read_owner(&mut self, origin: Origin) {
        let Surroundings { headers, include, .. } = self.surroundings;
        let Some((owner, count)) = headers.owner_of(&self.path, include) else { return };
        let origin = Origin { directory: headers.directory_of_header(&owner), ..origin };
        self.read_first(count, &owner.outline, 0, origin);
    }

    fn read(&mut self, outline: &Outline, branch: usize, origin: Origin) {
        self.read_first(outline.items.len(), outline, branch, origin);
    }

    fn read_first(&mut self, count: usize, outline: &Outline, mut branch: usize, origin: Origin) {
        self.unit.features.extend(outline.features.iter().cloned());
        let mut open: Vec<Conditional> = Vec::new();
        for (offset, item) in &outline.items[..count] {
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
                Item::Define(name, _) if origin.is_vendors && is_versioned(name) => {}
                Item::Define(name, definition) => {
                    self.unit.macros.define(name, definition.clone(), branch);
                    if definition.is_some() && !origin.is_vendors {
                        self.unit.declare(name, Declared::Macro, branch, outline);
                    }
                }
                _ if reach.possible.is_empty() => {}
                Item::Include { name, is_quoted } => {
                    self.include((name, *is_quoted), branch, origin)
                }
                _ if origin.is_vendors => {}
                Item::Declare(name, what) => self.unit.declare(name, *what, branch, outline),
                Item::Typed(name, type_name) => {
                    self.unit.structs.insert(type_name.clone());
                    let known =
                        self.unit.typed.entry(name.clone()).or_insert(Some(type_name.clone()));
                    known.take_if(|known| known != type_name);
                }
                Item::Field(name) => _ = self.unit.fields.insert(name.clone()),
                Item::Hip => self.unit.is_hip |= !reach.certain.is_empty(),
            }
            if origin.depth == 0 && branch != before {
                self.unit.regions.push((*offset, branch));
            }
        }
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

    fn include(&mut self, name: (&Name, bool), branch: usize, origin: Origin) {
        let Surroundings { headers, include, .. } = self.surroundings;
        let Some(header) = headers.find(origin.directory, name, include) else {
            self.unit.lacks_headers |= name.1 && warplight_catalog::named(name.0).next().is_none();
            return;
        };
        if origin.depth == 0 {
            self.unit.own_headers.push(name.0.clone());
        }
        let reach = self.unit.macros.branches[branch].reach;
        let (seen, visits) = self.visits.entry(Arc::as_ptr(&header)).or_insert((Reach::NOWHERE, 0));
        let is_new = seen.or(reach) != *seen && *visits < MAX_VISITS;
        if is_new && origin.depth < MAX_INCLUDE_DEPTH && header.path.as_os_str() != self.path {
            (*seen, *visits) = (seen.or(reach), *visits + 1);
            let directory = headers.directory_of_header(&header);
            let is_sibling = self.is_in_bundle && directory.is_in_bundle;
            let origin = Origin {
                directory,
                depth: origin.depth + 1,
                is_vendors: origin.is_vendors || header.is_vendors && !is_sibling,
            };
            self.read(&header.outline, branch, origin);
        }
    }
}

fn is_versioned(name: &str) -> bool {
    Predefined::of(name, Compiler::Nvcc).is_some()
}
