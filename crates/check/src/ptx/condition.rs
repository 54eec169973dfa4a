//! What nvcc's optimiser may know of the conditions in a function.
//!
//! A condition is a constant, which drops one branch; or depends on the thread or on the kernel's
//! arguments, which keeps both; or cannot be told, since a name in it may be a constant.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warplight_catalog::{Api, Kind};
use warplight_syntax::Class;

use crate::builds::{BuildSet, Builds, Reach};
use crate::code::Code;
use crate::preprocessor::{Atom, Compiler, Predefined, Value, evaluate};

/// The most tokens of a condition or a constant that are read, with their constants expanded.
const MAX_LEN: usize = 128;

/// What a name stands for.
#[derive(Clone)]
enum Binding {
    RunTime,
    Constant(Vec<Atom>),
    Unknown,
}

/// The builds that keep each branch of a condition.
#[derive(Clone, Copy)]
pub struct Branches {
    pub taken: Reach,
    pub skipped: Reach,
}

pub struct Conditions<'c> {
    code: &'c Code<'c>,
    builds: &'c Builds,
    /// The builds that are asked about.
    live: BuildSet,
    bindings: FxHashMap<&'c [u8], Binding>,
    /// What each declaration in scope has hidden, to be put back at the end of its block.
    hidden: Vec<(&'c [u8], Option<Binding>)>,
}

impl<'c> Conditions<'c> {
    pub fn new(code: &'c Code<'c>, builds: &'c Builds, live: BuildSet) -> Self {
        let mut this =
            Self { code, builds, live, bindings: FxHashMap::default(), hidden: Vec::new() };
        let mut depth = 0usize;
        for directive in &code.directives {
            let (name, binding) = match (code.parts(directive), code.definition(directive)) {
                (([b'i', b'f', ..], _), _) => {
                    depth += 1;
                    continue;
                }
                ((b"endif", _), _) => {
                    depth = depth.saturating_sub(1);
                    continue;
                }
                ((b"undef", &[name, ..]), _) => (name, Binding::Unknown),
                // Under a conditional, the build may choose another value.
                (_, Some(definition)) if depth == 0 && definition.parameters.is_none() => {
                    let atoms = definition.body.iter().map(|&token| Atom::new(code, token));
                    (
                        definition.name,
                        this.expand(atoms).map_or(Binding::Unknown, Binding::Constant),
                    )
                }
                (_, Some(definition)) => (definition.name, Binding::Unknown),
                _ => continue,
            };
            let known = this.bindings.entry(code.text_of(name));
            known.and_modify(|known| *known = Binding::Unknown).or_insert(binding);
        }
        this
    }

    /// A mark for [`Self::close_scope`].
    pub fn open_scope(&self) -> usize {
        self.hidden.len()
    }

    pub fn close_scope(&mut self, mark: usize) {
        for (name, hidden) in self.hidden.drain(mark..).rev() {
            match hidden {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(name),
            };
        }
    }

    /// Declares the name at `index` as a parameter. Only a kernel is never inlined into its caller.
    pub fn declare_parameter(&mut self, index: usize, is_kernels: bool) {
        self.bind(index, if is_kernels { Binding::RunTime } else { Binding::Unknown });
    }

    /// Declares the name at `index`, which has the `value` of these tokens.
    pub fn declare(&mut self, index: usize, value: Range<usize>, is_constant: bool) {
        let binding = match self.atoms(value.clone()) {
            _ if self.varies(value) => Binding::RunTime,
            // A `bool` or a narrow type would convert any other value.
            Some(atoms) if is_constant && self.fits_type(index, &atoms) => {
                let (open, close) = (Atom::Sign(b"("), Atom::Sign(b")"));
                Binding::Constant([vec![open], atoms, vec![close]].concat())
            }
            _ => Binding::Unknown,
        };
        self.bind(index, binding);
    }

    /// Notes that the name at `index` may from now on have the `value` of these tokens.
    pub fn assign(&mut self, index: usize, value: Range<usize>) {
        let varies = self.varies(value);
        if let Some(binding) = self.bindings.get_mut(self.code.word(index))
            && !(varies && matches!(binding, Binding::RunTime))
        {
            *binding = Binding::Unknown;
        }
    }

    /// Forgets the constants that were declared since `mark`, as a loop changes its counters.
    pub fn forget_constants(&mut self, mark: usize) {
        for (name, _) in &self.hidden[mark..] {
            if let Some(binding @ Binding::Constant(_)) = self.bindings.get_mut(name) {
                *binding = Binding::Unknown;
            }
        }
    }

