//! Real projects have no errors at the versions that they support and only the warnings that have
//! been reviewed, and names that are planted in them are found.
//!
//! A real preprocessor says which lines of a project are compiled. The names go on a seeded choice
//! of those that begin a `return` or a `for`, in a copy of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Verdict, findings, snapshot};
use crate::corpus::Tree;
use crate::corpus::ptx::HASHCAT_MACROS;
use crate::{process, tools, workspace};

const SEED: u64 = 6;
const STARTS: [&str; 2] = ["return ", "for ("];
const PLANTS: usize = 400;
const MAX_PLANTS_IN_A_FILE: usize = 12;

struct Project {
    tree: Tree,
    /// The options for targets at which it builds.
    supported: &'static [&'static str],
    /// The files that are preprocessed, and the directories of their headers.
    units: &'static str,
    include: &'static str,
}

const PROJECTS: [Project; 4] = [
    Project {
        tree: Tree::Cutlass,
        supported: &[
            "--cuda 12.4..13.0 --arch sm_80,sm_90a",
            "--cuda 12.8..13.0 --arch sm_100a",
            "--cuda 11.8 --arch sm_70",
        ],
        units: "examples/00_basic_gemm/basic_gemm.cu examples/cute/tutorial/sgemm_sm80.cu \
                examples/16_ampere_tensorop_conv2dfprop/ampere_tensorop_conv2dfprop.cu \
                examples/cute/tutorial/hopper/wgmma_tma_sm90.cu",
        include: "include tools/util/include examples/common",
    },
    Project {
        tree: Tree::Cccl,
        supported: &["--cuda 12.4..13.5 --arch sm_75,sm_90a", "--cuda 13.5"],
        units: "cub/cub.cuh thrust/sort.h thrust/device_vector.h thrust/random.h cuda/atomic cuda/barrier",
        include: ".",
    },
    Project {
        tree: Tree::Cupy,
        supported: &["--cuda 11.7..13.0 --arch sm_80", "--cuda 13.0"],
        units: "cupy/cuda/cupy_cub.cu cupy/cuda/cupy_thrust.cu cupy/_core/include/cupy/carray.cuh \
                cupy/_core/include/cupy/atomics.cuh",
        include: "cupy/_core/include cupy/_core/include/cupy/_cccl/cub \
                  cupy/_core/include/cupy/_cccl/thrust cupy/_core/include/cupy/_cccl/libcudacxx",
    },
    Project {
        tree: Tree::Hashcat,
        supported: &["--opencl 1.2..3.0 --cuda 11.7..13.0 --arch sm_75"],
        units: "m00000_a0-pure.cl m00500-pure.cl m01400_a3-pure.cl m03200-pure.cl m06211-pure.cl \
                m08900-pure.cl m11300-pure.cl m13721-pure.cl m21700-pure.cl m22000-pure.cl",
        include: ".",
    },
];

/// Statements that CUDA 13.0 refuses: functions, a constant, a type and a field.
const REMOVED: &[&str] = &[
    "cudaThreadSynchronize();",
    "cudaUnbindTexture(nullptr);",
    "(void)cudaDevAttrCooperativeMultiDeviceLaunch;",
    "cudaLaunchParams planted;",
    "cudaDeviceProp planted; (void)planted.clockRate;",
];
/// OpenCL C has removed nothing, so these are statements that 1.2 does not have yet.
const TOO_NEW: &[&str] =
    &["get_global_linear_id();", "(void)memory_order_relaxed;", "atomic_int planted;"];

