//! JSON that is safe to print: whatever could command a terminal is written as an escape.

use std::io::{self, Write};

use serde::Serialize;
use warplight_text::stand_in;

/// Writes one line of JSON Lines.
pub fn write_record(record: &impl Serialize, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    writeln!(out, "{}", to_json(record)?)
}

/// `value` on one line.
pub fn to_json(value: &impl Serialize) -> serde_json::Result<String> {
    let mut escaped = String::new();
    for character in serde_json::to_string(value)?.chars() {
        match stand_in(character) {
            Some(_) => escaped += &format!("\\u{:04x}", u32::from(character)),
            None => escaped.push(character),
        }
    }
    Ok(escaped)
}
