//! Tokens, hover, signatures, hints, the outline and folds.

use serde_json::json;

use crate::editor::{Editor, ask, fields, items, text};

fn tokens(name: &str, source: &str) -> String {
    let (editor, answer) = ask("semanticTokens/full", name, source);
    editor.tokens(&answer).join(" ")
}

#[test]
fn in_a_host_only_the_catalogs_names_are_tokens() {
    assert_eq!(
        tokens("a.cu", "/*😀*/ dim3 g; k<<<g, warpSize>>>(); cudaThreadExit(); // dim3"),
        "type:dim3 keyword:<<< variable:warpSize keyword:>>> function.deprecated:cudaThreadExit"
    );
    assert_eq!(tokens("a.c", "int main() { puts(\"\\n\"); char *s = \"\\\"\"; return 0; }"), "");
    assert_eq!(tokens("a.py", "def f(x): return 'x'"), "");
}

#[test]
fn embedded_code_is_all_tokens() {
    assert_eq!(
        tokens("a.cu", r#"asm("mov.u32 %0, %%laneid;" : "=r"(n));"#),
        "keyword:mov type:.u32 variable:%0 operator:, variable:%%laneid operator:;"
    );
    let source = r#"auto s = R"(__global__ void f() { g(threadIdx.x); })"; int mine;"#;
    let found = tokens("a.cu", source);
    assert!(
        found.starts_with("modifier:__global__ type:void function:f") && found.ends_with(":}"),
        "{found}"
    );
}

#[test]
fn a_range_gets_its_own_tokens_and_none_spans_lines() {
    assert_eq!(tokens("a.ptx", "/* a\r\nb */ ret;"), "comment:/* a comment:b */ keyword:ret");
    let mut editor = Editor::new();
    editor.open("a.cu", "dim3 a;\nint2 b;\nint3 c;");
    let answer = editor.ask("semanticTokens/range", json!({ "range": editor.range(8..16) }));
    assert_eq!(editor.tokens(&answer), ["type:int2"]);
}

pub fn hover(name: &str, source: &str) -> String {
    text(&ask("hover", name, source).1["contents"]["value"]).into()
}

#[test]
fn hover_is_the_article_of_explain() {
    let article = warplight_explain::lookup("shmem_init")[0].article();
    assert_eq!(hover("a.c", "shmem_‸init();"), article.to_string());
    let formats = json!({ "hover": { "contentFormat": ["markdown"] } });
    let mut editor = Editor::with(json!({ "capabilities": { "textDocument": formats } }));
    let cursor = editor.open("a.c", "shmem_init‸();");
    assert_eq!(editor.ask("hover", cursor)["contents"]["value"], article.markdown());
}

#[test]
fn hover_knows_what_a_word_is_in_its_place() {
    for (name, source, heading) in [
        ("a.cl", "‸float4 v;", "float4: type in opencl-c"),
        ("a.cu", "‸float4 v;", "float4: type in cuda-device"),
        ("a.cu", "cudaDeviceProp p; p.‸major;", "cudaDeviceProp::major: field"),
        ("a.cu", "k<‸<<1, 1>>>();", "<<< >>>: kernel launch"),
        ("a.py", "s = '__global__ void f() { g(‸threadIdx.x); }'", "threadIdx: variable"),
        ("a.cu", r#"asm("ld.glo‸bal.u32 %0, [%1];" : "=r"(n) : "l"(p));"#, ".global: "),
        ("a.ptx", "ld.global.‸u32 %r1, [a];", ".u32: type in ld.global.u32"),
        ("a.ptx", "l‸d.global.u32 %r1, [a];", "ld: instruction in ld.global.u32"),
    ] {
        assert!(hover(name, source).starts_with(heading), "{source}: {}", hover(name, source));
    }
    for source in ["f(‸mine);", "// ‸cudaMalloc", "‸int a;", "a.‸dot(b);"] {
        assert_eq!(hover("a.cu", source), "");
    }
}

#[test]
fn hover_on_an_opcode_judges_it_for_the_modules_target() {
    let found = hover("a.ptx", ".version 7.0\n.target sm_75\n‸redux.sync.add.s32 a, b, c;");
    assert!(found.contains("not accepted on sm_75 in PTX 7.0"), "{found}");
}

/// The active parameter of the active signature.
pub fn parameter(name: &str, source: &str) -> String {
    let (_, help) = ask("signatureHelp", name, source);
    let index = |key: &str| help[key].as_u64().unwrap_or(0) as usize;
    text(&help["signatures"][index("activeSignature")]["parameters"][index("activeParameter")]["label"]).into()
}

#[test]
fn signature_help_marks_the_argument_at_the_cursor() {
    assert_eq!(parameter("a.cu", "cudaMemset(f(a, b), g<1, 2>(), ‸"), "size_t count");
    assert_eq!(parameter("a.cu", "cudaMemset(a, sizeof(‸int), 1);"), "int value");
    assert_eq!(parameter("a.cu", "k<<<dim3(1, 2), ‸>>>();"), "dim3 blockDim");
    assert_eq!(parameter("a.cu", "k<<<1, 2, ‸"), "size_t sharedMem = 0");
    assert_eq!(parameter("a.hip", "k<<<1, 2, 0, ‸>>>();"), "hipStream_t stream = 0");
    assert_eq!(parameter("a.cu", "__global__ void k(int *a, int n);\nk<<<1, 1>>>(p, ‸);"), "int n");
    assert_eq!(parameter("a.ptx", "add.s32 %r1, %r2, ‸"), "b");
    assert_eq!(parameter("a.cu", "mine(‸"), "");
    assert_eq!(parameter("a.cu", "cudaFree(a);‸"), "");
}

#[test]
fn hints_name_the_arguments_of_a_launch() {
    let mut editor = Editor::new();
    editor.open("a.cu", "__global__ void k(int *out, int n);\nk<<<max(a, b), 32, 0, s>>>(p, n);");
    let hints = editor.ask("inlayHint", json!({ "range": editor.range(0..editor.text.len()) }));
    let mut shown = editor.text.clone();
    for hint in items(&hints).iter().rev() {
        shown.insert_str(editor.offset(&hint["position"]), text(&hint["label"]));
    }
    assert!(
        shown.ends_with("k<<<gridDim:max(a, b), blockDim:32, sharedMem:0, stream:s>>>(out:p, n);"),
        "{shown}"
    );
}

fn outline(name: &str, source: &str) -> String {
    fields(&ask("documentSymbol", name, source).1, "name").join(" ")
}

#[test]
fn the_outline_holds_kernels_and_device_functions() {
    let source = "#define HD __host__ __device__\n\
        template <int N> __global__ void __launch_bounds__(N) scale(float *a) { f(); }\n\
        __device__ int counter = g(1);\n\
        __device__ void declared();\n\
        struct V { HD V(int a) : x{a} {} HD V operator+(V b) const { return b; } };\n\
        int main() {}";
    assert_eq!(outline("a.cu", source), "scale V operator+");
    assert_eq!(
        outline("a.cl", "float *half_of(float x) { return 0; }\nkernel void k() { a * f(x); }"),
        "half_of k"
    );
    assert_eq!(
        outline("a.py", "def f(): pass\ns = '__global__ void k() { g(threadIdx.x); }'"),
        "k"
    );
    assert_eq!(outline("a.c", "int main() { return 0; }"), "");
}

fn folds(name: &str, source: &str) -> String {
    let (_, folds) = ask("foldingRange", name, source);
    let folds = items(&folds)
        .iter()
        .map(|it| format!("{}-{}{}", it["startLine"], it["endLine"], text(&it["kind"])));
    folds.collect::<Vec<_>>().join(" ")
}

#[test]
fn blocks_comments_and_conditionals_fold() {
    let source = "// a\n// b\n#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n  g();\n}\n";
    assert_eq!(folds("a.cu", source), "0-1comment 2-3region 3-7 4-5region");
    assert_eq!(folds("a.c", source), "");
    assert_eq!(
        folds("a.py", "d = {\n1: 2,\n}\ns = '''__global__ void k() {\ng(threadIdx.x);\n}'''"),
        "3-4"
    );
}
