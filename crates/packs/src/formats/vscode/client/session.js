// One run of the server: it is kept abreast of the documents and the settings, and its findings are shown.

"use strict";

const vscode = require("vscode");
const Connection = require("./connection.js");
const convert = require("./convert.js");
const features = require("./features.js");

/** The numbers from 1 to `last`, by which the protocol names kinds. */
const upTo = (/** @type {number} */ last) => ({ valueSet: Array.from({ length: last }, (_, index) => index + 1) });

/** All that this client does. The server uses nothing that is not here. */
const CAPABILITIES = {
  workspace: {
    didChangeConfiguration: {},
    didChangeWatchedFiles: { dynamicRegistration: true },
    semanticTokens: { refreshSupport: true },
    symbol: { symbolKind: upTo(26) },
  },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { tagSupport: upTo(2) },
    hover: { contentFormat: ["markdown"] },
    completion: {
      completionItem: { documentationFormat: ["markdown"], tagSupport: upTo(1) },
      completionItemKind: upTo(25),
    },
    signatureHelp: {
      contextSupport: true,
      signatureInformation: { activeParameterSupport: true, parameterInformation: { labelOffsetSupport: true } },
    },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind: upTo(26) },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix", "source.fixAll"] } },
      isPreferredSupport: true,
    },
    semanticTokens: {
      requests: { full: true, range: true },
      formats: ["relative"],
      tokenTypes: [
        ...["namespace", "type", "function", "variable", "enumMember", "property", "keyword", "modifier"],
        ...["macro", "label", "comment", "string", "number", "operator"],
      ],
      tokenModifiers: ["deprecated", "defaultLibrary", "readonly"],
    },
    inlayHint: {},
    foldingRange: { lineFoldingOnly: true },
    definition: {},
    references: {},
    documentHighlight: {},
    rename: { prepareSupport: true },
  },
};

/** The schemes of documents that the user edits. An old revision in a diff gets no findings. */
const EDITED = ["file", "untitled", "vscode-notebook-cell"];

class Session {
  #diagnostics = vscode.languages.createDiagnosticCollection("warplight");
  #tokensChanged = new vscode.EventEmitter();
  /** @type {vscode.Disposable[]} */
  #disposables = [this.#diagnostics, this.#tokensChanged];
  #isDisposed = false;
  #connection;
  #output;

  /**
   * @param {string} program
   * @param {vscode.OutputChannel} output
   * @param {(reason: string) => void} ended
   */
  constructor(program, output, ended) {
    this.#output = output;
    const message = this.#handle.bind(this);
    this.#connection = new Connection(program, { message, ended, log: (text) => output.append(text) });
  }

  /** @param {string[]} languages */
  async start(languages) {
    const { workspace } = vscode;
    const answer = await this.#connection.request("initialize", {
      processId: process.pid,
      clientInfo: { name: vscode.env.appName, version: vscode.version },
      rootUri: workspace.workspaceFolders?.[0]?.uri.toString() ?? null,
      capabilities: CAPABILITIES,
      initializationOptions: settings(),
    });
    if (!answer || this.#isDisposed) return;
    this.#output.appendLine(`warplight ${answer.serverInfo.version} is running`);
    this.#connection.notify("initialized", {});

    /** @type {(method: string, document: vscode.TextDocument, fields?: object, params?: object) => void} */
    const tell = (method, { uri, languageId }, fields, params) => {
      const textDocument = { uri: uri.toString(), ...fields };
      if (languages.includes(languageId)) this.#connection.notify(`textDocument/${method}`, { textDocument, ...params });
    };
    const open = (/** @type {vscode.TextDocument} */ document) => {
      const { languageId, version } = document;
      if (languages.includes(languageId)) tell("didOpen", document, { languageId, version, text: document.getText() });
    };
    workspace.textDocuments.forEach(open);
    this.#disposables.push(
      workspace.onDidOpenTextDocument(open),
      workspace.onDidChangeTextDocument(({ document, contentChanges: changes }) => {
        const contentChanges = changes.map(({ range, text }) => ({ range: convert.protocolRange(range), text }));
        if (changes.length > 0) tell("didChange", document, { version: document.version }, { contentChanges });
      }),
      workspace.onDidSaveTextDocument((document) => tell("didSave", document)),
      workspace.onDidCloseTextDocument((document) => tell("didClose", document)),
      workspace.onDidChangeConfiguration((event) => {
        if (!event.affectsConfiguration("warplight")) return;
        this.#connection.notify("workspace/didChangeConfiguration", { settings: settings() });
      }),
      ...features.register(this.#connection, answer.capabilities, languages, this.#tokensChanged.event),
    );
  }

  dispose() {
    this.#isDisposed = true;
    this.#connection.close();
    this.#disposables.splice(0).forEach((it) => it.dispose());
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  #handle(method, params) {
    switch (method) {
      case "textDocument/publishDiagnostics": {
        const uri = vscode.Uri.parse(params.uri);
        if (EDITED.includes(uri.scheme)) this.#diagnostics.set(uri, params.diagnostics.map(convert.diagnostic));
        break;
      }
      case "window/showMessage":
        // A notification makes a link of `[text](command:...)`, and this one may quote a file.
        vscode.window.showErrorMessage(params.message.replaceAll("](", "] ("));
        break;
      case "window/logMessage":
        this.#output.appendLine(params.message);
        break;
      case "workspace/semanticTokens/refresh":
        this.#tokensChanged.fire(undefined);
        break;
      case "client/registerCapability":
        // Watching files is all that this client lets a server register for.
        for (const { registerOptions } of params.registrations) {
          for (const { globPattern } of registerOptions.watchers) this.#watch(globPattern);
        }
        break;
    }
  }

  /** @param {string} glob */
  #watch(glob) {
    const watcher = vscode.workspace.createFileSystemWatcher(glob);
    // The protocol numbers these from 1.
    [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].forEach((subscribe, index) => {
      subscribe((uri) => {
        this.#connection.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uri.toString(), type: index + 1 }] });
      });
    });
    this.#disposables.push(watcher);
  }
}

function settings() {
  const section = vscode.workspace.getConfiguration("warplight");
  const keys = ["cuda", "arch", "opencl", "openshmem", "projectNames"];
  return { warplight: Object.fromEntries(keys.map((key) => [key, section.get(key)])) };
}

module.exports = Session;
