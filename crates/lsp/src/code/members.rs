//! What stands before a `.` or a `::`, and so which names can follow.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use warplight_catalog::{self as catalog, Api, Entry, EntryId, Kind};
use warplight_explain::has_initials;
use warplight_syntax::{Class, Language};

use super::{Code, REACH};

/// The most accesses in a chain such as `a.b.c` that are followed.
const MAX_CHAIN: usize = 8;

/// A value of a type that the catalog has.
pub enum Receiver {
    /// A struct, by the scope of its members.
    Struct(String, Api),
    /// An OpenCL vector with so many components.
    Vector(usize),
}

/// The entries in `scope`, in every API.
pub fn members(scope: &str) -> impl Iterator<Item = Entry> + use<> {
    SCOPES.get(scope).into_iter().flatten().map(|id| id.entry())
}

static SCOPES: LazyLock<HashMap<&str, Vec<EntryId>>> = LazyLock::new(|| {
    let mut scopes: HashMap<_, Vec<_>> = HashMap::new();
    for (index, entry) in (0..).zip(catalog::entries()) {
        if let Some(scope) = entry.scope {
            scopes.entry(scope).or_default().extend(EntryId::at(index));
        }
    }
    scopes
});

impl Code<'_> {
    /// The value before the `.` or `->` at `access`.
    pub fn receiver(self, access: usize) -> Option<Receiver> {
        self.receiver_within(access, MAX_CHAIN)
    }

    /// The field that the token `index` names, if the type of its value is known.
    pub fn field(self, index: usize) -> Option<Entry> {
        let Receiver::Struct(scope, api) = self.receiver(self.previous(index)?)? else {
            return None;
        };
        members(&scope).find(|entry| entry.api == api && entry.name == self.text(index))
    }

    fn receiver_within(self, access: usize, links: usize) -> Option<Receiver> {
        let mut last = self.previous(access).filter(|_| matches!(self.text(access), "." | "->"))?;
        while self.text(last) == "]" {
            last = self.previous(self.opener(last)?)?;
        }
        if self.text(last) == ")" {
            let function = self.entry(self.name_ending_at(self.previous(self.opener(last)?)?)?)?;
            let declaration = catalog::signatures(&function).last()?.declaration;
            let mut returned = catalog::named(declaration.split(' ').next()?);
            return of_type(&returned.find(|entry| entry.api == function.api)?);
        }
        match self.previous(last).filter(|&index| matches!(self.text(index), "." | "->")) {
            Some(outer) => match self.receiver_within(outer, links.checked_sub(1)?)? {
                Receiver::Struct(scope, api) => {
                    Some(Receiver::Struct(format!("{scope}::{}", self.text(last)), api))
                }
                Receiver::Vector(len) => vector(swizzle_len(self.text(last), len)),
            },
            // The built-in coordinates have the fields of a `dim3`.
            None if self.class(last) == Class::Builtin => {
                let entry = self
                    .entry(last)
                    .filter(|it| it.name.ends_with("Idx") || it.name.ends_with("Dim"))?;
                Some(Receiver::Struct("dim3".into(), entry.api))
            }
            None if self.is_word(last) => of_type(&self.entry(self.declared_type(last)?)?),
            None => None,
        }
    }

    /// The type in the nearest declaration of the variable at `variable`.
    fn declared_type(self, variable: usize) -> Option<usize> {
        let earlier = self.before(variable, self.tokens[variable].language);
        let namesakes = earlier.filter(|&index| self.text(index) == self.text(variable));
        namesakes.take(REACH).find_map(|index| self.type_before(index))
    }

    /// The type that the name at `name` is declared with there, if that is a declaration.
    fn type_before(self, name: usize) -> Option<usize> {
        let is_decoration = |index| {
            matches!(self.text(index), "*" | "&" | "const" | "volatile" | "restrict")
                || self.class(index) == Class::Qualifier
        };
        let language = self.tokens[name].language;
        let last = self.before(name, language).find(|&index| !is_decoration(index))?;
        match self.class(last) {
            Class::Type => Some(last),
            // `a * b` is more likely a product than a declaration.
            Class::Name => (self.previous(name) == Some(last)).then_some(last),
            _ if self.text(last) == "auto" => Some(last),
            _ if self.text(last) == "," => self.type_of_list(last),
            _ => None,
        }
    }

    /// The type in `float4 a = f(), b`, from a comma.
    fn type_of_list(self, comma: usize) -> Option<usize> {
        let (mut depth, mut found) = (0usize, None);
        for index in self.before(comma, self.tokens[comma].language).take(REACH) {
            match self.text(index) {
                ";" | "{" | "}" if depth == 0 => break,
                ")" | "]" => depth += 1,
                "(" | "[" => depth = depth.checked_sub(1)?,
                _ if depth == 0 && self.class(index) == Class::Type => found = Some(index),
                _ => {}
            }
        }
        found
    }

    /// The scope that the name at `index` opens, as in `cg::`.
    pub fn scope(self, index: usize) -> Option<String> {
        if let Some(entry) = self.entry(index) {
            return Some(entry.qualified_name());
        }
        let (alias, language) = (self.text(index), self.tokens[index].language);
        let declares = |&index: &usize| {
            self.text(index) == alias
                && self.previous(index).is_some_and(|it| self.text(it) == "namespace")
        };
        match self.before(index, language).find(declares) {
            Some(declaration) => self.namespace_after(declaration),
            // The alias is in a header. By custom it is the namespace's last part, or its initials.
            None => SCOPES.keys().copied().filter(|it| goes_by(it, alias)).min().map(Into::into),
        }
    }

    /// The namespaces of the catalog that `using namespace` has opened before the token `index`.
    pub fn opened_scopes(self, index: usize, language: Language) -> BTreeSet<String> {
        let opens = |&index: &usize| {
            self.text(index) == "namespace"
                && self.previous(index).is_some_and(|it| self.text(it) == "using")
        };
        let keywords = self.before(index, language).filter(opens);
        keywords.filter_map(|index| self.namespace_after(index)).collect()
    }

    /// The namespace that ends the statement which holds `index`.
    fn namespace_after(self, index: usize) -> Option<String> {
        let rest = self.after(index).take(REACH);
        let last = rest.take_while(|&index| !matches!(self.text(index), ";" | "{")).last()?;
        Some(self.entry(last)?.qualified_name())
    }
}

fn goes_by(scope: &str, alias: &str) -> bool {
    let name = scope.rsplit("::").next().unwrap_or(scope);
    let is_last_part = name == alias && scope.split("::").nth(1) == Some(alias);
    (is_last_part && alias.len() > 1 || scope == name && has_initials(name, alias))
        && catalog::named(name).any(|entry| entry.kind == Kind::Namespace)
        && !matches!(alias, "std" | "detail" | "experimental")
}

fn of_type(entry: &Entry) -> Option<Receiver> {
    match entry.api {
        _ if entry.kind != Kind::Type => None,
        Api::OpenClC => vector(entry.name.trim_start_matches(char::is_alphabetic).parse().ok()?),
        api => Some(Receiver::Struct(entry.qualified_name(), api)),
    }
}

fn vector(len: usize) -> Option<Receiver> {
    (len > 1).then_some(Receiver::Vector(len))
}

/// The number of components that `swizzle` takes from a vector of `len`.
fn swizzle_len(swizzle: &str, len: usize) -> usize {
    match swizzle {
        "lo" | "hi" | "even" | "odd" => len.div_ceil(2),
        _ => swizzle.strip_prefix(['s', 'S']).unwrap_or(swizzle).len(),
    }
}
