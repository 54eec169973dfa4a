//! What a scope's name says of its words.

use warplight_syntax::Class;

use crate::import::collector::{Style, marks_obsolete};
use crate::model::capitalised;
use crate::{Scope, Vocabulary};

/// The first prefix that fits gives the class.
const CLASSES: &[(&str, Class)] = &[
    ("comment", Class::Comment),
    ("string", Class::String),
    ("constant.character.escape", Class::Escape),
    ("constant.numeric", Class::Number),
    ("constant", Class::Constant),
    ("support.constant", Class::Constant),
    ("variable.other.constant", Class::Constant),
    ("variable.other.enummember", Class::Constant),
    ("keyword.operator", Class::Operator),
    ("keyword.control.directive", Class::Preprocessor),
    ("keyword.other.directive", Class::Directive),
    ("keyword.other.instruction", Class::Instruction),
    ("keyword.function.qualifier", Class::Qualifier),
    ("support.function.qualifier", Class::Qualifier),
    ("keyword", Class::Keyword),
    ("punctuation", Class::Punctuation),
    ("storage.modifier", Class::Qualifier),
    ("storage.type", Class::Type),
    ("storage", Class::Keyword),
    ("support.type", Class::Type),
    ("support.class", Class::Type),
    ("entity.name.type", Class::Type),
    ("entity.name.class", Class::Type),
    ("support.function", Class::Function),
    ("entity.name.function", Class::Function),
    ("entity.name.method", Class::Function),
    ("entity.name.namespace", Class::Namespace),
    ("entity.name.label", Class::Label),
    ("entity.other.attribute-name", Class::Modifier),
    ("variable.other.register", Class::Register),
    ("variable.other.swizzle", Class::Swizzle),
    ("variable", Class::Builtin),
    ("support.variable", Class::Builtin),
];

/// The style of the scopes in `name`, unless they only give structure, which no theme colours.
pub fn style(name: &str, language: &Vocabulary) -> Option<Style> {
    let mut scopes = name.split_whitespace().filter(|scope| {
        !["meta", "source", "text", "punctuation.whitespace"].iter().any(|it| is_under(scope, it))
    });
    let classed = scopes.clone().filter_map(|scope| Some((scope, Some(class(scope)?)))).next_back();
    let (scope, class) = classed.or_else(|| Some((scopes.next()?, None)))?;

    let suffix = language.scope.split_once('.').map_or("", |(_, suffix)| suffix);
    let scope = scope.strip_suffix(suffix).and_then(|it| it.strip_suffix('.')).unwrap_or(scope);
    // `$1` stands for a part of the match.
    let parts: Vec<&str> = scope.split('.').filter(|part| !part.contains('$')).collect();
    let scope = Scope::new(&parts.join("."));

    let deprecated = marks_obsolete(name);
    let mut group = language.id.to_string();
    group.extend(scope.split(['.', '-', '_', '+']).map(capitalised));
    if deprecated && !marks_obsolete(&group) {
        group.push_str(if name.contains("removed") { "Removed" } else { "Deprecated" });
    }
    Some(Style {
        class: class.unwrap_or(Class::Keyword),
        is_classed: class.is_some(),
        scope: Some(scope),
        deprecated,
        ..Style::plain(&group)
    })
}

fn class(scope: &str) -> Option<Class> {
    CLASSES.iter().find(|(prefix, _)| is_under(scope, prefix)).map(|&(_, class)| class)
}

fn is_under(scope: &str, prefix: &str) -> bool {
    scope.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
