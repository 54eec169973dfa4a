//! The macros that give CUDA's version. Each is undefined without its header or its compiler.

use std::ops::{BitAnd, BitOr, Sub};

use warplight_catalog::{self as catalog, Api, ApiSet};

use crate::Compiler;

/// A set of the macros that give CUDA's version.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct VersionMacros(u8);

impl VersionMacros {
    /// None of them.
    pub const NONE: Self = Self(0);
    /// `CUDA_VERSION`.
    pub const DRIVER: Self = Self(1);
    /// `CUDART_VERSION`.
    pub const RUNTIME: Self = Self(2);
    /// `__CUDACC_VER_MAJOR__` and its kin.
    pub const NVCC: Self = Self(4);
    /// Those that headers define.
    pub const OF_HEADERS: Self = Self(Self::DRIVER.0 | Self::RUNTIME.0);
    pub(crate) const ALL: Self = Self(Self::OF_HEADERS.0 | Self::NVCC.0);

    /// The macro and the smallest header that defines it, if this is one that headers define.
    pub fn header(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::DRIVER => Some(("CUDA_VERSION", "cuda.h")),
            Self::RUNTIME => Some(("CUDART_VERSION", "cuda_runtime_api.h")),
            _ => None,
        }
    }

    pub(crate) fn named(name: &str) -> Self {
        match name {
            "CUDA_VERSION" => Self::DRIVER,
            "CUDART_VERSION" => Self::RUNTIME,
            "__CUDACC_VER_MAJOR__" | "__CUDACC_VER_MINOR__" | "__CUDACC_VER_BUILD__" => Self::NVCC,
            _ => Self::NONE,
        }
    }

    /// Those that are defined before the first line. nvcc includes the runtime's header itself.
    pub(crate) fn of_compiler(compiler: Compiler) -> Self {
        match compiler {
            Compiler::Nvcc => Self::NVCC | Self::RUNTIME,
            Compiler::NvccOrNvrtc => Self::NVCC,
            _ => Self::NONE,
        }
    }

    /// Those that the toolkit's header `name` defines in some release, if that is known.
    pub(crate) fn of_header(name: &str) -> Option<Self> {
        Some(catalog::version_macros(name)?.map(Self::named).fold(Self::NONE, Self::bitor))
    }

    /// Those that come with the declarations of the functions of `apis`.
    pub fn of_apis(apis: ApiSet) -> Self {
        let of = |api, macros| if apis.contains(api) { macros } else { Self::NONE };
        of(Api::CudaDriver, Self::DRIVER) | of(Api::CudaRuntime, Self::RUNTIME)
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Whether the two have one in common.
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }
}

impl BitAnd for VersionMacros {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for VersionMacros {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for VersionMacros {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
