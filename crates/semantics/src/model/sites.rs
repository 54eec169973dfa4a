//! The places in one file that use a function or a macro: the edges of the call graph.

use std::ops::Range;

use memchr::memmem;
use warplight_structure::{Kind, Node};

use super::expansions::Handling;
use super::names::Symbol;
use super::query::{Location, Model};
use super::types::Type;
use crate::{Code, Reach};

/// A `Function` or a `Macro`, and the file that has it.
#[derive(Clone, Copy)]
pub struct Definition<'d> {
    pub code: &'d Code,
    pub node: Node<'d>,
}

/// One use of a definition.
pub struct Site<'t> {
    pub node: Node<'t>,
    /// The word that stands for the definition.
    pub span: Range<usize>,
    /// `Launch`, `Call`, `Macro`, or `Name` for any other use of a function.
    pub kind: Kind,
    /// The builds in which the word means the definition. It is certain if it can mean nothing else.
    pub reach: Reach,
}

impl<'d> Definition<'d> {
    /// The word that a file must have to use it.
    pub fn word(self) -> &'d [u8] {
        self.record().filter(|_| self.is_call_operator()).unwrap_or(self.node).word()
    }

    /// Whether its uses can be found. The model neither chooses among specialisations nor follows
    /// operators other than `()`.
    pub fn can_be_followed(self) -> bool {
        let name = self.record().and_then(|record| record.child(Kind::Name));
        let is_specialised = name.is_some_and(|name| name.child(Kind::Arguments).is_some());
        self.word() != b"operator" && !(self.is_call_operator() && is_specialised)
    }

    /// The record that it is defined inside.
    fn record(self) -> Option<Node<'d>> {
        let mut outer = self.node.ancestors().skip(1).filter(|node| !node.is(Kind::Template));
        outer.next().filter(|members| members.is(Kind::Members))?.parent()
    }

    fn is_call_operator(self) -> bool {
        is_call_operator(self.node)
    }

    /// Whether `location`, in any copy of its file, is that of the word of `node`.
    fn has_at(self, node: Node, location: &Location) -> bool {
        let (text, own) = (self.code.text(), node.token().map_or(0, |token| token.span().start));
        // The two may have different edits, so the count of namesakes before it tells it apart.
        let rank = |text: &[u8], end: usize| memmem::find_iter(&text[..end], node.word()).count();
        location.path.as_os_str() == self.code.path().as_os_str()
            && match location.text.len() == text.len() {
                true => location.span.start == own,
                false => rank(&location.text, location.span.start) == rank(text, own),
            }
    }
}

