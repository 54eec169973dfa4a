// VS Code's providers, each of which asks the server.

"use strict";

const vscode = require("vscode");
const convert = require("./convert.js");

/**
 * Registers a provider for each feature.
 * @param {import("./connection.js")} connection
 * @param {any} capabilities The server's.
 * @param {string[]} languages
 * @param {vscode.Event<void>} tokensChanged
 * @returns {vscode.Disposable[]}
 */
function register(connection, capabilities, languages, tokensChanged) {
  /**
   * An empty answer becomes none, so that VS Code turns to other extensions or its own fallback.
   * @template T
   * @param {string} method
   * @param {vscode.TextDocument} document
   * @param {object} params
   * @param {vscode.CancellationToken} token
   * @param {(result: any) => T} read
   */
  async function ask(method, document, params, token, read) {
    if (!languages.includes(document.languageId)) return undefined;
    const textDocument = { uri: document.uri.toString() };
    const result = await connection.request(`textDocument/${method}`, { textDocument, ...params }, token);
    return result === null || result.length === 0 ? undefined : read(result);
  }
  /** @type {<T>(read: (item: any) => T) => (items: any[]) => T[]} */
  const each = (read) => (items) => items.map(read);
  const at = (/** @type {vscode.Position} */ it) => ({ position: convert.protocolPosition(it) });
  const within = (/** @type {vscode.Range} */ it) => ({ range: convert.protocolRange(it) });

  const api = vscode.languages;
  const { tokenTypes, tokenModifiers } = capabilities.semanticTokensProvider.legend;
  const legend = new vscode.SemanticTokensLegend(tokenTypes, tokenModifiers);
  // Only one extension's tokens are shown. A wildcard yields to one that names the language.
  const anyLanguage = "*";

  /** @type {vscode.CompletionItemProvider<ReturnType<typeof convert.completionItem>>} */
  const completion = {
    provideCompletionItems: (document, position, token) =>
      ask("completion", document, at(position), token, ({ items, isIncomplete }) => {
        return new vscode.CompletionList(items.map(convert.completionItem), isIncomplete);
      }),
    async resolveCompletionItem(item, token) {
      const resolved = await connection.request("completionItem/resolve", item.original, token);
      if (resolved?.documentation?.value) item.documentation = new vscode.MarkdownString(resolved.documentation.value);
      return item;
    },
  };
  /** @type {vscode.SignatureHelpProvider} */
  const signatures = {
    provideSignatureHelp: (document, position, token) =>
      ask("signatureHelp", document, at(position), token, convert.signatureHelp),
  };
  /** @type {vscode.CodeActionProvider} */
  const actions = {
    provideCodeActions(document, range, { only }, token) {
      const context = { diagnostics: [], only: only && [only.value] };
      return ask("codeAction", document, { ...within(range), context }, token, each(convert.codeAction));
    },
  };
  /** @type {vscode.DocumentSemanticTokensProvider & vscode.DocumentRangeSemanticTokensProvider} */
  const tokens = {
    onDidChangeSemanticTokens: tokensChanged,
    provideDocumentSemanticTokens: (document, token) =>
      ask("semanticTokens/full", document, {}, token, convert.semanticTokens),
    provideDocumentRangeSemanticTokens: (document, range, token) =>
      ask("semanticTokens/range", document, within(range), token, convert.semanticTokens),
  };
  /** @type {vscode.DocumentSymbolProvider} */
  const outline = {
    provideDocumentSymbols: (document, token) => ask("documentSymbol", document, {}, token, each(convert.symbol)),
  };
  const { QuickFix, SourceFixAll } = vscode.CodeActionKind;
  const providedCodeActionKinds = [QuickFix, SourceFixAll.append("warplight")];

  return [
    api.registerCompletionItemProvider(languages, completion, ...capabilities.completionProvider.triggerCharacters),
    api.registerSignatureHelpProvider(languages, signatures, capabilities.signatureHelpProvider),
    api.registerCodeActionsProvider(languages, actions, { providedCodeActionKinds }),
    api.registerDocumentSemanticTokensProvider(anyLanguage, tokens, legend),
    api.registerDocumentRangeSemanticTokensProvider(anyLanguage, tokens, legend),
    api.registerDocumentSymbolProvider(languages, outline, { label: "warplight" }),
    api.registerHoverProvider(languages, {
      provideHover: (document, position, token) => ask("hover", document, at(position), token, convert.hover),
    }),
    api.registerInlayHintsProvider(languages, {
      provideInlayHints: (document, range, token) =>
        ask("inlayHint", document, within(range), token, each(convert.inlayHint)),
    }),
    api.registerFoldingRangeProvider(languages, {
      provideFoldingRanges: (document, _context, token) =>
        ask("foldingRange", document, {}, token, each(convert.foldingRange)),
    }),
    api.registerDefinitionProvider(languages, {
      provideDefinition: (document, position, token) =>
        ask("definition", document, at(position), token, (found) => [found].flat().map(convert.location)),
    }),
    api.registerReferenceProvider(languages, {
      provideReferences: (document, position, context, token) =>
        ask("references", document, { ...at(position), context }, token, each(convert.location)),
    }),
    api.registerWorkspaceSymbolProvider({
      async provideWorkspaceSymbols(query, token) {
        return (await connection.request("workspace/symbol", { query }, token))?.map(convert.workspaceSymbol);
      },
    }),
    // Only the first answer is shown, so this too yields to a compiler's.
    api.registerDocumentHighlightProvider(anyLanguage, {
      provideDocumentHighlights: (document, position, token) =>
        ask("documentHighlight", document, at(position), token, each(convert.highlight)),
    }),
    api.registerRenameProvider("ptx", {
      async prepareRename(document, position, token) {
        const range = await ask("prepareRename", document, at(position), token, convert.range);
        if (!range) throw new Error("Only a name that this file declares can be renamed.");
        return range;
      },
      provideRenameEdits: (document, position, newName, token) =>
        ask("rename", document, { ...at(position), newName }, token, convert.workspaceEdit),
    }),
  ];
}

module.exports = { register };
