//! A small client, with its own arithmetic of positions.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::ops::Range;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;
use warplight_lsp::Ending;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    input: PipeWriter,
    output: Receiver<Value>,
    /// What the server has sent unasked, and nobody has looked at.
    unread: VecDeque<Value>,
    server: thread::JoinHandle<Ending>,
    root: TempDir,
    last_id: u32,
    versions: HashMap<String, u32>,
    pub capabilities: Value,
    pub counts_bytes: bool,
    /// The name and the text of the document that was opened last.
    pub name: String,
    pub text: String,
}

impl Editor {
    pub fn new() -> Self {
        Self::with(json!({}))
    }

    /// One that has sent `params` with `initialize`, and the capabilities that the tests rely on.
    pub fn with(mut params: Value) -> Self {
        let usual = json!({
            "publishDiagnostics": { "versionSupport": true, "tagSupport": { "valueSet": [2] } },
            "completion": { "completionItem": { "tagSupport": { "valueSet": [1] }, "documentationFormat": ["plaintext"] } },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
        });
        for (name, capability) in usual.as_object().unwrap() {
            let declared = &mut params["capabilities"]["textDocument"][name];
            if declared.is_null() {
                *declared = capability.clone();
            }
        }
        Self::with_only(params)
    }

    pub fn with_only(params: Value) -> Self {
        let mut editor = Self::uninitialized();
        editor.capabilities = editor.request("initialize", params)["result"]["capabilities"].take();
        editor.counts_bytes = editor.capabilities["positionEncoding"] == "utf-8";
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uninitialized() -> Self {
        let ((from_editor, input), (from_server, mut to_editor)) =
            (io::pipe().unwrap(), io::pipe().unwrap());
        let server = thread::spawn(move || {
            warplight_lsp::serve(from_editor, &mut to_editor, |_| Ok(Default::default()))
        });
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut from_server = BufReader::new(from_server);
            std::iter::from_fn(|| read(&mut from_server)).try_for_each(|it| sender.send(it))
        });
        let (unread, last_id, versions, capabilities, counts_bytes, name, text) =
            Default::default();
        let root = TempDir::new().unwrap();
        Self {
            input,
            output,
            unread,
            server,
            root,
            last_id,
            versions,
            capabilities,
            counts_bytes,
            name,
            text,
        }
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.root.path().display())
    }

    pub fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn send_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.write_all(bytes.as_ref()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(frame(
            json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        ));
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send_bytes(frame(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        ));
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(at).unwrap();
            }
            self.unread.push_back(self.output.recv_timeout(PATIENCE).expect("a message"));
        }
    }

    pub fn wait_for_method(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)
    }

    /// Tells the server that the file `name` has changed on disk.
    pub fn tell_of_change(&mut self, name: &str) {
        let changes = json!([{ "uri": self.uri(name), "type": 2 }]);
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }

    /// The messages that the server has sent unasked, and that nobody has looked at.
    pub fn unread(&mut self) -> Vec<Value> {
        // The server answers in order, so all that is older has arrived before this answer.
        self.request("$/nothing", Value::Null);
        self.unread.drain(..).collect()
    }

    /// Closes the server's input, and waits for its end.
    pub fn leave(self) -> Ending {
        drop(self.input);
        self.server.join().unwrap()
    }

    /// Opens `source` as the file `name`, and gives the parameters of a request at its cursor.
    pub fn open(&mut self, name: &str, source: &str) -> Value {
        (self.name, self.text) = (name.into(), source.replace('‸', ""));
        let version = self.next_version();
        let item = json!({ "uri": self.uri(name), "languageId": "", "version": version, "text": self.text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.at(source.find('‸').unwrap_or(0))
    }

    /// Parameters that suit any request at `offset`.
    pub fn at(&self, offset: usize) -> Value {
        let context = json!({ "includeDeclaration": true, "diagnostics": [] });
        json!({ "position": self.position(offset), "range": self.range(offset..offset), "context": context })
    }

    pub fn edit(&mut self, edits: &[(Range<usize>, &str)]) {
        let mut changes = Vec::new();
        for (span, new) in edits {
            changes.push(json!({ "range": self.range(span.clone()), "text": new }));
            self.text.replace_range(span.clone(), new);
        }
        let document = json!({ "uri": self.uri(&self.name), "version": self.next_version() });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    fn next_version(&mut self) -> u32 {
        *self.versions.entry(self.name.clone()).and_modify(|it| *it += 1).or_insert(1)
    }

    /// The response to `textDocument/METHOD` on the last document.
    pub fn try_ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(&self.name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.try_ask(method, params);
        assert!(response.get("result").is_some(), "{method}: {response} on {:?}", self.text);
        response["result"].take()
    }

    /// The next diagnostics for the newest version of the file `name`.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(name), json!(self.versions.get(name)));
        let message =
            self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        items(&message["params"]["diagnostics"]).to_vec()
    }

    /// Their rules.
    pub fn rules(&mut self, name: &str) -> Vec<String> {
        self.diagnostics(name).iter().map(|it| text(&it["code"]).into()).collect()
    }

    pub fn position(&self, offset: usize) -> Value {
        let before = self.text[..offset].replace("\r\n", "\n").replace('\r', "\n");
        let line = before.rsplit('\n').next().unwrap();
        let character = if self.counts_bytes { line.len() } else { line.encode_utf16().count() };
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    pub fn range(&self, span: Range<usize>) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// The places where a cursor can be.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        let parts_break =
            |at: usize| self.text[..at].ends_with('\r') && self.text[at..].starts_with('\n');
        (0..=self.text.len()).filter(move |&at| self.text.is_char_boundary(at) && !parts_break(at))
    }

    #[track_caller]
    pub fn offset(&self, position: &Value) -> usize {
        let key = |it: &Value| (it["line"].as_u64(), it["character"].as_u64());
        let offsets: Vec<usize> = self.offsets().collect();
        offsets[offsets
            .binary_search_by_key(&key(position), |&at| key(&self.position(at)))
            .expect("a valid position")]
    }

    pub fn span(&self, range: &Value) -> Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    pub fn covered(&self, range: &Value) -> &str {
        &self.text[self.span(range)]
    }

    /// The text after a workspace edit.
    pub fn applied(&self, edit: &Value) -> String {
        let mut edited = self.text.clone();
        for edit in items(&edit["changes"][self.uri(&self.name)]).iter().rev() {
            edited.replace_range(self.span(&edit["range"]), text(&edit["newText"]));
        }
        edited
    }

    /// Semantic tokens as `type.modifier:text`.
    pub fn tokens(&self, answer: &Value) -> Vec<String> {
        let legend = &self.capabilities["semanticTokensProvider"]["legend"];
        let data: Vec<usize> = serde_json::from_value(answer["data"].clone()).unwrap();
        let (mut line, mut start) = (0, 0);
        let token = |&[down, right, len, kind, bits]: &[usize; 5]| {
            (line, start) = (line + down, if down == 0 { start + right } else { right });
            let at = |character| json!({ "line": line, "character": character });
            let flag = if bits & 1 == 1 {
                format!(".{}", text(&legend["tokenModifiers"][0]))
            } else {
                String::new()
            };
            let covered = self.covered(&json!({ "start": at(start), "end": at(start + len) }));
            format!("{}{flag}:{covered}", text(&legend["tokenTypes"][kind]))
        };
        data.as_chunks().0.iter().map(token).collect()
    }
}

/// Opens `source` as `name` in a new session, and asks at its cursor.
#[track_caller]
pub fn ask(method: &str, name: &str, source: &str) -> (Editor, Value) {
    let mut editor = Editor::new();
    let cursor = editor.open(name, source);
    let answer = editor.ask(method, cursor);
    (editor, answer)
}

pub fn frame(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}

fn read(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    input.read_line(&mut header).and_then(|_| input.read_line(&mut header)).ok()?;
    let mut body =
        vec![0; header.strip_prefix("Content-Length: ")?.strip_suffix("\r\n\r\n")?.parse().ok()?];
    input.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// One field of each item.
pub fn fields<'a>(list: &'a Value, name: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| text(&item[name])).collect()
}
