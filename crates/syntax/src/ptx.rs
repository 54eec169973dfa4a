//! The lexer for PTX, in modules and in `asm` templates.
//!
//! PTX reserves almost nothing (`add: bra add;` is valid), so a word's class comes from its place
//! in the statement. A word that the catalog lacks is a plain name, which makes a slip visible.

use std::ops::{ControlFlow, Range};

use foldhash::HashSet;

use crate::bytes::{self, is_word, peek};
use crate::sink::Sink;
use crate::words::{self, Languages, Meaning};
use crate::{Class, Language, Token, vector};

/// The most registers without a `%` that are remembered.
const MAX_BARE_REGISTERS: usize = 1 << 16;

/// Lexes `source` from `start`. In a template, `is_inline`, `%0` is an operand and `%%` a `%`.
pub fn lex(source: &[u8], start: usize, is_inline: bool, sink: &mut Sink) {
    Lexer { source, sink, is_inline, place: Place::Start, registers: HashSet::default() }
        .run(start);
}

/// Whether the first thing in `source`, comments aside, is the `.version` that opens a module.
pub fn starts_module(source: &[u8]) -> bool {
    let mut at = bytes::skip_space(source, 0);
    while let Some(end) = comment_end(source, at) {
        at = bytes::skip_space(source, end);
    }
    let version = source[at..].strip_prefix(b".version");
    version.is_some_and(|rest| peek(rest.trim_ascii_start(), 0).is_ascii_digit())
}

/// Whether `source` opens like an excerpt of PTX: with a typed opcode for most of its statements.
pub fn looks_like(source: &[u8]) -> bool {
    let (mut typed, mut statements) = (0, 0);
    Sink::run(
        |sink| lex(source, 0, false, sink),
        |batch| {
            statements = batch.iter().filter(|token| &source[token.span()] == b";").count();
            typed = batch.iter().filter(|token| token.class == Class::Type).count();
            ControlFlow::Break(())
        },
    );
    statements > 0 && 2 * typed > statements
}

fn comment_end(source: &[u8], at: usize) -> Option<usize> {
    match source[at..] {
        [b'/', b'/', ..] => Some(bytes::line_end(source, at)),
        [b'/', b'*', ..] => Some(bytes::block_comment_end(source, at)),
        _ => None,
    }
}

/// The end of the number at `start`, which may have a fraction and an exponent.
fn real_end(source: &[u8], start: usize) -> usize {
    let is_part = |byte| is_word(byte) || byte == b'.';
    let end = bytes::skip(source, start, is_part);
    // In `0x1e+2` and `0f3F80000E-1`, the `e` is a digit.
    let has_exponent = matches!(source[end - 1..], [b'e' | b'E', b'+' | b'-', ..])
        && !source[start..end - 1].iter().any(u8::is_ascii_alphabetic);
    if has_exponent { bytes::skip(source, end + 1, is_part) } else { end }
}

struct Lexer<'a, 's> {
    source: &'a [u8],
    sink: &'a mut Sink<'s>,
    is_inline: bool,
    place: Place,
    /// The declared registers whose names have no `%`.
    registers: HashSet<&'a [u8]>,
}

/// Where the lexer stands in a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    /// After the `@` of a predicate.
    Guard,
    /// After an instruction's first word. A name among its operands will have this class.
    Opcode(Class),
    Operands(Class),
    /// In a directive that ends with its line.
    Line,
    /// In `.target`.
    Targets,
    /// In the declaration of registers.
    Registers,
    /// In the declaration of anything else.
    Variables,
    /// After the `=` of a declaration.
    Initializer,
}

impl Lexer<'_, '_> {
    fn run(&mut self, mut at: usize) {
        let source = self.source;
        while let Some(&byte) = source.get(at) {
            at = match bytes::kind(byte) {
                b' ' => bytes::skip_blanks(source, at + 1),
                b'\n' if self.sink.is_closed() => return,
                b'\n' => {
                    if matches!(self.place, Place::Line | Place::Targets) {
                        self.place = Place::Start;
                    }
                    bytes::skip_blanks(source, at + 1)
                }
                b'a' => self.word(at),
                b'%' => self.percent(at),
                b'.' if is_word(peek(source, at + 1)) => self.dotted(at),
                b'0' => self.number(at),
                b'"' => self.string(at),
                b'/' => match comment_end(source, at) {
                    Some(end) => self.emit(at..end, Class::Comment),
                    None => self.emit(at..at + 1, Class::Operator),
                },
                b'#' => self.preprocessor(at),
                b'@' => self.guard(at),
                b',' => bytes::skip_blanks(source, self.punctuation(at, b',')),
                b';' => self.punctuation(at, b';'),
                b'=' | b'+' | b'-' | b'*' | b'!' | b'~' | b'&' | b'|' | b'^' | b'<' | b'>'
                | b'?' => {
                    if byte == b'=' && self.place == Place::Variables {
                        self.place = Place::Initializer;
                    }
                    self.emit(at..at + 1, Class::Operator)
                }
                _ => self.punctuation(at, byte),
            };
        }
    }

