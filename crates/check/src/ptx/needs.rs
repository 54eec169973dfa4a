//! The lowest `.version` and the targets that a module needs, whatever its header says.

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashSet;
use warplight_catalog::Version;
use warplight_catalog::ptx::{Gate, Target};

use super::feature::Feature;
use super::module;
use crate::{Diagnostic, Level, Profile, Rule};

/// What the statements of a module ask of its header.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PtxNeeds {
    /// The targets on which they are all accepted, each with its versions. It may be empty.
    pub gate: Gate,
    /// The fewest uses that account for the gate, in the order of the file.
    pub reasons: Vec<Reason>,
}

/// The first use of an opcode or word that limits where a module is accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// Its bytes in the file.
    pub span: Range<usize>,
    /// The opcode or word.
    pub name: String,
    /// Where it is accepted.
    pub gate: &'static Gate,
}

impl PtxNeeds {
    /// What the module in `text` needs.
    ///
    /// # Errors
    ///
    /// The first fault that no header would mend, or a `.version` newer than is known.
    pub fn of(text: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let (mut gate, mut reasons) = (Gate::everywhere(), Vec::new());
        let mut seen = FxHashSet::default();
        let notice = |Feature { span, name, support, .. }: &Feature| {
            if seen.insert(std::ptr::from_ref(*support)) {
                let before = gate.clone();
                gate.narrow(&support.accepted);
                let reason =
                    Reason { span: span.range(), name: name.clone(), gate: &support.accepted };
                reasons.extend((gate != before).then_some(reason));
            }
        };
        let mut profile = Profile::default();
        let moot = [Rule::PtxVersion, Rule::PtxTarget, Rule::PtxRemoved, Rule::PtxDeprecated];
        profile.levels.extend(moot.map(|rule| (rule, Level::Off)));
        let mut faults = Vec::new();
        module::read(text, &profile, notice, |fault| {
            faults.push(fault);
            ControlFlow::Break(())
        });
        if let Some(fault) = faults.into_iter().min_by_key(|fault| fault.span.start) {
            return Err(fault.into());
        }
        // A later use may ask for all that an earlier one did.
        for at in (0..reasons.len()).rev() {
            let reason = reasons.remove(at);
            let mut without = Gate::everywhere();
            reasons.iter().for_each(|other| without.narrow(other.gate));
            if without != gate {
                reasons.insert(at, reason);
            }
        }
        reasons.sort_by_key(|reason| reason.span.start);
        Ok(Self { gate, reasons })
    }

    /// The lowest `.version` that will do on some target.
    pub fn version(&self) -> Option<Version> {
        self.gate.first()
    }

    /// Each target that will do, with the lowest `.version` there.
    pub fn targets(&self) -> impl Iterator<Item = (Target, Version)> {
        self.gate.targets().filter_map(|target| Some((target, self.gate.first_on(target)?)))
    }
}
