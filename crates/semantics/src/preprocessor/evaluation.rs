//! Conditions, with the macros that they use.
//!
//! A condition is evaluated for one build, while noting which other builds would have answered each
//! look-up alike. So one that does not depend on the version is evaluated once, however many there are.

use warplight_catalog::{self as catalog, Kind};

use super::expression::{self, Atom};
use super::macros::{Branch, Macros};
use super::predefined::{Meaning, Predefined};
use super::value::Value;
use super::version_macros::VersionMacros;
use crate::builds::{BuildSet, Builds, Reach};
use crate::outline::{Condition, Macro, Name};
use crate::pieces::pieces;

/// The most atoms that are read to evaluate one condition for one build. Beyond, it is unknown.
const MAX_WORK: usize = 16_384;
const MAX_NESTING: usize = 48;
/// The most tokens of a macro that may be expanded in a condition.
const MAX_BODY_LEN: usize = 128;

/// All that a condition depends on.
#[derive(Clone, Copy)]
pub struct Environment<'e> {
    pub macros: &'e Macros,
    pub builds: &'e Builds,
    /// Whether anything in the project may define a macro.
    pub is_defined_somewhere: &'e dyn Fn(&str) -> bool,
}

impl Environment<'_> {
    /// Those of the builds `among` in which `condition`, of the file `text`, holds.
    ///
    /// Every macro that was looked up is added to `asked`.
    pub fn evaluate(
        self,
        (condition, text): (&Condition, &[u8]),
        mut among: BuildSet,
        asked: &mut Vec<Name>,
    ) -> Reach {
        let atoms = match condition {
            Condition::Expression(span) if !among.is_empty() => {
                Atom::all(pieces(text, span.clone()).map(|piece| &text[piece]))
            }
            _ => Vec::new(),
        };
        let mut reach = Reach::NOWHERE;
        while let Some(index) = among.first() {
            let mut evaluation = Evaluation::new(self, index, among, asked);
            let truth = match condition {
                Condition::Expression(_) => evaluation.value(&atoms).truth(),
                Condition::Defined(name, wanted) => {
                    evaluation.is_defined(name).map(|it| it == *wanted)
                }
                Condition::Unset { name, is_guard } => evaluation.is_unset(name, *is_guard),
            };
            let alike = Reach::certain(evaluation.alike);
            match truth {
                Some(true) => reach = reach.or(alike),
                None => reach = reach.or(alike.doubted()),
                Some(false) => {}
            }
            among = among - evaluation.alike;
        }
        reach
    }

    /// The value of the expression `text` in the build at `index`.
    pub fn value(self, text: &[u8], index: usize) -> Value {
        let atoms = Atom::all(pieces(text, 0..text.len()).map(|piece| &text[piece]));
        Evaluation::new(self, index, BuildSet::EMPTY, &mut Vec::new()).value(&atoms)
    }

    /// The value that the project gives `name` in the build at `index`, if it gives just one.
    pub fn defined_value(self, name: &str, index: usize) -> Option<i64> {
        let mut asked = Vec::new();
        let mut evaluation = Evaluation::new(self, index, BuildSet::EMPTY, &mut asked);
        let (candidates, _) = evaluation.candidates(&name.into());
        let values =
            candidates.into_iter().map(|definition| evaluation.value(&atoms_of(definition)));
        values.reduce(Value::or)?.exact()
    }
}

/// The body of `definition`, which is unknown if it could not be part of a condition.
fn atoms_of(definition: &Macro) -> Vec<Atom> {
    let is_code = definition.parts().body.len() > MAX_BODY_LEN
        || definition.body().any(|piece| matches!(piece, b";" | b"{"));
    if is_code { vec![Atom::Other] } else { Atom::all(definition.body()) }
}

/// Whether `name` is spelt as a switch that turns something off, such as `NO_GPU`.
fn is_opt_out(name: &str) -> bool {
    let is_negation =
        |word| matches!(word, "NO" | "DISABLE" | "DISABLED" | "WITHOUT" | "SKIP" | "ONLY");
    !name.starts_with("__") && name.split('_').any(is_negation)
}

struct Evaluation<'m> {
    macros: &'m Macros,
    builds: &'m Builds,
    is_defined_somewhere: &'m dyn Fn(&str) -> bool,
    index: usize,
    /// The builds for which all has gone as for this one.
    alike: BuildSet,
    expanding: Vec<Name>,
    asked: &'m mut Vec<Name>,
    nesting: usize,
    work: usize,
}

impl<'m> Evaluation<'m> {
    fn new(
        environment: Environment<'m>,
        index: usize,
        alike: BuildSet,
        asked: &'m mut Vec<Name>,
    ) -> Self {
        let (Environment { macros, builds, is_defined_somewhere }, expanding) =
            (environment, Vec::new());
        Self {
            macros,
            builds,
            is_defined_somewhere,
            index,
            alike,
            expanding,
            asked,
            nesting: 0,
            work: 0,
        }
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
        let macros @ Macros { compiler, .. } = self.macros;
        self.asked.push(name.clone());
        if macros.blurred.contains(name) {
            return (Vec::new(), Some(Meaning::UNKNOWN));
        }
        let lacking = VersionMacros::named(name) & macros.undefined();
        let predefined = Predefined::of(name, *compiler).filter(|_| lacking.is_empty());
        let (mut candidates, mut count) = (Vec::new(), 0);
        let mut may_be_undefined = false;
        for definition in macros.history(name) {
            count += 1;
            let Branch { reach, is_open } = definition.branch;
            if !self.is_among(reach.possible) {
                continue;
            }
            let is_certain = is_open || self.is_among(reach.certain);
            // Projects give the toolkit's macros a value for builds without the toolkit.
            if predefined.is_some() && !is_certain {
                continue;
            }
            candidates.extend(definition.meaning.map(|meaning| &**meaning));
            may_be_undefined |= definition.meaning.is_none();
            if is_certain {
                return (candidates, may_be_undefined.then_some(Meaning::UNDEFINED));
            }
        }
        let otherwise = match predefined {
            Some(predefined) => self.meaning(&predefined),
            None if !lacking.is_empty() => Meaning::UNDEFINED,
            None if count == Macros::MAX_DEFINITIONS => Meaning::UNKNOWN,
            // What the project defines for some builds, it means to leave undefined in the others.
            None if count > 0 && !name.starts_with("__") => Meaning::UNDEFINED,
            // A plain build turns nothing off.
            None if is_opt_out(name) && !(self.is_defined_somewhere)(name) => Meaning::UNDEFINED,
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
        let is_call = candidates.iter().all(|it| it.parts().parameters.is_some());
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
        let (parameters, arguments) = match (&definition.parts().parameters, arguments) {
            (None, _) => (&[][..], &[][..]),
            (Some(parameters), Some(arguments)) => (&**parameters, arguments),
            (Some(_), None) => return vec![Atom::Other],
        };
        let body = atoms_of(definition);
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
