//! One file's tokens to items, declarations, statements and expressions.
//!
//! The parser takes C, C++, CUDA, HIP and OpenCL C as they are written: macros are not expanded, and
//! every arm of an `#if` is read. It knows no declarations, so where C++ needs them it goes by the
//! shape of the code.
//!
//! - **Total.** Any bytes give a [`Tree`], in linear time and bounded stack. What cannot be read
//!   becomes an [`Unknown`](Kind::Unknown) node that ends at its bracket or semicolon.
//!   Brackets are read 96 deep, but a chain such as `a + b + c` or `else if` makes a tree as deep as
//!   it is long, so code that recurses on a tree needs a limit of its own.
//! - **Local.** Where brackets do not balance, indentation tells which are missing, so half-typed
//!   code spoils no other function.
//! - **Lazy.** Brackets and items are read at once. The body of a function or a macro is read when
//!   it is first asked for.
//!
//! ```
//! use warplight_structure::{Kind, Tree};
//! use warplight_syntax::Language;
//!
//! let tree = Tree::parse(&b"void run() { scale<<<1, 32>>>(cells); }"[..], Language::Cuda.into());
//! let launch = tree.nodes().find(|node| node.kind() == Kind::Launch).unwrap();
//! assert_eq!(launch.callee().unwrap().word(), b"scale");
//! assert_eq!(launch.function().unwrap().word(), b"run");
//! ```

mod arena;
mod brackets;
mod directives;
mod kind;
mod layout;
mod parser;
mod parts;
mod stream;
mod symbol;
mod tree;

pub use directives::{Directive, directives};
pub use kind::Kind;
pub use parts::AsmOperand;
pub use symbol::is_upper_case;
pub use tree::{Node, Tree};
