//! Finding the `asm` statements of CUTLASS and CCCL, without warplight's lexer, and expanding them
//! as nvcc would.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use regex::{Captures, Regex};

use super::mutation::misspell;
use super::pattern;
use crate::corpus::Tree;
use crate::workspace;

pub const TREES: [Tree; 2] = [Tree::Cutlass, Tree::Cccl];

/// An `asm` statement with no macro in it.
pub struct Statement {
    /// On one line, with `x` for each expression.
    pub source: String,
    /// As a question for ptxas.
    pub expanded: String,
}

impl Statement {
    /// The same with a slip in one word of its last opcode.
    pub fn misspelt(&self, rng: &mut Rng) -> Option<Self> {
        let mut words = self.expanded.split([' ', ';', '¶', '{', '}']);
        let opcode = words.rfind(|it| it.contains('.') && it.starts_with(char::is_lowercase))?;
        let mut parts: Vec<String> = opcode.split('.').map(str::to_owned).collect();
        let at = if rng.bool() { 0 } else { rng.usize(..parts.len()) };
        parts[at] = misspell(&parts[at], rng)?;
        let [source, expanded] =
            [&self.source, &self.expanded].map(|text| text.replace(opcode, &parts.join(".")));
        (source != self.source).then_some(Self { source, expanded })
    }
}

/// The distinct statements of the libraries.
pub fn statements() -> Result<Vec<Statement>> {
    let roots = TREES.map(Tree::root).into_iter().collect::<Result<Vec<_>>>()?;
    let directory = workspace::derived("asm", &(roots, include_str!("asm.rs")), |into| {
        let mut rows = BTreeMap::new();
        for tree in TREES {
            let texts = tree.sources()?.into_par_iter().map(|file| workspace::read(&file));
            let found = texts.map(|text| Ok(statements_in(&text?))).collect::<Result<Vec<_>>>()?;
            rows.extend(found.into_iter().flatten().map(|it| (it.expanded, it.source)));
        }
        let row = |(expanded, source)| format!("{expanded}\t{source}\n");
        Ok(fs::write(into.join("statements.tsv"), rows.into_iter().map(row).collect::<String>())?)
    })?;
    let rows = workspace::read(&directory.join("statements.tsv"))?;
    let read = |(expanded, source): (&str, &str)| Statement {
        source: source.to_owned(),
        expanded: expanded.to_owned(),
    };
    Ok(rows.lines().filter_map(|row| row.split_once('\t')).map(read).collect())
}

fn statements_in(text: &str) -> Vec<Statement> {
    const LITERAL: &str = r#""(?:[^"\\\n]|\\.)*""#;
    static ASM: LazyLock<Regex> = LazyLock::new(|| {
        let template = format!(r"((?:(?:\s|//.*|/\*.*\*/)*{LITERAL})+)");
        pattern(&format!(r"(?m)^\s*asm(?:\s+volatile)?\s*\({template}\s*(:[^;#]*)?\)\s*;"))
    });
    static PIECE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"//.*|/\*.*?\*/|{LITERAL}")));
    static OPERAND: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([=+]?)(\w)"\s*\("#));

    let statement = |asm: Captures| {
        let pieces = PIECE.find_iter(&asm[1]).map(|piece| piece.as_str());
        let literals: Vec<&str> = pieces.filter(|piece| piece.starts_with('"')).collect();
        let operands: Vec<_> =
            OPERAND.captures_iter(asm.get(2).map_or("", |it| it.as_str())).collect();
        let written = |is_output: bool| {
            let wanted = operands.iter().filter(|it| it[1].is_empty() != is_output);
            wanted.map(|it| format!("{}x)", &it[0])).collect::<Vec<_>>().join(", ")
        };
        let source =
            format!("asm({} : {} : {})", literals.join(" "), written(true), written(false));
        let template: String = literals.iter().map(|it| &it[1..it.len() - 1]).collect();
        let constraints: Vec<&str> = operands.iter().map(|it| &it[2]).collect();
        let source = source.replace(['\t', '\n', '\r'], " ");
        Some(Statement { source, expanded: expand(&template, &constraints)? })
    };
    if !text.contains("asm") {
        return Vec::new();
    }
    ASM.captures_iter(text).filter_map(statement).collect()
}

/// `template` with a register of the prelude, or a 1, for each operand. A statement that is not
/// whole, or whose operands are text, has no expansion.
fn expand(template: &str, constraints: &[&str]) -> Option<String> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"%%|%[0-9]+|\\.|\t"));
    let mut is_known = true;
    let expanded = ESCAPE.replace_all(template, |escape: &Captures| match &escape[0] {
        "%%" => "%",
        "\\n" => "¶",
        "\\\"" => "\"",
        "\\t" | "\t" => " ",
        other => match other[1..].parse().ok().and_then(|at: usize| constraints.get(at).copied()) {
            Some("h") => " b16",
            Some("r" | "f") => " b32",
            Some("l" | "d") => " b64",
            Some("q") => " b128",
            Some("n") => "1",
            _ => {
                is_known = false;
                ""
            }
        },
    });
    let is_whole = expanded.matches('{').count() == expanded.matches('}').count();
    (is_whole && is_known).then(|| format!("{{ {expanded}¶}}"))
}
