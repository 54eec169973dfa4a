//! Notepad++'s user-defined languages, version 2.1: eight lists of words, and no patterns.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use warplight_render::{Color, Theme};
use warplight_syntax::Class;

use super::constructs::{self, xml_text};
use crate::{GENERATED, Group, Pack, Quote, Usage, Vocabulary, Word};

const LISTS: usize = 8;
/// Notepad++ copies a list into a buffer of 30,720 bytes, and discards a longer one.
const MAX_LIST_LEN: usize = 30_719;
const MAX_STRINGS: usize = 8;
/// The marks that end a word without a space.
const OPERATORS: &str = "!%&()*+,-./:;<=>?@[]^|~";

/// How a list looks. There are too few lists for every class to have its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    Keyword,
    Type,
    Function,
    Constant,
    Deprecated,
}

/// Writes `ID.udl.xml` for each vocabulary, and `ID-dark.udl.xml`, which dark mode prefers.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    for vocabulary in &constructs::with_borrowed_names(vocabularies) {
        let ignores_case = constructs::ignores_case(vocabulary, "Notepad++", pack);
        let lists = lists(vocabulary, ignores_case, pack);
        let keywords = keywords(vocabulary, &lists, pack).join("\n      ");
        let extensions = vocabulary.plain_extensions(pack).join(" ");
        let Vocabulary { id, title, .. } = vocabulary;
        for (stem, attributes, theme) in [
            (id.to_string(), format!(r#"name="{title}""#), Theme::light()),
            (
                format!("{id}-dark"),
                format!(r#"name="{title} (dark)" darkModeTheme="yes""#),
                Theme::dark(),
            ),
        ] {
            let xml = format!(
                r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- {GENERATED} -->
<NotepadPlus>
  <UserLang {attributes} ext="{extensions}" udlVersion="2.1">
    <Settings>
      <Global caseIgnored="{ignores_case}" allowFoldOfComments="yes" foldCompact="no" forcePureLC="0" decimalSeparator="0"/>
      <Prefix{prefixes}/>
    </Settings>
    <KeywordLists>
      {keywords}
    </KeywordLists>
    <Styles>
      {styles}
    </Styles>
  </UserLang>
</NotepadPlus>
"#,
                ignores_case = if ignores_case { "yes" } else { "no" },
                prefixes = (1..=LISTS).map(|n| format!(r#" Keywords{n}="no""#)).collect::<String>(),
                styles = styles(&lists, &theme).join("\n      "),
            );
            pack.add(format!("{stem}.udl.xml"), xml.replace('\n', "\r\n"));
        }
    }
}

fn keywords(vocabulary: &Vocabulary, lists: &[(Look, String)], pack: &mut Pack) -> Vec<String> {
    let in_words: BTreeSet<char> = lists.iter().flat_map(|(_, words)| words.chars()).collect();
    let operators = OPERATORS.chars().filter(|mark| !in_words.contains(mark));
    let operators: Vec<String> = operators.map(String::from).collect();
    let element = |name: &str, text: &str| {
        format!(r#"<Keywords name="{name}">{}</Keywords>"#, xml_text(text))
    };
    let mut elements = vec![
        element("Comments", &comments(vocabulary, pack)),
        element("Numbers, prefix2", "0x 0X 0f 0F 0d 0D"),
        element("Numbers, extras1", "A B C D E F a b c d e f"),
        // Only the second kind may follow a prefixed number, and the first that fits is taken.
        element("Numbers, suffix2", "ull ULL ul UL ll LL u U l L f F h H"),
        element("Operators1", &operators.join(" ")),
        element("Folders in code1, open", if in_words.contains(&'{') { "" } else { "{" }),
        element("Folders in code1, close", if in_words.contains(&'{') { "" } else { "}" }),
        element("Delimiters", &strings(vocabulary, pack)),
    ];
    elements
        .extend((1..).zip(lists).map(|(n, (_, words))| element(&format!("Keywords{n}"), words)));
    elements
}

/// Shares out the lists: one to each look, and the others to whichever first needs another.
fn lists(vocabulary: &Vocabulary, ignores_case: bool, pack: &mut Pack) -> Vec<(Look, String)> {
    let groups = constructs::unqualified_groups(vocabulary, "Notepad++", pack);
    let mut words: Vec<(&Group, &str)> = Vec::new();
    for group in &groups {
        for word in &group.words {
            // A dot must end the word before it, so PTX's words go without theirs. They keep a
            // `%`, or the register `%f32` would be a type.
            let is_mark = |c| vocabulary.features.ptx && c != '%' && OPERATORS.contains(c);
            words.extend(word.split(is_mark).filter(|part| !part.is_empty()).map(|it| (group, it)));
        }
    }
    // What is last may not fit: the language itself goes first, then the API that bears its name.
    words.sort_by_cached_key(|(group, word)| {
        let is_foreign = !word.to_ascii_lowercase().contains(&*vocabulary.id);
        let is_api = group.usage == Usage::Unmistakable;
        (group.usage != Usage::Opcode, is_api, is_api && is_foreign)
    });

    let looks: BTreeSet<Look> = groups.iter().map(Look::of).collect();
    let mut lists: Vec<(Look, String)> = looks.iter().map(|&look| (look, String::new())).collect();
    let (mut seen, mut left_out) = (HashSet::new(), Vec::new());
    for (group, word) in words {
        if !seen.insert(if ignores_case { word.to_lowercase() } else { word.to_owned() }) {
            continue;
        }
        let look = Look::of(group);
        // Quotes would otherwise join words into phrases.
        let text = word.replace('\\', r"\\").replace('"', "\\\"").replace('\'', r"\'");
        let has_room = |list: &&mut (Look, String)| {
            list.0 == look && list.1.len() + 1 + text.len() <= MAX_LIST_LEN
        };
        if let Some((_, list)) = lists.iter_mut().find(has_room) {
            list.extend([if list.is_empty() { "" } else { " " }, &text]);
        } else if lists.len() < LISTS {
            lists.push((look, text));
        } else {
            left_out.push(word);
        }
    }
    pack.lose_words(vocabulary, left_out, "Notepad++ holds eight lists of 30,719 bytes");
    lists.sort_by_key(|(look, _)| *look);
    lists
}

fn comments(vocabulary: &Vocabulary, pack: &mut Pack) -> String {
    let all = &vocabulary.delimiters;
    let lines: Vec<_> = all.line_comments.iter().filter(|open| is_delimiter(open)).collect();
    let is_pair = |(open, close): &&(Word, Word)| is_delimiter(open) && is_delimiter(close);
    let blocks: Vec<_> = all.block_comments.iter().filter(is_pair).collect();
    if lines.len() + blocks.len() < all.line_comments.len() + all.block_comments.len() {
        pack.lose(vocabulary, "left out comments: Notepad++ reads `((` and `))` as grouping");
    }
    let splice = Vec::from_iter(vocabulary.base.map(|_| r"\"));
    let (opens, closes) = blocks.iter().map(|(open, close)| (&**open, &**close)).unzip();
    numbered([lines.into_iter().map(AsRef::as_ref).collect(), splice, vec![], opens, closes])
}

fn strings(vocabulary: &Vocabulary, pack: &mut Pack) -> String {
    let all = &vocabulary.delimiters.strings;
    let is_writable = |it: &&Quote| {
        [&it.open, &it.close].into_iter().chain(&it.escape).all(|it| is_delimiter(it))
    };
    let fields = |Quote { open, close, escape }: &Quote| {
        // The escape is tried first, so a quote that is its own would never close.
        let escape = escape.iter().filter(|&mark| mark != close).map(Word::to_string).collect();
        // Nothing else ends a string with its line. But an escape skips only one byte of a CRLF,
        // so C's strings, which may be spliced, go on.
        let may_be_spliced = vocabulary.base.is_some() && &**open == "\"";
        let close = if may_be_spliced { close.to_string() } else { format!("(({close} EOL))") };
        [vec![open.to_string()], escape, vec![close]]
    };
    let mut quotes: Vec<_> = all.iter().filter(is_writable).take(MAX_STRINGS).map(fields).collect();
    if quotes.len() < all.len() {
        pack.lose(vocabulary, "left out strings: Notepad++ has eight kinds, without `((` or `))`");
    }
    quotes.resize(MAX_STRINGS, Default::default());
    numbered(quotes.into_iter().flatten())
}

fn is_delimiter(mark: &str) -> bool {
    !mark.starts_with("((") && !mark.ends_with("))")
}

/// The fields of a dialog in one string, each mark after its field's number: `00// 01 02 03/*`.
fn numbered(fields: impl IntoIterator<Item = Vec<impl Display>>) -> String {
    let mut items = Vec::new();
    for (number, marks) in fields.into_iter().enumerate() {
        items.extend(marks.is_empty().then(|| format!("{number:02}")));
        items.extend(marks.iter().map(|mark| format!("{number:02}{mark}")));
    }
    items.join(" ")
}

/// The background, and the colour of plain text, are left to Notepad++'s own theme.
fn styles(lists: &[(Look, String)], theme: &Theme) -> Vec<String> {
    const BOLD: u8 = 1;
    const UNDERLINE: u8 = 4;
    let element = |name: &str, class: Class, font: u8| {
        let style = theme.style(class);
        let [color, background] = [style.color, theme.background]
            .map(|Color(red, green, blue)| format!("{red:02X}{green:02X}{blue:02X}"));
        let has_color = u8::from(style.color != theme.foreground);
        let font = font | if style.bold { BOLD } else { 0 };
        format!(
            r#"<WordsStyle name="{name}" fgColor="{color}" bgColor="{background}" colorStyle="{has_color}" fontStyle="{font}" nesting="0"/>"#
        )
    };
    let mut elements = vec![
        element("DEFAULT", Class::Plain, 0),
        element("COMMENTS", Class::Comment, 0),
        element("LINE COMMENTS", Class::Comment, 0),
        element("NUMBERS", Class::Number, 0),
        element("OPERATORS", Class::Operator, 0),
        element("FOLDER IN CODE1", Class::Punctuation, 0),
    ];
    elements
        .extend((1..=MAX_STRINGS).map(|n| element(&format!("DELIMITERS{n}"), Class::String, 0)));
    for (number, (look, _)) in (1..).zip(lists) {
        let (class, font) = match look {
            Look::Keyword => (Class::Keyword, 0),
            Look::Type => (Class::Type, 0),
            Look::Function => (Class::Function, 0),
            Look::Constant => (Class::Constant, 0),
            Look::Deprecated => (Class::Function, UNDERLINE),
        };
        elements.push(element(&format!("KEYWORDS{number}"), class, font));
    }
    elements
}

impl Look {
    fn of(group: &Group) -> Self {
        match group.class {
            _ if group.deprecated => Self::Deprecated,
            Class::Type | Class::Namespace => Self::Type,
            Class::Function | Class::Call | Class::Modifier => Self::Function,
            Class::Constant | Class::Builtin | Class::Register | Class::Number => Self::Constant,
            _ => Self::Keyword,
        }
    }
}

/// Notepad++ cannot run here, so these hold the files to the rules in its manual and its source.
#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::formats::imported_tests::awkward;

    /// The lists of the one language in the pack, and the pack's losses.
    fn check(vocabulary: Vocabulary) -> (HashMap<String, String>, String) {
        let mut pack = Pack::default();
        write(&[vocabulary], &mut pack);
        let document = roxmltree::Document::parse(str::from_utf8(&pack.files[0].contents).unwrap());
        let document = document.unwrap();
        let named = |tag| {
            let nodes = document.descendants().filter(move |node| node.has_tag_name(tag));
            nodes.map(|node| {
                (node.attribute("name").unwrap().into(), node.text().unwrap_or("").into())
            })
        };
        let lists: HashMap<String, String> = named("Keywords").collect();
        let styles: HashMap<String, String> = named("WordsStyle").collect();
        for name in lists.keys().filter(|name| name.starts_with("Keywords")) {
            assert!(styles.contains_key(&name.to_uppercase()), "{name} has no style");
        }
        (lists, pack.losses.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn the_catalog_keeps_to_the_limits_and_to_its_core() {
        let core = [
            "__global__ threadIdx cudaMalloc cudaSuccess while #define",
            "__global__ hipMalloc",
            "__global__ nvshmem_init",
            "kernel get_global_id clCreateBuffer",
            "shmem_init shmem_int_fadd",
            "ld global u32 %tid",
        ];
        for (vocabulary, core) in crate::catalog().into_iter().zip(core) {
            let (lists, _) = check(vocabulary);
            let mut words = HashSet::new();
            for (name, list) in lists.iter().filter(|(name, _)| name.starts_with("Keywords")) {
                assert!(name.as_str() <= "Keywords8" && list.len() <= MAX_LIST_LEN, "{name}");
                assert!(list.split_whitespace().all(|word| words.insert(word)), "{name} repeats");
            }
            assert_eq!(core.split(' ').find(|word| !words.contains(word)), None);
            // An operator ends a word, so no word may hold one, and C and PTX need these.
            let operators: Vec<char> = lists["Operators1"].replace(' ', "").chars().collect();
            assert!(words.iter().all(|word| !word.contains(&*operators)));
            assert!("(.,;*".chars().all(|mark| operators.contains(&mark)));
            assert!(lists["Comments"].ends_with(" 02 03/* 04*/"));
        }
    }

    #[test]
    fn in_c_an_apostrophe_ends_with_its_line_and_a_backslash_joins_lines() {
        let (lists, _) = check(Vocabulary::new("c").based_on(crate::Base::C));
        assert!(lists["Delimiters"].starts_with(r#"00" 01\ 02" 03' 04\ 05((' EOL)) 06"#));
        assert!(lists["Comments"].starts_with(r"00// 01\ 02"));
    }

    #[test]
    fn dark_mode_has_a_language_of_its_own() {
        let pack = crate::export(crate::Format::NotepadPlusPlus, &[awkward()]);
        let [dark, light] = [0, 1].map(|at| str::from_utf8(&pack.files[at].contents).unwrap());
        assert!(dark.contains(r#"name="Odd one (dark)" darkModeTheme="yes""#));
        assert!(light.contains(r#"name="Odd one" ext="odd""#));
    }

    #[test]
    fn quotes_are_escaped_and_delimiters_numbered() {
        let (lists, _) = check(awkward());
        assert!(lists["Keywords2"].contains(r#"a\"b a,b a\\b größe it\'s"#));
        assert_eq!(lists["Comments"], "00% 00-- 00REM 01 02 03--[[ 03{# 04]] 04#}");
        assert!(lists["Delimiters"].starts_with(r#"00' 01 02((' EOL)) 03" 04\ 05((" EOL)) 06 07"#));
        assert!(lists["Delimiters"].ends_with(" 23"));
    }

    #[test]
    fn words_that_do_not_fit_are_reported() {
        let mut vocabulary = Vocabulary::new("many");
        let words = (0..25_000).filter_map(|number| Word::new(&format!("word{number:05}")));
        vocabulary.groups.push(Group::new("all", Class::Function, words));
        assert!(check(vocabulary).1.contains("left out 424 words (word24576 "));
    }
}
