//! A file with all that it includes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use warplight_catalog::{Api, ApiSet, Role, Version};

use super::evaluation::Environment;
use super::macros::{Definition, Macros};
use super::predefined::Predefined;
use super::reader::{self, Surroundings};
use super::state::{State, Visit};
use super::value::Value;
use super::version_macros::VersionMacros;
use crate::files::Files;
use crate::outline::{Item, Macro};
use crate::words::WordHash;
use crate::{BuildSet, Builds, Code, Compiler, Product, Reach, is_source};

/// A translation unit: what the preprocessor makes of a file in each build.
pub struct Unit<'u> {
    macros: Macros,
    state: State,
    builds: &'u Builds,
    files: &'u Files,
    /// The OpenCL version that it declares as its target.
    pub opencl: Option<Version>,
    /// The version macros that its guards test, and that are taken to come from out of sight.
    pub assumed: VersionMacros,
}

/// A file that a unit includes.
#[derive(Clone, Copy)]
pub struct Included<'i> {
    pub code: &'i Arc<Code>,
    visit: &'i Visit,
    /// The macros whose branches the visit names, and the reach of the layer that has them.
    frame: (&'i Macros, Option<Reach>),
}

impl<'u> Unit<'u> {
    /// Preprocesses the file. `shown` tells which CUDA APIs it calls, and whether it has device code.
    pub(crate) fn new(
        surroundings: Surroundings<'_>,
        context: (&'u Builds, &'u Files),
        shown: impl FnOnce() -> (ApiSet, bool),
    ) -> Self {
        let Surroundings { code, files, compiler, chain, .. } = surroundings;
        // What comes before a header that stands alone is unknown.
        if !is_source(chain.first().map_or(code.path(), |link| link.includer.code.path())) {
            return Self::read(surroundings, context, VersionMacros::ALL);
        }
        let unit = Self::read(surroundings, context, VersionMacros::NONE);
        let missed = unit.missed_version_macros();
        if missed.is_empty() {
            return unit;
        }
        let ((calls, has_device_code), habits) = (shown(), files.habits_of(code.path()));
        // A macro must come from out of sight if the declarations that the file uses do.
        let has_header = unit.state.outside.has_vendor_header || compiler == Compiler::Nvcc;
        let mut assumed = match habits.adds_version_macros {
            true => VersionMacros::OF_HEADERS,
            false if has_header => VersionMacros::of_apis(calls) & unit.macros.lacking,
            false => VersionMacros::OF_HEADERS & unit.macros.lacking,
        };
        if habits.gives_nvcc_host_code || has_device_code {
            assumed = assumed | VersionMacros::of_compiler(Compiler::Nvcc);
        }
        if missed.meets(assumed) { Self::read(surroundings, context, assumed) } else { unit }
    }

    /// Preprocesses the file. The version macros that are not `assumed` need their headers.
    pub(crate) fn read(
        surroundings: Surroundings<'_>,
        (builds, files): (&'u Builds, &'u Files),
        assumed: VersionMacros,
    ) -> Self {
        let (macros, state) = reader::read(surroundings, assumed);
        let assumed = state.outside.missed & assumed;
        let mut unit = Self { macros, state, builds, files, opencl: None, assumed };
        if let Some(index) = (surroundings.live & builds.of(Product::OpenCl)).first() {
            let mut names = Role::OpenClTarget.names().iter();
            let number =
                names.find_map(|name| unit.with_environment(|it| it.defined_value(name, index)));
            let is_declared = |version: &Version| {
                number == Some(i64::from(version.major) * 100 + i64::from(version.minor) * 10)
            };
            unit.opencl = Product::OpenCl.versions().into_iter().find(is_declared);
        }
        unit
    }

    /// What compiles it.
    pub fn compiler(&self) -> Compiler {
        self.macros.compiler
    }

    /// The builds that compile the byte at `offset` of the file.
    pub fn reach(&self, offset: usize) -> Reach {
        self.own().region_at(offset)
    }

    /// The builds against which the names of `api` are judged.
    pub fn targets(&self, api: Api) -> BuildSet {
        let Some(product) = Product::of(api) else { return BuildSet::EMPTY };
        if product != Product::OpenCl || self.builds.is_given(product) {
            return self.builds.of(product);
        }
        let version = self
            .opencl
            .filter(|_| api == Api::OpenClHost)
            .unwrap_or_else(|| product.assumed(&[]).last);
        self.builds.such_that(|build| build.product == product && build.version == version)
    }

