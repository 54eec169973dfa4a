//! Whether a successor can stand in the place of an obsolete name, with no other change.

use warplight_catalog::{Api, Availability, Entry, Kind, Version};

use super::advice::find;
use super::calls::Parameter;
use super::{Form, Use};
use crate::Product;
use crate::suspect::Trial;

/// The text that makes the name at `place` into `successor`, if nothing else has to change.
pub fn drop_in(successor: &str, place: &Use, trial: &Trial) -> Option<String> {
    let new = find(successor, place.entry.api)?;
    let is_sound = versions(place, trial).into_iter().all(|at| replaces(&new, &place.entry, at));
    // The place may be inside the project's own stand-in for the successor.
    let is_free = !trial.unit.shims(&new).meets(trial.compiled);
    let is_beside = new.scope == place.entry.scope || place.entry.kind == Kind::Field;
    let is_visible = new.scope.is_none() || place.entry.kind == Kind::Field || place.is_qualified();
    (is_sound && is_free && is_beside && is_visible).then(|| new.name.into())
}

/// The version from which `new` can stand for the name at `place`, if an older one compiles that.
pub fn first_version(new: &Entry, place: &Use, trial: &Trial) -> Option<Version> {
    let is_sound = |&version: &Version| replaces(new, &place.entry, version);
    let last_unsound = versions(place, trial).into_iter().filter(|at| !is_sound(at)).max()?;
    let later = Product::of(new.api)?.versions().into_iter().filter(|&at| at > last_unsound);
    later.into_iter().find(is_sound)
}

/// The versions whose headers may compile `place`.
fn versions(place: &Use, trial: &Trial) -> Vec<Version> {
    let Trial { builds, unit, compiled, .. } = *trial;
    let product = Product::of(place.entry.api);
    let of = |set| builds.iter(set).filter(|build| Some(build.product) == product);
    let mut versions: Vec<Version> = of(compiled).map(|build| build.version).collect();
    match (place.entry.api, unit.opencl) {
        // The headers hide what is newer than the file's target, whichever version is asked for.
        (Api::OpenClHost, Some(declared)) => versions.push(declared),
        (Api::OpenClHost, None) if declares_some_target(trial) => {
            versions = Product::OpenCl.versions();
        }
        // With no version given, findings assume the newest. An edit must not: the build system may
        // set any target, and some systems have only the headers of 1.2.
        _ if product == Some(Product::OpenCl) => {
            versions.extend(of(unit.reach(place.span.start).possible).map(|build| build.version));
        }
        _ => {}
    }
    versions.dedup();
    versions
}

fn declares_some_target(trial: &Trial) -> bool {
    ["CL_TARGET_OPENCL_VERSION", "CL_HPP_TARGET_OPENCL_VERSION"]
        .iter()
        .any(|name| trial.unit.defines(name))
}

/// Whether `version` has `new`, and means by it what a program means by `old`.
fn replaces(new: &Entry, old: &Entry, version: Version) -> bool {
    let (has_new, has_old) = (new.availability(version), old.availability(version));
    if has_new == Availability::Absent || has_new != Availability::Core && has_new != has_old {
        return false;
    }
    match old.kind {
        Kind::Function => takes_same_arguments(new, old, version),
        // As long as a release has `NAME_v2`, plain `NAME` is the first version of it.
        _ => has_old == Availability::Absent || !is_later_version(old.name, new.name),
    }
}

fn is_later_version(name: &str, plain: &str) -> bool {
    let suffix = name.strip_prefix(plain).map(str::as_bytes);
    matches!(suffix, Some([b'_', b'v' | b'V', b'0'..=b'9', ..]))
}

/// Whether each form of `old` is a form of `new` in `version`. If `old` is gone, all its forms count.
fn takes_same_arguments(new: &Entry, old: &Entry, version: Version) -> bool {
    let (mut old_forms, mut new_forms) = (Form::all(old), Form::all(new));
    new_forms.retain(|form| form.is_in(version));
    if old_forms.iter().any(|form| form.is_in(version)) {
        old_forms.retain(|form| form.is_in(version));
    }
    let is_same = |(old, new): (&Parameter, &Parameter)| {
        type_of(old) == type_of(new) && (new.has_default || !old.has_default)
    };
    old_forms.iter().all(|Form { parameters: old, .. }| {
        new_forms.iter().any(|Form { parameters: new, .. }| {
            old.len() == new.len() && old.iter().zip(new).all(is_same)
        })
    })
}

/// A parameter's type, without a `const` that only the function's body would notice.
fn type_of(parameter: &Parameter) -> &str {
    match parameter.spelling.contains(['*', '&']) {
        true => parameter.spelling,
        false => parameter.spelling.trim_start_matches("const "),
    }
}
