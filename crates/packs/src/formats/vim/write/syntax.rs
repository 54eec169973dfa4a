//! Writing the syntax files.
//!
//! C's brackets contain every item of the file that defines them, `contained` or not. So our items
//! that count only in some places are in a second file, which `:syntax include` keeps apart.

use std::collections::{BTreeMap, BTreeSet};

use warplight_syntax::Class;

use super::script::{Highlights, Script, is_keyword};
use super::{Language, SHARED};
use crate::pattern::{self, Flavor};
use crate::{Group, Pack, Usage, Word};

/// The cluster of all groups of words.
const NAMES: &str = "warplightNames";
const AFTER_ASM: &str = "nextgroup=warplightAsmQualifier,warplightAsm skipwhite skipempty";
/// Where a statement of PTX begins. In an `asm` string, `\n` or `\t` may come right before.
const STATEMENT: &str = r#"\%(\%(^\|[;{}:"\/]\|\\[nt]\|@!\=%*[[:alnum:]_$]\+\s\)\s*\)\@120<="#;

/// Writes the files of `language`. Its `asm` strings are in the filetype `ptx`.
pub fn write(language: &Language, ptx: Option<&str>, pack: &mut Pack) {
    let Language { vocabulary, filetype, .. } = language;
    let mut writer = Writer {
        language,
        outer: Script::new(&format!("Vim syntax file for {}", vocabulary.title)),
        inner: Script::new(&format!("The items of {filetype}.vim that count only inside others")),
        has_inner: false,
        highlights: Highlights::default(),
    };
    writer.begin();
    if language.base.is_none() {
        writer.foundations();
    }
    writer.words();
    writer.namespaces(pack);
    writer.constructs(ptx);
    let Writer { mut outer, inner, has_inner, highlights, .. } = writer;
    if has_inner {
        outer.push(format!("syn include @warplightInner syntax/warplight/{filetype}.vim"));
        pack.add(format!("syntax/warplight/{filetype}.vim"), inner.finish());
    }
    highlights.link(&mut outer);
    outer.push(format!("\nlet b:current_syntax = '{filetype}'"));
    pack.add(format!("syntax/{filetype}.vim"), outer.finish());
}

/// Writes the names that count in any C-family file, and has C and C++ load them.
pub fn write_shared(groups: &[&Group], pack: &mut Pack) {
    let mut script = Script::new("The names that count in any C or C++ file");
    let mut highlights = Highlights::default();
    for group in groups.iter().rev() {
        let words: Vec<&Word> = group.words.iter().collect();
        script.words(&highlights.name("c", group), &words, group.ignore_case, "");
    }
    add_to_cluster(&highlights, &mut script);
    script.push("syn include @warplightInner syntax/warplight/in-conditions.vim");
    highlights.link(&mut script);
    pack.add(format!("syntax/warplight/{SHARED}.vim"), script.finish());

    let mut script = Script::new("Lets names into #if, where C allows none");
    let options = format!(" contained containedin=cPreCondit transparent contains=@{NAMES}");
    script.pattern("warplightCondition", r"\<\h\w*", &options);
    pack.add("syntax/warplight/in-conditions.vim", script.finish());

    for base in ["c", "cpp"] {
        let mut script = Script::new("Adds the names of GPU and OpenSHMEM host APIs");
        script.push("if get(g:, 'warplight_host_apis', 1)");
        script.push(format!("  runtime syntax/warplight/{SHARED}.vim\nendif"));
        pack.add(format!("syntax/{base}/warplight.vim"), script.finish());
    }
}

fn add_to_cluster(highlights: &Highlights, script: &mut Script) {
    let names: Vec<&str> = highlights.iter().map(|(name, ..)| name).collect();
    if !names.is_empty() {
        script.push(format!("syn cluster {NAMES} add={}", names.join(",")));
    }
}

struct Writer<'a> {
    language: &'a Language<'a>,
    outer: Script,
    inner: Script,
    has_inner: bool,
    highlights: Highlights,
}

