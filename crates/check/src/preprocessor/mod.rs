//! As much of the preprocessor as a check needs, for all builds at once.
//!
//! It follows a file's conditionals, macros and includes, and gives a [`Unit`]: which builds compile
//! each offset, certainly or possibly, and which of the catalog's names the project defines. A macro
//! that nothing in sight defines is unknown, since the build system may.

mod expression;
mod macros;
mod outline;
mod predefined;
mod reader;
mod recall;
mod version_macros;

use std::path::{Path, PathBuf};

pub use expression::{Atom, Value, evaluate};
use macros::Macros;
use outline::Name;
pub use outline::{Include, Item, Macro, Outline};
pub use predefined::{Compiler, Predefined};
pub use recall::Answers;
use rustc_hash::{FxHashMap, FxHashSet};
pub use version_macros::VersionMacros;
use warplight_catalog::{Api, ApiSet, Entry, Kind, Version};

use crate::builds::{BuildSet, Builds, Reach};
use crate::declarations::Declared;
use crate::headers::{Headers, Inclusion};
use crate::{Product, Profile};

/// What preprocessing does not learn from the file itself.
#[derive(Clone, Copy)]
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
    /// The `#include`s through which a header is read, outermost first.
    pub chain: &'s [Inclusion],
    /// The version macros that are undefined until a header defines them.
    pub lacking: VersionMacros,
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
    /// The headers that it includes from outside the project, as it names them.
    outside_headers: FxHashSet<Name>,
    /// The OpenCL version that it declares as its target.
    pub opencl: Option<Version>,
    pub compiler: Compiler,
    /// The builds in which it uses HIP.
    hip: Reach,
    /// Whether it defines names of HIP's itself, as one does to compile them as CUDA.
    maps_hip: bool,
    /// The CUDA APIs whose functions it calls.
    calls: ApiSet,
    /// Whether it includes any header of the catalog's.
    has_vendor_header: bool,
    /// The version macros that its compiler or one of the catalog's headers defines.
    pub version_macros: VersionMacros,
    /// Those that its guards test, and that are taken to come from out of sight.
    pub assumed_version_macros: VersionMacros,
    /// Whether a header in quotes, and so most likely the project's, could not be found.
    pub lacks_headers: bool,
    /// Whether it includes any header whose contents are unknown.
    pub has_unseen_headers: bool,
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
            macros: Macros::new(surroundings.live, surroundings.compiler, surroundings.lacking),
            regions: Vec::new(),
            declared: FxHashMap::default(),
            typed: FxHashMap::default(),
            structs: FxHashSet::default(),
            fields: FxHashSet::default(),
            features: FxHashSet::default(),
            outside_headers: FxHashSet::default(),
            opencl: None,
            compiler: surroundings.compiler,
            hip: Reach::NOWHERE,
            maps_hip: false,
            calls: ApiSet::EMPTY,
            has_vendor_header: false,
            version_macros: VersionMacros::of_compiler(surroundings.compiler),
            assumed_version_macros: VersionMacros::NONE,
            has_unseen_headers: false,
            lacks_headers: false,
            own_headers: Vec::new(),
        };
        let mut unit = reader::read(unit, outline, surroundings);
        unit.version_macros = unit.version_macros | VersionMacros::of_apis(unit.calls);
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

    /// Whether it uses HIP, in the builds that may compile it.
    pub fn is_hip(&self) -> Option<bool> {
        match self.hip {
            _ if self.maps_hip => Some(false),
            Reach { possible, .. } if possible.is_empty() => Some(false),
            Reach { certain, .. } => (!certain.is_empty()).then_some(true),
        }
    }

    /// The version macros that a condition tests where nothing in sight has defined them.
    pub fn missed_version_macros(&self) -> VersionMacros {
        self.macros.missed.get()
    }

    /// The version macros that must come from out of sight, as the declarations that it uses do.
    pub fn implied_version_macros(&self) -> VersionMacros {
        let implied = match self.has_vendor_header || self.compiler == Compiler::Nvcc {
            true => VersionMacros::of_apis(self.calls),
            false => VersionMacros::OF_HEADERS,
        };
        implied & self.macros.lacking
    }

    /// The definitions that some build may give the macro `name`.
    pub fn definitions(&self, name: &str) -> impl Iterator<Item = &Macro> + use<'_> {
        self.macros.meanings(name)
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

    /// Whether it includes a header called `name` from outside the project, in any directory.
    pub fn includes(&self, name: &str) -> bool {
        self.outside_headers.iter().any(|path| path.rsplit('/').next() == Some(name))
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
