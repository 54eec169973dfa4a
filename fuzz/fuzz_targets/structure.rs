//! The parser of the C family, and the ways to move about in its tree.

#![no_main]

use warplight_structure::{Kind, Node, Tree};
use warplight_syntax::Language;

const LANGUAGES: [Language; 3] = [Language::Cuda, Language::OpenCl, Language::C];

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let tree = Tree::parse(text, LANGUAGES[text.len() % LANGUAGES.len()].into());
    for node in tree.nodes() {
        assert!(text.get(node.span()).is_some(), "{node:?} is outside the file");
        check_children(node);
        let _ = (node.parent(), node.callee(), node.call(), node.initial_value(), node.body());
        let _ = (node.asm_operands(), node.specifiers().count(), node.is_closed());
        let _ = node.declarations_of(node.word()).next();
    }
    for offset in 0..text.len() {
        assert!(tree.node_at(offset).is_none_or(|node| node.span().contains(&offset)));
        let _ = tree.node_before(offset);
    }
    assert!(tree.braces().all(|span| text.get(span).is_some()));
});

fn check_children(node: Node) {
    let mut end = node.span().start;
    for child in node.children().filter(|child| !child.tokens().is_empty()) {
        let span = child.span();
        assert!(end <= span.start && span.end <= node.span().end, "{child:?} is out of place");
        assert!(child.is(Kind::Body) || child.parent() == Some(node));
        end = span.end;
    }
}
