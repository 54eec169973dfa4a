//! What PTX may use where it stands.

use warplight_catalog::{Role, Version, ptx};
use warplight_syntax::Language;

use crate::target::Target;
use crate::tokens::Tokens;

/// The GPUs and the version that some PTX is for, as far as they are known.
pub struct Machine {
    pub targets: Vec<ptx::Target>,
    pub version: Option<Version>,
}

impl Machine {
    /// What a module declares, or for inline PTX what the project does.
    pub fn of(tokens: Tokens, target: &Target) -> Self {
        if tokens.host != Language::Ptx {
            return Self { targets: target.architectures().into(), version: target.ptx_version() };
        }
        let argument = |directive: Role| {
            let index = (0..tokens.all.len())
                .find(|&index| directive.is_of(tokens.text(index).as_bytes()))?;
            Some(tokens.text(tokens.after(index).next()?))
        };
        Self {
            targets: argument(Role::PtxTarget).and_then(ptx::Target::named).into_iter().collect(),
            version: argument(Role::PtxVersion).and_then(|version| version.parse().ok()),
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
