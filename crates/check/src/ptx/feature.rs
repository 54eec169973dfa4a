//! What exists in PTX but perhaps not in every version or on every target, and what to say then.

use warplight_catalog::ptx::{Instruction, Obstacle, Support, Target};
use warplight_catalog::{self as catalog, Api, Successor, Version};
use warplight_ptx::Span;

use super::wording::{either_word, error, warning};
use crate::{Diagnostic, Fix, Rule};

/// A use of an opcode or of another word.
#[derive(Clone)]
pub struct Feature {
    pub span: Span,
    /// The word, or the whole opcode.
    pub name: String,
    /// For an opcode, its instruction and how many operands it has.
    pub instruction: Option<(&'static Instruction, usize)>,
    pub support: &'static Support,
}

/// What is wrong with a feature in one version on one target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    Needs(Version),
    OtherTarget,
    /// The target has lost it, after this version if it ever had it.
    Removed(Option<Version>),
    Deprecated,
}

impl Trouble {
    pub fn rule(self) -> Rule {
        match self {
            Self::Needs(_) => Rule::PtxVersion,
            Self::OtherTarget => Rule::PtxTarget,
            Self::Removed(_) => Rule::PtxRemoved,
            Self::Deprecated => Rule::PtxDeprecated,
        }
    }
}

impl Feature {
    pub fn trouble(&self, target: Target, version: Version) -> Option<Trouble> {
        let Support { accepted, deprecated, .. } = self.support;
        match accepted.obstacle(target, version) {
            None => deprecated.allows(target, version).then_some(Trouble::Deprecated),
            Some(Obstacle::Needs(first)) => Some(Trouble::Needs(first)),
            Some(Obstacle::EndedWith(last)) => Some(Trouble::Removed(Some(last))),
            _ if self.is_retired() && accepted.targets().all(|had| had < target) => {
                Some(Trouble::Removed(None))
            }
            _ => Some(Trouble::OtherTarget),
        }
    }

    /// Whether it is being phased out, which tells `shfl` from what only one generation has.
    fn is_retired(&self) -> bool {
        self.support.deprecated.first().or(self.support.accepted.last()).is_some()
    }

    /// The finding for a module that declares `target` and `version`, if there is one.
    pub fn judge(&self, target: Target, version: Version) -> Option<Diagnostic> {
        let trouble = self.trouble(target, version)?;
        let (name, accepted) = (self.describe(), &self.support.accepted);
        let (message, help) = match trouble {
            Trouble::Needs(first) => {
                let on = match accepted.first().is_some_and(|lowest| lowest < first) {
                    true => format!(" on {target}"),
                    false => String::new(),
                };
                let message = format!("{name} needs .version {first} or later{on}, not {version}");
                (message, Some(format!("it is in {accepted}")))
            }
            Trouble::OtherTarget => (
                format!("{name} needs .target {}, not {target}", accepted.describe_targets()),
                Some(format!("it is in {accepted}")),
            ),
            Trouble::Removed(_) | Trouble::Deprecated => {
                let fate = self.fate(trouble, target.name());
                (format!("{name} {fate}"), self.advice(target, version))
            }
        };
        let finding = if trouble == Trouble::Deprecated { warning } else { error };
        let fix = match self.successor() {
            Some(Successor::Rename(text)) if trouble.rule() != Rule::PtxVersion => {
                let is_there = |it: &Support| it.accepted.allows(target, version);
                let fix = Fix::replacement(self.span.range(), text);
                catalog::ptx::word(text).is_some_and(is_there).then_some(fix)
            }
            _ => None,
        };
        let fixes = Vec::from_iter(fix);
        Some(Diagnostic { fixes, ..finding(trouble.rule(), self.span, message, help) })
    }

    /// What became of a feature that is removed or deprecated on `targets`.
    pub fn fate(&self, trouble: Trouble, targets: &str) -> String {
        match (trouble, self.support.accepted.last()) {
            (Trouble::Deprecated, _) => format!("is deprecated on {targets}"),
            (_, Some(last)) => format!("was removed after PTX {last}"),
            (Trouble::Removed(Some(last)), _) => {
                format!("was removed from {targets} after PTX {last}")
            }
            _ => format!("is gone from {targets}"),
        }
    }

    /// Its name in backquotes, with the number of operands if the gate hangs on that.
    pub fn describe(&self) -> String {
        let differs = |&(instruction, _): &(&Instruction, _)| {
            let any = instruction.resolve_opcode(&self.modifiers());
            any.is_ok_and(|any| any.accepted != self.support.accepted)
        };
        match self.instruction.filter(differs) {
            Some((_, count)) => format!("`{}` with {}", self.name, operands(count)),
            None => format!("`{}`", self.name),
        }
    }

    /// What to write instead of something that is removed or deprecated.
    pub fn advice(&self, target: Target, version: Version) -> Option<String> {
        let instead = match self.successor() {
            Some(Successor::Rename(name)) => Some(format!("use `{name}`")),
            Some(Successor::Rewrite(advice)) => Some(advice.to_owned()),
            _ => self.missing_modifier(target, version),
        };
        let kept = format!("it is in {}", self.support.accepted);
        Some(instead.map_or(kept.clone(), |instead| format!("{instead}; as it stands, {kept}")))
    }

    /// Most forms were retired by making a modifier compulsory, as with `shfl.sync` and `mad.rn`.
    fn missing_modifier(&self, target: Target, version: Version) -> Option<String> {
        let ((instruction, count), modifiers) = (self.instruction?, self.modifiers());
        let is_sound = |it: &Support| {
            it.accepted.allows(target, version) && !it.deprecated.allows(target, version)
        };
        let mut words = instruction.completions(&modifiers, is_sound);
        let with = |word| [&modifiers[..], &[word]].concat();
        words.retain(|word| instruction.resolve_opcode(&with(word)).is_ok_and(|it| is_sound(&it)));
        let takes_more = instruction.resolve(&with(words.first()?), count).is_err();
        let more = if takes_more { ", and the operand that goes with it" } else { "" };
        Some(format!("add {}{more}", either_word(&words)))
    }

    fn successor(&self) -> Option<Successor> {
        let words = std::iter::once(&*self.name).chain(self.modifiers());
        words.flat_map(catalog::named).filter(|it| it.api == Api::Ptx).find_map(|it| it.successor)
    }

    fn modifiers(&self) -> Vec<&str> {
        let dots = self.name.match_indices('.').map(|(at, _)| at);
        let ends: Vec<usize> = dots.chain([self.name.len()]).collect();
        ends.windows(2).map(|ends| &self.name[ends[0]..ends[1]]).collect()
    }
}

/// `no operands`, `1 operand`, `2 operands`.
pub fn operands(count: usize) -> String {
    match count {
        0 => "no operands".to_owned(),
        1 => "1 operand".to_owned(),
        _ => format!("{count} operands"),
    }
}
