//! The XML of KDE's syntax highlighting, which pandoc and Quarto read too.
//!
//! Identifiers go in keyword lists, which both engines look up in constant time. Each group is a
//! style of its own in Kate's colour settings.

use std::collections::BTreeMap;

use warplight_syntax::Class;

use super::constructs::{self, xml_text};
use super::machine::{Context, End, List, Machine, Next, Rule, Test};
use crate::{GENERATED, Group, Pack, Usage, Vocabulary};

/// Of two definitions with one name Kate takes the higher version, and it has an `OpenCL` already.
const VERSION: u32 = 1000;
/// Of two definitions for one extension it takes the higher priority.
const PRIORITY: u32 = 50;

/// Writes `ID.xml` for each vocabulary.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    for vocabulary in &constructs::with_borrowed_names(vocabularies) {
        let extensions = vocabulary.plain_extensions(pack);
        let globs: Vec<_> = extensions.iter().map(|extension| format!("*.{extension}")).collect();
        let machine = Machine::new(vocabulary, vocabularies);
        let mut writer = Writer { machine: &machine, styles: BTreeMap::new(), lines: Vec::new() };
        writer.lists();
        writer.contexts();
        writer.styles();
        let xml = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- {GENERATED} -->
<language name="{title}" section="Sources" version="{VERSION}" kateversion="5.62" priority="{PRIORITY}" extensions="{globs}"{indenter}>
  <highlighting>
    {highlighting}
  </highlighting>
  <general>
    {comments}
    <keywords casesensitive="{keeps_case}" additionalDeliminator="&quot;'#@`"/>
  </general>
</language>
"#,
            title = vocabulary.title,
            globs = globs.join(";"),
            indenter = if vocabulary.base.is_some() { r#" indenter="cstyle""# } else { "" },
            highlighting = writer.lines.join("\n    "),
            comments = comments(vocabulary),
            // pandoc has no rule for a single list.
            keeps_case = vocabulary.groups.is_empty()
                || vocabulary.groups.iter().any(|group| !group.ignore_case),
        );
        pack.add(format!("{}.xml", vocabulary.id), xml);
    }
}

