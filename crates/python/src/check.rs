//! Checking code against versions.

use std::path::{self, PathBuf};

use pyo3::prelude::*;
use warplight_check::{Checker, File, Headers, Product, Profile};
use warplight_project::{Disk, Finder};

use crate::text::{Place, Text};
use crate::{parse, value_error};

/// The keywords of `warplight.check`.
#[derive(FromPyObject)]
pub struct Targets {
    cuda: Option<String>,
    opencl: Option<String>,
    openshmem: Option<String>,
    arch: Vec<String>,
    defines: Vec<String>,
}

/// The fields of `warplight.Diagnostic`.
#[derive(IntoPyObject)]
pub struct Diagnostic {
    start: usize,
    end: usize,
    line: usize,
    column: usize,
    rule: &'static str,
    severity: &'static str,
    message: String,
    help: Option<String>,
    fix: Option<(usize, usize, String)>,
}

/// Checks `text`. If it `is_on_disk`, its project's headers and configuration count.
#[pyfunction]
pub fn check(
    py: Python,
    text: Text,
    language: Option<&str>,
    filename: Option<PathBuf>,
    is_on_disk: bool,
    targets: Targets,
) -> PyResult<Vec<Diagnostic>> {
    let code = text.as_str();
    let path = path::absolute(filename.unwrap_or_else(|| "-".into()))?;
    let (mut profile, mut file) = (targets.profile()?, File::new(&path, code.as_bytes()));
    file.dialect = language.map(parse).transpose()?;
    if is_on_disk && let Some(config) = Finder::default().for_file(&path).map_err(value_error)? {
        profile = config.check.profile_for(&path).map_err(value_error)?.overridden_by(&profile);
        file.dialect = file.dialect.or_else(|| config.language_of(&path));
    }
    let headers = if is_on_disk { Headers::new(Disk) } else { Headers::none() };
    let report = py.detach(|| Checker::new(profile).check(&file, &headers));
    if let Some(limit) = report.passed_limit {
        return Err(value_error(format!("the code is larger than the limit of {limit}")));
    }

    // A fix may begin before its finding, so the places are found in one pass beforehand.
    let spans = report
        .diagnostics
        .iter()
        .flat_map(|it| [&it.span].into_iter().chain(it.replacement().map(|fix| &fix.span)));
    let mut offsets: Vec<usize> = spans.flat_map(|span| [span.start, span.end]).collect();
    offsets.sort_unstable();
    let advance = |place: &mut Place, &offset: &usize| {
        *place = place.advanced_to(code, code.floor_char_boundary(offset));
        Some(*place)
    };
    let places: Vec<Place> = offsets.iter().scan(Place::START, advance).collect();
    let place = |offset| places[offsets.partition_point(|&it| it < offset)];
    let diagnostics = report.diagnostics.into_iter().map(|it| Diagnostic {
        start: place(it.span.start).index,
        end: place(it.span.end).index,
        line: place(it.span.start).line,
        column: place(it.span.start).column,
        rule: it.rule.name(),
        severity: it.severity.name(),
        fix: it
            .replacement()
            .map(|fix| (place(fix.span.start).index, place(fix.span.end).index, fix.text.clone())),
        message: it.message,
        help: it.help,
    });
    Ok(diagnostics.collect())
}

impl Targets {
    fn profile(&self) -> PyResult<Profile> {
        let versions = |product: Product, text: &Option<String>| {
            text.as_deref().map(|it| product.parse_versions(it)).transpose().map_err(value_error)
        };
        let mut profile = Profile::default();
        profile.cuda = versions(Product::Cuda, &self.cuda)?;
        profile.opencl = versions(Product::OpenCl, &self.opencl)?;
        profile.openshmem = versions(Product::OpenShmem, &self.openshmem)?;
        profile.architectures = self.arch.iter().map(|it| parse(it)).collect::<PyResult<_>>()?;
        profile.defines = self.defines.iter().map(|it| parse(it)).collect::<PyResult<_>>()?;
        if profile.cuda.is_some() {
            profile.ensure_buildable().map_err(value_error)?;
        }
        Ok(profile)
    }
}
