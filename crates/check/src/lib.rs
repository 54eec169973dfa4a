//! What will not build on another CUDA, OpenCL or OpenSHMEM version.
//!
//! A [`Checker`] takes a [`Profile`] and a [`File`], and gives [`Diagnostic`]s. It does no I/O: the
//! project's other files come through the [`Loader`] of [`Headers`], so a file's verdict depends only
//! on its project and on the profile, and not on what else is being checked.
//!
//! A check has two stages. The rules read tokens and name *suspects*: places that would fail in some
//! *builds*. Most files have none, and cost little more than lexing. Only for the others does the
//! preprocessor run, to learn in which builds each place is compiled and what the project defines
//! for itself.
//!
//! ```
//! use warplight_check::{Checker, File, Headers, Product, Profile, Rule};
//!
//! let mut profile = Profile::default();
//! profile.cuda = Some(Product::Cuda.parse_versions("12.4..13.0")?);
//! let file = File::new("wait.cu".as_ref(), b"void wait() { cudaThreadSynchronize(); }");
//! let report = Checker::new(profile).check(&file, &Headers::none());
//! assert_eq!(report.diagnostics[0].rule, Rule::RemovedName);
//! # Ok::<(), warplight_catalog::ParseError>(())
//! ```

mod blocks;
mod build_files;
mod builds;
mod checker;
mod checkers;
mod code;
mod declarations;
mod diagnostic;
mod facts;
mod fix;
mod headers;
mod memo;
mod preprocessor;
mod profile;
mod ptx;
mod rules;
mod source;
mod suppression;
mod suspect;
mod values;

pub use checker::{Checker, File, Limit, Report, Skip};
pub use checkers::Checkers;
pub use diagnostic::{Diagnostic, Label, LabelFile, Severity};
pub use fix::{Edit, Fix, FixSet, Safety, apply_fixes};
pub use headers::{Headers, Loader};
pub use profile::{Architecture, Define, Level, Product, Profile, Versions};
pub use ptx::{PtxNeeds, Reason};
pub use rules::Rule;
