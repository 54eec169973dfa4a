//! What a token is to the grammar.

use warplight_syntax::{Class, Token};

/// A terminal symbol. Words that the grammar treats alike share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// The end of the file, of a macro, or of the brackets that are being read.
    End,
    Name,
    /// A number, or a word such as `true`.
    Literal,
    String,
    /// `int`, `void`, `auto`.
    Primitive,
    /// `const`, `__global__`, `restrict`: what may also follow a `*`.
    Qualifier,
    /// `static`, `typedef`, `inline`.
    Specifier,
    /// `__attribute__`, `alignas`, `__launch_bounds__`, which take parentheses.
    Attribute,
    /// `struct`, `class` or `union`.
    Record,
    Enum,
    Typename,
    /// `decltype` or `typeof`.
    Decltype,
    Template,
    Namespace,
    Using,
    /// `public` and its kin.
    Access,
    Operator,
    Requires,
    Concept,
    /// `noexcept`, `sizeof`, `alignof`, `typeid`.
    Sizeof,
    /// `static_cast` and its kin.
    Cast,
    StaticAssert,
    New,
    Delete,
    Throw,
    Asm,
    If,
    Else,
    For,
    While,
    Do,
    Switch,
    Case,
    Default,
    Return,
    /// `break`, `continue` or `goto`.
    Jump,
    Try,
    Catch,
    OpenParen,
    CloseParen,
    OpenSquare,
    CloseSquare,
    OpenBrace,
    CloseBrace,
    OpenLaunch,
    CloseLaunch,
    Semicolon,
    Comma,
    Colon,
    /// `::`.
    Scope,
    Dot,
    Arrow,
    Ellipsis,
    Question,
    Assign,
    /// `+=` and its kin.
    Update,
    /// `++` or `--`.
    Step,
    Not,
    Tilde,
    Star,
    And,
    AndAnd,
    OrOr,
    Or,
    Caret,
    /// `==` or `!=`.
    Equality,
    Less,
    Greater,
    /// `<=`, `>=` or `<=>`.
    Order,
    ShiftLeft,
    ShiftRight,
    /// `+` or `-`.
    Sign,
    /// `/` or `%`.
    Divide,
    /// `#` or `##` in a macro.
    Hash,
    Other,
}

impl Symbol {
    #[inline]
    pub fn of(token: Token, text: &[u8]) -> Self {
        match token.class {
            Class::Punctuation | Class::Operator => Self::of_sign(&text[token.span()]),
            Class::Keyword => Self::of_keyword(&text[token.span()]),
            Class::Type if token.api.is_none() && !text[token.span()].ends_with(b"_t") => {
                Self::Primitive
            }
            Class::Qualifier => {
                let is_called =
                    text[token.span().end..].iter().find(|&&it| it != b' ') == Some(&b'(');
                let takes_arguments = is_called && !text[token.span()].ends_with(b"restrict__");
                if takes_arguments { Self::Attribute } else { Self::Qualifier }
            }
            Class::Number => Self::Literal,
            Class::String | Class::Escape => Self::String,
            Class::Launch if text[token.span().start] == b'<' => Self::OpenLaunch,
            Class::Launch => Self::CloseLaunch,
            Class::Preprocessor => Self::Other,
            _ => Self::Name,
        }
    }

    #[inline]
    fn of_sign(sign: &[u8]) -> Self {
        match sign {
            b"(" => Self::OpenParen,
            b")" => Self::CloseParen,
            b"[" => Self::OpenSquare,
            b"]" => Self::CloseSquare,
            b"{" => Self::OpenBrace,
            b"}" => Self::CloseBrace,
            b";" => Self::Semicolon,
            b"," => Self::Comma,
            b":" => Self::Colon,
            b"::" => Self::Scope,
            b"." => Self::Dot,
            b"->" => Self::Arrow,
            b"..." => Self::Ellipsis,
            b"?" => Self::Question,
            b"=" => Self::Assign,
            b"++" | b"--" => Self::Step,
            b"!" => Self::Not,
            b"~" => Self::Tilde,
            b"*" => Self::Star,
            b"&" => Self::And,
            b"&&" => Self::AndAnd,
            b"||" => Self::OrOr,
            b"|" => Self::Or,
            b"^" => Self::Caret,
            b"==" | b"!=" => Self::Equality,
            b"<" => Self::Less,
            b">" => Self::Greater,
            b"<=" | b">=" | b"<=>" => Self::Order,
            b"<<" => Self::ShiftLeft,
            b">>" => Self::ShiftRight,
            b"+" | b"-" => Self::Sign,
            b"/" | b"%" => Self::Divide,
            b"#" | b"##" => Self::Hash,
            [.., b'='] => Self::Update,
            _ => Self::Other,
        }
    }

