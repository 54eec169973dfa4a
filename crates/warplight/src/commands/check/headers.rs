//! The headers of a run, which may go through many projects.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use warplight_check::Headers;
use warplight_project::Disk;

use crate::files::lock;

/// With more bytes of headers than this in memory, the next project starts afresh.
const MAX_CARRIED: usize = 40 << 20;

/// The headers that have been read, and the top of the project that was last checked.
pub struct RecentHeaders(Mutex<(Arc<Headers>, PathBuf)>);

impl RecentHeaders {
    pub fn new(headers: Headers) -> Self {
        Self(Mutex::new((headers.into(), PathBuf::new())))
    }

    /// The headers with which to check the file at `path`.
    pub fn for_file(&self, path: &Path) -> Arc<Headers> {
        let (headers, last_root) = &mut *lock(&self.0);
        let root = headers.root_of(path);
        if root != *last_root && headers.bytes_read() > MAX_CARRIED {
            *headers = Headers::new(Disk).into();
        }
        *last_root = root;
        headers.clone()
    }
}
