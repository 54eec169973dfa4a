//! The macros that compilers and vendors' headers define.

use warplight_catalog::{self as catalog, Entry, Toolkit, Version};
use warplight_syntax::is_known_word;

use super::value::Value;
use crate::builds::{Build, Pass};
use crate::{Compiler, Product};

/// What is known of a macro in one build.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Meaning {
    pub is_defined: Option<bool>,
    pub value: Value,
}

impl Meaning {
    pub const UNKNOWN: Self = Self { is_defined: None, value: Value::UNKNOWN };
    pub const UNDEFINED: Self = Self { is_defined: Some(false), value: Value::between(0, 0) };

    fn of(value: impl Into<Value>) -> Self {
        Self { is_defined: Some(true), value: value.into() }
    }

    fn flag(is_defined: Option<bool>) -> Self {
        Self { is_defined, value: is_defined.into() }
    }
}

/// A macro whose meaning follows from the build.
#[derive(Clone)]
pub enum Predefined {
    Fixed(Meaning),
    /// A function of one product's version.
    Version(Product, fn(i64, i64) -> i64),
    /// The version of CUB, Thrust and libcu++ in a release, whose major and minor numbers count for
    /// this much. Its updates differ in the third number.
    Cccl(i64, i64),
    /// `CL_VERSION_1_2` and its kin.
    OpenClRelease(Version, Compiler),
    Architecture,
    /// One that is defined only for targets with one of these suffixes, and perhaps one capability.
    Specific(&'static [char], Option<u16>),
    /// A name of the catalog, which is no macro in a version that lacks it.
    Listed(Entry),
}

impl Predefined {
    pub fn of(name: &str, compiler: Compiler) -> Option<Self> {
        use Compiler::*;
        let flag = |is_defined| Self::Fixed(Meaning::flag(is_defined));
        let cuda = |value| Self::Version(Product::Cuda, value);
        Some(match name {
            "__cplusplus" => match compiler {
                C | OpenCl => flag(Some(false)),
                COrCpp => flag(None),
                _ => Self::Fixed(Meaning::of(Value::between(201103, 202400))),
            },
            "__OPENCL_VERSION__" | "__OPENCL_C_VERSION__" if compiler == OpenCl => {
                Self::Version(Product::OpenCl, opencl_number)
            }
            "__OPENCL_VERSION__"
            | "__OPENCL_C_VERSION__"
            | "__METAL_VERSION__"
            | "__METAL_MACOS__" => flag(Some(false)),
            _ if compiler == OpenCl
                && (name.starts_with("__CUDA") || name.starts_with("__HIP")) =>
            {
                flag(Some(false))
            }
            "__CUDACC__" | "__NVCC__" if matches!(compiler, Cpp | COrCpp) => flag(None),
            "__NVCC__" | "__CUDACC_RTC__" if compiler == NvccOrNvrtc => flag(None),
            "__CUDACC__" | "__NVCC__" => flag(Some(!matches!(compiler, C | OpenCl))),
            // Other compilers of CUDA, and other platforms.
            "__CUDACC_RTC__"
            | "__CUDA__"
            | "_NVHPC_CUDA"
            | "__NVCOMPILER_CUDA__"
            | "__INTELLISENSE__"
            | "__SYCL_DEVICE_ONLY__" => flag(Some(false)),
            "CUDART_VERSION" | "CUDA_VERSION" => cuda(|major, minor| major * 1000 + minor * 10),
            "__CUDACC_VER_MAJOR__" | "__CUDA_API_VER_MAJOR__" => cuda(|major, _| major),
            "__CUDACC_VER_MINOR__" | "__CUDA_API_VER_MINOR__" => cuda(|_, minor| minor),
            "__CUDACC_VER_BUILD__" => Self::Fixed(Meaning::of(Value::between(0, 999))),
            "CUB_VERSION" | "THRUST_VERSION" => Self::Cccl(100_000, 100),
            "CCCL_VERSION" => Self::Cccl(1_000_000, 1000),
            "CUB_MAJOR_VERSION" | "THRUST_MAJOR_VERSION" | "CCCL_MAJOR_VERSION" => Self::Cccl(1, 0),
            "CUB_MINOR_VERSION" | "THRUST_MINOR_VERSION" | "CCCL_MINOR_VERSION" => Self::Cccl(0, 1),
            "__CUDA_ARCH__" => Self::Architecture,
            "__CUDA_ARCH_SPECIFIC__" => Self::Specific(&['a'], None),
            "__CUDA_ARCH_FAMILY_SPECIFIC__" => Self::Specific(&['a', 'f'], None),
            "CL_TARGET_OPENCL_VERSION" | "CL_HPP_TARGET_OPENCL_VERSION" => {
                Self::Version(Product::OpenCl, opencl_number)
            }
            "SHMEM_MAJOR_VERSION" | "_SHMEM_MAJOR_VERSION" => {
                Self::Version(Product::OpenShmem, |major, _| major)
            }
            "SHMEM_MINOR_VERSION" | "_SHMEM_MINOR_VERSION" => {
                Self::Version(Product::OpenShmem, |_, minor| minor)
            }
            _ => return Self::by_pattern(name, compiler),
        })
    }

