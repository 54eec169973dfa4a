//! The components of OpenCL's vectors.

use warplight_catalog::{Api, Role};
use warplight_semantics::{Model, Type};
use warplight_structure::{Kind, Node};

use super::offer::Offer;
use crate::item::ItemKind;

/// The number of components of the vector that the `Member` selects from, if it is one.
pub fn vector_len<'t>(model: &'t Model, member: Node<'t>) -> Option<usize> {
    const MAX_CHAIN: usize = 8;
    let objects = std::iter::successors(Some(member), |outer| {
        outer.first().map(Node::ungrouped).filter(|inner| inner.is(Kind::Member))
    });
    let mut selections = Vec::new();
    for member in objects.take(MAX_CHAIN) {
        match model.object_of(member) {
            Type::Catalog(known) if known.api == Api::OpenClC => {
                let len = known.name.trim_start_matches(char::is_alphabetic).parse().ok()?;
                return Some(selections.into_iter().rfold(len, selected_len))
                    .filter(|&len| len > 1);
            }
            _ => selections.push(member.first()?.ungrouped().last()?.word()),
        }
    }
    None
}

/// The number of components that `swizzle` takes from a vector of `len`.
fn selected_len(len: usize, swizzle: &[u8]) -> usize {
    match swizzle {
        _ if Role::HalfOfVector.is_of(swizzle) => len.div_ceil(2),
        [b's' | b'S', digits @ ..] => digits.len(),
        letters => letters.len(),
    }
}

/// The usual selections from a vector of `len` components, and those that go on from `typed`.
pub fn swizzles(len: usize, typed: &str) -> Vec<Offer> {
    let named = if len <= 4 { &"xyzw"[..len] } else { "" };
    let colors = &"rgba"[..named.len()];
    let mut labels: Vec<(u8, String)> = Vec::new();
    labels.extend(named.chars().map(|component| (0, component.into())));
    labels.extend((2..=named.len()).map(|len| (1, named[..len].into())));
    labels.extend(Role::HalfOfVector.names().iter().map(|&half| (2, half.into())));
    let numbered = &"0123456789abcdef"[..len.min(16)];
    labels.extend(numbered.chars().map(|digit| (3, format!("s{digit}"))));
    for (prefix, components, most) in [("", named, 4), ("", colors, 4), ("s", numbered, 16)] {
        let chosen = typed.strip_prefix(prefix).filter(|chosen| {
            (1..=most).contains(&chosen.len()) && chosen.chars().all(|it| components.contains(it))
        });
        let Some(chosen) = chosen else { continue };
        let is_vector_len = |len| matches!(len, 1..=4 | 8 | 16) && len <= most;
        labels.extend(is_vector_len(chosen.len()).then(|| (0, typed.into())));
        if is_vector_len(chosen.len() + 1) {
            labels.extend(components.chars().map(|next| (4, format!("{typed}{next}"))));
        }
    }
    let offer = |(rank, label)| Offer { rank, ..Offer::new(label, ItemKind::Field) };
    labels.into_iter().map(offer).collect()
}
