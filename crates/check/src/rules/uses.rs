//! Whether a token that is spelt as a catalog name uses that name.

use warplight_catalog::{Api, Entry, Kind};
use warplight_syntax::{Class, Token};

use super::{Use, calls};
use crate::code::{Code, is_upper_case};
use crate::declarations;
use crate::preprocessor::Unit;

/// What must hold of a file for a word in it to be the catalog's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proviso {
    /// Nothing but that the project does not define it.
    None,
    /// It is a word that anybody might use, so all of the project's headers must have been seen.
    SeenAll,
    /// It comes from a `using`, so the project must have no such name in any namespace.
    Unrivalled,
    /// It is a header, so the project must have no such file.
    NotFound,
}

impl Proviso {
    pub fn holds(self, entry: &Entry, unit: &Unit) -> bool {
        match self {
            Self::None => true,
            Self::SeenAll => !unit.lacks_headers,
            Self::Unrivalled => !unit.lacks_headers && !unit.declares(entry.name),
            Self::NotFound => !unit.own_headers.iter().any(|name| &**name == entry.name),
        }
    }
}

/// Whether `entry` is a function whose name shows no API, so that a project may well have its own.
pub fn is_ordinary(entry: &Entry) -> bool {
    entry.kind == Kind::Function
        && entry.scope.is_none()
        && !(entry.name.starts_with("__") || entry.api.is_unmistakable(entry.name))
}

/// The use that the token at `index` makes of `entry`, if it makes one.
pub fn of_name(code: &Code, index: usize, entry: &Entry) -> Option<Use> {
    let (before, after) = (code.word_before(index, 1), code.word(index + 1));
    let span = code.tokens[index].span();
    let is_qualified = before == b"::";
    let is_foreign = match before {
        b"." | b"->" | b"#" | b"##" | b"goto" => true,
        b"::" => entry.scope.is_none() && code.class(index.wrapping_sub(2)) == Class::Name,
        _ => after == b"##",
    };
    // A macro may make a string or another name of a function that it is handed.
    let is_handed_to_macro = || {
        let callee = code.blocks().opener(index).map(|open| code.word_before(open, 1));
        matches!((before, after), (b"(" | b",", b")" | b",")) && callee.is_some_and(is_upper_case)
    };
    let is_parameter = || {
        let parameters =
            code.definition_at(span.start).and_then(|definition| definition.parameters);
        parameters.is_some_and(|all| {
            all.iter().take(64).any(|&it| code.text_of(it) == entry.name.as_bytes())
        })
    };
    let is_handed = entry.kind == Kind::Function && is_handed_to_macro();
    if is_foreign
        || declarations::at(code, index).is_some()
        || is_handed && calls::handed_arguments(code, index).is_none()
        || index >= code.plain_len && is_parameter()
    {
        return None;
    }
    let is_plain = entry.name.bytes().all(|byte| byte.is_ascii_lowercase());
    let proviso = match (entry.api, entry.kind) {
        _ if entry.scope.is_some() && !is_qualified => Proviso::Unrivalled,
        // Projects take over the names that a toolkit has given up.
        _ if !is_plain && is_ordinary(entry) && entry.removed.is_some() => Proviso::SeenAll,
        _ if entry.scope.is_some() || !is_plain => Proviso::None,
        // `texture` and `surface` are templates.
        (Api::CudaRuntime, Kind::Type) if after == b"<" => Proviso::None,
        (Api::CudaRuntime, Kind::Type) => return None,
        // `any`, `all` and `saturate` are in every library of vectors too.
        (Api::CudaDevice, Kind::Function) => {
            let setting = code.blocks().setting(index);
            let is_on_device = setting.in_kernel || setting.in_device_function;
            (is_on_device && !setting.in_template).then_some(Proviso::SeenAll)?
        }
        _ => Proviso::SeenAll,
    };
    Some(Use { entry: entry.clone(), span, index: Some(index), proviso, is_handed })
}

/// The use of `entry` by the member at `index`, if what it is selected from has that type.
pub fn of_field(code: &Code, index: usize, entry: &Entry) -> Use {
    let span = code.tokens[index].span();
    Use { entry: entry.clone(), span, index: Some(index), proviso: Proviso::None, is_handed: false }
}

/// The use that `#include` of `token` makes of `entry`.
pub fn of_header(token: Token, entry: &Entry) -> Use {
    let span = token.span().start + 1..token.span().end - 1;
    Use { entry: entry.clone(), span, index: None, proviso: Proviso::NotFound, is_handed: false }
}
