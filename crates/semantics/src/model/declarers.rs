//! The files of a unit that declare a word. A library opens its namespace in each of its hundreds of
//! headers, and a program asks about that name at every use.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use warplight_structure::{Kind, Node};

use super::names::path_to;
use super::query::Model;
use crate::preprocessor::Included;

/// With no more files than this, it is quicker to look into them all again.
const FEW: usize = 8;

/// After an outermost namespace is found, this many files are searched for others of its name.
const MAX_OPENERS: usize = 4;

/// A word, and for each file that may mention it, whether that adds a declaration.
struct Declarers(Vec<u8>, Vec<bool>);

impl Model<'_> {
    /// The file and those of its headers that may declare `word`, but for some that only open a
    /// namespace again.
    pub(super) fn files_declaring(&self, word: &[u8]) -> Vec<Included<'_>> {
        let (unit, files) = (self.unit(), self.unit().files_mentioning(word));
        if files.len() <= FEW {
            return files.into_iter().filter(|file| file.code.may_declare(word)).collect();
        }
        let known = self.remembered(FxBuildHasher.hash_one(word) as usize, || {
            let (mut opened, mut openers) = (FxHashSet::<String>::default(), 0);
            let adds = |&file: &Included| {
                if openers == MAX_OPENERS || !file.code.may_declare(word) {
                    return false;
                }
                let is_new = |node: Node| {
                    let path = node.is(Kind::Namespace).then(|| path_to(node));
                    let is_new = path.as_ref().is_none_or(|path| !opened.contains(path));
                    let reach = || unit.reach_in(file, node.span().start);
                    opened.extend(
                        path.filter(|_| is_new && (self.live() - reach().possible).is_empty()),
                    );
                    is_new
                };
                let adds = file.code.tree().root().declarations_of(word).any(is_new);
                openers += usize::from(opened.iter().any(|path| path.as_bytes() == word));
                adds
            };
            Declarers(word.into(), files.iter().map(adds).collect())
        });
        let wanted =
            files.into_iter().enumerate().filter(|&(at, _)| known.0 != word || known.1[at]);
        wanted.map(|(_, file)| file).collect()
    }
}
