//! Every command that reads files, on input that is made to hurt, at one size and at ten times it.
//!
//! A run that panics, or passes the caps on time and memory, fails the benchmark. Refusing an
//! input is allowed, but says nothing of how the cost grows.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::client::{frame, uri};
use super::measure;
use super::table::{self, Target};
use crate::{process, tools, workspace};

const CAPS: [&str; 2] = ["--cpu=300", "--as=8000000000"];
/// Growth is measured from no less than this many seconds, since less is mostly noise.
const LEAST_SECONDS: f64 = 0.05;
/// Ten times, with room for caches that the larger input no longer fits.
const LINEAR: Target = Target::AtMost(15.0);

/// A finding, so that the checker has all its work to do.
const CUDA: &str = "void f() { cudaThreadSynchronize(); }\n";
const PTX: &str = ".version 8.0\n.target sm_80\n.entry k() {\n.reg .b32 %r<9>;\n";

/// A file's extension, its beginning, and a piece that is repeated a million times.
const SHAPES: &[(&str, &str, &str)] = &[
    ("cu", CUDA, "a + b"),
    ("cu", CUDA, "("),
    ("cu", CUDA, "{"),
    ("cu", CUDA, "a<"),
    ("cu", CUDA, "k<<<"),
    ("cu", CUDA, "asm("),
    ("cu", CUDA, "R\"x("),
    ("cu", CUDA, "#if A\n"),
    ("py", "import cupy\n", "f\"{"),
    ("ptx", PTX, "{"),
    ("ptx", PTX, "ret; "),
    ("vim", "syn match A '", "\\("),
    ("json", r#"{"scopeName": "a", "patterns": "#, "["),
];

/// What one run took.
struct Cost {
    cpu_seconds: f64,
    peak_megabytes: f64,
    /// The command's message, if it gave up on the input.
    refusal: Option<String>,
}

pub fn run(warplight: &Path) -> Result<()> {
    tools::debian(&["time"])?;
    let scratch = tempfile::tempdir()?;
    let directory = scratch.path();
    for &(extension, head, piece) in SHAPES {
        table::heading(&format!(
            "{piece:?} in a .{extension} file, a million and ten million times"
        ));
        let names = ["small", "large"].map(|stem| format!("{stem}.{extension}"));
        for (name, count) in names.iter().zip([1_000_000, 10_000_000]) {
            let text = head.to_owned() + &piece.repeat(count);
            fs::write(directory.join(name), &text)?;
            fs::write(
                directory.join(format!("{name}.lsp")),
                session(&directory.join(name), &text),
            )?;
        }
        let commands: &[&str] = match extension {
            "vim" | "json" => &["audit", "convert --to vim --out out"],
            "ptx" => &["highlight --format html", "check", "needs", "lsp"],
            _ => &["highlight --format html", "detect", "check --diff", "lsp"],
        };
        commands.iter().try_for_each(|it| compare(warplight, directory, it, &names))?;
    }

    table::heading("A hundred thousand small files, and a million");
    let names = ["few", "many"].map(String::from);
    for (name, count) in names.iter().zip([100, 1000]) {
        for number in 0..count {
            fill(&directory.join(name).join(number.to_string()))?;
        }
    }
    let commands = ["highlight --format html", "detect", "check"];
    commands.iter().try_for_each(|it| compare(warplight, directory, it, &names))
}

/// Makes `directory` with a thousand files, which are links to one so that they take no space.
fn fill(directory: &Path) -> Result<()> {
    fs::create_dir_all(directory)?;
    let first = directory.join("0.cu");
    fs::write(&first, CUDA)?;
    Ok((1..1000).try_for_each(|it| fs::hard_link(&first, directory.join(format!("{it}.cu"))))?)
}

fn compare(
    warplight: &Path,
    directory: &Path,
    command: &str,
    [small, large]: &[String; 2],
) -> Result<()> {
    let small = cost(warplight, directory, command, small)?;
    let large = cost(warplight, directory, command, large)?;
    let name = command.split(' ').next().unwrap_or(command);
    let label = format!("{name}: {:.2} s and {:.0} MB", large.cpu_seconds, large.peak_megabytes);
    if let Some(message) = large.refusal.or(small.refusal) {
        println!("  {label}, refused: {message:.200}");
        return Ok(());
    }
    let time = large.cpu_seconds / small.cpu_seconds.max(LEAST_SECONDS);
    let growth = time.max(large.peak_megabytes / small.peak_megabytes);
    table::judged(&format!("{label}, which is"), growth, "times", LINEAR);
    Ok(())
}

fn cost(warplight: &Path, directory: &Path, command: &str, input: &str) -> Result<Cost> {
    let mut job = Command::new("prlimit");
    job.args(CAPS).args(["time", "--quiet", "--format=%U %S %M", "--output=cost"]);
    job.arg(warplight).args(command.split(' ')).current_dir(directory).stdout(Stdio::null());
    match command {
        "lsp" => job.stdin(File::open(directory.join(format!("{input}.lsp")))?),
        _ => job.arg(input),
    };
    let output = process::output(&mut job)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        matches!(output.status.code(), Some(0..=2)) && !complaint.contains("panicked"),
        "`{command}` on {input} ended with {}:\n{complaint}",
        output.status
    );
    let [user, system, kibibytes] = measure::figures(&workspace::read(&directory.join("cost"))?)?;
    let is_refused = output.status.code() == Some(2);
    Ok(Cost {
        cpu_seconds: user + system,
        peak_megabytes: kibibytes * 1024.0 / 1e6,
        refusal: is_refused.then(|| complaint.trim().replace('\n', " ")),
    })
}

/// The messages of an editor that opens `text`, and asks all that it can about the end of it.
fn session(path: &Path, text: &str) -> String {
    let uri = uri(path);
    let end = json!({ "line": text.lines().count(), "character": 0 });
    let about = json!({
        "textDocument": { "uri": uri },
        "position": end,
        "range": { "start": { "line": 0, "character": 0 }, "end": end },
    });
    let request = |method: &str, params: &Value| frame(method, Some(1), params);
    let opened = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
    let declared = json!({ "textDocument": { "codeAction": { "codeActionLiteralSupport": {} } } });
    let mut messages = vec![
        request("initialize", &json!({ "capabilities": declared })),
        frame("textDocument/didOpen", None, &json!({ "textDocument": opened })),
    ];
    let features = "semanticTokens/full documentSymbol foldingRange inlayHint codeAction hover \
                    completion signatureHelp definition";
    messages.extend(features.split(' ').map(|it| request(&format!("textDocument/{it}"), &about)));
    messages.push(request("shutdown", &Value::Null));
    messages.concat()
}
