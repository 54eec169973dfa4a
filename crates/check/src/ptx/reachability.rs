//! Which builds keep an `asm` statement once nvcc has dropped dead code. ptxas never sees the rest.
//!
//! Statements are read as far as their keywords and brackets show them, in one pass. Whatever is
//! not understood, such as a macro or a lambda, leaves the code that it governs only possibly kept.

use std::ops::Range;

use warplight_syntax::Class;

use super::condition::{Branches, Conditions};
use crate::builds::{BuildSet, Builds, Reach};
use crate::code::{Code, is_upper_case};

/// The deepest statements that are read.
const MAX_DEPTH: usize = 100;

/// The most tokens of a label, and between a function's parameters and its body.
const MAX_HEAD_LEN: usize = 32;

pub struct Reachability {
    /// The index of the `(` of each `asm` statement, with the builds that keep the statement.
    statements: Vec<(usize, Reach)>,
    unknown: Reach,
}

impl Reachability {
    pub fn new<'c>(code: &'c Code<'c>, builds: &'c Builds, live: BuildSet) -> Self {
        let all = Reach::certain(live);
        let mut walker = Walker {
            code,
            conditions: Conditions::new(code, builds, live),
            all,
            outer: all,
            flow: all,
            switch: None,
            exits: 0,
            depth: 0,
            statements: Vec::new(),
        };
        // The code is followed by the body of each macro.
        let ends = (code.plain_len..code.tokens.len()).filter(|&at| code.class(at) == Class::Plain);
        let mut start = 0;
        for end in ends.chain([code.tokens.len()]) {
            walker.branch(all, |walker| walker.block(start..end));
            start = end + 1;
        }
        Self { statements: walker.statements, unknown: all.doubted() }
    }

    /// The builds that keep the statement whose template begins with the token at `index`.
    pub fn of(&self, code: &Code, index: usize) -> Reach {
        let open = code.blocks().opener(index);
        let found = self.statements.binary_search_by_key(&open, |&(open, _)| Some(open));
        found.map_or(self.unknown, |found| self.statements[found].1)
    }
}

pub fn is_asm(word: &[u8]) -> bool {
    matches!(word, b"asm" | b"__asm" | b"__asm__")
}

struct Switch {
    subject: Range<usize>,
    /// The builds in which no `case` so far matches.
    unmatched: Reach,
}

struct Walker<'c> {
    code: &'c Code<'c>,
    conditions: Conditions<'c>,
    all: Reach,
    /// The builds that keep the innermost branch.
    outer: Reach,
    /// The builds in which the next statement is reached from the start of that branch.
    flow: Reach,
    switch: Option<Switch>,
    /// How many statements so far may leave a function or jump to a label.
    exits: usize,
    depth: usize,
    statements: Vec<(usize, Reach)>,
}

