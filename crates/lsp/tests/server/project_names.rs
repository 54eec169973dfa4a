//! Hover, completion and signature help on the project's own names, and on values of any type.

use serde_json::json;

use crate::completion::{check, offers};
use crate::editor::{Editor, fields, items, text};
use crate::reading::{hover, parameter};

const TYPES: &str = "\
namespace heat {
/// One cell of the plate.
struct Cell {
    float warmth; // In kelvin.
    float4 flow;
    Cell(float warmth, int seed = 0);
    Cell *next() const;
    using Unit = float;
};
enum class Edge { open, closed };
/** Spreads the heat
 *  once. */
template <int N> __global__ void step(Cell *cells, int count);
}
using Gpu = cudaDeviceProp;
// Rounds up.
#define BLOCKS(count, size) (((count) + (size) - 1) / (size))
std::vector<heat::Cell> plate;
";

fn in_function(statements: &str) -> String {
    format!("{TYPES}void run(Gpu *gpus) {{\n    {statements}\n}}\n")
}

#[test]
fn hover_shows_a_declaration_with_its_comment() {
    for (statements, parts) in [
        ("plate[0].‸warmth = 1;", "heat::Cell::warmth: field|In kelvin.|float warmth"),
        ("heat::‸Cell c;", "heat::Cell: type|One cell of the plate.|float4 flow;"),
        (
            "heat::‸step<1><<<1, 1>>>(0, 0);",
            "heat::step: kernel|Spreads the heat once.|template <int N> __global__ void step(Cell *cells, int count)",
        ),
        ("int n = ‸BLOCKS(1, 2);", "BLOCKS: macro|Rounds up.|#define BLOCKS(count, size) (("),
        ("auto *c = plate.back().next(); g(‸c);", "c: variable|pointer to heat::Cell"),
        ("int a = 1, *b = 0; g(‸b);", "b: variable|int *b = 0"),
        ("g(‸gpus);", "gpus: parameter|Gpu *gpus"),
        ("g(heat::Edge::‸open);", "open: enumerator"),
        ("heat::Cell c = {.‸warmth = 1};", "heat::Cell::warmth: field"),
    ] {
        let found = hover("a.cu", &in_function(statements));
        assert!(parts.split('|').all(|part| found.contains(part)), "{statements}: {found}");
    }
}

#[test]
fn hover_knows_each_field_that_the_checker_reports() {
    for statements in [
        "auto &gpu = gpus[0]; g(gpu.‸clockRate);",
        "std::vector<Gpu> all; for (auto &gpu : all) g(gpu.‸clockRate);",
        "struct { Gpu *gpu; } state; g(state.gpu->‸clockRate);",
        "auto gpu = std::make_unique<Gpu>(); g(gpu->‸clockRate);",
        "\n#if CUDART_VERSION >= 13000\nGpu gpu;\n#else\nheat::Cell gpu;\n#endif\ng(gpu.‸clockRate);",
    ] {
        let mut editor = Editor::with(json!({ "initializationOptions": { "cuda": "12.4..13.0" } }));
        let cursor = editor.open("a.cu", &in_function(statements));
        assert_eq!(editor.rules("a.cu"), ["removed-field"], "{statements}");
        let found = editor.ask("hover", cursor);
        let found = text(&found["contents"]["value"]);
        assert!(found.starts_with("cudaDeviceProp::clockRate: field"), "{statements}: {found}");
    }
}

#[test]
fn members_follow_any_typed_value_while_it_is_half_typed() {
    for (statements, words) in [
        ("plate[0].‸", "warmth flow next !Cell !Unit !plate"),
        ("heat::Cell::‸", "Unit next"),
        ("plate.front().next()->fl‸\n    int later = 0;", "flow !warmth"),
        ("auto c = plate[0]; g(c.flow.‸", "x w"),
        ("auto &gpu = *gpus; if (gpu.‸", "major"),
        ("heat::‸", "Cell Edge step !plate !open"),
        ("heat::Edge::‸", "open closed"),
        ("namespace h = heat; h::st‸", "step"),
    ] {
        offers("a.cu", &in_function(statements), words);
    }
}

#[test]
fn the_names_in_scope_are_offered_with_the_nearest_first() {
    offers(
        "a.cu",
        &in_function("{ int gone; } int given; g‸\n int getting;"),
        "given gpus Gpu gridDim !gone !getting !g",
    );
    offers("a.cu", &in_function("BLO‸"), "BLOCKS");
    offers("a.cu", &in_function("Ce‸"), "!Cell");
    offers("a.cu", &in_function("using namespace heat; Ce‸"), "Cell");
    offers("a.cu", "struct S { int count; int f() { return co‸; } };", "count");
    assert_eq!(check("a.cu", &in_function("int threads; g(thr‸"))[0], "threads");
}

#[test]
fn an_offer_from_a_header_has_its_declaration_and_its_comment() {
    let mut editor = Editor::new();
    editor.save("plate.h", "// Cools it.\nint quench(float by);");
    let cursor = editor.open("a.cu", "#include \"plate.h\"\nvoid f() { quen‸ }");
    let answer = editor.ask("completion", cursor);
    assert_eq!(fields(&answer["items"], "detail"), ["int quench(float by)"]);
    assert_eq!(items(&answer["items"])[0]["documentation"], "Cools it.");
}

#[test]
fn signature_help_knows_the_projects_functions() {
    for (statements, wanted) in [
        ("heat::step<4><<<1, 1>>>(cells, ‸", "int count"),
        ("auto c = heat::Cell(1, ‸);", "int seed = 0"),
        ("BLOCKS(g(1, 2), ‸)", "size"),
        ("run(‸", "Gpu *gpus"),
        ("g(1, ‸);", ""),
    ] {
        assert_eq!(parameter("a.cu", &in_function(statements)), wanted, "{statements}");
    }
}

#[test]
fn kernels_in_strings_have_their_own_names() {
    let kernel = |statement| {
        format!(
            "s = \"\"\"struct P {{ float mass; }};\n__device__ float pull(P a, P b);\n__global__ void k(P *all) {{ P one = all[threadIdx.x]; {statement} }}\"\"\""
        )
    };
    assert!(hover("a.py", &kernel("one.‸mass = 0;")).starts_with("P::mass: field"));
    offers("a.py", &kernel("one.‸"), "mass");
    assert_eq!(parameter("a.py", &kernel("pull(one, ‸);")), "P b");
}

#[test]
fn the_projects_names_can_be_left_to_another_server() {
    assert_eq!(hover("a.cpp", "int mine; int f() { return ‸mine; }"), "", "it has no GPU code");
    let mut editor = Editor::with(json!({ "initializationOptions": { "projectNames": false } }));
    for (statements, method, is_answered) in [
        ("g(‸gpus);", "hover", false),
        ("g(‸gpus);", "definition", false),
        ("plate[0].‸", "completion", false),
        ("g(gpus->‸major);", "hover", true),
        ("g(\"__global__ void k(int *a) { ‸a[threadIdx.x] = 0; }\");", "definition", true),
    ] {
        let cursor = editor.open("a.cu", &in_function(statements));
        assert_eq!(!editor.ask(method, cursor).is_null(), is_answered, "{method}: {statements}");
    }
}