    /// The builds that include a header of HIP's.
    pub(crate) fn hip(&self) -> Reach {
        self.state.outside.hip
    }

    /// The version macros that a condition tests where nothing has defined them.
    pub fn missed_version_macros(&self) -> VersionMacros {
        self.state.outside.missed - self.assumed
    }

    /// The version macros that its compiler or one of the catalog's headers defines.
    pub fn version_macros(&self) -> VersionMacros {
        self.state.outside.version_macros
    }

    /// Whether a header in quotes, and so most likely the project's, could not be found.
    pub fn lacks_headers(&self) -> bool {
        self.state.outside.lacks_headers
    }

    /// Whether it includes any header whose contents are unknown.
    pub fn has_unseen_headers(&self) -> bool {
        self.state.outside.has_unseen_headers
    }

    /// Whether it includes a header called `name` from outside the project, in any directory.
    pub fn includes(&self, name: &str) -> bool {
        self.state.outside.headers.iter().any(|path| path.rsplit('/').next() == Some(name))
    }

    /// Whether some build may define the macro `name`.
    pub fn defines(&self, name: &str) -> bool {
        self.meanings(name).next().is_some()
    }

    /// Whether a directive tests or enables the OpenCL `feature`.
    pub fn mentions(&self, feature: &str) -> bool {
        self.state.outside.features.contains(feature) || self.defines(feature)
    }

    /// The builds in which the project itself may define the macro `name`.
    pub(crate) fn defined_in(&self, name: &str) -> Reach {
        let own =
            self.macros.history(name).filter(|it| it.meaning.is_some() && !it.origin.is_vendors);
        let reach = own.fold(Reach::NOWHERE, |all, definition| all.or(definition.branch.reach));
        if self.macros.blurred.contains(name) {
            reach.or(self.macros.branches[0].reach.doubted())
        } else {
            reach
        }
    }

