//! The language server, beside clangd. Times are the server's own CPU time, on all its threads.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::client::Server;
use super::table::{Target, figure, heading, judged};
use crate::corpus::{self, Tree};
use crate::{tools, workspace};

/// A finding, so that the checker reads the headers and runs its preprocessor, as it seldom must.
const OLD_CALL: &str = "\nvoid finish() { cudaThreadSynchronize(); }\n";

pub fn run(warplight: &Path) -> Result<()> {
    start_up(warplight)?;
    keystrokes(warplight)?;
    hints(warplight)?;
    idle(warplight)?;
    memory(warplight)
}

fn start_up(warplight: &Path) -> Result<()> {
    tools::debian(&["clangd-19"])?;
    let file = workspace::root().join("examples/blur.cl");
    let text = workspace::read(&file)?;
    // Ready, first diagnostics, the same by the clock, and memory.
    let mut least = [[f64::INFINITY; 4]; 2];
    for _ in 0..10 {
        let programs = [(warplight, "lsp"), (Path::new("clangd-19"), "--log=error")];
        for ((program, argument), least) in programs.into_iter().zip(&mut least) {
            let began = Instant::now();
            let mut server = Server::start(program, argument)?;
            let ready = server.cpu_milliseconds()?;
            let found = server.open(&file, &text)?;
            let clock = began.elapsed().as_secs_f64() * 1e3;
            ensure!(found.contains(r#""diagnostics":[]"#), "{} finds {found}", program.display());
            let figures = [ready, server.cpu_milliseconds()?, clock, server.megabytes("VmHWM")?];
            *least = std::array::from_fn(|at| least[at].min(figures[at]));
        }
    }
    let [ours, clangd] = least;
    heading("The language server, from its start to the diagnostics of blur.cl");
    judged("warplight is ready", ours[0], "ms", Target::AtMost(20.0));
    for (at, what, unit) in
        [(1, "CPU time", "ms"), (2, "time by the clock", "ms"), (3, "memory", "MB")]
    {
        figure(&format!("warplight, {what}"), ours[at], unit);
        figure(&format!("clangd, {what}"), clangd[at], unit);
        judged(
            &format!("clangd over warplight, {what}"),
            clangd[at] / ours[at],
            "times",
            Target::AtLeast(10.0),
        );
    }
    Ok(())
}

fn keystrokes(warplight: &Path) -> Result<()> {
    heading("From a keystroke to its diagnostics, at the 99th percentile");
    let mut files = Vec::new();
    for file in Tree::Cutlass.sources()? {
        let text = workspace::read(&file)?;
        files.push((text.lines().count(), file, text));
    }
    let long = files.into_iter().filter(|&(lines, ..)| lines >= 5000).min();
    let (lines, file, text) = long.context("CUTLASS has no file of 5,000 lines")?;
    let module = corpus::ptx::large_module()?;
    let ptx = with_more_kernels(&workspace::read(&module)?, 10_000_000)?;
    let scratch = tempfile::tempdir()?;
    let (program, calls) = (scratch.path().join("calls.cu"), changed_calls(2000));
    for (label, file, text, count, limit) in [
        (format!("{lines} lines of CUTLASS"), &file, text.clone(), 1000, 10.0),
        ("the same, with a finding".into(), &file, text + OLD_CALL, 1000, 10.0),
        ("2,000 changed calls".into(), &program, calls, 200, 10.0),
        (format!("{:.1} MB of PTX", ptx.len() as f64 / 1e6), &module, ptx, 100, 200.0),
    ] {
        let mut server = Server::start(warplight, "lsp")?;
        server.open(file, &text)?;
        let mut times = Vec::new();
        for stroke in 0..count {
            let before = server.cpu_milliseconds()?;
            server.type_in(file, text.lines().count() / 2, stroke)?;
            times.push(server.cpu_milliseconds()? - before);
        }
        times.sort_by(f64::total_cmp);
        judged(&label, times[count * 99 / 100 - 1], "ms", Target::AtMost(limit));
    }
    Ok(())
}

/// A program with `count` calls that CUDA 13.0 no longer takes, a hundred to a function.
fn changed_calls(count: usize) -> String {
    let calls = "    cudaMemPrefetchAsync(cells, len, device, 0);\n".repeat(100);
    let function =
        |number| format!("void move{number}(float *cells, size_t len, int device) {{\n{calls}}}\n");
    (0..count / 100).map(function).collect()
}

fn hints(warplight: &Path) -> Result<()> {
    heading("Inlay hints of a whole file, just after an edit");
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("launches.cu");
    let pair = |number| {
        format!(
            "__global__ void k{number}(float *out, int len) {{}}\nvoid run{number}(float *a) {{\n    k{number}<<<1, 32>>>(a, 4);\n}}\n"
        )
    };
    let mut least = [f64::INFINITY; 2];
    for (count, least) in [1000, 10_000].into_iter().zip(&mut least) {
        let mut server = Server::start(warplight, "lsp")?;
        server.open(&file, &(0..count).map(pair).collect::<String>())?;
        for stroke in 0..10 {
            server.type_in(&file, 0, stroke)?;
            let before = server.cpu_milliseconds()?;
            ensure!(server.ask_for_hints(&file)? == 4 * count, "some arguments have no hint");
            *least = least.min(server.cpu_milliseconds()? - before);
        }
        figure(&format!("{count} kernels and their launches"), *least, "ms");
    }
    judged("ten times the file", least[1] / least[0], "times", Target::AtMost(12.0));
    Ok(())
}

/// `module` with its kernels repeated under other names, until it has `len` bytes.
fn with_more_kernels(module: &str, len: usize) -> Result<String> {
    let kernels = &module[module.find(".visible .entry").context("there is no kernel")?..];
    let mut grown = module.to_owned();
    while grown.len() < len {
        let prefix = format!(".entry copy{}_", grown.len());
        for kernel in kernels.split_inclusive("\n}\n").filter(|it| it.contains(".entry ")) {
            if grown.len() < len {
                grown += &kernel.replace(".entry ", &prefix);
            }
        }
    }
    Ok(grown)
}

fn idle(warplight: &Path) -> Result<()> {
    const SECONDS: u32 = 20;
    let mut server = Server::start(warplight, "lsp")?;
    // An edited header would bring more diagnostics, and the server would wait for us to read them.
    let is_program = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "cu");
    for file in Tree::Cutlass.sources()?.into_iter().filter(is_program).take(100) {
        server.open(&file, &(workspace::read(&file)? + OLD_CALL))?;
    }
    // The server looks at its files once after the last message, within five seconds.
    sleep(Duration::from_secs(6));
    let before = server.cpu_milliseconds()?;
    sleep(Duration::from_secs(SECONDS.into()));
    let spent = (server.cpu_milliseconds()? - before) / f64::from(SECONDS);
    heading("Idle, with 100 programs of CUTLASS open and their headers read");
    judged("CPU time in a second", spent, "ms", Target::AtMost(0.01));
    Ok(())
}

fn memory(warplight: &Path) -> Result<()> {
    let mut files = Tree::Cutlass.sources()?;
    fastrand::Rng::with_seed(1).shuffle(&mut files);
    files.truncate(100);
    let (mut server, mut len) = (Server::start(warplight, "lsp")?, 0);
    for file in &files {
        let text = workspace::read(file)?;
        len += text.len();
        server.open(file, &text)?;
        server.ask_for_tokens(file)?;
    }
    heading(&format!("Memory with 100 files of CUTLASS open, {:.1} MB in all", len as f64 / 1e6));
    let opened = server.megabytes("VmRSS")?;
    judged("once opened", opened, "MB", Target::AtMost(50.0));
    // A round is ten edits of each file, and a request for its tokens.
    let mut after_rounds = Vec::new();
    for stroke in 0..12_000 {
        let file = &files[stroke / 10 % files.len()];
        server.type_in(file, 40, stroke)?;
        if stroke % 10 == 9 {
            server.ask_for_tokens(file)?;
        }
        if stroke % 1000 == 999 {
            after_rounds.push(server.megabytes("VmRSS")?);
        }
    }
    // The allocator keeps some of what the largest file took, and has done so by the second round.
    figure("after 1,000 edits", after_rounds[0], "MB");
    figure("after 2,000", after_rounds[1], "MB");
    let most = after_rounds[1..].iter().copied().fold(0.0, f64::max);
    judged("growth over 10,000 more", most - after_rounds[1], "MB", Target::AtMost(1.0));
    Ok(())
}
