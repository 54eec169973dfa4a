//! Whether a successor can stand in the place of an obsolete name, with no other change.

use warplight_catalog::{Api, Availability, Entry, Kind, Role, Version};
use warplight_semantics::{BuildSet, Form, Parameter, Product};

use crate::uses::Use;

/// Whether `new` can stand for the name at `place` in all the builds `compiled`, with no other change.
pub fn is_drop_in(new: &Entry, place: &Use, compiled: BuildSet) -> bool {
    let old = place.entry();
    let is_sound = versions(place, compiled).into_iter().all(|version| replaces(new, old, version));
    // The place may be inside the project's own stand-in for the successor.
    let is_free = !place.shims(new).meets(compiled);
    let is_beside = new.scope == old.scope && (new.scope.is_none() || place.is_qualified());
    is_sound && is_free && (is_beside || old.kind == Kind::Field)
}

/// The version from which `new` can stand for the name at `place`, if an older one compiles that.
pub fn first_version(new: &Entry, place: &Use, compiled: BuildSet) -> Option<Version> {
    let is_sound = |&version: &Version| replaces(new, place.entry(), version);
    let last_unsound =
        versions(place, compiled).into_iter().filter(|version| !is_sound(version)).max()?;
    Product::of(new.api)?
        .versions()
        .into_iter()
        .filter(|&version| version > last_unsound)
        .find(is_sound)
}

/// The versions whose headers may compile `place`.
fn versions(place: &Use, compiled: BuildSet) -> Vec<Version> {
    let (api, unit) = (place.entry().api, place.model.unit());
    let product = Product::of(api);
    let of = |set| {
        place
            .builds()
            .iter(set)
            .filter(|build| Some(build.product) == product)
            .map(|build| build.version)
    };
    let mut versions: Vec<Version> = of(compiled).collect();
    match (api, unit.opencl) {
        // The headers hide what is newer than the file's target, whichever version is asked for.
        (Api::OpenClHost, Some(declared)) => versions.push(declared),
        (Api::OpenClHost, None)
            if Role::OpenClTarget.names().iter().any(|name| unit.defines(name)) =>
        {
            versions = Product::OpenCl.versions();
        }
        // With no version given, findings assume the newest. An edit must not: the build system may
        // set any target, and some systems have only the headers of 1.2.
        _ if product == Some(Product::OpenCl) => {
            versions.extend(of(unit.reach(place.span.start).possible))
        }
        _ => {}
    }
    versions.dedup();
    versions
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
