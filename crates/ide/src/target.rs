//! The catalog as the project's target sees it.

use warplight_catalog::{self as catalog, Api, Availability, Entry, Signature, Version, ptx};
use warplight_check::{Product, Profile, Versions};
use warplight_explain::{Article, product};

/// What a project builds for. Of a product that it does not name, any version may be meant.
pub struct Target {
    profile: Profile,
    architectures: Vec<ptx::Target>,
}

impl Target {
    pub fn new(profile: Profile) -> Self {
        let gpus = profile.architectures.iter().filter_map(|it| ptx::Target::named(it.name()));
        Self { architectures: gpus.collect(), profile }
    }

    pub fn architectures(&self) -> &[ptx::Target] {
        &self.architectures
    }

    /// The newest PTX that the project's toolkit reads.
    pub fn ptx_version(&self) -> Option<Version> {
        Some(catalog::Toolkit::of(self.profile.cuda?.last)?.ptx)
    }

    fn versions(&self, api: Api) -> Option<Versions> {
        self.profile.given(Product::of(api)?)
    }

    /// Whether some version deprecates `entry` or no longer has it.
    pub fn finds_obsolete(&self, entry: &Entry) -> bool {
        let first = entry.deprecated.map(|since| since.version()).or(entry.removed);
        first.is_some_and(|first| self.versions(entry.api).is_none_or(|it| first <= it.last))
    }

    /// Whether `entry` came after every version, or is for none of the GPUs.
    pub fn rules_out(&self, entry: &Entry) -> bool {
        let is_too_new = self.versions(entry.api).is_some_and(|versions| {
            entry.availability(versions.last) == Availability::Absent
                && entry.removed.is_none_or(|removed| removed > versions.last)
        });
        let lacking = self.architectures_lacking(entry).len();
        is_too_new || lacking > 0 && lacking == self.architectures.len()
    }

    fn architectures_lacking(&self, entry: &Entry) -> Vec<&'static str> {
        let range = entry.architectures.filter(|_| entry.api != Api::Ptx);
        let lacks = |gpu: &&ptx::Target| range.is_some_and(|it| !it.contains(gpu.capability()));
        self.architectures.iter().filter(lacks).map(|gpu| gpu.name()).collect()
    }

    /// The forms of `entry` that some version has, or with no version given the newest. If there is
    /// none, all that it ever had.
    pub fn signatures(&self, entry: &Entry) -> Vec<Signature> {
        let is_had = |signature: &Signature| match self.versions(entry.api) {
            Some(versions) => {
                signature.since.is_none_or(|since| !since.rules_out(versions.last))
                    && signature.removed.is_none_or(|removed| removed > versions.first)
            }
            None => signature.removed.is_none(),
        };
        let (had, others): (Vec<_>, Vec<_>) = catalog::signatures(entry).partition(is_had);
        if had.is_empty() { others } else { had }
    }

    /// What `explain` says of `entry`, with the target's forms alone and its verdict.
    pub fn article(&self, entry: &Entry) -> Article {
        let mut article = Article::from(entry);
        if let Some(versions) = self.versions(entry.api) {
            let had = self.signatures(entry);
            article.declarations.retain(|it| had.iter().any(|had| had.declaration == it.code));
            let verdict = |version| {
                format!("{} in {} {version}", verdict(entry, version), product(entry.api))
            };
            let mut verdicts = vec![verdict(versions.first), verdict(versions.last)];
            verdicts.dedup();
            article.add("Target", Some(verdicts.join("; ")));
        }
        let lacking = self.architectures_lacking(entry);
        article.add("Not on", (!lacking.is_empty()).then(|| lacking.join(", ")));
        article
    }
}

fn verdict(entry: &Entry, version: Version) -> &'static str {
    match entry.availability(version) {
        Availability::Absent => "absent",
        _ if entry.deprecated.is_some_and(|since| since.version() <= version) => "deprecated",
        Availability::Optional(_) => "optional",
        _ => "available",
    }
}
