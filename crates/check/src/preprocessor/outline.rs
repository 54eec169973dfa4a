//! What a file says that bears on the files that include it. It holds for every profile.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use warplight_catalog::{Api, ApiSet};
use warplight_syntax::{Class, Token, is_known_word};

use super::expression::Atom;
use crate::code::{Code, Definition, Directive};
use crate::declarations::{self, Declared};
use crate::facts::STRUCTS;

/// The most tokens of a macro that may be expanded in a condition.
const MAX_BODY_LEN: usize = 128;

pub type Name = Arc<str>;

#[derive(Default)]
pub struct Outline {
    /// Each with the offset from which it holds.
    pub items: Vec<(u32, Item)>,
    /// The namespaces of the catalog that the file opens, and so may add to.
    pub namespaces: Vec<Name>,
    /// The OpenCL extensions and features that its directives name.
    pub features: Vec<Name>,
    has_pragma_once: bool,
    /// Whether all its items are in the first branch of one conditional.
    is_one_conditional: bool,
}

/// What keeps a header from being read twice.
pub enum Guard<'o> {
    Pragma,
    Macro(&'o Name),
    None,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Include {
    pub name: Name,
    pub is_quoted: bool,
    /// Whether it is `#include_next`.
    pub is_next: bool,
}

pub enum Item {
    If(Condition),
    /// `#elif`, or `#else` with no condition.
    Else(Option<Condition>),
    EndIf,
    /// `#define`, or `#undef` with no body.
    Define(Name, Option<Arc<Macro>>),
    PushMacro(Name),
    PopMacro(Name),
    Include(Include),
    /// The declaration of a word that the catalog has too.
    Declare(Name, Declared),
    /// A variable, field, function or alias, and the struct of the catalog that is its type.
    Typed(Name, Name),
    /// A field, or a variable, that is called as a field of the catalog's is.
    Field(Name),
    /// The use of an unmistakable name of HIP's.
    Hip,
    /// A call of the CUDA runtime or the driver. Only the first after each directive is kept.
    Call(Api),
}

#[derive(Hash)]
pub enum Condition {
    Expression(Box<[Atom]>),
    /// `#ifndef` of a macro that the branch goes on to define: an include guard if that is as
    /// nothing, or else a default.
    Unset {
        name: Name,
        is_guard: bool,
    },
}

pub struct Macro {
    pub parameters: Option<Box<[Name]>>,
    /// It is unknown if it could not be part of a condition.
    pub body: Box<[Atom]>,
    /// The whole `#define`, if it has parameters.
    pub source: Box<[u8]>,
    /// It is the same for definitions that are.
    pub digest: u64,
}

impl Outline {
    /// The outline of a file that is checked, with every conditional.
    pub fn of_file(code: &Code) -> Self {
        Self::new(code, false)
    }

    /// The outline of a header, without the conditionals that hold nothing of interest.
    pub fn of_header(code: &Code) -> Self {
        let mut outline = Self::new(code, true);
        outline.items.shrink_to_fit();
        outline
    }

    /// The catalog's words that any of `codes` defines, each once.
    pub fn declarations_of<'c>(codes: impl Iterator<Item = &'c Code<'c>>) -> Vec<(Name, Declared)> {
        let items = codes.flat_map(|code| Self::of_header(code).items);
        let declarations = items.filter_map(|(_, item)| match item {
            Item::Declare(name, what) => Some((name, what)),
            Item::Define(name, Some(_)) if is_known_word(name.as_bytes()) => {
                Some((name, Declared::Macro))
            }
            _ => None,
        });
        declarations.collect::<rustc_hash::FxHashSet<_>>().into_iter().collect()
    }

    /// Whether it declares or defines `wanted`, which is a word of the catalog's.
    pub fn declares(&self, wanted: &str) -> bool {
        self.items.iter().any(|(_, item)| {
            matches!(item, Item::Declare(name, _) | Item::Define(name, Some(_)) if &**name == wanted)
        })
    }

    pub fn guard(&self) -> Guard<'_> {
        match &self.items[..] {
            _ if self.has_pragma_once => Guard::Pragma,
            [(_, Item::If(Condition::Unset { name, .. })), ..] if self.is_one_conditional => {
                Guard::Macro(name)
            }
            _ => Guard::None,
        }
    }

    fn new(code: &Code, prunes: bool) -> Self {
        let mut outline = Self::default();
        // For each open conditional, the index of its `If` and whether that branch has ended.
        let mut open = Vec::new();
        let (mut read, mut first_end) = (0, None);
        for directive in &code.directives {
            outline.read_code(code, read..directive.next_token);
            read = directive.next_token;
            let Some(item) = outline.read_directive(code, directive) else { continue };
            match (&item, open.last_mut()) {
                (Item::If(_), _) => open.push((outline.items.len(), false)),
                (Item::Else(_), Some((_, has_ended))) => *has_ended = true,
                (Item::EndIf, Some(&mut (start, has_else))) => {
                    open.pop();
                    let is_bare = |(_, item): &(u32, Item)| matches!(item, Item::Else(_));
                    if prunes && outline.items[start + 1..].iter().all(is_bare) {
                        outline.items.truncate(start);
                        continue;
                    }
                    if start == 0 && !has_else {
                        first_end = Some(outline.items.len() + 1);
                    }
                }
                (Item::Define(name, Some(definition)), Some(&mut (start, false))) => {
                    if let (_, Item::If(condition)) = &mut outline.items[start]
                        && condition.tests_absence_of(name)
                    {
                        let is_guard = definition.body.is_empty();
                        *condition = Condition::Unset { name: name.clone(), is_guard };
                    }
                }
                _ => {}
            }
            outline.items.push((directive.span.end as u32, item));
        }
        outline.read_code(code, read..code.plain_len);
        outline.is_one_conditional = first_end == Some(outline.items.len());
        outline
    }

    fn read_directive(&mut self, code: &Code, directive: &Directive) -> Option<Item> {
        let (keyword, rest) = code.parts(directive);
        let words = rest.iter().map(|&token| code.text_of(token));
        let features = words.filter(|it| it.starts_with(b"cl_") || it.starts_with(b"__opencl_c_"));
        self.features.extend(features.filter(|_| keyword != b"define").map(name));
        let condition = |prefix: &[Atom]| {
            let rest = if prefix.is_empty() { rest } else { &rest[..rest.len().min(1)] };
            let atoms = rest.iter().map(|&token| Atom::new(code, token));
            Condition::Expression(prefix.iter().cloned().chain(atoms).collect())
        };
        Some(match keyword {
            b"if" => Item::If(condition(&[])),
            b"ifdef" => Item::If(condition(&[Atom::Defined])),
            b"ifndef" => Item::If(condition(&[Atom::NOT, Atom::Defined])),
            b"elif" => Item::Else(Some(condition(&[]))),
            b"elifdef" => Item::Else(Some(condition(&[Atom::Defined]))),
            b"elifndef" => Item::Else(Some(condition(&[Atom::NOT, Atom::Defined]))),
            b"else" => Item::Else(None),
            b"endif" => Item::EndIf,
            b"undef" => Item::Define(name(code.text_of(*rest.first()?)), None),
            b"define" => {
                let definition = code.definition(directive)?;
                let defined = name(code.text_of(definition.name));
                if let &[only] = definition.body
                    && is_struct(code, only)
                {
                    let alias = Item::Typed(defined.clone(), name(code.text_of(only)));
                    self.items.push((directive.span.start as u32, alias));
                }
                Item::Define(defined, Some(Macro::new(code, directive, &definition).into()))
            }
            b"include" | b"import" | b"include_next" => {
                Item::Include(include(code, rest, keyword == b"include_next")?)
            }
            b"pragma" => {
                let word = |index: usize| rest.get(index).map_or(&b""[..], |&it| code.text_of(it));
                self.has_pragma_once |= word(0) == b"once";
                match (word(0), word(2)) {
                    (b"push_macro", [b'"', saved @ .., b'"']) => Item::PushMacro(name(saved)),
                    (b"pop_macro", [b'"', saved @ .., b'"']) => Item::PopMacro(name(saved)),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn read_code(&mut self, code: &Code, indices: std::ops::Range<usize>) {
        let mut calls = ApiSet::EMPTY;
        for (index, token) in indices.clone().zip(&code.tokens[indices]) {
            use Class::*;
            if !matches!(token.class, Name | Call | Type | Function | Constant | Namespace) {
                continue;
            }
            let word = code.text_of(*token);
            let is_known = token.api.is_some() || token.class != Type && is_known_word(word);
            if !is_known {
                let ends = matches!(code.text.get(token.span().end), Some(b';' | b',' | b' '));
                if ends
                    && STRUCTS.dated_fields.contains_key(word)
                    && declarations::at(code, index).is_some()
                {
                    self.items.push((token.start, Item::Field(name(word))));
                }
            } else if token.api == Some(Api::Hip)
                && word.starts_with(b"hip")
                && declarations::at(code, index).is_none()
            {
                if !matches!(self.items.last(), Some((_, Item::Hip))) {
                    self.items.push((token.start, Item::Hip));
                }
            } else if code.word_before(index, 1) == b"namespace"
                && code.word_before(index, 2) != b"using"
            {
                let namespace = name(word);
                if !self.namespaces.contains(&namespace) {
                    self.namespaces.push(namespace);
                }
            } else if let Some(declaration) = declarations::at(code, index) {
                self.items.push((token.start, Item::Declare(name(word), declaration.what)));
            } else if let Some(api @ (Api::CudaRuntime | Api::CudaDriver)) = token.api
                && token.class == Function
            {
                if !calls.contains(api) {
                    calls = calls.with(api);
                    self.items.push((token.start, Item::Call(api)));
                }
            } else if is_struct(code, *token) {
                let is_its = |&at: &usize| {
                    code.is_name(at)
                        && declarations::at(code, at).is_some_and(|it| it.type_at == Some(index))
                };
                for at in (index.saturating_sub(2)..index + 5).filter(is_its) {
                    self.items.push((token.start, Item::Typed(name(code.word(at)), name(word))));
                }
            }
        }
    }
}

fn is_struct(code: &Code, token: Token) -> bool {
    token.class == Class::Type
        && token.api.is_some_and(|api| api != Api::CudaDevice)
        && STRUCTS.contains(code.text_of(token))
}

fn include(code: &Code, tokens: &[Token], is_next: bool) -> Option<Include> {
    let text = &code.text[tokens.first()?.span().start..tokens.last()?.span().end];
    let (path, is_quoted) = match text {
        [b'"', path @ .., b'"'] => (path, true),
        [b'<', path @ .., b'>'] => (path, false),
        // `STRING(DIRECTORY/name.h)` at least ends in the file's name.
        _ => {
            (text.rsplit(|byte| b"/(".contains(byte)).next()?.split(|&it| it == b')').next()?, true)
        }
    };
    Some(Include { name: name(path).replace('\\', "/").into(), is_quoted, is_next })
}

impl Condition {
    /// Whether it only asks if one macro is defined.
    pub fn is_one_test(&self) -> bool {
        let Self::Expression(atoms) = self else { return true };
        atoms.contains(&Atom::Defined)
            && atoms.iter().filter(|atom| matches!(atom, Atom::Name(_))).count() == 1
    }

    fn tests_absence_of(&self, wanted: &Name) -> bool {
        let Self::Expression(atoms) = self else { return false };
        match &**atoms {
            [Atom::Sign(b"!"), Atom::Defined, Atom::Name(name)]
            | [
                Atom::Sign(b"!"),
                Atom::Defined,
                Atom::Sign(b"("),
                Atom::Name(name),
                Atom::Sign(b")"),
            ] => name == wanted,
            _ => false,
        }
    }
}

impl Macro {
    /// The name that it stands for, if it is only another name.
    pub fn alias(&self) -> Option<&str> {
        match (&self.parameters, &*self.body) {
            (None, [Atom::Name(name)]) => Some(name),
            _ => None,
        }
    }

    fn new(code: &Code, directive: &Directive, definition: &Definition) -> Self {
        let parameters = definition.parameters.map(|tokens| {
            let words: Vec<&[u8]> = tokens.iter().map(|&token| code.text_of(token)).collect();
            // In `rest...`, the word before the dots names the arguments.
            let parameters = words.split(|&word| word == b",").filter_map(<[_]>::first);
            parameters
                .map(|&word| name(if word == b"..." { b"__VA_ARGS__" } else { word }))
                .collect()
        });
        let is_code = |&token: &Token| matches!(code.text_of(token), b";" | b"{");
        let body = match definition.body {
            body if body.len() > MAX_BODY_LEN || body.iter().any(is_code) => [Atom::Other].into(),
            body => body.iter().map(|&token| Atom::new(code, token)).collect(),
        };
        let source = if parameters.is_some() { &code.text[directive.span.clone()] } else { &[] };
        let digest = FxBuildHasher.hash_one((&parameters, &body));
        Self { digest, source: source.into(), parameters, body }
    }
}

pub fn name(word: &[u8]) -> Name {
    String::from_utf8_lossy(word).into()
}