    #[inline(always)]
    fn emit(&mut self, span: Range<usize>, class: Class) -> usize {
        let end = span.end;
        self.sink.push(Token::new(span, class, Language::Ptx));
        end
    }

    #[inline(always)]
    fn emit_known(&mut self, span: Range<usize>, meaning: Meaning) -> usize {
        let end = span.end;
        self.sink.push(meaning.token(span, Language::Ptx));
        end
    }

    #[inline(always)]
    fn punctuation(&mut self, at: usize, byte: u8) -> usize {
        self.place = match (byte, self.place) {
            (b';', _) => Place::Start,
            (_, Place::Opcode(class)) => Place::Operands(class),
            (b'{' | b'}', Place::Line | Place::Registers | Place::Variables) => Place::Start,
            (b')', Place::Registers | Place::Variables) => Place::Line,
            (_, place) => place,
        };
        self.emit(at..at + 1, Class::Punctuation)
    }

    fn word(&mut self, start: usize) -> usize {
        let span = start..self.name_end(start + 1);
        let word = &self.source[span.clone()];
        let class = match self.place {
            Place::Start => return self.statement(span),
            Place::Guard => {
                self.place = Place::Start;
                Class::Register
            }
            Place::Registers => {
                if self.registers.len() < MAX_BARE_REGISTERS {
                    self.registers.insert(word);
                }
                Class::Register
            }
            Place::Opcode(class) | Place::Operands(class) => {
                self.place = Place::Operands(class);
                if self.is_register(word) {
                    Class::Register
                } else if peek(self.source, span.end) == b'.'
                    && self.find(&span, &[Class::Instruction]).is_some()
                {
                    // The statement before this one has yet to get its semicolon.
                    return self.statement(span);
                } else {
                    if class == Class::Call {
                        self.place = Place::Operands(self.after_callee(span.end));
                    }
                    if self.place == Place::Operands(Class::Call) { Class::Name } else { class }
                }
            }
            Place::Line if peek(self.source, span.end) == b'(' => Class::Call,
            _ => Class::Name,
        };
        let known = match self.place {
            _ if class == Class::Register => None,
            Place::Targets => self.find(&span, &[Class::Constant]),
            _ => self.find(&span, &[Class::Builtin, Class::Keyword]),
        };
        match known {
            Some(meaning) => self.emit_known(span, meaning),
            None => self.emit(span, class),
        }
    }

    /// In `call (result), callee, (arguments)`, the class of the names after the one ending at `at`.
    fn after_callee(&self, at: usize) -> Class {
        let is_result = peek(self.source, bytes::skip_space(self.source, at)) == b')';
        if is_result { Class::Call } else { Class::Name }
    }

    /// Reads the word that opens a statement: a label or an opcode.
    fn statement(&mut self, span: Range<usize>) -> usize {
        let word = &self.source[span.clone()];
        if peek(self.source, bytes::skip_blanks(self.source, span.end)) == b':' {
            return self.emit(span, Class::Label);
        }
        self.place = Place::Opcode(match word {
            b"bra" | b"brx" => Class::Label,
            b"call" => Class::Call,
            _ => Class::Name,
        });
        match self.find(&span, &[Class::Instruction]) {
            Some(meaning) => self.emit_known(span, meaning),
            None => {
                // A macro, or the name of a function whose `.func` is on the line before.
                if peek(self.source, span.end) != b'.' {
                    self.place = Place::Line;
                }
                self.emit(span, Class::Name)
            }
        }
    }

    fn is_register(&self, word: &[u8]) -> bool {
        // `.reg .b32 r<4>` declares `r0` to `r3`.
        let digits = || word.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        !self.registers.is_empty()
            && (self.registers.contains(word)
                || self.registers.contains(&word[..word.len() - digits()]))
    }

    /// In a template, a name may hold `%=`, which the compiler makes unique to the statement.
    #[inline(always)]
    fn name_end(&self, at: usize) -> usize {
        let mut end = bytes::skip_word(self.source, at);
        while self.is_inline && self.source[end..].starts_with(b"%=") {
            end = bytes::skip_word(self.source, end + 2);
        }
        end
    }

    #[inline(always)]
    fn percent(&mut self, start: usize) -> usize {
        let source = self.source;
        let name = start + usize::from(self.is_inline && peek(source, start + 1) == b'%');
        let mut end = self.name_end(name + 1);
        if end == name + 1 {
            let close = bytes::skip_word(source, source.len().min(end + 1));
            if !(self.is_inline && peek(source, end) == b'[' && peek(source, close) == b']') {
                return self.emit(start..end, Class::Operator);
            }
            end = close + 1;
        }
        match self.place {
            Place::Start if peek(source, end) == b':' => {
                return self.emit(start..end, Class::Label);
            }
            Place::Registers => return self.emit(start..end, Class::Register),
            Place::Guard => self.place = Place::Start,
            Place::Opcode(class) => self.place = Place::Operands(class),
            _ => {}
        }
        let may_be_known = words::may_follow_percent(source[name + 1], peek(source, name + 2));
        match may_be_known.then(|| self.find(&(name..end), &[Class::Builtin])).flatten() {
            Some(meaning) => self.emit_known(start..end, meaning),
            None => self.emit(start..end, Class::Register),
        }
    }

