//! What PTX may use where it stands.

use warplight_catalog::{Version, ptx};
use warplight_syntax::Language;

use crate::code::Code;
use crate::target::Target;

/// The GPUs and the version that some PTX is for, as far as they are known.
pub struct Machine {
    pub targets: Vec<ptx::Target>,
    pub version: Option<Version>,
}

impl Machine {
    /// What a module declares, or for inline PTX what the project does.
    pub fn of(code: Code, target: &Target) -> Self {
        if code.host != Language::Ptx {
            return Self { targets: target.architectures().into(), version: target.ptx_version() };
        }
        let argument = |directive| {
            let index = (0..code.tokens.len()).find(|&index| code.text(index) == directive)?;
            Some(code.text(code.after(index).next()?))
        };
        Self {
            targets: argument(".target").and_then(ptx::Target::named).into_iter().collect(),
            version: argument(".version").and_then(|version| version.parse().ok()),
        }
    }

    /// Whether `gate` is open on one of the targets. Guards may keep the code from the others.
    pub fn meets(&self, gate: &ptx::Gate) -> bool {
        let version = self.version.or(ptx::versions().last().copied());
        let allows = |target| version.is_some_and(|version| gate.allows(target, version));
        match &self.targets[..] {
            [] => ptx::Target::all().any(allows),
            targets => targets.iter().copied().any(allows),
        }
    }

    /// The support of a directive or a special register.
    pub fn has_word(&self, name: &str) -> bool {
        ptx::word(name).is_none_or(|support| self.meets(&support.accepted))
    }
}
