//! Definitions, references and symbols in C and its kin. A `§` marks each place that is expected.

use serde_json::{Value, json};

use crate::editor::{Editor, fields, items, text};

/// Saves `files`, opens the one with the cursor, and expects `method` to find the marks.
#[track_caller]
fn check(method: &str, files: &[(&str, &str)]) {
    let (mut editor, mut marks) = (Editor::new(), Vec::new());
    editor.save("warplight.toml", "");
    for (name, source) in files {
        editor.save(name, source.replace(['§', '‸'], ""));
        for (line, content) in source.replace('‸', "").lines().enumerate() {
            let columns =
                content.match_indices('§').map(|(at, _)| content[..at].replace('§', "").len());
            marks.extend(columns.map(|column| format!("{name}:{line}:{column}")));
        }
    }
    let (name, source) = files.iter().find(|(_, source)| source.contains('‸')).unwrap();
    let cursor = editor.open(name, &source.replace('§', ""));
    let answer = editor.ask(method, cursor);
    marks.sort();
    assert_eq!(places(&editor, &answer), marks, "{files:?}");
}

fn places(editor: &Editor, answer: &Value) -> Vec<String> {
    let locations = if answer.is_object() { std::slice::from_ref(answer) } else { items(answer) };
    let place = |location: &Value| {
        let (name, start) =
            (text(&location["uri"]).replace(&editor.uri(""), ""), &location["range"]["start"]);
        format!("{name}:{}:{}", start["line"], start["character"])
    };
    let mut places: Vec<String> = locations.iter().map(place).collect();
    places.sort();
    places
}

#[test]
fn a_name_leads_to_its_declaration_in_the_file() {
    for source in [
        "int n; void f(int §n) { { int n; } g(‸n); }",
        "struct A { int x; }; struct B { int §x; }; int f(B *b) { auto c = b; return c->‸x; }",
        "struct A { int §x; A(int x) : ‸x(x) {} };",
        "void g(int); void §g(int a) {} void g(int a, int b) {} void f() { ‸g(1); }",
        "#define §N 4\nint a[‸N];",
        "#define §N 4\n#if ‸N > 2\n#endif",
        "#define TWICE(§x) (‸x + x)\nint x;",
        "#define §F(x) x\n#define STEP(f) f(1)\nint a = STEP(‸F);",
        "#define f(x) x\nint g(int §f) { return ‸f; }",
        "struct S; typedef struct S §T; ‸T *t;",
        "struct S; struct §S {}; ‸S *s;",
        "struct S { void ‸f(); }; void S::§f() {}",
        "namespace a { int §v; } namespace b { int v; } int w = a::‸v;",
        "auto s = \"__device__ int §g() { return 1; }\\n\"\n\"__global__ void k() { ‸g(); }\";",
        "void f() { ‸unknown(); }",
        "void f() { ‸cudaFree(0); }",
    ] {
        check("definition", &[("a.cu", source)]);
    }
}

#[test]
fn a_name_leads_to_its_definition_in_another_file() {
    let header = ("inc/k.h", "void cool(int by);\nextern int steps;");
    let include = |rest| format!("#include \"k.h\"\n{rest}");
    let (defined, hidden) = (include("void §cool(int by) {}"), "static void cool(int by) {}");
    let caller = include("void f() { ‸cool(1); }");
    check("definition", &[header, ("a.cu", &caller), ("b.cpp", &defined), ("c.cu", hidden)]);
    check(
        "definition",
        &[header, ("a.cu", &include("int n = ‸steps;")), ("b.c", "int §steps = 1;")],
    );
    check("definition", &[("k.cuh", "void ‸cool(int);"), ("b.cu", "void §cool(int by) {}")]);
    check("definition", &[("k.h", "§int a;"), ("a.cu", "#include \"‸k.h\"")]);
    check("definition", &[("k.h", "#define §N 1"), ("a.cu", "#include \"k.h\"\nint a = ‸N;")]);
}

#[test]
fn a_launch_leads_to_its_kernel() {
    let kernel = ("k.cu", "__global__ void §step(float *a) {}");
    check("definition", &[kernel, ("a.cu", "void f() { ‸step<<<1, 1>>>(0); }")]);
    check(
        "definition",
        &[kernel, ("a.cu", "__global__ void step(float *);\nvoid f() { ‸step<<<1, 1>>>(0); }")],
    );
}

