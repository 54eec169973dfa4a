//! The headers and language standards that judge each API's renames, and the profiles to ask with.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::prelude::*;
use regex::Regex;
use warplight_schema::{Api, Version};

use crate::catalog::cuda::include_directories;
use crate::catalog::libraries::roots;
use crate::catalog::opencl::host;
use crate::catalog::openshmem::open_mpi;
use crate::{packages, workspace};

/// Each standard, with the name of a file in its language.
const STANDARDS: [(&str, &str); 4] =
    [("c99", "uses.c"), ("c11", "uses.c"), ("c++11", "uses.cpp"), ("c++17", "uses.cpp")];

/// Some APIs whose names one file can use.
pub struct Family {
    pub name: &'static str,
    pub apis: &'static [Api],
    pub includes: &'static str,
    /// What a function that uses them is declared with.
    pub qualifier: &'static str,
    pub requests: Vec<Request>,
    pub judges: Vec<Judge>,
    /// What no package can judge.
    pub unjudged: &'static str,
}

/// One way to tell `check` what a program is built for.
pub struct Request {
    pub options: Vec<String>,
    /// The first line of the file.
    pub declaration: String,
    /// The versions in which the fixed program must compile.
    pub versions: Vec<Version>,
}

/// One version's headers, in one standard.
pub struct Judge {
    pub version: Version,
    pub standard: &'static str,
    pub file: &'static str,
    /// For clang.
    pub arguments: Vec<String>,
    /// What follows the headers.
    pub prelude: String,
    /// The directories of headers whose function bodies only nvcc understands.
    pub foreign: Vec<PathBuf>,
}

pub fn all() -> Result<Vec<Family>> {
    let releases = packages::releases("cuda")?;
    let releases: Vec<_> =
        releases.par_iter().map(|name| Cuda::fetch(name)).collect::<Result<_>>()?;
    Ok(vec![
        cuda_host(&releases),
        cuda_device(&releases),
        libraries(&releases)?,
        opencl()?,
        openshmem()?,
    ])
}

/// A release's headers.
struct Cuda {
    version: Version,
    roots: Vec<PathBuf>,
    /// The catalog spells types as C++ does, and C needs these to read that.
    typedefs: String,
}

impl Cuda {
    fn fetch(release: &str) -> Result<Self> {
        let roots = include_directories(&packages::fetch("cuda", release)?)?;
        let headers = ["driver_types.h", "texture_types.h"];
        let paths = roots.iter().flat_map(|root| headers.map(|name| root.join(name)));
        let texts = paths.filter(|path| path.exists()).map(|path| workspace::read(&path));
        let types: String = texts.collect::<Result<_>>()?;
        let tag = Regex::new(r"(?m)^(struct|enum) __device_builtin__ (\w+)")?;
        let typedef =
            |tag: regex::Captures| format!("typedef {} {name} {name};\n", &tag[1], name = &tag[2]);
        let typedefs = tag.captures_iter(&types).map(typedef).collect();
        Ok(Self { version: release.parse()?, roots, typedefs })
    }
}

fn cuda_host(releases: &[Cuda]) -> Family {
    let judges = |cuda: &Cuda| in_each_standard(cuda.version, &search(&cuda.roots), &cuda.typedefs);
    Family {
        name: "CUDA",
        apis: &[Api::CudaRuntime, Api::CudaDriver],
        includes: "#include <cuda.h>\n#include <cudaTypedefs.h>\n#include <cuda_runtime.h>",
        qualifier: "",
        requests: ranges("--cuda", &releases.iter().map(|cuda| cuda.version).collect::<Vec<_>>()),
        judges: releases.iter().flat_map(judges).collect(),
        unjudged: "every release is judged",
    }
}

fn cuda_device(releases: &[Cuda]) -> Family {
    let judge = |cuda: &Cuda| {
        let Version { major, minor } = cuda.version;
        let as_nvcc = format!(
            "-xc++ -std=c++17 -w -D__CUDACC__ -D__CUDA_ARCH__=750 -D__CUDACC_VER_MAJOR__={major} \
             -D__CUDACC_VER_MINOR__={minor} -D__NV_NO_HOST_COMPILER_CHECK"
        );
        let arguments = as_nvcc.split(' ').map(String::from).chain(search(&cuda.roots)).collect();
        let (prelude, foreign) = (String::new(), cuda.roots.clone());
        Judge {
            version: cuda.version,
            standard: "c++17",
            file: "uses.cu",
            arguments,
            prelude,
            foreign,
        }
    };
    Family {
        name: "CUDA's device code",
        apis: &[Api::CudaDevice],
        includes: "#include <cuda_runtime.h>",
        qualifier: "__device__ ",
        judges: releases.iter().map(judge).collect(),
        unjudged: "clang stands in for nvcc, with each release's headers",
        ..cuda_host(releases)
    }
}

