//! The command, run as its users run it. Each subject is a module.

mod bad_input;
mod check;
mod code_scanning;
mod coverage;
mod detect;
mod directories;
mod docs;
mod encodings;
mod fixing;
mod highlight;
mod install;
mod lsp;
mod manual;
mod mishaps;
mod names;
mod needs;
mod output_file;
mod overwriting;
mod project;
mod ptx_baseline;
mod reference;
mod same_findings;
mod sandbox;
mod syntax_files;
mod themes;
mod tree;
