//! `warplight.toml`, the client's settings, and the project's headers.

use serde_json::{Value, json};

use crate::editor::{Editor, frame, text};

/// Deprecated in CUDA 12, and gone from 13.
const OLD_CALL: &str = "void f() { cudaThread‸Synchronize(); }";
const CUDA_12: &str = "[check]\ncuda = \"12.4\"\n";

fn configure(editor: &mut Editor, settings: Value) {
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
}

fn save_and_tell(editor: &mut Editor, name: &str, contents: &str) {
    editor.save(name, contents);
    editor.tell_of_change(name);
}

#[test]
fn a_change_that_the_client_does_not_tell_of_is_seen_after_its_next_message() {
    let mut editor = Editor::new();
    let cursor = editor.open("a.cu", OLD_CALL);
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
    editor.save("warplight.toml", CUDA_12);
    editor.ask("hover", cursor);
    assert_eq!(editor.rules("a.cu"), ["deprecated-name"]);
}

#[test]
fn a_uri_with_its_scheme_in_capitals_has_its_configuration() {
    let mut editor = Editor::new();
    editor.save("warplight.toml", CUDA_12);
    let (uri, source) = (editor.uri("a.cu").replace("file:", "FILE:"), OLD_CALL.replace('‸', ""));
    let item = json!({ "uri": uri, "languageId": "cuda", "version": 1, "text": source });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    let published = editor.wait_for(|message| message["params"]["uri"] == uri);
    assert_eq!(published["params"]["diagnostics"][0]["code"], "deprecated-name");
}

#[test]
fn a_configuration_counts_once_it_appears_and_whenever_it_changes() {
    let mut editor = Editor::new();
    let cursor = editor.open("src/a.cu", OLD_CALL);
    assert_eq!(editor.rules("src/a.cu"), ["removed-name"]);
    save_and_tell(&mut editor, "warplight.toml", CUDA_12);
    assert_eq!(editor.rules("src/a.cu"), ["deprecated-name"]);
    assert!(
        text(&editor.ask("hover", cursor)["contents"]["value"]).contains("deprecated in CUDA 12.4")
    );
    save_and_tell(&mut editor, "warplight.toml", "[check]\nexclude = [\"src\"]\n");
    assert_eq!(editor.rules("src/a.cu"), [""; 0]);
}

#[test]
fn a_broken_configuration_is_marked_and_its_last_good_state_holds() {
    let mut editor = Editor::new();
    editor.save("warplight.toml", CUDA_12);
    editor.open("a.cu", OLD_CALL);
    assert_eq!(editor.rules("a.cu"), ["deprecated-name"]);

    save_and_tell(&mut editor, "warplight.toml", "[check]\ncuda = \"99\"\n");
    assert_eq!(editor.diagnostics("warplight.toml")[0]["range"]["start"]["line"], 1);
    let shown = editor.wait_for_method("window/showMessage");
    assert!(text(&shown["params"]["message"]).contains("warplight.toml:2: "), "{shown}");
    assert_eq!(editor.rules("a.cu"), ["deprecated-name"]);

    save_and_tell(&mut editor, "warplight.toml", "");
    assert!(editor.diagnostics("warplight.toml").is_empty());
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
}

#[test]
fn the_clients_settings_win_and_may_come_in_any_usual_shape() {
    let mut editor = Editor::with(json!({ "initializationOptions": { "cuda": 13.0 } }));
    editor.save("warplight.toml", CUDA_12);
    editor.open("a.cu", OLD_CALL);
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
    configure(&mut editor, json!({ "warplight": { "cuda": "", "arch": [] }, "other": {} }));
    assert_eq!(editor.rules("a.cu"), ["deprecated-name"]);
    configure(&mut editor, json!({ "other": { "cuda": "12.0" } }));
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
}

