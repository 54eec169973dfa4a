//! JSON that is safe to print: whatever could command a terminal is written as an escape.

use std::io::{self, Write};

use serde::Serialize;
use warplight_text::inert_json;

/// Writes one line of JSON Lines.
pub fn write_record(record: &impl Serialize, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    writeln!(out, "{}", to_json(record)?)
}

/// `value` on one line.
pub fn to_json(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(inert_json(&serde_json::to_string(value)?))
}
