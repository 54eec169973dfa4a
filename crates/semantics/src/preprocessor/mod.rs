//! As much of the preprocessor as an analysis needs, for all builds at once.
//!
//! It follows a file's conditionals, macros and includes, and gives a [`Unit`]: which builds compile
//! each offset, certainly or possibly, and what each macro may mean. A macro that nothing in sight
//! defines is unknown, since the build system may.

mod evaluation;
mod expander;
mod expression;
mod macros;
mod predefined;
mod reader;
mod recall;
mod state;
mod unit;
mod value;
mod version_macros;

pub use expander::{Expander, Piece, Source};
pub use reader::{Caches, Surroundings};
pub use unit::{Included, Unit};
pub use value::Value;
pub use version_macros::VersionMacros;
