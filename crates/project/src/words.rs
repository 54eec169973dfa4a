//! `[words]`: a project's own words, by class.

use std::collections::HashMap;

use warplight_syntax::Class;

use crate::Error;
use crate::value::Value;

/// The classes that a word can have. `name` takes the colour from one of the catalog's.
const CLASSES: [Class; 13] = [
    Class::Keyword,
    Class::Type,
    Class::Qualifier,
    Class::Function,
    Class::Constant,
    Class::Namespace,
    Class::Builtin,
    Class::Preprocessor,
    Class::Instruction,
    Class::Modifier,
    Class::Directive,
    Class::Register,
    Class::Name,
];

const MAX_WORD_LEN: usize = 255;

pub(crate) fn read(table: Value) -> Result<Vec<(String, Class)>, Error> {
    table.allow_only(&CLASSES.map(Class::name))?;
    let (mut words, mut classes) = (Vec::new(), HashMap::new());
    for list in table.entries()? {
        let class: Class = list.key.parse().map_err(|error| list.error(error))?;
        for (word, item) in list.strings()? {
            if !is_name(word) {
                return Err(item.error(format!(
                    "`{word}` is not a name; write each in full, in a string of its own, \
                     in at most {MAX_WORD_LEN} bytes"
                )));
            }
            match classes.insert(word, class) {
                None => words.push((word.into(), class)),
                Some(earlier) if earlier == class => {}
                Some(earlier) => {
                    return Err(item.error(format!("`{word}` is already under `{earlier}`")));
                }
            }
        }
    }
    Ok(words)
}

/// Whether `word` is an identifier, or one of PTX's words with a sigil.
fn is_name(word: &str) -> bool {
    let name = word.strip_prefix(['.', '%']).unwrap_or(word);
    word.len() <= MAX_WORD_LEN
        && !name.is_empty()
        && !word.starts_with(|first: char| first.is_ascii_digit())
        && name.chars().all(|character| character.is_alphanumeric() || "_$".contains(character))
}
