//! PTX as compilers write it: tensor-core code for several architectures, library code, debug
//! information and long integer kernels. ptxas has accepted every module.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Tree;
use crate::{process, tools, workspace};

/// Every module. The first run compiles them, in about two minutes of CPU time.
pub fn modules() -> Result<Vec<PathBuf>> {
    let inputs = Inputs::fetch()?;
    MODULES.par_iter().map(|module| module.compile(&inputs)).collect()
}

/// One valid module of 1 MB or more, for `sm_75`.
pub fn large_module() -> Result<PathBuf> {
    let module = LARGE.compile(&Inputs::fetch()?)?;
    ensure!(fs::metadata(&module)?.len() >= 1_000_000, "{} is under 1 MB", module.display());
    Ok(module)
}

#[derive(Debug)]
struct Module {
    name: &'static str,
    source: Source,
    architecture: &'static str,
    flags: &'static [&'static str],
}

#[derive(Debug)]
enum Source {
    /// The text of a CUDA file of ours, for nvcc.
    Ours(&'static str),
    /// A file in CUTLASS's `examples/cute/tutorial`, for nvcc.
    Tutorial(&'static str),
    /// A hashcat kernel as CUDA, for nvcc.
    HashcatCuda(&'static str),
    /// A hashcat kernel as OpenCL C, for clang.
    HashcatOpenCl(&'static str),
}

const LANGUAGE: Source = Source::Ours(include_str!("kernels/language.cu"));
const LIBRARIES: Source = Source::Ours(include_str!("kernels/libraries.cu"));
const WRAPPERS: Source = Source::Ours(include_str!("kernels/wrappers.cu"));
const HASHCAT_AS_CUDA: &str = include_str!("kernels/hashcat.cu");

const LARGE: Module = module("sha512", Source::HashcatCuda("m01710_a3-optimized.cl"), "sm_75", &[]);

const MODULES: &[Module] = &[
    module("gemm", Source::Tutorial("sgemm_sm80.cu"), "sm_80", &[]),
    module("gemm", Source::Tutorial("hopper/wgmma_tma_sm90.cu"), "sm_90a", &[]),
    module("gemm", Source::Tutorial("blackwell/05_mma_tma_epi_sm100.cu"), "sm_100a", &[]),
    module("wrappers", WRAPPERS, "sm_100a", &["-rdc=true"]),
    module("wrappers", WRAPPERS, "sm_120a", &["-rdc=true"]),
    module("libraries", LIBRARIES, "sm_75", &[]),
    module("libraries-lines", LIBRARIES, "sm_90", &["-lineinfo"]),
    module("libraries", LIBRARIES, "sm_120", &[]),
    module("language-debug", LANGUAGE, "sm_75", &["-G"]),
    module("language-fast", LANGUAGE, "sm_89", &["--use_fast_math"]),
    module("language-debug", LANGUAGE, "sm_100f", &["-G"]),
    LARGE,
    module("md5", Source::HashcatCuda("m00000_a3-optimized.cl"), "sm_86", &[]),
    module("clang-md5", Source::HashcatOpenCl("m00000_a1-pure.cl"), "sm_75", &["-O1"]),
    module("clang-markov-debug", Source::HashcatOpenCl("markov_le.cl"), "sm_80", CLANG_DEBUG),
];

/// ptxas does not read the `.file` with a separate directory that clang writes by default.
const CLANG_DEBUG: &[&str] = &["-O0", "-g", "-fno-dwarf-directory-asm"];

/// What hashcat defines when it builds a kernel for an NVIDIA GPU.
pub const HASHCAT_MACROS: &str = "KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) VECT_SIZE=1 DEVICE_TYPE=4 \
    VENDOR_ID=32 CUDA_ARCH=705 LOCAL_MEM_TYPE=1 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=8 \
    KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0 HAS_ADD HAS_ADDC HAS_SUB HAS_SUBC \
    HAS_BFE HAS_LOP3 HAS_MOV64 HAS_PRMT HAS_SHFW";

const fn module(
    name: &'static str,
    source: Source,
    architecture: &'static str,
    flags: &'static [&'static str],
) -> Module {
    Module { name, source, architecture, flags }
}

#[derive(Debug)]
struct Inputs {
    toolkit: PathBuf,
    clang: PathBuf,
    cutlass: PathBuf,
    hashcat: PathBuf,
}

impl Inputs {
    fn fetch() -> Result<Self> {
        Ok(Self {
            toolkit: tools::newest_toolkit()?,
            clang: tools::clang()?,
            cutlass: Tree::Cutlass.root()?,
            hashcat: Tree::Hashcat.root()?,
        })
    }

    fn nvcc(&self, architecture: &str) -> Command {
        let mut nvcc = Command::new(self.toolkit.join("nvcc"));
        nvcc.args(["-ptx", "-std=c++17", "--expt-relaxed-constexpr", "-arch", architecture]);
        nvcc.arg("-I").arg(self.cutlass.join("include"));
        nvcc.arg("-I").arg(self.cutlass.join("tools/util/include"));
        nvcc
    }

    /// `hashcat` is linked into the working directory, since macros would expand in a full path.
    fn define_hashcat_macros(&self, compiler: &mut Command, scratch: &Path) -> Result<()> {
        std::os::unix::fs::symlink(&self.hashcat, scratch.join("hashcat"))?;
        compiler.args(["-I.", "-DINCLUDE_PATH=hashcat"]);
        compiler.args(HASHCAT_MACROS.split(' ').map(|definition| format!("-D{definition}")));
        Ok(())
    }
}

impl Module {
    fn compile(&self, inputs: &Inputs) -> Result<PathBuf> {
        let name = format!("{}.{}.ptx", self.name, self.architecture);
        let directory =
            workspace::derived("ptx", &(self, inputs, HASHCAT_MACROS, HASHCAT_AS_CUDA), |into| {
                eprintln!("compiling {name}");
                let (scratch, module) = (tempfile::tempdir()?, into.join(&name));
                let mut compiler = self.compiler(inputs, scratch.path())?;
                process::stdout(compiler.args(self.flags).args(["-w", "-o"]).arg(&module))?;

                // Given a virtual architecture, ptxas parses and checks but makes no code.
                let mut ptxas = Command::new(inputs.toolkit.join("ptxas"));
                ptxas.args(["-c", "-o", "/dev/null", "-arch"]);
                process::stdout(
                    ptxas.arg(self.architecture.replace("sm", "compute")).arg(&module),
                )?;
                Ok(())
            })?;
        Ok(directory.join(name))
    }

    /// The compiler with its source, set to work in `scratch`.
    fn compiler(&self, inputs: &Inputs, scratch: &Path) -> Result<Command> {
        let nvcc_on = |text: &str| -> Result<Command> {
            fs::write(scratch.join("kernels.cu"), text)?;
            let mut nvcc = inputs.nvcc(self.architecture);
            nvcc.arg("kernels.cu");
            Ok(nvcc)
        };
        let mut compiler;
        match self.source {
            Source::Ours(text) => compiler = nvcc_on(text)?,
            Source::Tutorial(file) => {
                compiler = inputs.nvcc(self.architecture);
                compiler.arg(inputs.cutlass.join("examples/cute/tutorial").join(file));
            }
            Source::HashcatCuda(file) => {
                compiler = nvcc_on(HASHCAT_AS_CUDA)?;
                compiler.arg(format!("-DKERNEL_FILE={file}"));
                inputs.define_hashcat_macros(&mut compiler, scratch)?;
            }
            Source::HashcatOpenCl(file) => {
                compiler = Command::new(&inputs.clang);
                compiler.args(["-S", "-target", "nvptx64-nvidia-nvcl", "-cl-std=CL1.2", "-fasm"]);
                compiler.args([format!("-march={}", self.architecture), format!("hashcat/{file}")]);
                inputs.define_hashcat_macros(&mut compiler, scratch)?;
            }
        }
        compiler.current_dir(scratch);
        Ok(compiler)
    }
}
