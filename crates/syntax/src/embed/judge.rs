//! Whether the text of a string is code. Colouring prose is worse than leaving a kernel plain.

use crate::evidence::Evidence;
use crate::{Class, Language, Token, ptx};

/// The language of `text`, a string in a `host` program, if it is a kernel or a PTX module.
pub fn kernel_language(text: &[u8], host: Language) -> Option<Language> {
    let cuda = if host == Language::Hip { Language::Hip } else { Language::Cuda };
    // PyOpenCL and PyCUDA users mark their kernels for their editors.
    match text.trim_ascii_start() {
        [b'/', b'/', b'C', b'L', b'/', b'/', ..] => return Some(Language::OpenCl),
        [b'/', b'/', b'C', b'U', b'D', b'A', b'/', b'/', ..] => return Some(cuda),
        _ if ptx::starts_module(text) => return Some(Language::Ptx),
        _ if !text.contains(&b'(') && !text.contains(&b'=') => return None,
        _ => {}
    }
    let evidence = Evidence::gather(text, |_| false);
    if !evidence.reads_as_code() {
        None
    } else if evidence.has_opencl_kernel() {
        Some(Language::OpenCl)
    } else if evidence.has_cuda_kernel() {
        Some(if evidence.hip_host { Language::Hip } else { cuda })
    } else {
        None
    }
}

/// Whether `text`, the template of an `asm` statement, is PTX rather than a CPU's or AMD's assembly.
/// `tokens` are what it has if it is.
pub fn is_inline_ptx(text: &[u8], tokens: &[Token], host: Language) -> bool {
    // Other assemblers share opcodes with PTX, and some even suffixes (`vadd.f32`). So where PTX is
    // not to be expected, it must also have its semicolon, and be free of misspellings.
    let is_expected = matches!(host, Language::Cuda | Language::OpenCl);
    let has_semicolon = text.contains(&b';');
    if !is_expected && !has_semicolon {
        return false;
    }
    let is_bare = has_semicolon && !text.contains(&b',');
    let is_telling = |(last, token): (&Token, &Token)| match (last.class, token.class) {
        (Class::Instruction, Class::Modifier | Class::Type | Class::Qualifier)
        | (Class::Qualifier, Class::Type) => true,
        (Class::Instruction, _) => {
            let is_suffix = last.end == token.start && text[token.span().start] == b'.';
            is_expected && (is_suffix || is_bare)
        }
        (Class::Name | Class::Modifier, Class::Type | Class::Qualifier)
        | (_, Class::Builtin)
        | (Class::Directive, Class::String) => is_expected && has_semicolon,
        (Class::Label, _) => is_expected && text.trim_ascii_end().len() == token.span().end,
        _ => false,
    };
    let start = [Token::new(0..0, Class::Plain, Language::Ptx)];
    let is_ptx = start.iter().chain(tokens).zip(tokens).any(is_telling);
    // A scope may be opened by one statement and closed by another.
    is_ptx || is_expected && matches!(text.trim_ascii(), b"{" | b"}")
}