impl Walker<'_> {
    /// Has `read` read code that is entered in the builds `entered`, and return where it ends.
    /// Returns that with the builds in which the code, once entered, runs to its end.
    fn branch(&mut self, entered: Reach, read: impl FnOnce(&mut Self) -> usize) -> (usize, Reach) {
        let (outer, flow) = (self.outer, self.flow);
        (self.outer, self.flow) = (outer.and(flow).and(entered), self.all);
        let end = read(self);
        self.outer = outer;
        (end, std::mem::replace(&mut self.flow, flow))
    }

    fn block(&mut self, tokens: Range<usize>) -> usize {
        let (scope, mut at) = (self.conditions.open_scope(), tokens.start);
        while at < tokens.end {
            at = self.statement(at..tokens.end).max(at + 1);
            // A jump under an `#if` does not hold for the builds that take another branch of it.
            if self.flow.possible.is_empty() && self.follows_conditional(at) {
                self.flow = self.all.doubted();
            }
        }
        self.conditions.close_scope(scope);
        tokens.end
    }

    /// Reads the statement with which `rest` begins, and returns its end.
    fn statement(&mut self, rest: Range<usize>) -> usize {
        if self.depth == MAX_DEPTH {
            self.flow = self.flow.doubted();
            return rest.end;
        }
        self.depth += 1;
        let (code, at) = (self.code, self.labels(rest.clone()));
        let open = at + 1 + usize::from(code.word(at + 1) == b"constexpr");
        let (end, has_head) = (rest.end, open < rest.end && code.word(open) == b"(");
        let next = match code.word(at) {
            _ if at >= end => end,
            b"{" => self.block(self.inside(at, end)) + 1,
            b"if" if has_head => self.conditional(self.inside(open, end), end),
            b"for" | b"while" if has_head => self.repetition(self.inside(open, end), end),
            b"switch" if has_head => self.selection(self.inside(open, end), end),
            // Its `while (...);` is then read as a loop with no body.
            b"do" => {
                let (next, falls) = self.branch(self.all, |walker| walker.statement(at + 1..end));
                self.flow = self.flow.and(falls.or(self.all.doubted()));
                next
            }
            _ => self.simple(at..end),
        };
        self.depth -= 1;
        next.min(end)
    }

    /// Reads the labels with which `rest` begins, and returns their end.
    fn labels(&mut self, Range { start: mut at, end }: Range<usize>) -> usize {
        let code = self.code;
        loop {
            let len = if code.word(at) == b"case" { MAX_HEAD_LEN } else { 2 };
            let Some(colon) = (at + 1..end.min(at + len)).find(|&at| code.word(at) == b":") else {
                return at;
            };
            let entered = match (code.word(at), &mut self.switch) {
                (b"case", Some(switch)) => {
                    let matches = self.conditions.equality(switch.subject.clone(), at + 1..colon);
                    switch.unmatched = switch.unmatched.and(matches.skipped);
                    matches.taken
                }
                // A later `case` may yet match a constant, so this is compared with no label at all.
                (b"default", Some(switch)) => {
                    let matches = self.conditions.equality(switch.subject.clone(), at..at);
                    switch.unmatched.and(matches.taken)
                }
                _ => self.all.doubted(),
            };
            (self.flow, at) = (self.flow.or(entered), colon + 1);
        }
    }

    /// Reads an `if` from its `condition` on.
    fn conditional(&mut self, condition: Range<usize>, end: usize) -> usize {
        let Branches { taken, skipped } = self.conditions.branches(condition.clone());
        let (at, first) = self.branch(taken, |walker| walker.statement(condition.end + 1..end));
        let (at, second) = match self.code.word(at) {
            b"else" if at < end => self.branch(skipped, |walker| walker.statement(at + 1..end)),
            _ => (at, self.all),
        };
        let either = taken.and(first).or(skipped.and(second));
        self.flow = self.flow.and(either.or(first.and(second)));
        at
    }

    /// Reads a `for` or a `while` from its `head` on.
    fn repetition(&mut self, head: Range<usize>, end: usize) -> usize {
        let (code, scope) = (self.code, self.conditions.open_scope());
        let mut semicolons =
            self.conditions.outside_brackets(head.clone()).filter(|&at| code.word(at) == b";");
        let condition = match (semicolons.next(), semicolons.next()) {
            (Some(first), Some(second)) => {
                self.note_value(head.start..first, true);
                first + 1..second
            }
            _ => head.clone(),
        };
        let branches = |walker: &Self| match condition.is_empty() {
            true => Branches { taken: walker.all, skipped: Reach::NOWHERE },
            false => walker.conditions.branches(condition.clone()),
        };
        let first = branches(self);
        self.conditions.forget_constants(scope);
        let ends = Reach::certain(branches(self).skipped.possible);
        let (at, falls) = self.branch(first.taken, |walker| walker.statement(head.end + 1..end));
        // Whether a `break` is reached is not followed.
        self.flow = self.flow.and(first.skipped.or(falls.and(ends)).or(self.all.doubted()));
        self.conditions.close_scope(scope);
        at
    }

    /// Reads a `switch` from its `subject` on.
    fn selection(&mut self, subject: Range<usize>, end: usize) -> usize {
        let (body, exits) = (subject.end + 1..end, self.exits);
        let outer = self.switch.replace(Switch { subject, unmatched: self.all });
        let (at, _) = self.branch(self.all, |walker| {
            walker.flow = Reach::NOWHERE;
            walker.statement(body)
        });
        self.switch = outer;
        if self.exits > exits {
            self.flow = self.flow.doubted();
        }
        at
    }

    /// Reads a statement that no keyword of control begins, or a declaration with its body.
    fn simple(&mut self, Range { start, end }: Range<usize>) -> usize {
        let (code, first) = (self.code, self.code.word(start));
        let setting = code.blocks().setting(start);
        let is_in_function = setting.in_kernel || setting.in_device_function;
        let (mut at, mut close, mut parameters) = (start, start, None);
        while at < end && (at < close || code.word(at) != b";") {
            match code.word(at) {
                b"(" if at >= close => {
                    close = self.inside(at, end).end;
                    parameters = Some(at + 1..close);
                }
                b"{" => {
                    let parameters = parameters.take().filter(|it| it.end + MAX_HEAD_LEN > at);
                    at = self.body(parameters, self.inside(at, end), is_in_function);
                    if at >= close {
                        break;
                    }
                }
                // A macro may stand for the head of the statement that this keyword begins.
                b"if" | b"for" | b"while" | b"switch" | b"do" if at > start && at >= close => {
                    let (next, falls) = self.branch(self.all.doubted(), |it| it.statement(at..end));
                    self.flow = self.flow.and(falls.or(self.all.doubted()));
                    return next;
                }
                word if is_asm(word) => {
                    let open = (at..end.min(at + 5)).find(|&at| code.word(at) == b"(");
                    let reach = self.outer.and(self.flow);
                    let reach = if at == start { reach } else { reach.doubted() };
                    self.statements.extend(open.map(|open| (open, reach)));
                }
                _ => {}
            }
            at += 1;
        }
        let is_macro = is_upper_case(first) && matches!(code.word(start + 1), b"(" | b";");
        match first {
            b"break" | b"continue" => self.flow = Reach::NOWHERE,
            b"return" | b"goto" | b"__builtin_unreachable" => {
                (self.flow, self.exits) = (Reach::NOWHERE, self.exits + 1);
            }
            // It may stand for a jump.
            _ if is_macro && is_in_function => {
                (self.flow, self.exits) = (self.flow.doubted(), self.exits + 1);
            }
            _ => self.note_value(start..at.min(end), false),
        }
        at + 1
    }

    /// Reads what the braces of a declaration hold. Inside a function that is a lambda, a local
    /// class or the block of a macro, none of which need be compiled.
    fn body(
        &mut self,
        parameters: Option<Range<usize>>,
        body: Range<usize>,
        is_local: bool,
    ) -> usize {
        let (code, scope) = (self.code, self.conditions.open_scope());
        let is_kernel = !is_local && code.blocks().setting(body.start - 1).in_kernel;
        for at in parameters
            .into_iter()
            .flat_map(|list| self.conditions.outside_brackets(list))
            .collect::<Vec<_>>()
        {
            if code.class(at) == Class::Name
                && matches!(code.word(at + 1), b"," | b")" | b"[" | b"=")
            {
                self.conditions.declare_parameter(at, is_kernel);
            }
        }
        let entered = if is_local { self.all.doubted() } else { self.all };
        let (end, _) = self.branch(entered, |walker| walker.block(body));
        self.conditions.close_scope(scope);
        end
    }

    /// Notes the names that the statement `tokens` declares with a value, or assigns to.
    fn note_value(&mut self, tokens: Range<usize>, is_counter: bool) {
        let code = self.code;
        let outer: Vec<usize> = self.conditions.outside_brackets(tokens.clone()).collect();
        let says = |word: &[u8]| outer.iter().any(|&at| code.word(at) == word);
        let is_constant = is_counter || says(b"const") || says(b"constexpr");
        let mut is_declaration = false;
        for part in outer.split(|&at| code.word(at) == b",") {
            let Some(&sign) = part.iter().find(|&&at| code.word(at) == b"=") else { continue };
            let name = sign.wrapping_sub(1);
            let after = outer.partition_point(|&at| at <= part[part.len() - 1]);
            let value = sign + 1..outer.get(after).copied().unwrap_or(tokens.end);
            if sign == tokens.start || !code.is_name(name) {
                continue;
            }
            let is_lone = name == part[0];
            let is_target = matches!(code.word_before(name, 1), b"." | b"->" | b"::")
                || code.word(part[0]) == b"*";
            is_declaration |= !is_lone && !is_target;
            match is_declaration {
                true => self.conditions.declare(name, value, is_constant),
                false if is_lone => self.conditions.assign(name, value),
                false => {}
            }
        }
    }

    /// The tokens between the bracket at `open` and its partner, or else `end`.
    fn inside(&self, open: usize, end: usize) -> Range<usize> {
        open + 1..self.code.blocks().closer(open).clamp(open + 1, end)
    }

    /// Whether an `#else`, an `#elif` or an `#endif` stands before the token at `index`.
    fn follows_conditional(&self, index: usize) -> bool {
        let directives = &self.code.directives;
        let first = directives.partition_point(|directive| directive.next_token < index);
        let mut before = directives[first..].iter().take_while(|it| it.next_token == index);
        before.any(|directive| matches!(self.code.parts(directive).0, [b'e', b'l' | b'n', ..]))
    }
}
