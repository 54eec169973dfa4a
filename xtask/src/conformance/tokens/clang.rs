//! What clang's raw lexer finds in the corpus, and the places where it cannot judge.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{Kind, Lexeme};
use crate::corpus::Language;
use crate::{process, tools, workspace};

const RAW_LEXER: &str = include_str!("raw_lexer.c");

/// How many files one process lexes: loading libclang costs more than lexing a file.
const BATCH: usize = 200;

/// clang's reading of one file.
#[derive(Default)]
pub struct Reading {
    pub lexemes: Vec<Lexeme>,
    /// In order, the stretches that only the preprocessor gives a meaning.
    pub excluded: Vec<Range<usize>>,
}

/// Has clang lex `files`, once, and returns where its answer for each is kept.
pub fn answers(files: &[PathBuf], language: Language) -> Result<Vec<PathBuf>> {
    let arguments = match language {
        Language::OpenCl => ["-xcl", "-cl-std=CL3.0"],
        Language::OpenShmem => ["-xc", "-std=c23"],
        _ => ["-xc++", "-std=c++20"],
    };
    let directory = workspace::derived("raw-tokens", &(files, arguments, RAW_LEXER), |into| {
        let lexer = raw_lexer()?;
        files.par_chunks(BATCH).enumerate().try_for_each(|(batch, files)| {
            let answers = process::stdout(Command::new(&lexer).args(arguments).args(files))?;
            for (number, answer) in (batch * BATCH..).zip(answers.split_terminator("end\n")) {
                fs::write(into.join(number.to_string()), answer)?;
            }
            Ok(())
        })
    })?;
    Ok((0..files.len()).map(|number| directory.join(number.to_string())).collect())
}

fn raw_lexer() -> Result<PathBuf> {
    let clang = tools::clang()?;
    tools::debian(&["libclang-19-dev"])?;
    let directory = workspace::derived("raw-lexer", &RAW_LEXER, |into| {
        fs::write(into.join("raw_lexer.c"), RAW_LEXER)?;
        let mut compile = Command::new(clang);
        compile.args(["-O2", "-Wall", "-Wextra", "-Werror", "-I/usr/lib/llvm-19/include"]);
        compile.args(["raw_lexer.c", "-lclang-19", "-o", "raw_lexer"]);
        process::stdout(compile.current_dir(into)).map(drop)
    })?;
    Ok(directory.join("raw_lexer"))
}

impl Reading {
    /// Reads one of the [`answers`], which is about `source`.
    pub fn load(answer: &Path, source: &[u8]) -> Result<Self> {
        let (mut lexemes, mut hashes) = (Vec::new(), Vec::new());
        for line in workspace::read(answer)?.lines() {
            let (kind, span) = line.split_once(' ').context("clang's answer has no span")?;
            let (start, end) = span.split_once(' ').context("clang's answer has no end")?;
            let span = start.parse()?..end.parse()?;
            match Kind::of_class(kind) {
                Some(kind) => lexemes.push(Lexeme { kind, span }),
                None => hashes.push(span.start),
            }
        }
        Ok(Self { lexemes, excluded: excluded(source, &hashes) })
    }
}

/// `<header>` names, the text of `#error` and `#warning`, and groups under `#if 0`.
fn excluded(source: &[u8], hashes: &[usize]) -> Vec<Range<usize>> {
    let mut excluded = Vec::new();
    // Where a group under `#if 0` began, and how many conditionals are open inside it.
    let mut disabled: Option<(usize, usize)> = None;
    for &hash in hashes {
        let mut before = source[..hash].iter().rev().take_while(|&&byte| byte != b'\n');
        let opens_line = before.all(u8::is_ascii_whitespace);
        let line = hash..logical_line_end(source, hash);
        let text = source[hash + 1..line.end].trim_ascii_start();
        let (name, rest) =
            text.split_at(text.iter().take_while(|b| b.is_ascii_lowercase()).count());
        let rest = rest.trim_ascii();
        if !opens_line {
            continue;
        }
        match (name, disabled) {
            (b"if" | b"ifdef" | b"ifndef", Some((start, open))) => {
                disabled = Some((start, open + 1))
            }
            (b"endif" | b"else" | b"elif", Some((start, 0))) => {
                excluded.push(start..hash);
                disabled = (name == b"elif" && is_zero(rest)).then_some((line.end, 0));
            }
            (b"endif", Some((start, open))) => disabled = Some((start, open - 1)),
            (b"if" | b"elif", None) if is_zero(rest) => disabled = Some((line.end, 0)),
            (b"error" | b"warning", None) => excluded.push(line),
            (b"include" | b"if" | b"elif", None) => excluded.extend(header_names(source, line)),
            _ => {}
        }
    }
    excluded
}

/// The `<header>` names in a directive, after `include` or `__has_include(`.
fn header_names(source: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let opens = line.clone().filter(|&at| {
        let before = source[..at].trim_ascii_end();
        source[at] == b'<' && (before.ends_with(b"include") || before.ends_with(b"include("))
    });
    opens.filter_map(move |open| Some(open..1 + (open..line.end).find(|&at| source[at] == b'>')?))
}

fn is_zero(condition: &[u8]) -> bool {
    let after = condition.strip_prefix(b"0").map(<[u8]>::trim_ascii_start);
    matches!(after, Some([] | [b'/', b'/' | b'*', ..]))
}

fn logical_line_end(source: &[u8], from: usize) -> usize {
    let is_spliced = |at| matches!(source[..at], [.., b'\\'] | [.., b'\\', b'\r']);
    (from..source.len()).find(|&at| source[at] == b'\n' && !is_spliced(at)).unwrap_or(source.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(source: &str) -> Vec<&str> {
        let hashes: Vec<usize> = source.match_indices('#').map(|(at, _)| at).collect();
        excluded(source.as_bytes(), &hashes).into_iter().map(|span| &source[span]).collect()
    }

    #[test]
    fn only_what_the_preprocessor_reads_its_own_way_is_excluded() {
        assert_eq!(check("#include <a/1.h> // c\n#include \"b.h\"\n"), ["<a/1.h>"]);
        assert_eq!(check("# error can't \\\ngo\nx #error\n"), ["# error can't \\\ngo"]);
        assert_eq!(check("#if 0\n#if A\n#endif\n#else\nb\n#endif\n"), ["\n#if A\n#endif\n"]);
        assert_eq!(
            check("#if __has_include(<a>) || __has_include(<b>)\n#elif 0\nc\n#endif"),
            ["<a>", "<b>", "\nc\n"]
        );
        assert!(check("#if 0 < A && B > 1\n#endif\n").is_empty());
    }
}