    /// The definitions that some build may give `name`, anywhere in the unit.
    pub(crate) fn meanings<'m>(&'m self, name: &str) -> impl Iterator<Item = &'m Arc<Macro>> {
        self.macros
            .history(name)
            .filter(|it| !it.branch.reach.possible.is_empty())
            .filter_map(|it| it.meaning)
    }

    /// The definitions that `name` may have at `offset` of the file, the latest first, each with the
    /// builds in which it holds. Those of a vendor's header are left out.
    pub(crate) fn meanings_at(&self, name: &[u8], offset: usize) -> Vec<(&Arc<Macro>, Reach)> {
        let (own, mut left) = (Arc::as_ptr(self.own().code).addr(), self.reach(offset));
        let is_earlier =
            |it: &Definition| it.origin.file != own || (it.origin.offset as usize) < offset;
        let mut meanings = Vec::new();
        for definition in self.macros.history(str::from_utf8(name).unwrap_or("")).filter(is_earlier)
        {
            let reach = left.and(definition.branch.reach);
            let meaning = definition
                .meaning
                .filter(|_| !definition.origin.is_vendors && !reach.possible.is_empty());
            meanings.extend(meaning.map(|meaning| (meaning, reach)));
            left = left.and_not(definition.branch.reach);
        }
        meanings
    }

    /// Whether the project or the compiler may define `name` as a macro.
    pub(crate) fn is_macro(&self, name: &[u8]) -> bool {
        str::from_utf8(name)
            .is_ok_and(|name| self.defines(name) || Predefined::of(name, self.compiler()).is_some())
    }

    /// The value of `expression`, as an `#if` at the end of the file would have it in the build at `index`.
    pub(crate) fn value(&self, expression: &[u8], index: usize) -> Value {
        self.with_environment(|environment| environment.value(expression, index))
    }

    /// The file itself, and then the project's headers in it that may have `word`.
    pub(crate) fn files_mentioning(&self, word: &[u8]) -> Vec<Included<'_>> {
        let hash = WordHash::of(word);
        let headers = self.state.visits[..self.state.visits.len() - 1].iter();
        let headers = headers.filter(|visit| !visit.is_vendors && visit.code.may_mention(hash));
        let mut files = vec![self.own()];
        files.extend(headers.map(|visit| Included {
            code: &visit.code,
            visit,
            frame: (&self.macros, None),
        }));
        for (layer, reach) in &self.state.layers {
            let visits = layer.mentioning(word);
            let visits = visits.iter().map(|&index| &layer.state.visits[index as usize]);
            files.extend(visits.map(|visit| Included {
                code: &visit.code,
                visit,
                frame: (&layer.macros, Some(*reach)),
            }));
        }
        files
    }

    /// The builds that compile the byte at `offset` of `file`.
    pub(crate) fn reach_in(&self, file: Included, offset: usize) -> Reach {
        let mut reach = file.region_at(offset);
        let outline = file.code.outline();
        let mut arm =
            outline.arm_at(offset).filter(|_| !std::ptr::eq(file.visit, self.own().visit));
        // The conditionals that hold only code were passed over, and the macros may have changed since.
        while let Some(last) = arm {
            let first = outline.arms_to(last).last().unwrap_or(last);
            let Item::If { outer, plain_end: Some(_), .. } = outline.entries[first as usize].item
            else {
                break;
            };
            for index in outline.arms_to(last) {
                let (Item::If { condition, .. } | Item::Else { condition: Some(condition), .. }) =
                    &outline.entries[index as usize].item
                else {
                    continue;
                };
                let mut asked = Vec::new();
                let holds = self.with_environment(|it| {
                    it.evaluate((condition, file.code.text()), reach.possible, &mut asked)
                });
                let may_have_changed =
                    |name: &Arc<str>| self.macros.history(name).any(|it| it.meaning.is_none());
                reach = match index == last {
                    _ if asked.iter().any(may_have_changed) => reach.doubted(),
                    true => reach.and(holds),
                    false => reach.and_not(holds),
                };
            }
            arm = outer;
        }
        reach
    }

    /// For each of `faults`, an offset of the file and the builds that fail if they compile it: those
    /// of them that fail here or in another arm of the same `#if`, whichever arm they take.
    pub fn inevitable(&self, faults: &[(usize, BuildSet)]) -> Vec<BuildSet> {
        let outline = self.own().code.outline();
        let start_of = |arm: u32| outline.entries[arm as usize].span.end as usize;
        let mut failing = BTreeMap::<Option<u32>, BuildSet>::new();
        let add = |failing: &mut BTreeMap<_, BuildSet>, arm, builds| {
            let known = failing.entry(arm).or_default();
            *known = *known | builds;
        };
        faults
            .iter()
            .for_each(|&(offset, builds)| add(&mut failing, outline.arm_at(offset), builds));
        // For each arm: the arm around its conditional, and the builds that certainly meet that and fail.
        let mut doomed = BTreeMap::<u32, (Option<u32>, BuildSet)>::new();
        for entry in &outline.entries {
            let Item::EndIf { last_arm } = entry.item else { continue };
            let arms = || outline.arms_to(last_arm);
            let around = self.reach(entry.span.end as usize);
            let survivors = arms().map(|arm| {
                self.reach(start_of(arm)).possible
                    - failing.get(&Some(arm)).copied().unwrap_or_default()
            });
            let fails = match outline.entries[last_arm as usize].item {
                Item::Else { condition: None, .. } => {
                    survivors.fold(around.possible, |all, some| all - some)
                }
                _ => BuildSet::EMPTY,
            };
            add(&mut failing, entry.arm, fails);
            doomed.extend(arms().map(|arm| (arm, (entry.arm, fails & around.certain))));
        }
        let verdict = |&(offset, builds): &(usize, BuildSet)| {
            let enclosing = std::iter::successors(
                outline.arm_at(offset).and_then(|arm| doomed.get(&arm)),
                |(outer, _)| doomed.get(&(*outer)?),
            );
            enclosing.take(64).fold(BuildSet::EMPTY, |all, &(_, fails)| all | fails) & builds
        };
        faults.iter().map(verdict).collect()
    }

    fn own(&self) -> Included<'_> {
        let visit = self.state.visits.last().expect("the file itself was read");
        Included { code: &visit.code, visit, frame: (&self.macros, None) }
    }

    fn with_environment<T>(&self, ask: impl FnOnce(Environment) -> T) -> T {
        let path: &Path = self.own().code.path();
        let is_defined_somewhere = &|name: &str| self.files.is_defined_near(name, path);
        ask(Environment { macros: &self.macros, builds: self.builds, is_defined_somewhere })
    }
}

impl Included<'_> {
    fn region_at(self, offset: usize) -> Reach {
        let (regions, (macros, outer)) = (&self.visit.regions, self.frame);
        let count = regions.partition_point(|&(start, _)| start as usize <= offset);
        let reach = macros.branches[regions[count - 1].1 as usize].reach;
        outer.map_or(reach, |outer| reach.and(outer))
    }
}
