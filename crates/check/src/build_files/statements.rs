//! Cutting a build file into statements.

use std::ops::Range;

use memchr::{memchr, memmem};
use warplight_semantics::BuildFile;

use super::text::{has_any, words};

pub struct Statement {
    pub effect: Effect,
    /// The condition, the value that is assigned, or else the whole statement.
    pub value: Range<usize>,
}

/// What a statement does. A span is a variable's name.
#[derive(Clone)]
pub enum Effect {
    /// Opens a conditional, or a block that may never run.
    If,
    /// Begins the next branch. The last has no condition.
    Else,
    End,
    Set(Range<usize>),
    Append(Range<usize>),
    /// Takes some values out of a list.
    Filter(Range<usize>),
    Run,
    /// Prints, documents or probes, and so builds nothing.
    Talk,
}

/// `text` with blanks in place of its comments, long Python strings and escaped line ends.
pub fn without_comments(language: BuildFile, text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    let (mut at, mut quote) = (0, None);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        let through =
            |end: &[u8]| memmem::find(&rest[3..], end).map_or(rest.len(), |at| at + 3 + end.len());
        let blank = match (rest, language, quote) {
            ([b'\\', b'\n', ..], ..) => 2,
            ([b'\\', b'\r', b'\n', ..], ..) | ([0xef, 0xbb, 0xbf, ..], ..) => 3,
            ([b'#', b'[', b'[', ..], BuildFile::CMake, None) => through(b"]]"),
            ([b'#', b'[', b'=', ..], BuildFile::CMake, None) => through(b"=]"),
            ([b'#', ..], _, None) => memchr(b'\n', rest).unwrap_or(rest.len()),
            ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..], BuildFile::SetupPy, None) => {
                through(&rest[..3])
            }
            _ => 0,
        };
        match (rest[0], language) {
            _ if blank > 0 => text[at..at + blank].fill(b' '),
            (b'\\', _) => at += 1,
            (b'\n', BuildFile::SetupPy) => quote = None,
            (byte, _) if quote == Some(byte) => quote = None,
            (byte @ b'"', BuildFile::CMake) | (byte @ (b'"' | b'\''), BuildFile::SetupPy) => {
                quote = quote.or(Some(byte));
            }
            _ => {}
        }
        at += blank.max(1);
    }
    text
}

pub fn split(language: BuildFile, text: &[u8]) -> Vec<Statement> {
    let lines = logical_lines(language, text);
    let read = |line| match language {
        BuildFile::CMake => cmake(text, line),
        _ => make(text, line),
    };
    match language {
        BuildFile::SetupPy => python(text, lines),
        _ => lines.into_iter().filter_map(read).collect(),
    }
}