impl Writer<'_> {
    fn inner(&mut self) -> &mut Script {
        self.has_inner = true;
        &mut self.inner
    }

    /// Makes the group that the language has for one of its constructs.
    fn group(&mut self, role: &str, class: Class) -> String {
        self.highlights.add(&format!("{}{role}", self.language.filetype), class, false)
    }

    fn begin(&mut self) {
        let Language { filetype, base, shares, .. } = self.language;
        // Vim's own file of this name runs first if the pack is late in 'runtimepath'. That for
        // OpenCL leaves the name of its base, and that for PTX makes a dot part of a word.
        let ours =
            format!("'{filetype}'{}", base.map(|it| format!(", '{it}'")).unwrap_or_default());
        self.outer.push(format!("if index([{ours}], get(b:, 'current_syntax', '{filetype}')) < 0"));
        self.outer.push("  finish\nendif");
        if let Some(base) = base {
            self.outer.push("if !exists('b:current_syntax')");
            self.outer.push(format!("  runtime! syntax/{base}.vim\nendif"));
            self.outer.push("unlet! b:current_syntax");
        } else {
            self.outer.push("syn clear");
        }
        if *shares {
            self.outer.push(format!("runtime syntax/warplight/{SHARED}.vim"));
        }
        self.outer.push("syn case match\n");
    }

    /// What a base would have given. Of two items that begin together, the later wins.
    fn foundations(&mut self) {
        let vocabulary = self.language.vocabulary;
        let whole = |word: &Word| pattern::whole_words([word], Flavor::Vim);
        if vocabulary.features.ptx {
            let number =
                r"\<\%(0[xXfFdD]\x\+\|0[bB][01]\+\|\d\+\%(\.\d*\)\=\%([eE][-+]\=\d\+\)\=\)U\=\>";
            for (role, class, pattern) in [
                ("Number", Class::Number, number),
                ("Register", Class::Register, r"%[[:alnum:]_$]\+"),
                ("Guard", Class::Operator, r"@!\="),
                ("Label", Class::Label, r"\$[[:alnum:]_$]\+\|\<\h[[:alnum:]_$]*\ze::\@!"),
            ] {
                let name = self.group(role, class);
                self.outer.pattern(&name, pattern, "");
            }
            let filetype = &self.language.filetype;
            self.outer
                .push(format!("syn region {filetype}Block start=/{{/ end=/}}/ transparent fold"));
        }
        if vocabulary.features.preprocessor {
            let name = self.group("PreProc", Class::Preprocessor);
            self.outer.pattern(&name, r"^\s*\zs#\s*\l\+", "");
        }
        for quote in &vocabulary.delimiters.strings {
            let name = self.group("String", Class::String);
            let [open, close] =
                [&quote.open, &quote.close].map(|it| pattern::escape(it, Flavor::Vim));
            let skip = match &quote.escape {
                Some(escape) if *escape == quote.close => format!(" skip=/{close}{close}/"),
                Some(escape) => format!(" skip=/{}./", pattern::escape(escape, Flavor::Vim)),
                None => String::new(),
            };
            self.outer
                .push(format!("syn region {name} start=/{open}/{skip} end=/{close}/ end=/$/"));
        }
        for open in &vocabulary.delimiters.line_comments {
            let name = self.group("Comment", Class::Comment);
            self.outer.pattern(&name, &format!("{}.*", whole(open)), " contains=@Spell");
        }
        for (open, close) in &vocabulary.delimiters.block_comments {
            let (name, open, close) =
                (self.group("Comment", Class::Comment), whole(open), whole(close));
            self.outer.push(format!(
                "syn region {name} start=/{open}/ end=/{close}/ contains=@Spell fold"
            ));
        }
        self.outer.push("syn sync minlines=100");
    }

    /// The words outside namespaces. In Vim the last definition wins, so the groups go backwards.
    fn words(&mut self) {
        let Language { vocabulary, filetype, groups, base, .. } = self.language;
        let (mut called, mut in_attributes) = (BTreeSet::new(), BTreeSet::new());
        for group in groups.iter().rev() {
            let name = self.highlights.name(filetype, group);
            match &group.usage {
                Usage::Qualified(_) => {}
                Usage::Opcode => self.outer.words_between(&name, group, STATEMENT, r"\%(\s*:\)\@!"),
                Usage::Suffix => self.outer.words_between(&name, group, r"\>", ""),
                _ if vocabulary.features.ptx => {
                    self.outer.words_between(&name, group, "", r"\%(::\)\@!");
                }
                usage => {
                    let place = match usage {
                        Usage::Called => Some(&mut called),
                        Usage::Attribute => Some(&mut in_attributes),
                        _ => None,
                    };
                    // Only such a word as `length` or `packed` is likely to be somebody's variable.
                    let needs_place = |word: &&Word| {
                        place.is_some() && word.bytes().all(|byte| byte.is_ascii_lowercase())
                    };
                    let (placed, free): (Vec<_>, Vec<_>) =
                        group.words.iter().partition(needs_place);
                    self.outer.words(&name, &free, group.ignore_case, "");
                    if let Some(place) = place.filter(|_| !placed.is_empty()) {
                        self.inner().words(&name, &placed, group.ignore_case, " contained");
                        place.insert(name);
                    }
                }
            }
        }
        if base.is_some() {
            add_to_cluster(&self.highlights, &mut self.outer);
        }
        // A transparent match hides all that it does not name, so it names C's groups too.
        let mut window = |name, pattern, groups: BTreeSet<String>, others| {
            if !groups.is_empty() {
                let groups = Vec::from_iter(groups).join(",");
                self.outer.pattern(
                    name,
                    pattern,
                    &format!(" transparent contains={groups},{others}"),
                );
            }
        };
        window("warplightCall", r"\<\l\+\ze\%(<\|\s*(\|\s*$\)", called, "cFunction");
        let attribute =
            &format!(r"\<__attribute\%(__\)\=\s*(({}))", pattern::balanced(Flavor::Vim));
        window(
            "warplightAttribute",
            attribute,
            in_attributes,
            "@warplightNames,cType,cNumbers,cString",
        );
        if groups.iter().any(|group| matches!(group.usage, Usage::Ordinary | Usage::Called)) {
            let options = " transparent contains=cType,cppType,cppStructure,cppOperator,cFunction";
            self.outer.pattern("warplightMember", r"\%(\.\|->\|\<std::\)\l\w*", options);
        }
    }

    /// A namespace is a keyword that leads to a `::` of its own, and that to its members.
    fn namespaces(&mut self, pack: &mut Pack) {
        let Language { vocabulary, filetype, groups, .. } = self.language;
        let is_path = |path: &&Word| {
            path.split("::").all(|it| Word::new(it).is_some_and(|it| is_keyword(&it)))
        };
        // For each namespace, and each that holds one, the groups that may follow it.
        let mut members: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (number, group) in groups.iter().enumerate().rev() {
            let Usage::Qualified(paths) = &group.usage else { continue };
            let look = self.highlights.name(filetype, group);
            let name = format!("{look}_{filetype:.20}{number}");
            let words: Vec<&Word> = group.words.iter().collect();
            self.inner().words(&name, &words, group.ignore_case, " contained");
            self.inner().push(format!("hi def link {name} {look}"));
            let (paths, others): (Vec<&Word>, Vec<&Word>) = paths.iter().partition(is_path);
            pack.lose_words(vocabulary, others, "in Vim a namespace must be an identifier");
            for path in paths {
                members.entry(path).or_default().push(name.clone());
                for (end, _) in path.match_indices("::") {
                    members.entry(&path[..end]).or_default();
                }
            }
        }
        let paths: Vec<&str> = members.keys().copied().collect();
        // Inner namespaces come first, so that each is among its parent's members in time.
        for (number, path) in paths.iter().enumerate().rev() {
            let (parent, word) =
                path.rsplit_once("::").map_or((None, *path), |(a, b)| (Some(a), b));
            let colons = format!("warplightColons_{filetype:.20}{number}");
            let next = members[path].join(",");
            self.inner().pattern(&colons, "::", &format!(" contained nextgroup={next}"));
            let own = groups.iter().find(|group| {
                group.class == Class::Namespace && group.words.iter().any(|it| &**it == word)
            });
            let look = match own {
                Some(group) => self.highlights.name(filetype, group),
                None => self.group("Namespace", Class::Namespace),
            };
            match parent.and_then(|parent| members.get_mut(parent)) {
                Some(siblings) => {
                    let name = format!("warplightNamespace_{filetype:.20}{number}");
                    self.inner
                        .push(format!("syn keyword {name} contained nextgroup={colons} {word}"));
                    self.inner.push(format!("hi def link {name} {look}"));
                    siblings.push(name);
                }
                None => self.outer.push(format!("syn keyword {look} nextgroup={colons} {word}")),
            }
        }
    }

    fn constructs(&mut self, ptx: Option<&str>) {
        let features = self.language.vocabulary.features;
        if features.swizzles {
            let name = self.group("Swizzle", Class::Swizzle);
            let swizzle = r"\.\%([xyzw]\{1,4}\|[rgba]\{1,4}\|[sS]\%(\x*\d\x*\|[A-F]\+\|\x\)\|lo\|hi\|even\|odd\)\>";
            self.outer.pattern(&name, swizzle, "");
        }
        if features.launches {
            // The launch's own chevrons are the last of its statement, and the statement's end
            // closes one that is still being typed.
            let name = self.group("Launch", Class::Launch);
            let start = r"\%#=1<< \=<<\@!\%(<<<<\|operator<<<\)\@11<!";
            let end = r"\%#=1>> \=>\%([^;]*>> \=>\s*(\|>\)\@!";
            self.outer.push(format!(
                "syn region warplightConfiguration matchgroup={name} start=/{start}/ end=/{end}/ \
                 end=/\\ze[;}}]/ contains=TOP"
            ));
        }
        if let Some(ptx) = ptx.filter(|_| features.inline_ptx && !features.ptx) {
            self.outer.push(format!("syn keyword cStatement asm __asm __asm__ {AFTER_ASM}"));
            // A relative path would load Vim's own file of that name too.
            self.outer.push(format!("syn include @warplightPtx <sfile>:p:h/{ptx}.vim"));
            self.inner().push(format!(
                "syn keyword warplightAsmQualifier contained volatile __volatile__ {AFTER_ASM}"
            ));
            self.inner.push(include_str!("asm.vim").trim_end());
        }
    }
}
