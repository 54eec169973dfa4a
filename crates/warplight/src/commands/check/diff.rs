//! `--diff`: the fixes as a unified diff, which `patch -p0` applies.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use similar::algorithms::{Capture, Replace, diff_slices_deadline};
use similar::{Algorithm, DiffOp, DiffTag};
use warplight::Source;
use warplight_text::{inert, inert_lines};

const CONTEXT: usize = 3;
/// After this, the rest of a file gets a patch that is right but longer than it need be.
const MAX_SEARCH: Duration = Duration::from_secs(2);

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

    // After a name with a space, `patch` needs a tab to find its end.
    let name = format!("{}{}", inert(name), if name.contains(' ') { "\t" } else { "" });
    writeln!(out, "--- {name}\n+++ {name}")?;
    for hunk in similar::group_diff_ops(changes(&old, &new), CONTEXT) {
        let sides = [DiffOp::old_range, DiffOp::new_range].map(|range| {
            let len: usize = hunk.iter().map(|change| range(change).len()).sum();
            // A side with no lines is placed after the line before it.
            format!("{},{len}", range(&hunk[0]).start + usize::from(len > 0))
        });
        writeln!(out, "@@ -{} +{} @@", sides[0], sides[1])?;
        for (tag, before, after) in hunk.iter().map(DiffOp::as_tag_tuple) {
            let sides: &[_] = match tag {
                DiffTag::Equal => &[(' ', &old[before], 0)],
                _ => &[('-', &old[before], 31), ('+', &new[after], 32)],
            };
            for &(sign, lines, color) in sides {
                for line in lines {
                    write_line(sign, line, source, has_color.then_some(color), out)?;
                }
            }
        }
    }
    Ok(())
}

fn changes(old: &[Line], new: &[Line]) -> Vec<DiffOp> {
    if old.len() != new.len() {
        let deadline = Some(Instant::now() + MAX_SEARCH);
        // `capture_diff_slices` also slides changes about, and then misnumbers their lines.
        let mut changes = Replace::new(Capture::new());
        let Ok(()) = diff_slices_deadline(Algorithm::Patience, &mut changes, old, new, deadline);
        return changes.into_inner().into_ops();
    }
    // Most fixes keep to their lines. Those pair off with no search, however many there are.
    let lines = Vec::from_iter(0..old.len());
    let is_same = |line: usize| old[line] == new[line];
    let change = |run: &[usize]| {
        let (old_index, new_index, len) = (run[0], run[0], run.len());
        match is_same(old_index) {
            true => DiffOp::Equal { old_index, new_index, len },
            false => DiffOp::Replace { old_index, old_len: len, new_index, new_len: len },
        }
    };
    lines.chunk_by(|&first, &second| is_same(first) == is_same(second)).map(change).collect()
}

/// A line as the lexers read it, and as it is in the file.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[cfg(test)]
mod tests {
    use super::*;

    fn check(old: &str, new: &str) -> String {
        let mut out = Vec::new();
        write("a", &Source::from_text(old).unwrap(), new.as_bytes(), false, &mut out).unwrap();
        String::from_utf8(out).unwrap().replace("--- a\n+++ a\n", "").replace('\n', "|")
    }

    #[test]
    fn a_fix_may_add_lines_and_take_them_away() {
        let old = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n";
        assert_eq!(
            check(old, &format!("#include\n{}", old.replace("i\n", "I\nJ\n"))),
            "@@ -1,3 +1,4 @@|+#include| a| b| c|@@ -6,5 +7,6 @@| f| g| h|-i|+I|+J| j|"
        );
        assert_eq!(check("a\nb\n", "b\n"), "@@ -1,2 +1,1 @@|-a| b|");
        assert_eq!(check("a\n", ""), "@@ -1,1 +0,0 @@|-a|");
    }

    #[test]
    fn every_patch_leads_from_the_old_lines_to_the_new_and_its_numbers_are_right() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let old: Vec<String> =
                (0..random.usize(1..30)).map(|_| random.char('a'..'e').into()).collect();
            let mut new = old.clone();
            for _ in 0..3 {
                let at = random.usize(..=new.len());
                let added =
                    Vec::from_iter((0..random.usize(..3)).map(|_| random.char('a'..'e').into()));
                new.splice(at..new.len().min(at + random.usize(..3)), added);
            }
            let text =
                |lines: &[String]| String::from_iter(lines.iter().map(|line| format!("{line}\n")));
            let patch = check(&text(&old), &text(&new));
            let (mut patched, mut read) = (Vec::new(), 0);
            for line in patch.split_terminator('|') {
                if line.starts_with("@@") {
                    let numbers =
                        line.split(|sign: char| !sign.is_ascii_digit()).flat_map(str::parse);
                    let numbers: Vec<usize> = numbers.collect();
                    patched.extend_from_slice(&old[read..numbers[0] - 1]);
                    read = numbers[0] - 1;
                    assert_eq!(numbers[2], patched.len() + numbers[3].min(1), "{patch}");
                    continue;
                }
                let (sign, line) = line.split_at(1);
                if sign != "+" {
                    assert_eq!(old[read], line, "{patch}");
                    read += 1;
                }
                patched.extend((sign != "-").then(|| line.to_owned()));
            }
            assert_eq!([&patched, &old[read..]].concat(), new, "{patch}");
        }
    }
}