    #[inline(always)]
    fn dotted(&mut self, start: usize) -> usize {
        use Class::{Directive, Modifier, Qualifier, Type};
        let source = self.source;
        let mut end = bytes::skip(source, start + 1, is_word);
        while matches!(source[end..], [b':', b':', next, ..] if is_word(next)) {
            end = bytes::skip_word(source, end + 2);
            // A ratio, as in `.sp::2:4`.
            if matches!(source[end - 1..], [b'0'..=b'9', b':', b'0'..=b'9', ..]) {
                end = bytes::skip_word(source, end + 1);
            }
        }
        let (span, word) = (start..end, &source[start..end]);
        let meaning = match self.place {
            Place::Opcode(_) => self.find(&span, &[Type, Qualifier, Modifier]),
            Place::Operands(_) => self.find(&span, &[Modifier, Type]),
            _ => self.find(&span, &[Qualifier, Directive, Type, Modifier]),
        };
        let in_opcode = matches!(self.place, Place::Opcode(_));
        let Some(meaning) = meaning else {
            // `.5` is a number, though `.2d` is a modifier.
            let is_number = word[1].is_ascii_digit() && !(in_opcode && is_word(source[start - 1]));
            return if is_number { self.number(start) } else { self.emit(start..end, Class::Name) };
        };
        self.emit_known(start..end, meaning);
        if in_opcode || matches!(self.place, Place::Operands(_) | Place::Initializer) {
            return end;
        }
        self.place = match word {
            _ if meaning.sense.class == Type && self.place != Place::Start => self.place,
            _ if meaning.sense.class == Type => Place::Line,
            b".reg" => Place::Registers,
            b".target" => Place::Targets,
            b".source_begin" => return self.foreign_source(end),
            _ if meaning.sense.class == Qualifier => Place::Variables,
            _ if self.place == Place::Start => Place::Line,
            _ => self.place,
        };
        end
    }

    /// Reads the text in another language that `.source_begin`, ending at `at`, introduces.
    fn foreign_source(&mut self, at: usize) -> usize {
        const CLOSER: &[u8] = b".source_end";
        let start = bytes::skip_space(self.source, at);
        let closed = bytes::past(self.source, start, CLOSER);
        let end = closed.map_or(self.source.len(), |end| end - CLOSER.len());
        if start < end {
            self.emit(start..bytes::trim_end(self.source, start, end), Class::String);
        }
        end
    }

    #[inline(always)]
    fn number(&mut self, start: usize) -> usize {
        let mut end = bytes::skip(self.source, start + 1, is_word);
        if matches!(peek(self.source, end), b'.' | b'+' | b'-') {
            end = real_end(self.source, start);
        }
        if let Place::Opcode(class) = self.place {
            self.place = Place::Operands(class);
        }
        self.emit(start..end, Class::Number)
    }

    /// Strings have no escapes. One may span lines, but more likely it is just not finished.
    fn string(&mut self, start: usize) -> usize {
        let source = self.source;
        let stop = bytes::skip(source, start + 1, |byte| byte != b'"' && !bytes::is_newline(byte));
        let end = match peek(source, stop) {
            b'"' => stop + 1,
            _ => bytes::past(source, stop, b"\"")
                .filter(|&end| peek(source, end) == b';')
                .unwrap_or(stop),
        };
        self.emit(start..end, Class::String)
    }

    /// ptxas has no preprocessor, but people run one first.
    fn preprocessor(&mut self, start: usize) -> usize {
        if self.place == Place::Start {
            self.place = Place::Line;
        }
        let end = bytes::skip(self.source, start + 1, |byte| byte.is_ascii_lowercase());
        self.emit(start..end, Class::Preprocessor)
    }

    fn guard(&mut self, start: usize) -> usize {
        if peek(self.source, start + 1) == b'@' {
            let span = start..bytes::skip_word(self.source, start + 2);
            if let Some(meaning) = self.find(&span, &[Class::Directive]) {
                self.place = Place::Line;
                return self.emit_known(span, meaning);
            }
        }
        self.place = Place::Guard;
        self.emit(start..start + 1, Class::Operator)
    }

    /// The meaning in PTX of the word at `span` that has the earliest of `classes`.
    #[inline(always)]
    fn find<const N: usize>(&self, span: &Range<usize>, classes: &[Class; N]) -> Option<Meaning> {
        const PTX: Languages = Languages::of(&[Language::Ptx]);
        let word = &self.source[span.clone()];
        let meanings = match vector::window(self.source, span.start) {
            Some(window) => words::meanings_in(window, word),
            None => words::meanings(word),
        };
        if let Some(only) = meanings.only() {
            let counts = only.sense.languages == PTX && classes.contains(&only.sense.class);
            return counts.then_some(only);
        }
        let mut best = (N, None);
        for meaning in meanings.filter(|meaning| meaning.sense.languages == PTX) {
            match classes.iter().position(|&class| class == meaning.sense.class) {
                Some(rank) if rank < best.0 => best = (rank, Some(meaning)),
                _ => {}
            }
        }
        best.1
    }
}
