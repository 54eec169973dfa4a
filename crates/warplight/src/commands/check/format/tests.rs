//! Each format, on one finding that has all the parts that a finding can have.

use std::ops::Range;

use serde_json::{Value, json};
use warplight_check::{Edit, Fix, Label, LabelFile, Rule, Safety, Severity};

use super::*;

const CODE: &str = "// größe\nvoid f() { old(1); }\n\n\n\n\n\n\n\nk<<<1, 1>>>();\n";
/// It is in Windows-1252, and holds a command for a terminal.
const HEADER: &[u8] = b"\n/* gr\xf6\xdfe \x1b */ #define old(x) gone(x)\n";

fn span(text: &str) -> Range<usize> {
    CODE.find(text).map(|start| start..start + text.len()).unwrap()
}

fn finding() -> Diagnostic {
    let header = LabelFile { path: "/nowhere/inc/a b.h".into(), text: HEADER.into() };
    let edits = [Edit::new(0..0, "#include <new.h>\n"), Edit::new(span("old"), "new")];
    Diagnostic::new(Rule::RemovedName, Severity::Error, span("old"), "`gone` is gone")
        .with_help("use `new`")
        .with_label(Label::new(span("1)"), "its argument"))
        .with_label(Label::new(30..34, "defined {here}\n::error").in_file(header))
        .with_label(Label::new(span("k<<<1, 1>>>"), "launched here"))
        .with_fix(Fix::new("Use `new` and its header", Safety::Unsafe, edits))
}

fn check(format: Format, diagnostic: Diagnostic) -> String {
    let printer = Printer::new(format, false, "/nowhere".into());
    let (source, mut out) = (Source::from_text(CODE).unwrap(), Vec::new());
    printer.write("a.cu", "/nowhere/a.cu".as_ref(), &source, &[diagnostic], &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_snippet_shows_each_label_under_its_own_line() {
    let expected = "\
error[removed-name]: `gone` is gone
  --> a.cu:2:12
   |
 2 | void f() { old(1); }
   |            ^^^
   |                -- its argument
   |
  ::: inc/a b.h:2:30
   |
 2 | /* größe ␛ */ #define old(x) gone(x)
   |                              ---- defined {here}␊::error
   |
  ::: a.cu:10:1
   |
10 | k<<<1, 1>>>();
   | ----------- launched here
   = help: use `new`
   = fix: Use `new` and its header (--fix --unsafe-fixes does this)

";
    assert_eq!(check(Format::Text, finding()), expected);
    let safe = check(Format::Text, finding().with_fix(Fix::replacement(span("old"), "new")));
    assert!(safe.ends_with("= help: use `new` (--fix does this)\n\n"), "{safe}");
}

#[test]
fn json_has_all_fixes_and_keeps_fix_for_a_safe_one_of_one_edit() {
    let record = |diagnostic| check(Format::Json, diagnostic).parse::<Value>().unwrap();
    let found = record(finding());
    let edits = json!([
        { "start": 0, "end": 0, "text": "#include <new.h>\n" },
        { "start": 22, "end": 25, "text": "new" },
    ]);
    let fix = json!({ "title": "Use `new` and its header", "safety": "unsafe", "edits": edits });
    assert_eq!((&found["fix"], &found["fixes"]), (&Value::Null, &json!([fix])));
    let label = json!({
        "file": "inc/a b.h", "line": 2, "column": 30, "end_line": 2, "end_column": 34,
        "message": "defined {here}\n::error",
    });
    assert_eq!((&found["labels"][1], &found["labels"][2]["file"]), (&label, &json!("a.cu")));
    assert_eq!(record(finding().with_fix(Fix::replacement(span("old"), "new")))["fix"], edits[1]);
}

#[test]
fn sarif_has_related_locations_and_every_replacement() {
    let result: Value = check(Format::Sarif, finding()).parse().unwrap();
    let region = |line, start, end| json!({ "startLine": line, "startColumn": start, "endLine": line, "endColumn": end });
    let related = json!({
        "id": 2,
        "message": { "text": "defined {{here}}\n::error" },
        "physicalLocation": { "artifactLocation": { "uri": "inc/a%20b.h" }, "region": region(2, 30, 34) },
    });
    assert_eq!(result["relatedLocations"][1], related);
    let text = result["message"]["text"].as_str().unwrap();
    assert!(text.contains("\nnote: launched here ([a.cu:10](3))\n"), "{text}");
    let replacements = json!([
        { "deletedRegion": region(1, 1, 1), "insertedContent": { "text": "#include <new.h>\n" } },
        { "deletedRegion": region(2, 12, 15), "insertedContent": { "text": "new" } },
    ]);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], replacements);
    assert_eq!(result["fixes"][0]["properties"]["safety"], "unsafe");
}

#[test]
fn an_annotation_names_its_labels_and_stays_one_line() {
    let expected = "::error file=a.cu,line=2,col=12,endColumn=15,title=removed-name::`gone` is gone\
        %0Anote: a.cu:2:16: its argument%0Anote: inc/a b.h:2:30: defined {here}␊::error\
        %0Anote: a.cu:10:1: launched here%0Ahelp: use `new`\n";
    assert_eq!(check(Format::Github, finding()), expected);
    assert_eq!(
        check(Format::Short, finding()),
        "a.cu:2:12: error: `gone` is gone [removed-name]\n"
    );
}