    fn of_keyword(word: &[u8]) -> Self {
        match word {
            b"const" | b"volatile" | b"__volatile" | b"__volatile__" | b"restrict"
            | b"__restrict" | b"__restrict__" => Self::Qualifier,
            b"static" | b"inline" | b"extern" | b"constexpr" | b"typedef" | b"friend"
            | b"virtual" | b"explicit" | b"mutable" | b"register" | b"consteval" | b"constinit"
            | b"export" | b"thread_local" | b"_Thread_local" | b"__thread" | b"__inline"
            | b"__inline__" | b"_Noreturn" | b"__extension__" => Self::Specifier,
            b"__attribute" | b"__attribute__" | b"__declspec" | b"alignas" | b"_Alignas"
            | b"_Pragma" => Self::Attribute,
            b"true" | b"false" | b"nullptr" | b"this" => Self::Literal,
            b"auto" => Self::Primitive,
            b"struct" | b"class" | b"union" => Self::Record,
            b"enum" => Self::Enum,
            b"typename" => Self::Typename,
            b"decltype" | b"typeof" | b"__typeof" | b"__typeof__" | b"typeof_unqual" => {
                Self::Decltype
            }
            b"template" => Self::Template,
            b"namespace" => Self::Namespace,
            b"using" => Self::Using,
            b"public" | b"private" | b"protected" => Self::Access,
            b"operator" => Self::Operator,
            b"requires" => Self::Requires,
            b"concept" => Self::Concept,
            b"sizeof" | b"alignof" | b"_Alignof" | b"__alignof__" | b"noexcept" | b"typeid" => {
                Self::Sizeof
            }
            b"static_cast" | b"reinterpret_cast" | b"const_cast" | b"dynamic_cast" => Self::Cast,
            b"static_assert" | b"_Static_assert" => Self::StaticAssert,
            b"new" => Self::New,
            b"delete" => Self::Delete,
            b"throw" | b"co_await" | b"co_yield" => Self::Throw,
            b"asm" | b"__asm" | b"__asm__" => Self::Asm,
            b"if" => Self::If,
            b"else" => Self::Else,
            b"for" => Self::For,
            b"while" => Self::While,
            b"do" => Self::Do,
            b"switch" => Self::Switch,
            b"case" => Self::Case,
            b"default" => Self::Default,
            b"return" | b"co_return" => Self::Return,
            b"break" | b"continue" | b"goto" => Self::Jump,
            b"try" => Self::Try,
            b"catch" => Self::Catch,
            b"and" => Self::AndAnd,
            b"or" => Self::OrOr,
            b"not" => Self::Not,
            b"not_eq" => Self::Equality,
            b"bitand" => Self::And,
            b"bitor" => Self::Or,
            b"xor" => Self::Caret,
            b"compl" => Self::Tilde,
            b"and_eq" | b"or_eq" | b"xor_eq" => Self::Update,
            _ => Self::Name,
        }
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenSquare | Self::OpenBrace | Self::OpenLaunch)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseSquare | Self::CloseBrace | Self::CloseLaunch)
    }

    /// How tightly it binds as a binary operator other than an assignment, from 1.
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::OrOr => 1,
            Self::AndAnd => 2,
            Self::Or => 3,
            Self::Caret => 4,
            Self::And => 5,
            Self::Equality => 6,
            Self::Less | Self::Greater | Self::Order => 7,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Sign => 9,
            Self::Star | Self::Divide => 10,
            _ => return None,
        })
    }

    /// Whether it begins a statement, and can begin nothing else.
    pub fn is_statement_keyword(self) -> bool {
        use Symbol::*;
        matches!(
            self,
            If | For | While | Do | Switch | Return | Jump | Asm | Using | StaticAssert | Try
        )
    }
}

/// Whether `word` is spelt as macros are.
pub fn is_upper_case(word: &[u8]) -> bool {
    word.len() > 1
        && !word.iter().any(u8::is_ascii_lowercase)
        && word.iter().any(u8::is_ascii_uppercase)
}
