//! Sublime Text's syntax definitions, which bat, delta and Typst read too.
//!
//! Each file stands alone. Rules beside an included C++ grammar would not apply inside function
//! bodies, syntect knows no `extends`, and Typst cannot link a file to its own grammars.

use warplight_syntax::Class;

use super::constructs;
use super::machine::{Context, End, List, Machine, Next, Rule, Test};
use super::textmate::{class_scope, group_scope, preferences};
use crate::{GENERATED, Pack, Vocabulary};

/// Writes `ID.sublime-syntax` for each vocabulary, and `ID.tmPreferences` for toggling comments.
pub fn write(vocabularies: &[Vocabulary], pack: &mut Pack) {
    for vocabulary in &constructs::with_borrowed_names(vocabularies) {
        let extensions: Vec<_> =
            vocabulary.plain_extensions(pack).into_iter().map(quoted).collect();
        let mut lines = vec![
            format!("%YAML 1.2\n---\n# {GENERATED}"),
            format!("name: {}", quoted(&vocabulary.title)),
            format!("scope: {}", quoted(&vocabulary.scope)),
            format!("file_extensions: [{}]", extensions.join(", ")),
        ];
        let machine = Machine::new(vocabulary, vocabularies);
        if !machine.lists.is_empty() {
            lines.push("variables:".into());
        }
        for (index, List { group, pattern }) in machine.lists.iter().enumerate() {
            let pattern = if group.ignore_case { &format!("(?i:{pattern})") } else { pattern };
            lines.push(format!("  {}_{index}: {}", group.name, quoted(pattern)));
        }
        lines.push("contexts:".into());
        lines.extend(contexts(&machine, vocabulary));
        pack.add(format!("{}.sublime-syntax", vocabulary.id), lines.join("\n") + "\n");
        pack.add(format!("{}.tmPreferences", vocabulary.id), preferences(vocabulary));
    }
}

fn contexts(machine: &Machine, vocabulary: &Vocabulary) -> Vec<String> {
    let id = &vocabulary.id;
    // To uncomment, Sublime Text looks for `comment.block`.
    let scope_of = |class, context: &Context| match (class, context.class, context.end) {
        (Class::Comment, Some(_), End::Never) => format!("comment.block.{id}"),
        (Class::Comment, ..) => format!("comment.line.{id}"),
        (Class::Launch, ..) => format!("{}.launch.{id}", class_scope(class)),
        _ => format!("{}.{id}", class_scope(class)),
    };
    let entered = |next: &Next| {
        machine.contexts.iter().find(|it| matches!(next, Next::Push(name) if *name == it.name))
    };
    let mut lines = Vec::new();
    for context in &machine.contexts {
        let own_scope = context.class.map(|class| scope_of(class, context));
        let mut items =
            Vec::from_iter(own_scope.iter().map(|it| format!("meta_content_scope: {it}")));
        items.extend(context.rules.iter().map(|rule| match rule {
            Rule::Include(name) => format!("include: {name}"),
            Rule::Match(Test::Ahead(pattern), _, next) => {
                item(&format!("(?={pattern})"), None, next)
            }
            Rule::Match(Test::Text(pattern) | Test::Echo(pattern), class, next) => {
                item(pattern, class.map(|it| scope_of(it, entered(next).unwrap_or(context))), next)
            }
            Rule::Words(index, next) => {
                let group = &machine.lists[*index].group;
                item(&format!("{{{{{}_{index}}}}}", group.name), Some(group_scope(group, id)), next)
            }
        }));
        if context.end == End::LogicalLine {
            items.push(item(r"\\\n", None, &Next::Push("spliced".into())));
        }
        match context.end {
            End::Never => {}
            End::Line | End::LogicalLine => items.push(item(r"\n", own_scope, &Next::Pop)),
            End::Mismatch => items.push(item("", None, &Next::Pop)),
        }
        lines.push(format!("  {}:{}", context.name, if items.is_empty() { " []" } else { "" }));
        lines.extend(items.iter().map(|item| format!("    - {item}")));
    }
    // Typst reads lines without their ends, so there `\n` would still match after the backslash.
    lines.push(format!("  spliced:\n    - {}", item("^", None, &Next::Pop)));
    lines
}

fn item(pattern: &str, scope: Option<String>, next: &Next) -> String {
    let mut keys = vec![format!("match: {}", quoted(pattern))];
    keys.extend(scope.map(|scope| format!("scope: {scope}")));
    keys.extend(match next {
        Next::Stay => None,
        Next::Pop => Some("pop: true".into()),
        Next::Push(name) => Some(format!("push: {name}")),
        Next::Set(name) => Some(format!("set: {name}")),
    });
    keys.join("\n      ")
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
