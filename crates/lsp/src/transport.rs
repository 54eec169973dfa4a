//! JSON-RPC messages in the protocol's frames.
//!
//! The `lsp-server` crate ends the session at the first malformed message, and cannot give the
//! answer with a null `id` that one is owed. Here reading goes on, from the next header.

use std::io::{self, BufRead, Read, Write};

use gen_lsp_types::{ErrorCodes, LspErrorCodes};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// The size in bytes of the largest message that is read.
const MAX_MESSAGE_LEN: u64 = 256 << 20;
const MAX_HEADER_LEN: u64 = 4096;

/// What a client sends.
#[derive(Debug)]
pub enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The answer to a request of ours.
    Response {
        id: Value,
        result: Value,
    },
    Malformed {
        id: Value,
        failure: Failure,
    },
}

/// The error with which a request is answered.
#[derive(Debug, Serialize)]
pub struct Failure {
    code: i32,
    pub message: String,
}

impl Failure {
    pub fn new(code: ErrorCodes, message: impl ToString) -> Self {
        Self { code: code.into(), message: message.to_string() }
    }

    /// A well-formed request that cannot be met, for a reason that the user should see.
    pub fn refusal(message: impl ToString) -> Self {
        Self { code: LspErrorCodes::RequestFailed.into(), message: message.to_string() }
    }

    pub fn cancelled() -> Self {
        Self { code: LspErrorCodes::RequestCancelled.into(), message: "cancelled".into() }
    }
}

/// The answer to a request, already in JSON, since a tree of values is many times its size.
pub type Answer = Result<Box<RawValue>, Failure>;

pub fn answer(result: &impl Serialize) -> Answer {
    serde_json::value::to_raw_value(result)
        .map_err(|error| Failure::new(ErrorCodes::InternalError, error))
}

/// Reads the parameters of a message, or a part of them.
pub fn parse<T: DeserializeOwned>(params: &Value) -> Result<T, Failure> {
    T::deserialize(params).map_err(|error| Failure::new(ErrorCodes::InvalidParams, error))
}

/// The next message, or `None` once the input has ended.
pub fn read(input: &mut impl BufRead) -> Option<Message> {
    let unreadable = |reason: String| {
        let failure = Failure::new(ErrorCodes::ParseError, reason);
        Some(Message::Malformed { id: Value::Null, failure })
    };
    let Header { len, is_utf8 } = read_header(input)?;
    let Some(len) = len else {
        return unreadable("the header has no valid Content-Length".into());
    };
    if len > MAX_MESSAGE_LEN {
        io::copy(&mut input.take(len), &mut io::sink()).ok()?;
        return unreadable(format!("a message may have at most {} MiB", MAX_MESSAGE_LEN >> 20));
    }
    let mut body = Vec::new();
    input.take(len).read_to_end(&mut body).ok().filter(|&read| read as u64 == len)?;
    if !is_utf8 {
        return unreadable("the only charset is utf-8".into());
    }
    // An editor sends the bytes of a Latin-1 file, or half a surrogate pair, as it holds them.
    let parsed = serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&mend(&body)));
    match parsed {
        Ok(value) => Some(classify(value)),
        Err(error) => unreadable(format!("the message is not JSON: {error}")),
    }
}

struct Header {
    len: Option<u64>,
    is_utf8: bool,
}

/// Reads up to the blank line.
fn read_header(input: &mut impl BufRead) -> Option<Header> {
    let (mut header, mut is_begun) = (Header { len: None, is_utf8: true }, false);
    loop {
        let mut line = Vec::new();
        input.take(MAX_HEADER_LEN).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && is_begun {
            return Some(header);
        }
        is_begun |= !line.is_empty();
        // What is left of a message with a wrong length may stand before the name.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            header.len = value.trim().parse().ok();
        } else if let Some((_, charset)) = line.split_once("charset=") {
            header.is_utf8 = matches!(charset.trim_matches('"'), "utf-8" | "utf8");
        }
    }
}

/// Replaces what is no character, keeping the length by which such a client counts columns: a
/// stray byte is one unit, and a lone surrogate one of UTF-16.
fn mend(body: &[u8]) -> String {
    let chunks = body.utf8_chunks();
    let text: String =
        chunks.map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), &*text);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (len, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, None),
            (Some(0xd800..=0xdfff), _) => (6, Some("\u{fffd}")),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, None),
        };
        mended += replacement.unwrap_or(&rest[..len]);
        rest = &rest[len..];
    }
    mended + rest
}

fn classify(mut message: Value) -> Message {
    let mut take = |key| message.get_mut(key).map(Value::take);
    let (id, method, params) = (take("id"), take("method"), take("params").unwrap_or_default());
    let result = take("result").or(take("error").map(|_| Value::Null));
    let is_valid = |id: &Value| id.is_number() || id.is_string();
    match (id, method) {
        (None, Some(Value::String(method))) => Message::Notification { method, params },
        (Some(id), Some(Value::String(method))) if is_valid(&id) => {
            Message::Request { id, method, params }
        }
        (Some(id), None) if let Some(result) = result => Message::Response { id, result },
        (id, _) => Message::Malformed {
            id: id.filter(is_valid).unwrap_or_default(),
            failure: Failure::new(
                ErrorCodes::InvalidRequest,
                "expected an object with a `method`, and any `id` a number or a string",
            ),
        },
    }
}

/// The way to the client.
pub struct Output<'a> {
    writer: &'a mut dyn Write,
    requests_sent: u32,
    is_broken: bool,
}

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Self { writer, requests_sent: 0, is_broken: false }
    }

    /// Whether the client has stopped reading.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    pub fn respond(&mut self, id: &Value, answer: Answer) {
        self.send(&match answer {
            Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
            Err(error) => json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string(),
        });
    }

    pub fn notify<N: gen_lsp_types::Notification>(&mut self, params: N::Params) {
        let method = N::METHOD.as_str();
        if let Ok(params) = serde_json::to_string(&params) {
            self.send(&format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#));
        }
    }

    /// Sends a request, and returns its id.
    pub fn request(&mut self, method: &str, params: Option<Value>) -> u32 {
        self.requests_sent += 1;
        let mut request = json!({ "jsonrpc": "2.0", "id": self.requests_sent, "method": method });
        if let Some(params) = params {
            request["params"] = params;
        }
        self.send(&request.to_string());
        self.requests_sent
    }

    fn send(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let written = self.writer.write_all(frame.as_bytes()).and_then(|()| self.writer.flush());
        self.is_broken |= written.is_err();
    }
}
