//! The types and modifiers of semantic tokens.

use serde_json::{Value, json};
use warplight_syntax::{Class, Token};

/// The types, with the classes that have each.
const TYPES: [(&str, &[Class]); 14] = [
    ("namespace", &[Class::Namespace]),
    ("type", &[Class::Type]),
    ("function", &[Class::Function, Class::Call]),
    ("variable", &[Class::Builtin, Class::Register, Class::Name]),
    ("enumMember", &[Class::Constant]),
    ("property", &[Class::Swizzle]),
    ("keyword", &[Class::Keyword, Class::Instruction, Class::Launch]),
    ("modifier", &[Class::Qualifier, Class::Modifier]),
    ("macro", &[Class::Preprocessor, Class::Directive]),
    ("label", &[Class::Label]),
    ("comment", &[Class::Comment]),
    ("string", &[Class::String]),
    ("number", &[Class::Number]),
    ("operator", &[Class::Operator, Class::Punctuation]),
];

/// Whether a token has a modifier.
type Applies = fn(&Token) -> bool;

/// The modifiers. Those after the protocol's three tell apart the classes that share a type, so that
/// an editor can give each the colour that it has in the syntax pack.
const MODIFIERS: [(&str, Applies); 9] = [
    ("deprecated", |token| token.deprecated),
    ("defaultLibrary", |token| token.api.is_some()),
    ("readonly", |token| matches!(token.class, Class::Builtin | Class::Constant)),
    ("gpuBuiltin", |token| token.class == Class::Builtin),
    ("gpuLaunch", |token| token.class == Class::Launch),
    ("gpuSwizzle", |token| token.class == Class::Swizzle),
    ("ptxDirective", |token| token.class == Class::Directive),
    ("ptxModifier", |token| token.class == Class::Modifier),
    ("ptxRegister", |token| token.class == Class::Register),
];

/// The types and modifiers that the client knows, in the order of their numbers and bits.
pub struct Legend {
    types: Vec<(&'static str, &'static [Class])>,
    modifiers: Vec<(&'static str, Applies)>,
}

impl Legend {
    /// Reads the client's `capability` for semantic tokens. One that lists nothing rules out nothing.
    pub fn new(capability: &Value) -> Self {
        let knows = |list: &str, name: &str| {
            capability[list].as_array().is_none_or(|names| names.contains(&name.into()))
        };
        Self {
            types: TYPES.into_iter().filter(|(name, _)| knows("tokenTypes", name)).collect(),
            modifiers: MODIFIERS
                .into_iter()
                .filter(|(name, _)| knows("tokenModifiers", name))
                .collect(),
        }
    }

    /// The number of the type of `token` and the bits of its modifiers, if the client knows the type.
    pub fn encode(&self, token: &Token) -> Option<(u32, u32)> {
        let kind = self.types.iter().position(|(_, classes)| classes.contains(&token.class))?;
        let modifiers = self.modifiers.iter().map(|(_, applies)| applies(token));
        Some((kind as u32, modifiers.rfold(0, |bits, is_set| bits << 1 | u32::from(is_set))))
    }

    pub fn to_json(&self) -> Value {
        json!({
            "tokenTypes": Vec::from_iter(self.types.iter().map(|(name, _)| name)),
            "tokenModifiers": Vec::from_iter(self.modifiers.iter().map(|(name, _)| name)),
        })
    }
}
