//! Writing word lists: `code_ID.json`, `code_ID_1k.json`, and each as text for the custom mode.

use std::collections::{HashMap, HashSet};

use serde_json::json;
use warplight_syntax::Class;

use crate::{Group, Pack, Usage, Vocabulary, Word};

/// How many words of each list Monkeytype draws from, and what each list adds to the name.
const LISTS: [(usize, &str); 2] = [(250, ""), (1000, "_1k")];

const OPERATORS: &str = "+ - * / % ++ -- = += -= *= /= %= == != < <= > >= ! && || & | ^ ~ << >> \
                         &= |= ^= <<= >>= -> ?:";
const SWIZZLES: &str = ".x .y .z .w .xx .xy .yx .yy .zw .xxx .yyy .zzz .xyz .xzy .yxz .yzx .zxy \
                        .zyx .xxxx .yyyy .zzzz .wwww .xyzw .wzyx .rgb .rgba .lo .hi .even .odd";

/// Writes the commonest words of each vocabulary, or all of them if none were counted.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    for vocabulary in vocabularies {
        // Monkeytype keeps capitals and symbols only in a list whose name begins so.
        let name = format!("code_{}", vocabulary.id.trim_start_matches("code_"));
        let words = current_words(vocabulary);
        if words.is_empty() {
            pack.lose(vocabulary, "wrote no list: Monkeytype refuses one without words");
        } else if vocabulary.commonest.is_empty() {
            let deprecated = vocabulary.groups.iter().filter(|group| group.deprecated);
            pack.lose_words(vocabulary, deprecated.flat_map(|it| &it.words), "they are deprecated");
            pack.lose(vocabulary, "left out groups, comments and strings: a list holds only words");
            write_list(&name, &words, false, pack);
        } else {
            let mut shorter = 0;
            for (drawn, suffix) in LISTS {
                let length = length_with(drawn, &words);
                if length > shorter {
                    write_list(&format!("{name}{suffix}"), &words[..length], true, pack);
                }
                shorter = length;
            }
        }
    }
}

/// How many of `words` it takes to have `drawn` without a digit. Monkeytype skips the others unless
/// its setting for numbers is on, or they are a custom text.
fn length_with(drawn: usize, words: &[Word]) -> usize {
    let has_digit = |word: &Word| word.bytes().any(|byte| byte.is_ascii_digit());
    let mut places = (1..).zip(words).filter(|(_, word)| !has_digit(word));
    places.nth(drawn - 1).map_or(words.len(), |(length, _)| length)
}

/// The words that are not deprecated, each once: those that were counted, and then the rest.
fn current_words(vocabulary: &Vocabulary) -> Vec<Word> {
    let (deprecated, current): (Vec<_>, Vec<_>) =
        vocabulary.standalone_groups().into_iter().partition(|group| group.deprecated);
    let mut seen: HashSet<Word> = deprecated.into_iter().flat_map(|group| group.words).collect();
    let mut rest = Vec::from_iter(symbols(vocabulary, &current).into_iter().map(|it| (0, it)));
    for group in current {
        let rank = match group.usage {
            Usage::Qualified(_) => 2,
            Usage::Unmistakable => 1,
            _ => 0,
        };
        rest.extend(group.words.into_iter().map(|word| (rank, word)));
    }
    // The language's own words go before its libraries', and the short before the long. Families
    // take turns, or the thousand forms of `convert_` would crowd out all else.
    rest.sort_by_cached_key(|(rank, word)| (*rank, word.len(), word.clone()));
    let mut turns = HashMap::<String, usize>::new();
    let turn = |(rank, word): (u8, Word)| {
        let family = word.trim_start_matches('_').split('_').next().unwrap_or_default();
        let turn = turns.entry(family.into()).or_default();
        *turn += 1;
        ((rank, *turn), word)
    };
    let mut rest: Vec<_> = rest.into_iter().map(turn).collect();
    rest.sort_by_key(|(order, _)| *order);
    let words = vocabulary.commonest.iter().cloned().chain(rest.into_iter().map(|(_, word)| word));
    words.filter(|word| seen.insert(word.clone())).collect()
}

/// What is typed as one word and is in no group: operators, swizzles, and casts to short vectors.
fn symbols(vocabulary: &Vocabulary, groups: &[Group]) -> Vec<Word> {
    let mut symbols = Word::list(if vocabulary.base.is_some() { OPERATORS } else { "" });
    if vocabulary.features.swizzles {
        let types =
            groups.iter().filter(|it| it.class == Class::Type && it.usage == Usage::Ordinary);
        let vectors = types.flat_map(|it| &it.words).filter(|word| {
            word.strip_suffix(['2', '3', '4']).is_some_and(|it| it.ends_with(char::is_alphabetic))
        });
        symbols.extend(vectors.filter_map(|vector| Word::new(&format!("({vector})"))));
        symbols.extend(Word::list(SWIZZLES));
    }
    symbols
}

fn write_list(name: &str, words: &[Word], is_ordered: bool, pack: &mut Pack) {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let list = json!({ "name": name, "noLazyMode": true, "orderedByFrequency": is_ordered, "words": words });
    pack.add_json(format!("{name}.json"), &list);
    pack.add(format!("{name}.txt"), words.join(" ") + "\n");
}
