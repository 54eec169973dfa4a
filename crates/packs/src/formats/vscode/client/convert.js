// From the protocol's values to VS Code's. The protocol counts most kinds from 1, and VS Code from 0.

"use strict";

const vscode = require("vscode");

/** @import * as lsp from "vscode-languageserver-types" */

/** @param {lsp.Position} it */
function position(it) {
  return new vscode.Position(it.line, it.character);
}

/** @param {lsp.Range} it */
function range(it) {
  return new vscode.Range(position(it.start), position(it.end));
}

/** @param {lsp.Location} it */
function location(it) {
  return new vscode.Location(vscode.Uri.parse(it.uri), range(it.range));
}

/** @param {lsp.Diagnostic} it */
function diagnostic(it) {
  const result = new vscode.Diagnostic(range(it.range), String(it.message), (it.severity ?? 1) - 1);
  return Object.assign(result, { source: it.source, code: it.code, tags: it.tags });
}

/** @param {lsp.Hover & { contents: lsp.MarkupContent, range: lsp.Range }} it */
function hover(it) {
  return new vscode.Hover(new vscode.MarkdownString(it.contents.value), range(it.range));
}

/** @param {lsp.CompletionItem & { textEdit: lsp.TextEdit }} it */
function completionItem(it) {
  const result = new vscode.CompletionItem({ label: it.label, description: it.detail }, (it.kind ?? 1) - 1);
  const { sortText, tags } = it;
  result.documentation = it.documentation?.toString();
  return Object.assign(result, { range: range(it.textEdit.range), sortText, tags, original: it });
}

/** @param {lsp.SignatureHelp} it */
function signatureHelp(it) {
  const signatures = it.signatures.map(({ label, documentation, parameters = [], activeParameter }) => {
    const signature = new vscode.SignatureInformation(label, documentation?.toString());
    signature.parameters = parameters.map((parameter) => new vscode.ParameterInformation(parameter.label));
    return Object.assign(signature, { activeParameter });
  });
  return Object.assign(new vscode.SignatureHelp(), it, { signatures });
}

/** @param {lsp.InlayHint & { label: string }} it */
function inlayHint(it) {
  const hint = new vscode.InlayHint(position(it.position), it.label, it.kind);
  return Object.assign(hint, { paddingRight: it.paddingRight });
}

/** @param {lsp.WorkspaceEdit} it */
function workspaceEdit(it) {
  const result = new vscode.WorkspaceEdit();
  for (const [uri, edits] of Object.entries(it.changes ?? {})) {
    for (const edit of edits) result.replace(vscode.Uri.parse(uri), range(edit.range), edit.newText);
  }
  return result;
}

/** @param {Required<lsp.CodeAction>} it */
function codeAction(it) {
  const action = new vscode.CodeAction(it.title, vscode.CodeActionKind.Empty.append(it.kind));
  action.diagnostics = it.diagnostics?.map(diagnostic);
  return Object.assign(action, { edit: workspaceEdit(it.edit), isPreferred: it.isPreferred });
}

/**
 * @param {lsp.DocumentSymbol} it
 * @returns {vscode.DocumentSymbol}
 */
function symbol(it) {
  const [whole, name] = [range(it.range), range(it.selectionRange)];
  const result = new vscode.DocumentSymbol(it.name, it.detail ?? "", it.kind - 1, whole, name);
  return Object.assign(result, { children: it.children?.map(symbol) ?? [] });
}

/** @param {lsp.SymbolInformation} it */
function workspaceSymbol(it) {
  return new vscode.SymbolInformation(it.name, it.kind - 1, it.containerName ?? "", location(it.location));
}

/** @param {lsp.FoldingRange} it */
function foldingRange(it) {
  const { Comment, Imports, Region } = vscode.FoldingRangeKind;
  /** @type {Record<string, vscode.FoldingRangeKind>} */
  const kinds = { comment: Comment, imports: Imports, region: Region };
  return new vscode.FoldingRange(it.startLine, it.endLine, kinds[it.kind ?? ""]);
}

/** @param {lsp.DocumentHighlight} it */
function highlight(it) {
  return new vscode.DocumentHighlight(range(it.range));
}

/** @param {lsp.SemanticTokens} it */
function semanticTokens(it) {
  return new vscode.SemanticTokens(Uint32Array.from(it.data));
}

/**
 * The other way. VS Code's own ranges become arrays in JSON.
 * @param {vscode.Range} it
 * @returns {lsp.Range}
 */
function protocolRange(it) {
  return { start: protocolPosition(it.start), end: protocolPosition(it.end) };
}

/**
 * @param {vscode.Position} it
 * @returns {lsp.Position}
 */
function protocolPosition({ line, character }) {
  return { line, character };
}

module.exports = {
  codeAction,
  completionItem,
  diagnostic,
  foldingRange,
  highlight,
  hover,
  inlayHint,
  location,
  protocolPosition,
  protocolRange,
  range,
  semanticTokens,
  signatureHelp,
  symbol,
  workspaceEdit,
  workspaceSymbol,
};
