//! The parser finds the functions, calls and local declarations that clang's syntax tree has.
//!
//! clang compiles some programs of each project, and every file of the project that they read is
//! compared. A function must agree in its name and its closing brace, a call in its first token and
//! its closing parenthesis, and a local variable or alias of a type in its name.
//!
//! - **Casts.** Without declarations `T(x)` cannot be told from a call, so it is one on both sides.
//!   `T{x}`, `T a(x)` and overloaded operators other than `()` are calls on neither.
//! - **Conditionals.** What clang skips is left out, and so are directives.
//! - **Macros.** What a macro's body makes is left out, and so is the use of one that has
//!   parameters, which the parser takes for a call. What clang finds in a macro's arguments must be
//!   found. What the parser finds there is neither right nor wrong, since the macro may drop it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Facts, Span, facts, list, percent, place};
use crate::corpus::ptx::HASHCAT_MACROS;
use crate::corpus::{Language, Tree};
use crate::{packages, process, tools, workspace};

const PLUGIN: &str = include_str!("facts.cpp");
/// The newest toolkit whose headers clang 19 reads.
const TOOLKIT: &str = "12.9";
const HEADERS: &str = "targets/x86_64-linux/include";

const KINDS: [&str; 3] = ["function", "call", "local"];
const FOUND: f64 = 99.0;
const RIGHT: f64 = 99.9;

#[derive(Debug)]
struct Project {
    tree: Tree,
    language: Language,
    /// The files that are compiled, and clang's options for them.
    units: &'static str,
    options: &'static str,
}

const PROJECTS: [Project; 4] = [
    Project {
        tree: Tree::Cutlass,
        language: Language::Cuda,
        units: "examples/00_basic_gemm/basic_gemm.cu examples/cute/tutorial/sgemm_sm80.cu \
                examples/09_turing_tensorop_conv2dfprop/turing_tensorop_conv2dfprop.cu \
                examples/48_hopper_warp_specialized_gemm/48_hopper_warp_specialized_gemm.cu",
        options: "-Iinclude -Itools/util/include -Iexamples/common \
                  -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=5",
    },
    Project {
        tree: Tree::Cccl,
        language: Language::Cuda,
        units: "cub/cub.cuh thrust/sort.h thrust/device_vector.h thrust/random.h cuda/barrier",
        options: "-I. -I..",
    },
    Project {
        tree: Tree::Cupy,
        language: Language::Cuda,
        units: "cupy/random/cupy_distributions.cu cupy/_core/include/cupy/complex.cuh \
                cupy/_core/include/cupy/carray.cuh",
        options: "-Icupy/_core/include -include cassert -D__CUDACC_VER_MAJOR__=12",
    },
    Project {
        tree: Tree::Hashcat,
        language: Language::OpenCl,
        units: "m00000_a0-optimized.cl m00500-pure.cl m01400_a3-pure.cl m03200-pure.cl \
                m06211-pure.cl m08900-pure.cl m11300-pure.cl m13721-pure.cl m17200_a0-pure.cl \
                m21700-pure.cl m22000-pure.cl",
        options: "-I. -DINCLUDE_PATH=. -DFIXED_LOCAL_SIZE=8 -DSCRYPT_N=1024 -DSCRYPT_R=1 -DSCRYPT_P=1 \
                  -DSCRYPT_TMTO=1 -DSCRYPT_TMP_ELEM=8",
    },
];

/// How the parser does on one kind of fact.
#[derive(Clone, Copy, Default)]
struct Score {
    clangs: usize,
    missed: usize,
    ours: usize,
    wrong: usize,
}

pub fn run(_warplight: &Path) -> Result<()> {
    let (mut short, mut places) = (Vec::new(), String::new());
    for project in &PROJECTS {
        let (files, answers): (Vec<_>, Vec<_>) = project.answers()?.into_iter().unzip();
        let mut scores = [Score::default(); KINDS.len()];
        for ((file, clang), ours) in
            files.iter().zip(answers).zip(facts("facts", &files, project.language)?)
        {
            let text = fs::read(file)?;
            let unjudged = unjudged(text.len(), &ours, &clang);
            for (kind, score) in KINDS.into_iter().zip(&mut scores) {
                let (ours, clangs) = (ours.of(kind), clang.of(kind));
                let is_judged = |&&(start, end): &&Span| match kind {
                    "call" => !unjudged[end - 1],
                    _ => !unjudged[start],
                };
                let mut count = |label: &str, spans: Vec<&Span>| {
                    let line =
                        |span: &&Span| format!("{label} {kind} {}", place(file, &text, span.0));
                    places.extend(spans.iter().map(line));
                    spans.len()
                };
                score.clangs += clangs.len();
                score.missed += count("missed", clangs.difference(ours).collect());
                score.ours += ours.iter().filter(is_judged).count();
                score.wrong += count("wrong", ours.difference(clangs).filter(is_judged).collect());
            }
        }
        println!("  {:?}, {} files", project.tree, files.len());
        for (kind, Score { clangs, missed, ours, wrong }) in KINDS.into_iter().zip(scores) {
            let (found, right) = (percent(clangs - missed, clangs), percent(ours - wrong, ours));
            println!(
                "    {kind}s: {found:.2}% are found ({missed} of {clangs} are missed), and \
                 {right:.2}% are right ({wrong} of {ours} are wrong)"
            );
            let is_short = found < FOUND || right < RIGHT;
            short.extend(is_short.then(|| format!("{kind}s of {:?}", project.tree)));
        }
    }
    list("structure-clang.txt", &places)?;
    ensure!(short.is_empty(), "under {FOUND}% found or {RIGHT}% right: {}", short.join(", "));
    Ok(())
}

