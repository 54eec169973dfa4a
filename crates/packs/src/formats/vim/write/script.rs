//! The commands of a syntax file. Every word passes through here, and is escaped here.

use std::collections::BTreeMap;

use warplight_syntax::Class;

use crate::pattern::{self, Flavor};
use crate::{GENERATED, Group, Word};

/// Vim never matches a longer keyword.
const MAX_KEYWORD_LEN: usize = 80;
/// Vim loads many keywords a line much faster than one.
const KEYWORDS_PER_LINE: usize = 16;
/// A compiled pattern must stay under 64 kB.
const WORDS_PER_PATTERN: usize = 200;

/// What `:syntax keyword` takes for an option wherever it stands, and in any letter case.
const OPTIONS: &[&str] = &[
    "cchar",
    "conceal",
    "concealends",
    "contained",
    "containedin",
    "contains",
    "excludenl",
    "grouphere",
    "groupthere",
    "keepend",
    "nextgroup",
    "oneline",
    "skipempty",
    "skipnl",
    "skipwhite",
    "transparent",
];

/// Picks Vim's backtracking engine, which is many times faster on a trie than the other.
const BACKTRACKING: &str = r"\%#=1";

/// A Vim script being written.
pub struct Script(String);

impl Script {
    pub fn new(subject: &str) -> Self {
        Self(format!("\" {subject}\n\" {GENERATED}\n\nscriptencoding utf-8\n"))
    }

    /// Adds commands, in which only checked names and escaped patterns may vary.
    pub fn push(&mut self, lines: impl AsRef<str>) {
        self.0.push_str(lines.as_ref());
        self.0.push('\n');
    }

    /// Gives `words` the group `name`: as keywords, which cost nothing, where Vim allows it.
    pub fn words(&mut self, name: &str, words: &[&Word], ignore_case: bool, options: &str) {
        let (keywords, others): (Vec<&Word>, _) = words.iter().partition(|word| is_keyword(word));
        self.in_case(ignore_case && !words.is_empty(), |script| {
            for line in keywords.chunks(KEYWORDS_PER_LINE) {
                let line: Vec<&str> = line.iter().map(AsRef::as_ref).collect();
                script.push(format!("syn keyword {name}{options} {}", line.join(" ")));
            }
            for words in others.chunks(WORDS_PER_PATTERN) {
                script.pattern(name, &pattern::whole_words(words, Flavor::Vim), options);
            }
        });
    }

    /// Gives `words` the group `name` where they stand between the patterns `before` and `after`.
    pub fn words_between(&mut self, name: &str, group: &Group, before: &str, after: &str) {
        self.in_case(group.ignore_case, |script| {
            for words in group.words.chunks(WORDS_PER_PATTERN) {
                let mut words = pattern::whole_words(words, Flavor::Vim);
                if !before.is_empty() && words.starts_with(r"\<") {
                    words.drain(..2);
                }
                script.pattern(name, &[before, &words, after].concat(), "");
            }
        });
    }

    /// Gives what `pattern` matches the group `name`.
    pub fn pattern(&mut self, name: &str, pattern: &str, options: &str) {
        self.push(format!("syn match {name} /{BACKTRACKING}{pattern}/{options}"));
    }

    fn in_case(&mut self, ignore_case: bool, define: impl FnOnce(&mut Self)) {
        if ignore_case {
            self.push("syn case ignore");
        }
        define(self);
        if ignore_case {
            self.push("syn case match");
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

pub fn is_keyword(word: &Word) -> bool {
    word.is_identifier()
        && word.len() <= MAX_KEYWORD_LEN
        && !OPTIONS.iter().any(|option| word.eq_ignore_ascii_case(option))
}

/// `text` as a string in an expression. It must be free of line breaks, as every word is.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// The highlight groups of one syntax, and what each looks like unless the user says otherwise.
#[derive(Default)]
pub struct Highlights {
    /// By name in lower case, since Vim ignores it: the name, its class, and its deprecation.
    looks: BTreeMap<String, (String, Class, bool)>,
}

impl Highlights {
    /// The name in Vim of `group`, which belongs to `filetype`.
    pub fn name(&mut self, filetype: &str, group: &Group) -> String {
        // A name without a prefix may be one of Vim's own, such as `Normal` or `ALL`.
        let has_prefix = group.name.starts_with(char::is_lowercase)
            && group.name.contains(char::is_uppercase)
            && !group.name.starts_with("warplight");
        let mut name = group.name.to_string();
        if !has_prefix {
            name.insert_str(0, &format!("{filetype:.60}_"));
        }
        self.add(&name, group.class, group.deprecated)
    }

    /// Makes a group called `name`, or with a number after it if that has another look.
    pub fn add(&mut self, name: &str, class: Class, deprecated: bool) -> String {
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let mut candidates = [name.to_owned()].into_iter().chain(numbered);
        let found = candidates.find_map(|name| {
            let look = self.looks.entry(name.to_lowercase()).or_insert((name, class, deprecated));
            ((look.1, look.2) == (class, deprecated)).then(|| look.0.clone())
        });
        found.expect("there is no last number")
    }

    /// Each group's name and the standard group whose colour it has.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &'static str, bool)> {
        self.looks.values().map(|(name, class, old)| (&**name, standard_group(*class), *old))
    }

    /// Links survive a change of colour scheme, where colours given directly do not.
    pub fn link(&self, script: &mut Script) {
        let mut underlined = Vec::new();
        script.push("");
        for (name, standard, deprecated) in self.iter() {
            let prefix = if deprecated { "warplightDeprecated" } else { "" };
            script.push(format!("hi def link {name} {prefix}{standard}"));
            underlined.extend(deprecated.then(|| quoted(standard)));
        }
        underlined.sort();
        underlined.dedup();
        if !underlined.is_empty() {
            script.push(format!("call warplight#Underline([{}])", underlined.join(", ")));
        }
    }
}

fn standard_group(class: Class) -> &'static str {
    match class {
        Class::Comment => "Comment",
        Class::String => "String",
        Class::Escape => "SpecialChar",
        Class::Number => "Number",
        Class::Operator => "Operator",
        Class::Punctuation => "Delimiter",
        Class::Preprocessor | Class::Directive => "PreProc",
        Class::Type => "Type",
        Class::Namespace => "Structure",
        Class::Qualifier => "StorageClass",
        Class::Function | Class::Call => "Function",
        Class::Constant => "Constant",
        Class::Launch | Class::Modifier | Class::Swizzle => "Special",
        Class::Instruction => "Statement",
        Class::Label => "Label",
        Class::Builtin | Class::Register | Class::Name | Class::Plain => "Identifier",
        _ => "Keyword",
    }
}
