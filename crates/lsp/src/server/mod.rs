//! A session: its lifecycle, and the order in which messages are served.
//!
//! One thread reads, and one does all the work, in order. It checks a document only when no message
//! waits, so a burst of keystrokes costs one check, and a request that is cancelled while it waits
//! costs nothing.
//!
//! Nothing is polled. Shortly after a message the server looks once for changed files, and then it
//! sleeps until the next message.

mod registrations;
mod requests;
mod workspace;

use std::collections::{HashSet, VecDeque};
use std::io::{BufReader, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use gen_lsp_types::{ErrorCodes, LogMessageNotification, LogMessageParams, MessageType};
use serde_json::Value;
use waitpid_any::WaitHandle;
use workspace::Workspace;

use crate::ReadWords;
use crate::client::Client;
use crate::transport::{self, Answer, Failure, Message, Output, answer};

/// How long after a message the files are looked at. The messages in between share that look.
const REFRESH_DELAY: Duration = Duration::from_millis(500);

/// A project may have thousands of headers, so the delay is this many times as long as the last look.
const REFRESH_REST: u32 = 200;

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// After `shutdown`.
    Orderly,
    /// Without it, for which the protocol wants the exit status 1.
    Abrupt,
}

/// Serves one client, until it says `exit` or goes away.
pub fn serve(
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
    read_words: ReadWords,
) -> Ending {
    let (sender, inbox) = mpsc::channel();
    let reader = sender.clone();
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        let messages = std::iter::from_fn(|| transport::read(&mut input));
        messages.map(Event::Message).chain([Event::End]).try_for_each(|event| reader.send(event))
    });
    let mut session =
        Session { output: Output::new(output), state: State::New, read_words, sender };
    let (mut waiting, mut delay, mut refresh_at) = (Queue::default(), REFRESH_DELAY, None);
    while !session.output.is_broken() {
        let now = Instant::now();
        if refresh_at.take_if(|due| *due <= now).is_some()
            && let State::Running(workspace) = &mut session.state
        {
            workspace.refresh(&mut session.output);
            delay = (now.elapsed() * REFRESH_REST).clamp(REFRESH_DELAY, 10 * REFRESH_DELAY);
        }
        inbox.try_iter().for_each(|event| waiting.push(event));
        match waiting.pop() {
            Some(Message::Notification { method, .. }) if method == "exit" => break,
            Some(message) => {
                session.handle(message, &waiting);
                refresh_at.get_or_insert(now + delay);
            }
            None if session.check_next() => {}
            None if waiting.has_ended => break,
            None => {
                let event = match refresh_at {
                    Some(due) => inbox.recv_timeout(due.saturating_duration_since(now)).ok(),
                    None => inbox.recv().ok(),
                };
                event.into_iter().for_each(|event| waiting.push(event));
            }
        }
    }
    if matches!(session.state, State::ShutDown) { Ending::Orderly } else { Ending::Abrupt }
}

enum Event {
    Message(Message),
    /// The input or the client's process has ended.
    End,
}

/// Sends [`Event::End`] when the process `id` ends, since something else may hold our input open.
fn watch_process(id: i32, sender: Sender<Event>) {
    // From inside a container the editor's process is not to be seen, and only the input tells.
    if let Ok(mut process) = WaitHandle::open(id) {
        thread::spawn(move || process.wait().map(|()| sender.send(Event::End)));
    }
}

/// The messages that have arrived and are not served yet.
#[derive(Default)]
struct Queue {
    messages: VecDeque<Message>,
    /// The ids of the requests whose cancellations are among them.
    cancelled: HashSet<Value>,
    has_ended: bool,
}

impl Queue {
    fn push(&mut self, event: Event) {
        match event {
            Event::Message(message) => {
                self.cancelled.extend(Self::cancelled_by(&message).cloned());
                self.messages.push_back(message);
            }
            Event::End => self.has_ended = true,
        }
    }

    fn pop(&mut self) -> Option<Message> {
        let message = self.messages.pop_front()?;
        if let Some(id) = Self::cancelled_by(&message) {
            self.cancelled.remove(id);
        }
        Some(message)
    }

    fn cancelled_by(message: &Message) -> Option<&Value> {
        match message {
            Message::Notification { method, params } if method == "$/cancelRequest" => {
                params.get("id")
            }
            _ => None,
        }
    }
}

struct Session<'a> {
    output: Output<'a>,
    state: State,
    read_words: ReadWords,
    sender: Sender<Event>,
}

enum State {
    New,
    Running(Box<Workspace>),
    ShutDown,
}

impl Session<'_> {
    fn handle(&mut self, message: Message, waiting: &Queue) {
        match message {
            Message::Request { id, method, params } => {
                let is_lifecycle = matches!(&*method, "initialize" | "shutdown");
                let answer = match !is_lifecycle && waiting.cancelled.contains(&id) {
                    true => Err(Failure::cancelled()),
                    false => surviving(|| self.request(&method, params)),
                };
                self.output.respond(&id, answer);
            }
            Message::Notification { method, params } => {
                let State::Running(workspace) = &mut self.state else { return };
                let outcome = surviving(|| workspace.notified(&method, params, &mut self.output));
                self.log(&method, outcome.err());
            }
            Message::Response { id, result } => {
                let State::Running(workspace) = &mut self.state else { return };
                workspace.answered(&id, &result, &mut self.output);
            }
            Message::Malformed { id, failure } => self.output.respond(&id, Err(failure)),
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Answer {
        let invalid = |reason| Err(Failure::new(ErrorCodes::InvalidRequest, reason));
        match (&mut self.state, method) {
            (State::New, "initialize") => {
                if let Ok(id) = transport::parse(&params["processId"]) {
                    watch_process(id, self.sender.clone());
                }
                let client = Client::new(&params);
                let result = requests::capabilities(&client);
                self.state =
                    State::Running(Workspace::new(client, &params, self.read_words).into());
                answer(&result)
            }
            (State::New, _) => {
                Err(Failure::new(ErrorCodes::ServerNotInitialized, "send `initialize` first"))
            }
            (State::Running(_), "initialize") => invalid("the server is already initialized"),
            (State::Running(_), "shutdown") => {
                // A script sends its whole session at once, and is still owed its diagnostics.
                while self.check_next() {}
                self.state = State::ShutDown;
                answer(&())
            }
            (State::Running(workspace), _) => requests::serve(workspace, method, params),
            (State::ShutDown, _) => invalid("the server is shut down"),
        }
    }

    /// Publishes the diagnostics of one document that is owed them, if there is one.
    fn check_next(&mut self) -> bool {
        let State::Running(workspace) = &mut self.state else { return false };
        let outcome = surviving(|| Ok(workspace.check_next(&mut self.output)));
        let was_busy = !matches!(outcome, Ok(false));
        self.log("checking", outcome.err());
        was_busy
    }

    /// Tells of a failure that no request can be answered with.
    fn log(&mut self, task: &str, failure: Option<Failure>) {
        if let Some(Failure { message, .. }) = failure {
            let params = LogMessageParams::new(MessageType::Error, format!("{task}: {message}"));
            self.output.notify::<LogMessageNotification>(params);
        }
    }
}

/// A fault of ours costs one answer, and not the user's session.
fn surviving<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Failure::new(ErrorCodes::InternalError, "a fault in warplight; see its standard error"))
    })
}
