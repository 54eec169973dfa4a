//! What the user builds for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use warplight_semantics::{Architecture, Builds, Define, Product, Versions};

use crate::{Rule, Severity};

/// What the user builds for, and how much each rule matters to them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Profile {
    /// The CUDA releases. If there are none, the newest that has all the `architectures`.
    pub cuda: Option<Versions>,
    /// The GPUs. If there are none, only what holds for every GPU of a release is reported.
    pub architectures: Vec<Architecture>,
    /// The OpenCL versions. If there are none, the one that a file declares, or else the newest.
    pub opencl: Option<Versions>,
    /// The OpenSHMEM versions. If there are none, the newest.
    pub openshmem: Option<Versions>,
    /// The macros of the compiler's command line. A later one wins.
    pub defines: Vec<Define>,
    /// Where to look for the project's headers, before the usual places.
    pub include: Vec<PathBuf>,
    /// The rules that are not left as they are.
    pub levels: BTreeMap<Rule, Level>,
}

impl Profile {
    /// This profile, with what `other` sets in place of its own. Macros and directories add up.
    #[must_use]
    pub fn overridden_by(mut self, other: &Self) -> Self {
        self.cuda = other.cuda.or(self.cuda);
        self.opencl = other.opencl.or(self.opencl);
        self.openshmem = other.openshmem.or(self.openshmem);
        if !other.architectures.is_empty() {
            self.architectures.clone_from(&other.architectures);
        }
        self.defines.extend_from_slice(&other.defines);
        self.include.splice(..0, other.include.iter().cloned());
        self.levels.extend(&other.levels);
        self
    }

    /// Fails if none of its CUDA releases builds for one of its architectures.
    pub fn ensure_buildable(&self) -> Result<(), String> {
        let (asked, releases) = (self.versions(Product::Cuda), Product::Cuda.versions());
        for &gpu in &self.architectures {
            let mut having = releases.iter().copied().filter(|&release| gpu.is_in(release));
            if !having.clone().any(|release| asked.contains(release)) {
                let first = having.next().expect("some release has each architecture");
                let having = Versions::new(first, having.next_back().unwrap_or(first));
                return Err(format!("CUDA {asked} does not build for {gpu}; {having} does"));
            }
        }
        Ok(())
    }

    /// The versions of `product` that were asked for.
    pub fn given(&self, product: Product) -> Option<Versions> {
        match product {
            Product::Cuda => self.cuda,
            Product::OpenCl => self.opencl,
            Product::OpenShmem => self.openshmem,
            _ => None,
        }
    }

    /// The versions of `product` that were asked for, or else the one that is assumed.
    pub fn versions(&self, product: Product) -> Versions {
        self.given(product).unwrap_or_else(|| product.assumed(&self.architectures))
    }

    /// What it makes of a finding of `rule` that would have `severity`.
    pub(crate) fn level_of(&self, rule: Rule, severity: Severity) -> Option<Severity> {
        match self.levels.get(&rule) {
            None => Some(severity),
            Some(Level::Off) => None,
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
        }
    }

    /// Every build that it stands for.
    pub(crate) fn builds(&self) -> Builds {
        Builds::new(|product| self.given(product), &self.architectures)
    }
}

warplight_schema::named_enum! {
    /// What becomes of a rule's findings.
    pub enum Level as "level" {
        /// They are not reported.
        Off = "off",
        /// They are all warnings.
        Warning = "warning",
        /// They are all errors, but for those under a guard that stays unknown.
        Error = "error",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_release_that_has_the_architectures_is_assumed() {
        let profile = Profile { architectures: vec!["6.0".parse().unwrap()], ..Profile::default() };
        assert_eq!(profile.versions(Product::Cuda).to_string(), "12.9");
    }
}
