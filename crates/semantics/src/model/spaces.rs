//! Where a function runs, and whether it is a template. Macros may say either.

use warplight_catalog::Role;
use warplight_structure::{Kind, Node, is_upper_case};
use warplight_syntax::{Class, Language};

use super::query::Model;
use crate::pieces::is_name;

/// The most macros that are looked into for one word.
const MAX_MACROS: usize = 64;

/// A function's execution space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The host launches it on the device.
    Kernel,
    /// It runs on the device, and perhaps on the host too.
    Device,
    /// It runs only on the host.
    Host,
    /// A macro that is out of sight stands among its specifiers.
    Unknown,
}

impl Model<'_> {
    /// The space of a `Function`, or of the `Declaration` of one.
    pub fn space_of(&self, function: Node) -> Space {
        let text = function.tree().text();
        let words = || function.specifiers().map(|token| (token.class, &text[token.span()]));
        let is_written =
            |role: Role| words().any(|(class, word)| class == Class::Qualifier && role.is_of(word));
        let macros = || {
            words()
                .filter(|(class, _)| matches!(class, Class::Name | Class::Call))
                .map(|(_, word)| word)
        };
        let is_meant =
            |role: Role| macros().any(|name| self.may_expand_to(name, |word| role.is_of(word)));
        match () {
            () if is_written(Role::Kernel) => Space::Kernel,
            () if is_written(Role::Device) => Space::Device,
            () if is_meant(Role::Kernel) => Space::Kernel,
            () if is_meant(Role::Device) || function.tree().language() == Language::OpenCl => {
                Space::Device
            }
            () if macros().any(|word| {
                is_upper_case(word) && !self.unit().is_macro(word) && !is_type_of(function, word)
            }) =>
            {
                Space::Unknown
            }
            () => Space::Host,
        }
    }

    /// Whether `node` is in a template, and so is compiled only for the arguments that it gets.
    pub fn is_in_template(&self, node: Node) -> bool {
        let is_generic = |owner: Node| {
            let mut parameters =
                owner.child(Kind::Declarator).unwrap_or(owner).parameters().into_iter().flatten();
            parameters.any(|parameter| {
                parameter.is(Kind::TypeParameter)
                    || parameter.first().is_some_and(|kind| kind.word() == b"auto")
            })
        };
        let is_by_macro = |function: Node| {
            let text = function.tree().text();
            let mut macros = function
                .specifiers()
                .filter(|token| token.class == Class::Call)
                .map(|token| &text[token.span()]);
            macros.any(|name| {
                name.ends_with(b"TEMPLATE") || self.may_expand_to(name, |word| word == b"template")
            })
        };
        node.ancestors().any(|outer| match outer.kind() {
            Kind::Template => {
                outer.parameters().is_some_and(|mut parameters| parameters.next().is_some())
            }
            Kind::Lambda => is_generic(outer),
            Kind::Function => is_generic(outer) || is_by_macro(outer),
            _ => false,
        })
    }

    /// Whether `node` is in device code: a function that runs there, or a lambda that says so.
    pub fn is_on_device(&self, node: Node) -> bool {
        let says_so = |lambda: Node| {
            lambda.tokens().iter().take(16).any(|token| token.class == Class::Qualifier)
        };
        node.ancestors().any(|outer| match outer.kind() {
            Kind::Function => matches!(self.space_of(outer), Space::Kernel | Space::Device),
            Kind::Lambda => says_so(outer),
            _ => false,
        })
    }

    /// Whether `node` is an argument of `NV_IF_TARGET` or its kin, which keep code from some GPUs.
    pub fn is_chosen_by_target(&self, node: Node) -> bool {
        let chooses = |word: &[u8]| {
            Role::ChoosesTarget.is_of(word) || word.ends_with(b"_TARGET") && is_upper_case(word)
        };
        node.ancestors()
            .any(|outer| chooses(outer.callee().unwrap_or(outer).word()) && !outer.is(Kind::Macro))
    }

    /// Whether the macro `name` has a word that is `wanted`, itself or through other macros.
    pub(super) fn may_expand_to(&self, name: &[u8], wanted: impl Fn(&[u8]) -> bool) -> bool {
        let (mut seen, mut next) = (vec![name], 0);
        while let Some(name) = seen.get(next).and_then(|name| str::from_utf8(name).ok()) {
            for meaning in self.unit().meanings(name) {
                for word in meaning.body().filter(|word| meaning.parameter(word).is_none()) {
                    if wanted(word) {
                        return true;
                    } else if is_name(word) && seen.len() < MAX_MACROS && !seen.contains(&word) {
                        seen.push(word);
                    }
                }
            }
            next += 1;
        }
        false
    }
}

fn is_type_of(function: Node, word: &[u8]) -> bool {
    function.child(Kind::Type).is_some_and(|kind| kind.text() == word)
}