/// The delimiters that the commands to comment and uncomment use.
fn comments(vocabulary: &Vocabulary) -> String {
    let all = &vocabulary.delimiters;
    let line = (all.line_comments.first())
        .map(|open| format!(r#"<comment name="singleLine" start="{}"/>"#, xml_text(open)));
    let block = all.block_comments.first().map(|(open, close)| {
        format!(
            r#"<comment name="multiLine" start="{}" end="{}"/>"#,
            xml_text(open),
            xml_text(close)
        )
    });
    // The schema allows no empty list.
    let comments: String = line.into_iter().chain(block).collect();
    if comments.is_empty() { comments } else { format!("<comments>{comments}</comments>") }
}

struct Writer<'a> {
    machine: &'a Machine,
    /// The class of each style in use, and whether it is for deprecated words.
    styles: BTreeMap<String, (Class, bool)>,
    lines: Vec<String>,
}

impl Writer<'_> {
    fn lists(&mut self) {
        for (index, List { group, .. }) in self.machine.lists.iter().enumerate() {
            if is_keyword_list(group) {
                self.lines.push(format!(r#"<list name="{}-{index}">"#, group.name));
                self.lines.extend(group.words.iter().map(|word| format!("  <item>{word}</item>")));
                self.lines.push("</list>".into());
            }
        }
    }

    fn contexts(&mut self) {
        self.lines.push("<contexts>".into());
        for Context { name, class, rules, end } in &self.machine.contexts {
            let style = self.class_style(class.unwrap_or(Class::Plain));
            let mut ends = String::from(match end {
                End::Never => r##"lineEndContext="#stay""##,
                End::Line | End::LogicalLine => r##"lineEndContext="#pop""##,
                End::Mismatch => {
                    r##"lineEndContext="#pop" fallthrough="true" fallthroughContext="#pop""##
                }
            });
            if rules.iter().any(|rule| matches!(rule, Rule::Match(Test::Echo(_), ..))) {
                ends += r#" dynamic="true""#;
            }
            self.lines.push(format!(r#"  <context name="{name}" attribute="{style}" {ends}>"#));
            if *end == End::LogicalLine {
                self.lines.push(format!(r#"    <LineContinue attribute="{style}"/>"#));
            }
            for rule in rules {
                let rule = self.rule(rule);
                self.lines.push(format!("    {rule}"));
            }
            if name == super::machine::MAIN {
                self.lines.push(r#"    <DetectChar char="{" beginRegion="brace"/>"#.into());
                self.lines.push(r#"    <DetectChar char="}" endRegion="brace"/>"#.into());
            }
            self.lines.push("  </context>".into());
        }
        self.lines.push("</contexts>".into());
    }

    fn rule(&mut self, rule: &Rule) -> String {
        let (element, string, style, flags, next) = match rule {
            Rule::Include(name) => return format!(r#"<IncludeRules context="{name}"/>"#),
            Rule::Match(test, class, next) => {
                let (pattern, flags) = match test {
                    Test::Text(pattern) => (pattern.clone(), ""),
                    Test::Ahead(pattern) => (pattern.clone(), r#" lookAhead="true""#),
                    Test::Echo(pattern) => (pattern.replace(r"\1", "%1"), r#" dynamic="true""#),
                };
                ("RegExpr", pattern, self.class_style(class.unwrap_or(Class::Plain)), flags, next)
            }
            Rule::Words(index, next) => {
                let List { group, pattern } = &self.machine.lists[*index];
                let (element, string) = match is_keyword_list(group) {
                    true => ("keyword", format!("{}-{index}", group.name)),
                    false => ("RegExpr", pattern.clone()),
                };
                let flags = if group.ignore_case { r#" insensitive="true""# } else { "" };
                (
                    element,
                    string,
                    self.style(&group.name, group.class, group.deprecated),
                    flags,
                    next,
                )
            }
        };
        let context = match next {
            Next::Stay => "#stay".into(),
            Next::Pop => "#pop".into(),
            Next::Push(name) => name.clone(),
            Next::Set(name) => format!("#pop!{name}"),
        };
        let string = xml_text(&string);
        format!(r#"<{element} attribute="{style}" context="{context}"{flags} String="{string}"/>"#)
    }

    fn class_style(&mut self, class: Class) -> String {
        self.style(class.name(), class, false)
    }

    /// Registers a style, and returns its name, which is `name` unless another look has that.
    fn style(&mut self, name: &str, class: Class, deprecated: bool) -> String {
        let look = (class, deprecated);
        let mut name = name.to_owned();
        while *self.styles.entry(name.clone()).or_insert(look) != look {
            name.push('_');
        }
        name
    }

    fn styles(&mut self) {
        self.lines.push("<itemDatas>".into());
        // Kate takes the first style for plain text.
        let mut styles: Vec<_> = self.styles.iter().collect();
        styles.sort_by_key(|(_, look)| **look != (Class::Plain, false));
        for (name, &(class, deprecated)) in styles {
            let underline = if deprecated { r#" underline="true""# } else { "" };
            let is_prose = matches!(class, Class::Comment | Class::String);
            self.lines.push(format!(
                r#"  <itemData name="{name}" defStyleNum="{}" spellChecking="{is_prose}"{underline}/>"#,
                default_style(class)
            ));
        }
        self.lines.push("</itemDatas>".into());
    }
}

/// pandoc finds no keyword right after the `\t` in an `asm` template.
fn is_keyword_list(group: &Group) -> bool {
    group.usage != Usage::Opcode && group.words.iter().all(|word| word.is_identifier())
}

fn default_style(class: Class) -> &'static str {
    match class {
        Class::Comment => "dsComment",
        Class::String => "dsString",
        Class::Escape => "dsSpecialChar",
        Class::Number => "dsDecVal",
        Class::Operator => "dsOperator",
        Class::Preprocessor | Class::Directive => "dsPreprocessor",
        Class::Keyword | Class::Instruction => "dsKeyword",
        Class::Type => "dsDataType",
        Class::Qualifier => "dsAttribute",
        Class::Function => "dsFunction",
        Class::Constant => "dsConstant",
        Class::Namespace => "dsImport",
        Class::Builtin => "dsBuiltIn",
        Class::Launch => "dsControlFlow",
        Class::Modifier => "dsExtension",
        Class::Register | Class::Swizzle => "dsVariable",
        Class::Label => "dsOthers",
        _ => "dsNormal",
    }
}
