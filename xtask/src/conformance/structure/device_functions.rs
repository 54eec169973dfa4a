//! Finding the bodies of device functions by their marks and braces, with nothing of the product.
//!
//! A mark is `__global__`, `__device__` or `__kernel`, or a macro that the project defines with one
//! in any arm of an `#if`. Lambdas and functions in a `#define` count. In OpenCL C, so does every
//! function that has no mark.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;
use regex::bytes::Regex;

use crate::corpus::Language;

const MARKS: [&str; 3] = ["__global__", "__device__", "__kernel"];

/// Comments and strings of Python. The groups are the contents of the strings.
const PYTHON: &str =
    r#"(?s-u)#[^\n]*|'''(.*?)'''|"""(.*?)"""|'((?:\\.|[^'\\\n])*)'|"((?:\\.|[^"\\\n])*)""#;

pub struct Body {
    /// The offset of its opening brace.
    pub start: usize,
    /// The offset after its closing brace, which may be missing in a string or a macro.
    pub end: Option<usize>,
}

/// A token, or the name of a directive with its `#`.
#[derive(Clone, Copy)]
struct Token<'t> {
    at: usize,
    word: &'t [u8],
}

/// The code of a file or a string, or one `#define` from its name on.
struct Run<'t> {
    is_macro: bool,
    tokens: Vec<Token<'t>>,
    /// For each opening bracket, the index of its closer.
    closers: BTreeMap<usize, usize>,
    /// The braces that no bracket holds.
    outermost: Vec<usize>,
}

/// The bodies in each of the `texts` of one project.
pub fn bodies(texts: &[Vec<u8>], language: Language) -> Vec<Vec<Body>> {
    let strings = Regex::new(PYTHON).expect("the pattern is valid");
    let is_python = language == Language::Python;
    let code = |text: &[u8]| -> Vec<Range<usize>> {
        if !is_python {
            return std::iter::once(0..text.len()).collect();
        }
        let contents =
            strings.captures_iter(text).filter_map(|it| it.iter().skip(1).flatten().next());
        contents.map(|content| content.range()).collect()
    };
    let files: Vec<Vec<Run>> = texts
        .par_iter()
        .map(|text| code(text).into_iter().flat_map(|range| runs(text, range, is_python)).collect())
        .collect();
    let marks = marks(files.iter().flatten());
    let in_file = |runs: &Vec<Run>| -> Vec<Body> {
        runs.iter().flat_map(|run| run.bodies(&marks, language == Language::OpenCl)).collect()
    };
    files.par_iter().map(in_file).collect()
}

fn marks<'t>(runs: impl Iterator<Item = &'t Run<'t>>) -> BTreeSet<&'t [u8]> {
    let is_code = |token: &Token| matches!(token.word, b"{" | b";");
    let macros: Vec<_> =
        runs.filter(|run| run.is_macro && !run.tokens.iter().any(is_code)).collect();
    let mut marks = BTreeSet::from(MARKS.map(str::as_bytes));
    loop {
        let count = marks.len();
        for run in &macros {
            if run.tokens.iter().any(|token| marks.contains(token.word)) {
                marks.insert(run.tokens[0].word);
            }
        }
        if marks.len() == count {
            return marks;
        }
    }
}

/// The code in `range` of `text`, and each `#define` in it.
fn runs(text: &[u8], range: Range<usize>, is_python: bool) -> Vec<Run<'_>> {
    let (mut runs, mut code) = (Vec::new(), Vec::new());
    let (mut directive, mut begins_line): (Option<Vec<Token>>, _) = (None, true);
    let mut at = range.start;
    while at <= range.end {
        let rest = &text[at..range.end];
        let token = Token { at, word: &rest[..token_len(rest, is_python)] };
        at += token.word.len().max(1);
        match token.word {
            [] | b"\n" => {
                begins_line = true;
                match directive.take().as_deref() {
                    Some([name, rest @ ..]) if name.word == b"define" => {
                        runs.push(Run::new(rest, true));
                    }
                    Some([name, ..]) => {
                        code.extend(conditional(name.word).map(|word| Token { word, ..*name }))
                    }
                    _ => {}
                }
            }
            [b' ' | b'\t' | b'\r' | b'\\', ..] | [b'/', b'/' | b'*', ..] => {}
            b"#" if begins_line && directive.is_none() => directive = Some(Vec::new()),
            _ => {
                begins_line = false;
                directive.as_mut().unwrap_or(&mut code).push(token);
            }
        }
    }
    runs.push(Run::new(&code, false));
    runs
}

fn conditional(name: &[u8]) -> Option<&'static [u8]> {
    match name {
        [b'i', b'f', ..] => Some(b"#if"),
        [b'e', b'l', ..] => Some(b"#else"),
        b"endif" => Some(b"#endif"),
        _ => None,
    }
}

