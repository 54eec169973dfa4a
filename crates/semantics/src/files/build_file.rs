//! Telling the files of build systems by their names.

use std::path::Path;

/// A kind of file that says how a project is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildFile {
    /// `CMakeLists.txt`, or a module of CMake's.
    CMake,
    /// A Makefile.
    Make,
    /// Python's `setup.py`.
    SetupPy,
}

impl BuildFile {
    /// What the file at `path` is, by its name.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let name = name.strip_suffix(".in").unwrap_or(name);
        match (name, name.rsplit_once('.').unwrap_or((name, ""))) {
            ("CMakeLists.txt", _) | (_, (_, "cmake" | "CMAKE")) => Some(Self::CMake),
            ("setup.py", _) => Some(Self::SetupPy),
            (_, (_, "mk" | "mak" | "make")) => Some(Self::Make),
            (_, (_, "c" | "cpp" | "cu" | "h" | "py" | "md" | "rst" | "txt" | "html")) => None,
            (_, ("Makefile" | "makefile" | "GNUmakefile", _)) => Some(Self::Make),
            _ => None,
        }
    }
}
