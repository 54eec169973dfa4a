//! nano's syntax files, for version 5 and later.
//!
//! nano paints every rule over the ones before it and cannot look around a match. So a rule that
//! needs a neighbour, such as the `(` of a call, paints that too, and a later rule paints it back.

use std::collections::HashSet;

use warplight_syntax::Class;

use super::constructs::{self, Region};
use crate::pattern::{Flavor::Posix, escape, whole_words};
use crate::{GENERATED, Group, Pack, Usage, Vocabulary, Word};

/// The C library compiles a longer list into gigabytes.
const WORDS_PER_RULE: usize = 500;
const IDENTIFIER: &str = "[[:alpha:]_$][[:alnum:]_$]*";

/// Writes `ID.nanorc` for each vocabulary.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    for vocabulary in &constructs::with_borrowed_names(vocabularies) {
        let id = &vocabulary.id;
        // nano keeps these two names for itself.
        let name =
            if matches!(&**id, "none" | "default") { format!("{id}_") } else { id.to_string() };
        let extensions = vocabulary.plain_extensions(pack);
        let files =
            extensions.iter().map(|extension| format!(r#" "\.{}$""#, escape(extension, Posix)));
        let mut rules = Rules(vec![
            format!("## {} for nano. {GENERATED}", vocabulary.title),
            format!("syntax {name}{}", files.collect::<String>()),
        ]);
        // In this setting, `|` parts an opener from a closer.
        let mut openers = vocabulary.delimiters.line_comments.iter();
        let opener = openers.find(|open| !open.contains('|'));
        rules.0.extend(opener.map(|open| format!(r#"comment "{open}""#)));
        rules.code(vocabulary);
        rules.regions(vocabulary);
        pack.add(format!("{id}.nanorc"), rules.0.join("\n") + "\n");
    }
}

struct Rules(Vec<String>);

impl Rules {
    fn code(&mut self, vocabulary: &Vocabulary) {
        let (groups, features) = (constructs::groups(vocabulary), vocabulary.features);
        self.paint(Class::Number, r"\<[0-9][[:alnum:]_.]*");
        if features.ptx {
            self.paint(Class::Register, "%[[:alnum:]_$]+");
        }
        if self.words(&groups, |usage| *usage == Usage::Called, "", r"([[:blank:]]*\(|<)") {
            self.paint(Class::Plain, "[(<]");
        }
        let guard = "@!?%?[[:alnum:]_$]+";
        let statement = format!("(^|[;{{}}:]|{guard}[[:blank:]])[[:blank:]]*");
        if self.words(&groups, |usage| *usage == Usage::Opcode, &statement, "") {
            self.paint(Class::Plain, "[;{}:]");
            self.paint(Class::Register, guard);
            self.paint(Class::Label, &format!("^[[:blank:]]*{IDENTIFIER}[[:blank:]]*:"));
        }
        let attribute = r"__attribute(__)?[[:blank:]]*\(\([[:blank:]]*";
        if self.words(&groups, |usage| *usage == Usage::Attribute, attribute, "") {
            self.paint(Class::Plain, attribute);
        }
        self.words(&groups, |usage| *usage == Usage::Ordinary, "", "");
        if groups.iter().any(|group| matches!(group.usage, Usage::Ordinary | Usage::Called)) {
            self.paint(Class::Plain, &format!(r"(\<{IDENTIFIER}::|\.|->){IDENTIFIER}"));
            self.paint(Class::Number, r"\<[0-9]+\.[[:alnum:]]*");
            // That has painted over the first word of `cooperative_groups::sync` too.
            let namespaces = groups.iter().filter(|group| group.class == Class::Namespace);
            let namespaces: Vec<Group> = namespaces.cloned().collect();
            self.words(&namespaces, |usage| *usage == Usage::Ordinary, "", "::");
        }
        if features.swizzles {
            let swizzle = constructs::SWIZZLE.replace("(?:", "(").replace(r"\b", r"\>");
            self.paint(Class::Swizzle, &format!(r"\.{swizzle}"));
        }
        self.qualified(&groups);
        let is_anywhere = |usage: &Usage| matches!(usage, Usage::Unmistakable | Usage::Anywhere);
        self.words(&groups, |usage| is_anywhere(usage) || *usage == Usage::Suffix, "", "");
        self.words(&also_suffixes(&groups), is_anywhere, "(^|[[:blank:]])", "");
        if features.launches {
            self.paint(Class::Launch, r"<< ?<|>> ?>[[:blank:]]*(\(|$)");
            self.paint(Class::Plain, r"\(");
        }
        if features.preprocessor {
            self.paint(Class::String, "^[[:blank:]]*#[[:blank:]]*include[[:blank:]]*<[^>]*>");
            self.paint(Class::Preprocessor, "^[[:blank:]]*#[[:blank:]]*[[:alpha:]_]+");
        }
    }

    fn qualified(&mut self, groups: &[Group]) {
        let mut all: Vec<&Word> = Vec::new();
        for group in groups.iter().rev() {
            if let Usage::Qualified(namespaces) = &group.usage {
                self.group(group, &(whole_words(namespaces, Posix) + "::"), "");
                all.extend(namespaces);
            }
        }
        if !all.is_empty() {
            self.paint(Class::Namespace, &(whole_words(all, Posix) + "::"));
        }
    }

    fn regions(&mut self, vocabulary: &Vocabulary) {
        let mut regions = Region::all(vocabulary);
        regions.sort_by_key(|region| (region.class == Class::Comment, region.spans_lines()));
        for region in regions {
            let (open, color) = (region.opener(Posix), color(region.class));
            let Some((close, closer)) = region.close.zip(region.closer(Posix)) else {
                self.paint(region.class, &format!("{open}.*"));
                continue;
            };
            if region.spans_lines() {
                self.0.push(format!(r#"color {color} start="{open}" end="{closer}""#));
                continue;
            }
            let marks = [Some(close), region.escape].into_iter().flatten();
            let plain = none_of(marks.filter_map(|mark| mark.chars().next()).collect());
            let escaped = region.escaped(Posix).map(|it| format!("|{it}")).unwrap_or_default();
            self.paint(region.class, &format!("{open}({plain}{escaped})*{closer}"));
        }
    }

    /// Paints the groups with a `wanted` usage so that the first wins. Says whether there were any.
    fn words(
        &mut self,
        groups: &[Group],
        wanted: impl Fn(&Usage) -> bool,
        before: &str,
        after: &str,
    ) -> bool {
        let lines = self.0.len();
        for group in groups.iter().rev().filter(|group| wanted(&group.usage)) {
            self.group(group, before, after);
        }
        self.0.len() > lines
    }

    fn group(&mut self, group: &Group, before: &str, after: &str) {
        let command = if group.ignore_case { "icolor" } else { "color" };
        let mut color = color(group.class).to_owned();
        if group.deprecated {
            // nano cannot underline, and wants `bold` before `italic`.
            color.insert_str(if color.starts_with("bold,") { "bold,".len() } else { 0 }, "italic,");
        }
        self.0.push(format!("## {}", group.name));
        for words in group.words.chunks(WORDS_PER_RULE) {
            let words = whole_words(words, Posix);
            self.0.push(format!(r#"{command} {color} "{before}{words}{after}""#));
        }
    }

    /// A quote ends `pattern` only before a blank, and no word holds one.
    fn paint(&mut self, class: Class, pattern: &str) {
        self.0.push(format!(r#"color {} "{pattern}""#, color(class)));
    }
}

/// The words that lose to an earlier [`Usage::Suffix`] group except where they stand alone.
fn also_suffixes(groups: &[Group]) -> Vec<Group> {
    let (mut suffixes, mut others) = (HashSet::new(), HashSet::new());
    let mut found = Vec::new();
    for group in groups {
        if group.usage == Usage::Suffix {
            suffixes.extend(&group.words);
        } else {
            let words =
                group.words.iter().filter(|&word| others.insert(word) && suffixes.contains(word));
            found.push(Group { words: words.cloned().collect(), ..group.clone() });
        }
    }
    found.retain(|group| !group.words.is_empty());
    found
}

/// A bracket expression for any character but `marks`. There `]` must come first and `-` last.
fn none_of(mut marks: Vec<char>) -> String {
    marks.sort_by_key(|&mark| (mark != ']', mark == '-', mark == '[', mark));
    marks.dedup();
    format!("[^{}]", String::from_iter(marks))
}

/// Only the eight colours that every terminal has.
fn color(class: Class) -> &'static str {
    match class {
        Class::Comment => "bold,blue",
        Class::String | Class::Escape => "yellow",
        Class::Number | Class::Constant => "red",
        Class::Preprocessor | Class::Directive => "bold,cyan",
        Class::Keyword | Class::Instruction | Class::Launch => "bold,yellow",
        Class::Type => "green",
        Class::Namespace | Class::Label => "bold,green",
        Class::Qualifier => "bold,magenta",
        Class::Function | Class::Modifier => "cyan",
        Class::Builtin => "bold,red",
        Class::Register | Class::Swizzle => "magenta",
        _ => "normal",
    }
}
