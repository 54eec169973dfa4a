//! The lifecycle, and messages that are wrong.

use serde_json::{Value, json};
use warplight_lsp::Ending;

use crate::editor::{Editor, frame, items, text};

const OLD_CALL: &str = "void f() { cudaThread‸Synchronize(); }";

#[track_caller]
fn assert_alive(editor: &mut Editor) {
    let cursor = editor.open("alive.cu", OLD_CALL);
    assert!(editor.ask("hover", cursor).is_object());
}

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let mut editor = Editor::uninitialized();
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert!(editor.request("initialize", Value::Null)["result"]["capabilities"].is_object());
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.try_ask("hover", editor.at(0))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), Ending::Orderly);
}

#[test]
fn a_client_that_goes_away_ends_the_session() {
    let mut editor = Editor::new();
    editor.send_bytes("Content-Length: 100\r\n\r\n{\"cut");
    assert_eq!(editor.leave(), Ending::Abrupt);
}

#[test]
fn each_malformed_message_gets_its_error_and_the_server_lives_on() {
    let mut editor = Editor::new();
    let latin = b"Content-Length: 2\r\nContent-Type: a; charset=latin1\r\n\r\n{}";
    for (bytes, id, code) in [
        (frame("{\"id\": 1,"), Value::Null, -32700),
        (frame(""), Value::Null, -32700),
        (frame("[".repeat(100_000)), Value::Null, -32700),
        (b"Content-Length: many\r\n\r\n".into(), Value::Null, -32700),
        (latin.into(), Value::Null, -32700),
        (frame("[]"), Value::Null, -32600),
        (frame(r#"{"id": "a", "method": 5}"#), json!("a"), -32600),
        (frame(r#"{"id": [], "method": "shutdown"}"#), Value::Null, -32600),
        (frame(r#"{"id": "b", "method": "textDocument/formatting"}"#), json!("b"), -32601),
        (frame(r#"{"id": "c", "method": "$/unknown"}"#), json!("c"), -32601),
        (frame(r#"{"id": "d", "method": "textDocument/hover", "params": 3}"#), json!("d"), -32602),
    ] {
        editor.send_bytes(bytes);
        let response = editor.wait_for(|message| message["error"].is_object());
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&id), &json!(code)));
        assert_alive(&mut editor);
    }
}

#[test]
fn a_wrong_notification_is_logged_and_an_unknown_one_passed_over() {
    let mut editor = Editor::new();
    editor.notify("unknown", json!([]));
    editor.edit(&[(0..0, "x")]);
    let logged = editor.wait_for_method("window/logMessage");
    assert!(text(&logged["params"]["message"]).ends_with("is not open"), "{logged}");
    assert_alive(&mut editor);
}

#[test]
fn a_position_out_of_range_is_the_end_and_a_closed_document_has_no_answers() {
    let mut editor = Editor::new();
    let cursor = editor.open("a.cu", "int n = warpSize\r\n");
    let at = |line, character| json!({ "position": { "line": line, "character": character } });
    assert!(editor.ask("hover", at(0, 1_000_000)).is_object());
    assert!(editor.ask("hover", at(1_000_000, 0)).is_null());
    assert_eq!(editor.try_ask("hover", at(-1, 0))["error"]["code"], -32602);
    editor
        .notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("a.cu") } }));
    assert!(editor.ask("semanticTokens/full", cursor).is_null());
}

#[test]
fn closing_a_document_clears_its_diagnostics() {
    let mut editor = Editor::new();
    editor.open("a.cu", OLD_CALL);
    assert_eq!(editor.rules("a.cu"), ["removed-name"]);
    editor
        .notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("a.cu") } }));
    let cleared = editor.wait_for_method("textDocument/publishDiagnostics");
    assert_eq!(cleared["params"]["diagnostics"], json!([]));
}

#[test]
fn a_request_that_is_cancelled_while_it_waits_is_not_served() {
    let mut editor = Editor::new();
    editor.open("a.cu", &"dim3 a;\n".repeat(100_000));
    let document = json!({ "textDocument": { "uri": editor.uri("a.cu") } });
    let request =
        |id| json!({ "id": id, "method": "textDocument/semanticTokens/full", "params": document });
    let cancel = json!({ "method": "$/cancelRequest", "params": { "id": "second" } });
    editor.send_bytes(
        [request("first"), request("second"), cancel].map(|it| frame(it.to_string())).concat(),
    );
    assert_eq!(editor.wait_for(|it| it["id"] == "second")["error"]["code"], -32800);
}

#[test]
fn positions_count_the_units_that_were_agreed() {
    for (offered, column) in
        [(json!(null), 9), (json!(["utf-32"]), 9), (json!(["utf-8", "utf-16"]), 12)]
    {
        let mut editor = Editor::with(
            json!({ "capabilities": { "general": { "positionEncodings": offered } } }),
        );
        editor.open("a.cu", "void f() {\r\n\r/*é😀*/  cudaThreadSynchronize(); }");
        assert_eq!(
            editor.diagnostics("a.cu")[0]["range"]["start"],
            json!({ "line": 2, "character": column })
        );
    }
}

#[test]
fn text_that_is_not_unicode_keeps_its_columns() {
    for odd in [&b"\xe9"[..], br"\ud83d"] {
        let mut editor = Editor::new();
        let start =
            br#"{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:a",
            "languageId": "cuda-cpp", "version": 1, "text": "void f() { /*"#;
        editor.send_bytes(frame([start, odd, br#"*/ cudaThreadSynchronize(); }"}}}"#].concat()));
        let published = editor.wait_for_method("textDocument/publishDiagnostics");
        assert_eq!(
            items(&published["params"]["diagnostics"])[0]["range"]["start"]["character"],
            17
        );
    }
}