impl Model<'_> {
    /// The uses of `definition` in this file.
    pub(super) fn sites(&self, definition: Definition) -> Vec<Site<'_>> {
        let record = definition.record();
        let mut sites = match record.filter(|_| definition.is_call_operator()) {
            Some(record) => self.functor_calls(definition, record),
            None => self.mentions(definition, record),
        };
        let is_certain = |site: &Site| site.kind != Kind::Macro && !site.reach.certain.is_empty();
        if sites.iter().any(is_certain) && self.has_rivals(definition.node, record) {
            sites.iter_mut().for_each(|site| site.reach = site.reach.doubted());
        }
        sites
    }

    /// The uses of `definition` that spell its name.
    fn mentions(&self, definition: Definition, record: Option<Node>) -> Vec<Site<'_>> {
        let constructed = record.filter(|record| record.word() == definition.node.word());
        let site = |span: Range<usize>| {
            let node = self.tree().node_at(span.start)?;
            let (kind, reach) = match constructed {
                // Names mean nothing in code that no build compiles.
                _ if self.unit().reach(span.start) == Reach::NOWHERE => {
                    (node != definition.node).then_some((Kind::Name, Reach::NOWHERE))?
                }
                _ if definition.node.is(Kind::Macro) => {
                    (Kind::Macro, self.expands(node, span.clone(), definition)?)
                }
                Some(record) => (Kind::Name, self.constructs(node, definition, record)?),
                None => (node.call().map_or(Kind::Name, Node::kind), self.names(node, definition)?),
            };
            let is_compiled =
                || reach == Reach::NOWHERE || self.handling(node) != Handling::NotCompiled;
            is_compiled().then_some(Site { node, span, kind, reach })
        };
        let words = self.tree().occurrences(definition.word());
        words.filter_map(|token| site(token.span())).collect()
    }

    /// The builds in which the word at `span`, which is in `node`, expands `definition`.
    fn expands(&self, node: Node, span: Range<usize>, definition: Definition) -> Option<Reach> {
        let text = self.code().text();
        let is_called = text[span.end..].trim_ascii_start().starts_with(b"(");
        if node.is(Kind::Macro) || !is_called && definition.node.parameters().is_some() {
            return None;
        }
        let position = if node.top().is(Kind::Macro) { text.len() } else { span.start };
        let mut meanings = self.unit().meanings_at(definition.word(), position).into_iter();
        let found =
            meanings.find(|(it, _)| definition.has_at(definition.node, &Location::of_macro(it)));
        found.map(|(_, reach)| reach)
    }

    /// The builds in which `name` calls the function `definition`, takes its address or instantiates it.
    fn names(&self, name: Node, definition: Definition) -> Option<Reach> {
        let is_instantiation = || {
            name.ancestors().nth(3).is_some_and(|outer| {
                outer.is(Kind::Template)
                    && outer.parameters().is_none()
                    && !outer.text().starts_with(b"extern")
            })
        };
        if !name.is(Kind::Name) || name.is_declared_name() && !is_instantiation() {
            return None;
        }
        // A name such as `fma` may be in thousands of records, which need not be read to rule it out.
        if definition.record().is_some() && !self.may_be_member(name) {
            return None;
        }
        let declared = self.resolve(name).into_iter().filter_map(|symbol| match symbol {
            Symbol::Declared(node) => Some(node),
            Symbol::Catalog(_) => None,
        });
        let declared: Vec<Node> = declared.collect();
        let fitting = declared
            .iter()
            .copied()
            .filter(|&node| name.call().is_none_or(|call| may_take(node, call)));
        let (definitions, prototypes): (Vec<Node>, Vec<Node>) = fitting.partition(is_defined);
        let is_meant =
            |&declarator: &Node| self.is_node_of(declarator, definition, definition.node);
        let is_only = definitions.iter().all(is_meant) && prototypes.len() <= 1;
        let is_certain = || is_only && !self.has_rivals_by_arguments(name, &declared);
        definitions.iter().any(is_meant).then(|| self.certain_if(is_certain()))
    }

    fn may_be_member(&self, name: Node) -> bool {
        let is_method = |outer: Node| {
            let own = outer.child(Kind::Declarator).and_then(|it| it.child(Kind::Name));
            outer.is(Kind::Function) && own.is_some_and(|own| own.qualifier().is_some())
        };
        match name.qualifier() {
            Some(qualifier) => self.namespace_named(qualifier).is_none(),
            None => {
                name.member().is_some()
                    || name.ancestors().any(|outer| outer.is(Kind::Members) || is_method(outer))
            }
        }
    }

    /// The builds in which `name` makes an object of `record` with its constructor `definition`.
    fn constructs(&self, name: Node, definition: Definition, record: Node) -> Option<Reach> {
        let given = match name.parent().filter(|kind| kind.is(Kind::Type)) {
            Some(kind) => {
                let owner = kind.parent().filter(|_| name.function().is_some())?;
                let is_object = |node: &Node| {
                    node.is(Kind::Declarator)
                        && node
                            .children()
                            .all(|it| matches!(it.kind(), Kind::Name | Kind::Initializer))
                };
                let object =
                    owner.children().find(is_object).filter(|_| owner.is(Kind::Declaration))?;
                let is_value = !owner.has_specifier("typedef") && !owner.has_specifier("extern");
                is_value.then(|| object.initial_value())?
            }
            None => name.call()?.arguments().next(),
        };
        let Type::Record(found, _) = self.type_named(name, None) else { return None };
        let is_constructor = |member: &Node| member.word() == record.word();
        // One value may be copied, and then no constructor of the project's runs.
        let is_only = member_functions(record).filter(is_constructor).count() == 1
            && !has_bases(record)
            && given.is_none_or(|value| {
                value.is(Kind::Literal)
                    || value.children().count() > 1
                        && matches!(value.kind(), Kind::Arguments | Kind::List)
            });
        self.is_node_of(found, definition, record).then(|| self.certain_if(is_only))
    }

    /// The calls of objects of `record`, whose `operator()` is `definition`.
    fn functor_calls(&self, definition: Definition, record: Node) -> Vec<Site<'_>> {
        let is_only = member_functions(record).filter(|&it| is_call_operator(it)).count() == 1
            && !has_bases(record);
        let site = |call: Node<'_>| {
            let object = call.first()?;
            // Asking for the type of every callee would read every header.
            let is_variable = |name: Node| {
                let tops = [name.top(), self.tree().root()].into_iter();
                let mut namesakes = tops.flat_map(|top| top.declarations_of(name.word()));
                namesakes.any(|it| it.is(Kind::Declarator) && it.parameters().is_none())
            };
            let name = match call.callee() {
                Some(name) => Some(name).filter(|&name| is_variable(name))?,
                None => object
                    .descendants()
                    .take(4)
                    .find(|it| it.is(Kind::Name) && it.word() == record.word())?,
            };
            let Type::Record(found, _) = self.type_of(object) else { return None };
            self.is_node_of(found, definition, record).then_some(name.token()?.span())
        };
        let calls = self.tree().nodes().filter(|node| node.is(Kind::Call));
        let reach = self.certain_if(is_only);
        calls
            .filter_map(|node| Some(Site { node, span: site(node)?, kind: Kind::Call, reach }))
            .collect()
    }

    /// Whether `found`, which a query gave, is `node` of the file of `definition`.
    fn is_node_of(&self, found: Node, definition: Definition, node: Node) -> bool {
        self.location(found).is_some_and(|location| definition.has_at(node, &location))
    }

    fn certain_if(&self, is_certain: bool) -> Reach {
        if is_certain { self.everywhere() } else { self.everywhere().doubted() }
    }
}

