//! Finding the files that paths stand for. Paths keep the order in which they were given.

use std::iter;
use std::path::PathBuf;

use anyhow::Result;
use warplight_project::{Links, files_under};

use super::input::{Input, STDIN};

type Inputs<'a> = Box<dyn Iterator<Item = Result<Input>> + Send + 'a>;

/// The inputs, found only as they are asked for. A link could lead to files that the user never
/// meant to show, so those to directories are left out.
pub fn inputs(paths: &[PathBuf]) -> impl Iterator<Item = Result<Input>> + Send {
    inputs_with(paths, Links::Ignore)
}

pub fn inputs_with(paths: &[PathBuf], links: Links) -> impl Iterator<Item = Result<Input>> + Send {
    paths.iter().flat_map(move |path| -> Inputs {
        if path == STDIN {
            Box::new(iter::once(Ok(Input::Stdin)))
        } else if path.is_dir() {
            Box::new(files_under(path, links).map(|found| Ok(Input::Found(found?))))
        } else {
            Box::new(iter::once(Ok(Input::Named(path.clone()))))
        }
    })
}
