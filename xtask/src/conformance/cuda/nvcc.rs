//! Putting many questions to nvcc in one compilation.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use warplight_schema::Version;

use crate::catalog::cuda::GRAPHICS_STUBS;
use crate::{packages, process, tools, workspace};

pub struct Nvcc {
    pub release: Version,
    pub oldest_gpu: u16,
    gpus: BTreeSet<u16>,
    program: PathBuf,
    /// The headers of the profiler, which no toolkit's packages have.
    profiler: PathBuf,
    options: Vec<String>,
}

impl Nvcc {
    pub fn install(release: &str) -> Result<Self> {
        let program = tools::toolkit(release)?.join("nvcc");
        let listing = process::stdout(Command::new(&program).arg("--list-gpu-code"))?;
        let gpus: BTreeSet<u16> =
            listing.lines().filter_map(|line| line.strip_prefix("sm_")?.parse().ok()).collect();
        let oldest_gpu = *gpus.first().context("nvcc lists no GPU")?;
        let profiler =
            packages::fetch_newest("cuda-profiler")?.join("targets/x86_64-linux/include");
        Ok(Self {
            release: release.parse()?,
            oldest_gpu,
            gpus,
            program,
            profiler,
            options: Vec::new(),
        })
    }

    /// Adds `options` to every compilation.
    pub fn with_options(mut self, options: impl IntoIterator<Item = String>) -> Self {
        self.options.extend(options);
        self
    }

    /// The newest GPU that is older than `gpu`.
    pub fn gpu_before(&self, gpu: u16) -> Result<u16> {
        let before = self.gpus.range(..gpu).next_back();
        before.copied().with_context(|| format!("nvcc {} has no GPU before sm_{gpu}", self.release))
    }

    /// Whether `program` becomes machine code for `gpu`.
    pub fn compiles(&self, gpu: u16, header: Option<&str>, program: &str) -> Result<bool> {
        let include = header.map(|header| format!("#include <{header}>\n")).unwrap_or_default();
        let arguments = ["-w", "-cubin", &format!("-arch=sm_{gpu}")];
        let Output { status, stderr, .. } =
            self.run(&format!("{include}{program}\n"), &arguments)?;
        let said = String::from_utf8_lossy(&stderr);
        ensure!(status.success() || said.contains("error"), "nvcc fails ({status}):\n{said}");
        Ok(status.success())
    }

    /// Whether `source` compiles, host and device, and all that nvcc says of it. The answer is cached.
    pub fn messages(&self, gpu: u16, source: &str) -> Result<(bool, String)> {
        let arguments = ["-c", &format!("-arch=sm_{gpu}"), "-Xcudafe=--error_limit=100000"];
        let inputs = (&self.program, &self.options, arguments, source);
        let directory = workspace::derived("nvcc-messages", &inputs, |into| {
            let output = self.run(source, &arguments)?;
            let answer = (output.status.success(), String::from_utf8_lossy(&output.stderr));
            Ok(fs::write(into.join("answer.json"), serde_json::to_string(&answer)?)?)
        })?;
        Ok(serde_json::from_slice(&fs::read(directory.join("answer.json"))?)?)
    }

    /// Whether the front end accepts each of the `questions`, after the `headers`.
    pub fn accepts_each(
        &self,
        gpu: u16,
        headers: &BTreeSet<&str>,
        questions: &[String],
    ) -> Result<Vec<bool>> {
        // Several of the driver's headers expect these before them.
        let headers = ["utility", "cuda.h", "vdpau/vdpau.h"].iter().chain(headers);
        let mut source: String = headers.map(|header| format!("#include <{header}>\n")).collect();
        for (index, question) in questions.iter().enumerate() {
            // An error's file then names its question.
            source +=
                &format!("#line 1 \"question{index}\"\nnamespace q{index} {{\n{question}\n}}\n");
        }
        let target = format!("-arch=sm_{gpu}{}", if gpu == self.oldest_gpu { "" } else { "a" });
        // These options each define a macro that is in the catalog.
        let options = ["-G", "-rdc=true", "--extended-lambda", "--expt-relaxed-constexpr"];
        let limit = format!("-Xcudafe=--error_limit={}", 10 * questions.len());
        let output =
            self.run(&source, &[&["-w", "-ptx", &target, &limit][..], &options].concat())?;

        let messages = String::from_utf8_lossy(&output.stderr);
        let error = Regex::new(r"^question(\d+)\(\d+\): error")?;
        let mut accepted = vec![true; questions.len()];
        for line in messages.lines().filter(|line| line.contains("error") && line.contains(": ")) {
            match error.captures(line) {
                Some(found) => accepted[found[1].parse::<usize>()?] = false,
                None => ensure!(line.starts_with(' '), "nvcc {} fails: {line}", self.release),
            }
        }
        let has_answered =
            output.status.success() || messages.contains("detected in the compilation");
        ensure!(has_answered, "nvcc {} stopped early:\n{messages}", self.release);
        Ok(accepted)
    }

    fn run(&self, source: &str, arguments: &[&str]) -> Result<Output> {
        let scratch = tempfile::tempdir()?;
        for (name, text) in GRAPHICS_STUBS.iter().chain(&[("probe.cu", source)]) {
            let path = scratch.path().join(name);
            fs::create_dir_all(path.parent().expect("the path is inside `scratch`"))?;
            fs::write(path, text)?;
        }
        let mut command = Command::new(&self.program);
        command.args(["-I.", "-I"]).arg(&self.profiler).args(&self.options);
        command.args(arguments).arg("probe.cu");
        let output = process::output(command.current_dir(&scratch))?;
        let said = String::from_utf8_lossy(&output.stderr);
        // nvcc reports the death of one of its stages as an error of its own.
        let is_stopped = output.status.code().is_none() || said.contains("died due to signal");
        ensure!(!is_stopped, "nvcc was stopped ({}):\n{said}", output.status);
        Ok(output)
    }
}
