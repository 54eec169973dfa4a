//! The server's reader of frames, and every feature on any text.

#![no_main]

use std::io::{self, Cursor};
use std::sync::Arc;

use serde_json::{Value, json};

const LANGUAGES: [&str; 4] = ["cuda", "opencl", "ptx", "python"];
const FEATURES: &str = "semanticTokens/full semanticTokens/range documentSymbol foldingRange \
    inlayHint codeAction hover completion signatureHelp definition references rename";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [language, line, character, text @ ..] = input else { return };
    let position = json!({ "line": line % 16, "character": character % 64 });
    let params = json!({
        "textDocument": {
            "uri": "untitled:a",
            "languageId": LANGUAGES[usize::from(*language) % LANGUAGES.len()],
            "version": 0,
            "text": String::from_utf8_lossy(text),
        },
        "position": position,
        "range": { "start": { "line": 0, "character": 0 }, "end": position },
        "context": { "includeDeclaration": true },
        "newName": "b",
        "capabilities": { "textDocument": { "codeAction": { "codeActionLiteralSupport": {} } } },
    });
    let request = |method: &str| frame(json!({ "id": 1, "method": method, "params": params }));
    let mut session = request("initialize");
    session += &frame(json!({ "method": "textDocument/didOpen", "params": params }));
    session.extend(FEATURES.split(' ').map(|it| request(&format!("textDocument/{it}"))));
    session += &format!("Content-Length: {}\r\n\r\n", text.len() / 2);
    let input = Cursor::new([session.as_bytes(), text].concat());
    warplight_lsp::serve(input, &mut io::sink(), |_| Ok(Arc::default()));
});

fn frame(message: Value) -> String {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}
