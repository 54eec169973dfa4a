//! The kinds of nodes.

/// What a [`Node`](crate::Node) is. Each kind lists its children in order, and its
/// [`word`](crate::Node::word) where it has one. Any node may also have [`Unknown`](Self::Unknown)
/// children, or lack those that are not typed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// What could not be read. It is empty where something is missing.
    Unknown,
    /// The whole file: items.
    File,
    /// A `#define`, whose word is its name: `Parameters` if it has any, and statements or items.
    Macro,
    /// An arm of an `#if` that is a rival spelling of an earlier one: statements or items.
    Arm,

    /// A namespace, whose word is its name: items. `namespace a::b` is one inside another.
    Namespace,
    /// `namespace word = Name`.
    NamespaceAlias,
    /// `using namespace Name`.
    UsingNamespace,
    /// `using Name`, whose word is the last part of the name.
    Using,
    /// `using word = TypeId`.
    Alias,
    /// `extern "C" { items }`.
    Linkage,
    /// `Parameters`, unless it is an explicit instantiation, and then one item.
    Template,
    /// `class word = TypeId`, among a template's parameters.
    TypeParameter,
    /// A struct, class or union, whose word is its name: `Name`, a `Type` for each base, and
    /// `Members` if it is defined here.
    Record,
    /// The items of a record.
    Members,
    /// An enum, whose word is its name: `Enumerator`s.
    Enum,
    /// `word = value`.
    Enumerator,
    /// `static_assert`: its arguments.
    StaticAssert,

    /// A `Type` if it has one, and `Declarator`s. Its other specifiers are only tokens.
    Declaration,
    /// A function's definition, whose word is its name: a `Type` if it has one, a `Declarator`,
    /// the `Construct`s of a constructor, and its [`body`](crate::Node::body).
    Function,
    /// A `Type` and a `Declarator`.
    Parameter,
    /// A type that stands alone, as in a cast: a `Type` and a `Declarator` with no name.
    TypeId,
    /// A `Name`, a `Record`, an `Enum` or a `Decltype`, or for `int` and its kin only a word.
    Type,
    /// `decltype(operand)`.
    Decltype,
    /// What declares its word: `Pointer`s and `Reference`s, a `Name` or an inner `Declarator`,
    /// `Array`s and `Parameters`, a `TypeId` after `->`, and an `Initializer`.
    Declarator,
    /// `*`.
    Pointer,
    /// `&` or `&&`.
    Reference,
    /// `[size]`.
    Array,
    /// A list of `Parameter`s or `TypeParameter`s. A macro's are `Name`s.
    Parameters,
    /// `= value`, `(values)` or `List`.
    Initializer,

    /// The place of a function's body that is read on demand.
    Body,
    /// Statements in braces, or in the parentheses of a macro's argument.
    Block,
    /// An expression as a statement, or nothing. After a macro, a `Block` may follow, and a
    /// statement after `else`.
    Statement,
    /// `Condition`, a statement, and another after `else`. Its word is `if`, or `constexpr`.
    If,
    /// What is tested: an expression or a `Declaration`, perhaps after a statement.
    Condition,
    /// A statement, `Condition`, `Statement` for the step, and the body.
    For,
    /// `Declaration`, the range, and the body.
    RangeFor,
    /// `Condition` and the body.
    While,
    /// The body and `Condition`.
    Do,
    /// `Condition` and the body.
    Switch,
    /// `case value:`, `default:` or `word:`. The statement after it is its sibling.
    Label,
    /// `return value`.
    Return,
    /// `break`, `continue` or `goto`, which is its word.
    Jump,
    /// `Block`, and then `Parameters` and a `Block` for each handler.
    Try,
    /// An `asm` statement: `AsmTemplate`, and `Operand`s.
    Asm,
    /// The literals, and any macros, that hold an `asm` statement's instructions.
    AsmTemplate,
    /// `[Name] "constraint"(expression)`, whose word is the constraint. One that a macro stands for
    /// has no word.
    Operand,

    /// Its word, perhaps after a `Name` or `Decltype` that qualifies it, and before `Arguments`.
    Name,
    /// The arguments of a template or of a call, or the configuration of a launch.
    Arguments,
    /// A number, a run of strings, `true`, `nullptr` or `this`.
    Literal,
    /// `(expression)`, or GNU's `(Block)`.
    Group,
    /// The callee and `Arguments`.
    Call,
    /// The kernel, `Arguments` for the configuration, and `Arguments` for the kernel.
    Launch,
    /// A `Name` or a `Type`, and then a `List` or `Arguments`.
    Construct,
    /// `{values}`.
    List,
    /// `.word = value` or `[index] = value`, in a list.
    Designator,
    /// `array[index]`.
    Index,
    /// The object and a `Name`. Its word is `.` or `->`.
    Member,
    /// Its word, and then the operand. `sizeof`, `new`, `delete` and `throw` are among them.
    Prefix,
    /// The operand, and then `++`, `--` or `...`.
    Postfix,
    /// Two operands. Assignments and the comma are among them.
    Binary,
    /// `condition ? value : value`.
    Conditional,
    /// `TypeId` and the operand.
    Cast,
    /// `Declarator`s for what it captures by a new name, `Parameters`, a `TypeId` and a `Block`.
    Lambda,
    /// A sign or a keyword that stands alone as a macro's argument.
    Token,
}
