//! Telling the files of a pack that warplight wrote, in this release or an earlier one, from others.

use std::io::{self, Cursor};
use std::path::Path;

use serde_json::Value;
use warplight_packs::GENERATED;

use crate::files;

/// Whether warplight wrote `contents`, which is at `path`.
pub fn is_ours(path: &Path, contents: &[u8]) -> bool {
    let text = String::from_utf8_lossy(contents);
    // The formats that have no place for a comment are known in other ways.
    text.contains(GENERATED)
        || match path.extension().and_then(|extension| extension.to_str()) {
            Some("vsix") => readme_of(contents).is_some_and(|readme| readme.contains(GENERATED)),
            Some("json" | "txt") => is_word_list(path).unwrap_or(false),
            _ => path.ends_with("doc/tags") && text.lines().all(is_our_help_tag),
        }
}

fn readme_of(vsix: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(vsix)).ok()?;
    io::read_to_string(io::Read::take(archive.by_name("extension/README.md").ok()?, 1 << 20)).ok()
}

/// Our lists for Monkeytype come in pairs, with the same words as JSON and as text.
fn is_word_list(path: &Path) -> Option<bool> {
    let read = |extension| files::head(&path.with_extension(extension), files::WHOLE).ok();
    let list: Value = serde_json::from_slice(&read("json")?).ok()?;
    let text = String::from_utf8(read("txt")?).ok()?;
    Some(list["words"].as_array()?.iter().map(Value::as_str).eq(text.split_whitespace().map(Some)))
}

fn is_our_help_tag(line: &str) -> bool {
    line.split('\t').nth(1) == Some("warplight.txt")
}

#[cfg(test)]
mod tests {
    use warplight_packs::Format;

    use super::*;

    /// A file that is not known could be written only once.
    #[test]
    fn every_file_of_every_pack_is_known() {
        let vocabularies = warplight_packs::catalog();
        for &format in Format::ALL {
            let directory = tempfile::tempdir().unwrap();
            let pack = warplight_packs::export(format, &vocabularies);
            let placed = || pack.files.iter().map(|file| (directory.path().join(&file.path), file));
            placed().for_each(|(path, file)| files::save(&path, &file.contents).unwrap());
            for (path, file) in placed() {
                assert!(is_ours(&path, &file.contents), "{format}: {}", file.path);
            }
        }
    }
}