/// For each byte of a file, whether clang's tree cannot show that the parser is wrong there.
fn unjudged(len: usize, ours: &Facts, clang: &Facts) -> Vec<bool> {
    let mut unjudged = vec![false; len + 1];
    for &(start, end) in
        [ours.of("directive"), clang.of("inactive"), clang.of("macro")].into_iter().flatten()
    {
        unjudged[start..end].fill(true);
    }
    unjudged
}

impl Project {
    /// What clang finds in each of the project's own files, in the first unit that reads it.
    fn answers(&self) -> Result<BTreeMap<PathBuf, Facts>> {
        let (root, own) = (self.tree.root()?, self.tree.sources()?);
        let plugin = plugin()?;
        let units: Vec<&str> = self.units.split_whitespace().collect();
        let compilers = units.iter().map(|unit| self.compiler(&root, &plugin, unit));
        let printed: Vec<_> =
            compilers.collect::<Result<Vec<_>>>()?.into_par_iter().map(answer).collect();
        let mut answers = BTreeMap::new();
        for printed in printed {
            let (printed, mut files) = (printed?, BTreeMap::<&str, Facts>::new());
            for line in printed.lines() {
                let (kind, span, path) = Facts::read(line)?;
                files.entry(path).or_default().add(kind, span);
            }
            for (path, facts) in files {
                let path = root.join(path).canonicalize()?;
                if own.binary_search(&path).is_ok() {
                    answers.entry(path).or_insert(facts);
                }
            }
        }
        Ok(answers)
    }

    fn compiler(&self, root: &Path, plugin: &Path, unit: &str) -> Result<Command> {
        let mut clang = Command::new(tools::clang()?);
        clang.current_dir(root).args(["-fsyntax-only", "-w"]);
        clang.arg(format!("-fplugin={}", plugin.display()));
        clang.args(self.options.split_whitespace());
        if self.language == Language::OpenCl {
            clang.args(["-xcl", "--target=nvptx64-nvidia-nvcl", "-cl-std=CL1.2", "-fasm"]);
            clang.args(HASHCAT_MACROS.split(' ').map(|definition| format!("-D{definition}")));
        } else {
            clang.args(["-xcuda", "-std=c++17", "--cuda-device-only", "--cuda-gpu-arch=sm_90a"]);
            // Given a toolkit that is newer than it knows, clang would launch kernels as CUDA 9 did.
            clang.args(["-Xclang", "-target-sdk-version=12.5"]);
            clang.arg("-nocudalib").arg(format!("--cuda-path={}", toolkit()?.display()));
            clang.arg("-isystem").arg(packages::fetch("cuda-libraries", TOOLKIT)?.join(HEADERS));
        }
        clang.arg(unit);
        Ok(clang)
    }
}

/// What `clang` prints. It runs only once, and must find no error.
fn answer(mut clang: Command) -> Result<String> {
    let directory = workspace::derived("clang-facts", &format!("{clang:?}"), |into| {
        Ok(fs::write(into.join("facts"), process::stdout(&mut clang)?)?)
    })?;
    workspace::read(&directory.join("facts"))
}

/// The toolkit, laid out as clang expects.
fn toolkit() -> Result<PathBuf> {
    let root = packages::fetch("nvcc", TOOLKIT)?;
    workspace::derived("clang-toolkit", &root, |into| {
        for (name, part) in [("bin", "bin"), ("include", HEADERS)] {
            std::os::unix::fs::symlink(root.join(part), into.join(name))?;
        }
        Ok(())
    })
}

fn plugin() -> Result<PathBuf> {
    let clang = tools::clang()?;
    let directory = workspace::derived("clang-plugin", &PLUGIN, |into| {
        tools::debian(&["g++", "libclang-19-dev", "llvm-19-dev"])?;
        fs::write(into.join("facts.cpp"), PLUGIN)?;
        let mut compile = Command::new(clang);
        compile.args(["-std=c++17", "-shared", "-fPIC", "-fno-rtti", "-Wall", "-Werror"]);
        compile.args(["-isystem", "/usr/lib/llvm-19/include", "facts.cpp", "-o", "facts.so"]);
        process::stdout(compile.current_dir(into)).map(drop)
    })?;
    Ok(directory.join("facts.so"))
}
