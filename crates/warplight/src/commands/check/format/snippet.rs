//! A finding as a compiler shows one: the message, the line with a mark under it, and a hint.

use unicode_width::UnicodeWidthStr;
use warplight_check::{Diagnostic, Severity};
use warplight_text::{inert, inert_lines};

use super::Finding;

const TAB: &str = "    ";

pub fn render(name: &str, finding: &Finding, has_color: bool) -> String {
    let Finding {
        diagnostic: Diagnostic { rule, severity, message, help, .. }, start, line, ..
    } = finding;
    let paint = |style: &str, text: &str| match has_color {
        true => format!("\x1b[{style}m{text}\x1b[0m"),
        false => text.to_owned(),
    };
    let tone = if *severity == Severity::Error { "1;31" } else { "1;33" };
    let margin = |text: &str| paint("1;34", text);
    let [before, marked, after] =
        line.each_ref().map(|it| inert(&it.replace('\t', TAB)).into_owned());
    let number = start.line.to_string();
    let (pad, bar) = (" ".repeat(number.len()), margin("|"));
    let mark = paint(tone, &"^".repeat(marked.width().max(1)));

    let mut lines = vec![
        format!("{}: {}", paint(tone, &format!("{severity}[{rule}]")), paint("1", &inert(message))),
        format!("{pad}{} {}:{number}:{}", margin("-->"), inert(name), start.column),
        format!("{pad} {bar}"),
        format!("{} {bar} {before}{marked}{after}", margin(&number)),
        format!("{pad} {bar} {}{mark}", " ".repeat(before.width())),
    ];
    if let Some(help) = help {
        let help = inert_lines(help).replace('\n', &format!("\n{pad}         "));
        let offer =
            if finding.diagnostic.replacement().is_some() { " (--fix does this)" } else { "" };
        lines.push(format!("{pad} {} {}: {help}{offer}", margin("="), paint("1", "help")));
    }
    lines.join("\n") + "\n"
}
