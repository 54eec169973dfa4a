//! Macros that differ from build to build, and conditions that use them.
//!
//! A condition is evaluated for one build, while noting which other builds would have answered each
//! look-up alike. So one that does not depend on the version is evaluated once, however many there are.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::iter;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use warplight_catalog::{self as catalog, Kind};

use super::expression::{self, Atom, Value};
use super::outline::{Condition, Macro, Name};
use super::predefined::{Compiler, Meaning, Predefined};
use super::version_macros::VersionMacros;
use crate::builds::{BuildSet, Builds, Reach};

/// The most atoms that are read to evaluate one condition for one build. Beyond, it is unknown.
const MAX_WORK: usize = 16_384;
const MAX_NESTING: usize = 48;
/// The most definitions of one macro that are weighed.
const MAX_DEFINITIONS: usize = 64;

/// A stretch of code that the same builds compile.
#[derive(Clone, Copy, Hash)]
pub struct Branch {
    pub reach: Reach,
    /// Whether it encloses what is being read, which is then never compiled without it.
    pub is_open: bool,
}

pub struct Macros {
    /// The first is the whole file.
    pub branches: Vec<Branch>,
    compiler: Compiler,
    /// Every `#define` and `#undef`, in order. One list spares an allocation for each name.
    definitions: Vec<Definition>,
    /// The index of each name's last.
    latest: FxHashMap<Name, u32>,
    /// What `push_macro` has saved of `latest`.
    saved: FxHashMap<Name, Vec<Option<u32>>>,
    /// The macros that a header which was not read again may have changed.
    blurred: FxHashSet<Name>,
    /// The version macros that nothing has defined so far.
    pub lacking: VersionMacros,
    /// Those of them that a condition has asked for.
    pub missed: Cell<VersionMacros>,
}

struct Definition {
    /// An `#undef` has none.
    meaning: Option<Arc<Macro>>,
    branch: usize,
    /// The index of the one before it for its name.
    previous: Option<u32>,
}

impl Macros {
    pub fn new(live: BuildSet, compiler: Compiler, lacking: VersionMacros) -> Self {
        Self {
            branches: vec![Branch { reach: Reach::certain(live), is_open: true }],
            compiler,
            definitions: Vec::new(),
            latest: FxHashMap::default(),
            saved: FxHashMap::default(),
            blurred: FxHashSet::default(),
            lacking,
            missed: Cell::default(),
        }
    }

    pub fn push(&mut self, name: &Name) {
        self.saved.entry(name.clone()).or_default().push(self.latest.get(name).copied());
    }

    pub fn pop(&mut self, name: &Name) {
        match self.saved.get_mut(name).and_then(Vec::pop) {
            Some(Some(index)) => _ = self.latest.insert(name.clone(), index),
            Some(None) => _ = self.latest.remove(name),
            None => {}
        }
    }

    /// Makes `name` unknown from here on.
    pub fn blur(&mut self, name: &Name) {
        self.blurred.insert(name.clone());
    }

    /// Whether the last that was done to `name` is an `#undef`.
    pub fn is_undone(&self, name: &str) -> bool {
        self.history(name).next().is_some_and(|definition| definition.meaning.is_none())
    }

