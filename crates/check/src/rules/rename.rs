//! Whether a successor can stand in the place of an obsolete name, with no other change.

use warplight_catalog::{Availability, Kind};

use super::Use;
use super::advice::find;
use crate::suspect::Trial;

/// The text that makes the name at `place` into `successor`, if nothing else has to change.
pub fn drop_in(successor: &str, place: &Use, trial: &Trial) -> Option<String> {
    let new = find(successor, place.entry.api)?;
    let is_sound = trial.builds.iter(trial.compiled).all(|build| {
        let availability = new.availability(build.version);
        availability == Availability::Core
            || availability != Availability::Absent
                && availability == place.entry.availability(build.version)
    });
    // The place may be inside the project's own stand-in for the successor.
    let is_free = !trial.unit.shims(&new).meets(trial.compiled);
    let is_beside = new.scope == place.entry.scope || place.entry.kind == Kind::Field;
    let is_visible = new.scope.is_none() || place.entry.kind == Kind::Field || place.is_qualified();
    (is_sound && is_free && is_beside && is_visible).then(|| new.name.into())
}
