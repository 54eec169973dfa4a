//! The compilations that are asked about, and sets of them.
//!
//! A *build* is one version of one product and, for CUDA, one pass of the compiler: the host's, or
//! one architecture's. The products are side by side rather than multiplied, as no name belongs to
//! two of them.

use std::hash::BuildHasher;
use std::ops::{BitAnd, BitOr, Sub};

use rustc_hash::FxBuildHasher;
use warplight_catalog::{Toolkit, Version};

use crate::{Architecture, Product, Versions};

/// One compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Build {
    /// What it is a build of.
    pub product: Product,
    /// The product's version.
    pub version: Version,
    /// The compiler's pass.
    pub pass: Pass,
}

/// One pass of a compiler over a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// CUDA's host pass, or the only pass of another product.
    Host,
    /// The pass for one GPU.
    Device(Architecture),
    /// The device pass when no architecture is given: one of the release's, from `.0` to `.1`.
    SomeDevice(Architecture, Architecture),
}

/// Every build that is asked about, by product and then oldest first.
pub struct Builds {
    all: Vec<Build>,
    /// For each of [`Product::ALL`]: its builds, and whether its versions were given.
    products: Vec<(BuildSet, bool)>,
    /// It is the same for builds that are.
    pub(crate) digest: u64,
}

impl Builds {
    /// The builds for `architectures`, in the versions that are `given` or else assumed.
    pub fn new(
        given: impl Fn(Product) -> Option<Versions>,
        architectures: &[Architecture],
    ) -> Self {
        let mut architectures = architectures.to_vec();
        architectures.sort();
        architectures.dedup();
        let mut all = Vec::new();
        for &product in Product::ALL {
            let wanted = given(product).unwrap_or_else(|| product.assumed(&architectures));
            let mut versions = product.versions();
            // A file may declare any OpenCL version as its target.
            if product != Product::OpenCl || given(product).is_some() {
                versions.retain(|&version| wanted.contains(version));
            }
            for &version in &versions {
                let mut passes = vec![Pass::Host];
                if product == Product::Cuda {
                    passes.extend(device_passes(version, &versions, &architectures));
                }
                all.extend(passes.into_iter().map(|pass| Build { product, version, pass }));
            }
        }
        let builds = Self { digest: FxBuildHasher.hash_one(&all), all, products: Vec::new() };
        let of = |&product| {
            (builds.such_that(|build| build.product == product), given(product).is_some())
        };
        Self { products: Product::ALL.iter().map(of).collect(), ..builds }
    }

    /// The builds that `keep` accepts.
    pub fn such_that(&self, mut keep: impl FnMut(Build) -> bool) -> BuildSet {
        let mut set = BuildSet::EMPTY;
        for (index, _) in self.all.iter().enumerate().filter(|(_, build)| keep(**build)) {
            set.0[index / 64] |= 1 << (index % 64);
        }
        set
    }

    /// The builds of `product`.
    pub fn of(&self, product: Product) -> BuildSet {
        self.products[product as usize].0
    }

    /// The builds of every product.
    pub fn all(&self) -> BuildSet {
        self.products.iter().fold(BuildSet::EMPTY, |all, &(builds, _)| all | builds)
    }

    /// All the builds of the products that have any in `set`.
    pub fn widened(&self, set: BuildSet) -> BuildSet {
        let products = self.products.iter().filter(|(builds, _)| builds.meets(set));
        products.fold(BuildSet::EMPTY, |all, &(builds, _)| all | builds)
    }

    /// Whether the versions of `product` were given rather than assumed.
    pub fn is_given(&self, product: Product) -> bool {
        self.products[product as usize].1
    }

    pub(crate) fn get(&self, index: usize) -> Build {
        self.all[index]
    }

    /// The members of `set`, in order.
    pub fn iter(&self, set: BuildSet) -> impl DoubleEndedIterator<Item = Build> {
        (0..self.all.len()).filter(move |&index| set.contains(index)).map(|index| self.all[index])
    }

    /// The versions in `set`, which is of one product, as in `CUDA 12.4 to 12.9`.
    pub fn describe(&self, set: BuildSet) -> String {
        match (self.iter(set).next(), self.iter(set).next_back()) {
            (Some(first), Some(last)) if first.version < last.version => {
                format!("{} {} to {}", first.product, first.version, last.version)
            }
            (Some(only), _) => format!("{} {}", only.product, only.version),
            _ => String::new(),
        }
    }
}

/// An architecture goes with the releases that have it, or with all if none does.
fn device_passes(release: Version, all: &[Version], architectures: &[Architecture]) -> Vec<Pass> {
    if architectures.is_empty() {
        let known = || Toolkit::of(release).into_iter().flat_map(Architecture::of);
        let ends = known().min().zip(known().max());
        return ends
            .map(|(lowest, highest)| Pass::SomeDevice(lowest, highest))
            .into_iter()
            .collect();
    }
    let fits = |it: &Architecture| it.is_in(release) || !all.iter().any(|&other| it.is_in(other));
    architectures.iter().copied().filter(fits).map(Pass::Device).collect()
}

/// Some of the [`Builds`]. A test shows that every profile's builds fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildSet([u64; 8]);

impl BuildSet {
    /// No builds.
    pub const EMPTY: Self = Self([0; 8]);

    /// Whether it has no builds.
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub(crate) fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// Whether the two have a build in common.
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The index of its first build.
    pub(crate) fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    /// The set of the build at `index`.
    pub(crate) fn only(index: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == index / 64) << (index % 64)))
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

impl BitAnd for BuildSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for BuildSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for BuildSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

/// The builds in which a place is compiled, or a condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reach {
    /// The builds in which it certainly is so.
    pub certain: BuildSet,
    /// These include the certain ones.
    pub possible: BuildSet,
}

impl Reach {
    /// In no build.
    pub const NOWHERE: Self = Self::certain(BuildSet::EMPTY);

    /// Certainly in `builds`, and in no others.
    pub const fn certain(builds: BuildSet) -> Self {
        Self { certain: builds, possible: builds }
    }

    /// Where both hold.
    pub fn and(self, other: Self) -> Self {
        Self { certain: self.certain & other.certain, possible: self.possible & other.possible }
    }

    /// Where either holds.
    pub fn or(self, other: Self) -> Self {
        Self { certain: self.certain | other.certain, possible: self.possible | other.possible }
    }

    /// Where this holds and `other` does not.
    pub fn and_not(self, other: Self) -> Self {
        Self { certain: self.certain - other.possible, possible: self.possible - other.certain }
    }

    /// Possibly in the same builds, and certainly in none.
    pub fn doubted(self) -> Self {
        Self { certain: BuildSet::EMPTY, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_profiles_fit_in_a_set() {
        for version in Product::Cuda.versions() {
            for range in [format!("{version}.."), format!("..{version}")] {
                let cuda = Product::Cuda.parse_versions(&range).ok();
                let given = |product| cuda.filter(|_| product == Product::Cuda);
                let builds = Builds::new(given, &Architecture::all());
                assert!(builds.all.len() + 4 <= 8 * size_of::<BuildSet>(), "{range}");
            }
        }
    }
}