pub fn run(warplight: &Path) -> Result<()> {
    let mut faults = Vec::new();
    for project in &PROJECTS {
        let (tree, root) = (project.tree, project.tree.root()?);
        let mut sections = Vec::new();
        for &options in project.supported {
            let (errors, warnings): (Vec<_>, Vec<_>) =
                findings(warplight, &root, options)?.into_iter().partition(|it| it.is_error);
            println!("  {tree:?} {options}: {} errors, {} warnings", errors.len(), warnings.len());
            faults.extend(errors.iter().map(ToString::to_string));
            sections.push((options, snapshot::lines(&root, &warnings)));
        }
        faults.extend(snapshot::differences(&format!("{tree:?}").to_lowercase(), &sections)?);
        let verdicts = project.plant_and_find(warplight, &root)?;
        let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
        let (found, doubted, planted) =
            (count(Verdict::Error), count(Verdict::Warning), verdicts.len());
        println!(
            "  {tree:?}: of {planted} planted names, {found} are errors and {doubted} warnings"
        );
        if found * 100 < planted * 95 {
            faults.push(format!("{tree:?}: under 95% of the planted names are errors"));
        }
        if (found + doubted) * 100 < planted * 99 || planted < PLANTS / 4 {
            faults.push(format!("{tree:?}: too few planted names are found"));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

impl Project {
    /// The verdict on each planted name.
    fn plant_and_find(&self, warplight: &Path, root: &Path) -> Result<Vec<Verdict>> {
        let (statements, options) = match self.tree {
            Tree::Hashcat => {
                (TOO_NEW, format!("--opencl 1.2 -D{}", HASHCAT_MACROS.replace(' ', " -D")))
            }
            _ => (REMOVED, "--cuda 13.5 --arch sm_80".into()),
        };
        let mut places = self.compiled_statements(root)?;
        let own: BTreeSet<PathBuf> = self.tree.sources()?.into_iter().collect();
        places.retain(|(file, _)| own.contains(&root.join(file)));
        let mut random = fastrand::Rng::with_seed(SEED);
        random.shuffle(&mut places);
        let mut chosen = BTreeMap::<PathBuf, BTreeSet<usize>>::new();
        let has_room = |(file, line): &(PathBuf, usize)| {
            let lines = chosen.entry(file.clone()).or_default();
            lines.len() < MAX_PLANTS_IN_A_FILE && lines.insert(*line)
        };
        let planted = places.into_iter().filter(has_room).take(PLANTS);
        let mut verdicts = BTreeMap::from_iter(planted.map(|place| (place, Verdict::Fine)));

        let copy = workspace::derived("planted", &(root, &chosen, statements, SEED), |copy| {
            process::stdout(Command::new("cp").arg("-RL").arg(root.join(".")).arg(copy))?;
            for (file, lines) in &chosen {
                let text = workspace::read(&root.join(file))?;
                let plant = |(line, text): (usize, &str)| match lines.contains(&line) {
                    true => format!("{} {text}", statements[random.usize(..statements.len())]),
                    false => text.into(),
                };
                let text: String = (1..).zip(text.split_inclusive('\n')).map(plant).collect();
                fs::write(copy.join(file), text)?;
            }
            Ok(())
        })?;
        for finding in findings(warplight, &copy, &options)? {
            let place = (Path::new(&finding.file).strip_prefix(&copy)?.into(), finding.line);
            if let Some(verdict) =
                verdicts.get_mut(&place).filter(|_| !finding.rule.starts_with("ptx"))
            {
                *verdict = Verdict::of(&finding).max(*verdict);
            }
        }
        for ((file, line), verdict) in verdicts.iter().filter(|(_, it)| **it != Verdict::Error) {
            println!("    {verdict:?}: {}:{line}", file.display());
        }
        Ok(verdicts.into_values().collect())
    }

    /// The lines of the project that begin a `return` or a `for` both before and after preprocessing.
    fn compiled_statements(&self, root: &Path) -> Result<Vec<(PathBuf, usize)>> {
        let (toolkit, clang) = (tools::newest_toolkit()?, tools::clang()?);
        let inputs = (root, self.units, self.include, &toolkit, HASHCAT_MACROS, STARTS);
        let directory = workspace::derived("compiled-lines", &inputs, |into| {
            let mut places = BTreeSet::new();
            for unit in self.units.split(' ') {
                let mut compiler = self.preprocessor(&toolkit, &clang);
                compiler.args(self.include.split(' ').map(|it| format!("-I{it}")));
                places.extend(statements(&process::stdout(compiler.arg(unit).current_dir(root))?));
            }
            let mut texts = BTreeMap::new();
            places.retain(|(file, line)| {
                let read = || workspace::read(&root.join(file)).unwrap_or_default();
                let lines: &Vec<bool> = texts
                    .entry(file.clone())
                    .or_insert_with(|| read().lines().map(starts_statement).collect());
                lines.get(line - 1) == Some(&true)
            });
            Ok(fs::write(into.join("lines.json"), serde_json::to_string(&places)?)?)
        })?;
        Ok(serde_json::from_str(&workspace::read(&directory.join("lines.json"))?)?)
    }

    fn preprocessor(&self, toolkit: &Path, clang: &Path) -> Command {
        if self.tree == Tree::Hashcat {
            let mut clang = Command::new(clang);
            clang.args(["-E", "-target", "spir64", "-cl-std=CL1.2", "-DINCLUDE_PATH=."]);
            clang.args(HASHCAT_MACROS.split(' ').map(|definition| format!("-D{definition}")));
            return clang;
        }
        let mut nvcc = Command::new(toolkit.join("nvcc"));
        nvcc.args(["-E", "-x", "cu", "-std=c++17", "-arch=sm_80"]);
        nvcc
    }
}

/// The files and lines, by the markers in `preprocessed`, of its lines that begin a `return` or a `for`.
fn statements(preprocessed: &str) -> Vec<(PathBuf, usize)> {
    let (mut places, mut file, mut number) = (Vec::new(), "", 0);
    for line in preprocessed.lines() {
        let marker = line.strip_prefix("# ").and_then(|rest| rest.split_once(" \""));
        if let Some((Ok(first), rest)) = marker.map(|(first, rest)| (first.parse(), rest)) {
            (file, number) = (rest.split('"').next().unwrap_or(rest), first);
            continue;
        }
        // The toolkit's headers and the system's have absolute paths.
        if starts_statement(line) && !file.starts_with('/') && !file.contains("..") {
            places.push((file.trim_start_matches("./").into(), number));
        }
        number += 1;
    }
    places
}

fn starts_statement(line: &str) -> bool {
    STARTS.iter().any(|start| line.trim_start().starts_with(start))
}
