//! Making sure that a file which is about to be replaced is one that warplight wrote.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};

/// A length for [`head`] that no generated pack or page of the manual comes near.
pub const WHOLE: u64 = 256 << 20;

/// Fails if something is at `path`, unless its first `len` bytes show that it `is_ours`.
pub fn ensure_ours(path: &Path, len: u64, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err() || path.is_file() && is_ours(&head(path, len)?),
        "something that warplight did not write is there; move it, or choose another directory"
    );
    Ok(())
}

/// The first `len` bytes of the file at `path`. Only a regular file has any, as others could block.
pub fn head(path: &Path, len: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(len).read_to_end(&mut head)?;
    }
    Ok(head)
}