    /// The definitions that some build may give `name`.
    pub fn meanings(&self, name: &str) -> impl Iterator<Item = &Macro> + use<'_> {
        let is_read = |it: &&Definition| !self.branches[it.branch].reach.possible.is_empty();
        self.history(name).filter(is_read).filter_map(|definition| definition.meaning.as_deref())
    }

    pub fn define(&mut self, name: &Name, meaning: Option<Arc<Macro>>, branch: usize) {
        let previous = self.latest.insert(name.clone(), self.definitions.len() as u32);
        self.definitions.push(Definition { meaning, branch, previous });
    }

    /// The last [`MAX_DEFINITIONS`] of `name`, the latest first.
    fn history(&self, name: &str) -> impl Iterator<Item = &Definition> + use<'_> {
        let at = |index: u32| &self.definitions[index as usize];
        let latest = self.latest.get(name).copied().map(at);
        iter::successors(latest, move |it| it.previous.map(at)).take(MAX_DEFINITIONS)
    }

    /// A digest of all that a condition can learn about `names` here.
    pub fn digest(&self, names: &[Name]) -> u64 {
        let mut hasher = FxHasher::default();
        self.lacking.hash(&mut hasher);
        for (index, name) in names.iter().enumerate() {
            self.blurred.contains(name).hash(&mut hasher);
            for Definition { meaning, branch, previous } in self.history(name) {
                let meaning = meaning.as_ref().map(|it| it.digest);
                (index, &self.branches[*branch], meaning, previous.is_some()).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// The builds in which the project may define `name`.
    pub fn defined_in(&self, name: &str) -> BuildSet {
        let branches = self.history(name).filter(|it| it.meaning.is_some()).map(|it| it.branch);
        branches.fold(BuildSet::EMPTY, |all, branch| all | self.branches[branch].reach.possible)
    }

    pub fn may_be_list(&self, name: &str) -> bool {
        let mut bodies = self.meanings(name).map(|meaning| &meaning.body);
        bodies.any(|body| body.is_empty() || body.contains(&Atom::Sign(b",")))
    }

    /// The value that the project gives `name` in the build at `index`, if it gives just one.
    pub fn value(&self, name: &str, index: usize, builds: &Builds) -> Option<i64> {
        let (name, _) = self.latest.get_key_value(name)?;
        let mut evaluation = Evaluation::new(self, builds, index, BuildSet::EMPTY);
        let (candidates, _) = evaluation.candidates(name);
        let values = candidates.into_iter().map(|it| evaluation.value(&it.body));
        values.reduce(Value::or)?.exact()
    }

    /// Those of the builds `among` in which `condition` holds.
    ///
    /// Every macro that was looked up is added to `asked`.
    pub fn evaluate(
        &self,
        condition: &Condition,
        mut among: BuildSet,
        builds: &Builds,
        asked: &mut Vec<Name>,
    ) -> Reach {
        let mut reach = Reach::NOWHERE;
        while let Some(index) = among.first() {
            let mut evaluation = Evaluation::new(self, builds, index, among);
            let truth = match condition {
                Condition::Expression(atoms) => evaluation.value(atoms).truth(),
                Condition::Unset { name, is_guard } => evaluation.is_unset(name, *is_guard),
            };
            let alike = Reach::certain(evaluation.alike);
            match truth {
                Some(true) => reach = reach.or(alike),
                None => reach = reach.or(alike.doubted()),
                Some(false) => {}
            }
            among = among - evaluation.alike;
            asked.append(&mut evaluation.asked);
        }
        reach
    }
}

struct Evaluation<'m> {
    macros: &'m Macros,
    builds: &'m Builds,
    index: usize,
    /// The builds for which all has gone as for this one.
    alike: BuildSet,
    expanding: Vec<Name>,
    asked: Vec<Name>,
    nesting: usize,
    work: usize,
}

impl<'m> Evaluation<'m> {
    fn new(macros: &'m Macros, builds: &'m Builds, index: usize, alike: BuildSet) -> Self {
        let (expanding, asked) = (Vec::new(), Vec::new());
        Self { macros, builds, index, alike, expanding, asked, nesting: 0, work: 0 }
    }

    fn value(&mut self, atoms: &[Atom]) -> Value {
        let mut expanded = Vec::with_capacity(atoms.len());
        self.expand(atoms, false, &mut expanded);
        expression::evaluate(&expanded)
    }

    /// A macro that the project defines unless it is defined is taken not to come from outside.
    fn is_unset(&mut self, name: &Name, is_guard: bool) -> Option<bool> {
        match self.candidates(name) {
            (_, None) => Some(false),
            (candidates, _) if !candidates.is_empty() => is_guard.then_some(true),
            _ if self.macros.blurred.contains(name) => None,
            (_, Some(otherwise)) => Some(otherwise.is_defined != Some(true)),
        }
    }

    fn is_defined(&mut self, name: &Name) -> Option<bool> {
        if &**name == "__has_include" {
            return Some(true);
        }
        match self.candidates(name) {
            (_, None) => Some(true),
            (candidates, Some(otherwise)) => {
                otherwise.is_defined.filter(|&it| it || candidates.is_empty())
            }
        }
    }

    /// The definitions that `name` may have here, and its meaning if it may have none of them.
    fn candidates(&mut self, name: &Name) -> (Vec<&'m Macro>, Option<Meaning>) {
        let macros @ Macros { branches, compiler, .. } = self.macros;
        self.asked.push(name.clone());
        if macros.blurred.contains(name) {
            return (Vec::new(), Some(Meaning::UNKNOWN));
        }
        let lacking = VersionMacros::named(name) & macros.lacking;
        let predefined = Predefined::of(name, *compiler).filter(|_| lacking.is_empty());
        let (mut candidates, mut earliest) = (Vec::new(), None);
        let mut may_be_undefined = false;
        for definition in macros.history(name) {
            earliest = Some(definition);
            let Branch { reach, is_open } = branches[definition.branch];
            if !self.is_among(reach.possible) {
                continue;
            }
            let is_certain = is_open || self.is_among(reach.certain);
            // Projects give the toolkit's macros a value for builds without the toolkit.
            if predefined.is_some() && !is_certain {
                continue;
            }
            candidates.extend(definition.meaning.as_deref());
            may_be_undefined |= definition.meaning.is_none();
            if is_certain {
                return (candidates, may_be_undefined.then_some(Meaning::UNDEFINED));
            }
        }
        let otherwise = match predefined {
            Some(predefined) => self.meaning(&predefined),
            None if !lacking.is_empty() => {
                macros.missed.set(macros.missed.get() | lacking);
                Meaning::UNDEFINED
            }
            None if earliest.is_some_and(|it| it.previous.is_some()) => Meaning::UNKNOWN,
            // What the project defines for some builds, it means to leave undefined in the others.
            None if earliest.is_some() && !name.starts_with("__") => Meaning::UNDEFINED,
            None => self.meaning(&Predefined::guess(name, *compiler)),
        };
        (candidates, Some(otherwise))
    }

    fn is_among(&mut self, set: BuildSet) -> bool {
        let is_among = set.contains(self.index);
        self.alike = if is_among { self.alike & set } else { self.alike - set };
        is_among
    }

    fn meaning(&mut self, predefined: &Predefined) -> Meaning {
        let meaning = predefined.meaning(self.builds.get(self.index));
        if !matches!(predefined, Predefined::Fixed(_)) {
            self.is_among(self.builds.such_that(|build| predefined.meaning(build) == meaning));
        }
        meaning
    }

    /// Expands `atoms`. In an argument, a word that is no macro stays, since it may yet be pasted.
    fn expand(&mut self, atoms: &[Atom], is_argument: bool, out: &mut Vec<Atom>) {
        self.work += atoms.len();
        let mut input = Input { reversed: atoms.iter().rev().cloned().collect(), ends: Vec::new() };
        self.nesting += 1;
        while let Some(atom) = input.reversed.pop() {
            if self.work > MAX_WORK || self.nesting > MAX_NESTING {
                out.push(Atom::Other);
                break;
            }
            self.leave_ended(&mut input, 1);
            let (value, taken) = match (&atom, &input.reversed[..]) {
                (Atom::Defined, [.., Atom::Name(name)]) => (self.is_defined(name), 1),
                (Atom::Defined, [.., Atom::Sign(b")"), Atom::Name(name), Atom::Sign(b"(")]) => {
                    (self.is_defined(name), 3)
                }
                (
                    Atom::Name(name),
                    [.., Atom::Sign(b")"), Atom::Header(header), Atom::Sign(b"(")],
                ) if &**name == "__has_include" => (self.has_header(header), 3),
                (Atom::Name(name), _) => {
                    out.extend(self.expand_name(name, &mut input, is_argument));
                    continue;
                }
                _ => {
                    out.push(atom);
                    continue;
                }
            };
            out.push(Atom::Value(value.into()));
            input.reversed.truncate(input.reversed.len() - taken);
        }
        self.expanding.truncate(self.expanding.len() - input.ends.len());
        self.nesting -= 1;
    }

    /// Ends the expansions that the last `taken` atoms of `input` were not part of.
    fn leave_ended(&mut self, input: &mut Input, taken: usize) {
        while input.ends.pop_if(|end| *end >= input.reversed.len() + taken).is_some() {
            self.expanding.pop();
        }
    }

    fn has_header(&mut self, name: &str) -> Option<bool> {
        let entry = catalog::named(name).find(|entry| entry.kind == Kind::Header)?;
        match crate::Product::of(entry.api) {
            Some(_) => Some(self.meaning(&Predefined::Listed(entry)) != Meaning::UNDEFINED),
            None => name.starts_with("hip/").then_some(false),
        }
    }

    /// What `name` stands for, with its arguments from `input`. A macro's only body goes back there
    /// instead, to be read again with what follows.
    fn expand_name(&mut self, name: &Name, input: &mut Input, is_argument: bool) -> Option<Atom> {
        if self.expanding.contains(name) {
            return Some(Atom::Value(Value::UNKNOWN));
        }
        let (candidates, otherwise) = self.candidates(name);
        let is_call = candidates.iter().all(|it| it.parameters.is_some());
        let is_macro = !candidates.is_empty();
        if is_argument && !is_macro && Predefined::of(name, self.macros.compiler).is_none() {
            return Some(Atom::Name(name.clone()));
        }
        let arguments = if is_call { take_arguments(&mut input.reversed) } else { None };
        if is_macro && is_call && arguments.is_none() {
            // Its arguments may come later, or be those of one of several definitions.
            let unknown = input.reversed.pop_if(|next| matches!(next, Atom::Value(_)));
            return Some(unknown.map_or(Atom::Name(name.clone()), |_| Atom::Value(Value::UNKNOWN)));
        }
        self.leave_ended(input, 1);
        let bodies: Vec<Vec<Atom>> =
            candidates.iter().map(|it| self.substitute(it, arguments.as_deref())).collect();
        // A call of what is no macro would not compile, so one of the definitions must hold.
        let otherwise = otherwise.filter(|_| arguments.is_none() || bodies.is_empty());
        self.expanding.push(name.clone());
        if let ([only], None) = (&bodies[..], otherwise) {
            self.work += only.len() + 1;
            input.ends.push(input.reversed.len());
            input.reversed.extend(only.iter().rev().cloned());
            return None;
        }
        let values = bodies.iter().map(|body| self.value(body));
        let otherwise =
            otherwise.map(|it| if arguments.is_some() { Value::UNKNOWN } else { it.value });
        let value = values.chain(otherwise).reduce(Value::or).unwrap_or(Value::UNKNOWN);
        self.expanding.pop();
        Some(Atom::Value(value))
    }

    fn substitute(&mut self, definition: &Macro, arguments: Option<&[Vec<Atom>]>) -> Vec<Atom> {
        const PASTE: Atom = Atom::Sign(b"##");
        let (parameters, arguments) = match (&definition.parameters, arguments) {
            (None, _) => (&[][..], &[][..]),
            (Some(parameters), Some(arguments)) => (&**parameters, arguments),
            (Some(_), None) => return vec![Atom::Other],
        };
        let body = &definition.body;
        let mut out = Vec::with_capacity(body.len());
        for (at, atom) in body.iter().enumerate().filter(|(_, atom)| **atom != PASTE) {
            let is_pasted_on = body.get(at.wrapping_sub(1)) == Some(&PASTE);
            let start = out.len();
            match parameters.iter().position(|it| matches!(atom, Atom::Name(name) if name == it)) {
                None => out.push(atom.clone()),
                Some(index) => {
                    let count = if index + 1 == parameters.len() { usize::MAX } else { 1 };
                    let argument: Vec<&[Atom]> =
                        arguments.iter().map(Vec::as_slice).skip(index).take(count).collect();
                    let argument = argument.join(&Atom::Sign(b","));
                    match is_pasted_on || body.get(at + 1) == Some(&PASTE) {
                        true => out.extend(argument.into_iter().take(MAX_NESTING)),
                        false => self.expand(&argument, true, &mut out),
                    }
                }
            }
            if is_pasted_on && 0 < start && start < out.len() {
                let right = out.remove(start);
                out[start - 1] = paste(&out[start - 1], &right);
            }
        }
        out
    }
}

fn paste(left: &Atom, right: &Atom) -> Atom {
    const MAX_LEN: usize = 256;
    let text = match right {
        Atom::Name(name) => Some(name.to_string()),
        Atom::Value(value) => value.exact().map(|it| it.to_string()),
        _ => None,
    };
    match (left, text) {
        (Atom::Name(left), Some(right)) if left.len() + right.len() < MAX_LEN => {
            Atom::Name(format!("{left}{right}").into())
        }
        _ => Atom::Other,
    }
}

/// What is left of a text that is being expanded.
struct Input {
    /// The next atom is the last.
    reversed: Vec<Atom>,
    /// For each macro whose body is among them, how many atoms follow that body.
    ends: Vec<usize>,
}

/// Takes the arguments that `reversed` opens with, if it does.
fn take_arguments(reversed: &mut Vec<Atom>) -> Option<Vec<Vec<Atom>>> {
    reversed.pop_if(|first| *first == Atom::Sign(b"("))?;
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    loop {
        match reversed.pop()? {
            Atom::Sign(b")") if depth == 0 => return Some(arguments),
            Atom::Sign(b",") if depth == 0 => arguments.push(Vec::new()),
            atom => {
                depth += i32::from(atom == Atom::Sign(b"(")) - i32::from(atom == Atom::Sign(b")"));
                arguments.last_mut()?.push(atom);
            }
        }
    }
}