fn libraries(releases: &[Cuda]) -> Result<Family> {
    let fetch = |release: &String| {
        let directory = packages::fetch_some("cuda-libraries", release, &["cusparse", "nvrtc"])?;
        let version: Version = release.parse()?;
        let cuda = releases.iter().find(|cuda| cuda.version == version).context("no such CUDA")?;
        // From 12.0, cuSPARSE's header includes `nv/target` through `cuda_fp16.h`.
        let cccl = roots("cuda-cccl", release)?;
        let all = [include_directories(&directory)?, cccl, cuda.roots.clone()].concat();
        Ok(in_each_standard(version, &search(&all), ""))
    };
    let judges: Vec<_> =
        packages::releases("cuda-libraries")?.par_iter().map(fetch).collect::<Result<_>>()?;
    Ok(Family {
        name: "CUDA's libraries",
        apis: &[Api::Cusparse, Api::Nvrtc],
        includes: "#include <cusparse.h>\n#include <nvrtc.h>",
        judges: judges.into_iter().flatten().collect(),
        unjudged: "no headers are pinned for 11.7",
        ..cuda_host(releases)
    })
}

fn opencl() -> Result<Family> {
    let targets = host::TARGETS.map(|(major, minor)| Version::new(major, minor));
    let define = |Version { major, minor }| format!("CL_TARGET_OPENCL_VERSION {major}{minor}0");
    let undeclared = || {
        let unasked =
            Request { options: Vec::new(), declaration: String::new(), versions: targets.to_vec() };
        ranges("--opencl", &targets).into_iter().chain([unasked])
    };
    let mut requests: Vec<Request> = undeclared().collect();
    for target in targets {
        let declaration = format!("#define {}", define(target));
        let declare = |request| Request {
            declaration: declaration.clone(),
            versions: vec![target],
            ..request
        };
        requests.extend(undeclared().map(declare));
    }
    let include = search(&[host::include_directory()?]);
    let judges = |target| {
        let definition = format!("-D{}", define(target).replace(' ', "="));
        in_each_standard(target, &[include.clone(), vec![definition]].concat(), "")
    };
    Ok(Family {
        name: "OpenCL",
        apis: &[Api::OpenClHost],
        includes: "#include <CL/opencl.h>",
        qualifier: "",
        requests,
        judges: targets.into_iter().flat_map(judges).collect(),
        unjudged: "Khronos's headers stand for each version by its target; no package has 3.1",
    })
}

fn openshmem() -> Result<Family> {
    // Open MPI's generics reject a pointer to const, and its pshmem.h misspells a helper.
    let prelude = "#define const\n#define __opshmem_datatype_ignore __oshmem_datatype_ignore";
    let include = search(&[open_mpi::include_directory()?]);
    let judges = |version| in_each_standard(version, &include, prelude);
    Ok(Family {
        name: "OpenSHMEM",
        apis: &[Api::OpenShmem],
        includes: "#include <pshmem.h>",
        qualifier: "",
        requests: ranges("--openshmem", &[2, 3, 4, 5, 6].map(|minor| Version::new(1, minor))),
        judges: [Version::new(1, 4), open_mpi::DECLARED].into_iter().flat_map(judges).collect(),
        unjudged: "Open MPI 5 stands for 1.4 and 1.5; no pinned package has 1.2, 1.3 or 1.6",
    })
}

/// A request for each range of `versions`.
fn ranges(option: &str, versions: &[Version]) -> Vec<Request> {
    let request = |range: &[Version]| Request {
        options: vec![option.to_owned(), format!("{}..{}", range[0], range[range.len() - 1])],
        declaration: String::new(),
        versions: range.to_vec(),
    };
    (1..=versions.len()).flat_map(|len| versions.windows(len)).map(request).collect()
}

fn in_each_standard(version: Version, arguments: &[String], prelude: &str) -> Vec<Judge> {
    let judge = |(standard, file): (&'static str, _)| {
        let language = if standard.contains("++") { "c++" } else { "c" };
        let own = format!(
            "-x{language} -std={standard} -Wno-deprecated-declarations -Wno-deprecated-pragma \
             -Wno-typedef-redefinition"
        );
        let arguments = own.split(' ').map(String::from).chain(arguments.to_vec()).collect();
        Judge {
            version,
            standard,
            file,
            arguments,
            prelude: prelude.to_owned(),
            foreign: Vec::new(),
        }
    };
    STANDARDS.into_iter().map(judge).collect()
}

fn search(directories: &[PathBuf]) -> Vec<String> {
    directories.iter().map(|directory| format!("-I{}", directory.display())).collect()
}
