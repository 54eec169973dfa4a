//! Which builds keep a statement once the compiler has dropped dead code. ptxas never sees the rest.
//!
//! Whatever is not understood, such as a macro that may jump, leaves the code that it governs only
//! possibly kept.

use warplight_structure::{Kind, Node, is_upper_case};

use super::constants::Branches;
use super::query::Model;
use crate::Reach;

/// The most statements around one that are looked at, and the deepest that are looked into.
const MAX_ANCESTORS: usize = 256;
const MAX_DEPTH: usize = 48;

/// For a block, the offsets from which other builds get to its statements, in order.
struct Arrivals(Vec<(usize, Reach)>);

impl Model<'_> {
    /// The builds that keep `node`, one of this file's, if they keep the function or macro that it is in.
    pub fn kept(&self, node: Node) -> Reach {
        self.kept_within(node, 0)
    }

    /// The builds that do not discard `node` by `if constexpr`.
    pub fn not_discarded(&self, node: Node) -> Reach {
        let is_constant = |(_, outer): &(Node, Node)| outer.is(Kind::If) && outer.word() != b"if";
        let choices =
            node.ancestors().zip(node.ancestors().skip(1)).take(MAX_ANCESTORS).filter(is_constant);
        choices.fold(self.everywhere(), |reach, (inner, outer)| {
            reach.and(self.entered(inner, outer, 0))
        })
    }

    fn kept_within(&self, node: Node, depth: usize) -> Reach {
        let mut reach = self.everywhere();
        for (count, (inner, outer)) in node.ancestors().zip(node.ancestors().skip(1)).enumerate() {
            if count == MAX_ANCESTORS || outer.is(Kind::Unknown) || inner.is(Kind::Unknown) {
                return reach.doubted();
            } else if outer.is(Kind::Function) {
                break;
            }
            reach = reach.and(self.entered(inner, outer, depth));
        }
        reach
    }

    /// The builds that go from the start of `outer` to its child `inner`.
    fn entered(&self, inner: Node, outer: Node, depth: usize) -> Reach {
        let (all, place) =
            (self.everywhere(), || outer.children().position(|child| child == inner));
        let first = || outer.first().map_or(self.unknown(), |condition| self.branches(condition));
        match (outer.kind(), outer.word()) {
            (Kind::Block | Kind::Macro | Kind::Arm, _) => self.arrival(inner, outer),
            (Kind::If, _) => match place() {
                Some(1) => self.tested(outer).taken,
                Some(2) => self.tested(outer).skipped,
                _ => all,
            },
            (Kind::While | Kind::For, _) if outer.last() == Some(inner) => self.tested(outer).taken,
            (Kind::Conditional, _) | (Kind::Binary, b"&&") if place() == Some(1) => first().taken,
            (Kind::Conditional, _) if place() == Some(2) => first().skipped,
            (Kind::Binary, b"||") if place() == Some(1) => first().skipped,
            (Kind::Lambda, _) => self.invoked(outer, depth),
            (Kind::Statement, _) if place() != Some(0) => all.doubted(),
            (Kind::Call, _)
                if place() == Some(1)
                    && outer.callee().is_some_and(|name| self.may_divert(name, false)) =>
            {
                all.doubted()
            }
            (Kind::Prefix, b"sizeof" | b"noexcept" | b"alignof") | (Kind::Decltype, _) => {
                Reach::NOWHERE
            }
            (Kind::Members | Kind::Parameters | Kind::Try, _) => all.doubted(),
            _ => all,
        }
    }

    /// The builds that call `lambda` where it stands, or through the variable that holds it.
    fn invoked(&self, lambda: Node, depth: usize) -> Reach {
        let (all, holder) =
            (self.everywhere(), lambda.ancestors().skip(1).find(|node| !node.is(Kind::Group)));
        let variable = holder.filter(|holder| holder.is(Kind::Initializer)).and_then(Node::parent);
        let (Some(variable), Some(function)) = (variable.filter(|_| depth < 4), lambda.function())
        else {
            return if holder.is_some_and(|holder| holder.is(Kind::Call)) {
                all
            } else {
                all.doubted()
            };
        };
        let later = self
            .tree()
            .occurrences(variable.word())
            .filter(|token| (lambda.span().end..function.span().end).contains(&token.span().start));
        let calls =
            later.take(4).filter_map(|token| self.tree().node_at(token.span().start)?.call());
        let kept = calls.map(|call| {
            self.kept_within(call, depth + 1).and(self.unit().reach(call.span().start))
        });
        kept.fold(all.doubted(), Reach::or)
    }

    /// The branches of the condition of an `If` or a loop.
    fn tested(&self, statement: Node) -> Branches {
        match statement.child(Kind::Condition).map(Node::last) {
            Some(Some(condition)) => self.branches(condition),
            Some(None) => Branches { taken: self.everywhere(), skipped: Reach::NOWHERE },
            None => self.unknown(),
        }
    }

    fn unknown(&self) -> Branches {
        Branches { taken: self.everywhere().doubted(), skipped: self.everywhere().doubted() }
    }

    /// The builds that go from the start of `block` to its `statement`.
    fn arrival(&self, statement: Node, block: Node) -> Reach {
        let arrivals = self.remembered(block.span().start, || Arrivals(self.follow(block, 0)));
        let count = arrivals.0.partition_point(|&(start, _)| start <= statement.span().start);
        arrivals.0[..count].last().map_or(self.everywhere(), |&(_, reach)| reach)
    }

    /// Where the builds that get on in `block` change. The last is for its end.
    fn follow(&self, block: Node, depth: usize) -> Vec<(usize, Reach)> {
        let all = self.everywhere();
        let subject = block
            .parent()
            .filter(|outer| outer.is(Kind::Switch))
            .and_then(|switch| switch.first()?.last());
        let cases =
            || block.children().filter(|label| label.is(Kind::Label) && label.word() == b"case");
        let mut flow = if subject.is_some() { Reach::NOWHERE } else { all };
        let mut changes = vec![(0, flow)];
        for statement in block.children() {
            let matched = |label: Node| Some(self.equality(subject?, label.first()?));
            let next = match (statement.kind(), statement.word()) {
                (Kind::Label, b"case") => {
                    flow.or(matched(statement).unwrap_or(self.unknown()).taken)
                }
                (Kind::Label, b"default") => flow.or(cases().fold(all, |left, label| {
                    left.and(matched(label).unwrap_or(self.unknown()).skipped)
                })),
                (Kind::Label, _) => flow.or(all.doubted()),
                _ if flow.possible.is_empty() => flow,
                _ => flow.and(self.passes(statement, depth + 1)),
            };
            if next != flow {
                changes.push((statement.span().end, next));
                flow = next;
            }
        }
        changes
    }

    /// The builds in which the code after `statement` is reached, once that is.
    fn passes(&self, statement: Node, depth: usize) -> Reach {
        let all = self.everywhere();
        let child = |index: usize| {
            statement.children().nth(index).map_or(all, |child| self.passes(child, depth + 1))
        };
        let passes = match statement.kind() {
            _ if depth > MAX_DEPTH => all.doubted(),
            Kind::Return | Kind::Jump => Reach::NOWHERE,
            Kind::Block => self.follow(statement, depth).last().map_or(all, |&(_, flow)| flow),
            Kind::If => match (child(1), child(2)) {
                (then, otherwise) if then == all && otherwise == all => all,
                (then, otherwise) => {
                    let Branches { taken, skipped } = self.tested(statement);
                    taken.and(then).or(skipped.and(otherwise)).or(then.and(otherwise))
                }
            },
            Kind::For | Kind::While | Kind::Do | Kind::RangeFor | Kind::Switch => {
                let is_endless = || {
                    !statement.is(Kind::Switch)
                        && self.tested(statement).skipped.possible.is_empty()
                };
                match statement.descendants().any(|inner| self.may_exit(inner)) {
                    true if matches!(statement.kind(), Kind::For | Kind::While) => {
                        self.tested(statement).skipped.or(all.doubted())
                    }
                    false if !is_endless() => all,
                    _ => all.doubted(),
                }
            }
            Kind::Statement
                if statement
                    .first()
                    .and_then(Node::callee)
                    .is_some_and(|name| name.word() == b"__builtin_unreachable") =>
            {
                Reach::NOWHERE
            }
            _ if self.may_exit(statement) => all.doubted(),
            _ => all,
        };
        // A jump under an `#if` does not hold for the builds that take another arm.
        if passes == all {
            all
        } else {
            all.and_not(self.unit().reach(statement.span().start).and_not(passes))
        }
    }

    /// Whether `statement` itself may leave the function, or go to a label.
    fn may_exit(&self, statement: Node) -> bool {
        match statement.kind() {
            Kind::Return | Kind::Unknown => true,
            Kind::Jump => statement.word() == b"goto",
            Kind::Statement => statement.first().is_some_and(|first| {
                let name = first.callee().unwrap_or(first);
                name.is(Kind::Name) && self.may_divert(name, statement.text().ends_with(b";"))
            }),
            _ => false,
        }
    }

    /// Whether `name` may be a macro that jumps, or unless it `is_ended`, that governs what follows.
    fn may_divert(&self, name: Node, is_ended: bool) -> bool {
        let diverts = |word: &[u8]| match word {
            b"return" | b"goto" | b"break" | b"continue" => is_ended,
            b"if" | b"else" | b"for" | b"while" | b"switch" | b"sizeof" | b"decltype" | b"?" => {
                !is_ended
            }
            _ => false,
        };
        match self.unit().is_macro(name.word()) {
            true => self.may_expand_to(name.word(), diverts),
            false => {
                is_upper_case(name.word())
                    && !name.word().ends_with(b"UNROLL")
                    && name.qualifier().is_none()
                    && self.resolve(name).is_empty()
            }
        }
    }
}
