//! Finding a theme by its name, or reading it from the disk.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use warplight_packs::{ThemeError, import_theme};

use crate::Theme;
use crate::files::read_limited;

/// Why there is no theme.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadThemeError {
    /// It is a bare word that names no built-in theme and no file.
    #[error("{0}, or a .tmTheme or VS Code theme file")]
    Unknown(crate::catalog::ParseError),
    /// The file cannot be read.
    #[error("cannot read the theme {}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The file, or one that it includes, is not a valid theme.
    #[error(transparent)]
    Broken(#[from] ThemeError),
}

/// The built-in theme called `name`, or else the `.tmTheme` or VS Code theme at that path.
pub fn load_theme(name: impl AsRef<Path>) -> Result<Theme, LoadThemeError> {
    load_noting_files(name.as_ref(), &mut Vec::new())
}

/// Like [`load_theme`], and adds to `files` those that were read.
pub(crate) fn load_noting_files(
    name: &Path,
    files: &mut Vec<PathBuf>,
) -> Result<Theme, LoadThemeError> {
    let text = name.to_string_lossy();
    match text.parse() {
        Ok(theme) => return Ok(theme),
        Err(error) if !text.contains(['.', '/', '\\']) && !name.exists() => {
            return Err(LoadThemeError::Unknown(error));
        }
        Err(_) => files.push(name.into()),
    }
    let read = |path: &Path| File::open(path).and_then(read_limited);
    let unreadable = |source| LoadThemeError::Unreadable { path: name.into(), source };
    let mut load_included = |path: &Path| {
        files.push(path.into());
        // A device or a pipe could block for ever, and the user did not name it.
        if path.is_file() { read(path) } else { Err(io::Error::other("no such file")) }
    };
    Ok(import_theme(name, &read(name).map_err(unreadable)?, &mut load_included)?)
}
