//! The one answer to "which settings govern this file", for the command, Python and the editor.
//!
//! A [`Project`] gives a file's [`Settings`]: the user's [`Overrides`], over the nearest
//! `warplight.toml` above the file, over the compilation database. The settings then check the file
//! and apply its [`Baseline`], so that it has the same findings wherever it is checked.

mod baseline;
mod check;
mod compile_commands;
mod config;
mod disk;
mod error;
mod excerpt;
mod find;
mod glob;
mod languages;
mod paths;
mod project;
mod settings;
mod value;
mod walk;
mod words;

pub use baseline::Baseline;
pub use check::CheckTable;
pub use compile_commands::CompileCommands;
pub use config::{Config, FILE_NAME, MAX_LEN};
pub use disk::Disk;
pub use error::Error;
pub use excerpt::Excerpt;
pub use find::Finder;
pub use project::{BaselineChoice, Overrides, Project};
pub use settings::Settings;
pub use walk::{Links, files_under};