fn token_len(rest: &[u8], is_python: bool) -> usize {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let word_len = |from: usize| rest[from..].iter().take_while(is_word).count();
    let before = |closer: &[u8]| rest.windows(closer.len()).skip(2).position(|it| it == closer);
    match rest {
        [] => 0,
        [b'/', b'/', ..] => before(b"\n").map_or(rest.len(), |len| len + 2),
        [b'/', b'*', ..] => before(b"*/").map_or(rest.len(), |len| len + 4),
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', _, ..] | [b':', b':', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
        [b'R', b'"', raw @ ..] => {
            let delimiter = raw.split(|&byte| byte == b'(').next().unwrap_or_default();
            let closer = [b")", delimiter, b"\""].concat();
            before(&closer).map_or(rest.len(), |len| len + 2 + closer.len())
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut len = 1;
            while rest.get(len).is_some_and(|byte| byte != quote && *byte != b'\n') {
                len += 1 + usize::from(rest[len] == b'\\');
            }
            (len + usize::from(rest.get(len) == Some(quote))).min(rest.len())
        }
        [b'0'..=b'9', ..] => {
            rest.iter().take_while(|byte| is_word(byte) || **byte == b'\'').count()
        }
        // A placeholder, such as `{name}`, is one word.
        [b'{', ..] if is_python && word_len(1) > 0 && rest.get(word_len(1) + 1) == Some(&b'}') => {
            word_len(1) + 2
        }
        [b' ', ..] => rest.iter().take_while(|&&byte| byte == b' ').count(),
        _ => word_len(0).max(1),
    }
}

impl<'t> Run<'t> {
    /// Pairs the brackets. Each arm of an `#if` starts with those that were open before it, and the
    /// first arm says which are open after it.
    fn new(all: &[Token<'t>], is_macro: bool) -> Self {
        let (mut tokens, mut closers, mut outermost) = (Vec::new(), BTreeMap::new(), Vec::new());
        let (mut open, mut conditionals) = (Vec::new(), Vec::new());
        for &token in all {
            match (token.word, conditionals.last_mut()) {
                (b"#if", _) => conditionals.push((open.clone(), None)),
                (b"#else", Some((before, after))) => {
                    after.get_or_insert(std::mem::replace(&mut open, before.clone()));
                }
                (b"#endif", _) => open = conditionals.pop().and_then(|it| it.1).unwrap_or(open),
                (word, _) => {
                    outermost.extend((word == b"{" && open.is_empty()).then_some(tokens.len()));
                    match word {
                        b"(" | b"[" | b"{" => open.push(tokens.len()),
                        b")" | b"]" | b"}" => {
                            open.pop().map(|index| *closers.entry(index).or_insert(tokens.len()));
                        }
                        _ => {}
                    }
                    tokens.push(token);
                }
            }
        }
        Self { is_macro, tokens, closers, outermost }
    }

    fn bodies(&self, marks: &BTreeSet<&[u8]>, needs_no_mark: bool) -> Vec<Body> {
        let marked = (0..self.tokens.len()).filter(|&index| marks.contains(self.word(index)));
        let mut braces: BTreeSet<usize> = marked.filter_map(|mark| self.body_after(mark)).collect();
        if needs_no_mark && !self.is_macro {
            braces.extend(self.outermost.iter().filter(|&&at| at > 0 && self.word(at - 1) == b")"));
        }
        let end = |open| self.closers.get(&open).map(|&close| self.tokens[close].at + 1);
        braces
            .into_iter()
            .map(|open| Body { start: self.tokens[open].at, end: end(open) })
            .collect()
    }

    /// The brace that opens the body, unless `mark` is on a variable or a mere declaration.
    fn body_after(&self, mark: usize) -> Option<usize> {
        let (mut at, mut has_parameters, mut has_initializers) = (mark + 1, false, false);
        loop {
            let after = self.closers.get(&at).unwrap_or(&at) + 1;
            match self.word(at) {
                b"" | b";" | b")" | b"]" | b"}" => return None,
                b"=" if self.word(at - 1) != b"operator"
                    && self.word(at.saturating_sub(2)) != b"operator" =>
                {
                    return None;
                }
                b"(" => has_parameters = true,
                b":" => has_initializers = has_parameters,
                b"{" if has_parameters => match self.word(after) {
                    // These braces initialize a member, or are part of a constraint or a type.
                    b"{" if after > at + 1 => {}
                    b">" | b"&" | b"|" => {}
                    b"," | b"." if has_initializers => {}
                    _ => return Some(at),
                },
                _ => {}
            }
            at = after;
        }
    }

    fn word(&self, index: usize) -> &'t [u8] {
        self.tokens.get(index).map_or(b"", |token| token.word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(language: Language, text: &str) -> Vec<&str> {
        let bodies = bodies(&[text.into()], language).remove(0);
        bodies.iter().map(|body| &text[body.start..body.end.unwrap_or(text.len())]).collect()
    }

    #[test]
    fn a_mark_may_be_a_macro_of_the_project() {
        let text = "#define HD __host__ __device__\n#define API HD inline\n\
                    API S() : a{1}, b{2} { c; } void host() { d; } HD S& operator=(S) { e; }";
        assert_eq!(check(Language::Cuda, text), ["{ c; }", "{ e; }"]);
    }

    #[test]
    fn variables_declarations_and_comments_have_no_bodies() {
        let text = "__device__ int a[] = {1}; __device__ T b{}; __device__ void f();\n\
                    // __device__\nvoid g() {}";
        assert!(check(Language::Cuda, text).is_empty());
    }

    #[test]
    fn rival_arms_open_one_brace() {
        let text = "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}}";
        assert_eq!(check(Language::OpenCl, text), [&text[9..]]);
    }

    #[test]
    fn kernels_stand_in_the_strings_of_python() {
        let text = "# __global__ f() {}\ncode = f'''__global__ void {name}() {{ a; }}'''";
        assert_eq!(check(Language::Python, text), ["{{ a; }}"]);
    }
}