    /// The branches of the condition that is `tokens`.
    pub fn branches(&self, tokens: Range<usize>) -> Branches {
        let code = self.code;
        if tokens.is_empty() || tokens.len() > MAX_LEN {
            return self.either(false);
        }
        let outer: Vec<usize> = self.outside_brackets(tokens.clone()).collect();
        let find =
            |signs: &[&[u8]]| outer.iter().copied().find(|&at| signs.contains(&code.word(at)));
        if find(&[b"?", b",", b";", b"="]).is_some() {
            return self.comparison(tokens);
        }
        let sides =
            |at: usize| (self.branches(tokens.start..at), self.branches(at + 1..tokens.end));
        if let Some((left, right)) = find(&[b"||", b"or"]).map(sides) {
            let taken = left.taken.or(left.skipped.and(right.taken));
            return Branches { taken, skipped: left.skipped.and(right.skipped) };
        }
        if let Some((left, right)) = find(&[b"&&", b"and"]).map(sides) {
            let skipped = left.skipped.or(left.taken.and(right.skipped));
            return Branches { taken: left.taken.and(right.taken), skipped };
        }
        match outer[..] {
            [open] if code.word(open) == b"(" => self.branches(open + 1..tokens.end - 1),
            [not, open] if (code.word(not), code.word(open)) == (b"!", b"(") => {
                let Branches { taken, skipped } = self.branches(open..tokens.end);
                Branches { taken: skipped, skipped: taken }
            }
            _ => self.comparison(tokens),
        }
    }

    /// The branches of `subject == label`, for a `case`.
    pub fn equality(&self, subject: Range<usize>, label: Range<usize>) -> Branches {
        let Some((left, right)) = self.atoms(subject.clone()).zip(self.atoms(label)) else {
            return self.either(false);
        };
        if self.is_run_time(subject, &left) {
            return self.either(true);
        }
        let sign = |text| vec![Atom::Sign(text)];
        let parts = [sign(b"("), left, sign(b")"), sign(b"=="), sign(b"("), right, sign(b")")];
        self.constant(&parts.concat())
    }

    /// Both branches, which are kept or else only may be.
    pub fn either(&self, is_certain: bool) -> Branches {
        let all = Reach::certain(self.live);
        let reach = if is_certain { all } else { all.doubted() };
        Branches { taken: reach, skipped: reach }
    }

    fn comparison(&self, tokens: Range<usize>) -> Branches {
        match self.atoms(tokens.clone()) {
            Some(atoms) if self.is_run_time(tokens, &atoms) => self.either(true),
            Some(atoms) => self.constant(&atoms),
            None => self.either(false),
        }
    }

    /// The branches of `atoms`, in the builds that settle them.
    fn constant(&self, atoms: &[Atom]) -> Branches {
        let predefined = |atom: &Atom| match atom {
            Atom::Name(name) => Predefined::of(name, Compiler::Nvcc),
            _ => None,
        };
        let macros: Vec<_> = atoms.iter().map(predefined).collect();
        let is_uniform = macros.iter().all(Option::is_none);
        let (mut holds, mut fails, mut truth) = (BuildSet::EMPTY, BuildSet::EMPTY, None);
        for (wanted, builds) in [(true, &mut holds), (false, &mut fails)] {
            *builds = self.builds.such_that(|build| {
                let value = |(atom, known): (&Atom, &Option<Predefined>)| match (atom, known) {
                    (_, Some(known)) => Atom::Value(known.meaning(build).value),
                    (Atom::Name(_), None) => Atom::Value(Value::UNKNOWN),
                    _ => atom.clone(),
                };
                if truth.is_none() || !is_uniform {
                    let atoms: Vec<Atom> = atoms.iter().zip(&macros).map(value).collect();
                    truth = Some(evaluate(&atoms).truth());
                }
                truth == Some(Some(wanted))
            });
        }
        let reach = |yes, no| Reach { certain: self.live & yes, possible: self.live - no };
        Branches { taken: reach(holds, fails), skipped: reach(fails, holds) }
    }

