//! The types and the row format of the catalog.
//!
//! This crate holds no data, so the extraction that writes the rows builds even when they are
//! broken, and shares one definition of them with the build script that reads them.

mod api;
mod availability;
mod entry;
mod named;
mod row;
mod signature;
mod version;

pub use api::{Api, ApiSet};
pub use availability::{Availability, OptIn, Requirement};
pub use entry::{Architectures, COLUMNS, Entry, Kind, SUMMARY_COLUMNS, Successor};
pub use named::ParseError;
pub use signature::Signature;
pub use version::{Since, Version};
