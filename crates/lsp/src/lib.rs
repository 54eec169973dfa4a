//! The language server: the catalog and the checker, over LSP 3.17.
//!
//! It speaks only of what it knows and answers `null` for the rest, so that it can run beside clangd
//! or a Python server. Every answer follows from a document's text and settings alone, never from
//! the edits that led to them. No message ends a session but `exit`.

mod client;
mod code;
mod document;
mod features;
mod files;
mod machine;
mod project;
mod server;
mod settings;
mod target;
mod text;
mod transport;
mod uri;

pub use project::ReadWords;
pub use server::{Ending, serve};
