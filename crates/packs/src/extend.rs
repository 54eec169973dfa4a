//! Laying a user's words over the catalog's, alike for the highlighter and for packs.

use std::collections::{BTreeMap, HashSet};

use warplight_catalog::Api;
use warplight_syntax::{Class, ExtraWord, Overlay};

use crate::model::capitalised;
use crate::{Group, Import, Usage, Vocabulary, Word, audit};

/// Words from syntax files and from a project's settings. A later one wins.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    words: BTreeMap<Word, Extra>,
}

#[derive(Clone, Debug)]
struct Extra {
    word: ExtraWord,
    group: String,
    is_ptx: bool,
}

impl Extras {
    /// Adds the words of a syntax file, except those that count only inside something else. One
    /// overrides the catalog only if the file says what it is.
    pub fn add_file(&mut self, import: &Import) {
        let is_ptx = audit::subjects(import).first() == Some(&Api::Ptx);
        for mention in &import.mentions {
            let group = import.group_of(mention);
            if mention.is_contained || matches!(group.class, Class::Comment | Class::Escape) {
                continue;
            }
            let mut word = ExtraWord::new(group.class);
            word.deprecated = group.deprecated;
            word.ignore_case = group.ignore_case;
            word.overrides = mention.is_classed;
            self.words.insert(
                mention.word.clone(),
                Extra { word, group: group.name.to_string(), is_ptx },
            );
        }
    }

    /// Adds a word of `class`. [`Class::Name`] takes the colour from one of the catalog's.
    pub fn add_word(&mut self, word: &str, class: Class) {
        use Class::{Directive, Instruction, Modifier, Register};
        let is_ptx = word.starts_with(['.', '%'])
            || matches!(class, Instruction | Modifier | Directive | Register);
        let group = format!("project{}", capitalised(class.name()));
        let extra = Extra { word: ExtraWord::new(class), group, is_ptx };
        self.words.extend(Word::new(word).map(|word| (word, extra)));
    }

    /// The words for the highlighter. Text in no language that we know has the comments and
    /// strings of `unknown`.
    pub fn overlay(&self, unknown: Option<&Vocabulary>) -> Overlay {
        let mut overlay = Overlay::default();
        self.words.iter().for_each(|(word, extra)| overlay.add_word(word, extra.word));
        if let Some(Vocabulary { delimiters, .. }) = unknown {
            delimiters.block_comments.iter().for_each(|it| overlay.add_comment(&it.0, Some(&it.1)));
            delimiters.line_comments.iter().for_each(|open| overlay.add_comment(open, None));
            for quote in &delimiters.strings {
                overlay.add_string(&quote.open, &quote.close, quote.escape.as_deref());
            }
        }
        overlay
    }

    /// Adds the words to one of the catalog's languages: PTX's to PTX, and the rest to the others.
    pub fn extend(&self, vocabulary: &mut Vocabulary) {
        let keywords = vocabulary.base.iter().flat_map(|base| base.keywords());
        let keywords: HashSet<Word> = keywords.flat_map(|group| group.words).collect();
        let is_plain = |group: &&mut Group| !matches!(group.usage, Usage::Qualified(_));
        let mut plain: Vec<&mut Group> = vocabulary.groups.iter_mut().filter(is_plain).collect();
        let mut added = BTreeMap::<_, Vec<Word>>::new();
        for (word, Extra { word: extra, group, is_ptx }) in &self.words {
            // Operators and the like are not names to the highlighter either.
            let is_name = word
                .trim_start_matches(['.', '%'])
                .starts_with(|c: char| c.is_alphabetic() || c == '_')
                && (*is_ptx || !word.starts_with(['.', '%']));
            if *is_ptx != vocabulary.features.ptx || !is_name || keywords.contains(word) {
                continue;
            }
            let (mut is_known, mut deprecated) = (false, extra.deprecated);
            for known in &mut plain {
                let Ok(index) = known.words.binary_search(word) else { continue };
                deprecated |= known.deprecated && !is_known;
                is_known = true;
                if extra.overrides {
                    known.words.remove(index);
                }
            }
            if extra.class != Class::Name && (extra.overrides || !is_known) {
                let key = (group, extra.class, deprecated, extra.ignore_case);
                added.entry(key).or_default().push(word.clone());
            }
        }
        vocabulary.groups.retain(|group| !group.words.is_empty());
        let added = added.into_iter().map(|((name, class, deprecated, ignore_case), words)| {
            Group { deprecated, ignore_case, ..Group::new(name, class, words) }
        });
        vocabulary.groups.splice(..0, added);
    }
}
