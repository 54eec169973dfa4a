//! The documented rules of the formats whose programs cannot be run: TextPad and Monkeytype.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use serde_json::Value;
use warplight_packs::{Format, Vocabulary, catalog, export};

static CATALOG: LazyLock<Vec<Vocabulary>> = LazyLock::new(catalog);

fn files(format: Format) -> BTreeMap<String, String> {
    let files = export(format, &CATALOG).files.into_iter();
    files.map(|file| (file.path, String::from_utf8(file.contents).unwrap())).collect()
}

/// The sections of a `.syn` file with their lines, less comments. The first has no title.
fn sections(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut sections = vec![("", Vec::new())];
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        match line.strip_prefix('[') {
            Some(title) => sections.push((title.trim_end_matches(']'), Vec::new())),
            None => sections.last_mut().unwrap().1.push(line),
        }
    }
    sections
}

#[test]
fn textpad_files_follow_its_rules() {
    let files = files(Format::TextPad);
    assert_eq!(files.len(), CATALOG.len());
    for (path, text) in &files {
        assert!(text.is_ascii() && !text.replace("\r\n", "").contains(['\r', '\n']), "{path}");
        let sections = sections(text);
        let titles: Vec<&str> = sections.iter().map(|(title, _)| *title).collect();
        assert_eq!(
            titles.join(","),
            ",Syntax,Keywords 1,Keywords 2,Keywords 3,Keywords 4,Keywords 5,Keywords 6,\
             Preprocessor keywords"
        );
        assert!(text.starts_with("C=1\r\n") && sections[0].1.len() == 1, "{path}");
        for setting in
            ["Namespace1 = 6", "KeyWordLength =", "PreprocStart = #", "SingleComment = //"]
        {
            assert!(sections[1].1.contains(&setting), "{path} lacks {setting}");
        }
        let mut seen = HashSet::new();
        for word in sections[2..].iter().flat_map(|(_, words)| words) {
            assert!(seen.insert(word) && !word.contains(' '), "{path}: {word}");
        }
    }
}

#[test]
fn textpad_has_a_kind_of_ptx_word_in_each_section() {
    let files = files(Format::TextPad);
    let examples = [".entry", "add", "%tid", ".shared", ".u32", ".rn", "#define"];
    for ((title, words), example) in sections(&files["ptx.syn"])[2..].iter().zip(examples) {
        assert!(words.contains(&example), "{title} lacks {example}");
    }
}

#[test]
fn monkeytype_lists_pass_its_schema_and_hold_nothing_deprecated() {
    let files = files(Format::Monkeytype);
    for vocabulary in &*CATALOG {
        let groups = vocabulary.standalone_groups();
        let deprecated = groups.iter().filter(|group| group.deprecated).flat_map(|it| &it.words);
        let deprecated: HashSet<&str> = deprecated.map(AsRef::as_ref).collect();
        for (suffix, lengths) in [("", 250..=250), ("_1k", 500..=1000)] {
            let name = format!("code_{}{suffix}", vocabulary.id);
            let list: BTreeMap<String, Value> =
                serde_json::from_str(&files[&format!("{name}.json")]).unwrap();
            assert!(list.keys().eq(["name", "noLazyMode", "orderedByFrequency", "words"]));
            assert_eq!(list["name"], *name);
            let words: Vec<&str> = files[&format!("{name}.txt")].split_whitespace().collect();
            assert_eq!(list["words"], Value::from(words.clone()));
            // With its default settings, Monkeytype skips every word that has a digit.
            let drawn = words.iter().filter(|word| !word.contains(char::is_numeric)).count();
            assert!(lengths.contains(&drawn), "Monkeytype draws {drawn} words of {name}");
            assert_eq!(words.iter().collect::<HashSet<_>>().len(), words.len(), "{name}");
            assert_eq!(words.iter().find(|word| deprecated.contains(*word)), None, "{name}");
        }
    }
}

#[test]
fn monkeytype_lists_hold_what_people_type() {
    let files = files(Format::Monkeytype);
    for (list, examples) in [
        ("cuda", "__global__ threadIdx cudaMalloc <<< template"),
        ("hip", "__global__ hipMalloc"),
        ("opencl", "__global get_global_id += .s0 .x (uint) #define"),
        ("openshmem", "shmem_init"),
        ("nvshmem", "nvshmem_init"),
        ("ptx", "ld .u32 %tid"),
    ] {
        let words: Vec<&str> = files[&format!("code_{list}.txt")].split_whitespace().collect();
        for example in examples.split(' ') {
            assert!(words.contains(&example), "{list} lacks {example}");
        }
    }
}
