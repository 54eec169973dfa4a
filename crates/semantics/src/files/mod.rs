//! The project's files: finding headers with no compile flags, and reading each once.

mod build_file;
mod habits;
mod includers;
mod project;
mod search;
mod vendor;

pub use build_file::BuildFile;
pub use includers::Inclusion;
pub use search::{Directory, Files, Header, Loader};
pub use vendor::{is_bundled, is_systems, is_vendors};