#[test]
fn a_client_that_can_be_asked_for_settings_is_asked() {
    let mut editor =
        Editor::with(json!({ "capabilities": { "workspace": { "configuration": true } } }));
    editor.open("a.cu", "__device__ int f() { return __reduce_add_sync(1, 1); }");
    assert!(editor.rules("a.cu").is_empty());
    let id = editor.wait_for_method("workspace/configuration")["id"].take();
    editor.send_bytes(frame(json!({ "id": id, "result": [{ "arch": ["sm_75"] }] }).to_string()));
    assert_eq!(editor.rules("a.cu"), ["missing-on-architecture"]);
}

#[test]
fn a_wrong_setting_is_named_and_the_others_hold() {
    let mut editor =
        Editor::with(json!({ "initializationOptions": { "cuda": "12.4", "arch": "sm_1" } }));
    let shown = editor.wait_for_method("window/showMessage");
    assert!(text(&shown["params"]["message"]).contains("warplight.arch"), "{shown}");
    editor.open("a.cu", OLD_CALL);
    assert_eq!(editor.rules("a.cu"), ["deprecated-name"]);
}

#[test]
fn a_header_counts_as_it_is_in_the_editor_and_else_as_it_is_on_disk() {
    let shim = "#define cudaThreadSynchronize cudaDeviceSynchronize\n";
    let mut editor = Editor::new();
    editor.save("compat.h", "");
    editor.open("a.cu", &format!("#include \"compat.h\"\n{OLD_CALL}"));
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
    editor.open("compat.h", shim);
    assert!(editor.rules("a.cu").is_empty());
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("compat.h") } }),
    );
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
    save_and_tell(&mut editor, "compat.h", shim);
    assert!(editor.rules("a.cu").is_empty());
}

#[test]
fn a_name_is_marked_deprecated_only_if_the_target_deprecates_it() {
    for (version, token) in [("1.2", "function:"), ("2.0", "function.deprecated:")] {
        let mut editor = Editor::with(json!({ "initializationOptions": { "opencl": version } }));
        let cursor = editor.open("a.c", "q = clCreateCommandQueue(c, d, 0, 0);");
        let answer = editor.ask("semanticTokens/full", cursor);
        assert_eq!(editor.tokens(&answer), [format!("{token}clCreateCommandQueue")]);
    }
}

#[test]
fn the_baseline_hides_what_it_knows_and_counts_whenever_it_changes() {
    let known =
        json!({ "file": "a.cu", "rule": "removed-name", "code": OLD_CALL.replace('‸', "") });
    let baseline = |findings: Value| json!({ "version": 1, "findings": findings }).to_string();
    let mut editor = Editor::new();
    editor.save("warplight.toml", "check.baseline = 'known.json'");
    editor.open("a.cu", OLD_CALL);
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
    assert!(text(&editor.diagnostics("known.json")[0]["message"]).contains("no such baseline"));

    save_and_tell(&mut editor, "known.json", &baseline(json!([known])));
    assert!(editor.diagnostics("known.json").is_empty());
    assert!(editor.rules("a.cu").is_empty());
    editor.edit(&[(0..0, "void g() { cudaThreadExit(); }\n")]);
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);

    save_and_tell(&mut editor, "known.json", &baseline(json!([])));
    assert_eq!(editor.rules("a.cu"), ["removed-name"; 2]);
}

#[test]
fn targets_that_cannot_be_built_are_an_error_in_cuda_files_only() {
    let mut editor = Editor::with(json!({ "initializationOptions": { "arch": "sm_60" } }));
    editor.save("warplight.toml", "check.cuda = '13.0'");
    editor.open("a.py", "print(1)");
    assert!(editor.rules("a.py").is_empty());
    editor.open("a.cu", "int a;");
    let error = editor.diagnostics("a.cu").remove(0);
    assert_eq!(error["message"], "CUDA 13.0 does not build for sm_60; 11.7..12.9 does");
    configure(&mut editor, json!({ "cuda": "12.4", "arch": "sm_60" }));
    assert!(editor.rules("a.cu").is_empty());
}