#[test]
fn a_kernels_name_in_a_string_leads_to_the_kernel() {
    let request = "void f() { clCreateKernel(p, \"bl‸ur\", 0); }";
    let other = ("other.cl", "void blur(int a) {}");
    check(
        "definition",
        &[("a.c", request), ("k.cl", "__kernel void §blur(global int *a) {}"), other],
    );
    let string =
        "char *s = \"kernel void \"\n\"§blur(global int *a) { a[get_global_id(0)] = 0; }\";\n";
    check("definition", &[("a.c", request), ("k.c", string)]);
    check(
        "definition",
        &[("a.c", &format!("{string}{request}")), ("k.cl", "kernel void blur() {}")],
    );
    let request = "void f() { clCreateKernel(p, \"§blur\", 0); puts(\"blur\"); }";
    check("references", &[("a.c", request), ("k.cl", "kernel void §‸blur() {}")]);
}

#[test]
fn references_are_the_places_that_mean_the_same() {
    for source in [
        "void f(int §n) { g(§‸n); { int n; g(n); } } void h(int n) {}",
        "struct A { int §‸x; }; struct B { int x; }; int f(A a, B b) { return a.§x + b.x; }",
        "#define §‸N 4\n#ifdef §N\nint a[§N], NN; // N\n#endif\n#define M (§N + 1)",
    ] {
        check("references", &[("a.cu", source)]);
    }
    check(
        "references",
        &[
            ("k.h", "void §cool();"),
            ("a.cu", "#include \"k.h\"\nvoid f() { §‸cool(); }"),
            (
                "b.cu",
                "#include \"k.h\"\nvoid §cool() {}\nnamespace n { void cool(); void g() { cool(); } }",
            ),
            ("c.cu", "static void cool() {}\nvoid h() { cool(); }"),
        ],
    );
    check(
        "references",
        &[("a.cu", "struct §‸Options {}; §Options o;"), ("b.cu", "struct Options {}; Options o;")],
    );
}

#[test]
fn unsaved_edits_and_new_files_count() {
    let mut editor = Editor::new();
    editor.save("warplight.toml", "");
    editor.save("k.cuh", "void cool();");
    editor.save("b.cu", "void other() {}");
    let source = "#include \"k.cuh\"\nvoid f() { ‸cool(); }";
    editor.save("a.cu", source.replace('‸', ""));
    let references = |editor: &mut Editor| {
        let cursor = editor.open("a.cu", source);
        let answer = editor.ask("references", cursor);
        places(editor, &answer).join(" ")
    };
    assert_eq!(references(&mut editor), "a.cu:1:11 k.cuh:0:5");
    editor.open("k.cuh", "\nvoid cool();");
    editor.open("b.cu", "#include \"k.cuh\"\nvoid cool() {}");
    editor.open("unsaved.cu", "void g() { cool(); }");
    assert_eq!(references(&mut editor), "a.cu:1:11 b.cu:1:5 k.cuh:1:5 unsaved.cu:0:11");
    editor
        .notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("b.cu") } }));
    editor.save("new/c.cu", "void cool() {}");
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("a.cu") } }));
    assert_eq!(references(&mut editor), "a.cu:1:11 k.cuh:1:5 new/c.cu:0:5 unsaved.cu:0:11");
}

#[test]
fn symbols_are_found_across_the_project() {
    let mut editor = Editor::new();
    editor.save("warplight.toml", "");
    editor.save("k.cl", "#define BLUR_SIZE 3\nkernel void blur(int blurred) { int blurry; }");
    editor.save("s.h", "namespace fx { struct Filter { void blurAll(); }; }");
    editor.open("a.py", "s = '__global__ void unblur() { g(threadIdx.x); }'");
    let mut names = |query| {
        let found = editor.request("workspace/symbol", json!({ "query": query }));
        fields(&found["result"], "name").join(" ")
    };
    assert_eq!(names("blur"), "blur unblur blurAll BLUR_SIZE");
    assert_eq!(names("filter::blur"), "blurAll");
}

#[test]
fn nothing_is_renamed_outside_ptx() {
    let mut editor = Editor::new();
    let mut cursor = editor.open("a.cu", "void f(int ‸n) { g(n); }");
    assert_eq!(items(&editor.ask("documentHighlight", cursor.clone())).len(), 2);
    cursor["newName"] = "m".into();
    assert_eq!(editor.ask("rename", cursor), Value::Null);
}
