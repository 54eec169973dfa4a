//! Writing into a file that cannot be replaced by another, such as one with hard links.
//!
//! The old and the new contents are first put on the disk in a draft, the journal. If the write
//! fails, the old contents are put back. If the run is killed, the next one completes the write.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::draft::Draft;

/// A journal is the new contents, the old ones, the file's name, the two lengths, and then this.
const JOURNAL_END: &[u8] = b"\0warplight journal 1\0";

static WRITING: RwLock<()> = RwLock::new(());

/// While this is held, no file is half-written by this run under another of its names.
pub fn pause() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Gives `target` the contents of `draft`, which is in the same directory.
pub fn write(mut draft: Draft, target: &Path) -> io::Result<()> {
    let _alone = WRITING.write().unwrap_or_else(PoisonError::into_inner);
    let mut file = File::options().read(true).write(true).open(target)?;
    let (old, new) = (contents(&file)?, contents(&draft.file)?);
    make_journal(&mut draft.file, target, &old, &new)?;
    draft.keep_unless(|| match overwrite(&mut file, &new) {
        // The journal is still needed only if the old contents cannot be put back either.
        Err(error) => overwrite(&mut file, &old).map(|()| Err(error)),
        Ok(()) => Ok(Ok(())),
    })?
}

/// If the abandoned `draft` is a journal, and its file in `directory` is half-written, completes it.
pub fn recover(draft: &File, directory: &Path) -> io::Result<()> {
    let journal = contents(draft)?;
    let Some((name, old, new)) = read_journal(&journal) else { return Ok(()) };
    for entry in fs::read_dir(directory.join("."))? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes() == name
            && entry.file_type()?.is_file()
            && is_half_written(&fs::read(entry.path())?, old, new)
        {
            overwrite(&mut File::options().write(true).open(entry.path())?, new)?;
        }
    }
    Ok(())
}

/// Adds the rest of a journal to `draft`, which holds `new`.
fn make_journal(draft: &mut File, target: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    let [new_len, old_len] = [new, old].map(|part| (part.len() as u64).to_le_bytes());
    draft.seek(SeekFrom::End(0))?;
    draft.write_all(&[old, name, &new_len, &old_len, JOURNAL_END].concat())?;
    draft.sync_all()
}

/// The name of the file, and its old and new contents.
fn read_journal(journal: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (rest, old_len) = journal.strip_suffix(JOURNAL_END)?.split_last_chunk()?;
    let (rest, new_len) = rest.split_last_chunk()?;
    let (new, rest) = rest.split_at_checked(u64::from_le_bytes(*new_len).try_into().ok()?)?;
    let (old, name) = rest.split_at_checked(u64::from_le_bytes(*old_len).try_into().ok()?)?;
    Some((name, old, new))
}

/// Whether `now` lies on the way from `old` to `new`, and so has no edit of the user's in it.
fn is_half_written(now: &[u8], old: &[u8], new: &[u8]) -> bool {
    // After a power cut, what was added to a file may read as zeros.
    let is_ours = |(at, byte)| byte == old.get(at).unwrap_or(&0) || Some(byte) == new.get(at);
    now != old
        && (old.len().min(new.len())..=old.len().max(new.len())).contains(&now.len())
        && now.iter().enumerate().all(is_ours)
}

fn overwrite(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_data()
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut contents)?;
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::remove_abandoned_drafts;

    /// What the next run makes of a file that holds `found` after a run was killed in writing it.
    fn check(old: &str, new: &str, found: &str) -> String {
        let directory = tempfile::tempdir().unwrap();
        let target = directory.path().join("a.cu");
        let mut draft = File::create(directory.path().join(".warplight-draft-a1b2c3.tmp")).unwrap();
        draft.write_all(new.as_bytes()).unwrap();
        make_journal(&mut draft, &target, old.as_bytes(), new.as_bytes()).unwrap();
        fs::write(&target, found).unwrap();
        remove_abandoned_drafts(directory.path());
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
        fs::read_to_string(target).unwrap()
    }

    #[test]
    fn a_write_that_was_cut_short_is_completed() {
        assert_eq!(check("old(); f();", "newer(); f();", "newer; f();"), "newer(); f();");
        assert_eq!(check("older(); f();", "new(); f();", "new(); f(););"), "new(); f();");
    }

    #[test]
    fn a_file_that_was_not_begun_or_has_been_edited_since_is_left() {
        for found in ["old(); f();", "old(); g();", "old();"] {
            assert_eq!(check("old(); f();", "new(); f();", found), found);
        }
    }
}
