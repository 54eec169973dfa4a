//! The expressions of `#if`.

use super::value::Value;
use crate::outline::{Name, name};
use crate::pieces::is_name;

/// The deepest nesting that is evaluated. Anything deeper is unknown.
const MAX_DEPTH: usize = 128;

/// Binary operators, loosest first.
const LEVELS: [&[&[u8]]; 10] = [
    &[b"||"],
    &[b"&&"],
    &[b"|"],
    &[b"^"],
    &[b"&"],
    &[b"==", b"!="],
    &[b"<", b"<=", b">", b">="],
    &[b"<<", b">>"],
    &[b"+", b"-"],
    &[b"*", b"/", b"%"],
];
const OTHER_SIGNS: [&[u8]; 8] = [b"(", b")", b",", b"!", b"~", b"?", b":", b"##"];

/// A token of a condition or of a macro.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Name(Name),
    Value(Value),
    Sign(&'static [u8]),
    Defined,
    /// A name between `<` and `>`, or quotes.
    Header(Name),
    /// Anything that makes a condition unknown.
    Other,
}

impl Atom {
    /// The atoms of an expression that has these `pieces`.
    pub fn all<'p>(pieces: impl Iterator<Item = &'p [u8]>) -> Vec<Self> {
        let (mut pieces, mut atoms) = (pieces.peekable(), Vec::new());
        while let Some(piece) = pieces.next() {
            let is_operand = matches!(&atoms[..], [.., Self::Name(name), Self::Sign(b"(")] if name.starts_with("__has_include") || name.ends_with("HAS_INCLUDE"));
            atoms.push(match piece {
                b"<" if is_operand => {
                    let parts: Vec<&[u8]> =
                        pieces.by_ref().take_while(|&piece| piece != b">").collect();
                    Self::Header(name(&parts.concat()))
                }
                _ => Self::new(piece),
            });
        }
        atoms
    }

    fn new(piece: &[u8]) -> Self {
        let sign =
            || LEVELS.iter().copied().flatten().chain(&OTHER_SIGNS).find(|&&sign| sign == piece);
        match piece {
            [b'0'..=b'9', ..] => Value::of_literal(piece).map_or(Self::Other, Self::Value),
            [b'"', header @ .., _] => Self::Header(name(header)),
            b"defined" => Self::Defined,
            b"not" => Self::Sign(b"!"),
            b"and" => Self::Sign(b"&&"),
            b"or" => Self::Sign(b"||"),
            b"true" => Self::Value(1.into()),
            b"false" => Self::Value(0.into()),
            _ if is_name(piece) => Self::Name(name(piece)),
            _ => sign().map_or(Self::Other, |sign| Self::Sign(sign)),
        }
    }
}

/// The value of `atoms`, in which macros have been expanded. What is malformed is unknown.
pub fn evaluate(atoms: &[Atom]) -> Value {
    let mut parser = Parser(atoms);
    parser.conditional(0).filter(|_| parser.0.is_empty()).unwrap_or(Value::UNKNOWN)
}

struct Parser<'a>(&'a [Atom]);

impl Parser<'_> {
    fn conditional(&mut self, depth: usize) -> Option<Value> {
        let condition = self.binary(0, depth)?;
        if self.take(b"?").is_none() {
            return Some(condition);
        }
        let yes = self.conditional(depth + 1)?;
        self.take(b":")?;
        let no = self.conditional(depth + 1)?;
        let either = yes.or(no);
        let taken = condition.truth().map_or(either, |truth| if truth { yes } else { no });
        Some(Value { is_unsigned: either.is_unsigned, ..taken })
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Option<Value> {
        let mut value = self.unary(depth)?;
        while let [Atom::Sign(sign), rest @ ..] = self.0
            && !matches!(sign, [b')'])
            && let Some(level) = (loosest..LEVELS.len()).find(|&it| LEVELS[it].contains(sign))
        {
            self.0 = rest;
            value = value.apply(sign, self.binary(level + 1, depth + 1)?);
        }
        Some(value)
    }

    fn unary(&mut self, depth: usize) -> Option<Value> {
        let first = self.0.split_off_first().filter(|_| depth < MAX_DEPTH)?;
        match first {
            Atom::Value(value) => Some(*value),
            Atom::Sign(b"(") => self.conditional(depth + 1).filter(|_| self.take(b")").is_some()),
            Atom::Sign(b"!") => Some(self.unary(depth + 1)?.not()),
            Atom::Sign(b"+") => self.unary(depth + 1),
            Atom::Sign(b"-") => Some(Value::from(0).apply(b"-", self.unary(depth + 1)?)),
            Atom::Sign(b"~") => Some(Value::from(-1).apply(b"-", self.unary(depth + 1)?)),
            _ => None,
        }
    }

    fn take(&mut self, sign: &'static [u8]) -> Option<()> {
        self.0 = self.0.strip_prefix(&[Atom::Sign(sign)])?;
        Some(())
    }
}
