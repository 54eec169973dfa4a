//! `--diff`: the fixes as a unified diff, which `patch -p0` applies.
//!
//! A fix never adds or takes away a line, so the lines pair off with no search.

use std::io::{self, Write};
use std::ops::Range;

use warplight::Source;
use warplight_text::{inert, inert_lines};

const CONTEXT: usize = 3;

/// Writes the changes that make `source`, which is called `name`, into `fixed`.
pub fn write(
    name: &str,
    source: &Source,
    fixed: &[u8],
    has_color: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let fixed = source.edited(fixed).expect("fixes add only ASCII");
    let [old, new] = [source, &fixed].map(lines_of);
    let is_changed = |line: usize| old.get(line) != new.get(line);
    let mut hunks: Vec<Range<usize>> = Vec::new();
    for line in (0..old.len()).filter(|&line| is_changed(line)) {
        let around = line.saturating_sub(CONTEXT)..old.len().min(line + CONTEXT + 1);
        match hunks.last_mut().filter(|last| last.end >= around.start) {
            Some(last) => last.end = around.end,
            None => hunks.push(around),
        }
    }

    // After a name with a space, `patch` needs a tab to find its end.
    let name = format!("{}{}", inert(name), if name.contains(' ') { "\t" } else { "" });
    writeln!(out, "--- {name}\n+++ {name}")?;
    for hunk in hunks {
        writeln!(out, "@@ -{0},{1} +{0},{1} @@", hunk.start + 1, hunk.len())?;
        let lines: Vec<usize> = hunk.collect();
        for run in lines.chunk_by(|&a, &b| is_changed(a) == is_changed(b)) {
            let sides: &[_] = match is_changed(run[0]) {
                true => &[('-', &old, 31), ('+', &new, 32)],
                false => &[(' ', &old, 0)],
            };
            for &(sign, lines, color) in sides {
                for line in run.iter().filter_map(|&line| lines.get(line)) {
                    write_line(sign, line, source, has_color.then_some(color), out)?;
                }
            }
        }
    }
    Ok(())
}

/// A line as the lexers read it, and as it is in the file.
#[derive(PartialEq)]
struct Line<'a> {
    text: &'a [u8],
    saved: &'a [u8],
}

fn lines_of<'a>(source: &'a Source) -> Vec<Line<'a>> {
    let [text, saved] =
        [source.bytes(), source.file_bytes()].map(|it| it.split_inclusive(|&byte| byte == b'\n'));
    text.zip(saved).map(|(text, saved)| Line { text, saved }).collect()
}

/// A line keeps its own bytes, unless some of them could command a terminal.
fn write_line(
    sign: char,
    line: &Line,
    source: &Source,
    color: Option<u8>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let end = [&b"\r\n"[..], b"\n"].into_iter().find(|end| line.text.ends_with(end)).unwrap_or(&[]);
    let [text, code] = [line.text, line.saved].map(|line| &line[..line.len() - end.len()]);
    let decoded = source.encoding().decode(text);
    let shown = inert_lines(&decoded);
    // Form feeds divide some sources into pages, and `patch` must find them.
    let is_harmless = decoded.split('\x0c').all(|part| inert_lines(part) == part);
    match color {
        Some(color) => write!(out, "\x1b[{color}m{sign}{shown}\x1b[0m")?,
        None if is_harmless => out.write_all(&[&[sign as u8], code].concat())?,
        None => write!(out, "{sign}{shown}")?,
    }
    match end {
        [] => out.write_all(b"\n\\ No newline at end of file\n"),
        end => out.write_all(end),
    }
}
