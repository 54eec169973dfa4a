//! The requests that the server offers, and the feature that answers each.

use gen_lsp_types::{
    ErrorCodes, InlayHintParams, ReferenceParams, RenameParams, SemanticTokensRangeParams,
    TextDocumentPositionParams, Uri,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Workspace;
use crate::client::Client;
use crate::features::{
    actions, completion, folding, hints, hover, navigation, outline, rename, signature, tokens,
};
use crate::text::Encoding;
use crate::transport::{Answer, Failure, answer};

/// The answer to `initialize`.
pub fn capabilities(client: &Client) -> Value {
    // The protocol allows these options only if the client has declared that it takes them.
    let mut signatures = json!({ "triggerCharacters": ["(", ",", "<"] });
    if client.takes_retriggers {
        signatures["retriggerCharacters"] = json!([")", ">"]);
    }
    let actions = match client.takes_action_literals {
        true => json!({ "codeActionKinds": [actions::QUICK_FIX, actions::FIX_ALL] }),
        // Such a client takes only commands, and ours are all edits.
        false => false.into(),
    };
    let renames =
        if client.prepares_renames { json!({ "prepareProvider": true }) } else { true.into() };
    json!({
        "serverInfo": { "name": "warplight", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": if client.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "semanticTokensProvider": { "legend": client.legend.to_json(), "full": true, "range": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": completion::TRIGGERS, "resolveProvider": true },
            "signatureHelpProvider": signatures,
            "inlayHintProvider": true,
            "codeActionProvider": actions,
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": renames,
        },
    })
}

/// Answers a request. One about a document that is not open, perhaps no longer, gets `null`.
pub fn serve(workspace: &Workspace, method: &str, params: Value) -> Answer {
    let client = &workspace.client;
    let whole = || read::<Uri>(&params["textDocument"]["uri"]).map(|uri| workspace.document(&uri));
    let at = || {
        let position = read::<TextDocumentPositionParams>(&params)?.position;
        Ok(whole()?.map(|document| (document, document.text.offset(position))))
    };
    match method {
        "textDocument/semanticTokens/full" => {
            answer(&whole()?.map(|it| tokens::tokens(it, 0..it.bytes().len(), &client.legend)))
        }
        "textDocument/semanticTokens/range" => {
            let SemanticTokensRangeParams { range, .. } = read(&params)?;
            answer(&whole()?.map(|it| tokens::tokens(it, it.text.span(range), &client.legend)))
        }
        "textDocument/hover" => answer(&at()?.and_then(|(it, at)| hover::hover(it, at, client))),
        "textDocument/completion" => {
            answer(&at()?.and_then(|(it, at)| completion::complete(it, at, client)))
        }
        "completionItem/resolve" => answer(&completion::resolve(read(&params)?, client)),
        "textDocument/signatureHelp" => {
            answer(&at()?.and_then(|(it, at)| signature::help(it, at, client)))
        }
        "textDocument/inlayHint" => {
            let InlayHintParams { range, .. } = read(&params)?;
            answer(&whole()?.map(|it| hints::hints(it, it.text.span(range))))
        }
        "textDocument/codeAction" if client.takes_action_literals => {
            // The context's diagnostics may be another server's, in any shape.
            let only: Option<Vec<String>> = read(&params["context"]["only"])?;
            let (range, headers) = (read(&params["range"])?, workspace.includes.headers());
            answer(&whole()?.map(|it| {
                actions::actions(it, it.text.span(range), only.as_deref(), headers, client)
            }))
        }
        "textDocument/documentSymbol" => answer(&whole()?.map(|it| outline::outline(it, client))),
        "textDocument/foldingRange" => answer(&whole()?.map(folding::folds)),
        "textDocument/definition" => {
            answer(&at()?.and_then(|(it, at)| navigation::definition(it, at)))
        }
        "textDocument/references" => {
            let with_definition = read::<ReferenceParams>(&params)?.context.include_declaration;
            answer(&at()?.and_then(|(it, at)| navigation::references(it, at, with_definition)))
        }
        "textDocument/documentHighlight" => {
            answer(&at()?.and_then(|(it, at)| navigation::highlights(it, at)))
        }
        "textDocument/prepareRename" => answer(&at()?.and_then(|(it, at)| rename::prepare(it, at))),
        "textDocument/rename" => {
            let RenameParams { new_name, .. } = read(&params)?;
            answer(&at()?.map(|(it, at)| rename::rename(it, at, &new_name, client)).transpose()?)
        }
        _ => Err(Failure::new(ErrorCodes::MethodNotFound, format!("unknown method `{method}`"))),
    }
}

pub fn read<T: DeserializeOwned>(params: &Value) -> Result<T, Failure> {
    T::deserialize(params).map_err(|error| Failure::new(ErrorCodes::InvalidParams, error))
}
