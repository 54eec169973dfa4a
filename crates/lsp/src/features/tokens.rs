//! Semantic tokens.
//!
//! The editor's grammar or another server colours C++ and Python, so there only the catalog's names
//! get tokens. PTX gets them all, and so does embedded code, which would otherwise be one string.

use std::ops::Range;

use gen_lsp_types::{SemanticToken, SemanticTokens};
use serde_json::{Value, json};
use warplight_syntax::{Class, Language, Token};

use crate::document::Document;
use crate::text::Text;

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

/// Whether a token has a modifier, given whether the target deprecates it.
type Applies = fn(&Token, bool) -> bool;

/// The modifiers. Those after the protocol's three tell apart the classes that share a type, so that
/// an editor can give each the colour that it has in the syntax pack.
const MODIFIERS: [(&str, Applies); 9] = [
    ("deprecated", |_, is_deprecated| is_deprecated),
    ("defaultLibrary", |token, _| token.api.is_some()),
    ("readonly", |token, _| matches!(token.class, Class::Builtin | Class::Constant)),
    ("gpuBuiltin", |token, _| token.class == Class::Builtin),
    ("gpuLaunch", |token, _| token.class == Class::Launch),
    ("gpuSwizzle", |token, _| token.class == Class::Swizzle),
    ("ptxDirective", |token, _| token.class == Class::Directive),
    ("ptxModifier", |token, _| token.class == Class::Modifier),
    ("ptxRegister", |token, _| token.class == Class::Register),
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

    pub fn to_json(&self) -> Value {
        json!({
            "tokenTypes": Vec::from_iter(self.types.iter().map(|(name, _)| name)),
            "tokenModifiers": Vec::from_iter(self.modifiers.iter().map(|(name, _)| name)),
        })
    }
}

/// The tokens that meet `span`.
pub fn tokens(document: &Document, span: Range<usize>, legend: &Legend) -> SemanticTokens {
    let code = document.code();
    let mut encoder = Encoder::new(&document.text, legend);
    let mut literal = Literal::default();
    for (index, token) in code.tokens[..code.count_before(span.end)].iter().enumerate() {
        let is_hosts = token.language == code.host;
        if is_hosts && token.class == Class::String {
            let follows_escape = index > 0 && code.class(index - 1) == Class::Escape;
            literal = literal.after(code.text(index), follows_escape);
        }
        let is_wanted = match token.class {
            Class::Launch | Class::Swizzle | Class::Namespace => true,
            Class::String if is_hosts => code.host == Language::Ptx,
            Class::Punctuation | Class::Operator if code.host == Language::Ptx => false,
            _ if !is_hosts || code.host == Language::Ptx || literal != Literal::Outside => true,
            _ => token.api.is_some() || document.is_projects_word(index),
        };
        if is_wanted && token.span().end > span.start {
            let is_obsolete = |entry| document.target().finds_obsolete(&entry);
            let is_deprecated = token.deprecated
                && (document.is_projects_word(index) || code.entry(index).is_none_or(is_obsolete));
            encoder.add(token, is_deprecated);
        }
    }
    SemanticTokens { result_id: None, data: encoder.data }
}

/// Whether tokens are between the quotes of a literal. Their language does not tell, for a CUDA
/// kernel in a CUDA program.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Literal {
    #[default]
    Outside,
    Quoted,
    Raw,
}

impl Literal {
    fn after(self, string: &str, follows_escape: bool) -> Self {
        match self {
            Self::Outside if string == "\"" && !follows_escape => Self::Quoted,
            Self::Outside if string.contains("R\"") && string.ends_with('(') => Self::Raw,
            Self::Quoted if string.ends_with('"') => Self::Outside,
            Self::Raw if string.starts_with(')') => Self::Outside,
            _ => self,
        }
    }
}

/// Writes each token relative to the one before, measuring no text twice.
struct Encoder<'a> {
    text: &'a Text,
    legend: &'a Legend,
    data: Vec<SemanticToken>,
    /// The line and offset of the last token.
    line: u32,
    start: usize,
}

impl<'a> Encoder<'a> {
    fn new(text: &'a Text, legend: &'a Legend) -> Self {
        Self { text, legend, data: Vec::new(), line: 0, start: 0 }
    }

    /// Adds `token` a line at a time, as not every client takes more.
    fn add(&mut self, token: &Token, is_deprecated: bool) {
        let kind = self.legend.types.iter().position(|(_, classes)| classes.contains(&token.class));
        let Some(kind) = kind else { return };
        let modifiers =
            self.legend.modifiers.iter().map(|(_, applies)| applies(token, is_deprecated));
        let bits = modifiers.rfold(0, |bits, is_set| bits << 1 | u32::from(is_set));
        let (text, span) = (self.text, token.span());
        let len = |span: Range<usize>| text.encoding().len(&text.as_str()[span]);
        for line in text.line_of(span.start)..=text.line_of(span.end - 1) {
            let whole = text.line_span(line);
            let part = span.start.max(whole.start)..span.end.min(whole.end);
            if !part.is_empty() {
                self.data.push(SemanticToken {
                    delta_line: line - self.line,
                    delta_start: len(self.start.max(whole.start)..part.start),
                    length: len(part.clone()),
                    token_type: kind as u32,
                    token_modifiers_bitset: bits,
                });
                (self.line, self.start) = (line, part.start);
            }
        }
    }
}