    /// Whether `tokens`, which expand to `atoms`, have a value that no compiler can know.
    fn is_run_time(&self, tokens: Range<usize>, atoms: &[Atom]) -> bool {
        let is_understood = |at: usize| match self.code.class(at) {
            Class::Number | Class::Operator | Class::Punctuation | Class::Type => true,
            _ if self.code.word(at + 1) == b"(" => false,
            _ => match self.bindings.get(self.code.word(at)) {
                _ if self.is_member(at) || self.is_variable(at) => true,
                Some(Binding::Constant(atoms)) => evaluate(atoms).exact().is_some_and(|it| it != 0),
                _ => matches!(self.code.word(at), b"nullptr" | b"NULL"),
            },
        };
        // `x * 0` is zero and an unsigned `x < 0` is false, whatever `x` is.
        let is_zero = |atom: &Atom| matches!(atom, Atom::Value(value) if value.exact() == Some(0));
        let folds = atoms.array_windows().any(|pair| match pair {
            [Atom::Sign(b"*" | b"&" | b"<" | b">="), zero] => is_zero(zero),
            [zero, Atom::Sign(b"*" | b"&" | b">" | b"<=")] => is_zero(zero),
            _ => false,
        });
        let is_start = |at: usize| at == tokens.start && self.is_counter_at_zero(at);
        !folds
            && self.varies(tokens.clone())
            && tokens.clone().all(|at| is_understood(at) || is_start(at))
    }

    /// Whether a loop's `i < n` begins at `index`, with `i` still zero.
    fn is_counter_at_zero(&self, index: usize) -> bool {
        matches!(self.bindings.get(self.code.word(index)), Some(Binding::Constant(_)))
            && matches!(self.code.word(index + 1), b"<" | b"!=")
    }

    /// Whether `tokens` compute something from a value that is known only at run time.
    fn varies(&self, tokens: Range<usize>) -> bool {
        let may_ignore_it = |at: usize| {
            matches!(self.code.word(at), b"?" | b"&&" | b"||" | b"{")
                || self.code.word(at + 1) == b"("
                    && (self.code.class(at) == Class::Keyword || self.code.is_name(at))
                    && self.code.tokens[at].api.is_none()
        };
        tokens.len() <= MAX_LEN
            && tokens.clone().any(|at| self.is_variable(at))
            && !tokens.into_iter().any(may_ignore_it)
    }

    fn is_variable(&self, index: usize) -> bool {
        let is_built_in = || {
            let entry = self.code.tokens[index].entry().map(|id| id.entry());
            // `threadIdx` and its kin have members. `warpSize` has none, and other compilers fold it.
            entry.is_some_and(|entry| (entry.api, entry.kind) == (Api::CudaDevice, Kind::Variable))
                && self.code.word(index + 1) == b"."
        };
        !self.is_member(index)
            && match self.bindings.get(self.code.word(index)) {
                Some(binding) => matches!(binding, Binding::RunTime),
                None => is_built_in(),
            }
    }

    fn is_member(&self, index: usize) -> bool {
        matches!(self.code.word_before(index, 1), b"." | b"->")
    }

    fn fits_type(&self, index: usize, value: &[Atom]) -> bool {
        let is_truth = |atom: &Atom| {
            matches!(atom, Atom::Sign(b"==" | b"!=" | b"<" | b"<=" | b">" | b">=" | b"!"))
        };
        match self.code.word_before(index, 1) {
            b"int" | b"auto" | b"long" | b"unsigned" | b"size_t" => true,
            b"bool" => value.iter().any(is_truth) || matches!(evaluate(value).exact(), Some(0 | 1)),
            _ => false,
        }
    }

    fn bind(&mut self, index: usize, binding: Binding) {
        let name = self.code.word(index);
        self.hidden.push((name, self.bindings.insert(name, binding)));
    }

    fn atoms(&self, tokens: Range<usize>) -> Option<Vec<Atom>> {
        self.expand(self.code.tokens.get(tokens)?.iter().map(|&token| Atom::new(self.code, token)))
    }

    /// `atoms` with their constants put in, unless that is too long.
    fn expand(&self, atoms: impl Iterator<Item = Atom>) -> Option<Vec<Atom>> {
        let mut expanded = Vec::new();
        for atom in atoms {
            match &atom {
                Atom::Name(name) => match self.bindings.get(name.as_bytes()) {
                    Some(Binding::Constant(value)) => expanded.extend_from_slice(value),
                    _ => expanded.push(atom),
                },
                _ => expanded.push(atom),
            }
            if expanded.len() > MAX_LEN {
                return None;
            }
        }
        Some(expanded)
    }

    /// The indices among `tokens` that no bracket there holds. Of a pair, only the first is given.
    pub fn outside_brackets(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> + use<'c> {
        let code = self.code;
        let next = move |&at: &usize| match code.word(at) {
            b"(" | b"[" | b"{" => Some(code.blocks().closer(at).max(at) + 1),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(tokens.start), next).take_while(move |&at| at < tokens.end)
    }
}
