//! The host API: one set of headers, read once for each `CL_TARGET_OPENCL_VERSION`.
//!
//! The target decides which calls warn, so a deprecation is dated by the first target that warns.
//! The suffix in the header would be one version early: `_1_2_DEPRECATED` names the last good one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use warplight_schema::{Api, Kind, Since, Version};

use super::{apply_specification, as_number, exact};
use crate::catalog::headers::{Declaration, History, Unit};
use crate::catalog::{Entry, Extraction, families};
use crate::{packages, workspace};

const API: Api = Api::OpenClHost;

pub const TARGETS: [(u8, u8); 7] = [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0)];

const CORE_FILES: [&str; 5] =
    ["CL/cl.h", "CL/cl_platform.h", "CL/cl_version.h", "CL/cl_half.h", "CL/cl_icd.h"];

const HEADERS: [&str; 12] = [
    "CL/cl.h",
    "CL/cl_half.h",
    "CL/cl_gl.h",
    "CL/cl_ext.h",
    "CL/cl_egl.h",
    // This comes after cl_platform.h, which would otherwise expect Microsoft's compiler.
    "foreign_types.h",
    "CL/cl_d3d10.h",
    "CL/cl_d3d11.h",
    "CL/cl_dx9_media_sharing.h",
    "CL/cl_va_api_media_sharing_intel.h",
    "CL/cl_icd.h",
    "CL/cl_layer.h",
];

const FOREIGN_TYPES: &str = "#define _WIN32
typedef int D3DFORMAT, DXGI_FORMAT, HANDLE, UINT, IDirect3DSurface9, VAImageFormat, VASurfaceID,
    ID3D10Buffer, ID3D10Texture2D, ID3D10Texture3D, ID3D11Buffer, ID3D11Texture2D, ID3D11Texture3D;";

/// The headers' own plumbing, and the macros that configure them, which `families` states instead.
const UNLISTED_PREFIXES: [&str; 8] = [
    "CL_API_",
    "CL_CALLBACK",
    "CL_ALIGNED",
    "CL_USE_DEPRECATED_",
    "CL_HALF_EXP_MASK",
    "CL_HALF_MAX_FINITE_MAG",
    "cl_half_handle_",
    "cl_api_",
];

pub fn include_directory() -> Result<PathBuf> {
    Ok(packages::fetch("opencl-headers", "3.0")?.join("include"))
}

pub fn extract() -> Result<Extraction> {
    let include = include_directory()?;
    let (core, extensions) = histories(&include)?;
    let mut entries = core.entries;
    for entry in &mut entries {
        entry.since = exact(entry.since);
    }
    let owners = owners(&include)?;
    for mut entry in extensions.entries {
        let owner = owners.get(&entry.name).with_context(|| format!("who has {}?", entry.name))?;
        match entries.iter_mut().find(|core| core.name == entry.name && core.scope.is_none()) {
            Some(core) => core.requires = core.since.map(|since| format!("..{since}: {owner}")),
            None => {
                (entry.since, entry.requires) = (None, Some(owner.clone()));
                entries.push(entry);
            }
        }
    }
    for path in workspace::files_under(&include)? {
        let mut entry =
            Entry::new(API, Kind::Header, path.strip_prefix(&include)?.to_string_lossy());
        entry.since = Some(Since::Exactly(Version::new(1, 0)));
        entries.push(entry);
    }

    let forms = core.signatures.into_iter().chain(extensions.signatures);
    let mut declarations: HashMap<_, _> = forms.map(|form| (form.name, form.declaration)).collect();
    declarations.extend(apply_specification(API, &mut entries)?);
    let signature =
        |entry: &Entry| Some(families::signature(entry, declarations.get(&entry.name)?));
    let signatures = entries.iter().filter_map(signature).collect();
    Ok(Extraction { entries, signatures, ..Extraction::default() })
}

/// What the core's files declare over the targets, and what the extensions' files do.
fn histories(include: &Path) -> Result<(Extraction, Extraction)> {
    let (mut core, mut extensions) = (History::default(), History::default());
    for version in TARGETS.map(|(major, minor)| Version::new(major, minor)) {
        let target = format!("-DCL_TARGET_OPENCL_VERSION={}", as_number(version));
        let mut stubs = vec![("foreign_types.h", FOREIGN_TYPES)];
        stubs.extend(["d3d9.h", "d3d10.h", "d3d11.h", "va/va.h"].map(|name| (name, "")));
        let unit = Unit {
            roots: vec![include.to_owned()],
            headers: HEADERS.map(String::from).into(),
            arguments: vec!["-xc".into(), "-DCL_ENABLE_BETA_EXTENSIONS".into(), target],
            stubs,
            ..Unit::default()
        };
        let (of_core, of_extensions): (Vec<_>, Vec<_>) =
            unit.read()?.into_iter().partition(|it| CORE_FILES.contains(&it.file.as_str()));
        let sighting = |it: Declaration| Some((entry(&it, version)?, it.prototype));
        core.add(version, of_core.into_iter().filter_map(sighting));
        let globals = of_extensions.into_iter().filter(|it| it.scope.is_none());
        extensions.add(version, globals.filter_map(sighting));
    }
    Ok((core.finish(), extensions.finish()))
}

/// The entry for `declaration`, if users would write its name.
fn entry(declaration: &Declaration, version: Version) -> Option<Entry> {
    let Declaration { name, scope, file, header, deprecated, .. } = declaration;
    let scope = scope.as_deref().map(|tag| tag.trim_start_matches('_'));
    let is_listed = match scope {
        // The vector types are unions of components, and the dispatch table repeats the calls.
        Some(_) => file == "CL/cl.h",
        None => {
            (name.starts_with("cl") || name.starts_with("CL_"))
                && !UNLISTED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                // An extension's call is reached through its `_fn` type, which `_t` only builds.
                && !name.ends_with("_t")
                && file != "CL/cl_function_types.h"
        }
    };
    let mut entry = Entry::new(API, declaration.kind(), name);
    entry.scope = scope.map(String::from);
    entry.header = Some(header.clone());
    entry.deprecated = deprecated.then_some(Since::AtMost(version));
    is_listed.then_some(entry)
}

/// The extension in whose section of a header each word first appears.
fn owners(include: &Path) -> Result<HashMap<String, String>> {
    let mut owners = HashMap::new();
    for header in HEADERS.iter().filter(|it| it.starts_with("CL/") && !CORE_FILES.contains(it)) {
        note_owners(&workspace::read(&include.join(header))?, &mut owners);
    }
    Ok(owners)
}

/// A section opens with `#define cl_vendor_name 1`.
fn note_owners(header: &str, owners: &mut HashMap<String, String>) {
    let mut section = None;
    for line in header.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])) {
        let defined = line.strip_prefix("#define ").and_then(|rest| rest.strip_suffix(" 1"));
        section = defined.filter(|name| name.starts_with("cl_")).or(section);
        let Some(extension) = section else { continue };
        for word in line.split(|it: char| !it.is_alphanumeric() && it != '_') {
            owners.entry(word.to_owned()).or_insert_with(|| extension.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_belongs_to_the_section_that_first_declares_it() {
        let header =
            "#define cl_a 1\n#define CL_ONE 1\n/* CL_TWO */\n#define cl_b 1\nCL_ONE CL_TWO";
        let mut owners = HashMap::new();
        note_owners(header, &mut owners);
        assert_eq!(
            ["CL_ONE", "CL_TWO", "cl_b"].map(|name| &owners[name]),
            ["cl_a", "cl_b", "cl_b"]
        );
    }
}
