//! Asking ptxas what it accepts, as a user would: with small programs, parsed and not assembled.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};
use nix::libc::{SIGINT, SIGKILL, SIGTERM};
use sha2::{Digest, Sha256};
use warplight_schema::Version;

use crate::{process, tools, workspace};

/// What the questions of [`Ptxas::ask`] may refer to. Each register is named after its type.
pub const PRELUDE: &str = "\
.file 1 \"a.cu\"
.global .texref texture; .global .surfref surface;
.metadata_section { .metadata_domain 1 .metadata 0 { \"a\", .metadata_label \"event\" } }
.func plain { ret; }
.func taking(.reg .b32 a) { ret; }
.func (.reg .b32 r) giving(.reg .b32 a) { ret; }
.entry questions {
.reg .pred pred; .reg .b8 b8; .reg .b16 b16; .reg .b32 b32; .reg .b64 b64; .reg .b128 b128;
.param .b8 parameter[64];
label: labels: .branchtargets label;
prototype: .callprototype (.reg .b32 _) _ (.reg .b32 _);
";

/// Goes before the statements. Until its first error ptxas also lowers what it reads, and can find
/// more to refuse, so without this an answer would depend on the questions before it.
const FIRST_ERROR: &str = "ret.never;";

/// How many of one batch's questions may stop ptxas. Each costs another run.
const FATAL_ERRORS: usize = 50;

/// Stands for the output of a run in which ptxas crashed.
const CRASH: &str = "crash";

/// One message of ptxas's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The line that it is about, counted from 1.
    pub line: Option<usize>,
    pub severity: Severity,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
    /// An error, such as one of syntax, after which ptxas reads no further.
    Fatal,
}

/// What ptxas said, or `None` if it crashed, which is no answer.
pub type Answer = Option<Vec<Message>>;

/// Whether there is an answer, and no error in it.
pub fn accepts(answer: &Answer) -> bool {
    answer.as_ref().is_some_and(|said| said.iter().all(|one| one.severity == Severity::Warning))
}

/// The ptxas of the newest toolkit.
pub struct Ptxas {
    program: PathBuf,
    /// Where what it says of each module is kept.
    memory: Option<PathBuf>,
}

impl Ptxas {
    pub fn newest() -> Result<Self> {
        Ok(Self { program: tools::newest_toolkit()?.join("ptxas"), memory: None })
    }

    /// The same, but never run twice on one module.
    pub fn remembering() -> Result<Self> {
        let ptxas = Self::newest()?;
        let memory = workspace::derived("ptxas-runs", &ptxas.identity()?, |_| Ok(()))?;
        Ok(Self { memory: Some(memory), ..ptxas })
    }

    /// What `--version` prints, which tells one ptxas's answers from another's.
    pub fn identity(&self) -> Result<String> {
        process::stdout(Command::new(&self.program).arg("--version"))
    }

    /// Parses a whole `module`, whose `.target` is `target`.
    pub fn parse(&self, module: &str, target: &str) -> Result<Answer> {
        let key = || Sha256::new().chain_update(target).chain_update(module).finalize();
        let record = self.memory.as_ref().map(|memory| memory.join(format!("{:.32x}", key())));
        let said = match record {
            Some(record) if record.exists() => workspace::read(&record)?,
            Some(record) => {
                let said = self.run(module, target)?;
                let draft = tempfile::NamedTempFile::new_in(workspace::cache()?)?;
                fs::write(&draft, &said)?;
                draft.persist(record)?;
                said
            }
            None => self.run(module, target)?,
        };
        Ok((said != CRASH).then(|| said.lines().filter_map(message).collect()))
    }

    /// What ptxas prints, or [`CRASH`].
    fn run(&self, module: &str, target: &str) -> Result<String> {
        let directory = tempfile::tempdir()?;
        fs::write(directory.path().join("m.ptx"), module)?;
        let arguments = [&format!("-arch=compute_{}", architecture(target)), "m.ptx", "-o", "m.o"];
        let output =
            process::output(Command::new(&self.program).args(arguments).current_dir(&directory))?;
        transcript(output.status, &String::from_utf8_lossy(&output.stderr))
    }

    /// Answers each of `questions`, in one run unless some stop or crash ptxas.
    ///
    /// A question is one line: a statement with its semicolon, a block, or, if it begins with a
    /// dot, declarations for the top of the module. It may use the names of [`PRELUDE`], and
    /// `¶` where ptxas needs a line break.
    pub fn ask(&self, version: Version, target: &str, questions: &[&str]) -> Result<Vec<Answer>> {
        self.ask_within(version, target, questions, FATAL_ERRORS)
    }

    fn ask_within(
        &self,
        version: Version,
        target: &str,
        questions: &[&str],
        patience: usize,
    ) -> Result<Vec<Answer>> {
        let (declarations, statements): (Vec<usize>, _) =
            (0..questions.len()).partition(|&at| questions[at].starts_with('.'));
        let header = format!(".version {version}\n.target {target}");
        let asked = |at: usize| questions[at].split('¶').map(move |line| (Some(at), line));
        let lines = (header.lines().map(|line| (None, line)))
            .chain(declarations.into_iter().flat_map(asked))
            .chain(PRELUDE.lines().chain([FIRST_ERROR]).map(|line| (None, line)))
            .chain(statements.into_iter().flat_map(asked))
            .chain([(None, "}\n")]);
        let (owners, lines): (Vec<Option<usize>>, Vec<&str>) = lines.unzip();
        let owner = |message: &Message| *owners.get(message.line? - 1)?;

        let Some(messages) = self.parse(&lines.join("\n"), target)? else {
            if questions.len() <= 1 {
                return Ok(vec![None; questions.len()]);
            }
            let (front, back) = questions.split_at(questions.len() / 2);
            return Ok(
                [self.ask(version, target, front)?, self.ask(version, target, back)?].concat()
            );
        };
        if let Some(fatal) = messages.iter().find(|message| message.severity == Severity::Fatal) {
            let at = owner(fatal).with_context(|| {
                format!("ptxas stopped for {target} in PTX {version}: {}", fatal.text)
            })?;
            ensure!(
                patience > 0,
                "too many questions stop ptxas, such as `{}`: {}",
                questions[at],
                fatal.text
            );
            let others = [&questions[..at], &questions[at + 1..]].concat();
            let mut answers = self.ask_within(version, target, &others, patience - 1)?;
            answers.insert(at, Some(vec![fatal.clone()]));
            return Ok(answers);
        }
        let mut answers = vec![Vec::new(); questions.len()];
        for message in messages {
            if let Some(at) = owner(&message) {
                answers[at].push(message);
            }
        }
        Ok(answers.into_iter().map(Some).collect())
    }
}

/// What to keep of a run that ended with `status`. Fails if that says nothing of the module.
fn transcript(status: ExitStatus, said: &str) -> Result<String> {
    if let Some(signal) = status.signal() {
        // These come from outside, as when memory runs out.
        ensure!(![SIGINT, SIGKILL, SIGTERM].contains(&signal), "ptxas was stopped: {status}");
        return Ok(CRASH.to_owned());
    }
    let has_error = said.lines().filter_map(message).any(|it| it.severity != Severity::Warning);
    ensure!(status.success() || has_error, "ptxas failed ({status}) and named no error:\n{said}");
    Ok(said.to_owned())
}

/// The architecture that ptxas must be told to read `target`: it no longer offers the older ones.
fn architecture(target: &str) -> String {
    let name = target.split_once('_').map_or(target, |(_, name)| name);
    match name.trim_end_matches(['a', 'f']).parse() {
        Ok(101) => name.replace("101", "110"),
        Ok(75..) => name.to_owned(),
        _ => "75".to_owned(),
    }
}

/// Reads `ptxas m.ptx, line 5; error   : Text`, or the same with no place.
fn message(line: &str) -> Option<Message> {
    let (head, text) = line.split_once(": ")?;
    let (place, severity) = head.trim_end().rsplit_once(' ')?;
    let severity = match severity {
        "warning" => Severity::Warning,
        "error" => Severity::Error,
        "fatal" if text != "Ptx assembly aborted due to errors" => Severity::Fatal,
        _ => return None,
    };
    let line = place.strip_suffix(';').and_then(|place| place.rsplit(' ').next()?.parse().ok());
    Some(Message { line, severity, text: text.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_its_line_and_severity() {
        let read = message("ptxas m.ptx, line 5; error   : Unknown modifier '.a: b'").unwrap();
        assert_eq!((read.line, read.severity), (Some(5), Severity::Error));
        assert_eq!(read.text, "Unknown modifier '.a: b'");
        assert_eq!(message("ptxas warning : Unused").unwrap().line, None);
        assert_eq!(message("ptxas fatal   : Ptx assembly aborted due to errors"), None);
    }

    #[test]
    fn a_kill_or_a_failure_without_an_error_is_no_answer() {
        let check = |status, said| transcript(ExitStatus::from_raw(status), said).ok();
        let (failure, error) = (255 << 8, "ptxas m.ptx, line 5; error   : Unknown symbol 'a'");
        assert_eq!(check(0, "").as_deref(), Some(""));
        assert_eq!(check(failure, error).as_deref(), Some(error));
        assert_eq!(check(nix::libc::SIGSEGV, "").as_deref(), Some(CRASH));
        assert_eq!(check(SIGKILL, ""), None);
        assert_eq!(check(failure, "ptxas warning : Unused"), None);
    }

    #[test]
    fn retired_targets_are_read_as_living_ones() {
        let read = ["sm_10", "compute_90a", "sm_101f"].map(architecture);
        assert_eq!(read, ["75", "90a", "110f"]);
    }
}