fn is_defined(declarator: &Node) -> bool {
    declarator.declaration().is_some_and(|declaration| declaration.is(Kind::Function))
}

/// Whether the function that `declarator` declares may take as many arguments as `call` has.
fn may_take(declarator: Node, call: Node) -> bool {
    let Some(parameters) = declarator.parameters() else { return true };
    let is_open = |node: Node| memmem::find(node.text(), b"...").is_some();
    let is_needed =
        |parameter: &Node| parameter.last().is_none_or(|it| it.child(Kind::Initializer).is_none());
    let count = call.arguments().count();
    is_open(call)
        || parameters.clone().any(is_open)
        // A prototype may have given defaults to the parameters of a definition.
        || count <= parameters.clone().count()
            && (is_defined(&declarator) || parameters.filter(is_needed).count() <= count)
}

/// The declarators of the functions that `record` declares itself.
fn member_functions(record: Node) -> impl Iterator<Item = Node> {
    let members = record.child(Kind::Members).into_iter().flat_map(Node::children);
    let members = members.filter_map(|it| if it.is(Kind::Template) { it.last() } else { Some(it) });
    members.filter_map(|it| it.child(Kind::Declarator)).filter(|it| it.parameters().is_some())
}

/// A base may lend it more constructors and operators.
fn has_bases(record: Node) -> bool {
    record.child(Kind::Type).is_some()
}

fn is_call_operator(function: Node) -> bool {
    let after = |end: usize| function.tree().text()[end..].trim_ascii_start();
    function.word() == b"operator"
        && function.token().is_some_and(|token| after(token.span().end).starts_with(b"("))
}
