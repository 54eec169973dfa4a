//! What a catalog name shows on hover or focus.
//!
//! The text is generated content, so it is never copied or found with the code. It stands once, in
//! a rule after the listing, however often the name is used.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use warplight_explain::{Article, Opcode};
use warplight_syntax::{Class, Token};

use super::{escape, span, span_classes, span_style};
use crate::Theme;
use crate::paint::Tags;

/// Without anchors, the box stands under its line. Either way no scrolling block clips it. In a
/// narrow window it keeps to the left, or scrolling sideways would carry it out of sight.
pub(super) const STYLE: &str = "\
    .warplight .wl-tip{cursor:help;anchor-name:--wl-tip;anchor-scope:--wl-tip}\n\
    .warplight .wl-tip:is(:hover,:focus)::after{content:var(--wl-tip);display:block;\
    position:absolute;z-index:9;box-sizing:border-box;width:max-content;\
    max-width:min(96ch,100vw - 4em);padding:.5em .8em;border:1px solid #888;border-radius:4px;\
    box-shadow:0 2px 8px #0004;font-weight:normal;font-style:normal;white-space:pre-wrap;\
    overflow-wrap:anywhere;text-indent:4ch hanging each-line;pointer-events:none}\n\
    .warplight .wl-tip:hover::after{z-index:10}\n\
    @supports (anchor-scope:all){.warplight .wl-tip:is(:hover,:focus)::after{position:fixed;\
    position-anchor:--wl-tip;position-area:bottom span-right;\
    position-try-fallbacks:flip-block,flip-inline,flip-block flip-inline,bottom,top}\n\
    @media (max-width:60em){.warplight .wl-tip:is(:hover,:focus)::after{position-area:none;\
    top:anchor(bottom);left:1em;position-try-fallbacks:flip-block}}}\n";

const MOST_SIGNATURES: usize = 4;

/// The facts that a tip repeats from `warplight explain`.
const FACTS: &[&str] = &["Deprecated", "Removed", "Successor", "Architectures", "Accepted"];

/// The tips of one listing.
pub(super) struct Tips<'a> {
    text: &'a [u8],
    /// With inline styles there are no rules, and a tip is a `title`.
    inline_theme: Option<&'a Theme>,
    known: HashMap<(usize, Class, bool, &'a [u8]), Rc<Tags>>,
    rules: String,
}

impl<'a> Tips<'a> {
    pub fn new(text: &'a [u8], inline_theme: Option<&'a Theme>) -> Self {
        Self { text, inline_theme, known: HashMap::new(), rules: String::new() }
    }

    /// The tags of `token`, if it is a catalog name.
    pub fn tags(&mut self, token: &Token) -> Option<Rc<Tags>> {
        let (id, Token { class, deprecated, .. }) = (token.entry()?, *token);
        let opcode = match class {
            Class::Instruction => opcode_at(&self.text[token.span().start..]),
            _ => &[],
        };
        let tags = self.known.entry((id.index(), class, deprecated, opcode)).or_insert_with(|| {
            let opcode = str::from_utf8(opcode).unwrap_or_default();
            let tip = tip(Article::from(&id.entry()), opcode);
            let attributes = match self.inline_theme {
                Some(theme) => {
                    let lines: Vec<String> = tip.lines().map(escape).collect();
                    let title = lines.join("&#10;").replace('"', "&quot;");
                    format!("style=\"{}\" title=\"{title}\"", span_style(theme, class, deprecated))
                }
                None => {
                    // Named by its text, a rule cannot clash with that of another fragment.
                    let mut hasher = DefaultHasher::new();
                    tip.hash(&mut hasher);
                    let name = format!("wl-{:010x}", hasher.finish() >> 24);
                    self.rules += &format!(".{name}{{--wl-tip:\"{}\"}}\n", css_string(&tip));
                    let classes = span_classes(class, deprecated);
                    format!("class=\"{classes} wl-tip {name}\" tabindex=\"0\"")
                }
            };
            Rc::new(span(&attributes, true))
        });
        Some(tags.clone())
    }

    /// The element that holds the text of the tips so far.
    pub fn into_style(self) -> String {
        if self.rules.is_empty() {
            self.rules
        } else {
            format!("<style>\n{}</style>\n", self.rules)
        }
    }
}

/// The opcode, with all its modifiers, that opens `rest`.
fn opcode_at(rest: &[u8]) -> &[u8] {
    const LONGEST: usize = 200;
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.:".contains(byte);
    &rest[..rest.iter().take(LONGEST).take_while(is_part).count()]
}

fn tip(mut article: Article, opcode: &str) -> String {
    let mut signatures: Vec<String> = Vec::new();
    if let Some(parsed) = Opcode::parse(opcode) {
        // The modifiers are chosen already, and the whole choice would fill the screen.
        let operands = parsed.forms().into_iter().map(|form| form.operands);
        for signature in operands.map(|operands| format!("{opcode} {operands}")) {
            signatures.extend((!signatures.contains(&signature)).then_some(signature));
        }
        article.facts.retain(|(label, _)| label != "Accepted");
        article.add("Accepted", parsed.support().ok().map(|support| support.accepted));
    } else {
        signatures.extend(article.declarations.into_iter().map(|it| match it.note {
            Some(note) => format!("{}  // {note}", it.code),
            None => it.code,
        }));
    }
    if signatures.len() > MOST_SIGNATURES {
        let more = signatures.drain(MOST_SIGNATURES - 1..).count();
        signatures.push(format!("// and {more} more"));
    }
    let facts = article.facts.iter().filter(|(label, _)| FACTS.contains(&label.as_str()));
    let mut about = vec![format!("{}: {}", article.title, article.subtitle)];
    about.extend(facts.map(|(label, fact)| format!("{label}: {fact}")));
    let blocks = [signatures.join("\n"), article.summary.unwrap_or_default(), about.join("\n")];
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn css_string(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('<', "\\3c ").replace('\n', "\\a ")
}