    fn by_pattern(name: &str, compiler: Compiler) -> Option<Self> {
        if let Some(version) =
            name.strip_prefix("CL_VERSION_").and_then(|it| it.replace('_', ".").parse().ok())
        {
            return Some(Self::OpenClRelease(version, compiler));
        }
        let capability = name.strip_prefix("__CUDA_ARCH_FEAT_SM")?.strip_suffix("_ALL")?;
        Some(Self::Specific(&['a'], Some(capability.parse().ok()?)))
    }

    /// What can be said of a macro that neither the compiler nor the project defines.
    pub fn guess(name: &str, compiler: Compiler) -> Self {
        let words = || name.split('_');
        let is_foreign = |word: &str| {
            matches!(word, "HIP" | "HIPCC" | "HIPRTC" | "ROCM" | "HCC" | "MUSA" | "DOXYGEN")
                || compiler != Compiler::OpenCl && matches!(word, "AMD" | "AMDGCN" | "AMDGPU")
        };
        if words().any(is_foreign) {
            let is_either = words()
                .any(|word| matches!(word, "NVIDIA" | "NVCC" | "OR" | "NO" | "NOT" | "DISABLE"));
            return Self::Fixed(if is_either { Meaning::UNKNOWN } else { Meaning::UNDEFINED });
        }
        let listed = is_known_word(name.as_bytes()).then(|| catalog::named(name));
        let mut listed = listed.into_iter().flatten().filter(|entry| entry.scope.is_none());
        listed
            .find(|entry| Product::of(entry.api).is_some())
            .map_or(Self::Fixed(Meaning::UNKNOWN), Self::Listed)
    }

    pub fn meaning(&self, Build { product, version, pass }: Build) -> Meaning {
        let (major, minor) = (version.major.into(), version.minor.into());
        let number = |gpu: crate::Architecture| Value::from(i64::from(gpu.capability()) * 10);
        match *self {
            Self::Fixed(meaning) => meaning,
            Self::Version(owner, value) if owner == product => Meaning::of(value(major, minor)),
            Self::Cccl(major_unit, minor_unit) if product == Product::Cuda => {
                // A release that was not read has no later one than the first that was.
                let mut later = Toolkit::all().filter(|it| it.release >= version);
                let Some((release, cccl)) = later.find_map(|it| Some((it.release, it.cccl?)))
                else {
                    return Meaning::UNKNOWN;
                };
                let base = i64::from(cccl.major) * major_unit + i64::from(cccl.minor) * minor_unit;
                let low = if release == version { base } else { 0 };
                // Projects test whether it is defined to learn whether its header was included.
                Meaning {
                    is_defined: None,
                    value: Value::between(low, base + minor_unit.max(1) - 1),
                }
            }
            Self::OpenClRelease(release, compiler) if product == Product::OpenCl => {
                let meaning = Meaning::flag(Some(release <= version));
                // Compilers know the numbers of later versions, so that code can compare with them.
                let value = opencl_number(release.major.into(), release.minor.into()).into();
                if compiler == Compiler::OpenCl { Meaning { value, ..meaning } } else { meaning }
            }
            Self::Architecture => match pass {
                Pass::Host => Meaning::UNDEFINED,
                Pass::Device(gpu) => Meaning::of(number(gpu)),
                Pass::SomeDevice(lowest, highest) => {
                    Meaning::of(number(lowest).or(number(highest)))
                }
            },
            Self::Specific(suffixes, capability) => match pass {
                Pass::SomeDevice(..) => Meaning::UNKNOWN,
                Pass::Device(gpu) if gpu.name().ends_with(suffixes) => match capability {
                    Some(capability) => Meaning::flag(Some(capability == gpu.capability())),
                    None if version >= Version::new(12, 9) => Meaning::of(number(gpu)),
                    None => Meaning::UNDEFINED,
                },
                _ => Meaning::UNDEFINED,
            },
            Self::Listed(ref entry) if Product::of(entry.api) == Some(product) => {
                let is_gone = entry.removed.is_some_and(|removed| removed <= version);
                // A feature's macro exists from the version that made the feature optional.
                let is_to_come = entry.since.is_some_and(|since| since.rules_out(version))
                    && entry.requires.is_none_or(|requires| requires == entry.name);
                if is_gone || is_to_come { Meaning::UNDEFINED } else { Meaning::UNKNOWN }
            }
            _ => Meaning::UNKNOWN,
        }
    }
}

fn opencl_number(major: i64, minor: i64) -> i64 {
    major * 100 + minor * 10
}
