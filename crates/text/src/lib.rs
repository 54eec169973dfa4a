//! Text as it is found in files: decoding it, and showing it without trusting it.
//!
//! [`Source`] reads UTF-8, UTF-16 and code pages and can write each back. [`inert`] makes a file
//! name or a quoted line safe to print.

mod decoded;
mod encoding;
mod inert;
mod multibyte;
mod source;

pub use decoded::Decoded;
pub use encoding::{CodePage, Encoding};
pub use inert::{StandIn, inert, inert_json, inert_lines, inert_path, stand_in};
pub use source::{MAX_LEN, ReadError, Source};