/// The lines that are not blank. But in a Makefile, one goes on while a bracket or a string is open.
fn logical_lines(language: BuildFile, text: &[u8]) -> Vec<Range<usize>> {
    let (mut lines, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    let mut bytes = text.iter().chain(b"\n").enumerate();
    while let Some((at, &byte)) = bytes.next() {
        let is_python = language == BuildFile::SetupPy;
        match byte {
            b'\n' if depth == 0 || at == text.len() => {
                lines.extend((!text[start..at].trim_ascii().is_empty()).then_some(start..at));
                (start, quote) = (at + 1, None);
            }
            _ if language == BuildFile::Make => {}
            b'\\' if at + 1 < text.len() => _ = bytes.next(),
            _ if quote.is_some() => _ = quote.take_if(|quote| *quote == byte),
            b'"' | b'\'' if is_python || byte == b'"' => quote = Some(byte),
            b'(' | b'[' | b'{' if is_python || byte == b'(' => depth += 1,
            b')' | b']' | b'}' if is_python || byte == b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    lines
}

fn cmake(text: &[u8], line: Range<usize>) -> Option<Statement> {
    let mut parts = words(text, line.clone());
    let command = parts.next()?;
    let [first, second] = [(); 2].map(|()| parts.next().unwrap_or(line.end..line.end));
    let after = |word: &Range<usize>| word.end..line.end;
    let (effect, value) = match (&*text[command.clone()].to_ascii_lowercase(), &text[first.clone()])
    {
        (b"if", _) => (Effect::If, after(&command)),
        (b"function" | b"macro" | b"while", _) => (Effect::If, command),
        (b"elseif", _) => (Effect::Else, after(&command)),
        (b"else", _) => (Effect::Else, 0..0),
        (b"endif" | b"endfunction" | b"endmacro" | b"endwhile", _) => (Effect::End, 0..0),
        (b"set", b"ENV") => (Effect::Set(second.clone()), after(&second)),
        (b"set" | b"unset" | b"foreach", _) => {
            // The help text of a cache entry comes after its value.
            let cache = words(text, after(&first)).find(|word| &text[word.clone()] == b"CACHE");
            (Effect::Set(first.clone()), first.end..cache.map_or(line.end, |it| it.start))
        }
        (b"list" | b"string", b"APPEND" | b"PREPEND") => {
            (Effect::Append(second.clone()), after(&second))
        }
        (b"list", b"REMOVE_ITEM" | b"REMOVE_AT" | b"FILTER" | b"POP_FRONT") => {
            (Effect::Filter(second), 0..0)
        }
        (b"message" | b"option", _) | (b"string", _) => (Effect::Talk, 0..0),
        (name, _) if has_any(name, &["check_", "try_", "execute_process"]) => (Effect::Talk, 0..0),
        _ => (Effect::Run, after(&command)),
    };
    Some(Statement { effect, value })
}

fn make(text: &[u8], line: Range<usize>) -> Option<Statement> {
    let mut parts = words(text, line.clone());
    let first = parts.find(|word| !matches!(&text[word.clone()], b"export" | b"override"))?;
    let (effect, value) = match &text[first.clone()] {
        b"ifeq" | b"ifneq" | b"ifdef" | b"ifndef" | b"define" => (Effect::If, line),
        b"else" if text[line.start] != b'\t' => (Effect::Else, first.end..line.end),
        b"endif" | b"endef" => (Effect::End, 0..0),
        b"echo" | b"printf" | b"info" | b"warning" | b"error" => (Effect::Talk, 0..0),
        _ => assignment(text, first, line.end).unwrap_or((Effect::Run, line)),
    };
    Some(Statement { effect, value })
}

/// What the word at `name` is given, in a statement that goes on to `end`.
fn assignment(text: &[u8], name: Range<usize>, end: usize) -> Option<(Effect, Range<usize>)> {
    let rest = text[name.end..end].trim_ascii_start();
    let rest =
        rest.strip_prefix(b"\"]").or(rest.strip_prefix(b"']")).unwrap_or(rest).trim_ascii_start();
    let value = end - rest.len()..end;
    match rest {
        _ if rest.starts_with(b".remove(") || has_any(rest, &["$(filter"]) => {
            Some((Effect::Filter(name), 0..0))
        }
        [b'=', ..] | [b':', b'=', ..] | [b':', b':', b'=', ..] => Some((Effect::Set(name), value)),
        [b'+' | b'?', b'=', ..] => Some((Effect::Append(name), value)),
        _ if rest.starts_with(b".append(") || rest.starts_with(b".extend(") => {
            Some((Effect::Append(name), value))
        }
        _ => None,
    }
}

fn python(text: &[u8], lines: Vec<Range<usize>>) -> Vec<Statement> {
    let mut statements = Vec::new();
    // The indentation of each open block's head.
    let mut blocks: Vec<usize> = Vec::new();
    for line in lines {
        let mut parts = words(text, line.clone());
        let first = parts.find(|word| !matches!(&text[word.clone()], b"os" | b"environ" | b"self"));
        let Some(first) = first else { continue };
        let indentation = line.len() - text[line.clone()].trim_ascii_start().len();
        let continues = matches!(&text[first.clone()], b"elif" | b"else");
        while blocks.pop_if(|head| *head >= indentation + usize::from(continues)).is_some() {
            statements.push(Statement { effect: Effect::End, value: 0..0 });
        }
        let (effect, value) = match &text[first.clone()] {
            b"if" => (Effect::If, first.end..line.end),
            b"elif" => (Effect::Else, first.end..line.end),
            b"else" => (Effect::Else, 0..0),
            b"def" | b"class" | b"while" | b"except" => (Effect::If, first),
            b"print" | b"raise" | b"assert" | b"warnings" | b"logging" | b"log" | b"logger" => {
                (Effect::Talk, 0..0)
            }
            _ => assignment(text, first, line.end).unwrap_or((Effect::Run, line)),
        };
        blocks.extend(matches!(effect, Effect::If).then_some(indentation));
        statements.push(Statement { effect, value });
    }
    statements
}
